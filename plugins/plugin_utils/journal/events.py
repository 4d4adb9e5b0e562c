"""What can happen to a cluster in a run."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from ..base.objects import Json
from ..checks.overview.overview import Overview
from ..checks.route.route import Route
from ..checks.schedule.schedule import Schedule
from ..cluster.managed import Service
from ..cluster.rollout.standing import Standing
from ..model.decisions import Decision, WeighedFinding
from ..model.findings import Change
from ..model.handovers import Handover, Tracked
from ..model.records import Record
from ..model.update_log import UpdateLog
from ..update.preview import Foreseen
from .session import Session

ChangeStatus = Literal["planned", "proposed", "applied", "failed"]


@dataclass(frozen=True)
class ChangeOutcome:
    step: str
    description: str
    before: Any
    after: Any
    temporary: bool
    status: ChangeStatus
    """`proposed` until the change is approved, and then `planned`, `applied` or `failed`."""
    back_out: str = ""
    """How to undo the change."""

    @classmethod
    def of(cls, change: Change, status: ChangeStatus) -> ChangeOutcome:
        shown = (change.description, change.before, change.after, change.temporary)
        return cls(change.step, *shown, status, change.details.back_out)

    @classmethod
    def of_undo(cls, description: str, status: ChangeStatus) -> ChangeOutcome:
        return cls("undo", description, None, None, False, status)


class Event:
    pass


@dataclass(frozen=True)
class Opened(Event):
    """A role that runs alone opens the cluster anew, and so does a run after its installer."""

    name: str
    playbook: str
    session: Session | None
    """None if the cluster could not be reached."""
    states: dict[str, str]
    """Of the rules that were asked for, until they have decided."""
    after_installer: bool = False
    host: str = ""
    """As the inventory has it."""


@dataclass(frozen=True)
class Decided(Event):
    decisions: list[Decision]


@dataclass(frozen=True)
class UpdateSeen(Event):
    standing: Standing | None
    """None if no update is running."""


@dataclass(frozen=True)
class Described(Event):
    overview: Overview | None


@dataclass(frozen=True)
class Scheduled(Event):
    schedule: Schedule | None


@dataclass(frozen=True)
class Routed(Event):
    route: Route | None


@dataclass(frozen=True)
class Changed(Event):
    finding: WeighedFinding
    change: ChangeOutcome
    unread: list[str]
    """What its rule could not read when it planned the change."""


@dataclass(frozen=True)
class Undone(Event):
    rule: str
    object: str
    change: ChangeOutcome


@dataclass(frozen=True)
class StepsTaken(Event):
    rule: str
    planned: list[str]
    taken: list[str]


@dataclass(frozen=True)
class Observed(Event):
    """What a change showed, for its rule's next decision."""

    key: str
    value: Json


@dataclass(frozen=True)
class RecordsListed(Event):
    records: list[Record]
    error: str = ""


@dataclass(frozen=True)
class RecordChanged(Event):
    """For a report that may not get to list the records again."""

    record: Record
    is_there: bool


@dataclass(frozen=True)
class Recognised(Event):
    service: Service


@dataclass(frozen=True)
class Owned(Event):
    owners: dict[str, str]
    """By namespace."""


@dataclass(frozen=True)
class Noted(Event):
    text: str


@dataclass(frozen=True)
class Failed(Event):
    message: str
    refuses_plan: bool = False


@dataclass(frozen=True)
class Attempting(Event):
    """While the last of these says so, a failure is only a setback."""

    may_fail: bool


@dataclass(frozen=True)
class Setback(Event):
    """A failure that an update outlives, such as that of a rescue."""

    message: str


@dataclass(frozen=True)
class Previewed(Event):
    steps: list[Foreseen]


@dataclass(frozen=True)
class Unreached(Event):
    """One master's silence after the installer. It is no error if another answers."""

    message: str


@dataclass(frozen=True)
class Halted(Event):
    """A failure elsewhere in the fleet keeps this cluster from being changed."""


@dataclass(frozen=True)
class Happened(Event):
    """A line of an update's timeline."""

    time: str
    text: str
    planned: bool = False
    """Whether check mode only previewed the step."""


@dataclass(frozen=True)
class FindingName:
    rule: str
    object: str


@dataclass(frozen=True)
class Compared(Event):
    new: list[FindingName]
    """The findings that are new."""
    gone: list[FindingName]
    """The findings that are gone."""
    time: str | None = None
    """When the run that they are compared with was. Null if there is no such run."""


@dataclass(frozen=True)
class Seen:
    """A cluster's findings at one time."""

    time: str | None = None
    findings: dict[str, dict[str, str]] = field(default_factory=dict)
    """By rule and object, when each was first seen."""


@dataclass(frozen=True)
class Recalled(Event):
    last: Seen
    baseline: Seen | None = None
    """The one that the user named."""


@dataclass(frozen=True)
class HandedOver(Event):
    """An update has stopped, and leaves these changes of its own to Git."""

    handovers: list[Handover]


@dataclass(frozen=True)
class Followed(Event):
    """The changes that earlier runs have left to Git, as last seen."""

    tracked: list[Tracked]


@dataclass(frozen=True)
class UpdateRun(Event):
    """How far `upgrade_control_plane` has got on OpenShift 4."""

    from_version: str
    """The release at the start."""
    route: list[str]
    """The release of each hop."""
    status: Literal["not_started", "planned", "running", "stopped", "updated", "nothing_to_do"] = "not_started"
    """`not_started`, `planned` (check mode), `running`, `stopped`, `updated` or `nothing_to_do`."""
    paused_pools: list[str] = field(default_factory=list)
    """The pools whose nodes still have to be updated."""
    window: Literal["ended", "too_short"] | None = None
    """Null, unless the run stopped because the maintenance window had `ended`, or was `too_short` for the next step."""


@dataclass(frozen=True)
class Logged(Event):
    """The log of a driven update, with what its earlier runs have noted."""

    log: UpdateLog


@dataclass(frozen=True)
class InstallerRun(Event):
    from_version: str
    """The version before the installer ran."""
    status: Literal["not_started", "planned", "running", "succeeded", "failed", "killed"] = "not_started"
    """`not_started`, `planned` (check mode), `running`, `succeeded`, `failed` or `killed`. The verdict is `unknown`
    from the installer's start until the cluster has been read again."""
    exit_code: int | None = None
    """Null, or the installer's exit status."""
    signal: int | None = None
    """Null, or the signal that killed it."""
    log: str | None = None
    """Null, or the path of its log."""
    started: str | None = None
    """Null, or when it started."""
    finished: str | None = None
    """Null, or when it ended."""
    added_arguments: list[str] = field(default_factory=list)
    """What the collection appended to the command. The command itself may hold secrets, and is not reported."""
    held_priority: bool = False
    """Whether the SCC `privileged` came first during the run."""
    exposure: list[str] = field(default_factory=list)
    """The users and groups that this affected."""
