"""The report as the administrator reads it on the terminal."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from ..base.text import count, listing, printable
from ..model.playbooks import Playbook
from . import counted, route, schedule_wording, update_wording, wording
from .entries import ClusterEntry, FindingEntry, NotCheckedEntry, Report

WIDTH = 116
# Of one finding. A diagnosis is a chain of up to 15 lines with the cause last, and a few remarks may follow.
FIRST_EVIDENCE, LAST_EVIDENCE = 6, 18
GROUP_EVIDENCE = 12
"""Once so many lines are shown, each further finding with the same summary adds only its last."""
NAMED_RULES = 5


def of_run(report: Report, playbook: Playbook, path: str) -> str:
    clusters = report.clusters
    lines = ["\n\n".join(render(cluster, playbook) for cluster in clusters)]
    if len(clusters) > 1:
        lines += ["", f"Fleet: {wording.tally(report)}"]
        lines += _fleet(clusters)
    if path:
        lines.append(printable(f"  Report:     {path}, and .html, .md and .xml"))
    if report.plan and report.plan.path:
        lines.append(printable(f"  Plan:       {report.plan.path}, with the changes that need no further approval"))
    return "\n".join(lines)


def _fleet(clusters: list[ClusterEntry]) -> Iterator[str]:
    names = max(len(cluster.name) for cluster in clusters)
    words = max(len(wording.headline(cluster)) for cluster in clusters)
    for cluster in clusters:
        state = update_wording.brief(update) if (update := cluster.running_update) else wording.upgrade(cluster)
        yield printable(f"  {cluster.name:<{names}}  {wording.headline(cluster):<{words}}  {state}")


def render(cluster: ClusterEntry, playbook: Playbook) -> str:
    where = f" ({cluster.server}), {wording.upgrade(cluster)}" if cluster.server else ""
    lines = [printable(f"Cluster {cluster.name}{where}: {wording.headline(cluster).upper()}")]
    lines += _fields(wording.standing(cluster))
    lines += _fields(route.lines(cluster))
    for step in cluster.route_advice:
        lines += [*_field("", step.text), *_command(step.command)]
    explained = set()
    shown = route.in_order_of_work(cluster, wording.shown_singly(cluster))
    later = [finding for finding in shown if wording.section_of(finding) == "later" and not finding.changes]
    for alike in _grouped([finding for finding in shown if finding not in later]):
        lines += ["", *_findings(alike, explain=alike[0].rule not in explained)]
        explained.add(alike[0].rule)
    for entry in cluster.not_checked:
        lines += ["", *_not_checked(entry)]
    if cluster.schedule and not cluster.running_update:
        lines += ["", *_fields(schedule_wording.brief(cluster.schedule, cluster.verdict == "blocked"))]
    fields = [("Advice", f"{block.sentence} The report lists them ({block.rule}).") for block in counted.of(cluster)]
    fields += [("Later", _later(alike)) for alike in _grouped(later)]
    fields += [("Unrestored", wording.unrestored(entry)) for entry in cluster.unrestored]
    fields += wording.remarks(cluster)
    # A playbook ends by failing with its errors, right below.
    fields += [] if playbook.concludes else [("Error", error) for error in cluster.errors]
    if cluster.server:
        by_state: dict[str, list[str]] = {}
        for rule, state in cluster.rules.items():
            by_state.setdefault(state.replace("_", " "), []).append(rule)
        fields.append(("Rules", "; ".join(_tally(state, rules) for state, rules in sorted(by_state.items()))))
    lines += ["", *(line for label, text in fields for line in _field(label, text))]
    for index, step in enumerate(cluster.next):
        lines += _field("" if index else "Next", step.text)
        lines += _command(step.command)
    return "\n".join(lines)


def _later(alike: list[FindingEntry]) -> str:
    first, objects = alike[0], listing((finding.object for finding in alike), 4)
    return f"{first.summary} That {wording.effect(first)} ({first.rule}: {objects})."


def _not_checked(entry: NotCheckedEntry) -> Iterator[str]:
    yield f"[not checked] {entry.summary}"
    yield from _fields(wording.unchecked(entry))
    yield from _command(entry.command)


def _command(command: str | None) -> list[str]:
    """On one line, so that it can be pasted."""
    return [printable(" " * 14 + command)] if command else []


def _tally(state: str, rules: list[str]) -> str:
    is_routine = state != "found" and len(rules) > NAMED_RULES
    return f"{state}: {len(rules) if is_routine else ', '.join(rules)}"


def _grouped(findings: list[FindingEntry]) -> list[list[FindingEntry]]:
    """The same driver on many nodes, or a blind spot that two rules share, is shown once."""
    groups: dict[tuple[str, ...], list[FindingEntry]] = {}
    for finding in findings:
        groups.setdefault((finding.status, finding.summary, finding.remedy, wording.effect(finding)), []).append(
            finding
        )
    return list(groups.values())


def _findings(alike: list[FindingEntry], explain: bool) -> Iterator[str]:
    first = alike[0]
    rules, objects = (
        listing(dict.fromkeys(getattr(finding, key) for finding in alike), 4) for key in ("rule", "object")
    )
    effect = f" ({wording.effect(first)})" if first.status == "open" else ""
    yield printable(f"[{first.status}] {rules}: {objects}{effect}")
    yield from _field("Found", first.summary)
    if explain:
        yield from _field("Why", f"{first.impact} See {first.source}" if first.source else first.impact)
    yield from _fields(("Evidence", line) for line in _evidence(alike))
    for status, text in dict.fromkeys((c.status, wording.change(c)) for f in alike for c in f.changes):
        yield from _field(wording.CHANGE_LABELS[status], text)
    for entry, caution in _approvals(alike).items():
        yield from _field("Approve", entry)
        if caution:
            yield from _field("  Caution", caution)
    for finding in alike:
        if finding.manifest and finding.status == "open":
            yield from _field("Manifest", f"{finding.manifest.path}, beside the report")
    if first.remedy:
        yield from _field("To do", first.remedy)


def _evidence(alike: list[FindingEntry]) -> list[str]:
    """No line is shortened, and no finding loses its last lines, which name the cause."""
    shown: list[str] = []
    abridged = []
    for finding in alike:
        new = [line for line in dict.fromkeys(finding.evidence) if line not in shown]
        if len(shown) >= GROUP_EVIDENCE:
            abridged += [(finding.object, new[-1])] if new else []
        elif (hidden := len(new) - FIRST_EVIDENCE - LAST_EVIDENCE) > 1:
            shown += [*new[:FIRST_EVIDENCE], f"({hidden} more in report.json)", *new[-LAST_EVIDENCE:]]
        else:
            shown += new
    shown += [f"For {subject}, the evidence ends: {line}" for subject, line in abridged[:GROUP_EVIDENCE]]
    if abridged:
        shown.append(f"(report.json has all the evidence for {count(len(abridged), 'more finding')})")
    return shown


def _approvals(findings: list[FindingEntry]) -> dict[str, str]:
    return {approval.entry: approval.caution for finding in findings for approval in finding.approvals}


def _fields(labelled: Iterable[tuple[str, str]]) -> Iterator[str]:
    """A label that repeats is printed once."""
    for label, lines in groupby(labelled, itemgetter(0)):
        for index, (_, text) in enumerate(lines):
            yield from _field("" if index else label, text)


def _field(label: str, text: str) -> list[str]:
    head = f"  {label + ':' if label else '':<12}"
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=head,
        subsequent_indent=" " * 16,
        break_long_words=False,
        break_on_hyphens=False,
    )
