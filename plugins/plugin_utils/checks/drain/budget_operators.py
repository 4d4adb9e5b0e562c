"""Operators that hold a budget at zero on purpose, and make way themselves when a node is drained.

A budget's labels only say which operator to look for, since a tenant can write them. The proof is the status of the
operator's own object, which the server takes from nobody but the operator.
"""

from typing import Any, NamedTuple

from ...base.objects import Json, dig, name_of
from ...base.paths import Collection
from ...cluster.kinds import webhooks
from ...cluster.kinds.budgets import Budget, OwnerReference
from ...cluster.kinds.pods import PODS, Pod
from ...cluster.kinds.webhooks import CONFIGURATIONS, Hook
from ...model.reads import Reads, Resource
from ...model.snapshot import Snapshot

KAFKA_CLUSTER = "strimzi.io/cluster"


class Tended(NamedTuple):
    """An object whose status its operator has written."""

    name: str
    primary: str


class Roles(NamedTuple):
    """The labels of a database's pods."""

    cluster: str
    role: tuple[str, ...]
    """Older releases have only the later keys."""
    primary: str = "primary"

    def of(self, pod: Pod) -> str:
        found = (pod.labels[key] for key in self.role if key in pod.labels)
        return next(found, "") if self.cluster in pod.labels else ""


class Operator(NamedTuple):
    name: str
    kind: str
    objects: Resource[Tended]
    webhook_group: str = ""
    """The API group of a webhook that the operator's own pods serve."""
    promise: str = ""
    """How it makes way, where that depends on a state that the budget does not show."""
    roles: Roles | None = None
    """For a database, whose primary makes way by a switchover."""


def _tended(item: Json) -> Tended | None:
    return Tended(name_of(item), str(dig(item, "status", "currentPrimary", default=""))) if item.get("status") else None


def _objects(plural: str, group: str, *versions: str) -> Resource[Tended]:
    paths = tuple(f"/apis/{group}/{version}/{plural}" for version in versions)
    return Resource(f"{plural}.{group}", paths, optional=True, keep=_tended, usable_in_part=True)


def _drain_cleaner(item: Json) -> bool | None:
    return any(hook["name"] == "strimzi-drain-cleaner.strimzi.io" for hook in item.get("webhooks") or ()) or None


POSTGRES, EDB = (
    Operator(
        name,
        "Cluster",
        _objects("clusters", f"postgresql.{domain}", "v1"),
        f"postgresql.{domain}",
        roles=Roles(f"{domain}/cluster", (f"{domain}/instanceRole", "role")),
    )
    for name, domain in (("CloudNativePG", "cnpg.io"), ("EDB", "k8s.enterprisedb.io"))
)
ZALANDO = Operator(
    "Zalando's operator",
    "postgresql",
    _objects("postgresqls", "acid.zalan.do", "v1"),
    promise=(
        "Zalando's operator switches over once the node is cordoned, unless the node keeps the operator's "
        "node_readiness_label, or the database is outside its maintenanceWindows."
    ),
    roles=Roles("cluster-name", ("spilo-role",), "master"),
)
LONGHORN = Operator(
    "Longhorn",
    "InstanceManager",
    _objects("instancemanagers", "longhorn.io", "v1beta2"),
    "longhorn.io",
    "Longhorn deletes the budget once the node is cordoned, unless the node has a volume's last healthy replica.",
)
STRIMZI = Operator(
    "Strimzi",
    "Kafka",
    _objects("kafkas", "kafka.strimzi.io", "v1beta2", "v1"),
    promise="Strimzi's Drain Cleaner asks the operator to move each pod, unless a topic would run short of replicas.",
)
DRAIN_CLEANERS = Resource(CONFIGURATIONS[1].label, CONFIGURATIONS[1].collections, keep=_drain_cleaner)
RESOURCES: tuple[Resource[Any], ...] = (
    *(operator.objects for operator in (POSTGRES, EDB, ZALANDO, LONGHORN, STRIMZI)),
    DRAIN_CLEANERS,
    *CONFIGURATIONS,
)


