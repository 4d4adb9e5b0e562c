"""The releases that the cluster goes through on its way to the target."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import pairwise
from urllib.parse import urlencode

from ...base.command_lines import command_line
from ...base.versions import Hop, Upgrade, Version, newness, patches_of, release_name
from ...cluster.kinds.cluster_version import VERSION
from ...model.course import CONTROL_PLANE_ONLY, ROUTE, stops_ahead
from ...model.snapshot import Snapshot
from . import channels, known_updates
from .known_updates import KnownUpdates
from .route_search import best_end, nearest_clean
from .update_graph import RED_HATS_SERVICE


@dataclass(frozen=True)
class RouteHop:
    start: str
    end: str
    """Only the minor release, where the patch is not known."""
    channel: str
    is_known: bool = False
    """The graph or the cluster's offers have this very update."""
    image: str = ""
    risks: list[str] = field(default_factory=list)
    """Those that apply to the cluster."""
    avoids: dict[str, list[str]] = field(default_factory=dict)
    """The newer releases that were passed over, each with its risks that apply."""

    @property
    def ends(self) -> Hop:
        return Hop.between(self.start, self.end)


@dataclass(frozen=True)
class Route:
    hops: list[RouteHop]
    channel: str
    """The cluster's, as it is now."""
    nearest_clean: str = ""
    """Where the target has a risk or cannot be reached."""
    command: str = ""
    """It saves the graph, where that would tell more."""

    @property
    def is_known(self) -> bool:
        return all(hop.is_known for hop in self.hops)

    def to_previews(self, named: Collection[str]) -> list[RouteHop]:
        """The hops that lead to a preview for which neither the cluster's channel nor the user has asked."""
        bold = (hop for hop in self.hops if channels.is_bolder(hop.channel, self.channel))
        return [hop for hop in bold if hop.ends.end.is_preview and hop.end not in named]


def lies_ahead(upgrade: Upgrade) -> bool:
    present = upgrade.in_progress or upgrade.version
    return present.release >= (4, 0) and not upgrade.target.covers(present) and not upgrade.target.precedes(present)


def planned(snapshot: Snapshot) -> Route | None:
    """From what the selected rules have read."""
    if snapshot.failure(VERSION) or not lies_ahead(snapshot.upgrade):
        return None
    route = route_of(snapshot, updates := KnownUpdates(snapshot))
    eus = channels.for_control_plane_only(route.channel, updates.version.channels, snapshot.upgrade)
    if eus and snapshot.options.get(CONTROL_PLANE_ONLY):
        return replace(route, hops=[replace(hop, channel=eus) for hop in route.hops])
    return route


def route_of(snapshot: Snapshot, updates: KnownUpdates) -> Route:
    upgrade, own = snapshot.upgrade, updates.version.channel
    if named := _named_stops(snapshot):
        return _named_route(updates, (updates.start, *named))
    end = best_end(updates.ways, upgrade.target)
    known = updates.ways[end].stops if end else _first_stops(updates, upgrade)
    hops = _known_hops(updates, known, is_last_fixed=bool(end) and upgrade.target.patch is not None)
    if not end:
        rest = upgrade.hops_from(Version.parse(known[-1]))
        hops += [RouteHop(str(hop.start), str(hop.end), channels.leading_to(own, hop.end.release)) for hop in rest]
    is_clean = bool(end) and updates.ways[end].cost.is_clean
    command = "" if end else _saving_command(snapshot, updates)
    return Route(hops, own, "" if is_clean else nearest_clean(updates.ways, upgrade.target), command)


def _named_stops(snapshot: Snapshot) -> list[str]:
    """Those of `remediation_route` that lie between the cluster and its target."""
    upgrade = snapshot.upgrade
    ahead = stops_ahead(snapshot.options.get(ROUTE) or [], upgrade.in_progress or upgrade.version)
    return [str(stop) for stop in ahead if not upgrade.target.precedes(stop)]


def _named_route(updates: KnownUpdates, stops: tuple[str, ...]) -> Route:
    hops = [
        replace(hop, avoids={}, is_known=hop.end in updates.onward(hop.start))
        for hop in _known_hops(updates, stops, is_last_fixed=True)
    ]
    is_clean = all(hop.is_known and not hop.risks for hop in hops)
    nearest = "" if is_clean or len(hops) > 1 else nearest_clean(updates.ways, Version.parse(stops[-1]))
    return Route(hops, updates.version.channel, nearest)


def _first_stops(updates: KnownUpdates, upgrade: Upgrade) -> tuple[str, ...]:
    """As far as the cluster's offers go, where no way leads to the target."""
    if updates.has_graph:
        return (updates.start,)
    end = best_end(updates.ways, upgrade.next_stop)
    reaches = (channels.last_release(updates.version.channel) or (0, 0)) >= upgrade.next_stop.release
    if reaches and upgrade.is_minor and not patches_of(upgrade.next_stop.release, updates.offers):
        # The channel has the next minor release, so this patch is too old for it.
        end = nearest_clean(updates.ways, Version.parse(release_name(upgrade.start)))
    return (updates.start, end) if end else (updates.start,)


def _known_hops(updates: KnownUpdates, stops: tuple[str, ...], is_last_fixed: bool) -> list[RouteHop]:
    own, legs = updates.version.channel, list(pairwise(stops))
    shared = [updates.channels_with(*leg) for leg in legs]
    of_all_hops = set.intersection(*shared) if shared else set()
    return [
        RouteHop(
            start,
            end,
            channels.best(own, having or [channels.leading_to(own, Version.parse(end).release)], of_all_hops),
            is_known=True,
            image=updates.release(end).image,
            risks=updates.held_against(start, end),
            avoids=_passed_over(updates, start, end, stops[-1], is_last_fixed),
        )
        for (start, end), having in zip(legs, shared, strict=True)
    ]


def _passed_over(updates: KnownUpdates, start: str, end: str, last: str, is_last_fixed: bool) -> dict[str, list[str]]:
    """The risky updates that would have gone further than this hop does."""
    if end == last and is_last_fixed:
        return {}
    minor, onward = Version.parse(end).release, updates.onward(start)
    further = (name for name in patches_of(minor, onward) if newness(name) > newness(end))
    candidates = [*([last] if last in onward and last != end else []), *further]
    within = (name for name in candidates if not is_last_fixed or newness(name) <= newness(last))
    return {name: updates.held_against(start, name) for name in within if onward[name].exposed}


def _saving_command(snapshot: Snapshot, updates: KnownUpdates) -> str:
    service = updates.version.upstream or RED_HATS_SERVICE
    words = ["curl", "-fsS", "-H", "Accept: application/json"]
    for channel in channels.to_ask(updates.version.channel, snapshot.upgrade):
        query = urlencode({"channel": channel, "arch": known_updates.architecture(snapshot)})
        words += ["-o", f"graph-{channel.replace('/', '-')}.json", f"{service}?{query}"]
    return command_line(words)
