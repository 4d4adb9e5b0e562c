"""The nodes use cgroup v1, which 4.19 does not have."""

from collections.abc import Iterator
from dataclasses import replace

from ..analysis.kinds.cluster_version import VERSION
from ..analysis.kinds.common import CONFIG_API, Editable, editable_fields
from ..analysis.kinds.pools import POOLS
from ..analysis.rule_bases import Fixable
from ..analysis.update import progress
from ..base.objects import Json, annotations_of, name_of
from ..base.text import listing
from ..model.findings import Finding
from ..model.reads import Reads, Resource
from ..model.snapshot import Snapshot

MODE = ("spec", "cgroupMode")
LAST_WITH_V1 = (4, 18)
# It is also the last where no setting means v1. An update from it writes v1 down.
FIRST_WITH_V2 = (4, 13)
PROFILES_FORCE_V1 = ((4, 14), (4, 15))


def _node_config(item: Json) -> Editable:
    return Editable(**editable_fields(item, MODE))


NODE_CONFIG = Resource("nodes.config", (f"{CONFIG_API}/nodes",), "cluster", optional=True, keep=_node_config)


def _forcing_v1(profile: Json) -> str | None:
    is_exempt = annotations_of(profile).get("performance.openshift.io/ignore-cgroups-version") == "true"
    return None if is_exempt else name_of(profile)


PROFILES = Resource(
    "performanceprofiles", ("/apis/performance.openshift.io/v2/performanceprofiles",), optional=True, keep=_forcing_v1
)


class CgroupV1(Fixable):
    id = "cgroup_v1"
    source = "https://github.com/openshift/machine-config-operator/blob/release-4.18/pkg/operator/status.go"
    effect = "blocks_minor_update"
    impact = "The cluster refuses to go from 4.18 to 4.19 until it is set to cgroup v2."
    fix = "Sets `cgroupMode: v2`. Every node reboots, and from 4.19 there is no way back."
    gate = LAST_WITH_V1
    resources = (NODE_CONFIG, VERSION, POOLS, PROFILES)
    writes = ("patch:nodes.config.openshift.io=cluster",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (NODE_CONFIG, VERSION, POOLS)
        if _may_be_forced(snapshot):
            yield PROFILES

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        item, release = snapshot.one(NODE_CONFIG), snapshot.upgrade.version.release
        mode = item.value(MODE) if item else None
        if not item or (mode or ("v1" if release <= FIRST_WITH_V2 else "v2")) != "v1":
            return
        evidence = [f"nodes.config cluster has cgroupMode: {mode or 'unset, which on this release is v1'}"]
        remedy = "Check first that its workloads know cgroup v2. Older Java and Node.js runtimes misread their limits."
        finding = Finding("cluster", "The nodes use cgroup v1.", evidence, [], remedy)
        # A role or a gather of release 0.2.0 lacks the profiles.
        is_unchecked = _may_be_forced(snapshot) and snapshot.failure(PROFILES)
        if release < FIRST_WITH_V2:
            yield replace(finding, remedy="Change it once the cluster runs 4.13 or later.")
        elif _may_be_forced(snapshot) and not is_unchecked and (profiles := snapshot.items(PROFILES)):
            forced = f"The Node Tuning Operator would set v1 again for the PerformanceProfile {listing(profiles)}."
            yield replace(
                finding, evidence=[*evidence, forced], remedy="Change it once the cluster runs 4.16 or later."
            )
        elif rolling := progress.rolling_pools(snapshot):
            yield replace(finding, remedy=f"It reboots every node, so it waits. {rolling[0].progress}")
        else:
            caution = "Every node is drained and reboots, starting at once. From 4.19 it cannot be undone."
            if is_unchecked:
                caution += " PerformanceProfiles could not be read. If there is one, it sets v1 again: wait for 4.16."
            yield self.offer_fields(snapshot, finding, "Set cgroupMode to v2", NODE_CONFIG, item, {MODE: "v2"}, caution)


def _may_be_forced(snapshot: Snapshot) -> bool:
    item = snapshot.one(NODE_CONFIG)
    return snapshot.upgrade.version.release in PROFILES_FORCE_V1 and item is not None and item.value(MODE) == "v1"


RULE = CgroupV1()
