"""Whether a change that was left to Git has reached the cluster, and whether it is time to take it out again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...base.conditions import condition_of
from ...base.objects import Json, dig, name_of
from ...model.course import ROUTE, stops_ahead
from ...model.details import Patch
from ...model.edits import equivalent, state_of
from ...model.handovers import Expected, Tracked
from ...model.reads import Reads, Resource
from ...model.records import Record
from ...model.snapshot import Snapshot
from ..kinds.cluster_version import VERSION
from ..kinds.nodes import NODES
from ..kinds.pools import POOLS
from ..rollout import before_pools, progress


class Sighting(NamedTuple):
    has_the_change: bool
    progress: Json
    """As much of the object as tells whether its own operator has been updated."""


def _sighting(expected: Expected, item: Json) -> Sighting | None:
    if name_of(item) != expected.name:
        return None
    has_it = bool(expected.fields) and all(equivalent(state_of(item, path), state) for path, state in expected.fields)
    conditions = [{"type": "Progressing", "status": str(condition_of(item, "Progressing").is_true)}]
    return Sighting(has_it, {"status": {"versions": dig(item, "status", "versions"), "conditions": conditions}})


def _lookups(expected: Expected) -> tuple[Resource[Sighting], Resource[Sighting]]:
    """The read-only role may list most kinds, and may only get the others."""
    lookup = Resource(expected.name, tuple(expected.collections), keep=partial(_sighting, expected), optional=True)
    fields = f"metadata.name={expected.name}" if re.fullmatch(r"[\w.:-]+", expected.name) else ""
    return replace(lookup, fields=fields), replace(lookup, name=expected.name)


def first_reads(snapshot: Snapshot, tracked: Sequence[Tracked]) -> Reads:
    yield from progress.READS if snapshot.upgrade.version.release >= (4, 0) else ()
    yield from (_lookups(expected)[0] for one in tracked for expected in one.expected)


def second_reads(snapshot: Snapshot, tracked: Sequence[Tracked]) -> Reads:
    lookups = (_lookups(expected) for one in tracked for expected in one.expected)
    return (by_name for listed, by_name in lookups if snapshot.failure(listed))


def followed(snapshot: Snapshot, tracked: Sequence[Tracked]) -> Iterator[Tracked]:
    """Without those that never came, and that an update has since left behind."""
    for one in tracked:
        if one.is_settled or (seen := _seen(snapshot, one)) is None:
            yield one
        elif seen.has_the_change:
            yield replace(one, status="take_out" if _is_over(snapshot, one, seen.progress) else "arrived")
        elif one.status in ("arrived", "take_out"):
            # Before the update is over it may yet come back, and an old gather does not have it.
            yield replace(one, status="taken_out" if _is_over(snapshot, one, {}) else "waiting")
        elif not (_is_over(snapshot, one, {}) if one.until_upgraded else one.version != str(snapshot.upgrade.version)):
            yield one


def _seen(snapshot: Snapshot, tracked: Tracked) -> Sighting | None:
    """None where it could not be read."""
    (expected,) = tracked.expected
    if not (read := next((lookup for lookup in _lookups(expected) if not snapshot.failure(lookup)), None)):
        return None
    return snapshot.one(read) or Sighting(not expected.fields, {})


def _is_over(snapshot: Snapshot, tracked: Tracked, item: Json) -> bool:
    """When `restore` would undo the change, had the collection made it, but not half way along a route."""
    if not tracked.until_upgraded:
        return False
    details = Patch([], "", "", [], tracked.until_upgraded)
    record = Record(tracked.rule, tracked.object, tracked.description, True, details)
    if (version := snapshot.upgrade.version).release < (4, 0):
        return not progress.why_too_early_on_3(version, [record])
    if snapshot.failure(VERSION) or snapshot.failure(POOLS) or snapshot.failure(NODES):
        return False
    route = snapshot.options.get(ROUTE) or []
    if str(version) in route and stops_ahead(route, version):
        return False
    if awaited := before_pools.release_of(record):
        return not before_pools.obstacle(snapshot, awaited, item)
    return not (any(progress.unfinished(snapshot)) or progress.why_not_wait(snapshot, [record]))
