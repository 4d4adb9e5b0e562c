"""All that is known of the updates on the way to the target, and what each would cost this cluster."""

from functools import cached_property
from typing import Any

from ...base.versions import Version, newness
from ...cluster import monitoring_stack
from ...cluster.kinds.cluster_version import VERSION, Offer, Risk, cluster_version
from ...cluster.kinds.nodes import NODES
from ...model.course import ROUTE_VARIABLE
from ...model.reads import Provided, Reads, Resource
from ...model.snapshot import Snapshot
from ...model.variables import by_name
from . import channels, risk_exposure, update_graph
from .route_search import Cost, Way, best_ways
from .update_graph import UPDATE_GRAPH, UpdateGraph

OPTIONS = {**by_name(ROUTE_VARIABLE), **update_graph.OPTION, **monitoring_stack.OPTION}
RESOURCES: tuple[Resource[Any], ...] = (VERSION, NODES, *risk_exposure.RESOURCES)
PERMISSIONS = monitoring_stack.PERMISSIONS


def architectures(snapshot: Snapshot) -> list[str]:
    """All of them, where nothing tells."""
    if stated := cluster_version(snapshot).architecture:
        return [stated]
    found = sorted({node.architecture for node in snapshot.items(NODES)} - {""})
    return ["multi"] if len(found) > 1 else found or ["amd64", "arm64", "multi", "ppc64le", "s390x"]


def architecture(snapshot: Snapshot) -> str:
    is_known = cluster_version(snapshot).architecture or not snapshot.failure(NODES)
    return architectures(snapshot)[0] if is_known else "amd64"


def _graph_of(snapshot: Snapshot) -> Provided[UpdateGraph]:
    return update_graph.read_of(snapshot, cluster_version(snapshot), architecture(snapshot))


def reads(snapshot: Snapshot) -> Reads:
    yield VERSION
    if not cluster_version(snapshot).architecture:
        yield NODES
    if snapshot.options.get(UPDATE_GRAPH):
        yield _graph_of(snapshot)
    yield from risk_exposure.reads(snapshot, KnownUpdates(snapshot).risks_ahead())


class KnownUpdates:
    """The cluster's own word on an update outranks the graph's."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self.version, upgrade = snapshot, cluster_version(snapshot), snapshot.upgrade
        self.start = str(upgrade.in_progress or upgrade.version)
        is_given = bool(snapshot.options.get(UPDATE_GRAPH))
        self.graph_failure = snapshot.failure(_graph_of(snapshot)) if is_given else ""
        self.has_graph = is_given and not self.graph_failure
        self.graph = snapshot.items(_graph_of(snapshot))[0] if self.has_graph else UpdateGraph({}, {}, [])
        # During an update the offers are not yet those of the release that comes next.
        offers = {} if upgrade.in_progress else self.version.offers
        within = (name for name in offers if (found := Version.find(name)) and found.release <= upgrade.target.release)
        self.offers = {name: offers[name] for name in within}
        self._applies: dict[Risk, bool | None] = {}

    @property
    def is_of_other_images(self) -> bool:
        """A saved graph does not say which architecture it is for."""
        own = next((past.image for past in self.version.history if past.version == self.start), "")
        digests = {image.partition("@")[2] for image in (own, self.graph.releases.get(self.start, Offer()).image)}
        return len(digests - {""}) == 2

    def release(self, name: str) -> Offer:
        listed = self.graph.releases.get(name, Offer())
        offered = self.offers.get(name, Offer(channels=self.version.channels if name == self.start else ()))
        # A release joins more channels as it ages. But the cluster takes only one that it lists for its own release.
        joined = (*offered.channels, *(listed.channels if name != self.start or not offered.channels else ()))
        return Offer(offered.image or listed.image, tuple(dict.fromkeys(joined)))

    def is_offered(self, start: str, end: str) -> bool:
        return start == self.start and end in self.offers

    def channels_with(self, start: str, end: str) -> set[str]:
        shared = {*self.release(start).channels} & {*self.release(end).channels}
        return shared | ({self.version.channel} - {""} if self.is_offered(start, end) else set())

    def _ends(self, start: str) -> list[str]:
        listed = self.graph.edges.get(start, {})
        if start != self.start or self._snapshot.upgrade.in_progress:
            return list(listed)
        # What the cluster's own channel should have, and does not offer, has been withdrawn since the graph was saved.
        is_told = self.version.condition("RetrievedUpdates").is_true
        elsewhere = (end for end in listed if not (is_told and self.version.channel in self.release(end).channels))
        return [*{*self.offers, *elsewhere}]

    @property
    def withheld(self) -> list[str]:
        """The graph's updates from the cluster's release that the cluster's own offers overrule."""
        return sorted(
            set(self.graph.edges.get(self.start, {})) - set(self._ends(self.start)), key=newness, reverse=True
        )

    def _verdict(self, start: str, end: str) -> bool | None:
        """Whether the cluster recommends the update, where it has made up its mind."""
        if not self.is_offered(start, end):
            return None
        conditional = self.version.conditional_updates.get(end)
        return {"True": True, "False": False}.get(conditional.recommended.status) if conditional else True

    def open_risks(self, start: str, end: str) -> list[Risk]:
        """Those that the cluster has not decided itself."""
        if self._verdict(start, end) is not None:
            return []
        if self.is_offered(start, end):
            return list(self.version.conditional_updates[end].risks.values())
        return [self.graph.risks[position] for position in self.graph.edges.get(start, {}).get(end, ())]

    def risks_ahead(self) -> list[Risk]:
        reached = best_ways(self.start, lambda here: dict.fromkeys(self._ends(here), Cost()), self._releases)
        return list(
            dict.fromkeys(r for here in reached for end in self._ends(here) for r in self.open_risks(here, end))
        )

    def applies(self, risk: Risk) -> bool | None:
        if risk not in self._applies:
            self._applies[risk] = risk_exposure.exposure(self._snapshot, risk).applies
        return self._applies[risk]

    def held_against(self, start: str, end: str) -> list[str]:
        """The names of the risks that apply."""
        if self._verdict(start, end) is False:
            return list(self.version.conditional_updates[end].held_against)
        return [risk.name for risk in self.open_risks(start, end) if self.applies(risk)]

    def cost(self, start: str, end: str) -> Cost:
        verdict = self._verdict(start, end)
        answers = {self.applies(risk) for risk in self.open_risks(start, end)}
        is_in_doubt = None in answers or (self.is_offered(start, end) and verdict is None and not answers)
        shared = self.channels_with(start, end)
        is_bold = bool(shared) and all(channels.is_bolder(channel, self.version.channel) for channel in shared)
        return Cost(int(verdict is False or True in answers), int(is_bold), 1, int(is_in_doubt))

    def onward(self, start: str) -> dict[str, Cost]:
        return {end: self.cost(start, end) for end in self._ends(start)}

    @property
    def _releases(self) -> list[str]:
        return [*self.graph.releases, *self.offers]

    @cached_property
    def ways(self) -> dict[str, Way]:
        return best_ways(self.start, self.onward, self._releases)
