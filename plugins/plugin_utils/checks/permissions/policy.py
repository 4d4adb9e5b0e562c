"""A cluster's roles and bindings: what a subject holds, and which role is safe to add to."""

from collections.abc import Iterable
from functools import cache, partial
from itertools import chain

from ...base.objects import Json
from ...base.selectors import selects
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from .permissions import Permission, allows
from .roles import Binding, Role, RoleKey, Subject, binding_view, group_view, role_view

RBAC_GROUP = "rbac.authorization.k8s.io"
LEGACY_ROOT = "/oapi/v1"
GROUPS = Resource(
    "groups", ("/apis/user.openshift.io/v1/groups", f"{LEGACY_ROOT}/groups"), optional=True, keep=group_view
)
KINDS = ("clusterroles", "roles", "clusterrolebindings", "rolebindings")
READING = (*(f"list:{kind}.{RBAC_GROUP}" for kind in KINDS), "create:subjectaccessreviews.authorization.k8s.io")
GRANTING = (
    *(f"get+create+patch+delete:{kind}.{RBAC_GROUP}" for kind in KINDS),
    *(f"bind+escalate:{kind}.{RBAC_GROUP}" for kind in KINDS[:2]),
)


class Policy:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        roots = (f"/apis/{RBAC_GROUP}/v1", f"/apis/{RBAC_GROUP}/v1beta1")
        # Up to 3.6 OpenShift's own policy decides, and RBAC objects are at most a copy of it.
        ordered = (LEGACY_ROOT, *roots) if snapshot.upgrade.version.release <= (3, 6) else roots
        paths = {kind: tuple(f"{root}/{kind}" for root in ordered) for kind in KINDS}
        self.roles, self.local_roles = (Resource(kind, paths[kind], keep=role_view) for kind in KINDS[:2])
        self.bindings, self.local_bindings = (Resource(kind, paths[kind], keep=binding_view) for kind in KINDS[2:])
        self._roles: dict[str, dict[RoleKey, Role]] = {}
        self._bindings: dict[str, dict[Subject, list[Binding]]] = {}

    @property
    def root(self) -> str:
        return self._snapshot.collection(self.roles).rpartition("/")[0]

    @property
    def is_legacy(self) -> bool:
        return self.root == LEGACY_ROOT

    def role(self, name: str, namespace: str = "") -> Role | None:
        kind = self.local_roles if namespace else self.roles
        if kind.key not in self._roles:
            self._roles[kind.key] = {RoleKey(role.namespace, role.name): role for role in self._snapshot.items(kind)}
        return self._roles[kind.key].get(RoleKey(namespace, name))

    def role_of(self, binding: Binding) -> Role | None:
        return self.role(binding.role.name, binding.role.namespace)

    def groups_of(self, subject: Subject) -> list[str]:
        listed = self._snapshot.items(GROUPS) if subject.kind == "User" else []
        return subject.implied_groups + [group.name for group in listed if subject.name in group.users]

    def bindings_of(self, subject: Subject, kind: Resource[Binding]) -> list[Binding]:
        """Those that name the subject itself."""
        if kind.key not in self._bindings:
            by_subject: dict[Subject, list[Binding]] = {}
            for binding in self._snapshot.items(kind):
                for named in binding.subjects:
                    by_subject.setdefault(named, []).append(binding)
            self._bindings[kind.key] = by_subject
        return self._bindings[kind.key].get(subject, [])

    def roles_of(self, subject: Subject) -> list[Role]:
        names = sorted({binding.role.name for binding in self.bindings_of(subject, self.bindings)})
        return list(filter(None, map(self.role, names)))

    def is_bound(self, role: RoleKey, subject: Subject, namespace: str = "") -> bool:
        bindings = self.bindings_of(subject, self.local_bindings if namespace else self.bindings)
        return any((binding.role, binding.namespace) == (role, namespace) for binding in bindings)

    def missing(self, subject: Subject, wanted: Iterable[Permission]) -> list[Permission]:
        identities = [subject, *(Subject("Group", group) for group in self.groups_of(subject))]
        held = cache(partial(self._rules_by_resource, identities))

        def holds(permission: Permission, namespace: str) -> bool:
            rules = chain(held(namespace).get(permission.resource, ()), held(namespace).get("*", ()))
            return any(allows(rule, permission) for rule in rules)

        return [p for p in dict.fromkeys(wanted) if not (holds(p, "") or (p.namespace and holds(p, p.namespace)))]

    def _rules_by_resource(self, identities: list[Subject], namespace: str) -> dict[str, list[Json]]:
        """Rules with a wildcard, or for URLs, are all under `*`."""
        kind = self.local_bindings if namespace else self.bindings
        bindings = [b for who in identities for b in self.bindings_of(who, kind) if b.namespace == namespace]
        rules: dict[str, list[Json]] = {}
        for rule in (rule for role in map(self.role_of, bindings) if role for rule in role.rules):
            resources = [*(rule.get("resources") or ()), *(["*"] if rule.get("nonResourceURLs") else [])]
            for resource in {"*" if "*" in resource else resource for resource in resources}:
                rules.setdefault(resource, []).append(rule)
        return rules

    def shared_by(self, role: RoleKey, subject: Subject) -> str:
        """A binding that gives the role to someone else. It can be there before the role is."""
        for binding in self._snapshot.items(self.bindings) + self._snapshot.items(self.local_bindings):
            if binding.role == role and set(binding.subjects) - {subject}:
                return f"the binding {binding.key} gives it to others"
        return ""

    def objection(self, role: Role, subject: Subject) -> str:
        """Why rules added to this role would reach someone else or not last. Empty if they would not."""
        if sharing := self.shared_by(RoleKey(role.namespace, role.name), subject):
            return sharing
        for other in [] if role.namespace else self._snapshot.items(self.roles):
            if other is not role and any(selects(selector, role.labels) for selector in other.aggregates):
                return f"it is aggregated into {other.name}"
        return f"{role.rewriter} rewrites it" if role.rewriter else ""
