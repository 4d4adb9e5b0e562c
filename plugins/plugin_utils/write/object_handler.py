"""Writing to one API object: conditional on what was read, and safe to repeat.

A write that fails may still have landed, so a fresh read decides what happened, never the error.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ..access.api import object_path
from ..base.errors import ApiError, ConflictError, RemediationError
from ..base.objects import Json, dig
from ..model.details import OnObject, State
from ..model.edits import operations, state_of
from .handler import Handler, Surroundings
from .lease import Lease

D = TypeVar("D", bound=OnObject)
Write = Callable[[], object] | None
ATTEMPTS = 5
RACES = 40
"""A controller can write a busy object's status several times a second. A pause would only make the read older."""
# Old servers answer a patch whose condition fails with 500, although they have certainly refused it.
STALE = "testing value /metadata/resourceversion failed"


class ObjectHandler(Handler[D]):
    """Finds the object wherever this release serves it."""

    def __init__(self, details: D, surroundings: Surroundings, lease: Lease) -> None:
        super().__init__(details, surroundings, lease)
        self.api, self.name, self.collection = surroundings.api, details.name, details.collections[0]
        self.may_be_written = False
        self.last_read: Json | None = None
        self.written_over: Json | None = None
        """The object before the last write that the server confirmed. Empty if there was no such object."""

    def read(self) -> Json | None:
        self.last_read = None
        for collection in self.details.collections:
            found = self.api.find(object_path(collection, self.name))
            if found and "metadata" in found:
                self.collection, self.last_read = collection, found
                break
        return self.last_read

    def converge(self, plan: Callable[[Json | None], Write]) -> bool:
        """Read, make the write that `plan` returns, and repeat until it returns none. True if anything was sent."""
        failure: ApiError | None = None
        attempts, races, refused_at = 0, 0, None
        while write := plan(self.read()):
            version = dig(self.last_read, "metadata", "resourceVersion")
            if refused_at in (None, version):
                if attempts == ATTEMPTS or (failure and failure.code in (400, 401, 403, 405)):
                    raise failure or ConflictError(
                        f"something keeps changing {self.name} back, or drops a field that it does not know"
                    )
                time.sleep(max(0.2 * attempts, failure.retry_after if failure else 0))
                attempts += 1
            elif (races := races + 1) == RACES:
                # No ConflictError, for which restore would offer to drop the record.
                raise RemediationError(
                    f"something else wrote to {self.name} just before each of {RACES} tries, and the last answer was: "
                    f"{str(failure).rstrip('.')}. Run the same command again once the object changes less often"
                )
            self.lease.hold()
            try:
                write()
                self.may_be_written, self.written_over = True, self.last_read or {}
                failure = refused_at = None
            except ApiError as error:
                is_refused = error.code in (409, 422) or STALE in str(error).lower()
                self.may_be_written |= error.transient and not is_refused
                failure, refused_at = error, version if is_refused else None
        return attempts > 0

    def patching(self, item: Json, wanted: dict[tuple[str, ...], State]) -> Write:
        differing = {path: state for path, state in wanted.items() if state_of(item, path) != state}
        return partial(self.api.patch, self.collection, self.name, operations(item, differing)) if differing else None

    def deleting(self, item: Json, **options: str) -> Write:
        return partial(self.api.delete_as_read, self.collection, item, **options)

    def require_served(self) -> str:
        """A missing object is gone only if its kind is there. An API server that is starting serves neither."""
        for path in self.details.collections:
            if "items" in (self.api.find(f"{path}?limit=1") or ()):
                return path
        raise ApiError(503, f"the server does not serve {self.collection} at the moment")


def uid_of(item: Json | None) -> str | None:
    return item["metadata"].get("uid") if item else None


def is_terminating(item: Json | None) -> bool:
    return bool(dig(item, "metadata", "deletionTimestamp"))
