"""What the update graph's data says of a release and of one update, with no update service to ask.

The edges themselves are in the release images. So the data can show that there is no way, but never that there is one.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...base.objects import age
from ...base.text import count, listing
from ...base.versions import Upgrade, Version, newness, patches_of, release_name
from ...cluster.kinds.cluster_version import Risk
from ...model.findings import Finding, Note
from ...model.reads import Provided
from ...model.snapshot import Snapshot
from ...model.variables import Variable, by_name, text
from . import risk_exposure
from .known_updates import architectures
from .route import RouteHop

GRAPH_DATA = "remediation_graph_data"
OPTION = by_name(
    Variable(
        GRAPH_DATA,
        text,
        "",
        "A copy of [the graph data](disconnected.md#bring-the-graph-data)",
        "files",
        files="graph data",
    )
)


class GraphRisk(NamedTuple):
    target: str
    architecture: str
    sources: str
    """A regular expression."""
    risk: Risk
    """One with no matching rule takes the update out of the graph."""
    fixed_in: str


class Graph(NamedTuple):
    risks: list[GraphRisk]
    releases: list[str]
    """Those that are in a channel. Empty in a copy that has no channels."""
    oldest_sources: dict[str, str]
    """By minor release: the oldest patch of the one before that it is built to update from."""
    changed: str


def graph_of(snapshot: Snapshot) -> Provided[Graph]:
    return Provided("the graph data", GRAPH_DATA, {"path": snapshot.options[GRAPH_DATA]}, Graph)


def _without_previews(names: Iterable[str]) -> list[str]:
    return [name for name in names if (version := Version.find(name)) and version.is_plain]


def _from(snapshot: Snapshot, start: str) -> list[GraphRisk]:
    """Of a start that is only a minor release, its newest patch is taken, as the route would take it."""
    (data,) = snapshot.items(graph_of(snapshot))
    source, own = start if Version.parse(start).patch is not None else f"{start}.999", architectures(snapshot)
    return [
        entry
        for entry in data.risks
        if any(entry.architecture in ("", name) and re.search(entry.sources, f"{source}+{name}") for name in own)
    ]


def on(snapshot: Snapshot, hop: RouteHop) -> list[GraphRisk]:
    return [entry for entry in _from(snapshot, hop.start) if entry.target == hop.end]


def judge(snapshot: Snapshot, hop: RouteHop, judged: set[str]) -> Iterator[Finding | Note]:
    """The named risks are left out."""
    (data,) = snapshot.items(graph_of(snapshot))
    days, end = max(0, age(data.changed, snapshot.time).days), Version.parse(hop.end)
    is_first = hop.start == str(snapshot.upgrade.in_progress or snapshot.upgrade.version)
    named = release_name(end.release)
    if is_first:
        yield Note(f"The graph data is {count(days, 'day')} old: its files last changed on {data.changed[:10]}.")
    if is_first and not any(entry.target.startswith(f"{named}.") for entry in data.risks):
        summary = f"The graph data has nothing on {named}, and may be older than that release."
        yield Finding(
            object=named,
            summary=summary,
            remedy="Get a newer copy of cincinnati-graph-data.",
            status="unknown",
            waivable=True,
        )
    elif is_first and end.patch is None:
        targets = _without_previews(entry.target for entry in _from(snapshot, hop.start))
        if risky := patches_of(end.release, targets):
            summary = f"The graph data has risks from {hop.start} to {count(len(risky), 'release')} of {named}."
            remedy = "Set remediation_target_version to the exact release of the next update."
            yield Finding(
                object=named,
                summary=summary,
                evidence=[listing(risky)],
                changes=[],
                remedy=remedy,
                status="unknown",
                waivable=True,
            )
    where = f"For an update from {hop.start} on {listing(architectures(snapshot))}"
    for entry in (entry for entry in on(snapshot, hop) if entry.risk.name not in judged):
        yield from risk_exposure.findings_of(snapshot, entry.risk, hop.end, where, _remedy(entry, data.risks))


def _remedy(entry: GraphRisk, everything: list[GraphRisk]) -> str:
    name = entry.risk.name
    # Only the file of a release's last affected patch says where the fix is.
    fixes = {other.fixed_in for other in everything if other is entry or (name and other.risk.name == name)}
    later = sorted((fix for fix in _without_previews(fixes) if newness(fix) > newness(entry.target)), key=newness)
    fixed = entry.fixed_in or next(iter(later), "")
    where = f"The risk is first fixed in {fixed}." if fixed else "The graph data names no release that fixes the risk."
    return f"{where} {risk_exposure.ACCEPT}"


def missing_release(graph: Graph, target: Version) -> Finding | None:
    known = patches_of(target.release, graph.releases or _mentioned(graph))
    minor, name = release_name(target.release), str(target)
    newest = (
        f"The newest release of {minor} in the graph data is {known[0]}."
        if known
        else f"The graph data has no release of {minor}."
    )
    evidence = [f"{newest} The data's files last changed on {graph.changed[:10]}."]
    if graph.releases:
        if any(target.covers(Version.find(release)) for release in known):
            return None
        remedy = "Check remediation_target_version. If the release is newer than the graph data, get a newer copy."
        return Finding(
            object=name,
            summary=f"There is no release {name} in any channel of the graph data.",
            evidence=evidence,
            changes=[],
            remedy=remedy,
        )
    # Where the data has nothing on the minor release, known_risk says so.
    if not known or not Version.parse(known[0]).precedes(target):
        return None
    summary = f"The graph data cannot show that {name} exists, because this copy has no folder `channels`."
    remedy = "Get a full copy of cincinnati-graph-data. If you know that the release exists, add a waiver."
    return Finding(
        object=name, summary=summary, evidence=evidence, changes=[], remedy=remedy, status="unknown", waivable=True
    )


def _mentioned(graph: Graph) -> set[str]:
    return {name for risk in graph.risks for name in (risk.target, risk.fixed_in)}


def too_old(graph: Graph, upgrade: Upgrade) -> Finding | None:
    """The cluster's patch is older than the next minor release is built for."""
    version, stop = upgrade.version, upgrade.next_stop
    minor = release_name(stop.release)
    oldest = Version.find(graph.oldest_sources.get(minor, ""))
    if not (upgrade.is_minor and oldest and oldest.release == version.release and version.precedes(oldest)):
        return None
    evidence = [f"build-suggestions/{minor}.yaml in the graph data has minor_min: {oldest}"]
    summary = f"Red Hat builds {minor} to be updated from {oldest} or later, and the cluster runs {version}."
    remedy = f"First update to {oldest} or a later patch of {release_name(version.release)}, then assess again."
    return Finding(object=str(stop), summary=summary, evidence=evidence, changes=[], remedy=remedy)
