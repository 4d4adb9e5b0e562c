"""Creating an object, and deleting that very object again."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from ...base.errors import ConflictError
from ...base.objects import Json, age, dig, labels_of, namespace_of
from ...model.details import Create, Details
from ...model.edits import equivalent, state_of
from ...model.records import Record
from ..handler import Undoable
from ..object_handler import ObjectHandler, Write, is_terminating, uid_of

# An object is created within a few requests of its record.
SOON_AFTER = timedelta(seconds=15)
RAW_REQUESTS = ("oc", "kubectl")


def _fills_in(found: Any, written: Any) -> bool:
    if isinstance(found, dict) and isinstance(written, dict):
        return all(_fills_in(found.get(key), value) for key, value in written.items())
    if isinstance(found, list) and isinstance(written, list):
        return len(found) == len(written) and all(map(_fills_in, found, written))
    return equivalent({"value": found}, {"value": written})


class Creating(ObjectHandler[Create], Undoable[Create], of=Create):
    def make(self) -> None:
        def plan(item: Json | None) -> Write:
            if item and self.written_over is not None and not self._has_the_content(item):
                self._take_up_defaults(item)
            if item and not self._has_the_content(item):
                raise ConflictError(f"{self.name} already exists, with other content")
            return None if item else partial(self.api.create, self.collection, self.details.body)

        self.converge(plan)

    def _take_up_defaults(self, item: Json) -> None:
        """What the server filled in is a part of what was created."""
        content = {key: item.get(key) for key in self._content_keys}
        if all(_fills_in(found, self.details.body[key]) for key, found in content.items()):
            self.details = replace(self.details, body=self.details.body | content)

    @property
    def _content_keys(self) -> list[str]:
        return [key for key in self.details.body if key not in ("apiVersion", "kind", "metadata")]

    def to_record(self) -> Details | None:
        return replace(self.details, uid=uid_of(self.last_read) or "") if self.may_be_written else None

    def is_made(self) -> bool:
        return uid_of(item := self.read()) == self.details.uid and not is_terminating(item)

    def undo(self, record: Record) -> str:
        kind, uid = self.details.body["kind"], self.details.uid

        def plan(item: Json | None) -> Write:
            if item is None:
                self.require_served()
            if item is None or is_terminating(item) or (uid and uid_of(item) != uid):
                return None
            if not uid and not self._came_with(record, item):
                where = ["-n", namespace_of(item)] if namespace_of(item) else []
                raise ConflictError(
                    f"{kind} {self.name} seems to have been created anew by someone else, and its record has no UID "
                    "to tell by. If it is the collection's after all, delete it with",
                    ["oc", "delete", kind.lower(), *where, "--", self.name],
                )
            if not self._has_the_content(item):
                raise ConflictError(f"{self.name} has been edited since it was created")
            return self.deleting(item)

        if self.converge(plan):
            return f"Deleted {kind} {self.name}"
        if uid and uid_of(self.last_read) not in (None, uid):
            return f"{kind} {self.name} was already gone. Someone has created another of that name, which stays"
        return f"{kind} {self.name} was already gone"

    def _has_the_content(self, item: Json) -> bool:
        body = self.details.body
        same = all(equivalent(state_of(item, [key]), state_of(body, [key])) for key in self._content_keys)
        return same and labels_of(body).items() <= labels_of(item).items()

    def _came_with(self, record: Record, item: Json) -> bool:
        """A record of 0.2.0 has no UID, nor has one whose run ended right after the creation.

        There the object must have come just after its record, by the server's clock, and by the client's raw request.
        """
        clients = (*RAW_REQUESTS, posixpath.basename(self.api.program))
        managers = [entry.get("manager") for entry in dig(item, "metadata", "managedFields", default=[])]
        is_soon = timedelta(0) <= age(record.stored_at, item["metadata"]["creationTimestamp"]) <= SOON_AFTER
        return is_soon and (not managers or any(manager in clients for manager in managers))
