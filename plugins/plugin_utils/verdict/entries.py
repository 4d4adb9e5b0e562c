"""The parts of report.json, field for field as docs/reference.md describes them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from ..base.command_lines import Aim, command_line
from ..base.errors import Cause
from ..base.objects import Json
from ..base.versions import Hop, Version
from ..checks.schedule.schedule import Schedule
from ..cluster.rollout.standing import Standing
from ..journal.events import ChangeOutcome, Compared, FindingName, Happened, InstallerRun, UpdateRun
from ..model.decisions import WeighedFinding
from ..model.findings import Approval, LeadTime, Manifest
from ..model.records import Record
from ..model.update_log import UpdateLog
from ..update.preview import Foreseen
from .procedures import procedure_of

SCHEMA = 1


@dataclass(frozen=True)
class CommandEntry:
    purpose: str
    arguments: list[str]
    line: str
    """Quoted, and aimed at the cluster."""


@dataclass
class FindingEntry:
    rule: str
    object: str
    status: str
    effect: str
    summary: str
    impact: str
    evidence: list[str]
    remedy: str
    """`instructions` and `commands` as one text."""
    source: str
    changes: list[ChangeOutcome]
    blocking: bool
    hop: Hop | None
    approvals: list[Approval]
    manifest: Manifest | None
    command: str | None = None
    later: bool = False
    lead_time: LeadTime = "hours"
    not_checked: bool = False
    """It stands for a failed read, which the cluster's `not_checked` tells of."""
    only_advice: bool = False
    """It stands for a failed read of a rule that cannot block, and leaves the verdict alone."""

    risks: tuple[str, ...] = ()
    namespaces: tuple[str, ...] = ()
    owners: list[str] = field(default_factory=list)
    first_seen: str | None = None
    procedure: str | None = None
    fix_suffices: bool = False
    """It has a fix, planned or proposed, that leaves nothing to the user."""
    instructions: str = ""
    commands: list[CommandEntry] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    """Those of its approvals are not repeated here."""
    team_evidence: list[int] = field(default_factory=list)
    """The positions in `evidence` of the lines that a team's page may show."""

    @property
    def name(self) -> FindingName:
        return FindingName(self.rule, self.object)

    @property
    def is_planned(self) -> bool:
        return self.status != "fixed" and any(change.status == "planned" for change in self.changes)

    @property
    def pending_changes(self) -> list[ChangeOutcome]:
        return [change for change in self.changes if change.status in ("planned", "proposed")]

    @property
    def all_cautions(self) -> list[str]:
        return list(dict.fromkeys([*self.cautions, *(offer.caution for offer in self.approvals if offer.caution)]))

    @property
    def risk_names(self) -> list[str]:
        """As a waiver names them."""
        return [f"{self.object}/{risk}" for risk in self.risks]

    @property
    def is_in_doubt(self) -> bool:
        return self.status == "unknown" and not self.only_advice

    @classmethod
    def of(
        cls, found: WeighedFinding, status: str, changes: list[ChangeOutcome], aim: Aim | None = None
    ) -> FindingEntry:
        what = (found.summary, found.impact, found.evidence, found.to_do, found.source)
        extras = (status == "open" and found.blocking, found.hop, found.approvals, found.manifest)
        changes = [replace(change, back_out=_back_out(found.rule, change)) for change in changes]
        entry = cls(found.rule, found.object, status, found.effect, *what, changes, *extras, later=found.later)
        entry.lead_time, entry.risks, entry.namespaces = found.lead_time, found.risks, found.namespaces
        entry.instructions, entry.cautions = found.remedy, found.cautions
        entry.commands = [CommandEntry(c.purpose, c.arguments, command_line(c.arguments, aim)) for c in found.commands]
        withheld = set(found.platform_evidence)
        entry.team_evidence = [n for n, line in enumerate(found.evidence) if found.namespaces and line not in withheld]
        entry.procedure = procedure_of(found.rule, found.source)
        has_fix = found.proposed or (found.changes and not found.left_to_user)
        entry.fix_suffices = status == "open" and bool(has_fix) and not found.is_partial_fix
        return entry


