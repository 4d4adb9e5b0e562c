"""Plans, described in docs/plans.md. A plan only narrows what the rules may do: no write is ever taken from it."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Any

from ..base.codec import decode, encode
from ..base.errors import PlanError
from ..base.objects import Json
from ..base.versions import Upgrade, Version
from .findings import Change
from .rule import Rule

PLAN = "remediation_plan"
FORMAT = 1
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
        exact = (change.step, change.details.action, change.node, change.details.as_json())
        return cls(rule, subject, *shown, *exact).signed()

    def signed(self) -> PlannedChange:
        return replace(self, digest=_digest({key: value for key, value in vars(self).items() if key != "digest"}))

    @property
    def act(self) -> str:
        """What it does, whatever its words."""
        details = dict(self.details)
        if isinstance(stood := details.get("until_upgraded"), dict):
            # The image only tells `restore` when to begin, and plans of release 0.2.0 do not have it.
            details["until_upgraded"] = {key: value for key, value in stood.items() if key != "image"}
        return _digest([self.rule, self.object, self.step, self.action, self.node, details])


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


@dataclass(frozen=True)
class Plan:
    format: int = FORMAT
    time: str = ""
    clusters: list[PlanPart] = field(default_factory=list)

    @property
    def id(self) -> str:
        return _digest(encode(self.clusters))

    def part_for(self, name: str, cluster_id: str, upgrade: Upgrade, target: Version | None) -> PlanPart:
        """`target` is the one that the user gave, if any."""
        parts = [part for part in self.clusters if cluster_id and part.id.lower() == cluster_id.lower()]
        if not parts:
            others = ", ".join(f"{part.name} ({part.id})" for part in self.clusters[:5]) or "no cluster"
            raise PlanError(f"{PLAN} is for another cluster. This one's id is {cluster_id}, and it is for {others}.")
        part = next((part for part in parts if part.name == name), parts[0])
        if Version.find(part.version) != upgrade.version:
            raise PlanError(f"{PLAN} was made at {part.version}, and the cluster now runs {upgrade.version}. {AGAIN}")
        if target and target != Version.find(part.target_version):
            raise PlanError(f"{PLAN} is for the target {part.target_version}, and not for {target}.")
        return part

    def allowance(self, part: PlanPart) -> Allowance:
        acts: dict[str, dict[str, list[str]]] = {}
        for change in part.changes:
            acts.setdefault(change.rule, {}).setdefault(change.object, []).append(change.act)
        return Allowance(self.id, acts)


@dataclass(frozen=True)
class Allowance:
    """What a run keeps of its plan, as its option `remediation_plan`."""

    id: str
    acts: dict[str, dict[str, list[str]]]
    """By rule and object."""

    @classmethod
    def of(cls, options: Json) -> Allowance | None:
        return decode(cls, options[PLAN]) if options.get(PLAN) else None

    def unplanned(self, rule: Rule, subject: str, changes: list[Change]) -> list[Change]:
        acts = self.acts.get(rule.id, {}).get(subject, ())
        return [
            change
            for change in changes
            if not (acts and change.step in rule.follow_ups)
            and PlannedChange.of(rule.id, subject, change).act not in acts
        ]
