"""Notes, which change nothing that would have to be undone: the health note, an update's log, and a bare record."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...access.waits import retried
from ...base.errors import ApiError
from ...base.objects import name_of
from ...model.details import Receipt, ReplaceNote
from ...model.health_note import is_first_part
from ...model.records import COLLECTION, Record
from ..handler import Handler, Undoable

GONE, ALREADY_THERE = 404, 409


class ReplacingNote(Handler[ReplaceNote], of=ReplaceNote):
    def make(self) -> None:
        """The old note goes only once the new one is whole. A part's name follows from its content."""
        api, new = self.surroundings.api, self.details.config_maps
        self.lease.hold()
        old = [item for item in api.items(COLLECTION, self.details.label) if name_of(item) not in map(name_of, new)]
        old.sort(key=lambda item: (not is_first_part(item), item["metadata"]["creationTimestamp"]))
        options = {"apiVersion": "v1", "kind": "DeleteOptions"}
        writes: list[tuple[Callable[[], object], int]] = [
            *((partial(api.create, COLLECTION, item), ALREADY_THERE) for item in new),
            *((partial(api.delete, COLLECTION, name_of(item), options), GONE) for item in old),
        ]
        for write, as_good in writes:
            self.lease.hold()
            try:
                retried(write)
            except ApiError as error:
                if error.code != as_good:
                    raise


class Noting(Undoable[Receipt], of=Receipt):
    def make(self) -> None:
        """The record is all there is."""

    def is_made(self) -> bool:
        return False

    def undo(self, record: Record) -> str:
        return f"Drop the entry '{record.description}'"
