"""The nodes that a DaemonSet asks for, worked out as its controller does. Its status can say 0, or be stale."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ...cluster import placement
from ...cluster.kinds.daemon_sets import DAEMON_SETS, DaemonSet
from ...cluster.kinds.namespaces import NAMESPACES, Namespace
from ...cluster.kinds.nodes import NODES, Node
from ...cluster.kinds.pods import PODS, Pod
from ...cluster.placement import Toleration
from ...model.reads import Resource
from ...model.snapshot import Snapshot

# The controller adds these to every pod.
TOLERATED = [
    Toleration(key, effect, "Exists")
    for effect, keys in {
        "NoExecute": (
            "node.kubernetes.io/not-ready",
            "node.kubernetes.io/unreachable",
            "node.alpha.kubernetes.io/notReady",
            "node.alpha.kubernetes.io/unreachable",
        ),
        "NoSchedule": (
            "node.kubernetes.io/disk-pressure",
            "node.kubernetes.io/memory-pressure",
            "node.kubernetes.io/pid-pressure",
            "node.kubernetes.io/unschedulable",
        ),
    }.items()
    for key in keys
]
ON_THE_HOST_NETWORK = Toleration("node.kubernetes.io/network-unavailable", "NoSchedule", "Exists")


@dataclass
class Placement:
    daemon_set: DaemonSet
    namespace: Namespace
    nodes: list[Node]
    pods: list[Pod]

    @cached_property
    def selected(self) -> list[Node]:
        return [node for node in self.nodes if self.daemon_set.constraints.selects(node.name, node.labels)]

    @cached_property
    def wanted(self) -> list[Node]:
        """By the DaemonSet's own spec, before its project's selector."""
        own = self.daemon_set.constraints.tolerations
        tolerations = [*own, *TOLERATED, *([ON_THE_HOST_NETWORK] if self.daemon_set.on_host_network else [])]
        return [node for node in self.selected if placement.tolerate(tolerations, node.taints)]

    @cached_property
    def stuck_pods(self) -> list[Pod]:
        """Those that exist and will never run."""
        labels = {node.name: node.labels for node in self.nodes}

        def is_stuck(pod: Pod) -> bool:
            fits = pod.node_selector.items() <= labels.get(_node_of(pod), {}).items()
            is_unschedulable = any(condition.reason == "Unschedulable" for condition in pod.conditions)
            return pod.phase == "Failed" or is_unschedulable or not fits

        return [pod for pod in self.pods if pod.phase != "Running" and is_stuck(pod)]

    @cached_property
    def without_pod(self) -> list[Node]:
        """The wanted nodes that have no pod."""
        stuck = {pod.name for pod in self.stuck_pods}
        served = {_node_of(pod) for pod in self.pods if pod.name not in stuck}
        return [node for node in self.wanted if node.name not in served]

    def stuck_on(self, nodes: list[Node]) -> list[Pod]:
        names = {node.name for node in nodes}
        return [pod for pod in self.stuck_pods if _node_of(pod) in names]


def _node_of(pod: Pod) -> str:
    return pod.node or pod.pinned_to


def daemon_sets(snapshot: Snapshot) -> list[DaemonSet]:
    return [daemon_set for daemon_set in snapshot.items(DAEMON_SETS) if not daemon_set.deleted]


def their_pods(snapshot: Snapshot) -> Resource[Pod]:
    return PODS.only_in(daemon_set.namespace for daemon_set in daemon_sets(snapshot)).in_full()


def placements(snapshot: Snapshot) -> Iterator[Placement]:
    namespaces = {namespace.name: namespace for namespace in snapshot.items(NAMESPACES) if not namespace.deleted}
    nodes = [node for node in snapshot.items(NODES) if not node.deleted]
    pods: dict[tuple[str, str], list[Pod]] = {}
    for pod in snapshot.items(their_pods(snapshot)):
        if owner := next((o for o in pod.owners or [pod.creator] if o and o.kind == "DaemonSet"), None):
            pods.setdefault((pod.namespace, owner.uid), []).append(pod)
    for daemon_set in daemon_sets(snapshot):
        if namespace := namespaces.get(daemon_set.namespace):
            yield Placement(daemon_set, namespace, nodes, pods.get((namespace.name, daemon_set.uid), []))
