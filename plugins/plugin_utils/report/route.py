"""The route as the reports have it: each hop, with the work that must precede it."""

from collections.abc import Iterator
from typing import get_args

from ..base.objects import Json
from ..base.text import listing
from ..base.versions import Version, release_name
from ..checks.route.route import Hop, Route
from ..checks.route.update_graph import UPDATE_GRAPH
from ..model.findings import LeadTime
from .entries import ClusterEntry, FindingEntry, NextStep
from .schedule_wording import control_plane_only

LEAD_TIMES = get_args(LeadTime)
NAMED_OBJECTS = 4


def entries(route: Route | None, findings: list[FindingEntry]) -> list[Json]:
    """Not a dataclass, because one of its fields is `from`."""
    if not route:
        return []
    work = [found for found in findings if (found.blocking or found.is_in_doubt) and not found.not_checked]
    work.sort(key=lambda found: (not found.blocking, LEAD_TIMES.index(found.lead_time)))
    present = [route.channel, *(hop.channel for hop in route.hops)]
    return [
        {
            "from": hop.start,
            "to": hop.end,
            "channel": hop.channel,
            "changes_channel": hop.channel != before,
            "confirmed": hop.is_known,
            "image": hop.image or None,
            "risks": hop.risks,
            "avoids": hop.avoids,
            "work": [
                {"rule": found.rule, "object": found.object, "lead_time": found.lead_time if found.blocking else None}
                for found in work
                if _hop_of(found, route.hops) is hop
            ],
        }
        for hop, before in zip(route.hops, present, strict=False)
    ]


def _hop_of(finding: FindingEntry, hops: list[Hop]) -> Hop:
    """A gate's finding names the minor releases, a risk's the exact ones, and any other stops the first hop."""

    def names(hop: Hop) -> tuple[str, str]:
        return str(hop), " to ".join(release_name(Version.parse(end).release) for end in (hop.start, hop.end))

    return next((hop for hop in hops if finding.hop in names(hop)), hops[0])


def remarks(route: Route | None, target: str) -> list[NextStep]:
    if not route:
        return []
    said = []
    if route.nearest_clean:
        said.append(NextStep(f"The nearest release to {target} with no risk that applies is {route.nearest_clean}."))
    if route.command:
        how = f"For the exact route, run this on a connected machine, and name its files in {UPDATE_GRAPH}:"
        said.append(NextStep(how, route.command))
    return said


def in_order_of_work(cluster: ClusterEntry, findings: list[FindingEntry]) -> list[FindingEntry]:
    """The others keep their order, and come after."""
    work = [(item["rule"], item["object"]) for hop in cluster.route for item in hop["work"]]
    position = {key: index for index, key in enumerate(work)}
    return sorted(findings, key=lambda found: position.get((found.rule, found.object), len(work)))


def in_short(cluster: ClusterEntry) -> str:
    hops = [f"to {hop['to']} in the channel {hop['channel']}" for hop in cluster.route]
    return f"{cluster.route[0]['from']} {', then '.join(hops)}"


def lines(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    for number, hop in enumerate(cluster.route, 1):
        label = f"Hop {number}" if len(cluster.route) > 1 else "Route"
        yield from ((label, line) for line in (*_about(hop), *_work(hop)))
    if cluster.route and cluster.schedule:
        yield from (("Or", line) for line in control_plane_only(cluster.schedule))


def _about(hop: Json) -> Iterator[str]:
    channel = f"{'after a change to' if hop['changes_channel'] else 'in'} the channel {hop['channel']}"
    doubt = "" if hop["confirmed"] else " That this update exists is not confirmed."
    yield f"{hop['from']} to {hop['to']}, {channel}.{doubt}"
    if hop["avoids"]:
        risks = listing(dict.fromkeys(risk for names in hop["avoids"].values() for risk in names))
        yield f"It avoids the update to {listing(hop['avoids'], NAMED_OBJECTS)}, where a known risk applies: {risks}."


def _work(hop: Json) -> Iterator[str]:
    alike: dict[tuple[str, str], list[str]] = {}
    for item in hop["work"]:
        alike.setdefault((item["lead_time"], item["rule"]), []).append(item["object"])
    for (lead_time, rule), objects in alike.items():
        task = f"allow {lead_time} to fix" if lead_time else "find out about"
        yield f"Before this hop, {task} {listing(objects, NAMED_OBJECTS)} (found by the rule {rule})."
