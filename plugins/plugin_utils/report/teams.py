"""teams/OWNER.md: the findings of one team across the fleet, and nothing of any other team's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..base.names import file_name
from ..base.text import count, listing
from ..verdict.entries import ClusterEntry, FindingEntry, NextStep
from . import wording
from .groups import grouped
from .markdown import code, document, labelled, text

MARK = "<!-- ocp_upgrade.remediation replaces or removes this page with each run. -->\n"
WORD = re.compile(r"[a-z0-9][a-z0-9-]*")
BEFORE_A_SLASH = re.compile(r"(?<![\w./-])[a-z0-9][a-z0-9-]*(?=/)")
Work = list[tuple[ClusterEntry, FindingEntry]]


def pages(clusters: Sequence[ClusterEntry]) -> Iterator[tuple[str, str]]:
    by_owner: dict[str, Work] = {}
    for cluster in clusters:
        for finding in (f for f in cluster.findings if f.status != "fixed" and not f.not_checked):
            for owner in finding.owners:
                by_owner.setdefault(owner, []).append((cluster, finding))
    gaps = [c.name for c in clusters if c.errors or c.unread or c.skipped_rules or c.unstudied]
    for owner, work in by_owner.items():
        yield f"teams/{file_name(owner)}.md", document(_page(owner, work, gaps)) + "\n" + MARK


@dataclass(frozen=True)
class Shown:
    """A finding, with nothing of another team's left in it."""

    cluster: str
    rule: str
    subject: str
    summary: str
    impact: str
    steps: list[NextStep]
    details: list[tuple[str, str]]
    first_seen: str
    procedure: str | None


def _page(owner: str, work: Work, gaps: list[str]) -> Iterator[str]:
    blocking = [entry for entry in work if entry[1].blocking]
    yield f"# OpenShift upgrade: findings for {text(owner)}"
    places = count(len({cluster.name for cluster, _ in work}), "cluster")
    yield f"Your namespaces have {count(len(work), 'finding')} on {places}. In the way of the upgrade: {len(blocking)}."
    if gaps:
        yield text(f"Not everything was checked on {listing(gaps)}, so there may be more.")
    others = [entry for entry in work if not entry[1].blocking]
    for title, entries in (("In the way of the upgrade", blocking), ("Worth doing", others)):
        yield f"## {title}" if entries else ""
        shown = (_cleared(owner, cluster, finding) for cluster, finding in entries)
        for alike in grouped(shown, lambda each: (each.rule, *(step.text for step in each.steps))).values():
            yield from _with_one_cure(alike)


def _with_one_cure(alike: list[Shown]) -> Iterator[str]:
    first, clusters = alike[0], _clusters(alike)
    place = clusters[0] if len(clusters) == 1 else count(len(clusters), "cluster")
    yield f"### {text(place)}: {text(listing(dict.fromkeys(each.subject for each in alike), 3))}"
    # A team's own change ends the fault. The administrators' workaround has to be made for every upgrade.
    for position, step in enumerate(first.steps):
        yield labelled([("What to do", step.text)])
        commands = dict.fromkeys(filter(None, (each.steps[position].command for each in alike)))
        yield code(commands, "sh") if commands else ""
    yield labelled([("Why", first.impact)])
    for same in grouped(alike, lambda each: (each.subject, each.summary)).values():
        facts = [("Found", wording.about(same[0].subject, same[0].summary) if len(alike) > 1 else first.summary)]
        facts += [("Clusters", ", ".join(_clusters(same)))] if len(clusters) > 1 else []
        yield labelled([*facts, *_details(same), ("First seen", min(each.first_seen for each in same))])
    yield f"Procedure: <{first.procedure}>" if wording.WEB_ADDRESS.fullmatch(first.procedure or "") else ""


def _clusters(shown: list[Shown]) -> list[str]:
    return list(dict.fromkeys(each.cluster for each in shown))


def _details(same: list[Shown]) -> Iterator[tuple[str, str]]:
    """A line that only some of the clusters have names them."""
    having = grouped(((line, each) for each in same for line in dict.fromkeys(each.details)), lambda pair: pair[0])
    for (label, line), pairs in having.items():
        some = _clusters([each for _, each in pairs])
        yield label, line if len(pairs) == len(same) else f"{line} (on {', '.join(some)})"


def _cleared(owner: str, cluster: ClusterEntry, finding: FindingEntry) -> Shown:
    own = {name for name in finding.namespaces if cluster.owners.get(name) == owner}
    foreign = set(finding.namespaces) - own

    def is_theirs(line: str) -> bool:
        others = (name for name in BEFORE_A_SLASH.findall(line) if cluster.owners.get(name, owner) != owner)
        return not any(others) and foreign.isdisjoint(WORD.findall(line))

    shareable = (line for position, line in enumerate(finding.evidence) if position in finding.team_evidence)
    evidence = [line for line in shareable if is_theirs(line) and (not foreign or own & {*WORD.findall(line)})]
    steps = wording.to_do_with_own_login(cluster, finding) if is_theirs(finding.remedy) else []
    changes = (change for change in finding.changes if change.status != "failed" and not foreign)
    details = [("Evidence", line) for line in evidence]
    details += [("The administrators' workaround", wording.change(change)) for change in changes]
    return Shown(
        cluster.name,
        finding.rule,
        finding.object if is_theirs(finding.object) else listing(sorted(own)),
        finding.summary if is_theirs(finding.summary) else wording.fault(finding),
        finding.impact,
        steps or [NextStep("Agree on the fix with the cluster's administrators.")],
        details,
        finding.first_seen or cluster.time or "",
        finding.procedure,
    )
