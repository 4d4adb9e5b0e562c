"""The cluster is not offered an update to the target, or cannot find out what it is offered."""

from collections.abc import Iterator
from dataclasses import replace

from ...cluster import offers
from ...cluster.gitops import appliers
from ...model.course import ROUTE
from ..toolkit import (
    Command,
    Explained,
    Finding,
    Note,
    Reads,
    Snapshot,
    Upgrade,
    Version,
    listing,
    managed,
    patches_of,
    release_name,
)
from ..views import ClusterVersion
from . import channels, graph_data, known_updates
from .graph_data import GRAPH_DATA
from .known_updates import KnownUpdates
from .route import Route, route_of
from .update_graph import UPDATE_GRAPH

BY_IMAGE = "oc adm upgrade --to-image and --allow-explicit-upgrade"
CHANGE_CHANNEL = ("Change the channel, and assess again a few minutes later", "adm upgrade channel")


class TargetNotOffered(Explained):
    id = "target_not_offered"
    source = "https://github.com/openshift/oc/blob/main/pkg/cli/admin/upgrade/upgrade.go"
    effect = "blocks_update"
    judges_offers = True
    impact = "oc adm upgrade --to refuses a release that the update service does not offer to the cluster."
    options = {**graph_data.OPTION, **known_updates.OPTIONS}
    resources = (*known_updates.RESOURCES, *managed.READS)
    resources_for_fixes = appliers.READS
    also_reads = known_updates.PERMISSIONS

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from managed.READS
        yield from known_updates.reads(snapshot)
        if _has_data(snapshot):
            yield graph_data.graph_of(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        upgrade = snapshot.upgrade
        # During an update the offers are not yet those of the release that comes next.
        if upgrade.in_progress or upgrade.target.covers(upgrade.version):
            return
        updates = KnownUpdates(snapshot)
        if updates.is_of_other_images:
            yield Note(
                f"The update graph has another image for {updates.start} than the cluster runs. Check that the graph "
                f"was saved for the architecture {known_updates.architecture(snapshot)}, because risks differ by "
                "architecture."
            )
        route = route_of(snapshot, updates)
        for found in _judge(snapshot, updates, upgrade, route):
            said = _as_advice(found, upgrade) if upgrade.target.is_assumed else found
            yield _with_the_channel_in_git(snapshot, said) if isinstance(said, Finding) else said
        yield from _off_the_usual_way(snapshot, route)
        if len(hops := route.hops) > 1:
            yield Note(
                f"The way to {upgrade.target} takes {len(hops)} updates, and the first goes to {hops[0].end}. "
                "The cluster is offered only one update at a time, so assess again before each update."
            )


def _with_the_channel_in_git(snapshot: Snapshot, finding: Finding) -> Finding:
    """Where Git sets the channel, a component takes the place of the command."""
    if not (command := next((one for one in finding.commands if one.purpose == CHANGE_CHANNEL[0]), None)):
        return finding
    left = offers.left_to_owner(snapshot, finding, [channels.change_to(snapshot, command.arguments[-1])])
    others = [one for one in finding.commands if one is not command]
    return replace(left, commands=others) if left.handover else replace(finding, appliers=left.appliers)


def _off_the_usual_way(snapshot: Snapshot, route: Route) -> Iterator[Finding | Note]:
    """The graph may have no other way yet than one that the cluster's own kind of channel lacks."""
    named = (str(snapshot.upgrade.target), *(snapshot.options.get(ROUTE) or ()))
    for hop in (hop for hop in route.hops if channels.is_bolder(hop.channel, route.channel)):
        start, end = hop.ends.start, hop.ends.end
        if start.release != end.release:
            text = f"The channel {hop.channel}, which {hop.end} needs, is less cautious than the cluster's."
            yield Note(text, gate=start.release)
        if hop in route.to_previews(named) and not snapshot.upgrade.target.is_assumed:
            yield Finding(
                object=hop.end,
                summary="The route goes to a preview, which Red Hat does not support.",
                remedy=f"Stop at {hop.start} until {release_name(end.release)} is released, then save the graph again.",
                status="unknown",
                waivable=True,
                hop=hop.ends,
            )


def _has_data(snapshot: Snapshot) -> bool:
    """Red Hat's graph has none of OKD's releases."""
    return bool(snapshot.options[GRAPH_DATA]) and "okd" not in str(snapshot.upgrade.version)


def _judge(snapshot: Snapshot, updates: KnownUpdates, upgrade: Upgrade, route: Route) -> Iterator[Finding | Note]:
    version = updates.version
    if updates.has_graph and not route.is_known and not upgrade.target.covers(Version.find(version.requested)):
        yield _no_route(updates, upgrade, route)
        return
    stop, retrieved = upgrade.next_stop, version.condition("RetrievedUpdates")
    graph = snapshot.one(graph_data.graph_of(snapshot)) if _has_data(snapshot) else None
    # A conditional update is offered too. Its risks are for known_risk.
    is_offered = any(stop.covers(Version.find(name)) for name in (*version.offers, version.requested))
    if (
        graph
        and not updates.has_graph
        and not (is_offered and stop == upgrade.target)
        and (missing := graph_data.missing_release(graph, upgrade.target))
    ):
        yield missing
        if missing.status == "open" and stop == upgrade.target:
            return
    if is_offered:
        return
    service = managed.service_of(snapshot)
    if updates.has_graph and not (service.how_to_start and stop.covers(Version.parse(route.hops[0].end))):
        yield _first_hop(version, upgrade, route)
    elif graph and not updates.has_graph and (too_old := graph_data.too_old(graph, upgrade)):
        yield too_old
    elif service.how_to_start:
        yield _started_elsewhere(service, version, upgrade, route)
    elif retrieved.is_true:
        yield _not_in_channel(version, upgrade, route)
    elif retrieved and graph:
        yield Note(
            f"The cluster gets no offers from an update service, so start the update with {BY_IMAGE}. "
            f"First check that oc adm release info lists {upgrade.version} under Upgrades for that image."
        )
    elif retrieved:
        summary = f"The cluster gets no offers from an update service, so the update to {stop} cannot be checked."
        remedy = (
            f"Set spec.channel, or repair the connection to the update service. A disconnected cluster is updated with "
            f"{BY_IMAGE}: set {UPDATE_GRAPH} or {GRAPH_DATA} to check the release and its known risks, or add a waiver."
        )
        yield Finding(
            object=str(stop),
            summary=summary,
            evidence=[_channel(version), *retrieved.as_evidence()],
            changes=[],
            remedy=remedy,
            status="unknown",
            waivable=True,
        )


def _started_elsewhere(
    service: managed.Service, version: ClusterVersion, upgrade: Upgrade, route: Route
) -> Finding | Note:
    """HyperShift does not look at the offers, and Red Hat's service has a list of its own."""
    if version.condition("RetrievedUpdates").is_true:
        return replace(_not_in_channel(version, upgrade, route), effect="advice")
    where = (
        "OpenShift Cluster Manager lists the releases that it can take."
        if service.is_dedicated
        else "It needs none, since spec.release of its HostedCluster starts the update. To get them, set spec.channel "
        "of the HostedCluster."
    )
    return Note(f"The cluster gets no offers from an update service, so {upgrade.next_stop} was not checked. {where}")


def _no_route(updates: KnownUpdates, upgrade: Upgrade, route: Route) -> Finding:
    target, releases = str(upgrade.target), updates.graph.releases
    minors = dict.fromkeys((*upgrade.path[1:], upgrade.target.release))
    lacking = [release_name(minor) for minor in minors if not patches_of(minor, releases)]
    if lacking := [updates.start] if updates.start not in releases else lacking:
        summary = f"The update graph has nothing on {listing(lacking)}, so the route to {target} is not known."
        remedy = (
            "The graph may be old, or for another channel. "
            f"Save the graph again, and name the files in {UPDATE_GRAPH}: {route.command}"
        )
        return Finding(
            object=target,
            summary=summary,
            evidence=[_channel(updates.version)],
            changes=[],
            remedy=remedy,
            status="unknown",
            waivable=True,
        )
    if updates.withheld and not updates.offers:
        return Finding(
            object=target,
            summary=f"The cluster is offered no update from {updates.start}, which overrules the update graph.",
            evidence=[
                _channel(updates.version),
                f"The graph has updates to {listing(updates.withheld, 5)} in that channel.",
            ],
            remedy=(
                "If the cluster was read before those updates were published, as in an old gather, assess it as it is "
                "now. Otherwise they have been withdrawn, or the cluster's update service is out of date."
            ),
        )
    evidence = [f"For that minor release, the graph has {listing(patches_of(upgrade.target.release, releases))}."]
    remedy = (
        f"Go to {route.nearest_clean}, the nearest release with no risk that applies to this cluster."
        if route.nearest_clean
        else "Wait until such an update is published."
    )
    remedy += " If the graph is older than the release, save the graph again."
    return Finding(
        object=target,
        summary=f"The update graph has no way from {updates.start} to {target}.",
        evidence=evidence,
        changes=[],
        remedy=remedy,
    )


def _first_hop(version: ClusterVersion, upgrade: Upgrade, route: Route) -> Finding | Note:
    """The graph has a route, and the cluster is not offered its next minor release or its target."""
    hop, stop = route.hops[0], upgrade.next_stop
    if version.condition("RetrievedUpdates").is_true:
        finding = _not_in_channel(version, upgrade, route)
    elif stop.covers(Version.parse(hop.end)):
        image = f" The release's image is {hop.image}" if hop.image else ""
        start = Command.oc(
            f"To start the update to {hop.end}, run",
            "adm upgrade",
            (),
            "--allow-explicit-upgrade",
            f"--to-image={hop.image}",
        )
        text = f"The cluster gets no offers from an update service, so start the update with {BY_IMAGE}.{image}"
        return Note(text, start if hop.image else None)
    else:
        finding = Finding(
            object=str(stop), summary=f"The update graph has no risk-free update from {hop.start} straight to {stop}."
        )
    if stop.covers(Version.parse(hop.end)) or (hop.end not in version.offers and finding.evidence):
        return replace(finding, remedy="", commands=[Command.oc(*CHANGE_CHANNEL, hop.channel)])
    return replace(finding, remedy=f"First update to {hop.end}, as the route shows, then assess again.", commands=[])


def _channel(version: ClusterVersion) -> str:
    return f"The ClusterVersion has spec.channel: {version.channel or 'unset'}"


def _not_in_channel(version: ClusterVersion, upgrade: Upgrade, route: Route) -> Finding:
    stop, offers = upgrade.next_stop, version.offers
    summary = f"The update service does not offer {stop} to this cluster, in the channel that spec.channel names."
    evidence = [_channel(version), f"The cluster is offered {listing(offers) or 'no update'}."]
    minor = release_name(stop.release)
    finding = Finding(object=str(stop), summary=summary, evidence=evidence)
    if route.nearest_clean:
        remedy = f"Choose a release that is offered, such as {route.nearest_clean}."
    elif channel := _better_channel(version, stop):
        return replace(finding, commands=[Command.oc(*CHANGE_CHANNEL, channel)])
    elif upgrade.is_minor and (patches := patches_of(upgrade.version.release, version.available_updates)):
        remedy = f"First update to {patches[0]}, then assess again. A later patch may have an update to {minor}."
    else:
        remedy = "Wait until the update is offered, or choose a channel that has it."
    return replace(finding, remedy=remedy)


def _better_channel(version: ClusterVersion, stop: Version) -> str:
    """Where the present one ends before the release. The cluster takes only a channel that has its own release."""
    if (channels.last_release(version.channel) or stop.release) >= stop.release:
        return ""
    channel = channels.of_release(version.channel, stop.release)
    return channel if channel in (version.channels or [channel]) else ""


def _as_advice(finding: Finding | Note, upgrade: Upgrade) -> Finding | Note:
    """A cluster is sound without an update that nobody has asked for."""
    if isinstance(finding, Note) or finding.status != "open":
        return finding
    assumed = (
        f"No target was given, so {upgrade.target} was assumed. "
        "To assess another target, set remediation_target_version."
    )
    return replace(finding, evidence=[*finding.evidence, assumed], effect="advice")


RULE = TargetNotOffered()
