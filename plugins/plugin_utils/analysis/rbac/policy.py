"""A cluster's roles and bindings: what a subject holds, and which role is safe to add to."""

from collections.abc import Iterable
from functools import cache, partial
from itertools import chain

from ...base.objects import Json, annotations_of, dig, key_of, labels_of, name_of, namespace_of
from ...base.selectors import selects
from ...model.snapshot import Resource, Snapshot
from .permissions import Permission, allows
from .subjects import Subject, subjects_of

RBAC_GROUP = "rbac.authorization.k8s.io"
LEGACY_ROOT = "/oapi/v1"
GROUPS = Resource("groups", ("/apis/user.openshift.io/v1/groups", f"{LEGACY_ROOT}/groups"), optional=True)
KINDS = ("clusterroles", "roles", "clusterrolebindings", "rolebindings")
READING = (*(f"list:{kind}.{RBAC_GROUP}" for kind in KINDS), "create:subjectaccessreviews.authorization.k8s.io")
GRANTING = (
    *(f"get+create+patch+delete:{kind}.{RBAC_GROUP}" for kind in KINDS),
    *(f"bind+escalate:{kind}.{RBAC_GROUP}" for kind in KINDS[:2]),
)
AUTOUPDATE = "rbac.authorization.kubernetes.io/autoupdate"
MANAGED_BY = "app.kubernetes.io/managed-by"
COLLECTION_NAME = "ocp-upgrade-remediation"
# The start of a label's or annotation's key, and who then writes the role again from their own copy.
REWRITERS = {
    "kubernetes.io/bootstrapping": "the API server",
    AUTOUPDATE: "the API server",
    "authorization.openshift.io/system-only": "OpenShift",
    "include.release.openshift.io/": "the cluster version operator",
    "olm.": "OLM",
    "operators.coreos.com/": "OLM",
    "installer.name": "the MultiClusterHub operator",
    "backplaneconfig.name": "the multicluster engine operator",
    "apps.open-cluster-management.io/": "an ACM subscription",
    "meta.helm.sh/": "Helm",
    "helm.sh/": "Helm",
    "heritage": "Helm",
    "argocd.argoproj.io/": "Argo CD",
    "app.kubernetes.io/instance": "Argo CD or Helm",
    "kustomize.toolkit.fluxcd.io/": "Flux",
    "operator-sdk/primary-resource": "an operator",
    "addonmanager.kubernetes.io/mode": "the addon manager",
}
RoleKey = tuple[str, str]
"""(namespace, name). A ClusterRole has no namespace."""


def is_protected(item: Json) -> bool:
    """Whether an administrator has told the platform not to reconcile it. The two marks have opposite senses."""
    marks = annotations_of(item)
    return marks.get("openshift.io/reconcile-protect") == "true" or marks.get(AUTOUPDATE) == "false"


def _brief(binding: Json) -> Json:
    metadata = {key: binding["metadata"].get(key) for key in ("name", "namespace", "creationTimestamp")}
    brief = {"metadata": metadata, "roleRef": binding["roleRef"], "subjects": binding.get("subjects")}
    return {**brief, "protected": is_protected(binding)}


def role_key(binding: Json) -> RoleKey:
    reference = binding["roleRef"]
    namespace = namespace_of(binding) if reference.get("kind") == "Role" else reference.get("namespace")
    return namespace or "", reference["name"]


