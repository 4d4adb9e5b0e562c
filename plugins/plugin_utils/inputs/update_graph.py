"""The update service's JSON, from saved files or from the service that the user names."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from ..access.files import user_files
from ..base.errors import MALFORMED
from ..base.objects import Json, dig
from ..base.redaction import HIDDEN
from ..base.versions import Version, release_name
from ..checks.route.update_graph import GRAPH_PATH, UPDATE_GRAPH, UpdateGraph, is_url
from ..cluster.kinds.cluster_version import Offer, Risk, risk_of

MAX_MEGABYTES = 50
CHANNELS = "io.openshift.upgrades.graph.release.channels"


def located(source: str) -> str:
    """Raises ValueError, worded to follow the variable's value."""
    if is_url(source) and HIDDEN in source:
        raise ValueError(f"has {HIDDEN} in place of a credential, as a printed command does. Put the credential back")
    if is_url(source):
        return source
    _parsed(source, user_files.read_text(source, MAX_MEGABYTES))
    return str(Path(os.path.expanduser(source)).absolute())


def load(sources: list[str], channels: list[str], architecture: str, minors: list[str]) -> UpdateGraph:
    """All the sources as one graph, cut down to these minor releases. Raises ValueError, naming the variable."""
    try:
        graphs = [graph for source in sources for graph in _graphs(source, channels, architecture)]
    except ValueError as error:
        raise ValueError(f"{UPDATE_GRAPH} {error}") from None
    releases: dict[str, Offer] = {}
    for name, offer in (entry for graph in graphs for entry in graph.releases.items()):
        if release_name(Version.parse(name).release) in minors:
            known = releases.get(name, offer).channels
            releases[name] = offer._replace(channels=tuple(dict.fromkeys((*known, *offer.channels))))
    positions: dict[Risk, int] = {}
    edges: dict[str, dict[str, tuple[int, ...]]] = {}
    for graph in graphs:
        own = [positions.setdefault(risk, len(positions)) for risk in graph.risks]
        for start in graph.edges.keys() & releases.keys():
            ends = edges.setdefault(start, {})
            for end in graph.edges[start].keys() & releases.keys():
                # A risk that only the newer of two copies has must not be lost.
                ends[end] = tuple(sorted({*ends.get(end, ()), *(own[risk] for risk in graph.edges[start][end])}))
    return UpdateGraph(releases, edges, list(positions))


def _graphs(source: str, channels: list[str], architecture: str) -> Iterator[UpdateGraph]:
    if not is_url(source):
        yield _parsed(source, user_files.read_text(source, MAX_MEGABYTES))
        return
    from ..access import update_service  # Few runs need urllib's client, which is slow to load.

    url = urlsplit(source)
    given = dict(parse_qsl(url.query))
    for channel in [given["channel"]] if "channel" in given else channels:
        query = urlencode({"channel": channel, "arch": architecture} | given)
        address = url._replace(path=url.path.rstrip("/") or GRAPH_PATH, query=query).geturl()
        yield _parsed(update_service.shown(address), update_service.get(address, MAX_MEGABYTES), channel)


def _parsed(name: str, text: str, channel: str = "") -> UpdateGraph:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError(f"names {name}, which is not JSON") from None
    try:
        return _graph(document, channel)
    except MALFORMED:
        raise ValueError(f"names {name}, which lacks the valid `nodes` and `edges` of an update graph") from None


def _graph(document: Json, channel: str) -> UpdateGraph:
    names = [str(Version.parse(node["version"])) for node in document["nodes"]]
    releases = {name: _offer(node, channel) for name, node in zip(names, document["nodes"], strict=True)}
    by_position = dict(enumerate(names))
    edges: dict[str, dict[str, tuple[int, ...]]] = {}
    for start, end in document["edges"]:
        edges.setdefault(by_position[start], {})[by_position[end]] = ()
    positions: dict[Risk, int] = {}
    for group in document.get("conditionalEdges") or ():
        own = tuple(positions.setdefault(risk_of(risk), len(positions)) for risk in group["risks"])
        if not own:
            raise ValueError("A conditional edge has no risk.")
        for edge in group["edges"]:
            start, end = (str(Version.parse(edge[side])) for side in ("from", "to"))
            edges.setdefault(start, {})[end] = (*edges.get(start, {}).get(end, ()), *own)
    return UpdateGraph(releases, edges, list(positions))


def _offer(node: Json, channel: str) -> Offer:
    listed = str(dig(node, "metadata", CHANNELS, default="")).split(",")
    return Offer(str(node.get("payload") or ""), tuple(filter(None, map(str.strip, (*listed, channel)))))
