"""The updates that exist: those in the update service's answer, and those that the cluster itself is offered."""

from typing import Any, NamedTuple

from ...base.versions import release_name
from ...cluster.kinds.cluster_version import ClusterVersion, Offer, Risk
from ...model import variables
from ...model.reads import Provided
from ...model.snapshot import Snapshot
from ...model.variables import Variable, by_name
from . import channels

UPDATE_GRAPH = "remediation_update_graph"
GRAPH_PATH = "/api/upgrades_info/v1/graph"
RED_HATS_SERVICE = f"https://api.openshift.com{GRAPH_PATH}"


class UpdateGraph(NamedTuple):
    releases: dict[str, Offer]
    edges: dict[str, dict[str, tuple[int, ...]]]
    """By the release that it leaves and then by the one that it reaches: the positions of its risks."""
    risks: list[Risk]


def is_url(source: str) -> bool:
    return "://" in source


def _sources(value: Any) -> list[str]:
    if not (sources := variables.paths(value)):
        raise ValueError("names no file and no URL")
    return [variables.url(source).geturl() if is_url(source) else source for source in sources]


OPTION = by_name(
    Variable(
        UPDATE_GRAPH,
        _sources,
        [],
        "The [update graph](disconnected.md#bring-the-update-graph): files, or the update service's URL",
        "files",
        files="update graph",
    )
)


def read_of(snapshot: Snapshot, version: ClusterVersion, architecture: str) -> Provided[UpdateGraph]:
    upgrade = snapshot.upgrade
    arguments = {
        "sources": snapshot.options[UPDATE_GRAPH],
        "channels": channels.to_ask(version.channel, upgrade),
        "architecture": architecture,
        "minors": [release_name(release) for release in (*upgrade.path, upgrade.target.release)],
    }
    return Provided("the update graph", UPDATE_GRAPH, arguments, UpdateGraph)