def _back_out(rule: str, change: ChangeOutcome) -> str:
    if change.back_out or change.step == "undo":
        return change.back_out
    if change.temporary:
        return "It is temporary: the restore playbook puts the original back."
    return f"Run the restore playbook with -e remediation_only={rule}."


@dataclass(frozen=True)
class RecordEntry:
    rule: str
    object: str
    description: str
    since: str
    until_upgraded: bool

    @classmethod
    def of(cls, record: Record) -> RecordEntry:
        return cls(record.rule, record.object, record.description, record.since, bool(record.upgrade))


@dataclass(frozen=True)
class RestoredEntry:
    rule: str
    object: str
    description: str
    status: str


@dataclass(frozen=True)
class WaiverEntry:
    rule: str
    object: str
    reason: str
    expiry: str
    owner: str | None
    status: Literal["used", "unused", "expired"]


@dataclass(frozen=True)
class UncheckedRule:
    rule: str
    looks_for: str
    only_advice: bool


@dataclass
class NotCheckedEntry:
    cause: Cause
    summary: str
    resources: list[str]
    errors: list[str]
    rules: list[UncheckedRule]
    remedy: str
    command: str | None
    gather: str | None
    """The new directory that the command collects into."""


@dataclass(frozen=True)
class UnusedApproval:
    entry: str
    nearest: str | None


@dataclass(frozen=True)
class NextStep:
    text: str
    command: str | None = None
    has_cautions: bool = False
    """The command makes a fix that has a caution."""
    fixes: list[FindingName] = field(default_factory=list)
    """The findings that the command fixes."""


@dataclass
class ClusterEntry:
    name: str
    id: str | None
    server: str | None
    version: str | None
    target_version: str | None
    gathered: str | None
    verdict: str
    rules: dict[str, str]
    findings: list[FindingEntry]
    approved: list[str]
    waivers: list[WaiverEntry]
    notes: list[str]
    restored: list[RestoredEntry]
    unrestored: list[RecordEntry]
    lasting: list[RecordEntry]
    errors: list[str]
    installer: InstallerRun | None
    not_checked: list[NotCheckedEntry]
    update: Standing | None
    schedule: Schedule | None = None
    route: list[Json] = field(default_factory=list)
    route_advice: list[NextStep] = field(default_factory=list)
    host: str = ""
    """As the inventory has it."""
    time: str | None = None
    oc: str = "oc"
    """The start of a command that reaches this cluster."""
    owners: dict[str, str] = field(default_factory=dict)
    """By namespace, for the namespaces of the findings."""
    unused_approvals: list[UnusedApproval] = field(default_factory=list)
    update_run: UpdateRun | None = None
    steps: list[Foreseen] = field(default_factory=list)
    """What a driven update would do."""
    timeline: list[Happened] = field(default_factory=list)
    since_baseline: Compared | None = None
    skip: list[str] = field(default_factory=list)
    next: list[NextStep] = field(default_factory=list)
    update_record: UpdateLog | None = None

    @property
    def is_updated(self) -> bool:
        """A driven update has gone as it was asked for. The findings and the verdict are then about the next one."""
        return bool(self.update_run and self.update_run.status in ("updated", "nothing_to_do") and not self.errors)

    @property
    def blockers(self) -> list[FindingEntry]:
        return [finding for finding in self.findings if finding.blocking]

    @property
    def doubts(self) -> list[FindingEntry]:
        """The unknown findings that no entry of `not_checked` tells of."""
        return [finding for finding in self.findings if finding.is_in_doubt and not finding.not_checked]

    @property
    def skipped_rules(self) -> int:
        return sum(state == "skipped" for state in self.rules.values())

    @property
    def is_there(self) -> bool:
        """At its target or past it, with no update running."""
        version, target = Version.find(self.version or ""), Version.find(self.target_version or "")
        return (
            bool(version and target and (target.covers(version) or target.precedes(version)))
            and not self.running_update
        )

    @property
    def running_update(self) -> Standing | None:
        return self.update if self.update and self.update.is_update else None


@dataclass(frozen=True)
class PlanEntry:
    id: str
    path: str | None = None


@dataclass
class Report:
    schema: int
    time: str
    playbook: str | None
    check_mode: bool
    plan: PlanEntry | None
    clusters: list[ClusterEntry]
