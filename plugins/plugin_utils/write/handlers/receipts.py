"""A record that only notes something."""

from __future__ import annotations

from ...model.details import Receipt
from ...model.records import Record
from ..handler import Undoable


class Noting(Undoable[Receipt], of=Receipt):
    def make(self) -> None:
        """The record is all there is."""

    def is_made(self) -> bool:
        return False

    def undo(self, record: Record) -> str:
        return f"Drop the entry '{record.description}'"
