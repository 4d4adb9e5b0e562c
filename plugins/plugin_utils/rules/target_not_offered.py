"""The cluster is not offered an update to the target, or cannot find out what it is offered."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..analysis.kinds.cluster_version import VERSION, ClusterVersion, cluster_version
from ..analysis.rule_bases import Explained
from ..analysis.update import graph_edges, graph_risks
from ..analysis.update.graph_risks import GRAPH_DATA
from ..base.text import listing
from ..base.versions import Upgrade, Version, patches_of, release_name
from ..model.findings import Finding, Note
from ..model.reads import Reads
from ..model.snapshot import Snapshot

CHANNEL = re.compile(r"(stable|eus|fast|candidate)-(\d{1,2})\.(\d{1,3})")
BY_IMAGE = "oc adm upgrade --to-image and --allow-explicit-upgrade"


class TargetNotOffered(Explained):
    id = "target_not_offered"
    source = "https://github.com/openshift/oc/blob/main/pkg/cli/admin/upgrade/upgrade.go"
    effect = "blocks_update"
    impact = "oc adm upgrade --to refuses a release that the update service does not offer to the cluster."
    options = graph_risks.OPTION
    resources = (VERSION,)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield VERSION
        if _has_data(snapshot):
            yield graph_risks.graph_of(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        upgrade = snapshot.upgrade
        # During an update the offers are not yet those of the release that comes next.
        if upgrade.in_progress or upgrade.target.covers(upgrade.version):
            return
        for found in _judge(snapshot, cluster_version(snapshot), upgrade):
            yield _as_advice(found, upgrade) if upgrade.target.is_assumed else found
        if len(upgrade.path) > 1:
            yield Note(
                f"The way to {upgrade.target} takes {len(upgrade.path)} updates, and the first goes to "
                f"{upgrade.next_stop}. The cluster is offered only one at a time, so assess again before each."
            )


def _has_data(snapshot: Snapshot) -> bool:
    """Red Hat's graph has none of OKD's releases."""
    return bool(snapshot.options[GRAPH_DATA]) and "okd" not in str(snapshot.upgrade.version)


def _judge(snapshot: Snapshot, version: ClusterVersion, upgrade: Upgrade) -> Iterator[Finding | Note]:
    stop, retrieved = upgrade.next_stop, version.condition("RetrievedUpdates")
    graph = snapshot.one(graph_risks.graph_of(snapshot)) if _has_data(snapshot) else None
    # A conditional update is offered too. Its risks are for known_risk.
    is_offered = any(stop.covers(Version.find(name)) for name in (*_offers(version), version.requested))
    if (
        graph
        and not (is_offered and stop == upgrade.target)
        and (missing := graph_edges.missing_release(graph, upgrade.target))
    ):
        yield missing
        if missing.status == "open" and stop == upgrade.target:
            return
    if is_offered:
        return
    if graph and (too_old := graph_edges.too_old(graph, upgrade)):
        yield too_old
    elif retrieved.is_true:
        yield _not_in_channel(version, upgrade)
    elif retrieved and graph:
        yield Note(
            f"The cluster gets no offers from an update service, so start the update with {BY_IMAGE}. "
            f"First check that oc adm release info lists {upgrade.version} under Upgrades for that image."
        )
    elif retrieved:
        summary = f"The cluster gets no offers from an update service, so the update to {stop} cannot be checked."
        remedy = (
            f"Set spec.channel, or repair the connection to the update service. A disconnected cluster is updated with "
            f"{BY_IMAGE}: set {GRAPH_DATA} to check the release and its known risks, or add a waiver."
        )
        yield Finding(
            str(stop), summary, [_channel(version), *retrieved.as_evidence()], [], remedy, "unknown", waivable=True
        )


def _offers(version: ClusterVersion) -> list[str]:
    return [*version.available_updates, *version.conditional_updates]


def _channel(version: ClusterVersion) -> str:
    return f"The ClusterVersion has spec.channel: {version.channel or 'unset'}"


def _not_in_channel(version: ClusterVersion, upgrade: Upgrade) -> Finding:
    stop, offers = upgrade.next_stop, _offers(version)
    summary = f"The update service does not offer {stop} to this cluster, in the channel that spec.channel names."
    evidence = [_channel(version), f"It is offered {listing(offers) or 'no update'}."]
    minor = release_name(stop.release)
    if recommended := patches_of(stop.release, version.available_updates):
        remedy = f"Choose a release that is offered, such as {recommended[0]}."
    elif channel := _better_channel(version, stop):
        remedy = f"Change the channel, and assess again a few minutes later: oc adm upgrade channel {channel}"
    elif upgrade.is_minor and (patches := patches_of(upgrade.version.release, version.available_updates)):
        remedy = f"First update to {patches[0]}, then assess again. A later patch may have an update to {minor}."
    else:
        remedy = "Wait until the update is offered, or choose a channel that has it."
    return Finding(str(stop), summary, evidence, [], remedy)


def _better_channel(version: ClusterVersion, stop: Version) -> str:
    """Where the present one ends before the release. The cluster takes only a channel that has its own release."""
    if not (present := CHANNEL.fullmatch(version.channel)) or (int(present[2]), int(present[3])) >= stop.release:
        return ""
    channel = f"{'stable' if present[1] == 'eus' else present[1]}-{release_name(stop.release)}"
    return channel if channel in (version.channels or [channel]) else ""


def _as_advice(finding: Finding | Note, upgrade: Upgrade) -> Finding | Note:
    """A cluster is sound without an update that nobody has asked for."""
    if isinstance(finding, Note) or finding.status != "open":
        return finding
    assumed = (
        f"No target was given, so {upgrade.target} was assumed. To assess another, set remediation_target_version."
    )
    return replace(finding, evidence=[*finding.evidence, assumed], effect="advice")


RULE = TargetNotOffered()
