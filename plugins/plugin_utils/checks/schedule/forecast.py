"""The schedule of an update that has yet to begin, and the time that a running one has left.

It is no rule, and reads nothing: it makes do with what the selected rules have read.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import median
from typing import Any

from ...base.releases import facts, next_eus
from ...base.versions import Hop, Upgrade, Version
from ...cluster.kinds.cluster_version import VERSION, cluster_version
from ...cluster.kinds.infrastructure import INFRASTRUCTURE, Infrastructure
from ...cluster.kinds.nodes import NODES, Node
from ...cluster.kinds.pools import POOLS, Pool, of_pool, slots, waves
from ...cluster.rollout.drains import is_held_back
from ...cluster.rollout.progress import rolling_pools
from ...cluster.rollout.standing import Standing
from ...model.snapshot import Snapshot
from ..drain.rehearsal.stage import is_stage_complete, stage_of
from ..drain.rehearsal.verdicts import largest_clean
from ..route.route import Route
from . import durations
from .schedule import ARBITER, CONTROL_PLANE, LargerLimit, PoolSchedule, Schedule, Totals

READS = (POOLS, NODES, VERSION, INFRASTRUCTURE)
"""It needs the first two. The others make the estimate better."""
NODE_POOL = "hypershift.openshift.io/nodePool"
FIRST_EUS = (4, 8)
DOUBLINGS = 3


def forecast(snapshot: Snapshot, route: Route | None = None) -> Schedule | None:
    """None where no update lies ahead, or where the pools and their nodes are not known.

    With no route, the update is taken to have one hop for each minor release.
    """
    upgrade = snapshot.upgrade
    is_ahead = not (upgrade.in_progress or upgrade.target == upgrade.version)
    if not is_ahead or snapshot.failure(POOLS) or snapshot.failure(NODES):
        return None
    hops = [hop.ends for hop in route.hops] if route else upgrade.hops_from(upgrade.version)
    nodes, pools = snapshot.items(NODES), snapshot.items(POOLS)
    infrastructure = (None if snapshot.failure(INFRASTRUCTURE) else snapshot.one(INFRASTRUCTURE)) or Infrastructure()
    if infrastructure.is_hosted or (not pools and any(NODE_POOL in node.labels for node in nodes)):
        return _hosted(hops, nodes)
    ordered = sorted(pools, key=lambda pool: (pool.name != CONTROL_PLANE, pool.name != ARBITER, pool.name))
    members = [(pool, own) for pool in ordered if (own := of_pool(nodes, pool, pools))]
    if not members:
        return None

    version = None if snapshot.failure(VERSION) else snapshot.one(VERSION)
    earlier = durations.earlier_updates(version.history if version else (), upgrade.is_minor)
    held = [pool.name for pool, _ in members if is_held_back(snapshot, pool)]
    members = [(replace(pool, is_paused=pool.is_paused or pool.name in held), own) for pool, own in members]
    timed = _timed(members, infrastructure.platform == "BareMetal")
    operators, slow_operators = _operators_minutes(earlier, timed)
    timed = [replace(pool, start_minute=operators + pool.start_minute) for pool in timed]
    hop_minutes = _end(timed)
    in_a_pool = {node.name for _, own in members for node in own}
    is_single = len(nodes) == 1 or any(node.is_never_drained for node in nodes)
    largest = _largest_clean(snapshot, [pool for pool in timed if pool.waves and not pool.is_control_plane])
    # The pools that a Control Plane Only update holds back are updated once, after its last hop.
    afterwards = max((pool.minutes for pool in timed if pool.name in held), default=0)
    return Schedule(
        topology="single_node" if is_single else "standard",
        hops=hops,
        pools=[_with_larger_limits(pool, timed, len(hops), largest.get(pool.name)) for pool in timed],
        other_nodes=sorted(node.name for node in nodes if node.name not in in_a_pool),
        reboots=len(hops) * _reboots(timed) + sum(pool.nodes for pool in timed if pool.name in held),
        minutes=len(hops) * hop_minutes + afterwards,
        longest_minutes=len(hops) * (hop_minutes - operators + slow_operators) + afterwards,
        hop_minutes=hop_minutes,
        operators_minutes=operators,
        basis="history" if earlier else "red_hat",
        earlier_updates=earlier,
        control_plane_only=_control_plane_only(upgrade, len(hops), timed, operators),
        held_pools=held,
    )


def _largest_clean(snapshot: Snapshot, pools: list[PoolSchedule]) -> dict[str, int | None]:
    if not pools or not is_stage_complete(snapshot):
        return {}
    stage = snapshot.derived(stage_of)
    return {pool.name: largest_clean(stage, pool.name) for pool in pools}


def _hosted(hops: list[Hop], nodes: list[Node]) -> Schedule:
    """A NodePool's order and pace are set on the management cluster, out of sight."""
    names = [node.labels[NODE_POOL] for node in nodes if NODE_POOL in node.labels]
    pools = [PoolSchedule(name, names.count(name)) for name in sorted(set(names))]
    return Schedule("hosted", hops, pools, sorted(n.name for n in nodes if NODE_POOL not in n.labels))


