"""The summary on the terminal: the answer first, and no more than fits on a screen."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ..base.text import count, first_line, listing, printable
from ..model.playbooks import Playbook
from ..verdict.entries import ClusterEntry, FindingEntry, NextStep, Report
from . import fleet, overview_wording, sections, update_record, wording
from .groups import alike_in_short, counted, effect_of, grouped, in_the_way, shown_singly
from .terminal import command, field, fields, headline, wrapped

ROOM = 36
"""The lines that name the files follow."""
INDENT = 7
OF_A_KIND = 4
NAMED_ADVICE = 3
FLEET_REASON = 110
LOG_TIME = re.compile(r"\b[IWEF]\d{4} [\d:.]+")


class Detail(NamedTuple):
    """How much is said of each finding."""

    evidence: int
    """The last lines, which are nearest to the cause. The decisive line is always shown."""
    every_remedy: bool
    """Also of a finding that the collection can fix."""
    lines: int
    """For one sentence."""
    findings: int = 5
    is_roomy: bool = True
    advice: int = 0
    """How many pieces of advice are named."""


DETAILS = (
    Detail(4, True, 6, 12),
    Detail(2, True, 4, 12),
    Detail(1, True, 3, 12),
    Detail(1, False, 3, 12),
    Detail(1, False, 2, 12, is_roomy=False),
    Detail(0, False, 2, 12, is_roomy=False),
    Detail(0, False, 2, 8, is_roomy=False),
    Detail(0, False, 2, is_roomy=False),
    Detail(0, False, 1, is_roomy=False),
    Detail(0, False, 1, 3, is_roomy=False),
)


def render(cluster: ClusterEntry, playbook: Playbook) -> str:
    groups = alike_in_short(in_the_way(cluster))

    def said(detail: Detail) -> list[str]:
        if cluster.is_updated:
            return list(_after_an_update(cluster, groups, detail))
        return list(_lines(cluster, playbook, groups, detail))

    for detail in DETAILS:
        if len(lines := said(detail)) <= ROOM:
            break
    # The advice, and then the overview, get only the room that the answer leaves.
    with_advice = (said(detail._replace(advice=number)) for number in range(NAMED_ADVICE, 0, -1))
    lines = next((longer for longer in with_advice if len(longer) <= ROOM), lines)
    about = list(fields(overview_wording.in_short(cluster), 1))
    return "\n".join(lines + about if len(lines + about) <= ROOM else lines)


def _lines(
    cluster: ClusterEntry, playbook: Playbook, groups: list[list[FindingEntry]], detail: Detail
) -> Iterator[str]:
    yield headline(cluster)
    yield from fields(wording.two_parts(cluster), max(2, detail.lines))
    yield from fields(("Error", error) for error in cluster.errors if not playbook.concludes)
    yield from fields(wording.standing(cluster), max(2, detail.lines))
    shown = groups[: detail.findings]
    if cluster.blockers:
        order = " Work through them in this order:" if len(cluster.blockers) > 1 and len(groups) > 1 else ""
        yield f"  {wording.verdict(cluster)}{order}"
    yield from _numbered(groups, detail)
    yield from [""] * (bool(shown) and detail.is_roomy)
    yield from fields(_few(_made(cluster), 2 * OF_A_KIND), detail.lines)
    listed = [finding for alike in shown if _has_few_cautions(alike) for finding in alike]
    above = {finding.name for alike in shown for finding in alike}
    others = alike_in_short([found for found in cluster.findings if found.is_planned and found.name not in above])
    for alike in others[: 2 * OF_A_KIND]:
        yield from field("Would do", f"{_objects(alike)}: {_fix(alike, detail)}", detail.lines)
        yield from fields(("Caution", caution) for caution in _cautions(alike)[:OF_A_KIND])
        listed += alike if _has_few_cautions(alike) else []
    if rest := sum(map(len, others[2 * OF_A_KIND :])):
        yield from field("", f"The report has {rest} more.")
    yield from fields(_few(_unrestored(cluster), 2 * OF_A_KIND), detail.lines)
    yield from fields((("Record", text) for text in update_record.in_short(cluster)), detail.lines)
    # No command makes a fix that is out of sight, or whose caution is.
    in_sight = {finding.name for finding in listed}
    steps = [step for step in cluster.next if in_sight.issuperset(step.fixes)]
    if len(steps) < len(cluster.next):
        steps.append(NextStep("Not every fix and caution fits here. The report has them all, with their commands."))
    yield from _steps(steps)
    yield from _advice(cluster, detail)
    yield from _not_checked(cluster, detail)
    yield from fields(_other_sections(cluster) if detail.is_roomy or len(cluster.route) > 1 else (), detail.lines)
    # A blocked cluster has more pressing work than an exact route.
    is_route_due = cluster.verdict == "unknown" and bool(groups) and detail.is_roomy
    for step in (step for step in cluster.route_advice if is_route_due or not step.command):
        yield from (*field("Exact route" if step.command else "Safer route", step.text), *command(step.command))
    yield from fields(_few(wording.remarks(cluster), OF_A_KIND if detail.is_roomy else 2))


def _after_an_update(cluster: ClusterEntry, groups: list[list[FindingEntry]], detail: Detail) -> Iterator[str]:
    yield headline(cluster)
    yield from fields(update_record.facts(cluster, is_brief=True), max(4, detail.lines))
    yield from fields(_few((("In place", wording.unrestored(e)) for e in cluster.unrestored), OF_A_KIND), detail.lines)
    yield from fields(_few(wording.remarks(cluster), OF_A_KIND if detail.is_roomy else 2))
    yield from _steps(cluster.next)
    yield from ("", f"  {update_record.NEXT_UPDATE}", *wrapped("", update_record.outlook(cluster), 2))
    yield from _numbered(groups, detail)
    yield from _advice(cluster, detail)
    yield from _not_checked(cluster, detail)


def _numbered(groups: list[list[FindingEntry]], detail: Detail) -> Iterator[str]:
    cures: dict[tuple[str, ...], int] = {}
    causes: set[str] = set()
    for number, alike in enumerate(groups[: detail.findings], 1):
        # One fault of the nodes shows once in each pool, and a cure on a node takes half a screen.
        first, is_tight = alike[0], detail._replace(advice=0) != DETAILS[0]
        cause = "" if first.decisive is None else first.evidence[first.decisive]
        earlier = cures.setdefault((first.instructions, *(step.purpose for step in first.commands)), number)
        yield from _finding(number, alike, detail, cause if cause in causes else "")
        causes.add(cause)
        # Where the cause has been traced, its repair comes before a fix, which only works around it.
        is_repair = bool(cause and first.pending_changes)
        yield from () if is_repair else _fixes(alike, detail)
        if is_tight and cause and earlier != number and len(first.commands) > 1:
            yield from wrapped("", f"To do: The same as for {earlier}. The report has this one's commands.", INDENT)
        elif detail.every_remedy or is_repair or not first.fix_suffices:
            yield from _to_do(first, detail)
        yield from _fixes(alike, detail) if is_repair else ()
    if hidden := [found.object for alike in groups[detail.findings :] for found in alike]:
        yield from wrapped("", f"The report has {len(hidden)} more: {listing(hidden, 3)}.", INDENT, 1)


def _finding(number: int, alike: list[FindingEntry], detail: Detail, already_said: str) -> Iterator[str]:
    def line(text: str, most: int | None = detail.lines) -> list[str]:
        return wrapped("", text, INDENT, most)

    first, objects = alike[0], _objects(alike)
    subject = ("Unknown: " if first.status == "unknown" else "") + ("" if objects == "cluster" else f"{objects}: ")
    hop = f" It {wording.effect(first)}." if first.hop else ""
    lead = f" The cure can take {first.lead_time}." if first.blocking and first.lead_time in ("weeks", "days") else ""
    most = detail.lines + 1 if first.decisive is None else None
    yield from wrapped(f"  {number:>2}. ", f"{subject}{first.summary}{hop}{lead}", INDENT, most)
    fixes = first.pending_changes
    # The summary of a finding with a fix says enough.
    last = len(first.evidence) - (detail.evidence if detail.every_remedy or not fixes else 0)
    # A retry logs the same error again, with only another time.
    latest = {LOG_TIME.sub("", text): position for position, text in enumerate(first.evidence) if position >= last}
    for position, text in enumerate(first.evidence):
        if (position == first.decisive or position in latest.values()) and text != already_said:
            yield from line(text, None if position == first.decisive else 2 * detail.lines)


def _fixes(alike: list[FindingEntry], detail: Detail) -> Iterator[str]:
    if fixes := alike[0].pending_changes:
        label = f"Fix{', if you approve' * (fixes[0].status == 'proposed')}"
        yield from wrapped("", f"{label}: {_fix(alike, detail)}", INDENT, detail.lines)
    for caution in _cautions(alike)[:OF_A_KIND]:
        yield from wrapped("", f"Caution: {caution}", INDENT, None)


def _to_do(finding: FindingEntry, detail: Detail) -> Iterator[str]:
    for index, step in enumerate(wording.to_do(finding)):
        # The words before a command say when not to run it, so they are never cut.
        most = None if step.command or finding.decisive is not None else detail.lines
        yield from (*wrapped("", "To do: " * (not index) + step.text, INDENT, most), *command(step.command, INDENT))


def _cautions(findings: list[FindingEntry]) -> list[str]:
    return list(dict.fromkeys(caution for finding in findings for caution in finding.all_cautions))


def _has_few_cautions(findings: list[FindingEntry]) -> bool:
    return len(_cautions(findings)) <= OF_A_KIND


def _objects(alike: list[FindingEntry]) -> str:
    return listing((finding.object for finding in alike), OF_A_KIND)


def _fix(alike: list[FindingEntry], detail: Detail) -> str:
    fixes, most = alike[0].pending_changes, OF_A_KIND if detail.every_remedy else 1
    more = f" (and {len(fixes) - most} more)" * (len(fixes) > most)
    return "; ".join(map(wording.change, fixes[:most])) + more + " (likewise for the others)" * (len(alike) > 1)


def _made(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    for status in ("failed", "applied"):
        for finding in cluster.findings:
            made = (change for change in finding.changes if change.status == status)
            yield from ((wording.CHANGE_LABELS[status], f"{finding.object}: {wording.change(c)}") for c in made)


def _unrestored(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    done = {change.description for finding in cluster.findings for change in finding.changes}
    yield from (("Unrestored", wording.unrestored(e)) for e in cluster.unrestored if e.description not in done)


def _few(labelled: Iterable[tuple[str, str]], most: int) -> Iterator[tuple[str, str]]:
    for label, group in groupby(labelled, itemgetter(0)):
        lines = list(group)
        yield from (
            lines if len(lines) <= most + 1 else [*lines[:most], (label, f"The report has {len(lines) - most} more.")]
        )


def _steps(steps: list[NextStep]) -> Iterator[str]:
    for index, step in enumerate(steps):
        yield from (*field("" if index else "Next", step.text), *command(step.command))


def _advice(cluster: ClusterEntry, detail: Detail) -> Iterator[str]:
    pieces = [found for found in shown_singly(cluster) if effect_of(found) == "advice" and not found.is_planned]
    named = list(grouped(pieces, lambda found: (found.rule, found.summary)).values())[: detail.advice]
    yield from fields((("Advice", wording.about(_objects(alike), alike[0].summary)) for alike in named), 2)
    above = {found.name for alike in named for found in alike}
    effects = [effect_of(f) for f in cluster.findings if not (f.blocking or f.not_checked or f.name in above)]
    counts = {"advice": "of advice", "later": "for a release beyond this target", "waived": "waived"}
    if said := [f"{count(n, 'finding')} {words}" for key, words in counts.items() if (n := effects.count(key))]:
        rest = [f"The report {'also ' * bool(named)}has {', '.join(said)}.", *(b.sentence for b in counted(cluster))]
        yield from field("" if named else "Advice", " ".join(rest), detail.lines)


def _not_checked(cluster: ClusterEntry, detail: Detail) -> Iterator[str]:
    for entry in cluster.not_checked:
        if entry not in cluster.unread:
            if detail.is_roomy or not entry.rules:
                yield from field("Not checked", f"{entry.summary} {entry.remedy}", detail.lines)
            continue
        harmless = ", which can only give advice" if all(rule.only_advice for rule in entry.rules) else ""
        lacking = f"{count(len(entry.rules), 'rule')}{harmless} could not read {listing(entry.resources, 3)}."
        is_told_above = cluster.coverage and entry.cause == "not_gathered"
        yield from field("Not checked", entry.summary if is_told_above else f"{entry.summary} {lacking}", detail.lines)
        if detail.is_roomy or (not harmless and not cluster.blockers):
            yield from (line for error in entry.errors[:2] for line in field("", error, detail.lines))
            yield from (*field("", entry.remedy), *command(entry.command))


def _other_sections(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    yield from sections.in_short(cluster)
    if (compared := cluster.since_baseline) and (compared.new or compared.gone):
        yield "Compared", wording.comparison(cluster)


def of_fleet(report: Report, rows: list[fleet.Row], steps: list[NextStep]) -> str:
    """One line for each cluster."""
    columns = [(row.name, row.versions, row.state) for row in rows]
    widths = [max(map(len, column)) for column in zip(*columns, strict=True)]
    lines = [f"Fleet: {fleet.tally([row.state for row in rows])}"]
    clusters = [row.cluster for row in rows if row.cluster]
    for row, cells in zip(rows, columns, strict=True):
        reasons = row.all_reasons
        why = first_line("".join(reasons[:1]), FLEET_REASON) + f" ({len(reasons) - 1} more)" * (len(reasons) > 1)
        age = f"[{count(row.days_old, 'day')} old] " * (row.days_old > 0 and not row.is_outdated)
        lines.append(printable("  ".join(["", *map(str.ljust, cells, widths), age + why]).rstrip()))
    remarks = _few((("Note", remark) for remark in fleet.remarks(report, clusters)), 2 * OF_A_KIND)
    return "\n".join([*lines, *fields(remarks), *_steps(steps)])
