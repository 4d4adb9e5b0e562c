"""Whether the update graph's data has a release, and a way to it.

The edges themselves are in the release images. So the data can show that there is no way, but never that there is one.
"""

from ...base.versions import Upgrade, Version, patches_of, release_name
from ...model.findings import Finding
from .graph_risks import Graph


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
