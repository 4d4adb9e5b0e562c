"""The `remediation_approve` variable: the administrator's consent, as `rule:object` entries."""

from fnmatch import fnmatchcase

from .rule import Option
from .snapshot import Snapshot
from .variables import words

APPROVE = "remediation_approve"
OPTION = {APPROVE: Option(words, [])}


def covers(snapshot: Snapshot, *entries: str) -> bool:
    """Whether any of them is approved, by name or by a glob."""
    return any(fnmatchcase(entry, given) for given in snapshot.options[APPROVE] for entry in entries)
