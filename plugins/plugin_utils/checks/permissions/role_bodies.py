"""Roles and bindings as this cluster's API takes them."""

from ...base.objects import Json
from ...base.paths import within
from ...cluster.ownership import COLLECTION_NAME, MANAGED_BY
from .permissions import Permission, as_rules
from .policy import RBAC_GROUP, Policy
from .roles import RoleKey, Subject

OURS = {MANAGED_BY: COLLECTION_NAME}


def role_key_for(policy: Policy, name: str, namespace: str) -> RoleKey:
    """Up to 3.6 a project cannot bind a Role of its own without a PolicyBinding, so it binds a ClusterRole."""
    if namespace and policy.is_legacy:
        return RoleKey("", name.replace(":", f"-in:{namespace}:", 1))
    return RoleKey(namespace, name)


def kind_of(role: RoleKey) -> str:
    return "Role" if role.namespace else "ClusterRole"


def rules(policy: Policy, permissions: list[Permission]) -> list[Json]:
    extra = {"attributeRestrictions": None} if policy.is_legacy else {}
    return [{**rule, **extra} for rule in as_rules(permissions)]


def role(policy: Policy, key: RoleKey, permissions: list[Permission], labels: Json) -> Json:
    return {**_head(policy, kind_of(key), *key, labels), "rules": rules(policy, permissions)}


def binding(policy: Policy, name: str, namespace: str, key: RoleKey, subject: Subject, labels: Json) -> Json:
    entry = {field: value for field, value in subject._asdict().items() if value}
    reference = {"apiGroup": RBAC_GROUP, "kind": kind_of(key), "name": key.name}
    if policy.is_legacy:
        reference = {"name": key.name}
        if subject.kind != "ServiceAccount" and subject.name.startswith("system:"):
            entry["kind"] = f"System{subject.kind}"
    head = _head(policy, "RoleBinding" if namespace else "ClusterRoleBinding", namespace, name, labels)
    return {**head, "roleRef": reference, "subjects": [entry]}


def paths(policy: Policy, body: Json) -> list[str]:
    roots = dict.fromkeys([policy.root, *(path.rpartition("/")[0] for path in policy.roles.collections)])
    return [within(body["metadata"].get("namespace", ""), f"{root}/{body['kind'].lower()}s") for root in roots]


def _head(policy: Policy, kind: str, namespace: str, name: str, labels: Json) -> Json:
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    return {
        "apiVersion": "v1" if policy.is_legacy else policy.root.removeprefix("/apis/"),
        "kind": kind,
        "metadata": {field: value for field, value in metadata.items() if value},
    }
