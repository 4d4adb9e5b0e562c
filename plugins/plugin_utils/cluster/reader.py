"""Filling a snapshot with what its rules need, and nothing else."""

from collections.abc import Iterator
from urllib.parse import quote, urlencode

from ..errors import ApiError, UnreadError
from ..objects import Json
from ..rbac import reviews
from ..rules import RULES
from ..snapshot import Log, Read, Resource, Review, Snapshot
from .api import Api, object_path, retried

LOG_LINES = 2000
LOG_BYTES = 2**21


def fill(snapshot: Snapshot, api: Api) -> Snapshot:
    wishes: dict[Iterator[Read], Read | None] = {RULES[rule].reads(snapshot): None for rule in snapshot.rules}
    while wishes := {reads: wish for reads, last in wishes.items() if (wish := _next_wish(snapshot, reads, last))}:
        pending = list(filter(None, wishes.values()))
        first = min(pending, key=lambda wish: isinstance(wish, Resource) and wish.large)
        if isinstance(first, Resource):
            alike = [wish for wish in pending if isinstance(wish, Resource) and _request(wish) == _request(first)]
            snapshot.resources |= dict(zip((wish.key for wish in alike), _read_together(api, alike), strict=True))
        else:
            snapshot.resources[first.key] = _ask(api, first)
    return snapshot


def read(api: Api, resource: Resource) -> Json:
    return _read_together(api, [resource])[0]


def _next_wish(snapshot: Snapshot, reads: Iterator[Read], last: Read | None) -> Read | None:
    if last and last.key not in snapshot.resources:
        return last
    try:
        return next((wish for wish in reads if wish.key not in snapshot.resources), None)
    except UnreadError:
        return None  # The rule meets the same error when it decides, and is then unknown.


def _request(resource: Resource) -> tuple[object, ...]:
    return resource.collections, resource.name, resource.selector, resource.optional


def _read_together(api: Api, alike: list[Resource]) -> list[Json]:
    resource, refusal = alike[0], None
    for collection in resource.collections:
        try:
            return [{"collection": collection, "items": items} for items in _objects(api, alike, collection)]
        except ApiError as error:
            if error.code not in (403, 404):
                return [{"error": str(error)}] * len(alike)
            # A server refuses before it looks for the path, so a refused path may just not be this release's.
            refusal = refusal or (str(error) if error.code == 403 else None)
    if refusal or not resource.optional:
        return [{"error": refusal or f"the server has nothing at {' or '.join(resource.collections)}"}] * len(alike)
    return [{"collection": resource.collections[0], "items": [], "absent": True}] * len(alike)


def _objects(api: Api, alike: list[Resource], collection: str) -> list[list[Json]]:
    name, selector = alike[0].name, alike[0].selector
    kept: list[list[Json]] = [[] for _ in alike]
    for item in [api.get(object_path(collection, name))] if name else api.items(collection, selector):
        for resource, items in zip(alike, kept, strict=True):
            if (brief := resource.keep(item) if resource.keep else _without_bookkeeping(item)) is not None:
                items.append(brief)
    return kept


def _without_bookkeeping(item: Json) -> Json:
    return {
        **item,
        "metadata": {key: value for key, value in item.get("metadata", {}).items() if key != "managedFields"},
    }


def _ask(api: Api, question: Log | Review) -> Json:
    try:
        if isinstance(question, Review):
            return {"items": [permission._asdict() for permission in reviews.denied_now(api, question.details)]}
        return {"items": question.keep(_log(api, question))}
    except ApiError as error:
        return {"error": str(error)}


def _log(api: Api, log: Log) -> str:
    path = f"/api/v1/namespaces/{quote(log.namespace)}/pods/{quote(log.pod)}/log"
    query = {"container": log.container, "previous": str(log.previous).lower(), "limitBytes": LOG_BYTES}

    def tail(lines: int) -> str:
        return retried(lambda: api.text_once(f"{path}?{urlencode({**query, 'tailLines': lines})}"))

    try:
        # The byte limit cuts off the end, where a crash is told. Fewer lines bring that end within it.
        for lines in (LOG_LINES, LOG_LINES // 20, 1):
            if len((text := tail(lines)).encode(errors="replace")) < LOG_BYTES:
                break
    except ApiError as error:
        # The container has not run, or not run before, or the pod is gone.
        if error.code == 400 or (error.code == 404 and f'"{log.pod}" not found' in str(error)):
            return ""
        raise
    return text
