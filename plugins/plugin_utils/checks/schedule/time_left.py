"""How much longer a running update will take, by the figures of its schedule."""

import math
from statistics import median

from ...base.versions import Version
from ...cluster.kinds.cluster_version import cluster_version
from ...cluster.kinds.nodes import NODES
from ...cluster.kinds.pools import POOLS, Pool, of_pool
from ...cluster.rollout.progress import rolling_pools
from ...cluster.rollout.standing import Standing
from ...cluster.rollout.waves import slots
from ...model.snapshot import Snapshot
from . import durations


def minutes_left(snapshot: Snapshot, update: Standing) -> int:
    """Until the hop's last node, so that it falls steadily. Zero once the operators have taken longer than expected."""
    pools = snapshot.items(POOLS)
    rolling = [of_pool_alone(snapshot, pool) for pool in rolling_pools(snapshot)]
    if update.phase != "control_plane" or _has_reached_the_nodes(pools, update):
        return max(rolling, default=int(update.phase == "control_plane"))
    is_minor = (Version.find(update.version) or snapshot.upgrade.version).release != snapshot.upgrade.version.release
    earlier = [past.minutes for past in durations.earlier_updates(cluster_version(snapshot).history, is_minor)]
    whole = {pool.name: _minutes(snapshot, pool, 0) for pool in pools if pool.machines and not pool.is_paused}
    reboots = max((whole.get(pool.name, 0) for pool in pools if pool.is_required), default=0)
    operators = max(0, median(earlier) - reboots) if earlier else durations.OPERATORS
    left = round(operators - (update.seconds or 0) / 60)
    return left + max(whole.values(), default=0) if left > 0 else 0


def _has_reached_the_nodes(pools: list[Pool], update: Standing) -> bool:
    def has_finished(pool: Pool) -> bool:
        return (updated := pool.condition("Updated")).is_true and "" < (update.started or "") <= updated.since

    return any(pool.is_required and (pool.is_behind or has_finished(pool)) for pool in pools)


def of_pool_alone(snapshot: Snapshot, pool: Pool) -> int:
    """For some seconds after a new configuration, the pool's own count is still full."""
    nodes = of_pool(snapshot.items(NODES), pool, snapshot.items(POOLS))
    current = [found for node in nodes if (found := node.machine_config.get("currentConfig"))]
    return _minutes(snapshot, pool, current.count(pool.configuration) if current else pool.updated_machines)


def _minutes(snapshot: Snapshot, pool: Pool, updated: int) -> int:
    nodes = of_pool(snapshot.items(NODES), pool, snapshot.items(POOLS))
    at_once = slots(pool, len(nodes))
    pace = (durations.node_minutes(nodes) if at_once == 1 else None) or durations.NODE
    return pace * math.ceil(max(1, (pool.machines or 0) - updated) / at_once)
