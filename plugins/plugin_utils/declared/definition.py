"""What a rule's file says about one rule. Each field is the key of that name in docs/own-rules.md."""

from dataclasses import dataclass
from typing import Literal

from ..base.objects import Json
from ..base.patch_ranges import Patches
from ..base.paths import Collection, within
from ..base.versions import Release
from ..model.findings import Effect
from ..model.rule import Rollout


@dataclass(frozen=True, kw_only=True)
class Query:
    """Which objects are meant."""

    api_version: str
    resource: str
    namespace: str = ""
    name: str = ""
    label_selector: str = ""
    when: tuple[str, ...] = ()
    optional: bool = False

    @property
    def collection(self) -> str:
        root = "apis" if "/" in self.api_version else "api"
        return within(self.namespace, f"/{root}/{self.api_version}/{self.resource}")

    @property
    def kind(self) -> str:
        return Collection.at(self.collection).kind

    @property
    def key(self) -> str:
        """Of the object that it names."""
        return f"{self.namespace}/{self.name}" if self.namespace else self.name


@dataclass(frozen=True, kw_only=True)
class Fix:
    set: Json | None = None
    remove: Json | None = None
    create: Json | None = None
    description: str = ""
    caution: str = ""
    temporary: bool = False
    since: Release | None = None
    during_update: bool = False
    despite_owner: bool = False
    rollout: Rollout = ""


@dataclass(frozen=True, kw_only=True)
class Definition(Query):
    id: str
    effect: Effect
    summary: str
    title: str = ""
    impact: str = ""
    evidence: tuple[str, ...] = ()
    remedy: str = ""
    source: str = ""
    must_exist: bool = False
    only_with: Query | None = None
    since: Release | None = None
    until: Release | None = None
    target_since: Release | None = None
    gate: Release | None = None
    targets: tuple[Patches, ...] = ()
    product: Literal["okd", "openshift", ""] = ""
    platforms: tuple[str, ...] = ()
    skip_hosted: bool = False
    may_pass: bool = False
    holds_drains: bool = False
    symptom_of: tuple[str, ...] = ()
    fix: Fix | None = None
    file: str = ""
    """Not a key: the user's file that has it. Empty for a built-in rule."""
