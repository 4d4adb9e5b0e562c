"""The route, in words."""

from collections.abc import Iterable, Iterator

from ..base.text import listing
from ..verdict.entries import ClusterEntry, HopEntry
from .groups import grouped
from .schedule_wording import control_plane_only

NAMED_OBJECTS = 4


def in_short(cluster: ClusterEntry) -> str:
    hops = [f"to {hop['to']} in the channel {hop['channel']}" for hop in cluster.route]
    return f"{cluster.route[0]['from']} {', then '.join(hops)}"


def lines(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    for number, hop in enumerate(cluster.route, 1):
        label = f"Hop {number}" if len(cluster.route) > 1 else "Route"
        yield from ((label, line) for line in (*_about(hop), *_work(hop, cluster), *hop.get("notes", ())))
    if cluster.route and cluster.schedule:
        yield from (("Or", line) for line in control_plane_only(cluster.schedule))


def without_its_notes(cluster: ClusterEntry, remarks: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """For a format that shows the whole route, where they stand beside their hops."""
    shown = set() if cluster.is_updated else {note for hop in cluster.route for note in hop.get("notes", ())}
    return [(label, text) for label, text in remarks if text not in shown]


def _about(hop: HopEntry) -> Iterator[str]:
    channel = f"{'after a change to' if hop['changes_channel'] else 'in'} the channel {hop['channel']}"
    doubt = "" if hop["confirmed"] else " That this update exists is not confirmed."
    yield f"{hop['from']} to {hop['to']}, {channel}.{doubt}"
    if hop["avoids"]:
        risks = listing(dict.fromkeys(risk for names in hop["avoids"].values() for risk in names))
        yield f"It avoids the update to {listing(hop['avoids'], NAMED_OBJECTS)}, where a known risk applies: {risks}."


def _work(hop: HopEntry, cluster: ClusterEntry) -> Iterator[str]:
    summaries = {(found.rule, found.object): found.summary for found in cluster.findings}
    for (lead_time, rule), items in grouped(hop["work"], lambda item: (item["lead_time"], item["rule"])).items():
        objects = listing(("the cluster" if i["object"] == "cluster" else i["object"] for i in items), NAMED_OBJECTS)
        task = f"allow {lead_time} to fix" if lead_time else "find out about"
        summary, *others = {summaries.get((rule, item["object"]), "") for item in items}
        yield f"Before this hop, {task} {objects} (found by the rule {rule}). {'' if others else summary}".rstrip()