class Policy:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        roots = (f"/apis/{RBAC_GROUP}/v1", f"/apis/{RBAC_GROUP}/v1beta1")
        # Up to 3.6 OpenShift's own policy decides, and RBAC objects are at most a copy of it.
        ordered = (LEGACY_ROOT, *roots) if snapshot.upgrade.version.release <= (3, 6) else roots
        self.roles, self.local_roles, self.bindings, self.local_bindings = (
            Resource(kind, tuple(f"{root}/{kind}" for root in ordered), keep=_brief if "bindings" in kind else None)
            for kind in KINDS
        )
        self._roles: dict[Resource, dict[RoleKey, Json]] = {}
        self._bindings: dict[Resource, dict[Subject, list[Json]]] = {}

    @property
    def root(self) -> str:
        return self._snapshot.collection(self.roles).rpartition("/")[0]

    @property
    def is_legacy(self) -> bool:
        return self.root == LEGACY_ROOT

    def role(self, name: str, namespace: str = "") -> Json | None:
        kind = self.local_roles if namespace else self.roles
        if kind not in self._roles:
            self._roles[kind] = {(namespace_of(role), name_of(role)): role for role in self._snapshot.items(kind)}
        return self._roles[kind].get((namespace, name))

    def role_of(self, binding: Json) -> Json | None:
        namespace, name = role_key(binding)
        return self.role(name, namespace)

    def groups_of(self, subject: Subject) -> list[str]:
        listed = self._snapshot.items(GROUPS) if subject.kind == "User" else []
        return subject.implied_groups + [
            name_of(group) for group in listed if subject.name in (group.get("users") or ())
        ]

    def bindings_of(self, subject: Subject, kind: Resource) -> list[Json]:
        """Those that name the subject itself."""
        if kind not in self._bindings:
            by_subject: dict[Subject, list[Json]] = {}
            for binding in self._snapshot.items(kind):
                for named in subjects_of(binding):
                    by_subject.setdefault(named, []).append(binding)
            self._bindings[kind] = by_subject
        return self._bindings[kind].get(subject, [])

    def roles_of(self, subject: Subject) -> list[Json]:
        names = sorted({binding["roleRef"]["name"] for binding in self.bindings_of(subject, self.bindings)})
        return list(filter(None, map(self.role, names)))

    def is_bound(self, role: RoleKey, subject: Subject, namespace: str = "") -> bool:
        bindings = self.bindings_of(subject, self.local_bindings if namespace else self.bindings)
        return any((role_key(binding), namespace_of(binding)) == (role, namespace) for binding in bindings)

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
        bindings = [b for who in identities for b in self.bindings_of(who, kind) if namespace_of(b) == namespace]
        rules: dict[str, list[Json]] = {}
        for rule in (rule for binding in bindings for rule in dig(self.role_of(binding), "rules", default=[])):
            resources = [*(rule.get("resources") or ()), *(["*"] if rule.get("nonResourceURLs") else [])]
            for resource in {"*" if "*" in resource else resource for resource in resources}:
                rules.setdefault(resource, []).append(rule)
        return rules

    def shared_by(self, role: RoleKey, subject: Subject) -> str:
        """A binding that gives the role to someone else. It can be there before the role is."""
        for binding in self._snapshot.items(self.bindings) + self._snapshot.items(self.local_bindings):
            if role_key(binding) == role and subjects_of(binding) - {subject}:
                return f"the binding {key_of(binding)} gives it to others"
        return ""

    def objection(self, role: Json, subject: Subject) -> str:
        """Why rules added to this role would reach someone else or not last. Empty if they would not."""
        if sharing := self.shared_by((namespace_of(role), name_of(role)), subject):
            return sharing
        for other in [] if namespace_of(role) else self._snapshot.items(self.roles):
            aggregated = dig(other, "aggregationRule", "clusterRoleSelectors", default=[])
            if other is not role and any(selects(selector, labels_of(role)) for selector in aggregated):
                return f"it is aggregated into {name_of(other)}"
        return f"{writer} rewrites it" if (writer := _rewriter(role)) else ""


def _rewriter(role: Json) -> str:
    if role.get("aggregationRule"):
        return "the aggregation controller"
    if owners := dig(role, "metadata", "ownerReferences"):
        return f"its owner, {owners[0].get('kind')} {owners[0].get('name')},"
    if name_of(role).startswith("system:") or name_of(role) == "cluster-admin":
        return "the platform"
    if (manager := labels_of(role).get(MANAGED_BY, COLLECTION_NAME)) != COLLECTION_NAME:
        return manager or "its manager"
    keys = [*labels_of(role), *annotations_of(role)]
    return next((who for start, who in REWRITERS.items() if any(key.startswith(start) for key in keys)), "")
