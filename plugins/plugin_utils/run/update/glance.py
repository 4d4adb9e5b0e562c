"""Reading the cluster and our records for the planner. No rule is asked, so it is cheap enough to poll."""

from __future__ import annotations

from dataclasses import dataclass

from ...access.api import object_path
from ...base.errors import ApiError, UnreadError
from ...base.text import timestamp
from ...cluster.kinds.cluster_version import VERSION
from ...cluster.rollout import before_pools, budget_pools, drains
from ...model.details import OnObject
from ...model.records import RECORDS, Record
from ...model.snapshot import Snapshot
from ...read import reader
from ...update import observation
from ...update.state import Cluster, Kept
from ..task import Task


@dataclass(frozen=True)
class Glance:
    snapshot: Snapshot
    records: dict[str, Record]
    cluster: Cluster
    kept: tuple[Kept, ...]


def glance(task: Task, last: Glance | None = None) -> Glance:
    """Raises UnreadError unless the planner has all that it needs."""
    session = task.session
    snapshot = Snapshot(session.upgrade, [], session.options, time=timestamp(task.api.now()))
    reader.fill(snapshot, task.api, observation.READS)
    for read in drains.READS:
        snapshot.items(read)
    cluster = observation.cluster_of(snapshot)
    records = {record.name: record for record in snapshot.items(RECORDS) if record.rule not in session.skip}
    if last and (last.cluster.pools, last.records) == (cluster.pools, records):
        # A budget's pods change pools only as nodes drain, so they are not listed at every poll.
        snapshot.resources = last.snapshot.resources | snapshot.resources
    reader.fill(
        snapshot, task.api, budget_pools.reads(record.details for record in records.values() if record.temporary)
    )
    obstacles = {name: obstacle_before_pools(task, record) for name, record in records.items()}
    kept = observation.kept_of(snapshot, list(records.values()), session.rules, obstacles)
    return Glance(snapshot, records, cluster, kept)


def obstacle_before_pools(task: Task, record: Record) -> str:
    if not (awaited := before_pools.release_of(record)) or not isinstance(details := record.details, OnObject):
        return ""
    snapshot = reader.fill(Snapshot(task.session.upgrade, []), task.api, (VERSION,))
    try:
        item = task.api.find(object_path(details.collections[0], details.name)) or {}
        return before_pools.obstacle(snapshot, awaited, item)
    except (UnreadError, ApiError) as error:
        return f"{error}."
