"""Which nodes the machine config operator takes, how many at once, and in what order."""

from collections.abc import Iterable

from ...base.quantities import scaled
from ..kinds.nodes import Node
from ..kinds.pools import Pool

ZONE = "topology.kubernetes.io/zone"


def slots(pool: Pool, size: int, max_unavailable: int | None = None) -> int:
    """How many of a pool of this size may be unavailable. A percentage rounds down, and 0 counts as 1."""
    value = str(pool.max_unavailable if max_unavailable is None else max_unavailable)
    return max(1, scaled(value, size, round_up=False)) if value.removesuffix("%").isdecimal() else 1


def turn(node: Node) -> tuple[bool, str, str]:
    """By zone and then oldest first, with nodes of no zone last. The operator leaves ties to chance."""
    return ZONE not in node.labels, node.labels.get(ZONE, ""), node.created


def waves(pool: Pool, nodes: Iterable[Node], max_unavailable: int | None = None) -> list[list[Node]]:
    """The pool's own nodes, as `of_pool` gives them, in the groups that are updated together.

    The operator refills a slot as soon as it is free, so real waves overlap. A paused pool has none.
    """
    ordered = [] if pool.is_paused else sorted(nodes, key=lambda node: (not node.is_updating, turn(node), node.name))
    size = slots(pool, len(ordered), max_unavailable)
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]
