"""What the rehearsal reads."""

from typing import Any

from ...base.objects import Json, dig
from ...model.reads import Reads, Resource
from ...model.snapshot import Snapshot
from ..daemonsets.project_selector import SCHEDULER
from ..drain.budgets import BUDGETS
from ..kinds.infrastructure import INFRASTRUCTURE
from ..kinds.namespaces import NAMESPACES
from ..kinds.nodes import NODES
from ..kinds.pods import PODS
from ..kinds.pools import POOLS
from ..kinds.volumes import VOLUMES
from ..kinds.workloads import WORKLOADS, Workload

DEPLOYMENTS, STATEFUL_SETS, _ = WORKLOADS


def _most_nodes(item: Json) -> int:
    """Zero stands for no limit."""
    return int(dig(item, "spec", "resourceLimits", "maxNodesTotal", default=0))


AUTOSCALERS = Resource(
    "clusterautoscalers", ("/apis/autoscaling.openshift.io/v1/clusterautoscalers",), optional=True, keep=_most_nodes
)
_WITH_ANY_BUDGET: tuple[Resource[Any], ...] = (
    NODES,
    POOLS,
    NAMESPACES,
    SCHEDULER,
    INFRASTRUCTURE,
    AUTOSCALERS,
    VOLUMES,
    STATEFUL_SETS,
    PODS,
)
RESOURCES: tuple[Resource[Any], ...] = (BUDGETS, *_WITH_ANY_BUDGET, DEPLOYMENTS)


def deployments(snapshot: Snapshot) -> Resource[Workload]:
    return DEPLOYMENTS.only_in(budget.namespace for budget in snapshot.items(BUDGETS))


def reads(snapshot: Snapshot) -> Reads:
    """Without a budget nothing can refuse an eviction."""
    yield BUDGETS
    if snapshot.items(BUDGETS):
        yield from (*_WITH_ANY_BUDGET, deployments(snapshot))
