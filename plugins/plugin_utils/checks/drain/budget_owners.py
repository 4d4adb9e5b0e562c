"""Operators that write a budget themselves, and the settings of theirs that let a drain through.

An operator would undo a change to its budget, so the cure is in its own object. Each entry of `OWNERS` follows the
source that it names. A tenant can write an owner reference, so one only withholds a fix and chooses the advice.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ...base.objects import Json
from ...cluster.kinds.budgets import Budget, OwnerReference
from ...cluster.kinds.nodes import NODES
from ...model.findings import Command, Finding
from ...model.snapshot import Snapshot

NODES_SHOWN = 3


class Switch(NamedTuple):
    """Merge patches for the owner's object."""

    for_the_update: Json
    afterwards: Json


class Owner(NamedTuple):
    name: str
    group: str
    kinds: tuple[str, ...]
    lasting: str
    temporary: str = ""
    """It says what is at stake, and how it ends."""
    plural: str = ""
    switch: Switch | None = None
    """It makes the temporary cure, and takes it back."""
    suffix: str = ""
    """Of the budget's name, where the object has several budgets with settings of their own."""
    commands: Callable[[Snapshot, Budget], list[Command]] | None = None


def _moving_by_hand(snapshot: Snapshot, budget: Budget) -> list[Command]:
    """One command for all the control plane's budgets. It spares the virtual machines of hosted nodes."""
    cordoned = {node.name for node in snapshot.items(NODES) if node.is_cordoned}
    return [
        Command.oc(
            f"To do that on {node} now, run",
            "delete pods",
            (),
            *("-n", budget.namespace, f"--field-selector=spec.nodeName={node}", "--selector=!kubevirt.io"),
        )
        for node in sorted(cordoned.intersection(pod.node for pod in budget.pods))[:NODES_SHOWN]
    ]


# cloudnative-pg/cloudnative-pg, internal/controller/cluster_create.go. EDB's operator is a fork of it.
CLOUD_NATIVE_PG = Owner(
    "CloudNativePG",
    "postgresql.cnpg.io",
    ("Cluster",),
    "The lasting cure is a ready replica on another node, for a switchover: repair one, or raise spec.instances.",
    "If the database may be down while its node is updated, set spec.enablePDB to false for the update only.",
    "clusters",
    Switch({"spec": {"enablePDB": False}}, {"spec": {"enablePDB": True}}),
)
EDB = CLOUD_NATIVE_PG._replace(
    name="EDB",
    group="postgresql.k8s.enterprisedb.io",
    temporary=f"{CLOUD_NATIVE_PG.temporary} An older operator lacks that field, and has spec.nodeMaintenanceWindow.",
)
# zalando/postgres-operator, pkg/cluster/k8sres.go and pkg/controller/node.go.
ZALANDO = Owner(
    "Zalando",
    "acid.zalan.do",
    ("postgresql",),
    "The lasting cure is a ready replica on another node, for a switchover: repair one, or raise "
    "spec.numberOfInstances.",
    "For the update only, you can set enable_pod_disruption_budget to false in the operator's configuration and "
    "restart the operator. That unprotects every database of the operator, so set it back afterwards.",
)
# strimzi/strimzi-kafka-operator, PodDisruptionBudgetUtils.java and documentation/modules/drain-cleaner/.
_ONE_AT_A_TIME = "The lasting cure is to set {}.template.podDisruptionBudget.maxUnavailable to 1, which is the default."
_DRAIN_CLEANER = " Zero works only with Strimzi's Drain Cleaner installed."
STRIMZI = Owner(
    "Strimzi", "kafka.strimzi.io", ("Kafka",), _ONE_AT_A_TIME.format("spec.kafka") + _DRAIN_CLEANER, suffix="-kafka"
)
OWNERS = (
    CLOUD_NATIVE_PG,
    EDB,
    ZALANDO,
    STRIMZI,
    STRIMZI._replace(lasting=_ONE_AT_A_TIME.format("spec.zookeeper") + _DRAIN_CLEANER, suffix="-zookeeper"),
    STRIMZI._replace(
        kinds=("KafkaConnect", "KafkaMirrorMaker2", "KafkaBridge"), lasting=_ONE_AT_A_TIME.format("spec"), suffix=""
    ),
    # CrunchyData/postgres-operator, internal/controller/postgrescluster/pod_disruption_budget.go.
    *(
        Owner(
            "Crunchy",
            "postgres-operator.crunchydata.com",
            ("PostgresCluster",),
            f"The lasting cure is to remove minAvailable from {place}, or to raise replicas above it. "
            "The default allows a drain.",
            "For the update only, you can set that minAvailable to 0. All these pods can then be evicted at once, "
            "so set it back afterwards.",
            suffix=suffix,
        )
        for suffix, place in (("-pgbouncer", "spec.proxy.pgBouncer"), ("", "the set's entry in spec.instances"))
    ),
    # elastic/cloud-on-k8s, pkg/controller/elasticsearch/pdb/.
    Owner(
        "ECK",
        "elasticsearch.k8s.elastic.co",
        ("Elasticsearch",),
        "The lasting cure is green health, with more than one master, data and ingest node, and no stricter "
        "spec.podDisruptionBudget of your own.",
        "For the update only, you can set spec.podDisruptionBudget to {}. Shards with no replica are then unavailable "
        "while their node is updated, so set it back afterwards.",
    ),
    # openshift/hypershift, support/controlplane-component/common.go.
    Owner(
        "HyperShift",
        "hypershift.openshift.io",
        ("HostedControlPlane",),
        "The lasting cure is a new HostedCluster with controllerAvailabilityPolicy: HighlyAvailable, because "
        "SingleReplica cannot be changed.",
        "For this update, delete the control plane's pods from each node once it is cordoned. The hosted cluster's "
        "API is down until they run again, and its workloads keep running.",
        commands=_moving_by_hand,
    ),
)


