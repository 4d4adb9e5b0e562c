"""A cluster's roles and bindings: what a subject holds, and which role is safe to add to."""

from collections.abc import Iterable

from ..objects import Json, annotations_of, dig, key_of, labels_of, name_of
from ..snapshot import Resource, Snapshot
from .permissions import Permission, allows
from .subjects import Subject, subjects_of

RBAC_GROUP = "rbac.authorization.k8s.io"
LEGACY_ROOT = "/oapi/v1"
GROUPS = Resource("groups", ("/apis/user.openshift.io/v1/groups", f"{LEGACY_ROOT}/groups"), optional=True)
MANAGED_BY = "app.kubernetes.io/managed-by"
COLLECTION_NAME = "ocp-upgrade-remediation"
# The start of a label's or annotation's key, and who then writes the role again from their own copy.
REWRITERS = {
    "kubernetes.io/bootstrapping": "the API server",
    "rbac.authorization.kubernetes.io/autoupdate": "the API server",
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


def _brief(binding: Json) -> Json:
    metadata = {key: binding["metadata"].get(key) for key in ("name", "namespace", "creationTimestamp")}
    return {"metadata": metadata, "roleRef": binding["roleRef"], "subjects": binding.get("subjects")}


class Policy:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        roots = (f"/apis/{RBAC_GROUP}/v1", f"/apis/{RBAC_GROUP}/v1beta1")
        # Up to 3.6 OpenShift's own policy decides, and RBAC objects are at most a copy of it.
        ordered = (LEGACY_ROOT, *roots) if snapshot.upgrade.version.release <= (3, 6) else roots
        self.roles, self.bindings, self.local_bindings = (
            Resource(kind, tuple(f"{root}/{kind}" for root in ordered), keep=keep)
            for kind, keep in (("clusterroles", None), ("clusterrolebindings", _brief), ("rolebindings", _brief))
        )

    @property
    def root(self) -> str:
        return self._snapshot.collection(self.roles).rpartition("/")[0]

    def role(self, name: str) -> Json | None:
        return next((role for role in self._snapshot.items(self.roles) if name_of(role) == name), None)

    def groups_of(self, subject: Subject) -> list[str]:
        listed = self._snapshot.items(GROUPS) if subject.kind == "User" else []
        return subject.implied_groups + [
            name_of(group) for group in listed if subject.name in (group.get("users") or ())
        ]

    def roles_of(self, subjects: Iterable[Subject]) -> list[Json]:
        wanted = set(subjects)
        names = {b["roleRef"]["name"] for b in self._snapshot.items(self.bindings) if subjects_of(b) & wanted}
        return [role for role in self._snapshot.items(self.roles) if name_of(role) in names]

    def is_bound(self, role: str, subject: Subject) -> bool:
        return any(
            b["roleRef"]["name"] == role and subject in subjects_of(b) for b in self._snapshot.items(self.bindings)
        )

    def missing(self, subject: Subject, wanted: Iterable[Permission]) -> list[Permission]:
        roles = self.roles_of([subject, *(Subject("Group", group) for group in self.groups_of(subject))])
        held = [rule for role in roles for rule in role.get("rules") or ()]
        return [
            permission for permission in dict.fromkeys(wanted) if not any(allows(rule, permission) for rule in held)
        ]

    def objection(self, role: Json, subject: Subject) -> str:
        """Why rules added to this role would reach someone else or not last. Empty if they would not."""
        name = name_of(role)
        bindings = self._snapshot.items(self.bindings) + self._snapshot.items(self.local_bindings)
        for binding in bindings:
            reference = binding["roleRef"]
            is_local_role = reference.get("kind") == "Role" or reference.get("namespace")
            if reference["name"] == name and not is_local_role and subjects_of(binding) - {subject}:
                return f"the binding {key_of(binding)} gives it to others"
        for other in self._snapshot.items(self.roles):
            selectors = dig(other, "aggregationRule", "clusterRoleSelectors", default=[])
            if other is not role and any(_selects(selector, labels_of(role)) for selector in selectors):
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


def _selects(selector: Json, labels: dict[str, str]) -> bool:
    def meets(requirement: Json) -> bool:
        key, operator = requirement["key"], requirement["operator"]
        found = key in labels if operator.endswith(("Exists", "Exist")) else labels.get(key) in requirement["values"]
        return found == (operator in ("In", "Exists"))

    matched = (selector.get("matchLabels") or {}).items() <= labels.items()
    return matched and all(map(meets, selector.get("matchExpressions") or ()))
