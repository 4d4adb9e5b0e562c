"""The update of a hosted cluster's control plane has stopped."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any

from ...cluster.diagnosis import workloads
from ..toolkit import Condition, Finding, Inquiry, Resource, Trace, Traced, traced_finding
from .hypershift import FIRST, HOSTED_CLUSTERS, NODE_POOLS, SOURCE, HostedCluster, described

PATIENCE, LONGEST_UPDATE = timedelta(minutes=40), timedelta(hours=3)
"""The first is as long as the cluster version operator waits for a degraded operator."""
TROUBLES = (
    ("Available", "False"),
    ("EtcdAvailable", "False"),
    ("KubeAPIServerAvailable", "False"),
    ("Degraded", "True"),
    ("ClusterVersionReleaseAccepted", "False"),
    ("ClusterVersionSucceeding", "False"),
)
MOST_TRACED = 10


class HostedUpdateStuck(Traced):
    id = "hosted_update_stuck"
    source = f"{SOURCE}/api/hypershift/v1beta1/hostedcluster_conditions.go"
    effect = "advice"
    impact = "The hosted cluster is between two releases, and its NodePools cannot follow until it is complete."
    since = FIRST
    resources = (HOSTED_CLUSTERS,)

    @property
    def all_resources(self) -> tuple[Resource[Any], ...]:
        return (*super().all_resources, NODE_POOLS)

    def investigate(self, inquiry: Inquiry) -> Iterator[Finding]:
        stuck = [cluster for cluster in inquiry.snapshot.items(HOSTED_CLUSTERS) if _is_stuck(inquiry, cluster)]
        for number, cluster in enumerate(stuck):
            trace = _from_outside(inquiry, cluster)
            if number < MOST_TRACED:
                own = workloads.trace(inquiry, [cluster.control_plane_namespace], [])
                trace = trace.then(own) if own.cause and not own.may_pass else trace
            symptom = f"The update of the HostedCluster to {cluster.history[0].version} is not finishing."
            # Whatever else ends at the same object, the hosted cluster is still to be named.
            yield replace(traced_finding(inquiry, cluster.key, symptom, trace), root="", symptom_of=())


def _troubles(cluster: HostedCluster) -> list[Condition]:
    return [found for name, status in TROUBLES if (found := cluster.condition(name)).status == status]


def _is_stuck(inquiry: Inquiry, cluster: HostedCluster) -> bool:
    if not cluster.update or (taken := inquiry.age(cluster.update.started)) < PATIENCE:
        return False
    return taken > LONGEST_UPDATE or any(inquiry.age(found.since) > PATIENCE for found in _troubles(cluster))


def _from_outside(inquiry: Inquiry, cluster: HostedCluster) -> Trace:
    progress = cluster.condition("ClusterVersionProgressing")
    evidence = [
        f"The update from {cluster.version} began at {cluster.history[0].started}.",
        *(line for found in (progress, *_troubles(cluster)) if found for line in found.as_evidence()),
    ]
    if cluster.condition("ReconciliationActive").is_false:
        return Trace(evidence, "The HostedCluster is paused.", "Remove spec.pausedUntil from the HostedCluster.")
    pools = [pool for pool in inquiry.look(NODE_POOLS) if pool.cluster == cluster.key]
    if pools and not any(pool.replicas for pool in pools):
        cause = "Its NodePools have no nodes, and some operators run only on nodes."
        return Trace(evidence, cause, "Scale a NodePool up, or find out why its machines do not join.")
    remedy = "Assess the hosted cluster itself, with its own kubeconfig, to follow its operators to the cause."
    return Trace(evidence, remedy=remedy, commands=[described(cluster)])


RULE = HostedUpdateStuck()