class Claim(NamedTuple):
    """What a budget's labels say: that an operator tends this object, beside the budget."""

    operator: Operator
    namespace: str
    tended: Tended

    @property
    def objects(self) -> Resource[Tended]:
        return self.operator.objects.only_in([self.namespace])

    @property
    def reference(self) -> OwnerReference:
        return OwnerReference(Collection.at(self.objects.collections[0]).group, self.operator.kind, self.tended.name)

    def is_confirmed(self, snapshot: Snapshot) -> bool:
        is_read = snapshot.has(self.objects) and not snapshot.failure(self.objects)
        return is_read and self.tended in snapshot.items(self.objects)

    def hooks(self, snapshot: Snapshot) -> list[Hook]:
        kinds = (kind for kind in CONFIGURATIONS if self.operator.webhook_group and not snapshot.failure(kind))
        hooks = (hook for kind in kinds for item in snapshot.items(kind) for hook in item.hooks)
        return [hook for hook in hooks if any(self.operator.webhook_group in rule.groups for rule in hook.rules)]

    def why_untrue(self, snapshot: Snapshot) -> str:
        """Empty if the operator can be expected to make way."""
        name = self.operator.name
        if not self.is_confirmed(snapshot):
            which = f" whose primary is {self.tended.primary}" * bool(self.tended.primary)
            return (
                f"The budget has {name}'s labels, but {name} manages no {self.operator.kind} "
                f"{self.namespace}/{self.tended.name}{which}. So nothing will move the pod."
            )
        hooks = self.hooks(snapshot)
        if hooks and all(webhooks.is_known_to_be_dead(snapshot, hook) for hook in hooks):
            why = webhooks.why_unreachable(snapshot, hooks[0])
            return f"{name} would move the pod, but the operator is not running: {why}."
        if self.operator is STRIMZI and not snapshot.items(DRAIN_CLEANERS):
            return "Strimzi moves the pods during a drain only if its Drain Cleaner is installed, and it is not."
        return ""


def claim_of(budget: Budget) -> Claim | None:
    labels, first = budget.match_labels, next(iter(budget.pods), None)
    for operator in (POSTGRES, EDB, ZALANDO):
        if first and (roles := operator.roles) and list(map(roles.of, budget.pods)) == [roles.primary]:
            # Zalando's status does not name the primary.
            primary = "" if operator is ZALANDO else first.name
            return Claim(operator, budget.namespace, Tended(first.labels[roles.cluster], primary))
    if first and len(budget.pods) == 1 and labels.get("longhorn.io/component") == "instance-manager":
        return Claim(LONGHORN, budget.namespace, Tended(first.name, ""))
    # The Drain Cleaner moves only brokers and ZooKeeper.
    is_kafka = KAFKA_CLUSTER in labels and labels.get("strimzi.io/name", "").endswith(("-kafka", "-zookeeper"))
    if first and is_kafka and not budget.unhealthy:
        return Claim(STRIMZI, budget.namespace, Tended(labels[KAFKA_CLUSTER], ""))
    return None


def reads(snapshot: Snapshot, budgets: list[Budget]) -> Reads:
    """Once a claim is confirmed, it is no matter that a gather lacks other objects of the kind."""
    claims = list(filter(None, map(claim_of, budgets)))
    yield from (claim.objects for claim in claims if not claim.is_confirmed(snapshot))
    for claim in {claim.operator: claim for claim in claims if claim.is_confirmed(snapshot)}.values():
        if claim.operator is STRIMZI:
            yield DRAIN_CLEANERS
        else:
            yield from (kind for kind in CONFIGURATIONS if not snapshot.has(kind))
            yield from webhooks.backend_reads(snapshot, claim.hooks(snapshot))


def standbys(snapshot: Snapshot, budget: Budget, roles: Roles) -> list[Pod]:
    """The replicas that the operator could promote when the node of the budget's primary is cordoned."""
    (primary,) = budget.pods
    return [
        pod
        for pod in snapshot.items(PODS.only_in([budget.namespace]))
        if roles.of(pod) == "replica"
        and pod.labels[roles.cluster] == primary.labels[roles.cluster]
        and pod.node != primary.node
        and not pod.has_ended
    ]


def waits_for_ceph(budget: Budget) -> bool:
    """Rook adds one for each other failure domain when an OSD goes down, and deletes them once Ceph has healed."""
    return budget.name.startswith("rook-ceph-osd-") and budget.max_unavailable == 0 and budget.is_real_storage


def is_swapped_by_rook(budget: Budget) -> bool:
    """Once a drain takes one OSD down, Rook replaces this budget with ones that let the rest of its domain go."""
    return budget.name == "rook-ceph-osd" and budget.is_real_storage
