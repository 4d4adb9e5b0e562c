"""Which pools drain now, and which are about to. The rules, `restore` and the update's planner all go by this.

A pool's status lags by seconds, says `Updated=False` for a node that is only cordoned, and says `Updating=False` as
soon as the pool is paused, even in the middle of a drain. So the nodes' own annotations count, where there are any.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...model.course import CONTROL_PLANE_ONLY, Course
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from ..kinds.cluster_version import VERSION, cluster_version
from ..kinds.nodes import NODES, Node
from ..kinds.pools import POOLS, Pool, of_pool, slots

READS: tuple[Resource[Any], ...] = (VERSION, POOLS, NODES)


@dataclass(frozen=True)
class PoolState:
    name: str
    is_required: bool = False
    """The update of the control plane waits for it."""
    is_paused: bool = False
    configuration: str = ""
    nodes: dict[str, str] = field(default_factory=dict)
    """By name, the configuration that each node has or is being given."""
    taken: tuple[str, ...] = ()
    """The nodes whose turn it is. A pause does not stop them."""
    is_behind: bool = False
    """Some of its nodes have yet to take its configuration."""
    held_by: tuple[str, ...] = ()
    """The cordoned or unready nodes that keep it from taking the nodes that are left."""
    has_finished_hop: bool = False
    """It has the release that the control plane is still updating to."""

    @property
    def is_draining(self) -> bool:
        """Now, or at any moment with no word from anyone."""
        return bool(self.taken) or (self.is_behind and not self.is_paused)


def pool_states(snapshot: Snapshot) -> list[PoolState]:
    """Needs the pools. It makes do without the nodes."""
    pools = snapshot.items(POOLS)
    nodes = [] if snapshot.failure(NODES) else snapshot.items(NODES)
    return [_state(snapshot, pool, of_pool(nodes, pool, pools)) for pool in pools]


def _state(snapshot: Snapshot, pool: Pool, members: list[Node]) -> PoolState:
    own = [node for node in members if node.machine_config.get("currentConfig")]
    taken = [node.name for node in own if node.is_updating]
    left = [node for node in own if node.machine_config["currentConfig"] != pool.configuration]
    is_behind = bool(taken or left) if own and pool.configuration else pool.is_behind
    # Only the pool's count shows that nodes are left which lack a layered image.
    is_behind |= any(node.is_layered for node in own) and pool.updated_machines < (pool.machines or 0)
    away = [node.name for node in own if node.is_cordoned or node.faults]
    has_no_turn = len(away) >= slots(pool, len(members)) or all(node.name in away for node in left)
    return PoolState(
        pool.name,
        pool.is_required,
        pool.is_paused,
        pool.configuration,
        {node.name: node.machine_config.get("desiredConfig", "") for node in own or members},
        tuple(taken),
        is_behind,
        tuple(away) if left and has_no_turn and not taken and not pool.is_paused else (),
        not is_behind and _has_finished_hop(snapshot, pool),
    )


def _has_finished_hop(snapshot: Snapshot, pool: Pool) -> bool:
    """Until the update reaches the pools, each looks up to date. They all start within seconds of each other."""
    if pool.is_required or snapshot.failure(VERSION) or not (version := cluster_version(snapshot)).is_updating:
        return False
    updated, started = pool.condition("Updated"), version.history[0].started
    # A node that is only cordoned or not ready sets these conditions too, but it still counts as updated.
    required = (other for other in snapshot.items(POOLS) if other.is_required)
    begun = (other.condition("Updating") for other in required if other.updated_machines < (other.machines or 0))
    return updated.is_true and any(busy.is_true and "" < started <= busy.since < updated.since for busy in begun)


def draining(pools: Iterable[PoolState], is_updating: bool) -> set[str]:
    """The pools that drain in what is already under way. `is_updating` is about the control plane."""

    def awaits_the_release(pool: PoolState) -> bool:
        return is_updating and not pool.has_finished_hop and (pool.is_required or not pool.is_paused)

    return {pool.name for pool in pools if pool.is_draining or awaits_the_release(pool)}


def drained_by_a_hop(pools: Iterable[PoolState], control_plane_only: bool) -> set[str]:
    return {pool.name for pool in pools if pool.is_required or not (pool.is_paused or control_plane_only)}


def is_held_back(snapshot: Snapshot, pool: Pool) -> bool:
    """Whether the user has asked for an update that keeps this pool paused."""
    return bool(snapshot.options.get(CONTROL_PLANE_ONLY)) and not pool.is_required


def is_updating(snapshot: Snapshot) -> bool:
    """A request that is waiting can start at any moment."""
    version = cluster_version(snapshot)
    return version.is_updating or bool(version.requested)


def ahead(snapshot: Snapshot) -> set[str]:
    """The pools that drain in the step that the rules are judging.

    That is the pool that is about to be resumed, or the hops that have yet to begin, or else what is under way. On an
    idle cluster that is at its target, it is the next update.
    """
    pools, upgrade = snapshot.derived(pool_states), snapshot.upgrade
    is_known = not snapshot.failure(VERSION)
    under_way = draining(pools, cluster_version(snapshot).is_updating if is_known else bool(upgrade.in_progress))
    if resumed := Course.of(snapshot.options).about_to_drain:
        return {*resumed, *under_way}
    if upgrade.target.covers(upgrade.in_progress or upgrade.version):
        return under_way or drained_by_a_hop(pools, control_plane_only=False)
    return under_way | drained_by_a_hop(pools, bool(snapshot.options.get(CONTROL_PLANE_ONLY)))


def pools_of(snapshot: Snapshot, nodes: Sequence[str]) -> tuple[str, ...]:
    """For `Finding.pools`, from the nodes that run the pods in question.

    Empty stands for any pool: a pod that is between two nodes may land anywhere, and a hosted cluster has no pools.
    """
    by_node = snapshot.derived(_pool_by_node)
    return tuple(sorted({by_node[node] for node in nodes})) if all(node in by_node for node in nodes) else ()


def _pool_by_node(snapshot: Snapshot) -> dict[str, str]:
    pools = [] if snapshot.failure(POOLS) else snapshot.derived(pool_states)
    return {node: pool.name for pool in pools for node in pool.nodes}


def can_hold_up(snapshot: Snapshot, pools: Sequence[str]) -> bool:
    """Whether something that holds the drains of these pools is in the way of the step that is being judged."""
    return not pools or not snapshot.derived(ahead).isdisjoint(pools)
