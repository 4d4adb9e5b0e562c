"""How much longer a running update will take, by the figures of its schedule."""

import math
from statistics import median

from ...base.versions import Version
from ...model.snapshot import Snapshot
from ..kinds.cluster_version import cluster_version
from ..kinds.nodes import NODES
from ..kinds.pools import POOLS, Pool, of_pool
from ..rehearsal.waves import slots
from . import durations
from .progress import rolling_pools
from .standing import Standing


def minutes_left(snapshot: Snapshot, update: Standing) -> int:
    """Of the phase that the update is in. Zero or less once the phase has taken longer than expected."""
    rollouts = {pool.name: _minutes(snapshot, pool) for pool in rolling_pools(snapshot)}
    if update.phase != "control_plane":
        return max(rollouts.values(), default=0)
    required = [pool for pool in snapshot.items(POOLS) if pool.is_required]
    # Its reboots are the last thing that the control plane waits for.
    if reboots := [rollouts[pool.name] for pool in required if pool.name in rollouts]:
        return max(reboots)
    is_minor = (Version.find(update.version) or snapshot.upgrade.version).release != snapshot.upgrade.version.release
    earlier = [past.minutes for past in durations.earlier_updates(cluster_version(snapshot).history, is_minor)]
    usual = durations.OPERATORS + durations.NODE * sum(pool.machines or 0 for pool in required)
    return round((median(earlier) if earlier else usual) - (update.seconds or 0) / 60)


def _minutes(snapshot: Snapshot, pool: Pool) -> int:
    nodes = of_pool(snapshot.items(NODES), pool, snapshot.items(POOLS))
    at_once = slots(pool, len(nodes))
    pace = (durations.node_minutes(nodes) if at_once == 1 else None) or durations.NODE
    return pace * math.ceil(max(1, (pool.machines or 0) - pool.updated_machines) / at_once)
