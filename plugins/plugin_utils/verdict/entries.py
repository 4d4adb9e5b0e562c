"""The parts of report.json. `make generate` makes its schema from these types, and the manual's tables of fields.

A new field needs a default, because stored reports lack it.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Annotated, Final, Literal, TypedDict

from ..base.command_lines import Aim, command_line
from ..base.errors import Cause
from ..base.versions import Hop, Version
from ..checks.overview.overview import Overview
from ..checks.schedule.schedule import Schedule
from ..cluster.managed import Provider, Service
from ..cluster.rollout.standing import Standing
from ..journal.events import (
    ChangeOutcome,
    ChangeStatus,
    Compared,
    FindingName,
    Happened,
    InstallerRun,
    UpdateRun,
)
from ..model import handovers
from ..model.decisions import WeighedFinding
from ..model.findings import Approval, Effect, LeadTime, Manifest
from ..model.records import Record
from ..model.update_log import UpdateLog
from ..update.preview import Foreseen

SCHEMA: Final = 1
PartState = Literal["blocked", "in_doubt", "incomplete", "nothing_found"]
Verdict = Literal["ready", "blocked", "unknown"]
VERDICTS: tuple[Verdict, ...] = ("blocked", "unknown", "ready")
"""The worst first."""
RuleState = Literal["clear", "found", "not_applicable", "unknown", "skipped"]
Status = Literal["open", "fixed", "waived", "unknown"]


@dataclass(frozen=True)
class CommandEntry:
    purpose: str
    arguments: list[str]
    """The command as a list."""
    line: str
    """The line to paste, which is quoted and goes to this cluster."""


@dataclass
class FindingEntry:
    rule: str
    """The rule's id."""
    object: str
    """`namespace/name`, or `name` for a cluster-scoped object. A FlexVolume driver is `host/vendor/driver`, and a
    failed read is `cluster`."""
    status: Status
    """`open`, `fixed`, `waived` or `unknown`."""
    effect: Effect
    """[The effect on an update](rules.md#effects)."""
    summary: str
    """What was found."""
    impact: str
    """Why it matters."""
    evidence: list[str]
    """The lines that show it."""
    remedy: str
    """`instructions` and `commands` as one text. Its commands are not aimed at the cluster, and it can quote a tenant's
    text, so never cut a command out of it."""
    source: str
    """The link to the public report or source code of the fault."""
    changes: list[ChangeOutcome]
    """The fix's changes in order."""
    blocking: bool
    """Whether the finding is open and in the way of this target."""
    hop: Hop | None
    """The hop that the fault stops, such as `4.18 to 4.19`. For a risk on a route of several hops, the exact releases.
    Otherwise null."""
    approvals: list[Approval]
    """What the proposed changes need."""
    manifest: Manifest | None
    """Null, or a permission grant as a file."""
    command: str | None = None
    """Null, or the command that makes the changes of this finding and of no other."""
    later: bool = False
    """Whether `hop` is beyond the target. Such a finding never blocks."""
    lead_time: LeadTime = "hours"
    """Roughly how long the cure takes: `weeks`, `days`, `hours` or `minutes`."""
    not_checked: bool = False
    """Whether the finding stands for a failed read that the cluster's `not_checked` describes."""
    only_advice: bool = False
    """Whether the finding is unknown but could never block this update, and so does not affect the verdict."""

    risks: tuple[str, ...] = ()
    """The names of the known risks that the finding stands for."""
    namespaces: tuple[str, ...] = ()
    """The namespaces that the finding concerns."""
    owners: list[str] = field(default_factory=list)
    """The owners of those namespaces."""
    first_seen: str | None = None
    """When a run first reported this finding, or null."""
    procedure: str | None = None
    """The link to the published procedure, for the cluster's release where that has it. Or null."""
    fix_suffices: bool = False
    """Whether the planned or proposed fix leaves nothing for you to do."""
    instructions: str = ""
    """What you have to do yourself, in words."""
    commands: list[CommandEntry] = field(default_factory=list)
    """The commands that follow those words."""
    cautions: list[str] = field(default_factory=list)
    """What to know before the planned changes are made. The cautions of proposed changes are in `approvals`."""
    team_evidence: list[int] = field(default_factory=list)
    """The positions in `evidence`, from 0, of the lines that a team's page may show."""
    component: str | None = None
    """Null, or the directory of the fix as a [kustomize component](gitops.md), within the report directory."""
    decisive: int | None = None
    """For a stall that was followed to its cause, the position in `evidence` of the line that names the cause."""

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
        cls, found: WeighedFinding, status: Status, changes: list[ChangeOutcome], aim: Aim | None = None
    ) -> FindingEntry:
        what = (found.summary, found.impact, found.evidence, found.to_do, found.source)
        extras = (status == "open" and found.blocking, found.hop, found.approvals, found.manifest)
        changes = [replace(change, back_out=_back_out(found.rule, change)) for change in changes]
        entry = cls(found.rule, found.object, status, found.effect, *what, changes, *extras, later=found.later)
        entry.lead_time, entry.risks, entry.namespaces = found.lead_time, found.risks, found.namespaces
        entry.component = found.handover.path if found.handover else None
        entry.instructions, entry.cautions = found.remedy, found.cautions
        entry.commands = [CommandEntry(c.purpose, c.arguments, command_line(c.arguments, aim)) for c in found.commands]
        withheld = set(found.platform_evidence)
        entry.team_evidence = [n for n, line in enumerate(found.evidence) if found.namespaces and line not in withheld]
        entry.decisive = found.evidence.index(found.decisive) if found.decisive in found.evidence else None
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
    """Whether the change should stay until the upgrade is over."""

    @classmethod
    def of(cls, record: Record) -> RecordEntry:
        return cls(record.rule, record.object, record.description, record.since, bool(record.upgrade))


