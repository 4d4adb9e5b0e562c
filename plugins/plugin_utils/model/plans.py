"""The format of plans. A plan only narrows what the rules may do: no write is ever taken from it."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..base.codec import decode, encode
from ..base.errors import PlanError
from ..base.names import Patterns
from ..base.objects import Json
from ..base.versions import Upgrade, Version
from .findings import Change, Finding
from .rule import Rule

PLAN = "remediation_plan"
FORMAT = 1
SETS_OFF = "sets_off"
AGAIN = "Run assess again, and have the new plan reviewed."


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class PlannedChange:
    rule: str
    object: str
    description: str
    before: Any
    after: Any
    temporary: bool
    step: str
    action: str
    node: str
    details: Json
    digest: str = ""

    @classmethod
    def of(cls, rule: str, subject: str, change: Change) -> PlannedChange:
        shown = (change.description, change.before, change.after, change.temporary)
        details = change.details.as_json() | ({SETS_OFF: change.sets_off} if change.sets_off else {})
        exact = (change.step, change.details.action, change.node, details)
        return cls(rule, subject, *shown, *exact).signed()

    def signed(self) -> PlannedChange:
        return replace(self, digest=_digest({key: value for key, value in vars(self).items() if key != "digest"}))

    @property
    def act(self) -> str:
        """What it does, whatever its words."""
        # Where the cluster stood only tells when to undo the change, and is different at each hop.
        details = {key: key in ("until_upgraded", "patience") or value for key, value in self.details.items()}
        return _digest([self.rule, self.object, self.step, self.action, self.node, details])


@dataclass(frozen=True)
class PlannedHop:
    to: str
    channel: str


@dataclass(frozen=True)
class PlanPart:
    """For one cluster."""

    name: str
    id: str
    server: str
    version: str
    target_version: str
    approvals: list[str]
    changes: list[PlannedChange]
    route: list[PlannedHop] = field(default_factory=list)
    """Empty unless the exact release of every hop is known."""
    in_advance: list[str] = field(default_factory=list)
    """The approvals that no change needs yet. They are for later hops, and for an update that stalls."""
    steps: list[str] = field(default_factory=list)
    """What a driven update would do, for the reader. No run goes by them, so they are no part of the id."""

    @property
    def consent(self) -> list[str]:
        """Its approvals. Up to 0.3.0, that of cloud_credentials could leave out the release, which the change names."""
        rule = "cloud_credentials"
        for mark in (mark for change in self.changes if change.rule == rule for mark in change.after.values()):
            entry = f"{rule}:{'.'.join(mark.split('.')[:2])}"
            if not {entry, f"{rule}:{mark}"}.intersection(self.approvals):
                return [*(other for other in self.approvals if other != f"{rule}:cluster"), entry]
        return self.approvals


@dataclass(frozen=True)
class Plan:
    format: int = FORMAT
    time: str = ""
    clusters: list[PlanPart] = field(default_factory=list)

    @property
    def id(self) -> str:
        # A plan that has neither of the optional fields keeps the id that release 0.2.0 gave it.
        optional = ("route", "in_advance")
        parts = ({key: value for key, value in part.items() if key != "steps"} for part in encode(self.clusters))
        return _digest([{key: value for key, value in part.items() if value or key not in optional} for part in parts])

    def part_for(
        self, name: str, cluster_id: str, upgrade: Upgrade, target: Version | None, is_driven: bool = False
    ) -> PlanPart:
        """`target` is the one that the user gave, if any. A driven update keeps its plan at every stop on the way."""
        parts = [part for part in self.clusters if cluster_id and part.id.lower() == cluster_id.lower()]
        if not parts:
            others = ", ".join(f"{part.name} ({part.id})" for part in self.clusters[:5]) or "no cluster"
            raise PlanError(f"{PLAN} is for another cluster. This one's id is {cluster_id}, and it is for {others}.")
        part = next((part for part in parts if part.name == name), parts[0])
        stops = [*(hop.to for hop in part.route), part.target_version] if is_driven else []
        if upgrade.version not in map(Version.find, (part.version, *stops)):
            raise PlanError(f"{PLAN} was made at {part.version}, and the cluster now runs {upgrade.version}. {AGAIN}")
        if target and target not in map(Version.find, (part.target_version, *(hop.to for hop in part.route[-1:]))):
            raise PlanError(f"{PLAN} is for the target {part.target_version}, and not for {target}.")
        return part

    def allowance(self, part: PlanPart) -> Allowance:
        acts: dict[str, dict[str, list[str]]] = {}
        for change in part.changes:
            acts.setdefault(change.rule, {}).setdefault(change.object, []).append(change.act)
        sets_off = next(filter(None, (change.details.get(SETS_OFF) for change in part.changes)), "")
        return Allowance(self.id, acts, part.in_advance, sets_off=str(sets_off))


@dataclass(frozen=True)
class PlanExcerpt(Plan):
    """One cluster's part, under the id of the plan that was reviewed."""

    whole: str = ""

    @property
    def id(self) -> str:
        return self.whole


@dataclass(frozen=True)
class Allowance:
    """What a run keeps of its plan, as its option `remediation_plan`."""

    id: str
    acts: dict[str, dict[str, list[str]]]
    """By rule and object."""
    in_advance: list[str] = field(default_factory=list)
    is_begun: bool = False
    """The update that the plan is for. From then on, what is approved in advance needs no change in the plan."""
    beside: list[str] = field(default_factory=list)
    """The run's own approvals, which hold whatever the plan says."""
    sets_off: str = ""
    """The release of the waiting request that the plan has shown its fixes may start."""

    @classmethod
    def of(cls, options: Json) -> Allowance | None:
        return decode(cls, options[PLAN]) if options.get(PLAN) else None

    def allows(self, rule: Rule, finding: Finding) -> bool:
        is_approved = self._unreviewed.covers(f"{rule.id}:{finding.approved_as or finding.object}")
        return is_approved or not self.unplanned(rule, finding.object, finding.changes)

    @cached_property
    def _unreviewed(self) -> Patterns:
        return Patterns([*self.beside, *(self.in_advance if self.is_begun else ())])

    def unplanned(self, rule: Rule, subject: str, changes: list[Change]) -> list[Change]:
        acts = self.acts.get(rule.id, {})

        def is_planned(change: Change) -> bool:
            if acts.get(subject) and change.step in rule.follow_ups:
                return True
            subjects = list(acts) if change.details.outlives_its_object else [subject]
            return any(PlannedChange.of(rule.id, name, change).act in acts.get(name, ()) for name in subjects)

        return [change for change in changes if not is_planned(change)]
