"""A NodePool of a hosted cluster takes no update, or its update has stopped."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from ..toolkit import Command, Condition, Finding, Json, Reads, Resource, Snapshot, age, dig, text_map
from ..views import ApiObject, common_fields
from .hypershift import SOURCE, HostedCluster, NodePool, OfNodePools, described, with_their_clusters

PATIENCE, FOR_EACH_NODE, TO_SETTLE = timedelta(hours=1), timedelta(minutes=30), timedelta(minutes=10)
IN_ITS_NAMESPACE = "Create that ConfigMap in the NodePool's namespace, correct its content, or take it off the list."
STOPS = {
    "ValidReleaseImage": (
        "its release image is not valid",
        "Set spec.release.image to an image that the pull secret can read, of a minor release from the NodePool's "
        "own up to the one that the control plane has completed.",
    ),
    "UpdateManagementEnabled": ("spec.management is not valid", "Make spec.management agree with its upgradeType."),
    "ValidArchPlatform": (
        "its architecture does not fit the platform or the release",
        "Use a multi-architecture release, or a NodePool whose spec.arch is that of the release.",
    ),
    "ValidMachineConfig": ("a ConfigMap in spec.config is missing or not valid", IN_ITS_NAMESPACE),
    "ValidTuningConfig": ("a ConfigMap in spec.tuningConfig is missing or not valid", IN_ITS_NAMESPACE),
    "ValidPlatformImage": (
        "no boot image was found for its release",
        "Name a boot image under spec.platform, or choose a release that has one for this region.",
    ),
    "ValidMachineTemplate": (
        "its machine template is not valid",
        "Correct the field under spec.platform that the message names.",
    ),
    "ValidGeneratedPayload": (
        "the ignition server cannot make its configuration",
        "Check the pull secret and the MachineConfigs in spec.config. The log of ignition-server, in the control "
        "plane's namespace, has the full error.",
    ),
}
"""By the condition that, while it is False, keeps a new release from the nodes: the cause, and its cure."""
OF_MACHINES = ("ReachedIgnitionEndpoint", "AllMachinesReady", "AllNodesHealthy")
IN_THE_CLUSTER = "Assess the hosted cluster itself, with its own kubeconfig, to find what holds the node."


@dataclass(frozen=True, kw_only=True)
class Machine(ApiObject):
    pool: str
    node: str


def _machine(item: Json) -> Machine | None:
    pool = text_map(dig(item, "metadata", "annotations")).get("hypershift.openshift.io/nodePool")
    node = str(dig(item, "status", "nodeRef", "name", default=""))
    return Machine(**common_fields(item), pool=pool, node=node) if pool else None


MACHINES = Resource(
    "machines.cluster.x-k8s.io",
    tuple(f"/apis/cluster.x-k8s.io/{version}/machines" for version in ("v1beta1", "v1beta2")),
    optional=True,
    keep=_machine,
    usable_in_part=True,
)


class NodePoolStuck(OfNodePools):
    id = "node_pool_stuck"
    source = f"{SOURCE}/hypershift-operator/controllers/nodepool/conditions.go"
    impact = "The hosted cluster's nodes stay on their release. The management cluster's own update is not affected."
    resources = (*OfNodePools.resources, MACHINES)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from super().reads(snapshot)
        if slow := [cluster for pool, cluster in with_their_clusters(snapshot) if _is_slow(snapshot, pool)]:
            yield MACHINES.only_in(cluster.control_plane_namespace for cluster in slow)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for pool, cluster in with_their_clusters(snapshot):
            if finding := _refusal(snapshot, pool) or (_is_slow(snapshot, pool) and _stall(snapshot, pool, cluster)):
                yield finding


def _is_slow(snapshot: Snapshot, pool: NodePool) -> bool:
    return bool(pool.updating) and age(pool.updating.since, snapshot.time) > PATIENCE


def _finding(pool: NodePool, summary: str, shown: list[Condition], remedy: str, look: Command | None = None) -> Finding:
    evidence = [f"The NodePool of {pool.cluster} runs {pool.version or 'no release yet'}."]
    evidence += [line for condition in shown if condition for line in condition.as_evidence()]
    return Finding(
        object=pool.key, summary=summary, evidence=evidence, remedy=remedy, commands=[look or described(pool)]
    )


def _refusal(snapshot: Snapshot, pool: NodePool) -> Finding | None:
    if (active := pool.condition("ReconciliationActive")).is_false:
        remedy = "Remove spec.pausedUntil from the NodePool, or wait until it ends."
        return _finding(pool, "The NodePool takes no update, because it is paused.", [active], remedy)
    for name, (why, remedy) in STOPS.items():
        # Some are False for a moment after each change.
        if (condition := pool.condition(name)).is_false and age(condition.since, snapshot.time) > TO_SETTLE:
            return _finding(pool, f"The NodePool takes no update, because {why}.", [condition], remedy)
    for condition in map(pool.condition, ("UpdatingVersion", "UpdatingConfig")):
        if condition.reason == "InplaceUpgradeFailed":
            return _finding(pool, "The update of the NodePool has failed on a node.", [condition], IN_THE_CLUSTER)
    return None


def _stall(snapshot: Snapshot, pool: NodePool, cluster: HostedCluster) -> Finding | None:
    """Some machine is always unready while a pool is replaced, so its conditions alone show no stall."""
    listed = snapshot.items(MACHINES.only_in([cluster.control_plane_namespace]))
    machines = [machine for machine in listed if machine.pool == pool.key]
    troubles = [found for found in map(pool.condition, OF_MACHINES) if found.is_false]
    for machine in sorted(machines, key=lambda machine: not machine.deleted):
        since = machine.deleted or ("" if machine.node else machine.created)
        if since and age(since, snapshot.time) > PATIENCE:
            return _held_by(pool, machine, troubles)
    is_moving = any(age(machine.deleted or machine.created, snapshot.time) < PATIENCE for machine in machines)
    allowed = PATIENCE + FOR_EACH_NODE * pool.replicas * (pool.is_in_place or not machines)
    if is_moving or age(pool.updating.since, snapshot.time) < allowed:
        return None
    summary = "The update of the NodePool is taking much longer than its nodes need."
    return _finding(pool, summary, [pool.updating, *troubles], IN_THE_CLUSTER)


def _held_by(pool: NodePool, machine: Machine, troubles: list[Condition]) -> Finding:
    look = Command.oc("To see the machine, run", f"describe {MACHINES.label}", machine.name, "-n", machine.namespace)
    # The first is of v1beta1, and the second of v1beta2.
    drain = machine.condition("DrainingSucceeded") or machine.condition("Deleting")
    if not machine.deleted:
        why = f"the machine {machine.name} has not become a node since {machine.created}"
        remedy = (
            "Check that the platform has the capacity or a free host for the machine, and that the machine can reach "
            "the ignition server and the hosted API."
        )
    elif drain.is_false or drain.reason == "DrainingNode":
        why = f"the node {machine.node or machine.name} has been draining since {machine.deleted}"
        has_limit = pool.drain_timeout not in ("", "0s")
        remedy = f"{IN_THE_CLUSTER} " + (
            f"After {pool.drain_timeout}, the spec.nodeDrainTimeout, the node is deleted with its pods."
            if has_limit
            else "The drain waits forever. With spec.nodeDrainTimeout, the node would be deleted despite its budgets."
        )
        troubles = [drain]
    else:
        why = f"the machine {machine.name} has been deleting since {machine.deleted}"
        remedy = "Find out what the deletion waits for, such as a volume to detach. Do not remove the finalizers."
    return _finding(pool, f"The update of the NodePool is stuck: {why}.", [pool.updating, *troubles], remedy, look)


RULE = NodePoolStuck()
