"""A grant as changes: in the subject's own role where that is safe, else in a labelled role beside it.

For a cluster whose roles are kept in git, it is also a file.
"""

import hashlib
import json
import re

import yaml

from ...base.names import without_templates
from ...base.objects import Json, key_of
from ...base.text import count, printable
from ...model import edits
from ...model.details import AccessReview
from ...model.findings import Change, Manifest
from ...model.snapshot import Snapshot
from . import reviews, risky_permissions, role_bodies
from .permissions import Permission, allows, by_scope
from .policy import Policy
from .roles import RULES_PATH, Role, Subject

REVIEWED = "review of "


class _NoSafePlaceError(Exception):
    pass


def added_name(subject: Subject) -> str:
    plain = ":".join(filter(None, (subject.kind.lower(), subject.namespace, subject.name)))
    safe = re.sub(r"[^\w.:@-]", "-", plain, flags=re.A)[:200]
    # Two subjects must never share a role because their names were made safe in the same way.
    return f"ocp-upgrade:{safe}" + ("" if safe == plain else f":{hashlib.sha256(plain.encode()).hexdigest()[:10]}")


def plan(
    snapshot: Snapshot, policy: Policy, subject: Subject, missing: list[Permission], preferred: str
) -> tuple[list[Change], list[str]]:
    """The changes, and why they go where they do. No changes where there is no safe place."""
    changes: list[Change] = []
    reasons: list[str] = []
    for namespace, permissions in by_scope(missing).items():
        own = None if namespace else _own_role(policy, subject, preferred, reasons)
        try:
            changes += (
                extend(snapshot, policy, own, permissions)
                if own
                else _beside(snapshot, policy, subject, namespace, permissions)
            )
        except _NoSafePlaceError as error:
            return [], [*reasons, str(error)]
    return [*changes, review(policy, subject, missing)], reasons


def review(policy: Policy, subject: Subject, permissions: list[Permission]) -> Change:
    description = f"Confirm {count(len(permissions), 'permission')} with access reviews"
    question = reviews.question(policy, subject, permissions)
    return Change("review", description, AccessReview(**question), observation=review_key(subject))


def review_key(subject: Subject) -> str:
    return REVIEWED + json.dumps(subject)


def granted_in_this_run(snapshot: Snapshot) -> dict[Subject, list[Permission]]:
    return {
        Subject(*json.loads(key.removeprefix(REVIEWED))): [Permission(*fields) for fields in review["asked"]]
        for key, review in snapshot.observations.items()
        if key.startswith(REVIEWED)
    }


def create(policy: Policy, body: Json) -> Change:
    purpose = (
        f"with {count(len(body['rules']), 'rule')}"
        if "rules" in body
        else "for {0.kind} {0.key}".format(Subject.of(body["subjects"][0]))
    )
    return edits.create(
        "grant", f"Create {body['kind']} {key_of(body)} {purpose}", role_bodies.paths(policy, body), body
    )


def extend(snapshot: Snapshot, policy: Policy, role: Role, missing: list[Permission]) -> list[Change]:
    rules = role_bodies.rules(policy, [p for p in missing if not any(allows(rule, p) for rule in role.rules)])
    kind, resource = ("Role", policy.local_roles) if role.namespace else ("ClusterRole", policy.roles)
    description = f"Add {count(len(rules), 'rule')} to {kind} {role.key}"
    values: dict[edits.Path, list[Json]] = {RULES_PATH: role.rules + rules}
    return [edits.set_fields("grant", description, snapshot, resource, role.editable, values)] if rules else []


def _own_role(policy: Policy, subject: Subject, preferred: str, reasons: list[str]) -> Role | None:
    bound = policy.roles_of(subject)
    usable = []
    for role in bound:
        if role.name != added_name(subject) and preferred in ("", role.name):
            if objection := policy.objection(role, subject):
                reasons.append(f"ClusterRole {role.name} is left alone: {objection}.")
            else:
                usable.append(role)
    if preferred and preferred not in (role.name for role in bound):
        reasons.append(f"ClusterRole {preferred} is left alone: no ClusterRoleBinding gives the role to this account.")
    if len(usable) > 1:
        reasons.append(
            "Several roles are bound to this account alone. "
            "To have one of them patched, name it as `role` in cluster_role_grants."
        )
    return usable[0] if len(usable) == 1 else None


def _beside(
    snapshot: Snapshot, policy: Policy, subject: Subject, namespace: str, missing: list[Permission]
) -> list[Change]:
    name = added_name(subject)
    key = role_bodies.role_key_for(policy, name, namespace)
    added = policy.role(key.name, key.namespace)
    title = f"{role_bodies.kind_of(key)} {'/'.join(filter(None, key))}"
    if added and not role_bodies.OURS.items() <= added.labels.items():
        raise _NoSafePlaceError(f"{title} already exists, and this collection did not create it.")
    if objection := policy.objection(added, subject) if added else policy.shared_by(key, subject):
        raise _NoSafePlaceError(f"No rules can be added to {title}: {objection}.")
    if added:
        changes = extend(snapshot, policy, added, missing)
    else:
        changes = [create(policy, role_bodies.role(policy, key, missing, role_bodies.OURS))]
    if not policy.is_bound(key, subject, namespace):
        changes.append(create(policy, role_bodies.binding(policy, name, namespace, key, subject, role_bodies.OURS)))
    return changes


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Go reads more words as booleans and numbers than PyYAML does: y, n, 1e3.
        is_word = re.fullmatch(r"[A-Za-z/][\w./:-]+", data, re.A)
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if is_word else '"')

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)


def manifest_of(policy: Policy, subject: Subject, permissions: list[Permission]) -> Manifest:
    """Named after its content, so that it only adds, and a later run never changes a file that is being reviewed."""
    digest = hashlib.sha256(json.dumps([policy.root, subject, sorted(permissions)]).encode()).hexdigest()[:20]
    name = f"{added_name(subject)}:{digest[:8]}"
    objects = []
    for namespace, scoped in by_scope(sorted(permissions)).items():
        key = role_bodies.role_key_for(policy, name, namespace)
        objects += [
            role_bodies.role(policy, key, scoped, {}),
            role_bodies.binding(policy, name, namespace, key, subject, {}),
        ]
    comments = [f"What {subject.kind} {subject.key} lacks. Read it before you apply it."]
    comments += [f"Caution, {line}" for line in risky_permissions.lines(permissions)]
    head = "".join(f"# {printable(line)}\n" for line in comments)
    text = without_templates(head + yaml.dump_all(objects, Dumper=_Dumper, explicit_start=True, sort_keys=False))
    stem = re.sub(r"[^\w.-]", "_", subject.key, flags=re.A).lstrip(".-")[:100]
    return Manifest(f"grants/{stem}-{digest}.yaml", text)
