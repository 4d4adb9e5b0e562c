"""Planning a grant: in the subject's own role where that is safe, else in a labelled role beside it."""

import hashlib
import re

from .. import edits
from ..findings import Change
from ..objects import Json, labels_of, name_of
from ..snapshot import Snapshot
from ..text import count
from .permissions import Permission, allows, as_rules
from .policy import COLLECTION_NAME, LEGACY_ROOT, MANAGED_BY, RBAC_GROUP, Policy
from .subjects import Subject


def added_name(subject: Subject) -> str:
    plain = ":".join(filter(None, (subject.kind.lower(), subject.namespace, subject.name)))
    safe = re.sub(r"[^\w.:@-]", "-", plain, flags=re.A)[:200]
    # Two subjects must never share a role because their names were made safe in the same way.
    return f"ocp-upgrade:{safe}" + ("" if safe == plain else f":{hashlib.sha256(plain.encode()).hexdigest()[:10]}")


def plan(
    snapshot: Snapshot, policy: Policy, subject: Subject, missing: list[Permission], preferred: str
) -> tuple[list[Change], list[str]]:
    """The changes, and why they go where they do. No changes where there is no safe place."""
    name = added_name(subject)
    bound = policy.roles_of([subject])
    reasons = []
    usable = []
    for role in bound:
        if name_of(role) != name and preferred in ("", name_of(role)):
            if objection := policy.objection(role, subject):
                reasons.append(f"ClusterRole {name_of(role)} is left alone: {objection}.")
            else:
                usable.append(role)
    if preferred and preferred not in map(name_of, bound):
        reasons.append(f"ClusterRole {preferred} is left alone: no ClusterRoleBinding gives it to this subject.")
    if len(usable) > 1:
        reasons.append("Several roles serve this subject alone. Name one as `role` to have it patched.")

    changes = []
    if len(usable) == 1:
        changes += _extend(snapshot, policy, usable[0], missing)
    elif not (added := policy.role(name)):
        body = {**_head(policy, "ClusterRole", name), "rules": _rules(policy, missing)}
        description = f"Create ClusterRole {name} with {count(len(body['rules']), 'rule')}"
        changes.append(edits.create("grant", description, _paths(policy, "clusterroles"), body))
    elif labels_of(added).get(MANAGED_BY) != COLLECTION_NAME:
        return [], [*reasons, f"ClusterRole {name} exists, and is not this collection's."]
    elif objection := policy.objection(added, subject):
        return [], [*reasons, f"ClusterRole {name} cannot be added to: {objection}."]
    else:
        changes += _extend(snapshot, policy, added, missing)
    if len(usable) != 1 and not policy.is_bound(name, subject):
        description = f"Create ClusterRoleBinding {name} for {subject.kind} {subject.key}"
        changes.append(
            edits.create("grant", description, _paths(policy, "clusterrolebindings"), _binding(policy, subject))
        )
    review = {
        "legacy": policy.root == LEGACY_ROOT,
        "user": subject.user,
        "groups": policy.groups_of(subject),
        "permissions": [list(permission) for permission in missing],
    }
    description = f"Confirm {count(len(missing), 'permission')} with access reviews"
    return [*changes, Change("review", "review", description, review, observation=review_key(subject))], reasons


def review_key(subject: Subject) -> str:
    return f"review {subject.kind} {subject.key}"


def _extend(snapshot: Snapshot, policy: Policy, role: Json, missing: list[Permission]) -> list[Change]:
    existing = role.get("rules") or []
    rules = _rules(policy, [permission for permission in missing if not any(allows(r, permission) for r in existing)])
    description = f"Add {count(len(rules), 'rule')} to ClusterRole {name_of(role)}"
    values: dict[edits.Path, list[Json]] = {("rules",): existing + rules}
    return [edits.set_fields("grant", description, snapshot, policy.roles, role, values)] if rules else []


def _rules(policy: Policy, permissions: list[Permission]) -> list[Json]:
    extra = {"attributeRestrictions": None} if policy.root == LEGACY_ROOT else {}
    return [{**rule, **extra} for rule in as_rules(permissions)]


def _paths(policy: Policy, plural: str) -> list[str]:
    roots = [policy.root, *(path.rpartition("/")[0] for path in policy.roles.collections)]
    return [f"{root}/{plural}" for root in dict.fromkeys(roots)]


def _head(policy: Policy, kind: str, name: str) -> Json:
    api_version = "v1" if policy.root == LEGACY_ROOT else policy.root.removeprefix("/apis/")
    return {
        "apiVersion": api_version,
        "kind": kind,
        "metadata": {"name": name, "labels": {MANAGED_BY: COLLECTION_NAME}},
    }


def _binding(policy: Policy, subject: Subject) -> Json:
    name = added_name(subject)
    entry = {key: value for key, value in subject._asdict().items() if value}
    reference = {"apiGroup": RBAC_GROUP, "kind": "ClusterRole", "name": name}
    if policy.root == LEGACY_ROOT:
        reference = {"name": name}
        if subject.kind != "ServiceAccount" and subject.name.startswith("system:"):
            entry["kind"] = f"System{subject.kind}"
    return {**_head(policy, "ClusterRoleBinding", name), "roleRef": reference, "subjects": [entry]}
