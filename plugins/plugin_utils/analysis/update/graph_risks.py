"""What the update graph's data says of one update, with no update service and no Prometheus to ask."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...base.objects import age
from ...base.text import count, first_line, listing
from ...base.versions import Release, release_name
from ...model.findings import Finding, Note
from ...model.reads import GraphData, Reads
from ...model.rule import Option
from ...model.snapshot import Snapshot
from ...model.variables import text
from ..kinds.cluster_version import cluster_version
from ..kinds.nodes import NODES

GRAPH_DATA = "remediation_graph_data"
OPTION = {GRAPH_DATA: Option(text, "", files="graph data")}
SUMMARIES = {
    "Always": "The risk applies to every cluster that makes this update.",
    "Dropped": "The update has been taken out of the graph.",
}


class GraphRisk(NamedTuple):
    target: str
    architecture: str
    sources: str
    """A regular expression."""
    kind: str
    query: str
    name: str
    message: str
    url: str
    fixed_in: str


class Graph(NamedTuple):
    risks: list[GraphRisk]
    releases: list[str]
    """Those that are in a channel. Empty in a copy that has no channels."""
    oldest_sources: dict[str, str]
    """By minor release: the oldest patch of the one before that it is built to update from."""
    changed: str


def reads(snapshot: Snapshot) -> Reads:
    yield graph_of(snapshot)
    if not cluster_version(snapshot).architecture:
        yield NODES


def graph_of(snapshot: Snapshot) -> GraphData[Graph]:
    return GraphData("the graph data", snapshot.options[GRAPH_DATA], Graph)


def _architectures(snapshot: Snapshot) -> list[str]:
    if stated := cluster_version(snapshot).architecture:
        return [stated]
    found = sorted({node.architecture for node in snapshot.items(NODES)} - {""})
    return ["multi"] if len(found) > 1 else found or ["amd64", "arm64", "multi", "ppc64le", "s390x"]


def _order(version: str) -> tuple[int, ...]:
    """Empty for a pre-release."""
    return tuple(map(int, version.split("."))) if re.fullmatch(r"\d{1,4}(\.\d{1,4}){2}", version) else ()


def judge(snapshot: Snapshot, release: Release, exact: str, evaluated: set[str]) -> Iterator[Finding | Note]:
    """`exact` is the target, if it is one patch of the release. The cluster has evaluated the named risks."""
    (data,) = snapshot.items(graph_of(snapshot))
    source, architectures = str(snapshot.upgrade.in_progress or snapshot.upgrade.version), _architectures(snapshot)
    days = max(0, age(data.changed, snapshot.time).days)
    yield Note(f"The graph data is {count(days, 'day')} old: its files last changed on {data.changed[:10]}.")
    risks = [
        risk
        for risk in data.risks
        if any(risk.architecture in ("", a) and re.search(risk.sources, f"{source}+{a}") for a in architectures)
    ]
    named = release_name(release)
    if not any(risk.target.startswith(f"{named}.") for risk in data.risks):
        summary = f"The graph data has nothing on {named}, and may be older than it."
        yield Finding(named, summary, remedy="Get a newer copy.", status="unknown", waivable=True)
    elif not exact:
        risky = sorted({risk.target for risk in risks if _order(risk.target)[:2] == release}, key=_order, reverse=True)
        if risky:
            summary = f"The graph data has risks from {source} to {count(len(risky), 'release')} of {named}."
            remedy = "Set remediation_target_version to the exact release of the next hop."
            yield Finding(named, summary, [listing(risky)], [], remedy, "unknown", waivable=True)
    where = f"From {source} on {listing(architectures)}"
    yield from (_finding(r, data.risks, where) for r in risks if r.target == exact and r.name not in evaluated)


def _finding(risk: GraphRisk, everything: list[GraphRisk], where: str) -> Finding:
    target, name = risk.target, risk.name
    # Only the file of a release's last affected patch says where the fix is.
    fixes = {other.fixed_in for other in everything if other is risk or (name and other.name == name)}
    later = sorted((fix for fix in fixes if _order(fix) and _order(fix) > _order(target)), key=_order)
    fixed = risk.fixed_in or next(iter(later), "")
    evidence = [f"{where}: {first_line(' '.join(risk.message.split()), 1000)} {risk.url}".strip(": ")]
    evidence += [f"It applies where this is 1: {' '.join(risk.query.split())}"] if risk.query else []
    remedy = f"It is first fixed in {fixed}." if fixed else "The data names no release that fixes it."
    remedy += " Choose another target, or accept it with a waiver."
    subject = f"{target}/{name}" if name else target
    risks = (name,) if name else ()
    if risk.kind in SUMMARIES:
        return Finding(subject, SUMMARIES[risk.kind], evidence, [], remedy, risks=risks)
    summary = "The risk may apply. Only the cluster's monitoring can tell."
    return Finding(subject, summary, evidence, [], remedy, "unknown", waivable=True, risks=risks)
