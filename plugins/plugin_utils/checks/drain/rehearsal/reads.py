"""What the rehearsal reads."""

from typing import Any

from ....base.objects import Json, dig
from ....cluster import daemon_pods
from ....cluster.kinds.budgets import BUDGETS
from ....cluster.kinds.daemon_sets import DAEMON_SETS
from ....cluster.kinds.infrastructure import INFRASTRUCTURE
from ....cluster.kinds.namespaces import NAMESPACES, SCHEDULER
from ....cluster.kinds.nodes import NODES
from ....cluster.kinds.pods import PODS, Pod
from ....cluster.kinds.pools import POOLS
from ....cluster.kinds.volumes import VOLUMES
from ....cluster.kinds.workloads import WORKLOADS, Workload
from ....model.reads import Reads, Resource
from ....model.snapshot import Snapshot

DEPLOYMENTS, STATEFUL_SETS, _ = WORKLOADS


def _most_nodes(item: Json) -> int:
    """Zero stands for no limit."""
    return int(dig(item, "spec", "resourceLimits", "maxNodesTotal", default=0))


AUTOSCALERS = Resource(
    "clusterautoscalers", ("/apis/autoscaling.openshift.io/v1/clusterautoscalers",), optional=True, keep=_most_nodes
)
DOUBTS: tuple[Resource[Any], ...] = (INFRASTRUCTURE, AUTOSCALERS)
"""What can make a stall doubtful."""
_OF_THE_STAGE: tuple[Resource[Any], ...] = (BUDGETS, NODES, POOLS, NAMESPACES, SCHEDULER, VOLUMES, STATEFUL_SETS, PODS)
RESOURCES: tuple[Resource[Any], ...] = (*_OF_THE_STAGE, DEPLOYMENTS, DAEMON_SETS)


def deployments(snapshot: Snapshot) -> Resource[Workload]:
    """Today's template matters only where a verdict hangs on it."""
    return DEPLOYMENTS.only_in(budget.namespace for budget in snapshot.items(BUDGETS))


def beside_budgets(snapshot: Snapshot) -> list[Pod]:
    """The pods of the namespaces that have a budget."""
    namespaces = {budget.namespace for budget in snapshot.items(BUDGETS)}
    return [pod for pod in snapshot.items(PODS) if pod.namespace in namespaces]


def reads(snapshot: Snapshot) -> Reads:
    yield from _OF_THE_STAGE
    yield deployments(snapshot)
    yield from daemon_pods.reads(beside_budgets(snapshot))


def is_complete(snapshot: Snapshot) -> bool:
    return not any(snapshot.failure(read) or snapshot.gap(read) for read in reads(snapshot))