def _timed(members: list[tuple[Pool, list[Node]]], is_bare_metal: bool) -> list[PoolSchedule]:
    """Counted from when the machine config operator begins. The control plane's pool must come first."""
    paces = {pool.name: durations.node_minutes(own) for pool, own in members if slots(pool, len(own)) == 1}
    timed: list[PoolSchedule] = []
    for pool, own in members:
        figures: list[tuple[int | None, Any]] = [
            (paces.get(pool.name), "own_reboots"),
            (paces.get(CONTROL_PLANE), "control_plane_reboots"),
            (durations.BARE_METAL_NODE, "red_hat_bare_metal") if is_bare_metal else (durations.NODE, "red_hat"),
        ]
        pace, basis = next((minutes, basis) for minutes, basis in figures if minutes)
        unavailable = sorted(node.name for node in own if (node.is_cordoned or node.faults) and not node.is_updating)
        entry = PoolSchedule(pool.name, len(own), pool.is_paused, slots(pool, len(own)), unavailable)
        groups = waves(replace(pool, is_paused=False), own, _at_once(entry, slots(pool, len(own))))
        # The update cannot end while the control plane's pool is paused, so that pool will have to be let go.
        is_left_out = pool.is_paused and not entry.is_control_plane
        timed.append(
            replace(
                entry,
                waves=[] if is_left_out else [[node.name for node in group] for group in groups],
                wave_minutes=pace,
                basis=basis,
                start_minute=_end(timed) if pool.name == ARBITER else 0,
                minutes=len(groups) * pace,
            )
        )
    return timed


def _at_once(pool: PoolSchedule, max_unavailable: int) -> int:
    """A pool with no slot left does not move until a node is repaired, and then has one."""
    return max(1, max_unavailable - len(pool.unavailable))


def _end(pools: Iterable[PoolSchedule]) -> int:
    return max((pool.end_minute for pool in pools), default=0)


def _reboots(pools: Iterable[PoolSchedule]) -> int:
    return sum(pool.nodes for pool in pools if pool.waves)


def _operators_minutes(earlier: list[durations.EarlierUpdate], pools: list[PoolSchedule]) -> tuple[int, int]:
    """The usual time before the first node is taken, and a slow one."""
    if not earlier:
        return durations.OPERATORS, durations.SLOW_OPERATORS
    reboots = _end(pool for pool in pools if pool.is_control_plane)
    taken = [max(0, update.minutes - reboots) for update in earlier]
    return round(median(taken)), max(taken)


def _with_larger_limits(pool: PoolSchedule, pools: list[PoolSchedule], hops: int, largest: int | None) -> PoolSchedule:
    """Red Hat says to leave the control plane at one node at a time."""
    if pool.is_control_plane or not pool.waves:
        return pool
    others_end = _end(other for other in pools if other is not pool)
    larger: list[LargerLimit] = []
    for limit in _limits_to_try(pool, largest):
        number = math.ceil(pool.nodes / _at_once(pool, limit))
        saved = _end(pools) - max(others_end, pool.start_minute + number * pool.wave_minutes)
        # A limit that saves no more than a smaller one only adds risk.
        if hops * saved > max((found.saves_minutes for found in larger), default=0):
            larger.append(LargerLimit(limit, number, hops * saved))
    return replace(pool, largest_clean=largest, larger=larger)


