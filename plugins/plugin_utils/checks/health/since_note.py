"""Where the cluster stands against a health note: whether an update has come between, and when."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from ...base.objects import age
from ...cluster.kinds.cluster_version import PastUpdate, cluster_version
from ...cluster.kinds.pools import POOLS
from ...cluster.rollout import drains
from ...model.health_note import HealthNote, Position
from ...model.snapshot import Snapshot

READS = drains.READS
LIFETIME = timedelta(days=7)
"""After the update. From then on, what has got worse says little about it."""


@dataclass(frozen=True)
class Interval:
    """The update that has come since the note."""

    began: str
    ended: str
    """For the control plane. The note's own time where only pools have moved."""
    settled: str
    """When the last pool finished, or else `ended`."""
    is_moving: bool
    has_pools_left: bool


def position_of(snapshot: Snapshot) -> Position:
    newest = next(iter(cluster_version(snapshot).history), PastUpdate("", False))
    behind = {pool.name for pool in snapshot.derived(drains.pool_states) if pool.is_behind}
    pools = (pool for pool in snapshot.items(POOLS) if pool.name in behind)
    left = {pool.name: max(1, (pool.machines or 0) - pool.updated_machines) for pool in pools}
    return Position(newest.version or newest.image, newest.started, newest.is_complete, left)


def is_moving(snapshot: Snapshot) -> bool:
    pools = snapshot.derived(drains.pool_states)
    return cluster_version(snapshot).is_updating or any(pool.is_draining for pool in pools)


def has_new_release(snapshot: Snapshot, note: HealthNote) -> bool:
    """It needs only the ClusterVersion."""
    newest, then = next(iter(cluster_version(snapshot).history), PastUpdate("", False)), note.position
    if not then:
        return max(newest.started, newest.completed) >= note.time
    now = (newest.version or newest.image, newest.started, newest.is_complete)
    return now != (then.version, then.started, then.is_complete)


def may_have_moved(snapshot: Snapshot, note: HealthNote) -> bool:
    return has_new_release(snapshot, note) or not note.position or bool(note.position.behind)


def since(snapshot: Snapshot, note: HealthNote) -> Interval | None:
    """None while the cluster has not moved. A pool that takes a new MachineConfig later on is no update."""
    if not may_have_moved(snapshot, note):
        return None
    left, history = position_of(snapshot).behind, cluster_version(snapshot).history
    finished = [pool.condition("Updated").since for pool in snapshot.items(POOLS) if pool.name not in left]
    if has_new_release(snapshot, note):
        hops = _first_update([past for past in reversed(history) if past.started > note.time] or [*history[:1]])
        began = max(note.time, hops[0].started) if hops else note.time
        ended = max(note.time, (hops[-1].completed if hops else "") or snapshot.time)
    elif (
        any(left.get(pool, 0) < nodes for pool, nodes in note.position.behind.items())
        if note.position
        else max(finished, default="") >= note.time
    ):
        began = ended = note.time
    else:
        return None
    return Interval(began, ended, max([ended, *finished]), is_moving(snapshot), bool(left))


def _first_update(hops: list[PastUpdate]) -> list[PastUpdate]:
    """A note that nobody has deleted must not come back to life with an update months later."""
    for index, (hop, following) in enumerate(pairwise(hops), 1):
        if age(hop.completed or hop.started, following.started) > LIFETIME:
            return hops[:index]
    return hops


def has_expired(snapshot: Snapshot, interval: Interval) -> bool:
    return age(interval.ended, snapshot.time) > LIFETIME
