"""What a cluster is, in words."""

from collections.abc import Iterator

from ..base.text import count, first_line, listing
from ..base.versions import Version, release_name
from ..checks.overview.overview import Nodes, Overview, PastRelease
from ..verdict.entries import ClusterEntry

NAMED = 4
LONGEST_NAME = 50
PRUNED_AT = 50
"""The ClusterVersion of an older release keeps no more entries, and that of a newer one 100."""
PLATFORMS = {"None": "No platform integration", "BareMetal": "Bare metal", "VSphere": "vSphere"}
TOPOLOGIES = {
    "standard": "highly available",
    "compact": "compact",
    "two_node": "two-node control plane",
    "single_node": "single-node control plane",
    "hosted": "hosted control plane",
}
UNREAD = "Not read in this run."


def lines(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    """OpenShift 3 has no objects that tell more than its nodes."""
    if not (overview := cluster.overview):
        return
    if _is_openshift_4(cluster):
        missing = [name for name in ("platform", "topology", "network") if not getattr(overview, name)]
        known = [f"{said}."] if (said := ", ".join(_kind(overview))) else []
        yield "Platform", " ".join([*known, *([f"Not known: {', '.join(missing)}."] if missing else [])])
    yield "Nodes", _nodes(overview.nodes) if overview.nodes else UNREAD
    if _is_openshift_4(cluster):
        yield "Operators", _operators(cluster, overview)
        yield "History", _history(overview.history)
    yield "Newest patch", _patch(cluster, overview)


def in_short(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    """Two lines. They only add to the answer, so what is not known is left to the report."""
    if not (overview := cluster.overview):
        return
    facts = list(_kind(overview))
    for found, noun, number in (
        (overview.nodes, "node", overview.nodes.total if overview.nodes else 0),
        (overview.operators, "OLM operator", len(overview.operators.names) if overview.operators else 0),
    ):
        facts += ["at least " * (not found.is_complete) + count(number, noun)] if found and number else []
    if said := ", ".join(facts):
        yield "Overview", f"{said[0].upper()}{said[1:]}."
    if overview.newest_patch:
        yield "Overview", _patch(cluster, overview)


def _version(cluster: ClusterEntry) -> Version | None:
    return Version.find(cluster.version or "")


def _is_openshift_4(cluster: ClusterEntry) -> bool:
    return not (version := _version(cluster)) or version.release >= (4, 0)


def _short(name: str) -> str:
    return first_line(name, LONGEST_NAME)


def _kind(overview: Overview) -> Iterator[str]:
    if overview.platform:
        yield PLATFORMS.get(overview.platform, _short(overview.platform))
    if overview.topology:
        yield TOPOLOGIES[overview.topology]
    if overview.network:
        yield f"{_short(overview.network)} network"


def _nodes(nodes: Nodes) -> str:
    roles = [f"{number} {'with no role' if own == 'none' else _short(own)}" for own, number in nodes.by_role.items()]
    roles[NAMED:] = [f"{rest} others"] if (rest := sum(list(nodes.by_role.values())[NAMED:])) else []
    architectures = f" ({listing(nodes.architectures, NAMED)})" * bool(nodes.architectures)
    total = f"{nodes.total}{architectures}" if nodes.is_complete else f"At least {nodes.total}{architectures}"
    return f"{total}: {', '.join(roles)}." + f" Not ready: {nodes.not_ready}." * bool(nodes.not_ready)


def _operators(cluster: ClusterEntry, overview: Overview) -> str:
    if not (operators := overview.operators):
        return UNREAD
    has_olm_v1 = (version := _version(cluster)) and version.release >= (4, 18)
    olm = "OLM Classic" if has_olm_v1 else "OLM"
    if not operators.names:
        return f"None is installed through {olm}."
    number = f"{'' if operators.is_complete else 'At least '}{len(operators.names)}"
    part = "" if operators.is_complete else " Only a part of the ClusterServiceVersions could be read."
    return f"{number} installed through {olm}: {listing(map(_short, operators.names), NAMED)}.{part}"


def _history(history: list[PastRelease]) -> str:
    def told(past: PastRelease) -> str:
        remarks = ", ".join(filter(None, ((past.started or "")[:10], "not completed" * (not past.completed))))
        return _short(past.version or "an unknown version") + f" ({remarks})" * bool(remarks)

    if not history:
        return UNREAD
    *updates, first = history
    latest = ", ".join(map(told, updates[: NAMED - 1]))
    if len(history) >= PRUNED_AT:
        return f"At least {len(updates)} updates. The latest: {latest}."
    if not updates:
        return f"Installed as {told(first)}, and never updated."
    which = "The latest: " if len(updates) >= NAMED else "To " if len(updates) == 1 else "Newest first: "
    return f"Installed as {told(first)}, with {count(len(updates), 'update')} since. {which}{latest}."


def _patch(cluster: ClusterEntry, overview: Overview) -> str:
    if not (patch := overview.newest_patch):
        if not _is_openshift_4(cluster):
            return "Not known, because OpenShift 3 has no update service."
        return "Not known. This run saw no current offers to the cluster, and no update graph with its release."
    release = release_name(Version.parse(patch.version).release)
    channel = f"the channel {_short(overview.channel)}" if overview.channel else "the cluster's offers"
    place = channel if patch.source == "offers" else "the update graph"
    if patch.version == cluster.version:
        none = "is offered to this cluster in" if patch.source == "offers" and overview.channel else "is in"
        return f"No newer patch of {release} {none} {place}."
    return f"The newest patch of {release} in {place} is {patch.version}" + (
        ", which is not recommended here." if patch.is_conditional else "."
    )
