"""Deleting what its controller makes again. Of the object itself there is no undoing."""

from __future__ import annotations

from ...base.errors import ConflictError, RemediationError
from ...base.objects import Json, dig
from ...model.details import Delete, Recreate
from ...model.edits import state_of
from ...model.records import Record
from ..handler import Undoable
from ..object_handler import ObjectHandler, Write, is_terminating, uid_of


class Deleting(ObjectHandler[Delete], of=Delete):
    def make(self) -> None:
        def plan(item: Json | None) -> Write:
            if item is None or uid_of(item) != self.details.uid or is_terminating(item):
                return None
            # By default a Job's pods would be left behind.
            return self.deleting(item, propagationPolicy="Background")

        self.converge(plan)


class Recreating(ObjectHandler[Recreate], Undoable[Recreate], of=Recreate):
    """Undoing it puts the saved fields into the new object."""

    def make(self) -> None:
        def plan(item: Json | None) -> Write:
            if item is None or uid_of(item) != self.details.uid or is_terminating(item):
                return None
            # Anything edited since the read is not in the record, and would be lost.
            if any(dig(item, *path.split(".")) != value for path, value in self.details.as_read.items()):
                raise ConflictError(f"{self.name} was changed by someone else after it was read")
            return self.deleting(item)

        self.converge(plan)

    def is_made(self) -> bool:
        was_there = uid_of(self.last_read) == self.details.uid
        return was_there and (uid_of(item := self.read()) != self.details.uid or is_terminating(item))

    def undo(self, record: Record) -> str:
        def absence() -> str:
            is_absent = (item := self.read()) is None or is_terminating(item)
            return f"Its operator has yet to create {self.name} anew." if is_absent else ""

        if self.wait(absence, self.details.wait):
            raise RemediationError(
                f"its operator did not create {self.name} anew within {self.details.wait} s. "
                "The settings are safe in the undo record: once the operator is running, run restore"
            )
        if uid_of(self.last_read) == self.details.uid:
            return f"{self.name} was never deleted"
        saved = {field.path: field.before for field in self.details.fields}

        def plan(item: Json | None) -> Write:
            unset = {path: state for path, state in saved.items() if not state_of(item or {}, path).get("value")}
            return self.patching(item, unset) if item else None

        self.converge(plan)
        item = self.last_read or {}
        if differing := [".".join(path) for path, state in saved.items() if state_of(item, path) != state]:
            raise ConflictError(f"{', '.join(differing)} of the new {self.name} was set by someone else")
        settings = ", ".join(".".join(path) for path in saved) or "it had none"
        return f"Put the settings back into the new object ({settings})"
