"""The Lease that keeps two runs from writing to one cluster at the same time."""

from __future__ import annotations

import os
import secrets
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from ..access.api import Api, object_path
from ..access.waits import Progress, retried, wait_until_clear
from ..base.errors import ApiError, RemediationError
from ..base.objects import Json, dig
from ..base.text import first_line, timestamp
from ..model.records import NAMESPACE

NAME = "ocp-upgrade-remediation"
GROUP = "/apis/coordination.k8s.io"
VERSION = "coordination.k8s.io/v1"
SECONDS = 15
RENEWAL_SECONDS = SECONDS / 4
# A holder of an earlier release goes by its own clock, so a time of renewal counts only where it is long past.
LONG_DEAD = timedelta(minutes=10)
ATTEMPTS = 3
UPDATE = "remediation.ocp-upgrade/update"
"""An annotation, while the holder drives an update: `running`, or `stalled` if it waits for a fix by another run."""


class LeaseError(RemediationError):
    """Another run has the cluster, so this one must write nothing, not even to put something back."""


class Lease:
    """Taken at the first write, renewed in the background, and deleted when the writing is over.

    A run that drives an update takes it once, with `lead`. Its later tasks give the identity that this returned.
    """

    def __init__(
        self,
        api: Callable[[], Api],
        patience: int,
        progress: Progress,
        warn: Progress,
        leader: str = "",
        assists: bool = False,
    ) -> None:
        """With `assists`, it may write beside an update that waits for a fix."""
        self._is_led, self._assists = bool(leader), assists
        self._get_api, self._patience, self._progress, self._warn = api, patience + SECONDS, progress, warn
        user = os.environ.get("USER") or f"user {os.getuid()}"
        self._identity = leader or f"{user} on {socket.gethostname()}, process {os.getppid()}, {secrets.token_hex(4)}"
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
        if self._is_led:
            self.renew()
            return False
        if self._version == "" or time.monotonic() < self._valid_until:
            return False
        self._stop_renewing()
        try:
            self._take({})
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
        if self._stop_renewing():
            self.give_up()

    def give_up(self) -> None:
        """If that fails, the Lease runs out by itself. A renewal that was on its way can spoil one try."""

        def delete() -> None:
            if (lease := self._read()) and _holder(lease) == self._identity:
                retried(lambda: self._api.delete_as_read(self._collection, lease))

        with suppress(RemediationError):
            retried(delete, only=409)

    def is_taken(self) -> bool:
        with suppress(ApiError):  # `lead` reports it.
            return bool(_holder(self._read() or {}))
        return False

    def lead(self) -> str:
        """The caller sees to the renewals. Unlike a single fix, an update does not go on without the Lease."""
        try:
            self._take({UPDATE: "running"})
        except ApiError as error:
            if error.code != 403:
                raise
            raise LeaseError(
                f"The Lease {NAMESPACE}/{NAME} could not be taken: {str(error).rstrip('.')}. It keeps a second run "
                "from driving the same update. Apply deploy/remediate.yaml of this release to allow it."
            ) from None
        return self._identity

    def renew(self, update: str = "") -> None:
        """Raises LeaseError if it is no longer ours."""
        patch: list[Json] = [
            {"op": "test", "path": "/spec/holderIdentity", "value": self._identity},
            {"op": "add", "path": "/spec/renewTime", "value": self._now()},
            *[{"op": "add", "path": "/metadata/annotations", "value": {UPDATE: update}}] * bool(update),
        ]
        try:
            retried(lambda: self._api.patch(self._collection, NAME, patch))
        except ApiError:
            if _holder(lease := self._read() or {}) == self._identity:
                raise
            lost = f"This run has lost the Lease {NAMESPACE}/{NAME}, and so has stopped and left everything as it is."
            raise LeaseError(f"{lost} {_described(lease) if _holder(lease) else 'Run it again to carry on.'}") from None

    def _now(self) -> str:
        return self._api.now().strftime("%Y-%m-%dT%H:%M:%S.%fZ")

    @property
    def _api(self) -> Api:
        """A task that writes only to a node has none."""
        return self._get_api()

    @property
    def _collection(self) -> str:
        return f"/apis/{self._version or VERSION}/namespaces/{NAMESPACE}/leases"

    def _read(self) -> Json | None:
        return self._api.find(object_path(self._collection, NAME))

    def _take(self, annotations: dict[str, str]) -> None:
        if self._version is None:
            self._version = dig(self._api.find(GROUP), "preferredVersion", "groupVersion", default="")
        first_seen: dict[str, float] = {}
        failures: list[ApiError] = []

        def rival() -> str:
            lease = self._read()
            since = first_seen.setdefault(dig(lease, "metadata", "resourceVersion"), time.monotonic())
            if lease and _holder(lease) not in ("", self._identity) and not self._has_run_out(lease, since):
                update = dig(lease, "metadata", "annotations", UPDATE)
                if update == "stalled" and self._assists:
                    self._version = ""
                    return ""
                if update and len(first_seen) > 1:
                    # It is alive, and will be for hours.
                    self._refusal = LeaseError(f"{_described(lease)} This run has changed nothing since then.")
                    raise self._refusal
                return _described(lease)
            try:
                self._claim(lease, annotations)
            except ApiError as error:
                failures.append(error)
                if error.code in (401, 403) or len(failures) == ATTEMPTS:
                    raise
                # Another run may have been quicker, or the reply was lost. The next read tells.
                return f"The Lease {NAMESPACE}/{NAME} could not be taken: {error}."
            return ""

        if self._version and (holder := wait_until_clear(rival, self._patience, self._progress, longest_pause=1)):
            self._refusal = LeaseError(f"{holder} Run again once that run has ended")
            raise self._refusal

    def _has_run_out(self, lease: Json, unchanged_since: float) -> bool:
        is_long_dead = str(dig(lease, "spec", "renewTime", default="")) < timestamp(self._api.now() - LONG_DEAD)
        return is_long_dead or time.monotonic() > unchanged_since + SECONDS

    def _claim(self, lease: Json | None, annotations: dict[str, str]) -> None:
        sent = time.monotonic()
        spec = {"holderIdentity": self._identity, "leaseDurationSeconds": SECONDS}
        spec |= dict.fromkeys(("acquireTime", "renewTime"), self._now())
        if lease:
            unchanged = {"op": "test", "path": "/metadata/resourceVersion"}
            unchanged["value"] = lease["metadata"]["resourceVersion"]
            ours = [{"op": "add", "path": "/spec", "value": spec}]
            ours += [{"op": "add", "path": "/metadata/annotations", "value": annotations}]
            self._api.patch(self._collection, NAME, [unchanged, *ours])
        else:
            metadata = {"name": NAME, "namespace": NAMESPACE, "annotations": annotations}
            head = {"apiVersion": self._version, "kind": "Lease", "metadata": metadata}
            self._api.create(self._collection, {**head, "spec": spec})
        self._valid_until = sent + SECONDS

    def _keep_renewing(self) -> None:
        while not self._released.wait(RENEWAL_SECONDS):
            sent = time.monotonic()
            with suppress(RemediationError):
                self.renew()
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


def _described(lease: Json) -> str:
    since = str(dig(lease, "spec", "acquireTime", default=""))[:19]
    doing = "updating" if dig(lease, "metadata", "annotations", UPDATE) else "changing"
    return (
        f"Another run is {doing} this cluster: {first_line(_holder(lease), 200)} "
        f"has held the Lease {NAMESPACE}/{NAME} since {since}Z."
    )
