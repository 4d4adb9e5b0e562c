"""The nodes that are still to be drained, in the queues of their pools."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from ....cluster.kinds.nodes import NODES, Node
from ....cluster.kinds.pools import POOLS, of_pool, slots, turn
from ....model.course import Course
from ....model.snapshot import Snapshot
from .node_sets import NodeSet, set_of, union

NO_POOL = ""
CONTROL_PLANE = {"node-role.kubernetes.io/master", "node-role.kubernetes.io/control-plane"}


@dataclass(frozen=True)
class Queue:
    pool: str
    nodes: NodeSet
    """They are numbered in the order of their turns."""
    max_unavailable: int
    unavailable: int
    """How many of the pool's nodes use a slot and are not being updated."""

    @property
    def slots(self) -> int:
        """A pool with no slot left does not move at all, which `node_not_ready` reports."""
        return max(1, self.max_unavailable - self.unavailable)


@dataclass(frozen=True)
class Turns:
    nodes: list[Node]
    queues: list[Queue]
    ties: dict[int, NodeSet]
    """For each node in a queue, those that the operator could as well take in its place, and itself."""
    draining: NodeSet
    """At the start: by the operator, or by whoever cordoned them."""
    away: NodeSet
    """Cordoned or down, and not by the update. Nothing says that they come back."""

    @property
    def drained(self) -> NodeSet:
        """At some time of the update."""
        return self.draining | union(queue.nodes for queue in self.queues)

    @cached_property
    def reserved(self) -> NodeSet:
        """Those with the control plane's taint."""
        return set_of(n for n, node in enumerate(self.nodes) if any(t.key in CONTROL_PLANE for t in node.taints))

    def with_max_unavailable(self, pool: str, number: int) -> "Turns":
        return replace(self, queues=[replace(q, max_unavailable=number) if q.pool == pool else q for q in self.queues])


def _is_away(node: Node) -> bool:
    return bool(node.is_cordoned or node.faults) and not node.is_updating


def _is_drained(node: Node) -> bool:
    return not node.is_never_drained and node.labels.get("kubernetes.io/os") != "windows"


def turns_of(snapshot: Snapshot) -> Turns:
    nodes = sorted(snapshot.items(NODES), key=lambda node: (turn(node), node.name))
    numbers, pools = {node.name: number for number, node in enumerate(nodes)}, snapshot.items(POOLS)
    # Before the update reaches the pools, a node with its pool's configuration has yet to get the new one.
    is_rolling = snapshot.upgrade.in_progress and any(pool.is_behind and not pool.is_paused for pool in pools)
    queues, ties = [], {}

    def add(pool: str, own: list[Node], limit: int, target: str | None) -> None:
        left = [n for n in own if n.is_updating or n.machine_config.get("currentConfig", "") != target]
        left = [node for node in left if _is_drained(node) and not _is_away(node)]
        queues.append(Queue(pool, set_of(numbers[node.name] for node in left), limit, sum(map(_is_away, own))))
        # The master that runs the operator goes last, and that pod can move before then.
        for _, alike in groupby(left, key=lambda node: pool in ("master", NO_POOL) or turn(node)):
            tied = [numbers[node.name] for node in alike]
            ties.update(dict.fromkeys(tied, set_of(tied)))

    released = Course.of(snapshot.options).about_to_drain
    for pool in (pool for pool in pools if not pool.is_paused or pool.name in released):
        own = of_pool(nodes, pool, pools)
        add(pool.name, own, slots(pool, len(own)), pool.configuration if is_rolling and pool.configuration else None)
    if not pools:
        add(NO_POOL, nodes, 1, None)
    begun = (node for node in nodes if node.is_updating or (node.is_cordoned and not node.faults))
    draining = set_of(numbers[node.name] for node in begun if _is_drained(node))
    return Turns(nodes, queues, ties, draining, set_of(numbers[node.name] for node in nodes if _is_away(node)))
