"""The `remediation_approve` variable: the administrator's consent, as `rule:object` entries."""

from dataclasses import replace
from fnmatch import fnmatchcase

from .findings import Approval, Change, Finding
from .objects import Json
from .rule import Option
from .snapshot import Snapshot
from .variables import words

APPROVE = "remediation_approve"
OPTION = {APPROVE: Option(words, [])}


def covers(snapshot: Snapshot, *entries: str) -> bool:
    """Whether any of them is approved, by name or by a glob."""
    return any(fnmatchcase(entry, given) for given in snapshot.options[APPROVE] for entry in entries)


def may_cover(options: Json, rule: str) -> bool:
    """False only where no entry can be for the rule."""
    heads = (entry.partition(":")[0] for entry in options[APPROVE])
    return any(head == rule or any(sign in head for sign in "*?[") for head in heads)


def offer(
    snapshot: Snapshot, rule: str, finding: Finding, changes: list[Change], caution: str = "", by_name: bool = False
) -> Finding:
    """The finding with these changes, as planned if they are approved and else as proposed."""
    entry = f"{rule}:{finding.object}"
    if entry in snapshot.options[APPROVE] or (covers(snapshot, entry) and not by_name):
        return replace(
            finding, changes=changes, evidence=[*finding.evidence, *([f"Caution: {caution}"] * bool(caution))]
        )
    glob = "A glob does not approve it: name it." if covers(snapshot, entry) else ""
    remedy = f"{finding.remedy} {glob}".strip()
    return replace(finding, proposed=changes, approvals=[Approval(entry, caution)], remedy=remedy, left_to_user=True)
