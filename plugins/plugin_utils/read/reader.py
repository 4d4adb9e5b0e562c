"""Filling a snapshot with what its rules need, and nothing else.

It goes in rounds. Each rule says what it wants until it needs an answer to go on, and all of that is read together.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, urlencode

from ..access.api import HEALTH, Api, object_path, page_path, retried
from ..analysis.rbac import reviews
from ..base.errors import MALFORMED, ApiError, UnreadError
from ..base.objects import Json
from ..base.paths import within
from ..model.snapshot import Loaded, Log, Read, Resource, Review, Snapshot
from ..rules import RULES
from . import access_reviews

LOG_LINES = 2000
LOG_BYTES = 2**21
LOG_FAILURES_PER_NODE = 2
LIST_ATTEMPTS = 3


class _Filling(Snapshot):
    def failure(self, resource: Read) -> str:
        if resource.key not in self.resources:
            raise UnreadError("It is yet to be read.")
        return super().failure(resource)


class _Listing(NamedTuple):
    """One pass over a kind, for all the resources that want it."""

    alike: list[Resource]
    namespaces: list[str]
    """The empty name stands for all of them."""

    def paths(self, collection: str) -> list[str]:
        first = self.alike[0]
        if first.name:
            return [object_path(collection, first.name)]
        return [page_path(within(name, collection), first.selector, first.fields) for name in self.namespaces]


def fill(
    snapshot: Snapshot, api: Api, also: Iterable[Resource] = (), progress: Callable[[str], None] = lambda _: None
) -> Snapshot:
    filling, reader = _Filling(**vars(snapshot)), _Reader(api, snapshot.resources, progress)
    waiting, wishes = snapshot.rules, list[Read](also)
    while True:
        by_rule = {rule: wanted for rule in waiting if (wanted := _wishes(rule, filling))}
        waiting = list(by_rule)
        if not (wishes := [*wishes, *(wish for wanted in by_rule.values() for wish in wanted)]):
            return snapshot
        reader.read([wish for wish in wishes if not (isinstance(wish, Resource) and wish.large)] or wishes)
        wishes = []


def read(api: Api, resource: Resource) -> Json:
    entries: dict[str, Json] = {}
    _Reader(api, entries, lambda _: None).read([resource])
    return entries[resource.key]


def _wishes(rule: str, snapshot: Snapshot) -> list[Read]:
    wishes = []
    # Either it waits for an answer, or it meets the same error when it decides, and is then unknown.
    with suppress(UnreadError, *MALFORMED):
        for wish in RULES[rule].reads(snapshot):
            if wish.key not in snapshot.resources:
                wishes.append(wish)
    return wishes


class _Reader:
    def __init__(self, api: Api, entries: dict[str, Json], progress: Callable[[str], None]) -> None:
        self._api, self._entries, self._progress = api, entries, progress
        self._outage = ""
        self._failed_logs: Counter[str] = Counter()

    def read(self, wishes: list[Read]) -> None:
        distinct = list({wish.key: wish for wish in wishes}.values())
        by_request: dict[tuple[object, ...], list[Resource]] = {}
        for wish in (wish for wish in distinct if isinstance(wish, Resource)):
            by_request.setdefault((wish.collections, wish.name, wish.selector, wish.fields, wish.optional), []).append(
                wish
            )
        listings = [_Listing(alike, self._namespaces(alike)) for alike in by_request.values()]
        paths = [path for listing in listings for path in listing.paths(listing.alike[0].collections[0])]
        paths += [_log_path(wish, LOG_LINES) for wish in distinct if isinstance(wish, Log)]
        asked = [request for wish in distinct if isinstance(wish, Review) for request in reviews.requests(wish.details)]
        with self._api.ahead([*paths, HEALTH] if paths else [], asked):
            for listing in listings:
                self._store(listing.alike, self._from_any_collection, listing)
            for question in (wish for wish in distinct if not isinstance(wish, Resource)):
                self._store([question], self._answer, question)
            absent = [wish.key for wish in distinct if self._entries[wish.key].get("absent")]
            # A server that is starting says 404 for the kinds that it has yet to load.
            if absent and not self._api.is_healthy():
                self._entries.update({key: {"error": "the API server is starting, or unhealthy"} for key in absent})

    def _store(self, wishes: Iterable[Read], read: Callable[..., list[Json]], what: _Listing | Read) -> None:
        keys = [wish.key for wish in wishes]
        self._progress(f"Reading {keys[0]}")
        failure = self._outage
        try:
            if not failure:
                self._entries.update(zip(keys, read(what), strict=True))
                return
        except ApiError as error:
            failure = str(error)
            self._note_outage(error)
        except MALFORMED as error:
            failure = f"an object is malformed ({type(error).__name__})"
        self._entries.update({key: {"error": failure} for key in keys})

    def _note_outage(self, error: ApiError) -> None:
        """One API can be broken by itself. If the whole server is, each further read would wait as long again."""
        if error.transient and not self._api.is_healthy():
            self._outage = f"the API server stopped answering: {error}"

    def _namespaces(self, alike: list[Resource]) -> list[str]:
        if any(resource.within is None for resource in alike):
            return [""]
        namespaces = {name for resource in alike for name in resource.within or ()}
        signs = {r.sign for r in alike if r.sign and not self._outage and (r.is_suspected or not self._has_many_pods)}
        if signs:
            try:
                found = self._api.namespaces_with(signs)
            except ApiError as error:
                self._note_outage(error)
                found = None
            if found is None:
                return [""]
            namespaces |= found
        return sorted(namespaces) if len(namespaces) <= self._api.few_namespaces and not self._outage else [""]

    @cached_property
    def _has_many_pods(self) -> bool:
        return self._api.has_many_pods()

    def _from_any_collection(self, listing: _Listing) -> list[Json]:
        resource, refusal = listing.alike[0], None
        for collection in resource.collections:
            try:
                kept = self._whole(listing, collection)
                return [self._entry(one, collection, items) for one, items in zip(listing.alike, kept, strict=True)]
            except ApiError as error:
                if error.code not in (403, 404):
                    raise
                # A server refuses before it looks for the path, so a refused path may just not be this release's.
                refusal = refusal or (error if error.code == 403 else None)
        if refusal or not resource.optional:
            raise refusal or ApiError(404, f"the server has nothing at {' or '.join(resource.collections)}")
        return [{"collection": resource.collections[0], "items": [], "absent": True}] * len(listing.alike)

    def _entry(self, resource: Resource, collection: str, items: list[Json]) -> Json:
        gap = "" if resource.name else self._api.gap(collection, None if resource.sign else resource.within)
        if gap and not resource.piecemeal:
            return {"error": gap}
        return {"collection": collection, "items": items, **({"gap": gap} if gap else {})}

    def _whole(self, listing: _Listing, collection: str) -> list[list[Json]]:
        for _ in range(LIST_ATTEMPTS - 1):
            try:
                return self._kept(listing, collection)
            except ApiError as error:
                if error.code != 410:  # The list's token has expired.
                    raise
        return self._kept(listing, collection)

    def _kept(self, listing: _Listing, collection: str) -> list[list[Json]]:
        first = listing.alike[0]
        kept: list[list[Json]] = [[] for _ in listing.alike]
        with self._api.ahead(listing.paths(collection)):
            listed = (
                item
                for namespace in listing.namespaces
                for item in self._api.items(within(namespace, collection), first.selector, first.fields)
            )
            for item in [self._api.get(object_path(collection, first.name))] if first.name else listed:
                self._progress(f"Reading {first.key}")
                for resource, items in zip(listing.alike, kept, strict=True):
                    if (brief := (resource.keep or _without_bookkeeping)(item)) is not None:
                        items.append(brief)
        return kept

    def _answer(self, question: Log | Review | Loaded) -> list[Json]:
        if isinstance(question, Loaded):
            return [question.load()]
        if isinstance(question, Review):
            return [
                {
                    "items": [
                        permission._asdict() for permission in access_reviews.denied_now(self._api, question.details)
                    ]
                }
            ]
        # Each log of a node that is down would take its own time to fail.
        if self._failed_logs[question.node] >= LOG_FAILURES_PER_NODE:
            return [{"error": f"other logs on {question.node} had failed"}]
        try:
            return [{"items": question.keep(_log(self._api, question))}]
        except ApiError:
            self._failed_logs[question.node] += self._api.is_live
            raise


def _without_bookkeeping(item: Json) -> Json:
    metadata = {key: value for key, value in item.get("metadata", {}).items() if key != "managedFields"}
    return {**item, "metadata": metadata}


def _log_path(log: Log, lines: int) -> str:
    query = {"container": log.container, "previous": str(log.previous).lower(), "limitBytes": LOG_BYTES}
    path = f"/api/v1/namespaces/{quote(log.namespace)}/pods/{quote(log.pod)}/log"
    return f"{path}?{urlencode({**query, 'tailLines': lines})}"


def _log(api: Api, log: Log) -> str:
    def tail(lines: int) -> str:
        return retried(lambda: api.text_once(_log_path(log, lines)))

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
