"""A NodePool is too far from its hosted control plane's release, or would be after the next minor update."""

from collections.abc import Iterator

from ..toolkit import Finding, Snapshot, Version, count, kubernetes_minor
from .hypershift import SOURCE, HostedCluster, NodePool, OfNodePools, with_their_clusters

MOST_BEHIND = 3


class NodePoolSkew(OfNodePools):
    id = "node_pool_skew"
    source = f"{SOURCE}/support/supportedversion/version.go"
    impact = "Such nodes are unsupported and may stop working, and HyperShift does not hold an update back for them."

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for pool, cluster in with_their_clusters(snapshot):
            if (nodes := Version.find(pool.version)) and cluster.version:
                yield from _judged(pool, nodes, cluster, cluster.version)


def _judged(pool: NodePool, nodes: Version, cluster: HostedCluster, complete: Version) -> Iterator[Finding]:
    # The API server takes the new release first, long before the update is complete.
    newest = (cluster.update and Version.find(cluster.update.version)) or complete
    behind = kubernetes_minor(newest.release) - kubernetes_minor(nodes.release)
    lag = f"The NodePool is {count(behind, 'minor release')} behind its control plane"
    catch_up = f"Set spec.release.image of the NodePool to a later release, up to {complete}"
    if behind < 0 or (nodes.release == newest.release and newest.precedes(nodes)):
        summary = "The NodePool is newer than its control plane, which is not supported."
        remedy = f"Update the HostedCluster to {nodes} or later."
    elif behind > MOST_BEHIND:
        summary, remedy = f"{lag}, and only {MOST_BEHIND} are supported.", f"{catch_up}."
    elif behind == MOST_BEHIND and not pool.condition("UpdatingVersion").is_true:
        summary = f"{lag}, so the next minor update would leave it unsupported."
        remedy = f"{catch_up}, before you update the HostedCluster."
    else:
        return
    evidence = [f"The NodePool runs {nodes}, and the HostedCluster {cluster.key} has {newest}."]
    yield Finding(object=pool.key, summary=summary, evidence=evidence, remedy=remedy)


RULE = NodePoolSkew()
