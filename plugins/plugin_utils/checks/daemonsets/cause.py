"""One reason why a DaemonSet lacks pods."""

from dataclasses import dataclass, field

from ...model.findings import Change, Command


@dataclass(frozen=True)
class Cause:
    summary: str
    """Worded alike for every DaemonSet that it holds for, so that it is reported once."""
    remedy: str = ""
    commands: list[Command] = field(default_factory=list, kw_only=True)
    evidence: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    consent_for: str = ""
    """The object that the changes are made to, where they need approval."""
    caution: str = ""
    is_advice: bool = False
    may_pass: bool = False
    """The pods may yet come with nothing more done."""
    is_recent: bool = False
    """It is too early to tell a fault from a rollout, or from a node that is joining or being updated."""
