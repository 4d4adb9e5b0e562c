"""What rules say: findings, and the changes that would fix them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ..base.command_lines import command_line, naming
from ..base.errors import Missing
from ..base.objects import Json
from ..base.versions import Hop, Release
from .details import Details
from .handovers import Handover

Effect = Literal["blocks_update", "blocks_minor_update", "stalls_update", "advice"]
LeadTime = Literal["weeks", "days", "hours", "minutes"]


@dataclass(frozen=True)
class Change:
    step: str
    """The step of the rule's role that makes it."""
    description: str
    details: Details
    """The exact write. It is in plans and undo records, and not in the report."""
    before: Any = None
    after: Any = None
    temporary: bool = False
    node: str = ""
    """The inventory host that it is made on, if not the cluster."""
    observation: str = ""
    """The key under which later snapshots hold what the change showed."""
    shared_as: str = ""
    """Where several findings need the same change: the object that its one undo record is filed under."""
    sets_off: str = ""
    """The release of a waiting request that it may start, and that the user has named."""
    item: Json | None = field(default=None, compare=False)
    """Its object as read, with who else writes it. This and `obstacle` are for the offer, and are not stored."""
    obstacle: str = field(default="", compare=False)
    """Why a deletion could not be undone."""

    def to_json(self) -> Json:
        return Details.flattened({key: value for key, value in vars(self).items() if key not in ("item", "obstacle")})

    @classmethod
    def from_json(cls, stored: Json) -> Change:
        return cls(**Details.typed(stored))


@dataclass(frozen=True)
class Approval:
    entry: str
    """What to put in `remediation_approve`."""
    caution: str = ""
    """Why to think twice, or empty. No printed command has such an entry without its caution beside it."""


@dataclass(frozen=True)
class Command:
    """What the administrator may type. It is quoted, and aimed at the cluster, only as it is printed."""

    purpose: str
    """The words before it, such as `To remove the field, run`."""
    arguments: list[str]

    @classmethod
    def oc(cls, purpose: str, action: str, names: str | Sequence[str] = (), *options: str) -> Command:
        """As in `Command.oc("To see the pod, run", "describe pod", name, "-n", namespace)`. It takes any name."""
        return cls(purpose, naming(f"oc {action}", names, *options))

    def __str__(self) -> str:
        """For a message. It is not aimed."""
        return f"{self.purpose}: {command_line(self.arguments)}"


@dataclass(frozen=True)
class Manifest:
    path: str
    """Relative to the report's directory."""
    text: str


@dataclass(frozen=True, kw_only=True)
class Finding:
    object: str
    summary: str
    evidence: list[str] = field(default_factory=list)
    platform_evidence: list[str] = field(default_factory=list)
    """The lines of `evidence` that no team's page shows, such as quotes from the platform's logs."""
    decisive: str = ""
    """The line of `evidence` that names the cause. The summary never cuts it, nor what the finding says to do."""
    changes: list[Change] = field(default_factory=list)
    remedy: str = ""
    """What the administrator has to do, where the changes are not enough."""
    commands: list[Command] = field(default_factory=list)
    """They follow the remedy. No other field holds a command, because only these are aimed at the cluster."""
    cautions: list[str] = field(default_factory=list)
    """Why to think twice about its changes, whether or not they need approval."""
    status: Literal["open", "unknown", "waived"] = "open"
    effect: Effect | None = None
    """Where it differs from the rule's."""
    proposed: list[Change] = field(default_factory=list)
    """Shown, and never made: they become changes once approved."""
    approvals: list[Approval] = field(default_factory=list)
    namespaces: tuple[str, ...] = ()
    """Whose it is, where neither its object nor its root says so."""
    pools: tuple[str, ...] = ()
    """For a fault that only holds up drains: those of these pools. Empty stands for any."""
    held_nodes: tuple[str, ...] = ()
    """The nodes whose running drain it holds at this moment, waived or not."""
    is_partial_fix: bool = False
    """Its changes leave a step to the user."""
    later_fixes: tuple[tuple[Release, str], ...] = ()
    """Approved changes that can be made only at a later stop: the release that the cluster runs then, and what."""
    approved_as: str = ""
    """What an approval names, where that is not the object."""
    answers_to: tuple[str, ...] = ()
    """Other entries of `remediation_approve` that have a bearing on it."""
    manifest: Manifest | None = None
    rewriter: str = ""
    """Who would undo its fix, which is therefore not offered."""
    handover: Handover | None = None
    """Its fix, to be made in Git."""
    appliers: tuple[str, ...] = ()
    """The tools whose own objects can tell whether its fix would last."""
    left_to_user: bool = False
    """What remains is nothing that a change was meant to fix, so it is no failure of one."""
    hop: Hop | None = None
    """For a minor update's gate: the step of the path that it stops. By default the first."""
    gate: Release | None = None
    """Where it differs from the rule's. It sets `hop`."""
    symptom_of: tuple[str, ...] = ()
    """The findings that, if there are any, have the cause of this one: each a rule's id, or `rule:object`."""
    root: str = ""
    """What its chain of evidence ends at. Findings with the same root are one fault."""
    explains_all: bool = False
    """Every other blocker is a symptom of it."""
    risks: tuple[str, ...] = ()
    """For a warning of the update graph's: the names of the risks that it rests on."""
    waivable: bool | None = None
    """By default an open finding can be waived, and an unknown one cannot."""
    is_unread: bool = False
    """It is unknown because a read failed."""

    @property
    def has_fix(self) -> bool:
        return bool(self.changes or self.proposed or self.handover)

    @property
    def to_do(self) -> str:
        """The remedy and the commands as one text."""
        return " ".join(filter(None, (self.remedy, *map(str, self.commands))))


def unread(subject: str, summary: str) -> Finding:
    remedy = "Run again as a user who may read it, once the API server is healthy."
    return Finding(object=subject, summary=summary, remedy=remedy, status="unknown", is_unread=True)


@dataclass(frozen=True)
class Note:
    """Worth telling the administrator, but no fault."""

    text: str
    command: Command | None = field(default=None, compare=False)
    """A next step, once the cluster is ready."""
    unchecked: Missing | None = None
    """In place of a text: what the rule could see only if the user allowed more. It leaves the verdict alone."""
    gate: Release | None = None
    """The route shows it before the hop out of this release."""


NOT_APPLICABLE = Note("")
"""The cluster lacks the component that the rule is about."""
