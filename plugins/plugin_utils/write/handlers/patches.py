"""Setting fields, and putting them back unless someone has edited them since."""

from __future__ import annotations

from dataclasses import replace

from ...base.errors import ConflictError
from ...base.objects import Json, dig
from ...model.details import FieldEdit, Patch, State
from ...model.edits import equivalent, has_lost_its_entry, spelled, state_of
from ...model.records import Record
from ..handler import Undoable
from ..object_handler import ObjectHandler, Write, uid_of


class Patching(ObjectHandler[Patch], Undoable[Patch], of=Patch):
    def make(self) -> None:
        def plan(item: Json | None) -> Write:
            if item is None or uid_of(item) != self.details.uid:
                raise ConflictError(f"{self.name} was deleted after it was read")
            self._take_up_defaults(item)
            return self._moving(item, self.details.fields)

        self.converge(plan)

    def _take_up_defaults(self, item: Json) -> None:
        """What the server filled in is a part of the change. The generation shows that nobody else has written."""
        generation = dig(self.written_over, "metadata", "generation")
        if not generation or dig(item, "metadata", "generation") != generation + 1:
            return

        def as_stored(edit: FieldEdit) -> FieldEdit:
            found = state_of(item, edit.path)
            is_known = equivalent(found, edit.after) or equivalent(found, edit.before)
            return edit if is_known or edit.path[0] == "metadata" else replace(edit, after=found)

        self.details = replace(self.details, fields=list(map(as_stored, self.details.fields)))

    def undo(self, record: Record) -> str:
        fields = self.details.fields
        if (item := self.read()) is None:
            self.require_served()
        if uid_of(item) != self.details.uid:
            if item and self._carries_the_change(item):
                originals = " and ".join(f"{'.'.join(edit.path)} to {spelled(edit.before)[:200]}" for edit in fields)
                raise ConflictError(
                    f"{self.name} has been created anew, perhaps from a backup, and still has the change. "
                    f"To put it back, set {originals}, and run restore again"
                )
            return f"{self.name} has been deleted since, and the change with it"
        back = [FieldEdit(edit.path, edit.after, edit.before) for edit in fields]
        subject = f"the {item['kind']} {self.name}" if item and "kind" in item else self.name
        if not self.converge(lambda now: self._moving(now, back) if now and uid_of(now) == self.details.uid else None):
            state = "already unpaused" if all(map(_is_a_pause, fields)) else "already as it was before the change"
            return f"Nothing to undo, because {subject} is {state}"
        return ". ".join(_undoing(edit, subject) for edit in fields)

    def is_made(self) -> bool:
        item = self.read() or {}
        is_as_written = all(_shows(state_of(item, edit.path), edit) for edit in self._changed)
        return bool(self._changed) and uid_of(item) == self.details.uid and is_as_written

    @property
    def _changed(self) -> list[FieldEdit]:
        return [edit for edit in self.details.fields if edit.before.get("value") != edit.after.get("value")]

    def _carries_the_change(self, item: Json) -> bool:
        """A field that was taken out counts only if nothing was set: any object may lack it."""
        telling = [edit for edit in self._changed if edit.after] or self._changed
        return any(_shows(state_of(item, edit.path), edit) for edit in telling)

    def _has_arrived(self, found: State, edit: FieldEdit) -> bool:
        """An edit that only reorders a list, or adds an empty field, is sent until the server takes it.

        The server may then encode it away.
        """
        return _shows(found, edit) if self.written_over is None else equivalent(found, edit.after)

    def _moving(self, item: Json, fields: list[FieldEdit]) -> Write:
        wanted = {}
        for edit in fields:
            found = state_of(item, edit.path)
            if self._has_arrived(found, edit) or has_lost_its_entry(item, edit.path):
                continue
            if not equivalent(found, edit.before):
                raise ConflictError(
                    f"{'.'.join(edit.path)} of {self.name} was changed by someone else, "
                    f"from {spelled(edit.before)[:200]} to {spelled(found)[:200]}"
                )
            wanted[edit.path] = edit.after
        return self.patching(item, wanted)


def _shows(found: State, edit: FieldEdit) -> bool:
    """An empty list where there was none can be the whole point of an edit, so such an edit is compared exactly."""
    is_slight = equivalent(edit.before, edit.after) and edit.before.get("value") != edit.after.get("value")
    return found.get("value") == edit.after.get("value") if is_slight else equivalent(found, edit.after)


def _is_a_pause(edit: FieldEdit) -> bool:
    """A pool is paused by a field, and a MachineHealthCheck by an empty annotation."""
    return edit.path[-1].rpartition("/")[2] == "paused" and edit.after.get("value") in (True, "")


def _undoing(edit: FieldEdit, subject: str) -> str:
    if _is_a_pause(edit):
        return f"Unpause {subject}"
    field = ".".join(edit.path)
    if edit.path[:-1] in (("metadata", "annotations"), ("metadata", "labels")):
        field = f"the {edit.path[1].removesuffix('s')} {edit.path[2]}"
    elif len(edit.path) > 2 and edit.path[-2].startswith("name="):
        field, subject = edit.path[-1], f"{edit.path[-2].removeprefix('name=')} in {subject}"
    if not edit.before:
        return f"Remove {field} from {subject}"
    original = "the original" if isinstance(edit.before["value"], list | dict) else spelled(edit.before)
    return f"Put {field} of {subject} back to {original}"
