"""Making and undoing changes to API objects. Each is conditional on what was read, and safe to repeat.

A write that fails may still have landed, so a fresh read decides what happened, never the error.
"""

import time
from collections.abc import Callable

from ..access.api import Api, object_path
from ..base.errors import ApiError, ConflictError, RemediationError
from ..base.objects import Json, dig
from ..model.edits import Path, equivalent, has_lost_its_entry, operations, spelled, state_of
from .lease import Lease

ATTEMPTS = 5
# Old servers answer a patch whose condition fails with 500, although they have certainly refused it.
STALE = "testing value /metadata/resourceversion failed"


class Target:
    """The object that a change or a record is about, wherever this release serves it."""

    def __init__(self, api: Api, details: Json, lease: Lease, recorded_at: str = "") -> None:
        self.api = api
        self.lease = lease
        self.recorded_at = recorded_at
        self.details = details
        self.name: str = details["name"]
        self.collection: str = details["collections"][0]
        self.may_be_written = False
        self.last_read: Json | None = None

    def read(self) -> Json | None:
        for collection in self.details["collections"]:
            found = self.api.find(object_path(collection, self.name))
            if found and "metadata" in found:
                self.collection, self.last_read = collection, found
                return found
        self.last_read = None
        return None

    def is_served(self) -> bool:
        return any("items" in (self.api.find(f"{path}?limit=1") or ()) for path in self.details["collections"])

    def is_original(self, item: Json | None) -> bool:
        return bool(dig(item, "metadata", "uid") == self.details["uid"])

    def states(self, side: str) -> dict[Path, Json]:
        return {tuple(field["path"]): field[side] for field in self.details["fields"]}

    def converge(self, plan: Callable[[Json | None], Callable[[], object] | None]) -> bool:
        """Read, make the write that `plan` returns, and repeat until it returns none. True if anything was sent."""
        failure = None
        for attempt in range(ATTEMPTS + 1):
            write = plan(self.read())
            if write is None:
                return attempt > 0
            if attempt == ATTEMPTS or (failure and failure.code in (400, 401, 403, 405)):
                break
            time.sleep(max(0.2 * attempt, failure.retry_after if failure else 0))
            self.lease.hold()
            try:
                write()
                self.may_be_written = True
            except ApiError as error:
                self.may_be_written |= error.transient and STALE not in str(error).lower()
                failure = error
        raise failure or ConflictError(f"something keeps changing {self.name} back")

    def patcher(self, item: Json, wanted: dict[Path, Json]) -> Callable[[], object] | None:
        differing = {path: state for path, state in wanted.items() if state_of(item, path) != state}
        return (lambda: self.api.patch(self.collection, self.name, operations(item, differing))) if differing else None

    def deleter(self, item: Json, **options: str) -> Callable[[], object]:
        preconditions = {key: item["metadata"][key] for key in ("uid", "resourceVersion")}
        body = {"apiVersion": "v1", "kind": "DeleteOptions", "preconditions": preconditions, **options}
        return lambda: self.api.delete(self.collection, self.name, body)

    def require_served(self) -> None:
        """A missing object is gone only if its kind is there. An API server that is starting serves neither."""
        if not self.is_served():
            raise ApiError(503, f"the server does not serve {self.collection} at the moment")


def _move(target: Target, item: Json, origin: str, destination: str) -> Callable[[], object] | None:
    wanted = target.states(destination)
    for path, expected in target.states(origin).items():
        found = state_of(item, path)
        if equivalent(found, wanted[path]) or has_lost_its_entry(item, path):
            wanted[path] = found
        elif not equivalent(found, expected):
            raise ConflictError(
                f"{'.'.join(path)} of {target.name} was changed by someone else, "
                f"from {spelled(expected)[:200]} to {spelled(found)[:200]}"
            )
    return target.patcher(item, wanted)


def patch(target: Target) -> None:
    def plan(item: Json | None) -> Callable[[], object] | None:
        if item is None or not target.is_original(item):
            raise ConflictError(f"{target.name} was deleted after it was read")
        return _move(target, item, "before", "after")

    target.converge(plan)


