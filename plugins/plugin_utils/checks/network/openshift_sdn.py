"""The cluster's network is OpenShiftSDN, which 4.17 does not have."""

from collections.abc import Iterator

from ...cluster.kinds.infrastructure import NETWORK_PLUGIN
from ..toolkit import Explained, Finding, Snapshot

LAST_WITH_SDN = (4, 16)


class OpenShiftSdn(Explained):
    id = "openshift_sdn"
    source = "https://github.com/openshift/cluster-network-operator/blob/release-4.16/pkg/controller/statusmanager/status_manager.go"
    effect = "blocks_minor_update"
    lead_time = "weeks"
    impact = "The cluster refuses to go from 4.16 to 4.17 until it uses OVN-Kubernetes."
    gate = LAST_WITH_SDN
    resources = (NETWORK_PLUGIN,)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if snapshot.one(NETWORK_PLUGIN) == "OpenShiftSDN":
            yield Finding(
                object="cluster",
                summary="The network plugin is OpenShiftSDN.",
                evidence=["networks.operator cluster has spec.defaultNetwork.type: OpenShiftSDN"],
                remedy=(
                    "Migrate to OVN-Kubernetes. The migration reboots every node and takes planning, so start early."
                ),
            )


RULE = OpenShiftSdn()
