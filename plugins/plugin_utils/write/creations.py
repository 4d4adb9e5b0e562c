"""Creating an object, and deleting that very object again."""

from __future__ import annotations

import posixpath
import shlex
from collections.abc import Callable
from datetime import timedelta

from ..base.errors import ConflictError
from ..base.objects import Json, age, dig, labels_of, namespace_of
from ..model.edits import equivalent, state_of
from .api_objects import Target, is_terminating

# An object is created within a few requests of its record.
SOON_AFTER = timedelta(seconds=15)
RAW_REQUESTS = ("oc", "kubectl")


def create(target: Target) -> None:
    def plan(item: Json | None) -> Callable[[], object] | None:
        if item and not _has_the_content(target, item):
            raise ConflictError(f"{target.name} already exists, with other content")
        return None if item else lambda: target.api.create(target.collection, target.details["body"])

    target.converge(plan)


def is_created(target: Target) -> bool:
    item = target.read()
    return bool(item and _is_ours(target, item) and _has_the_content(target, item) and not is_terminating(item))


def undo(target: Target) -> str:
    kind = target.details["body"]["kind"]

    def plan(item: Json | None) -> Callable[[], object] | None:
        if item is None:
            target.require_served()
        if item is None or is_terminating(item) or ("uid" in target.details and not target.is_original(item)):
            return None
        if not _is_ours(target, item):
            where = ["-n", namespace_of(item)] if namespace_of(item) else []
            command = shlex.join(["oc", "delete", kind.lower(), *where, "--", target.name])
            raise ConflictError(
                f"{kind} {target.name} seems to have been created anew by someone else, and its record has no UID "
                f"to tell by. If it is the collection's after all, delete it with: {command}"
            )
        if not _has_the_content(target, item):
            raise ConflictError(f"{target.name} has been edited since it was created")
        return target.deleter(item)

    if target.converge(plan):
        return f"Deleted {kind} {target.name}"
    if target.last_read and not _is_ours(target, target.last_read):
        return f"{kind} {target.name} was already gone. Someone has created another of that name, which stays"
    return f"{kind} {target.name} was already gone"


def _has_the_content(target: Target, item: Json) -> bool:
    body = target.details["body"]
    content = [key for key in body if key not in ("apiVersion", "kind", "metadata")]
    same = all(equivalent(state_of(item, [key]), state_of(body, [key])) for key in content)
    return same and labels_of(body).items() <= labels_of(item).items()


def _is_ours(target: Target, item: Json) -> bool:
    """A record of 0.2.0 has no UID, nor has one whose run ended right after the creation.

    There the object must have come just after its record, by the server's clock, and by a raw request of the client.
    """
    if "uid" in target.details:
        return target.is_original(item)
    if not target.recorded_at:
        return False
    clients = (*RAW_REQUESTS, posixpath.basename(target.api.program))
    managers = [entry.get("manager") for entry in dig(item, "metadata", "managedFields", default=[])]
    is_soon = timedelta(0) <= age(target.recorded_at, item["metadata"]["creationTimestamp"]) <= SOON_AFTER
    return is_soon and (not managers or any(manager in clients for manager in managers))
