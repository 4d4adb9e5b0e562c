"""The kinds that several subjects read: each as a resource to ask for, and as the typed view that a rule gets."""

from ..cluster.kinds import budgets, webhooks
from ..cluster.kinds.budgets import BUDGETS, Budget
from ..cluster.kinds.cluster_operators import OPERATORS, Operator
from ..cluster.kinds.cluster_version import VERSION, ClusterVersion, ConditionalUpdate, cluster_version
from ..cluster.kinds.common import (
    CONFIG_API,
    MACHINE_CONFIG_GROUP,
    ApiObject,
    Editable,
    api_object,
    common_fields,
    editable_fields,
)
from ..cluster.kinds.daemon_sets import DAEMON_SETS, DaemonSet
from ..cluster.kinds.infrastructure import INFRASTRUCTURE, NETWORK_PLUGIN, Infrastructure, is_hosted, may_run_ovn
from ..cluster.kinds.machine_configs import MACHINE_CONFIGS
from ..cluster.kinds.mirrors import MIRRORS, RELEASES, components_of, mirrors_of, repository_of
from ..cluster.kinds.namespaces import NAMESPACES, SCHEDULER
from ..cluster.kinds.nodes import NODES, Node, kubelet_minor, last_release_for
from ..cluster.kinds.pods import PODS, Pod, is_for_platform_pods, payload_pods
from ..cluster.kinds.pools import POOLS, Pool
from ..cluster.kinds.virtual_machines import MACHINES, Machine
from ..cluster.kinds.webhooks import Configuration, Hook
