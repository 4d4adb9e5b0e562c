"""One cluster on the terminal in full, as `-v` shows it."""

from collections.abc import Iterator

from ..base.text import count, listing, printable
from ..model.playbooks import Playbook
from ..verdict.entries import ClusterEntry, FindingEntry, NotCheckedEntry
from . import finding_parts, groups, route, schedule_wording, sections, update_record, wording
from .blocks import Block, Facts, Paragraph, Steps, Table
from .finding_parts import Line
from .terminal import command, field, fields, headline

# Of one finding. A diagnosis is a chain of up to 15 lines with the cause last, and a few remarks may follow.
FIRST_EVIDENCE, LAST_EVIDENCE = 6, 18
GROUP_EVIDENCE = 12
"""Once so many lines are shown, each further finding with the same summary adds only its last."""
NAMED_RULES = 5
NOT_AS_BLOCKS = (
    *("next", "remarks", "next-update", "findings", "new-and-gone", "schedule", "rules"),
    *("request", "timeline", "steps"),
)
"""The sections that the terminal words in its own way, and those that it leaves to the files."""
PARTS = ("found", "why", "links", "evidence", "changes", "cautions", "approvals", "manifest", "to_do")


def render(cluster: ClusterEntry, playbook: Playbook) -> str:
    lines = [headline(cluster), *fields(wording.two_parts(cluster))]
    lines += fields(wording.standing(cluster))
    lines += (line for _, blocks in sections.of(cluster, without=NOT_AS_BLOCKS) for b in blocks for line in _block(b))
    explained: set[str] = set()
    shown = groups.shown_singly(cluster)
    later = [finding for finding in shown if groups.effect_of(finding) == "later" and not finding.changes]
    for heading, findings in _headed(cluster, [finding for finding in shown if finding not in later]):
        lines += heading
        for alike in groups.alike_in_full(findings):
            lines += ["", *_findings(alike, cluster, explain=alike[0].rule not in explained)]
            explained.add(alike[0].rule)
    for entry in cluster.not_checked:
        lines += ["", *_not_checked(entry)]
    if cluster.schedule and not (cluster.running_update or cluster.is_updated):
        lines += ["", *fields(schedule_wording.brief(cluster.schedule, cluster.verdict == "blocked"))]
    closing = [("Advice", f"{each.sentence} The report lists them ({each.rule}).") for each in groups.counted(cluster)]
    closing += [("Later", _later(alike)) for alike in groups.alike_in_full(later)]
    closing += [("Unrestored", wording.unrestored(entry)) for entry in cluster.unrestored]
    closing += route.without_its_notes(cluster, wording.remarks(cluster))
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


def _block(block: Block) -> Iterator[str]:
    """The labels take the place of headings."""
    if isinstance(block, Paragraph):
        yield from field("", block.text)
    elif isinstance(block, Facts):
        yield from fields(block.lines)
    elif isinstance(block, Steps):
        yield from (line for step in block.steps for line in (*field("", step.text), *command(step.command)))
    elif isinstance(block, Table):
        yield from [f"  {block.title}"] * bool(block.title)
        for subject, *cells in block.rows:
            named = (f"{name.lower()}: {cell}" for name, cell in zip(block.head[1:], cells, strict=True) if cell)
            yield from field("", f"{subject} ({'; '.join(named)})")


def _headed(cluster: ClusterEntry, findings: list[FindingEntry]) -> Iterator[tuple[list[str], list[FindingEntry]]]:
    if not cluster.is_updated:
        yield [], findings
        return
    yield ["", update_record.NEXT_UPDATE, update_record.outlook(cluster)], (first := groups.of_the_next_update(cluster))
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


def _findings(alike: list[FindingEntry], cluster: ClusterEntry, explain: bool) -> Iterator[str]:
    first = alike[0]
    rules, objects = (
        listing(dict.fromkeys(getattr(finding, key) for finding in alike), 4) for key in ("rule", "object")
    )
    effect = f" ({wording.effect(first)})" if first.status == "open" else ""
    yield printable(f"[{first.status}] {rules}: {objects}{effect}")
    without = ("command", "owners", "first_seen", *(() if explain else ("why", "links")))
    for name in finding_parts.names(PARTS, without):
        for index, line in enumerate(_part(name, alike, cluster)):
            yield from field("" if index and name in ("evidence", "cautions") else line.label, line.text)
            yield from field("  Caution", line.caution) if line.caution else ()
            yield from command(line.command)


def _part(name: str, alike: list[FindingEntry], cluster: ClusterEntry) -> list[Line]:
    """Of all the findings together."""
    if name == "found":
        return [Line("Found", alike[0].summary)]
    if name == "evidence":
        return [Line("Evidence", line) for line in _evidence(alike)]
    if name == "manifest":
        manifests = (finding.manifest for finding in alike if finding.status == "open")
        return [Line("Manifest", f"{manifest.path}, beside the report") for manifest in manifests if manifest]
    if name in ("why", "links", "to_do"):
        return list(finding_parts.PARTS[name](alike[0], cluster))
    lines = (line for finding in alike for line in finding_parts.PARTS[name](finding, cluster))
    return list({(line.label, line.text, line.command): line for line in lines}.values())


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
