"""The Lease that keeps two runs from writing to one cluster at the same time."""

from __future__ import annotations

import os
import secrets
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from ..access.api import Api, object_path
from ..access.waiting import Progress, wait_until_clear
from ..base.errors import ApiError, RemediationError
from ..base.objects import Json, dig
from ..base.text import first_line, timestamp
from ..model.records import NAMESPACE

NAME = "ocp-upgrade-remediation"
GROUP = "/apis/coordination.k8s.io"
SECONDS = 15
RENEWAL_SECONDS = SECONDS / 4
# The holder's clock is not ours, so its time of renewal counts only where no skew explains it.
LONG_DEAD = timedelta(minutes=10)
ATTEMPTS = 3


class Lease:
    """Taken at the first write, renewed in the background, and deleted when the writing is over."""

    def __init__(self, api: Callable[[], Api], patience: int, progress: Progress, warn: Progress) -> None:
        self._get_api, self._patience, self._progress, self._warn = api, patience + SECONDS, progress, warn
        user = os.environ.get("USER") or f"user {os.getuid()}"
        self._identity = f"{user} on {socket.gethostname()}, process {os.getppid()}, {secrets.token_hex(4)}"
        self._version: str | None = None
        """Of the API. Empty where there is no Lease to be had."""
        self._valid_until = 0.0
        self._released = threading.Event()
        self._renewer: threading.Thread | None = None
        self._refusal: RemediationError | None = None

    def hold(self) -> bool:
        """Before each write. True if it was taken anew, so that another run may have written since the last call."""
        if self._refusal:
            raise self._refusal
        if self._version == "" or time.monotonic() < self._valid_until:
            return False
        self._stop_renewing()
        try:
            self._take()
        except ApiError as error:
            if error.code in (0, 401):
                raise
            # Going on is the lesser risk: otherwise a missing permission would keep restore out for good.
            self._version = ""
            cure = " Apply deploy/remediate.yaml of this release to allow it." if error.code == 403 else ""
            self._warn(
                f"The Lease {NAMESPACE}/{NAME} could not be taken: {str(error).rstrip('.')}. "
                f"This run goes on without it, so do not start another on this cluster meanwhile.{cure}"
            )
        if self._version:
            self._released.clear()
            self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)
            self._renewer.start()
        return True

    def release(self) -> None:
        """If that fails, the Lease runs out by itself."""
        if self._stop_renewing():
            with suppress(RemediationError):
                if (lease := self._read()) and _holder(lease) == self._identity:
                    self._api.delete_as_read(self._collection, lease)

    @property
    def _api(self) -> Api:
        """A task that writes only to a node has none."""
        return self._get_api()

    @property
    def _collection(self) -> str:
        return f"/apis/{self._version}/namespaces/{NAMESPACE}/leases"

    def _read(self) -> Json | None:
        return self._api.find(object_path(self._collection, NAME))

    def _take(self) -> None:
        if self._version is None:
            self._version = dig(self._api.find(GROUP), "preferredVersion", "groupVersion", default="")
        first_seen: dict[str, float] = {}
        failures: list[ApiError] = []

        def rival() -> str:
            lease = self._read()
            since = first_seen.setdefault(dig(lease, "metadata", "resourceVersion"), time.monotonic())
            if lease and _holder(lease) not in ("", self._identity) and not _has_run_out(lease, since):
                return _described(lease)
            try:
                self._claim(lease)
            except ApiError as error:
                failures.append(error)
                if error.code in (401, 403) or len(failures) == ATTEMPTS:
                    raise
                # Another run may have been quicker, or the reply was lost. The next read tells.
                return f"The Lease {NAMESPACE}/{NAME} could not be taken: {error}."
            return ""

        if self._version and (holder := wait_until_clear(rival, self._patience, self._progress, longest_pause=1)):
            self._refusal = RemediationError(f"{holder} Run again once that run has ended")
            raise self._refusal

    def _claim(self, lease: Json | None) -> None:
        sent = time.monotonic()
        spec = {"holderIdentity": self._identity, "leaseDurationSeconds": SECONDS}
        spec |= {"acquireTime": _micro_time(), "renewTime": _micro_time()}
        if lease:
            unchanged = {"op": "test", "path": "/metadata/resourceVersion"}
            unchanged["value"] = lease["metadata"]["resourceVersion"]
            self._api.patch(self._collection, NAME, [unchanged, {"op": "add", "path": "/spec", "value": spec}])
        else:
            head = {"apiVersion": self._version, "kind": "Lease", "metadata": {"name": NAME, "namespace": NAMESPACE}}
            self._api.create(self._collection, {**head, "spec": spec})
        self._valid_until = sent + SECONDS

    def _keep_renewing(self) -> None:
        still_ours = {"op": "test", "path": "/spec/holderIdentity", "value": self._identity}
        while not self._released.wait(RENEWAL_SECONDS):
            sent, renewal = time.monotonic(), {"op": "add", "path": "/spec/renewTime", "value": _micro_time()}
            with suppress(RemediationError):
                self._api.patch(self._collection, NAME, [still_ours, renewal])
                self._valid_until = sent + SECONDS

    def _stop_renewing(self) -> bool:
        renewer, self._renewer = self._renewer, None
        if renewer:
            self._released.set()
            renewer.join()
        self._valid_until = 0
        return bool(renewer)


def _holder(lease: Json) -> str:
    return str(dig(lease, "spec", "holderIdentity", default=""))


def _has_run_out(lease: Json, unchanged_since: float) -> bool:
    long_ago = timestamp(datetime.now(timezone.utc) - LONG_DEAD)
    return time.monotonic() > unchanged_since + SECONDS or str(dig(lease, "spec", "renewTime", default="")) < long_ago


def _described(lease: Json) -> str:
    since = str(dig(lease, "spec", "acquireTime", default=""))[:19]
    return (
        f"Another run is changing this cluster: {first_line(_holder(lease), 200)} "
        f"has held the Lease {NAMESPACE}/{NAME} since {since}Z."
    )


def _micro_time() -> str:
    return datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
