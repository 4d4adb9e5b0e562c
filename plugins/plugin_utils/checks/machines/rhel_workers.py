"""A worker runs RHEL, and 4.19 runs on RHCOS alone."""

from collections.abc import Iterator

from ..toolkit import Explained, Finding, Snapshot
from ..views import NODES

LAST_WITH_RHEL = (4, 18)


class RhelWorkers(Explained):
    id = "rhel_workers"
    source = "https://github.com/openshift/machine-config-operator/blob/release-4.18/pkg/operator/status.go"
    effect = "blocks_minor_update"
    lead_time = "weeks"
    impact = "The cluster refuses to go from 4.18 to 4.19 while it has a RHEL worker."
    gate = LAST_WITH_RHEL
    resources = (NODES,)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for node in snapshot.items(NODES):
            # RHCOS can carry the label too.
            is_labelled = node.labels.get("node.openshift.io/os_id") == "rhel"
            if (is_labelled or node.os_image.startswith("Red Hat Enterprise Linux")) and "CoreOS" not in node.os_image:
                yield Finding(
                    object=node.name,
                    summary="The node runs RHEL.",
                    evidence=[
                        f"The operating system of {node.name} is "
                        f"{node.os_image or 'RHEL, according to its label os_id=rhel'}."
                    ],
                    remedy="Add an RHCOS node as a replacement, then drain and delete the RHEL node.",
                )


RULE = RhelWorkers()