def _limits_to_try(pool: PoolSchedule, largest: int | None) -> Iterator[int]:
    present = pool.max_unavailable or 1
    if largest is None:
        yield min(2 * present, pool.nodes)
    elif largest > present:
        yield from (limit for step in range(DOUBLINGS) if (limit := present * 2 ** (step + 1)) < largest)
        yield largest


def _control_plane_only(upgrade: Upgrade, hops: int, pools: list[PoolSchedule], operators: int) -> Totals | None:
    """With the other pools paused from each EUS release to the next, so that they reboot once for all its hops."""
    path = upgrade.path
    starts = [start for start in path if start >= FIRST_EUS and facts(start).is_eus]
    ends = {start: next_eus(start) for start in starts if next_eus(start) <= upgrade.target.release}
    joined = sum(start <= release < end for start, end in ends.items() for release in path)
    others = [pool for pool in pools if pool.waves and not pool.is_control_plane]
    if not ends or not others:
        return None
    control_plane = max(operators, _end(pool for pool in pools if pool.is_control_plane))
    minutes = joined * control_plane + len(ends) * max(pool.minutes for pool in others) + (hops - joined) * _end(pools)
    return Totals(minutes, hops * _reboots(pools) - (joined - len(ends)) * _reboots(others))


def minutes_left(snapshot: Snapshot, update: Standing) -> int:
    """Until the hop's last node, so that it falls steadily. Zero if it is overdue, and nothing tells what is left."""
    pools = snapshot.items(POOLS)
    rolling = [minutes_of_pool_alone(snapshot, pool) for pool in rolling_pools(snapshot)]
    if update.phase != "control_plane" or _has_reached_the_nodes(pools, update, snapshot.time):
        return max(rolling, default=int(update.phase == "control_plane"))
    is_minor = (Version.find(update.version) or snapshot.upgrade.version).release != snapshot.upgrade.version.release
    earlier = [past.minutes for past in durations.earlier_updates(cluster_version(snapshot).history, is_minor)]
    whole = {pool.name: _minutes(snapshot, pool, 0) for pool in pools if pool.machines and not pool.is_paused}
    reboots = max((whole.get(pool.name, 0) for pool in pools if pool.is_required), default=0)
    operators = max(0, median(earlier) - reboots) if earlier else durations.OPERATORS
    # Once the usual time is over, the operators that are left still need some. The first ones are the slowest.
    share = 1 - (update.operators_updated or 0) / update.operators if update.operators else 0
    left = max(round(operators - (update.seconds or 0) / 60), math.ceil(operators * share / 2))
    return left + max(whole.values(), default=0) if left > 0 else 0


def _has_reached_the_nodes(pools: list[Pool], update: Standing, now: str) -> bool:
    """The machine config operator comes last. Before that, a pool's conditions move only for other reasons."""

    def has_finished(pool: Pool) -> bool:
        return (updated := pool.condition("Updated")).is_true and "" < (update.started or "") <= updated.since <= now

    is_early = bool(update.operators) and 4 * (update.operators_updated or 0) < 3 * ((update.operators or 0) - 1)
    return not is_early and any(pool.is_required and (pool.is_behind or has_finished(pool)) for pool in pools)


def minutes_of_pool_alone(snapshot: Snapshot, pool: Pool) -> int:
    """For some seconds after a new configuration, the pool's own count is still full."""
    nodes = of_pool(snapshot.items(NODES), pool, snapshot.items(POOLS))
    current = [found for node in nodes if (found := node.machine_config.get("currentConfig"))]
    return _minutes(snapshot, pool, current.count(pool.configuration) if current else pool.updated_machines)


def _minutes(snapshot: Snapshot, pool: Pool, updated: int) -> int:
    nodes = of_pool(snapshot.items(NODES), pool, snapshot.items(POOLS))
    at_once = slots(pool, len(nodes))
    pace = (durations.node_minutes(nodes) if at_once == 1 else None) or durations.NODE
    return pace * math.ceil(max(1, (pool.machines or 0) - updated) / at_once)
