"""report.md, for a ticket or a merge request."""

from collections.abc import Iterator
from urllib.parse import quote

from ..base.text import listing
from ..verdict.entries import ClusterEntry, FindingEntry, NextStep, Report
from . import change_request, counted, fleet, route, schedule_wording, update_record, wording
from .markup import code, document, labelled, table, text


def render(report: Report) -> str:
    """Of one cluster."""
    (cluster,) = report.clusters
    kind = "Record of an OpenShift update" if cluster.is_updated else "Change request for an OpenShift upgrade"
    head = (f"# {text(cluster.name)}: {wording.title(cluster)}", f"{kind}. {wording.run(report)}.")
    return document([*head, *(_record(cluster, "##") if cluster.is_updated else _request(cluster)), *_details(cluster)])


def of_fleet(report: Report, rows: list[fleet.Row], steps: list[NextStep]) -> str:
    def cells(row: fleet.Row) -> list[str]:
        name = f"[{text(row.name)}](clusters/{quote(row.file)}.md)" if row.cluster else text(row.name)
        return [name, text(row.versions), row.state, text(" ".join(row.reasons))]

    clusters = [row.cluster for row in rows if row.cluster]
    common = [[text(fault), str(len(names)), text(listing(names, 5))] for fault, names in fleet.commonest(clusters)]
    blocks = [
        f"# Fleet: {fleet.tally([row.state for row in rows])}",
        f"{wording.run(report)}.",
        labelled(("Note", remark) for remark in fleet.remarks(clusters)),
        table(["Cluster", "Upgrade", "State", "Why"], *map(cells, rows)),
        *(["## The commonest blockers", table(["Blocker", "Clusters", "Which"], *common)] if common else []),
        *(["## Next", *_steps(steps)] if steps else []),
    ]
    return document(blocks)


def _request(cluster: ClusterEntry) -> Iterator[str]:
    yield labelled(change_request.facts(cluster))
    yield "## Changes before the update"
    rows, more = change_request.changes(cluster)
    cells = ([text(row.what), row.state, text(row.back_out)] for row in rows)
    yield table(["Change", "State", "How to back it out"], *cells) if rows else "The collection changes nothing."
    yield f"The findings have {more} more changes." if more else ""


def _record(cluster: ClusterEntry, level: str) -> Iterator[str]:
    yield labelled(update_record.facts(cluster))
    for found in update_record.tables(cluster):
        yield from (f"{level} {found.title}", table(found.head, *([*map(text, row)] for row in found.rows)))


def _details(cluster: ClusterEntry) -> Iterator[str]:
    if cluster.next:
        yield from ("## Next", *_steps(cluster.next))
    if remarks := labelled(wording.all_remarks(cluster)):
        yield from ("## Remarks", remarks)
    labels = wording.change_labels(cluster)
    if cluster.is_updated:
        yield from (f"## {update_record.NEXT_UPDATE}", update_record.outlook(cluster))
        yield from (block for finding in update_record.in_the_way(cluster) for block in _finding(finding, labels))
    elif cluster.update_record:
        yield from (f"## {update_record.heading(cluster)}", *_record(cluster, "###"))
    if update_record.has_other_findings(cluster):
        yield "## Other findings" if cluster.is_updated else "## Findings"
    for title, findings in update_record.other_sections(cluster).items():
        yield f"### {title}"
        yield from (block for finding in findings for block in _finding(finding, labels))
    for block in counted.of(cluster):
        yield from (f"### Advice: {block.rule}", text(block.sentence), *map(text, block.remedies))
        yield "\n".join(f"- {text(line)}" for finding in block.findings for line in counted.lines(finding))
    yield "### Not checked" if cluster.not_checked else ""
    for entry in cluster.not_checked:
        yield f"#### {entry.summary}"
        yield labelled(wording.unchecked(entry))
        yield code([entry.command], "sh") if entry.command else ""
    if differences := labelled(wording.differences(cluster)):
        yield from ("## New and gone", differences)
    if cluster.timeline:
        yield from ("## Timeline", labelled(wording.timeline(cluster)))
    if steps := labelled(change_request.steps(cluster)):
        yield from ("## The steps of upgrade_control_plane", steps)
    if cluster.route and not cluster.is_updated:
        yield from ("## Route", labelled(route.lines(cluster)), *_steps(cluster.route_advice))
    if (schedule := cluster.schedule) and not cluster.is_updated:
        yield "## Schedule"
        yield labelled(schedule_wording.in_full(schedule, cluster.verdict == "blocked"))
        yield table(*([*map(text, row)] for row in schedule_wording.table(schedule))) if schedule.pools else ""
    yield "## Rules"
    yield labelled((outcome, ", ".join(rules)) for outcome, rules in wording.outcomes(cluster).items())


def _steps(steps: list[NextStep]) -> Iterator[str]:
    for step in steps:
        yield text(step.text)
        yield code([step.command], "sh") if step.command else ""


def _finding(finding: FindingEntry, labels: dict[str, str]) -> Iterator[str]:
    yield f"#### {finding.rule}: {text(finding.object)}"
    steps = wording.to_do(finding)
    yield labelled([*wording.facts(finding), *(("To do", step.text) for step in steps[:1])])
    yield from (code([step.command], "sh") for step in steps[:1] if step.command)
    yield from _steps(steps[1:])
    for change in finding.changes:
        yield f"**{labels[change.status]}:** {text(wording.change(change))}. {text(change.back_out)}"
        yield code(diff, "diff") if (diff := wording.diff(change)) else ""
    yield code([finding.command], "sh") if finding.command else ""
    yield from (f"{label}: <{url}>" for label, url in wording.links(finding))
