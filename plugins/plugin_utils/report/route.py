"""The route, in words."""

from collections.abc import Iterator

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
        yield from ((label, line) for line in (*_about(hop), *_work(hop)))
    if cluster.route and cluster.schedule:
        yield from (("Or", line) for line in control_plane_only(cluster.schedule))


def _about(hop: HopEntry) -> Iterator[str]:
    channel = f"{'after a change to' if hop['changes_channel'] else 'in'} the channel {hop['channel']}"
    doubt = "" if hop["confirmed"] else " That this update exists is not confirmed."
    yield f"{hop['from']} to {hop['to']}, {channel}.{doubt}"
    if hop["avoids"]:
        risks = listing(dict.fromkeys(risk for names in hop["avoids"].values() for risk in names))
        yield f"It avoids the update to {listing(hop['avoids'], NAMED_OBJECTS)}, where a known risk applies: {risks}."


def _work(hop: HopEntry) -> Iterator[str]:
    for (lead_time, rule), items in grouped(hop["work"], lambda item: (item["lead_time"], item["rule"])).items():
        objects = [item["object"] for item in items]
        task = f"allow {lead_time} to fix" if lead_time else "find out about"
        yield f"Before this hop, {task} {listing(objects, NAMED_OBJECTS)} (found by the rule {rule})."
