"""The sections of one cluster's report, in one list for all formats.

A section is made of blocks, and each format knows how to draw a block. One that is added to `SECTIONS` appears in HTML,
Markdown and the full summary, and in the short summary if it has `in_short`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..verdict.entries import ClusterEntry
from . import (
    change_request,
    git_changes,
    groups,
    hosted_clusters,
    overview_wording,
    route,
    schedule_wording,
    update_record,
    wording,
)
from .blocks import Block, Facts, Findings, Heading, Paragraph, Steps, Table

Labelled = Iterable[tuple[str, str]]


@dataclass(frozen=True)
class Section:
    name: str
    blocks: Callable[[ClusterEntry], Iterable[Block]]
    """Empty where the cluster's report does not have the section."""
    in_short: Callable[[ClusterEntry], Labelled] = lambda _: ()


def _list(title: str, lines: Labelled) -> Sequence[Block]:
    return [Heading(title), Facts(found)] if (found := list(lines)) else []


def _request(cluster: ClusterEntry) -> Iterator[Block]:
    if cluster.is_updated:
        return
    yield from (Facts(list(change_request.facts(cluster))), Heading("Changes before the update"))
    rows, more = change_request.changes(cluster)
    if rows:
        yield Table(["Change", "State", "How to back it out"], rows, long_columns=(0,))
    else:
        yield Paragraph("The collection changes nothing.")
    if more:
        yield Paragraph(f"The findings have {more} more changes.")


def _record(cluster: ClusterEntry) -> list[Block]:
    return [Facts(list(update_record.facts(cluster))), *update_record.tables(cluster)]


def _open_record(cluster: ClusterEntry) -> Iterator[Block]:
    """In a report that is not headed by the record."""
    if (log := cluster.update_record) and not cluster.is_updated:
        yield Heading("The record of the update" if log.finished else "The record so far")
        yield from _record(cluster)


def _next_update(cluster: ClusterEntry) -> Iterator[Block]:
    if cluster.is_updated:
        yield from (Heading(update_record.NEXT_UPDATE), Paragraph(update_record.outlook(cluster)))
        yield Findings(groups.of_the_next_update(cluster))


def _findings(cluster: ClusterEntry) -> Iterator[Block]:
    shown_above = groups.of_the_next_update(cluster)
    above = {finding.name for finding in shown_above}
    if len(cluster.findings) > len(shown_above):
        yield Heading("Other findings" if cluster.is_updated else "Findings")
    for title, findings in groups.by_effect(cluster).items():
        if others := [finding for finding in findings if finding.name not in above]:
            yield from (Heading(title, 3), Findings(others))
    for advice in groups.counted(cluster):
        yield from (Heading(f"Advice: {advice.rule}", 3), advice)
    if cluster.not_checked:
        yield Heading("Not checked", 3)
        yield from cluster.not_checked


def _in_git(cluster: ClusterEntry) -> Iterator[Block]:
    if rows := git_changes.rows(cluster):
        yield Heading("Changes in Git")
        yield Table(["Change", "State", "Applied by", "Component"], rows, long_columns=(0, 2, 3))


def _route(cluster: ClusterEntry) -> Iterator[Block]:
    if cluster.route and not cluster.is_updated:
        yield from (*_list("Route", route.lines(cluster)), Steps(cluster.route_advice))


def _route_in_short(cluster: ClusterEntry) -> Labelled:
    if cluster.route:
        doubt = "" if all(hop["confirmed"] for hop in cluster.route) else " It is not confirmed that this route exists."
        yield "Route", f"{route.in_short(cluster)}.{doubt}"


def _schedule(cluster: ClusterEntry) -> Iterator[Block]:
    if (schedule := cluster.schedule) and not cluster.is_updated:
        yield from _list("Schedule", schedule_wording.in_full(schedule, cluster.verdict == "blocked"))
        if schedule.pools:
            head, *rows = schedule_wording.table(schedule)
            yield Table(head, rows)


def _schedule_in_short(cluster: ClusterEntry) -> Labelled:
    if cluster.schedule and not cluster.running_update:
        yield "Schedule", schedule_wording.total(cluster.schedule, cluster.verdict == "blocked")
        yield from [("Schedule", schedule_wording.SINGLE_NODE)] * (cluster.schedule.topology == "single_node")


def _rules(cluster: ClusterEntry) -> Iterator[Block]:
    yield Heading("Rules")
    yield Facts([(outcome, ", ".join(rules)) for outcome, rules in wording.outcomes(cluster).items()])


SECTIONS = (
    Section("overview", lambda cluster: [Facts(lines)] if (lines := list(overview_wording.lines(cluster))) else []),
    # A report has just one of these two, which fills the rest of its first page.
    Section("request", _request),
    Section("record", lambda cluster: _record(cluster) if cluster.is_updated else []),
    Section("next", lambda cluster: [Heading("Next"), Steps(cluster.next)] if cluster.next else []),
    Section(
        "remarks", lambda cluster: _list("Remarks", route.without_its_notes(cluster, wording.all_remarks(cluster)))
    ),
    Section("next-update", _next_update),
    Section("record", _open_record),
    Section("findings", _findings, hosted_clusters.in_short),
    Section("gitops", _in_git),
    Section("new-and-gone", lambda cluster: _list("New and gone", wording.differences(cluster))),
    Section("timeline", lambda cluster: _list("Timeline", wording.timeline(cluster))),
    Section("steps", lambda cluster: _list("The steps of upgrade_control_plane", change_request.steps(cluster))),
    Section("route", _route, _route_in_short),
    Section("schedule", _schedule, _schedule_in_short),
    Section("rules", _rules),
)


def of(cluster: ClusterEntry, without: Sequence[str] = ()) -> list[tuple[str, list[Block]]]:
    """Those that the cluster's report has, by name."""
    wanted = (section for section in SECTIONS if section.name not in without)
    return [(section.name, blocks) for section in wanted if (blocks := list(section.blocks(cluster)))]


def in_short(cluster: ClusterEntry) -> list[tuple[str, str]]:
    return [line for section in SECTIONS for line in section.in_short(cluster)]