def undo_patch(target: Target) -> str:
    item = target.read()
    if item is None:
        target.require_served()
    if not target.is_original(item):
        if item and _carries_the_change(target, item):
            originals = " and ".join(f"{'.'.join(p)} to {spelled(s)[:200]}" for p, s in target.states("before").items())
            raise ConflictError(
                f"{target.name} has been created anew, perhaps from a backup, and still has the change. "
                f"To put it back, set {originals}, and run restore again"
            )
        return f"{target.name} has been deleted since, and the change with it"
    wrote = target.converge(
        lambda now: _move(target, now, "after", "before") if now and target.is_original(now) else None
    )
    restored = ", ".join(
        f"{'.'.join(path)} of {target.name} back to {_brief(state)}" for path, state in target.states("before").items()
    )
    return f"Put {restored}" if wrote else f"{target.name} already had its original values"


def _changed(target: Target) -> dict[Path, Json]:
    before = target.states("before")
    return {path: state for path, state in target.states("after").items() if not equivalent(state, before[path])}


def _carries_the_change(target: Target, item: Json) -> bool:
    """A field that was taken out counts only if nothing was set: any object may lack it."""
    changed = _changed(target)
    telling = {path: state for path, state in changed.items() if state} or changed
    return any(equivalent(state_of(item, path), state) for path, state in telling.items())


def is_patched(target: Target) -> bool:
    item, changed = target.read() or {}, _changed(target)
    is_as_written = all(equivalent(state_of(item, path), state) for path, state in changed.items())
    return bool(changed) and target.is_original(item) and is_as_written


def _brief(state: Json) -> str:
    return "the original" if isinstance(state.get("value"), list | dict) else spelled(state)


def is_terminating(item: Json) -> bool:
    return bool(dig(item, "metadata", "deletionTimestamp"))


def delete(target: Target) -> None:
    def plan(item: Json | None) -> Callable[[], object] | None:
        if item is None or not target.is_original(item) or is_terminating(item):
            return None
        # By default a Job's pods would be left behind.
        return target.deleter(item, propagationPolicy="Background")

    target.converge(plan)


def delete_for_recreation(target: Target) -> None:
    def plan(item: Json | None) -> Callable[[], object] | None:
        if item is None or not target.is_original(item) or is_terminating(item):
            return None
        # Anything edited since the read is not in the record, and would be lost.
        saved = target.details["as_read"]
        if any(dig(item, *path.split(".")) != value for path, value in saved.items()):
            raise ConflictError(f"{target.name} was changed by someone else after it was read")
        return target.deleter(item)

    target.converge(plan)


def is_newly_deleted(target: Target) -> bool:
    was_there = target.is_original(target.last_read)
    return was_there and (not target.is_original(item := target.read()) or is_terminating(item or {}))


def refill_recreated(target: Target) -> str:
    deadline = time.monotonic() + target.details["wait"]
    while (item := target.read()) is None or is_terminating(item):
        if time.monotonic() > deadline:
            raise RemediationError(
                f"its operator did not create {target.name} anew within {target.details['wait']} s. "
                "The settings are safe in the undo record: once the operator is running, run restore"
            )
        target.lease.release()
        time.sleep(0.5)
    if target.is_original(item):
        return f"{target.name} was never deleted"
    saved = target.states("before")

    def plan(now: Json | None) -> Callable[[], object] | None:
        unset = {path: state for path, state in saved.items() if not state_of(now or {}, path).get("value")}
        return target.patcher(now, unset) if now else None

    target.converge(plan)
    item = target.read() or {}
    if differing := [".".join(path) for path, state in saved.items() if state_of(item, path) != state]:
        raise ConflictError(f"{', '.join(differing)} of the new {target.name} was set by someone else")
    settings = ", ".join(".".join(path) for path in saved) or "it had none"
    return f"Put the settings back into the new object ({settings})"
