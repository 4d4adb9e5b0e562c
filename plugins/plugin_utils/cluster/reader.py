"""Filling a snapshot with what its rules need, and nothing else."""

from contextlib import suppress

from ..errors import ApiError, UnreadError
from ..objects import Json
from ..rules import RULES
from ..snapshot import Resource, Snapshot
from .api import Api, object_path


def fill(snapshot: Snapshot, api: Api) -> Snapshot:
    for rule in snapshot.rules:
        # The rule meets the same error when it decides, and is then unknown.
        with suppress(UnreadError):
            for resource in RULES[rule].reads(snapshot):
                if resource.key not in snapshot.resources:
                    snapshot.resources[resource.key] = read(api, resource)
    return snapshot


def read(api: Api, resource: Resource) -> Json:
    refusal = None
    for collection in resource.collections:
        try:
            found = _objects(api, resource, collection)
        except ApiError as error:
            if error.code not in (403, 404):
                return {"error": str(error)}
            # A server refuses before it looks for the path, so a refused path may just not be this release's.
            refusal = refusal or (str(error) if error.code == 403 else None)
        else:
            return {"collection": collection, "items": found}
    if refusal or not resource.optional:
        return {"error": refusal or f"the server has nothing at {' or '.join(resource.collections)}"}
    return {"collection": resource.collections[0], "items": []}


def _objects(api: Api, resource: Resource, collection: str) -> list[Json]:
    if resource.name:
        found = iter([api.get(object_path(collection, resource.name))])
    else:
        found = api.items(collection, resource.selector)
    return [item for item in map(resource.keep or _without_bookkeeping, found) if item is not None]


def _without_bookkeeping(item: Json) -> Json:
    item.get("metadata", {}).pop("managedFields", None)
    return item
