"""The `remediation_approve` variable: the administrator's consent, as `rule:object` entries."""

from dataclasses import replace

from ..base.names import escaped
from ..base.objects import Json
from .findings import Approval, Change, Finding
from .rule import SHARED_ROLE
from .snapshot import APPROVE as APPROVE
from .snapshot import Snapshot
from .variables import Variable, by_name, words

VARIABLE: Variable[list[str]] = Variable(
    APPROVE,
    words,
    [],
    "The [approved fixes](getting-started.md#approve-a-fix), as `rule:object` entries or, where the rule allows "
    "them, globs",
    "rules",
    roles=("upgrade", SHARED_ROLE),
)
OPTION = by_name(VARIABLE)
APPROVE_ALSO = "remediation_approve_also"
FIXES = "remediation_fixes"


def entry(rule: str, subject: str) -> str:
    """What approves this one object."""
    return escaped(f"{rule}:{subject}")


def covers(snapshot: Snapshot, rule: str, *subjects: str) -> bool:
    """Whether any of them is approved, by name or by a glob."""
    return any(snapshot.approved.covers(f"{rule}:{subject}") for subject in subjects)


def may_cover(options: Json, rule: str) -> bool:
    """False only where no entry can be for the rule."""
    heads = (entry.partition(":")[0] for entry in options[APPROVE])
    return any(head == rule or any(sign in head for sign in "*?[") for head in heads)


def offer(
    snapshot: Snapshot, rule: str, finding: Finding, changes: list[Change], caution: str = "", by_name: bool = False
) -> Finding:
    """The finding with these changes, as planned if they are approved and else as proposed."""
    subject = finding.approved_as or finding.object
    is_covered = covers(snapshot, rule, subject)
    if is_covered and (not by_name or snapshot.approved.names(f"{rule}:{subject}")):
        return replace(finding, changes=changes, cautions=[*finding.cautions, *filter(None, [caution])])
    glob = "A glob does not approve this fix, so name it in full." if is_covered else ""
    remedy = f"{glob} {finding.remedy}".strip()
    approval = Approval(entry(rule, subject), caution)
    return replace(finding, proposed=changes, approvals=[approval], remedy=remedy, left_to_user=True)
