"""teams/OWNER.md: the findings of one team across the fleet, and nothing of any other team's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..base.names import file_name
from ..base.text import count, listing
from ..verdict.entries import ClusterEntry, FindingEntry, NextStep
from . import wording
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
    gaps = [c.name for c in clusters if c.errors or c.unread or c.skipped_rules]
    for owner, work in by_owner.items():
        yield f"teams/{file_name(owner)}.md", document(_page(owner, work, gaps)) + "\n" + MARK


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
        for cluster, finding in entries:
            yield from _finding(owner, cluster, finding)


def _finding(owner: str, cluster: ClusterEntry, finding: FindingEntry) -> Iterator[str]:
    own = {name for name in finding.namespaces if cluster.owners.get(name) == owner}
    foreign = set(finding.namespaces) - own

    def is_theirs(line: str) -> bool:
        others = (name for name in BEFORE_A_SLASH.findall(line) if cluster.owners.get(name, owner) != owner)
        return not any(others) and foreign.isdisjoint(WORD.findall(line))

    shareable = (line for position, line in enumerate(finding.evidence) if position in finding.team_evidence)
    evidence = [line for line in shareable if is_theirs(line) and (not foreign or own & {*WORD.findall(line)})]
    subject = finding.object if is_theirs(finding.object) else listing(sorted(own))
    steps = wording.to_do_with_own_login(cluster, finding) if is_theirs(finding.remedy) else []
    yield f"### {text(cluster.name)}: {text(subject)}"
    # A team's own change ends the fault. The administrators' workaround has to be made for every upgrade.
    for step in steps or [NextStep("Agree on the fix with the cluster's administrators.")]:
        yield labelled([("What to do", step.text)])
        yield code([step.command], "sh") if step.command else ""
    facts = [
        ("Found", finding.summary if is_theirs(finding.summary) else wording.fault(finding)),
        ("Why", finding.impact),
    ]
    facts += [("Evidence", line) for line in evidence]
    changes = (change for change in finding.changes if change.status != "failed" and not foreign)
    facts += [("The administrators' workaround", wording.change(change)) for change in changes]
    yield labelled([*facts, ("First seen", finding.first_seen or cluster.time or "")])
    yield f"Procedure: <{finding.procedure}>" if finding.procedure else ""
