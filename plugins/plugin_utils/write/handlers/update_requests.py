"""Requesting an update, and withdrawing the request if the cluster refuses it."""

from __future__ import annotations

from ...base.errors import ConflictError, RemediationError
from ...base.objects import Json, dig
from ...base.versions import Version
from ...cluster.kinds.cluster_version import view_of
from ...model.details import Details, RequestUpdate
from ...model.records import Record
from ..handler import Undoable
from ..object_handler import ObjectHandler, Write, uid_of

DESIRED = ("spec", "desiredUpdate")


def _accepted_risks(item: Json) -> Json:
    """They outlast any one request, as with oc."""
    return {"acceptRisks": risks} if (risks := dig(item, *DESIRED, "acceptRisks")) else {}


class Requesting(ObjectHandler[RequestUpdate], Undoable[RequestUpdate], of=RequestUpdate):
    def to_first_record(self) -> Details | None:
        """The same request by someone else does not become ours."""
        return None if self._is_in_spec(self.read()) else self.details

    def make(self) -> None:
        def plan(item: Json | None) -> Write:
            if self._is_in_spec(item):
                return None
            if item is None or uid_of(item) != self.details.uid:
                raise ConflictError("the ClusterVersion was deleted after it was read")
            version = view_of(item)
            # The second is a request of ours that the cluster has begun although we had withdrawn it.
            expected = (self.details.start, False), (self.details.version, True)
            found = str(Version.find(version.history[0].version)), version.is_updating
            if version.requested or found not in expected:
                other = version.requested or version.history[0].version
                raise ConflictError(f"someone else has just requested the update to {other}")
            wanted = {"version": self.details.version, "image": self.details.image, "force": False}
            return self.patching(item, {DESIRED: {"value": wanted | _accepted_risks(item)}})

        self.converge(plan)

    def undo(self, record: Record) -> str:
        """Only a refusal that still stands at the write: taking back an accepted request turns the cluster back."""
        name = f"the update to {self.details.version}"

        def plan(item: Json | None) -> Write:
            if item is None or not self._is_waiting(item):
                return None
            if not view_of(item).refusal:
                raise RemediationError(
                    f"the cluster has not answered the request for {name}. It stays, because the cluster may be "
                    "accepting it at this moment. Look at oc adm upgrade"
                )
            return self.patching(item, {DESIRED: {"value": risks} if (risks := _accepted_risks(item)) else {}})

        if self.read() is None:
            self.require_served()
        is_withdrawn = self.converge(plan) and not self._is_in_spec(self.last_read)
        return f"Withdraw the refused request for {name}" if is_withdrawn else f"No request for {name} is waiting"

    def is_made(self) -> bool:
        return bool(item := self.read()) and self._is_waiting(item or {})

    def _is_in_spec(self, item: Json | None) -> bool:
        return item is not None and view_of(item).requested_image == self.details.image

    def _is_waiting(self, item: Json) -> bool:
        version = view_of(item)
        return self._is_in_spec(item) and bool(version.requested) and not version.has_accepted
