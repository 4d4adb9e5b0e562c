"""Subjects, roles, bindings and groups, as OpenShift 3's policy and RBAC both have them."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...base import selectors
from ...base.objects import NAMESPACE_NAME, Json, annotations_of, dig, name_of, namespace_of
from ...base.selectors import Selector
from ...cluster import ownership
from ...cluster.kinds.common import ApiObject, Editable, common_fields, editable_fields
from ...model import edits

ACCOUNT_PREFIX = "system:serviceaccount:"
ACCOUNT_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")
NOBODY = ("", "system:anonymous", "system:unauthenticated")


class Subject(NamedTuple):
    kind: str
    name: str
    namespace: str = ""

    @classmethod
    def of(cls, entry: Json, default_namespace: str = "") -> Subject:
        """One form for each subject: a service account can be written as a user, and 3.x has System kinds."""
        kind, name = entry["kind"].removeprefix("System"), entry["name"]
        if kind == "User" and name.startswith(ACCOUNT_PREFIX) and name.count(":") == 3:
            return cls("ServiceAccount", name.split(":")[3], name.split(":")[2])
        return cls(kind, name, (entry.get("namespace") or default_namespace) if kind == "ServiceAccount" else "")

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    @property
    def is_plausible(self) -> bool:
        if self.kind == "ServiceAccount":
            return bool(ACCOUNT_NAME.fullmatch(self.name) and NAMESPACE_NAME.fullmatch(self.namespace))
        return self.name.isprintable()

    @property
    def user(self) -> str:
        return {"ServiceAccount": f"{ACCOUNT_PREFIX}{self.namespace}:{self.name}", "User": self.name}.get(self.kind, "")

    @property
    def implied_groups(self) -> list[str]:
        if self.kind == "ServiceAccount":
            return ["system:serviceaccounts", f"system:serviceaccounts:{self.namespace}", "system:authenticated"]
        return [self.name, "system:authenticated"] if self.kind == "Group" else ["system:authenticated"]


RULES_PATH = ("rules",)


class RoleKey(NamedTuple):
    namespace: str
    """A ClusterRole has none."""
    name: str


@dataclass(frozen=True, kw_only=True)
class Role(Editable):
    aggregates: list[Selector]
    is_protected: bool

    @property
    def rules(self) -> list[Json]:
        """As they were read, since a grant writes them back."""
        return self.value(RULES_PATH) or []


@dataclass(frozen=True, kw_only=True)
class Binding(ApiObject):
    role: RoleKey
    subjects: list[Subject]
    is_protected: bool


class Group(NamedTuple):
    name: str
    users: list[str]


def _is_protected(item: Json) -> bool:
    """Whether an administrator has told the platform not to reconcile it. The two marks have opposite senses."""
    marks = annotations_of(item)
    return marks.get("openshift.io/reconcile-protect") == "true" or marks.get(ownership.AUTOUPDATE) == "false"


def _rewriter(role: Json) -> str:
    if role.get("aggregationRule"):
        return "the aggregation controller"
    if name_of(role).startswith("system:") or name_of(role) == "cluster-admin":
        return "the platform"
    return ownership.rewriter_for_good(role)


def role_view(item: Json) -> Role:
    aggregates = list(map(selectors.from_api, dig(item, "aggregationRule", "clusterRoleSelectors", default=())))
    role = Role(**editable_fields(item, RULES_PATH), aggregates=aggregates, is_protected=_is_protected(item))
    return replace(role, editable=role.editable | {edits.REWRITER: _rewriter(item)})


def binding_view(item: Json) -> Binding:
    reference, own = item["roleRef"], namespace_of(item)
    role = RoleKey((own if reference.get("kind") == "Role" else reference.get("namespace")) or "", reference["name"])
    subjects = sorted({Subject.of(entry, own) for entry in item.get("subjects") or ()})
    return Binding(**common_fields(item), role=role, subjects=subjects, is_protected=_is_protected(item))


def group_view(item: Json) -> Group:
    return Group(name_of(item), list(item.get("users") or ()))
