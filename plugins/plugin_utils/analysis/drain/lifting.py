"""Operators that hold a budget at zero on purpose, and make way themselves when a node is drained."""

from ...base.objects import Json
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from ..kinds.pods import PODS, Pod
from .budgets import Budget
from .webhooks import CONFIGURATIONS

POSTGRES_CLUSTER = "cnpg.io/cluster"
KAFKA_CLUSTER = "strimzi.io/cluster"


def _drain_cleaner(item: Json) -> bool | None:
    return any(hook["name"] == "strimzi-drain-cleaner.strimzi.io" for hook in item.get("webhooks") or ()) or None


DRAIN_CLEANERS = Resource(CONFIGURATIONS[1].label, CONFIGURATIONS[1].collections, keep=_drain_cleaner)


def _role(pod: Pod) -> str:
    """Of a CloudNativePG instance. Its older releases have only the second label."""
    return pod.labels.get("cnpg.io/instanceRole", pod.labels.get("role", "")) if POSTGRES_CLUSTER in pod.labels else ""


def holds_a_primary(budget: Budget) -> bool:
    return list(map(_role, budget.pods)) == ["primary"]


def standbys(snapshot: Snapshot, budget: Budget) -> list[Pod]:
    """The replicas that CloudNativePG could promote when the node of the budget's primary is cordoned."""
    if not holds_a_primary(budget):
        return []
    (primary,) = budget.pods
    return [
        pod
        for pod in snapshot.items(PODS.only_in([budget.namespace]))
        if _role(pod) == "replica"
        and pod.labels[POSTGRES_CLUSTER] == primary.labels[POSTGRES_CLUSTER]
        and pod.node != primary.node
        and not pod.has_ended
    ]


def is_for_kafka(budget: Budget) -> bool:
    """Strimzi's Drain Cleaner moves only brokers and ZooKeeper."""
    labels = budget.match_labels
    return KAFKA_CLUSTER in labels and labels.get("strimzi.io/name", "").endswith(("-kafka", "-zookeeper"))


def promise(snapshot: Snapshot, budget: Budget) -> str:
    """How its operator makes way, where that depends on a state that the budget does not show. Else empty."""
    if budget.match_labels.get("longhorn.io/component") == "instance-manager":
        return (
            "Longhorn deletes the budget once the node is cordoned, unless the node has a volume's last healthy "
            "replica."
        )
    if is_for_kafka(budget) and not budget.unhealthy and snapshot.items(DRAIN_CLEANERS):
        return "Strimzi's Drain Cleaner asks the operator to move each pod, unless a topic would run short of replicas."
    return ""


def waits_for_ceph(budget: Budget) -> bool:
    """Rook adds one for each other failure domain when an OSD goes down, and deletes them once Ceph has healed."""
    return budget.name.startswith("rook-ceph-osd-") and budget.max_unavailable == 0


def is_swapped_by_rook(budget: Budget) -> bool:
    """Once a drain takes one OSD down, Rook replaces this budget with ones that let the rest of its domain go."""
    return budget.name == "rook-ceph-osd"
