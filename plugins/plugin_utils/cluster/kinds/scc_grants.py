"""Who has given an SCC to whole groups of service accounts, the platform's among them."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from ...base.objects import Json, dig, name_of
from ...model.findings import Command
from ...model.reads import Resource

T = TypeVar("T")
RBAC = "/apis/rbac.authorization.k8s.io/v1"
EVERY_ACCOUNT = {"system:authenticated", "system:serviceaccounts"}


class Grant(NamedTuple):
    scc: str
    group: str
    binding: str = ""
    """Empty where the SCC itself lists the group."""
    created: str = ""

    @property
    def title(self) -> str:
        return f"ClusterRoleBinding {self.binding}" if self.binding else f"SCC {self.scc}"

    @property
    def sentence(self) -> str:
        return f"The {self.title} lets the group {self.group} use {f'the SCC {self.scc}' if self.binding else 'it'}."

    @property
    def remedy(self) -> str:
        return (
            f"Give the SCC {self.scc} to the service accounts that need it, with oc adm policy add-scc-to-user, and "
            "then take it from the group."
        )

    @property
    def revocation(self) -> Command:
        kind, name, field = (
            ("clusterrolebinding", self.binding, "subjects") if self.binding else ("scc", self.scc, "groups")
        )
        return Command.oc(f"To take {self.group} out of its {field}, run", f"edit {kind}", name)


class WideBinding(NamedTuple):
    name: str
    role: str
    group: str
    created: str


class SccRole(NamedTuple):
    name: str
    sccs: list[str]
    """Empty stands for all."""


def _wide_binding(item: Json) -> WideBinding | None:
    groups = EVERY_ACCOUNT & {entry.get("name") for entry in item.get("subjects") or () if entry.get("kind") == "Group"}
    created = str(item["metadata"].get("creationTimestamp") or "")
    return WideBinding(name_of(item), str(dig(item, "roleRef", "name")), min(groups), created) if groups else None


def _scc_role(item: Json) -> SccRole | None:
    wanted = {"verbs": "use", "apiGroups": "security.openshift.io", "resources": "securitycontextconstraints"}
    rules = [r for r in item.get("rules") or () if all({"*", v} & {*(r.get(key) or ())} for key, v in wanted.items())]
    names = [[*map(str, rule.get("resourceNames") or ())] for rule in rules]
    return SccRole(name_of(item), [name for some in names for name in some] if all(names) else []) if rules else None


def _listed(plural: str, keep: Callable[[Json], T | None]) -> Resource[T]:
    """At the paths that the rules on permissions use, so that one listing serves them too."""
    return Resource(plural, (f"{RBAC}/{plural}", f"{RBAC}beta1/{plural}"), keep=keep, usable_in_part=True)


BINDINGS, ROLES = _listed("clusterrolebindings", _wide_binding), _listed("clusterroles", _scc_role)
READS: tuple[Resource[Any], ...] = (BINDINGS, ROLES)


def to_everybody(scc: str, own_groups: list[str], items: Callable[[Resource[Any]], list[Any]]) -> Iterator[Grant]:
    """`items` is a snapshot's or an inquiry's way to get what was read."""
    yield from (Grant(scc, group) for group in sorted(EVERY_ACCOUNT.intersection(own_groups)))
    roles = {role.name for role in items(ROLES) if not role.sccs or scc in role.sccs}
    yield from (Grant(scc, b.group, b.name, b.created) for b in items(BINDINGS) if b.role in roles)