@dataclass(frozen=True)
class RestoredEntry:
    rule: str
    object: str
    description: str
    status: ChangeStatus
    """`planned`, `applied` or `failed`."""


@dataclass(frozen=True)
class GitChange:
    rule: str
    object: str
    description: str
    path: str | None
    """Null, or the component's directory."""
    applier: str
    """The application, release or policy that applies the object."""
    origin: dict[str, str]
    """Its `repository`, `revision`, `path`, `chart` or `policy`, where the cluster knows them."""
    temporary: bool
    on_removal: str
    """What to know before the change is taken out."""
    status: handovers.Status
    """`to_commit`, `waiting` (asked for earlier, and not on the cluster), `arrived`, `take_out` or `taken_out`."""
    blocking: bool
    """Whether the update has to wait for the commit."""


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
    """The fault that the rule looks for."""
    only_advice: bool
    """Whether the verdict does not depend on what the rule could not read."""


@dataclass
class NotCheckedEntry:
    cause: Literal[Cause, "hosted"]
    """`not_gathered`, `forbidden`, `logged_out`, `unanswered`, `monitoring`, `unusable`, `inspection_forbidden` or
    `inspection_failed`. Two more leave the verdict alone: `not_inspected`, and `hosted`, for a control plane that runs
    on another cluster, which hinders no rule."""
    summary: str
    """The cause in a sentence."""
    resources: list[str]
    """What could not be read."""
    errors: list[str]
    """The errors from the reads. Empty where they would only repeat the summary."""
    rules: list[UncheckedRule]
    """The rules that needed the data."""
    remedy: str
    """What to do."""
    command: str | None
    """Null, or the command that cures the cause."""
    gather: str | None
    """Null, or the new directory that the command fills."""


@dataclass(frozen=True)
class CoveragePart:
    state: PartState
    """`blocked` if one of this part's findings is `blocking`, or else `in_doubt` if one is `unknown`. With no such
    finding it is `incomplete` if any rule lacked data on this part, and otherwise `nothing_found`."""
    summary: str
    """The answer for this part, in a few sentences."""
    unchecked: list[str]
    """The rules that lacked data on this part."""
    resources: list[str]
    """What they lacked."""


@dataclass(frozen=True)
class Coverage:
    checked: list[str]
    """The rules that had all their data on the platform, whatever they lacked of the applications."""
    platform: CoveragePart
    """What is known of OpenShift itself."""
    applications: CoveragePart
    """What is known of the workloads in other namespaces."""


@dataclass(frozen=True)
class UnusedApproval:
    entry: str
    nearest: str | None
    """The nearest valid entry, or null."""


@dataclass(frozen=True)
class NextStep:
    text: str
    command: str | None = None
    """Null if the step has no command."""
    has_cautions: bool = False
    """Whether the command makes a fix that has a caution."""
    fixes: list[FindingName] = field(default_factory=list)
    """The findings that the command fixes."""


class Work(TypedDict):
    rule: str
    object: str
    lead_time: LeadTime | None
    """Null for an unknown."""


_From = TypedDict("_From", {"from": Annotated[str, "The release at the hop's start."]})


class _Added(TypedDict, total=False):
    notes: Annotated[list[str], "The notes and the advice that concern this hop."]


class HopEntry(_From, _Added):
    """Not a dataclass, because `from` is a keyword."""

    to: str
    """The release at its end. If a patch is not known, `from` and `to` have only the minor release."""
    channel: str
    """The channel to be in."""
    changes_channel: bool
    """Whether that is a change."""
    confirmed: bool
    """Whether the update graph or the cluster's offers have exactly this update."""
    image: str | None
    """Null, or the release's image."""
    risks: list[str]
    """The names of the risks that apply to the hop."""
    avoids: dict[str, list[str]]
    """The releases that the route passes over, each with the risks that apply."""
    work: list[Work]
    """The findings that block the hop or leave it in doubt."""


