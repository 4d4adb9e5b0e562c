"""One cluster on the terminal in full, as `-v` shows it."""

from collections.abc import Iterator

from ..base.text import count, listing, printable
from ..model.playbooks import Playbook
from ..verdict.entries import ClusterEntry, FindingEntry, NotCheckedEntry
from . import counted, route, schedule_wording, update_record, wording
from .terminal import command, field, fields, headline

# Of one finding. A diagnosis is a chain of up to 15 lines with the cause last, and a few remarks may follow.
FIRST_EVIDENCE, LAST_EVIDENCE = 6, 18
GROUP_EVIDENCE = 12
"""Once so many lines are shown, each further finding with the same summary adds only its last."""
NAMED_RULES = 5


def render(cluster: ClusterEntry, playbook: Playbook) -> str:
    lines = [headline(cluster)]
    lines += fields(wording.standing(cluster))
    lines += _record(cluster)
    if not cluster.is_updated:
        lines += fields(route.lines(cluster))
        lines += (line for step in cluster.route_advice for line in (*field("", step.text), *command(step.command)))
    explained, labels = set(), wording.change_labels(cluster)
    shown = route.in_order_of_work(cluster, wording.shown_singly(cluster))
    later = [finding for finding in shown if wording.section_of(finding) == "later" and not finding.changes]
    for heading, findings in _headed(cluster, [finding for finding in shown if finding not in later]):
        lines += heading
        for alike in _grouped(findings):
            lines += ["", *_findings(alike, labels, explain=alike[0].rule not in explained)]
            explained.add(alike[0].rule)
    for entry in cluster.not_checked:
        lines += ["", *_not_checked(entry)]
    if cluster.schedule and not (cluster.running_update or cluster.is_updated):
        lines += ["", *fields(schedule_wording.brief(cluster.schedule, cluster.verdict == "blocked"))]
    closing = [("Advice", f"{block.sentence} The report lists them ({block.rule}).") for block in counted.of(cluster)]
    closing += [("Later", _later(alike)) for alike in _grouped(later)]
    closing += [("Unrestored", wording.unrestored(entry)) for entry in cluster.unrestored]
    closing += wording.remarks(cluster)
    closing += [("Compared", compared)] if (compared := wording.comparison(cluster)) else []
    # A playbook ends by failing with its errors, right below.
    closing += [] if playbook.concludes else [("Error", error) for error in cluster.errors]
    if cluster.server:
        by_state: dict[str, list[str]] = {}
        for rule, state in cluster.rules.items():
            by_state.setdefault(state.replace("_", " "), []).append(rule)
        closing.append(("Rules", "; ".join(_tally(state, rules) for state, rules in sorted(by_state.items()))))
    lines += ["", *(line for label, text in closing for line in field(label, text))]
    for index, step in enumerate(cluster.next):
        lines += field("" if index else "Next", step.text)
        lines += command(step.command)
    return "\n".join(lines)


def _record(cluster: ClusterEntry) -> Iterator[str]:
    yield from fields(update_record.facts(cluster))
    for table in update_record.tables(cluster):
        yield f"  {table.title}"
        for subject, *cells in table.rows:
            said = "; ".join(
                f"{name.lower()}: {cell}" for name, cell in zip(table.head[1:], cells, strict=True) if cell
            )
            yield from field("", f"{subject} ({said})")


def _headed(cluster: ClusterEntry, findings: list[FindingEntry]) -> Iterator[tuple[list[str], list[FindingEntry]]]:
    if not cluster.is_updated:
        yield [], findings
        return
    yield ["", update_record.NEXT_UPDATE, update_record.outlook(cluster)], (first := update_record.in_the_way(cluster))
    if rest := [finding for finding in findings if finding not in first]:
        yield ["", "Other findings"], rest


def _later(alike: list[FindingEntry]) -> str:
    first, objects = alike[0], listing((finding.object for finding in alike), 4)
    return f"{first.summary} That {wording.effect(first)} ({first.rule}: {objects})."


def _not_checked(entry: NotCheckedEntry) -> Iterator[str]:
    yield f"[not checked] {entry.summary}"
    yield from fields(wording.unchecked(entry))
    yield from command(entry.command)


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


def _findings(alike: list[FindingEntry], labels: dict[str, str], explain: bool) -> Iterator[str]:
    first = alike[0]
    rules, objects = (
        listing(dict.fromkeys(getattr(finding, key) for finding in alike), 4) for key in ("rule", "object")
    )
    effect = f" ({wording.effect(first)})" if first.status == "open" else ""
    yield printable(f"[{first.status}] {rules}: {objects}{effect}")
    yield from field("Found", first.summary)
    if explain:
        yield from field("Why", first.impact)
        yield from fields(wording.links(first))
    yield from fields(("Evidence", line) for line in _evidence(alike))
    for status, text in dict.fromkeys((c.status, wording.change(c)) for f in alike for c in f.changes):
        yield from field(labels[status], text)
    yield from fields(("Caution", text) for text in dict.fromkeys(text for f in alike for text in f.cautions))
    for entry, caution in _approvals(alike).items():
        yield from field("Approve", entry)
        if caution:
            yield from field("  Caution", caution)
    for finding in alike:
        if finding.manifest and finding.status == "open":
            yield from field("Manifest", f"{finding.manifest.path}, beside the report")
    for index, step in enumerate(wording.to_do(first)):
        yield from (*field("" if index else "To do", step.text), *command(step.command))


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
