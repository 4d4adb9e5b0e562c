"""The route as report.json has it: each hop, with the work that must precede it."""

from collections.abc import Collection
from typing import get_args

from ..base.versions import Hop
from ..checks.route.route import Route, RouteHop
from ..checks.route.update_graph import UPDATE_GRAPH
from ..model.findings import LeadTime
from .entries import FindingEntry, HopEntry, NextStep

LEAD_TIMES = get_args(LeadTime)
MOST_NOTES = 8


def entries(
    route: Route | None, findings: list[FindingEntry], said: Collection[tuple[Hop, str]] = ()
) -> list[HopEntry]:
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
            "notes": _few([text for about, text in said if about.covers(hop.ends)]),
        }
        for hop, before in zip(route.hops, present, strict=False)
    ]


def _few(texts: list[str]) -> list[str]:
    more = len(texts) - MOST_NOTES
    return [*texts[:MOST_NOTES], f"The report has {more} more notes and findings of advice."] if more > 1 else texts


def _hop_of(finding: FindingEntry, hops: list[RouteHop]) -> RouteHop:
    """A gate's finding names the minor releases, a risk's the exact ones, and any other stops the first hop."""
    return next((hop for hop in hops if finding.hop and finding.hop.covers(hop.ends)), hops[0])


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
