"""Approvals that match nothing, most often because of a slip in an object's name."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from urllib.parse import unquote

from ..base.names import WILDCARDS, Patterns, escaped
from ..model.decisions import WeighedFinding
from ..model.playbooks import Playbook
from ..model.records import Record
from .entries import UnusedApproval
from .outcome import Outcome

SUGGESTED = 20
"""Finding the nearest entry takes a pass over all of them."""


def _names(finding: WeighedFinding) -> list[str]:
    subjects = (finding.object, finding.approved_as)
    return [*(f"{finding.rule}:{subject}" for subject in subjects if subject), *finding.answers_to]


def unmatched(approvals: Iterable[str], findings: Iterable[WeighedFinding]) -> list[str]:
    return _unmatched(approvals, {name for finding in findings for name in _names(finding)})


def _unmatched(approvals: Iterable[str], names: set[str]) -> list[str]:
    def is_used(entry: str) -> bool:
        return unquote(entry) in names if WILDCARDS.isdisjoint(entry) else any(map(Patterns([entry]).covers, names))

    return [entry for entry in approvals if not is_used(entry)]


def of(approvals: list[str], outcome: Outcome, playbook: Playbook, records: list[Record]) -> list[UnusedApproval]:
    """An approval of a change that an earlier run has made was used."""
    if playbook.undoes or not approvals or (not outcome.decisions and "unknown" in outcome.states.values()):
        return []
    findings = [*(f for answer in outcome.decisions.values() for f in answer.findings), *outcome.changed_findings]
    recorded = (f"{record.rule}:{record.object}" for record in records)
    idle = _unmatched(approvals, {*recorded, *(name for finding in findings for name in _names(finding))})
    # A rule that did not run, or could not read, has had no use for any.
    idle = [entry for entry in idle if outcome.states.get(entry.partition(":")[0]) not in ("skipped", "unknown")]
    offered = [approval.entry for finding in findings for approval in finding.approvals]
    known = offered or [escaped(f"{finding.rule}:{finding.object}") for finding in findings if finding.changes]
    nearest = (next(iter(difflib.get_close_matches(entry, known, 1, 0.7)), None) for entry in idle[:SUGGESTED])
    return [UnusedApproval(entry, next(nearest, None)) for entry in idle]
