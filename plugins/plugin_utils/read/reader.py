"""Filling a snapshot with what its rules need, and nothing else.

It goes in rounds. Each rule says what it wants until it needs an answer to go on, and all of that is read together.
"""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from typing import Any, NamedTuple

from ..access.api import HEALTH, TOKEN_EXPIRED, Api, object_path, page_path
from ..access.waits import retried
from ..base.errors import MALFORMED, ApiError, Cause, UnreadError, describe_defect
from ..base.objects import NAMESPACE_NAME, Json, key_of, namespace_of
from ..base.paths import within
from ..base.text import timestamp
from ..base.versions import Upgrade
from ..checks.catalogue import rules_with
from ..checks.permissions import reviews
from ..cluster.gitops import appliers
from ..cluster.kinds.namespaces import NAMESPACES
from ..cluster.kinds.pods import is_for_platform_pods
from ..inputs import option_files
from ..model.reads import Images, Log, Metrics, OfNodes, Provided, Read, Resource, Review
from ..model.snapshot import EVERYWHERE, Entry, Snapshot, scopes_of
from . import access_reviews, logs, nodes, registry
from .monitoring import Monitoring

LOG_FAILURES_PER_NODE = 2
ALWAYS_FEW, LARGE_PART = 20, 4
"""More than so many namespaces are not listed one by one if they are more than one in so many."""

Progress = Callable[[str], None]


def fill(snapshot: Snapshot, api: Api, also: Iterable[Read[Any]] = (), progress: Progress = lambda _: None) -> Snapshot:
    """Reads what the snapshot lacks of `also`, and of what its rules ask for."""
    _Reader(api, snapshot, progress).fill([read for read in also if not snapshot.has(read)])
    return snapshot


def refresh(
    snapshot: Snapshot,
    api: Api,
    resources: Iterable[Read[Any]],
    namespaces: Collection[str] = (),
    progress: Progress = lambda _: None,
) -> Snapshot:
    """Reads anew what the snapshot has of these, and then whatever its rules ask for that it lacks.

    Given a few namespaces, a kind that is in namespaces is read only there. Its other objects stay as they were.
    """
    again: list[Read[Any]] = []
    for read in resources:
        if not (entry := snapshot.entry(read)):
            continue
        has_all = EVERYWHERE in entry.scopes
        is_namespaced = entry.items and EVERYWHERE not in entry.items and "/namespaces/" not in entry.collection
        if isinstance(read, Resource) and is_namespaced and 0 < len(namespaces) <= api.few_namespaces:
            again.append(read.only_in(name for name in namespaces if has_all or name in entry.scopes))
        else:
            del snapshot.resources[read.key]
            within = None if has_all else tuple(entry.scopes)
            again.append(replace(read, within=within) if isinstance(read, Resource) else read)
    if api.is_live:
        snapshot.time = timestamp(api.now())
    reader = _Reader(api, snapshot, progress)
    reader.read(again, anew=True)
    reader.fill([])
    return snapshot


def fill_appliers(snapshot: Snapshot, api: Api, tools: Collection[str]) -> None:
    """Reads what can tell whether these tools would undo a change that no rule has planned."""
    _Reader(api, snapshot, lambda _: None).read_appliers(tools)


def read(api: Api, resource: Resource[Any]) -> Entry:
    """One resource, as its entry in a snapshot."""
    any_upgrade = Upgrade.from_json(["4.1", "4.1"])  # No rule is asked.
    return fill(Snapshot(any_upgrade, []), api, [resource]).resources[resource.key]


class _Filling(Snapshot):
    def failure(self, read: Read[Any]) -> str:
        if not self.has(read):
            raise UnreadError("It is yet to be read.")
        return super().failure(read)


class _Listing(NamedTuple):
    """One pass over a kind, for all the resources that want it."""

    resources: list[Resource[Any]]
    scopes: list[str]

    def paths(self, collection: str) -> list[str]:
        first = self.resources[0]
        if first.name:
            return [object_path(collection, first.name)]
        return [page_path(within(scope, collection), first.selector, first.fields) for scope in self.scopes]


