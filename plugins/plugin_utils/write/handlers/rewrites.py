"""Changing a field that can hold a credential. Only the undo record gets its value, and no message does."""

from __future__ import annotations

from dataclasses import replace

from ...base.errors import ConflictError, RemediationError
from ...base.objects import Json
from ...model.details import Details, Rewrite, State, digest_of_value
from ...model.edits import equivalent, state_of
from ...model.records import Record
from ..handler import Undoable
from ..object_handler import ObjectHandler, Write, uid_of


class Rewriting(ObjectHandler[Rewrite], Undoable[Rewrite], of=Rewrite):
    def to_first_record(self) -> Details | None:
        found = state_of(self._same_object(self.read()), self.details.path)
        if digest_of_value(found.get("value")) != self.details.digest:
            raise ConflictError(f"{self._field} was changed by someone else after it was read")
        self.details = replace(self.details, original=found)
        return self.details

    def make(self) -> None:
        self.converge(lambda item: self._moving(self._same_object(item), self._original, self._rewritten))

    def undo(self, record: Record) -> str:
        if (item := self.read()) is None:
            self.require_served()
        if uid_of(item) != self.details.uid:
            if item and self._rewritten and self._has_the_change(item):
                raise ConflictError(
                    f"{self.name} has been created anew, perhaps from a backup, and still has the change"
                )
            return f"{self.name} has been deleted since, and the change with it"
        if self.converge(lambda now: self._moving(self._same_object(now), self._rewritten, self._original)):
            return f"Put {self._field} back to the original"
        return f"Nothing to undo, because {self._field} is already as it was before the change"

    def is_made(self) -> bool:
        item = self.read() or {}
        return uid_of(item) == self.details.uid and self._has_the_change(item)

    @property
    def _field(self) -> str:
        return f"{'.'.join(self.details.path)} of {self.name}"

    @property
    def _original(self) -> State:
        if not self.details.original:
            raise RemediationError("its undo record does not hold the original")
        return self.details.original

    @property
    def _rewritten(self) -> State:
        if self.details.splices is None:
            return {}
        text = self._original["value"]
        for splice in self.details.splices:
            text = splice.of(text)
        return {"value": text}

    def _has_the_change(self, item: Json) -> bool:
        return equivalent(state_of(item, self.details.path), self._rewritten)

    def _same_object(self, item: Json | None) -> Json:
        if item is None or uid_of(item) != self.details.uid:
            raise ConflictError(f"{self.name} was deleted after it was read")
        return item

    def _moving(self, item: Json, before: State, after: State) -> Write:
        if equivalent(found := state_of(item, self.details.path), after):
            return None
        if not equivalent(found, before):
            raise ConflictError(f"{self._field} was changed by someone else")
        return self.patching(item, {self.details.path: after})
