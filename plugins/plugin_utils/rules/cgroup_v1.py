"""The nodes use cgroup v1, which 4.19 does not have."""

from collections.abc import Iterator
from dataclasses import replace

from ..analysis.kinds.cluster_version import VERSION
from ..analysis.kinds.common import CONFIG_API, Editable, editable_fields
from ..analysis.kinds.pools import POOLS
from ..analysis.rule_bases import Fixable
from ..analysis.update import progress
from ..base.objects import Json
from ..model.findings import Finding
from ..model.reads import Resource
from ..model.snapshot import Snapshot

MODE = ("spec", "cgroupMode")
LAST_WITH_V1 = (4, 18)
# It is also the last where no setting means v1. An update from it writes v1 down.
FIRST_WITH_V2 = (4, 13)


def _node_config(item: Json) -> Editable:
    return Editable(**editable_fields(item, MODE))


NODE_CONFIG = Resource("nodes.config", (f"{CONFIG_API}/nodes",), "cluster", optional=True, keep=_node_config)


class CgroupV1(Fixable):
    id = "cgroup_v1"
    source = "https://github.com/openshift/machine-config-operator/blob/release-4.18/pkg/operator/status.go"
    effect = "blocks_minor_update"
    impact = "The cluster refuses to go from 4.18 to 4.19 until it is set to cgroup v2."
    fix = "Sets `cgroupMode: v2`. Every node reboots, and from 4.19 there is no way back."
    gate = LAST_WITH_V1
    resources = (NODE_CONFIG, VERSION, POOLS)
    writes = ("patch:nodes.config.openshift.io=cluster",)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        item, release = snapshot.one(NODE_CONFIG), snapshot.upgrade.version.release
        mode = item.value(MODE) if item else None
        if not item or (mode or ("v1" if release <= FIRST_WITH_V2 else "v2")) != "v1":
            return
        evidence = [f"nodes.config cluster has cgroupMode: {mode or 'unset, which on this release is v1'}"]
        remedy = "Check first that its workloads know cgroup v2. Older Java and Node.js runtimes misread their limits."
        finding = Finding(
            "cluster", "The nodes use cgroup v1.", evidence, [], remedy, hop=snapshot.upgrade.hop(LAST_WITH_V1)
        )
        if release < FIRST_WITH_V2:
            yield replace(finding, remedy="Change it once the cluster runs 4.13 or later.")
        elif rolling := progress.rolling_pools(snapshot):
            yield replace(finding, remedy=f"It reboots every node, so it waits. {rolling[0].progress}")
        else:
            caution = "Every node is drained and reboots, starting at once. From 4.19 it cannot be undone."
            yield self.offer_fields(snapshot, finding, "Set cgroupMode to v2", NODE_CONFIG, item, {MODE: "v2"}, caution)


RULE = CgroupV1()
