"""MachineConfigPools, and which of their nodes the machine config operator takes, how many at once, in what order."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ...base import selectors
from ...base.conditions import condition_of
from ...base.objects import Json, dig
from ...base.quantities import scaled
from ...base.selectors import Selector, selects
from ...model.reads import Resource
from .common import MACHINE_CONFIG_GROUP, Editable, editable_fields
from .nodes import Node

PAUSED = ("spec", "paused")
REQUIRED = "operator.machineconfiguration.openshift.io/required-for-upgrade"


@dataclass(frozen=True, kw_only=True)
class Pool(Editable):
    is_paused: bool
    node_selector: Selector | None
    config_selector: Selector | None
    machines: int | None
    updated_machines: int
    degraded_machines: int
    is_behind: bool
    """Some of its nodes have yet to take its configuration."""
    is_only_stale: bool = False
    """It counts as behind just because its controller has yet to see an edit, such as an unpausing."""
    max_unavailable: int | str = 1
    """A number of nodes, or a percentage."""
    configuration: str = ""
    """The rendered one that its nodes are to have."""

    @property
    def is_required(self) -> bool:
        """The update of the control plane waits for it."""
        return self.name == "master" or REQUIRED in self.labels

    @property
    def progress(self) -> str:
        return f"The pool {self.name} has updated {self.updated_machines} of {self.machines} nodes."


def _pool(item: Json) -> Pool:
    spec, status = item.get("spec") or {}, item.get("status") or {}
    is_stale = status.get("observedGeneration", math.inf) < dig(item, "metadata", "generation", default=0)
    is_behind = (
        status.get("updatedMachineCount") != status.get("machineCount")
        or dig(status, "configuration", "name") != dig(spec, "configuration", "name")
        or condition_of(item, "Updated").is_false
    )
    return Pool(
        **editable_fields(item, PAUSED),
        is_paused=bool(spec.get("paused")),
        node_selector=selectors.from_api(spec["nodeSelector"]) if spec.get("nodeSelector") else None,
        config_selector=selectors.from_api(found) if (found := spec.get("machineConfigSelector")) else None,
        machines=status.get("machineCount"),
        updated_machines=int(status.get("updatedMachineCount") or 0),
        degraded_machines=status.get("degradedMachineCount", 0),
        is_behind=(is_behind or is_stale) and bool(status.get("machineCount")),
        is_only_stale=is_stale and not is_behind,
        max_unavailable=dig(spec, "maxUnavailable", default=1),
        configuration=str(dig(spec, "configuration", "name", default="")),
    )


def of_pool(nodes: list[Node], pool: Pool, pools: list[Pool]) -> list[Node]:
    """Master wins over a custom pool, and that over worker. A node in two custom pools is in neither."""

    def has(some: Pool, node: Node) -> bool:
        return some.node_selector is not None and selects(some.node_selector, node.labels)

    rivals = [other for other in pools if pool.name != "master" and other.name not in (pool.name, "worker")]
    return [node for node in nodes if has(pool, node) and not any(has(rival, node) for rival in rivals)]


# A cluster with a hosted control plane has none.
POOLS = Resource(
    "machineconfigpools", (f"/apis/{MACHINE_CONFIG_GROUP}/v1/machineconfigpools",), optional=True, keep=_pool
)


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