def reference_of(budget: Budget) -> OwnerReference | None:
    """The custom resource that the budget is made from. By default, Zalando's budgets do not name theirs."""
    labels = budget.match_labels
    if not budget.owner and labels.get("application") == "spilo" and "cluster-name" in labels:
        return OwnerReference(ZALANDO.group, "postgresql", labels["cluster-name"])
    return budget.owner


def _known(budget: Budget, reference: OwnerReference) -> Owner | None:
    fitting = (owner for owner in OWNERS if owner.group == reference.group and reference.kind in owner.kinds)
    return next((owner for owner in fitting if budget.name.endswith(owner.suffix)), None)


def with_its_cure(snapshot: Snapshot, budget: Budget, reference: OwnerReference, finding: Finding) -> Finding:
    """In place of a change to the budget."""
    title, owner = f"{reference.kind} {reference.name}", _known(budget, reference)
    whose = f"{owner.name} makes" if owner else "An operator makes"
    remedy, commands = f"{whose} this budget from the {title}, and would undo an edit of the budget.", []
    if not budget.why_never_allows:
        # The budget is sound, and the fault is in its pods. Taking it away would put the healthy ones at risk.
        remedy = f"{finding.remedy} {remedy}".strip()
    elif owner:
        remedy = " ".join(filter(None, (remedy, owner.lasting, owner.temporary)))
        commands = owner.commands(snapshot, budget) if owner.commands else _switching(budget, reference, owner)
    else:
        remedy += (
            f" The collection does not know the settings of a {reference.kind} of {reference.group}. Look in its "
            "operator's documentation for a way to add a replica, or to let one pod be down."
        )
    return replace(finding, remedy=remedy, commands=[*finding.commands, *commands], left_to_user=True)


def _switching(budget: Budget, reference: OwnerReference, owner: Owner) -> list[Command]:
    def patch(purpose: str, values: Json) -> Command:
        options = ("-n", budget.namespace, "--type=merge", "-p", json.dumps(values, separators=(",", ":")))
        return Command.oc(purpose, f"patch {owner.plural}.{owner.group}", reference.name, *options)

    if not owner.switch:
        return []
    elsewhere = f"If Git or another operator writes the {reference.kind}, make the change there"
    return [
        patch(f"{elsewhere}. Otherwise, for the update, run", owner.switch.for_the_update),
        patch("After the update, run", owner.switch.afterwards),
    ]
