"""A management cluster's HostedClusters and NodePools, with the conditions that HyperShift's controllers write."""

from .objects import ADVICE, item
from .troubles import ago, since

DAY = 1440
PLANE = "clusters-a"


def image_of(version):
    return f"quay.io/openshift-release-dev/ocp-release@sha256:{version.replace('.', '')}"


def hosted_cluster(*conditions, version="4.18.9", to="", minutes=0, asks="", name="a", **metadata):
    """`to` is an update that began `minutes` ago, and `asks` one that is only in the spec."""
    history = [{"version": to, "state": "Partial", "startedTime": ago(minutes)}] if to else []
    history += [{"version": version, "state": "Completed", "startedTime": ago(9 * DAY)}] if version else []
    status = {"version": {"desired": {"image": image_of(to or version)}, "history": history}}
    spec = {"release": {"image": image_of(asks or to or version)}}
    return {"hostedclusters": [item(f"clusters/{name}", *conditions, metadata=metadata, spec=spec, status=status)]}


def node_pool(*conditions, version="4.18.9", replicas=2, **spec):
    status = {"version": version, "replicas": replicas}
    return {"nodepools": [item("clusters/a-workers", *conditions, spec={"clusterName": "a", **spec}, status=status)]}


def machine(*conditions, created=9 * DAY, deleted=None, node="worker-1"):
    metadata = {"annotations": {"hypershift.openshift.io/nodePool": "clusters/a-workers"}}
    metadata |= {"creationTimestamp": ago(created), **({"deletionTimestamp": ago(deleted)} if deleted else {})}
    status = {"nodeRef": {"name": node}} if node else {}
    return {"machines.cluster.x-k8s.io": [item(f"{PLANE}/m-1", *conditions, metadata=metadata, status=status)]}


def updating(minutes):
    return since(minutes, "UpdatingVersion", True, "AsExpected", "Updating version in progress. Target version: 4.18.9")


SHUT = since(DAY, "ClusterVersionUpgradeable", False, "AdminAckRequired", "Kubernetes 1.32 removes several APIs.")
OPEN = since(DAY, "ClusterVersionUpgradeable", True)
FAILING = since(90, "ClusterVersionSucceeding", False, "ClusterOperatorNotAvailable", "console is not available")
NOT_DRAINED = since(90, "DrainingSucceeded", False, "Draining", "Cannot evict pod shop/db-1: disruption budget")
REPLACING = hosted_cluster() | node_pool(updating(120), version="4.18.2")
GUARD = {"validatingadmissionpolicies": [item("aro-cluster-version-major-upgrade-deny")]}

CASES = {
    "hosted_update_refused": (ADVICE, hosted_cluster(SHUT), hosted_cluster(OPEN)),
    "hosted_update_stuck": (
        ADVICE,
        hosted_cluster(FAILING, to="4.19.3", minutes=100),
        hosted_cluster(to="4.19.3", minutes=100),
    ),
    "node_pool_skew": (
        ADVICE,
        hosted_cluster() | node_pool(version="4.15.40"),
        hosted_cluster() | node_pool(version="4.16.40"),
    ),
    "node_pool_stuck": (
        ADVICE,
        REPLACING | machine(NOT_DRAINED, deleted=90),
        REPLACING | machine(NOT_DRAINED, deleted=10),
    ),
    "aro_major_update": ("4.22 to 5.0", GUARD, {"validatingadmissionpolicies": [item("other")]}, ["4.22.9", "5.0.0"]),
}
