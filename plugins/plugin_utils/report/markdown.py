"""report.md, for a ticket or a merge request."""

import re
from collections.abc import Iterable, Iterator

from ..base.text import printable
from . import counted, route, schedule_wording, wording
from .entries import ClusterEntry, FindingEntry, NextStep, Report

# With what makes a link, a mention, an emoji or a formula on the usual sites. An underscore within a word is inert.
MARKUP = re.compile(
    r"[\\`*{}\[\]<>|&#~$!@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= |$)", re.I
)


def _text(text: str) -> str:
    return MARKUP.sub(lambda match: f"\\{match[0]}", printable(text).strip())


def _code(lines: Iterable[str], language: str) -> str:
    body = "\n".join(map(printable, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}{language}\n{body}\n{fence}"


def _list(items: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- **{label}:** {_text(text)}" for label, text in items)


def _table(head: list[str], *rows: list[str]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def render(report: Report) -> str:
    clusters = report.clusters
    head = ["Rule", *(f"{_text(cluster.name)}: {wording.headline(cluster)}" for cluster in clusters)]
    blocks = [
        f"# {wording.overall_headline(report).upper()}",
        f"OpenShift upgrade report: {wording.tally(report)}. {wording.run(report)}.",
        _table(head, *([rule, *row] for rule, row in wording.grid(report).items())),
        *(block for cluster in clusters for block in _cluster(cluster)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _cluster(cluster: ClusterEntry) -> Iterator[str]:
    yield f"## {_text(cluster.name)}: {wording.headline(cluster).upper()}"
    yield _text(", ".join(filter(None, (wording.upgrade(cluster), cluster.server, cluster.id))))
    errors = (("Error", error) for error in cluster.errors)
    unrestored = (("Unrestored", wording.unrestored(entry)) for entry in cluster.unrestored)
    yield _list([*wording.standing(cluster), *errors, *unrestored, *wording.remarks(cluster)])
    if cluster.timeline:
        yield from ("### Timeline", _list(wording.timeline(cluster)))
    if cluster.route:
        yield from ("### Route", _list(route.lines(cluster)), *_steps(cluster.route_advice))
    for title, findings in wording.sections(cluster).items():
        yield f"### {title}"
        yield from (block for finding in findings for block in _finding(finding))
    for block in counted.of(cluster):
        yield from (f"### Advice: {block.rule}", _text(block.sentence), *map(_text, block.remedies))
        yield "\n".join(f"- {_text(line)}" for finding in block.findings for line in counted.lines(finding))
    yield "### Not checked" if cluster.not_checked else ""
    for entry in cluster.not_checked:
        yield f"#### {entry.summary}"
        yield _list(wording.unchecked(entry))
        yield _code([entry.command], "sh") if entry.command else ""
    if schedule := cluster.schedule:
        yield "### Schedule"
        yield _list(schedule_wording.in_full(schedule, cluster.verdict == "blocked"))
        yield _table(*([*map(_text, row)] for row in schedule_wording.table(schedule))) if schedule.pools else ""
    yield "### Next" if cluster.next else ""
    yield from _steps(cluster.next)


def _steps(steps: list[NextStep]) -> Iterator[str]:
    for step in steps:
        yield _text(step.text)
        yield _code([step.command], "sh") if step.command else ""


def _finding(finding: FindingEntry) -> Iterator[str]:
    yield f"#### {finding.rule}: {_text(finding.object)}"
    yield _list(wording.facts(finding))
    for change in finding.changes:
        yield f"**{wording.CHANGE_LABELS[change.status]}:** {_text(wording.change(change))}"
        yield _code(diff, "diff") if (diff := wording.diff(change)) else ""
    yield _code([finding.command], "sh") if finding.command else ""
    if finding.source:
        yield f"Source: <{finding.source}>"