@dataclass
class ClusterEntry:
    name: str
    """The inventory's name for the cluster, or else the name that it was installed under."""
    id: str | None
    """`spec.clusterID` of the ClusterVersion, or on 3.x the UID of the namespace `kube-system`."""
    server: str | None
    """The API address. This, `id`, `version` and `target_version` are null if the cluster was not reached."""
    version: str | None
    """The present release."""
    target_version: str | None
    """The target."""
    gathered: str | None
    """When the gather was collected. Null for a live cluster."""
    verdict: Verdict
    """`blocked` if a finding is `blocking`. Otherwise `unknown` if anything is unknown or has failed, except a finding
    with `only_advice`. Otherwise `ready`."""
    rules: dict[str, RuleState]
    """Each rule's state at the last read: `clear`, `found`, `unknown`, `not_applicable` or `skipped`. A rule is `found`
    even if its findings are listed under another rule's, as symptoms."""
    findings: list[FindingEntry]
    """[The findings](#a-finding)."""
    approved: list[str]
    """The entries of `remediation_approve` that were in force."""
    waivers: list[WaiverEntry]
    """The waivers that were given."""
    notes: list[str]
    """Remarks that are not faults."""
    restored: list[RestoredEntry]
    """What this run undid."""
    unrestored: list[RecordEntry]
    """The temporary changes that are still in place."""
    lasting: list[RecordEntry]
    """The lasting changes on the cluster."""
    errors: list[str]
    """Why the run failed."""
    installer: InstallerRun | None
    """Null, or the installer's run on OpenShift 3."""
    not_checked: list[NotCheckedEntry]
    """What could not be read, by cause."""
    update: Standing | None
    """Null, or [the state of a running update](stuck-updates.md#the-status-of-an-update)."""
    schedule: Schedule | None = None
    """Null, or [the schedule](schedule.md)."""
    route: list[HopEntry] = field(default_factory=list)
    """The hops of [the route](rules/route.md#the-route)."""
    route_advice: list[NextStep] = field(default_factory=list)
    """Advice about the hops."""
    host: str = ""
    """The cluster's host in the inventory."""
    time: str | None = None
    """When this result was produced."""
    oc: str = "oc"
    """The start of an `oc` command that reaches this cluster. It is a plain `oc` after a gather was assessed."""
    owners: dict[str, str] = field(default_factory=dict)
    """The owner of each namespace that a finding names."""
    unused_approvals: list[UnusedApproval] = field(default_factory=list)
    """The approvals that matched nothing."""
    update_run: UpdateRun | None = None
    """Null, or how far `upgrade_control_plane` got on OpenShift 4."""
    steps: list[Foreseen] = field(default_factory=list)
    """What `upgrade_control_plane` would do, after `assess` or `--check`. After `assess`, blockers with no approved fix
    are taken for repaired."""
    timeline: list[Happened] = field(default_factory=list)
    """The steps that this run of `upgrade_control_plane` took on OpenShift 4."""
    since_baseline: Compared | None = None
    """What has changed since an earlier run."""
    unstudied: list[str] = field(default_factory=list)
    """The minor releases on the way that are newer than the collection's knowledge. The first note says so."""
    skip: list[str] = field(default_factory=list)
    """The entries of `remediation_skip`."""
    next: list[NextStep] = field(default_factory=list)
    """The next steps."""
    update_record: UpdateLog | None = None
    """Null, or [the record of an update](how-an-update-runs.md#after-the-update) over all its runs."""
    provider: Provider | None = None
    """Null, or [who runs the cluster](hosted-and-managed.md): `ROSA`, `OSD`, `ROSA or OSD` or `ARO`."""
    hosted: bool = False
    """Whether the control plane runs on a management cluster."""
    gitops: list[GitChange] = field(default_factory=list)
    """The changes that are [left to Git](gitops.md), by this run or an earlier one."""
    overview: Overview | None = None
    """Null, or the cluster's platform, topology, network, nodes, operators and earlier updates."""
    coverage: Coverage | None = None
    """Null, or [the answer in two parts](disconnected.md#assess-a-gather) for a gather that lacks data."""

    @property
    def service(self) -> Service:
        return Service(self.provider, self.hosted)

    @property
    def unread(self) -> list[NotCheckedEntry]:
        """The entries of `not_checked` that stand for failed reads."""
        return [entry for entry in self.not_checked if entry.cause not in ("hosted", "not_inspected")]

    @property
    def as_of(self) -> str:
        """When its data was read."""
        return self.gathered or self.time or ""

    @property
    def is_updated(self) -> bool:
        """A driven update has gone as it was asked for. The findings and the verdict are then about the next one."""
        return bool(self.update_run and self.update_run.status in ("updated", "nothing_to_do") and not self.errors)

    @property
    def stopped_by_window(self) -> str | None:
        """The update's `window`, if that stop is the run's only error."""
        return self.update_run.window if self.update_run and len(self.errors) == 1 else None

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
    """Null unless this run saved the plan."""


@dataclass
class Report:
    schema: Literal[1]
    """The format's version, which is 1."""
    time: str
    """When the run was."""
    playbook: str | None
    """The playbook's name, or null for a role in your own playbook."""
    check_mode: bool
    """Whether the run had `--check`."""
    plan: PlanEntry | None
    """Null, or the plan that was saved or followed."""
    clusters: list[ClusterEntry]
    """[One entry for each cluster](#a-cluster) in the run."""
    notes: list[str] = field(default_factory=list)
    """In a merged report, the clusters that were in several reports."""
    errors: list[str] = field(default_factory=list)
    """In a merged report, the files and artifacts that could not be used, and the clusters that none covers."""