class _Reader:
    def __init__(self, api: Api, snapshot: Snapshot, progress: Progress) -> None:
        self._api, self._progress, self._whole = api, progress, snapshot
        self._snapshot = _Filling(**{part.name: getattr(snapshot, part.name) for part in fields(Snapshot)})
        self._rules = rules_with(snapshot.options)
        self._outage, self._monitoring = "", Monitoring(api)
        self._failed_logs: dict[str, list[Cause]] = {}

    def fill(self, wanted: list[Read[Any]]) -> None:
        waiting, asking = self._snapshot.rules, set[str]()
        while True:
            by_rule = {rule: lacking for rule in waiting if (lacking := self._lacking(rule))}
            asking.update(waiting := list(by_rule))
            if not (wanted := [*wanted, *(read for lacking in by_rule.values() for read in lacking)]):
                self._assign_odd_objects()
                self._read_for_fixes(asking)
                return
            self.read([read for read in wanted if not (isinstance(read, Resource) and read.large)] or wanted)
            wanted = [read for read in wanted if not self._snapshot.has(read)]

    def read_appliers(self, tools: Collection[str]) -> None:
        for read in appliers.reads(self._whole, tools):
            if not self._whole.has(read):
                self.read([read])
                self._whole.resources[read.key].is_for_fixes = True

    def _read_for_fixes(self, rules: Iterable[str]) -> None:
        """It takes a decision to know of a fix. What the rules derive on the way serves for the real one too."""
        tools: set[str] = set()
        for rule in rules:
            with suppress(Exception):  # The rule meets the same error when it decides.
                tools |= self._rules[rule].appliers(self._whole)
        self.read_appliers(tools)

    def _assign_odd_objects(self) -> None:
        """Each goes to one rule, so that one waiver is enough. That is a rule that can block, if any reads it."""
        snapshot, assigned = self._snapshot, set[str]()
        snapshot.odd.clear()
        if not any(entry.odd for entry in snapshot.resources.values()):
            return
        for rule in sorted(snapshot.rules, key=lambda rule: self._rules[rule].cannot_block(snapshot.upgrade)):
            with suppress(Exception):  # `_lacking` has met the same error.
                for read in self._rules[rule].all_reads(snapshot):
                    odd, scopes = snapshot.resources[read.key].odd, scopes_of(read)
                    found = (item for name in odd if {name, EVERYWHERE} & {*scopes} for item in odd[name].items())
                    if new := {key: fault for key, fault in found if key not in assigned}:
                        snapshot.odd.setdefault(rule, {}).update(new)
                        assigned.update(new)

    def _lacking(self, rule: str) -> list[Read[Any]]:
        lacking = []
        try:
            for read in self._rules[rule].all_reads(self._snapshot):
                if not self._snapshot.has(read):
                    lacking.append(read)
        except UnreadError:
            pass  # Either it waits for an answer, or it meets the same error when it decides, and is then unknown.
        except Exception as error:
            self._snapshot.defects[rule] = describe_defect(error)
        return lacking

    def read(self, wanted: list[Read[Any]], anew: bool = False) -> None:
        by_request: dict[tuple[object, ...], list[Resource[Any]]] = {}
        for resource in (read for read in wanted if isinstance(read, Resource)):
            by_request.setdefault(resource.request, []).append(resource)
        listings = [_Listing(resources, self._scopes_to_list(resources, anew)) for resources in by_request.values()]
        others = {read.key: read for read in wanted if not isinstance(read, Resource | Metrics)}.values()

        paths = [path for listing in listings for path in listing.paths(listing.resources[0].collections[0])]
        paths += [logs.path_of(read) for read in others if isinstance(read, Log)]
        asked = [request for read in others if isinstance(read, Review) for request in reviews.requests(read.details)]
        with self._api.prefetch([*paths, HEALTH] if paths else [], asked):
            # The server searches a whole kind before it answers a selector. The other lists are parsed meanwhile.
            for listing in sorted(listings, key=lambda listing: bool(listing.resources[0].selector)):
                self._store(listing.resources, partial(self._from_any_collection, listing))
            for read in others:
                self._store([read], partial(self._answer, read))
            kinds = (read for listing in listings for read in listing.resources)
            absent = [read for read in kinds if not self._snapshot.resources[read.key].is_served]
            # A server that is starting says 404 for the kinds that it has yet to load.
            if absent and not self._api.is_healthy():
                for read in absent:
                    entry = self._snapshot.resources[read.key]
                    entry.error, entry.cause = "the API server is starting, or unhealthy", "unanswered"
        if metrics := [read for read in wanted if isinstance(read, Metrics)]:
            self._store(metrics, partial(self._monitoring.answers, metrics))

    def _scopes_to_list(self, resources: list[Resource[Any]], anew: bool) -> list[str]:
        scopes: set[str] = set()
        for resource in resources:
            listed = {} if anew or not (entry := self._snapshot.entry(resource)) else entry.scopes
            scopes |= set() if EVERYWHERE in listed else set(scopes_of(resource)) - listed.keys()
        # Tenants write some of these names, and they would go into a path.
        is_narrow = self._are_few(len(scopes), resources) and all(map(NAMESPACE_NAME.fullmatch, scopes))
        return sorted(scopes) if is_narrow and not self._outage else [EVERYWHERE]

    def _are_few(self, namespaces: int, resources: list[Resource[Any]]) -> bool:
        """A request costs as much as a few namespaces' objects, so a large part of a cluster is listed at once."""
        every = self._snapshot.resources.get(NAMESPACES.key)
        known = sum(map(len, every.items.values())) if every and self._api.is_live else 0
        # A single namespace can have most of a large kind.
        is_large_part = known and namespaces > max(ALWAYS_FEW, known // LARGE_PART) and not resources[0].large
        return namespaces <= self._api.few_namespaces and not is_large_part

    def _store(self, reads: Iterable[Read[Any]], ask: Callable[[], dict[str, Entry]]) -> None:
        self._progress(f"Reading {next(iter(reads)).label}")
        answers, failure = {}, self._outage
        cause: Cause = "unanswered"
        try:
            answers = {} if failure else ask()
        except ApiError as error:
            failure, cause = str(error), error.cause(self._api.is_live)
            # One API can be broken by itself. If the whole server is, each further read would wait as long again.
            if error.transient and not self._api.is_healthy():
                self._outage = f"the API server stopped answering: {error}"
        for read in reads:
            new = answers.get(read.key) or Entry(dict.fromkeys(scopes_of(read), ""), error=failure, cause=cause)
            self._snapshot.resources[read.key] = _merged(self._snapshot.entry(read), new)

    def _from_any_collection(self, listing: _Listing) -> dict[str, Entry]:
        first, refusal = listing.resources[0], None
        for collection in first.collections:
            try:
                return retried(partial(self._listed, listing, collection), only=TOKEN_EXPIRED)
            except ApiError as error:
                if error.code not in (403, 404):
                    raise
                # A server refuses before it looks for the path, so a refused path may just not be this release's.
                refusal = refusal or (error if error.code == 403 else None)
        if refusal or not first.optional:
            raise refusal or ApiError(404, f"the server has nothing at {' or '.join(first.collections)}")
        return {r.key: Entry({EVERYWHERE: ""}, {}, first.collections[0], is_served=False) for r in listing.resources}

    def _listed(self, listing: _Listing, collection: str) -> dict[str, Entry]:
        api, first = self._api, listing.resources[0]
        keeps = {resource.key: resource.keep for resource in listing.resources}
        groups = [scope for scope in listing.scopes if scope != EVERYWHERE]
        entries = {key: Entry({}, {name: [] for name in groups}, collection if listing.scopes else "") for key in keeps}
        with api.prefetch(listing.paths(collection)):
            listed = (
                (scope, item)
                for scope in listing.scopes
                for item in api.items(within(scope, collection), first.selector, first.fields, first.signs)
            )
            for scope, item in [("", api.get(object_path(collection, first.name)))] if first.name else listed:
                self._progress(f"Reading {first.label}")
                for key, keep in keeps.items():
                    kept = entries[key].items.setdefault(scope or namespace_of(item), [])
                    try:
                        if (view := keep(item)) is not None:
                            kept.append(view)
                    except (*MALFORMED, ArithmeticError, RecursionError) as error:
                        _note_malformed(entries[key], first.label, item, error)
        for resource in listing.resources:
            for scope in {*listing.scopes, *scopes_of(resource)}:
                entries[resource.key].scopes[scope] = "" if first.name else api.gap(collection, scope)
            entry = entries[resource.key]
            entry.has_platform = any(entry.scopes.values()) and api.has_platform(collection)
            if why := api.why_unusable(collection, resource.needs):
                entry.error, entry.cause, entry.items = why, "not_gathered", {}
        return entries

    def _answer(self, read: Read[Any]) -> dict[str, Entry]:
        entry = Entry({EVERYWHERE: ""})
        if isinstance(read, Provided):
            try:
                entry.items[""] = [option_files.LOADERS[read.variable](**read.arguments)]
            except ValueError as error:
                entry.error = str(error)
        elif isinstance(read, Images):
            entry.items[""] = registry.answers(self._api, read)
        elif isinstance(read, OfNodes):
            entry = nodes.answers(self._api, read, self._progress)
        elif isinstance(read, Review):
            entry.items[""] = [list(permission) for permission in access_reviews.denied_now(self._api, read.details)]
        elif isinstance(read, Log):
            # Each log of a node that is down would take its own time to fail.
            if len(failed := self._failed_logs.setdefault(read.node, [])) >= LOG_FAILURES_PER_NODE:
                return {read.key: replace(entry, error=f"other logs on {read.node} had failed", cause=failed[-1])}
            try:
                entry.items[""] = [read.keep(logs.text_of(self._api, read), read.argument)]
            except ApiError as error:
                if self._api.is_live:
                    failed.append(error.cause(is_live=True))
                raise
        return {read.key: entry}


def _note_malformed(entry: Entry, label: str, item: Json, error: Exception) -> None:
    """Rules draw conclusions from the absence of the platform's objects, so one of those spoils its whole kind."""
    fault = f"{key_of(item) or 'an object'} is malformed ({type(error).__name__})"
    if (namespace := namespace_of(item)) and not is_for_platform_pods(namespace):
        entry.odd.setdefault(namespace, {})[key_of(item)] = f"Among the {label}, {fault}."
    else:
        entry.error = fault


def _merged(old: Entry | None, new: Entry) -> Entry:
    """The new answer holds for the namespaces that it covers, and the old one for the others."""
    if not old:
        return new
    kept = {} if EVERYWHERE in new.scopes else old.items
    items = {} if new.error else kept | new.items
    odd = {name: found for name, found in old.odd.items() if name in kept and name not in new.items} | new.odd
    collection = new.collection or old.collection
    new = replace(new, has_platform=old.has_platform or new.has_platform)
    return replace(new, scopes=old.scopes | new.scopes, items=items, odd=odd, collection=collection)
