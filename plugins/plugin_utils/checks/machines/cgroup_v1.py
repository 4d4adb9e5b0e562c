"""The nodes use cgroup v1, which 4.19 does not have."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..toolkit import (
    Command,
    Exposure,
    Finding,
    Fixable,
    Json,
    Reads,
    Resource,
    Snapshot,
    Upgrade,
    annotations_of,
    listing,
    name_of,
    progress,
)
from ..views import CONFIG_API, NETWORK_PLUGIN, POOLS, VERSION, Editable, editable_fields, may_run_ovn

MODE = ("spec", "cgroupMode")
LAST_WITH_V1 = (4, 18)
# It is also the last where no setting means v1. An update from it writes v1 down.
FIRST_WITH_V2 = (4, 13)
FIRST_OKD_4_18, BEFORE_OKD_4_18 = "4.18.0-okd-scos.0", (4, 17)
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
    id = role = "cgroup_v1"
    source = "https://github.com/openshift/machine-config-operator/blob/release-4.18/pkg/operator/status.go"
    effect = "blocks_minor_update"
    rollout = "reboot"
    lead_time = "days"
    impact = "The cluster refuses to go from 4.18 to 4.19 until it is set to cgroup v2. OKD can stall at 4.18."
    fix = "Sets `cgroupMode: v2`. Every node reboots, and from 4.19 there is no way back."
    gate = LAST_WITH_V1
    resources = (NODE_CONFIG, VERSION, POOLS, PROFILES, NETWORK_PLUGIN)
    writes = ("patch:nodes.config.openshift.io=cluster",)

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return super().cannot_block(upgrade) and _okd_exposure(upgrade) != "certain"

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (NODE_CONFIG, VERSION, POOLS)
        if _okd_exposure(snapshot.upgrade):
            yield NETWORK_PLUGIN
        if _may_be_forced(snapshot):
            yield PROFILES

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        item, release = snapshot.one(NODE_CONFIG), snapshot.upgrade.version.release
        mode = item.value(MODE) if item else None
        if not item or (mode or ("v1" if release <= FIRST_WITH_V2 else "v2")) != "v1":
            return
        evidence = [f"nodes.config cluster has cgroupMode: {mode or 'unset, which means v1 on this release'}."]
        remedy = (
            "First check that your workloads support cgroup v2. Older Java and Node.js runtimes misread their limits."
        )
        finding = Finding(
            object="cluster", summary="The nodes use cgroup v1.", evidence=evidence, changes=[], remedy=remedy
        )
        if (exposure := _okd_exposure(snapshot.upgrade)) and may_run_ovn(snapshot):
            crash = (
                f"On OKD {FIRST_OKD_4_18} the pods of OVN-Kubernetes crash on a node with cgroup v1, so the update "
                "stalls."
            )
            finding = replace(finding, evidence=[*evidence, crash])
            if exposure == "certain":
                finding = replace(finding, effect="stalls_update", gate=BEFORE_OKD_4_18)
            elif snapshot.upgrade.target.release == LAST_WITH_V1:
                summary = "The nodes use cgroup v1, which stalls the first build of OKD 4.18 and is removed in 4.19."
                finding = replace(finding, summary=summary, effect="advice", gate=BEFORE_OKD_4_18)
            if snapshot.upgrade.start == LAST_WITH_V1:
                purpose = "Then move to cgroup v2, which reboots every node"
                cure = Command.oc(
                    purpose, "patch nodes.config", "cluster", "--type=merge", "-p", '{"spec":{"cgroupMode":"v2"}}'
                )
                yield replace(finding, commands=[cure])
                return
        # A role or a gather of release 0.2.0 lacks the profiles.
        is_unchecked = _may_be_forced(snapshot) and snapshot.failure(PROFILES)
        if release < FIRST_WITH_V2:
            yield replace(finding, remedy="Move the nodes to cgroup v2 once the cluster runs 4.13 or later.")
        elif _may_be_forced(snapshot) and not is_unchecked and (profiles := snapshot.items(PROFILES)):
            forced = (
                "The Node Tuning Operator would switch back to cgroup v1 for the PerformanceProfile "
                f"{listing(profiles)}."
            )
            yield replace(
                finding,
                evidence=[*finding.evidence, forced],
                remedy="Move the nodes to cgroup v2 once the cluster runs 4.16 or later.",
            )
        elif rolling := progress.rolling_pools(snapshot):
            yield replace(
                finding,
                remedy=(
                    f"The fix reboots every node, so wait until the pools have finished updating. {rolling[0].progress}"
                ),
            )
        else:
            caution = "Every node is drained and rebooted, starting at once. From 4.19 you cannot go back to cgroup v1."
            if is_unchecked:
                caution += (
                    " PerformanceProfiles could not be read. "
                    "If the cluster has any, they bring cgroup v1 back, so wait for 4.16."
                )
            yield self.offer_fields(snapshot, finding, "Set cgroupMode to v2", NODE_CONFIG, item, {MODE: "v2"}, caution)


def _okd_exposure(upgrade: Upgrade) -> Exposure:
    """OKD's first 4.18 was built before OVN-Kubernetes learnt to do without cgroup v2."""
    going_to = upgrade.in_progress if upgrade.start == LAST_WITH_V1 and upgrade.in_progress else upgrade.target
    if not (upgrade.is_okd and upgrade.version.release < LAST_WITH_V1 <= going_to.release):
        return ""
    if going_to.text == FIRST_OKD_4_18:
        return "certain"
    return "" if re.fullmatch(r"4\.18\.0-okd-scos\.\d+", going_to.text) else "possible"


def _may_be_forced(snapshot: Snapshot) -> bool:
    item = snapshot.one(NODE_CONFIG)
    return snapshot.upgrade.version.release in PROFILES_FORCE_V1 and item is not None and item.value(MODE) == "v1"


RULE = CgroupV1()
