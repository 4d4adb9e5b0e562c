"""A change that has to be made in Git, and what a later run remembers of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ..base.objects import Json
from .details import State

FOLDER = "gitops"
Status = Literal["to_commit", "waiting", "arrived", "take_out", "taken_out"]


@dataclass(frozen=True)
class Expected:
    """How an object shows that a change has arrived."""

    collections: list[str]
    name: str
    fields: list[tuple[tuple[str, ...], State]]
    """With none, the object is gone."""


@dataclass(frozen=True, kw_only=True)
class Handover:
    name: str
    """The same change from the same source has the same name, in every run and on every cluster."""
    subject: str
    """The object, with its kind."""
    description: str
    applier: str
    """Who applies the object, such as `the Argo CD application shop`."""
    origin: dict[str, str] = field(default_factory=dict)
    """Where from: the repository, the revision and the path, as far as the cluster knows them."""
    instruction: str
    """What the administrator is to do."""
    patches: list[Json] = field(default_factory=list)
    """As a kustomization lists them. With none there is no component, as for a chart or a policy."""
    resources: list[Json] = field(default_factory=list)
    """The objects that the component adds."""
    expected: list[Expected] = field(default_factory=list)
    until_upgraded: Json | None = None
    """For a temporary change: where the cluster stands."""
    on_removal: str = ""
    """What to know before a temporary change is taken out."""
    fault: str = ""
    cure: str = ""
    """What would end the fault for good."""
    cautions: list[str] = field(default_factory=list)

    @property
    def path(self) -> str | None:
        """The component's directory, within that of the report."""
        return f"{FOLDER}/{self.name}" if self.patches else None


@dataclass(frozen=True, kw_only=True)
class Tracked:
    """It is stored in the report directory."""

    name: str
    rule: str
    object: str
    description: str
    path: str | None
    applier: str
    origin: dict[str, str]
    expected: list[Expected]
    until_upgraded: Json | None
    on_removal: str
    version: str
    """The cluster's, when the change was last asked for."""
    status: Status = "to_commit"

    @classmethod
    def of(cls, rule: str, subject: str, handover: Handover, version: str) -> Tracked:
        shared = ("name", "description", "path", "applier", "origin", "expected", "until_upgraded", "on_removal")
        return cls(rule=rule, object=subject, version=version, **{key: getattr(handover, key) for key in shared})

    @property
    def is_settled(self) -> bool:
        """Once a run has told of it, nothing is left to follow."""
        is_for_good = self.status == "arrived" and not self.until_upgraded
        return is_for_good or self.status == "taken_out" or not self.expected
