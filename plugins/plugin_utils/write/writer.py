"""Every change passes through here: check mode, consent to write, the Lease, the undo record, then the write."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

from ..access.api import object_path
from ..access.live.client import Access
from ..base.command_lines import Aim
from ..base.errors import ApiError, ConflictError, RemediationError
from ..base.objects import Json
from ..cluster.kinds.cluster_version import VERSION, view_of
from ..model.course import OWN_CHANGES
from ..model.details import OnObject, Patch
from ..model.findings import Change
from ..model.records import NAMESPACE, Record
from . import handlers  # noqa: F401
from .handler import Handler, Surroundings, Undoable
from .lease import Lease
from .record_store import RecordStore


class Writer:
    def __init__(
        self, surroundings: Surroundings, access: Access, check_mode: bool, lease: Lease | None = None
    ) -> None:
        if not check_mode:
            access.require_named()
        self._surroundings, self._check_mode = surroundings, check_mode
        self.lease = lease or Lease(lambda: surroundings.api, access.timeout, surroundings.progress, surroundings.warn)

    @cached_property
    def _store(self) -> RecordStore:
        return RecordStore(self._surroundings.api, self._surroundings.note_record)

    def apply(self, rule: str, subject: str, change: Change) -> Json:
        """Returns what the change showed, for the rule's next decision.

        Check mode sends nothing, not even a dry run: servers before 1.12 store those.
        """
        if self._check_mode:
            return {}
        handler = Handler.by_details[type(change.details)](change.details, self._surroundings, self.lease)
        if not isinstance(handler, Undoable):
            self._refuse_to_set_off_a_request(rule, change)
            return handler.make() or {}
        self._hold_the_lease()
        if not (first := handler.to_first_record()):
            return {}
        record = Record.of(rule, subject, replace(change, details=first))
        is_new = self._store.save(record)
        try:
            self._refuse_to_set_off_a_request(rule, change)
            handler.make()
        except RemediationError:
            # Only where the write certainly did not land is there nothing to undo.
            if is_new and not handler.may_be_written:
                self._drop(record, handler)
            raise
        # Other details make a second record in place of the first, which needs no permission to edit one.
        if details := handler.to_record():
            self._store.save(replace(record, details=details))
        if details != record.details and (details or is_new):
            self._store.remove(record)
        return {}

    def undo(self, record: Record, aim: Aim | None = None) -> str:
        """Take a change back and drop its record. Returns what was done."""
        kind = Handler.by_details.get(type(record.details))
        if not kind or not issubclass(kind, Undoable):
            raise RemediationError("use the release of the collection that wrote it, or see to it by hand")
        if self._check_mode:
            return f"Undo: {record.description}"
        handler = kind(record.details, self._surroundings, self.lease)
        try:
            done = handler.undo(record)
        except ConflictError as error:
            raise ConflictError(
                f"{error.aimed(aim)}. It was left as it is. The original is in the undo record; "
                "to accept the edit, run",
                ["oc", "delete", "configmap", record.name, "-n", NAMESPACE],
            ) from None
        if not self._drop(record, handler):
            raise RemediationError("another run has just made the change again. Run restore once that has ended")
        return done

    def forget(self, record: Record) -> None:
        """Drops a record, and undoes nothing."""
        if not self._check_mode:
            self._hold_the_lease()
            self._store.remove(record)

    def keep(self, record: Record) -> None:
        """Makes a temporary change a lasting one."""
        if not self._check_mode and isinstance(details := record.details, Patch):
            self._hold_the_lease()
            self._store.save(replace(record, temporary=False, details=replace(details, until_upgraded=None)))
            self._store.remove(record)

    def _refuse_to_set_off_a_request(self, rule: str, change: Change) -> None:
        """The rule has looked too, but that can be minutes ago."""
        if rule == OWN_CHANGES or not isinstance(change.details, OnObject):
            return
        try:
            item = self._surroundings.api.get(object_path(VERSION.collections[0], VERSION.name))
        except ApiError as error:
            if error.code in (403, 404):
                return  # OpenShift 3 has none, and says either.
            raise
        if "metadata" in item and (waiting := view_of(item).waiting_request) not in ("", change.sets_off):
            raise ConflictError(f"someone has just requested the update to {waiting}, which this fix could set off")

    def _hold_the_lease(self) -> None:
        if self.lease.hold():
            self._store.forget()

    def _drop(self, record: Record, handler: Undoable[Any]) -> bool:
        """False if a run with no Lease has made the change meanwhile, and the record is back.

        Whoever writes looks for the record afterwards, and whoever drops it looks at the object afterwards.
        In any order of the two, one of them sees that the record is needed.
        """
        self._hold_the_lease()
        self._store.remove(record)
        if is_made := handler.is_made():
            self._store.save(record)
        return not is_made
