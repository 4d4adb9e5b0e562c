"""Deleting an object that its undo record holds, and creating it again."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from ...base.errors import ApiError, ConflictError, RemediationError
from ...base.objects import Json, namespace_of
from ...model.details import Details, Remove, content_of, digest_of
from ...model.edits import equivalent, why_not_removable
from ...model.records import Record
from ..handler import Undoable
from ..object_handler import ObjectHandler, Write, is_terminating, uid_of


class Removing(ObjectHandler[Remove], Undoable[Remove], of=Remove):
    def to_first_record(self) -> Details | None:
        if not (item := self._due(self.read())):
            return None
        self.details = replace(self.details, body=content_of(item))
        return self.details

    def make(self) -> None:
        def plan(item: Json | None) -> Write:
            due = None if self.may_be_written and uid_of(item) != self.details.uid else self._due(item)
            return self.deleting(due, propagationPolicy="Background") if due else None

        self.converge(plan)

    def to_record(self) -> Details | None:
        """What someone else has deleted meanwhile is not for restore to bring back."""
        return self.details if self.may_be_written else None

    def is_made(self) -> bool:
        was_there = uid_of(self.last_read) == self.details.uid
        return was_there and ((item := self.read()) is None or is_terminating(item))

    def undo(self, record: Record) -> str:
        if not (body := self.details.body):
            raise RemediationError("its undo record does not hold the object")
        title = f"{body['kind']} {self.name}"

        def plan(item: Json | None) -> Write:
            if is_terminating(item):
                raise RemediationError(f"{title} is still being deleted. Run restore again once it is gone")
            if item is None:
                collection = self.require_served()
                # An upgrade can move a kind to another version.
                version = "/".join(collection.split("/")[2 : 4 if collection.startswith("/apis/") else 3])
                return partial(self.api.create, collection, {**body, "apiVersion": version})
            if not (self.may_be_written or uid_of(item) == self.details.uid or _holds(item, body)):
                raise ConflictError(f"someone has created another {title} since, with other content")
            return None

        try:
            is_created = self.converge(plan)
        except ApiError as error:
            if error.code == 404 and f'namespaces "{namespace_of(body)}" not found' in str(error):
                return f"The namespace of {title} has been deleted since, so it stays deleted"
            raise
        if is_created:
            return f"Created {title} again"
        return (
            f"{title} was never deleted" if uid_of(self.last_read) == self.details.uid else f"{title} is back already"
        )

    def _due(self, item: Json | None) -> Json | None:
        """The object, if it is still to be deleted."""
        if item is None or is_terminating(item):
            return None
        if uid_of(item) != self.details.uid or digest_of(item) != self.details.digest:
            raise ConflictError(f"{self.name} was changed by someone else after it was read")
        if reason := why_not_removable(item):
            raise RemediationError(f"{self.name} is not deleted, because {reason}")
        return item


def _holds(found: Any, original: Any) -> bool:
    """Whether nothing of the original is missing. A later release may have added defaults."""
    if isinstance(found, dict) and isinstance(original, dict):
        return all(_holds(found.get(key), value) for key, value in original.items() if key != "apiVersion")
    if isinstance(found, list) and isinstance(original, list):
        return len(found) == len(original) and all(map(_holds, found, original))
    return equivalent({"value": found}, {"value": original})
