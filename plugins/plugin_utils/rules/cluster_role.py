"""A subject lacks cluster-wide permissions that it needs: ACM's assisted-service, or one that the user declares."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta

from ..findings import Finding, Note
from ..objects import Json, created_at
from ..rbac import acm, granting, grants
from ..rbac.permissions import Permission, described, expand
from ..rbac.policy import GROUPS, Policy
from ..rbac.subjects import Subject
from ..rule import Option, Rule
from ..snapshot import Resource, Snapshot
from ..text import count
from ..versions import Upgrade

INSTALLATION_TIME = timedelta(minutes=5)


@dataclass
class Need:
    permissions: list[Permission] = field(default_factory=list)
    role: str = ""
    hub_binding: Json | None = None
    """Set where the need was recognised and not declared."""


class ClusterRole(Rule):
    id = "cluster_role"
    role = "cluster_role"
    source = "https://github.com/stolostron/assisted-service-chart/commit/103d0e9c4c73cc9ae87e1e2984640fbd4afb559f"
    effect = "stalls_update"
    impact = "A controller that is denied what it needs crashes at its next start, and an upgrade restarts them all."
    options = {"cluster_role_grants": Option(grants.parse, [])}

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return upgrade.version.release >= (4, 0) or bool(options["cluster_role_grants"])

    def reads(self, snapshot: Snapshot) -> Iterator[Resource]:
        policy = Policy(snapshot)
        yield policy.bindings
        if any(acm.accounts(snapshot.items(policy.bindings))):
            yield acm.HUBS
        for subject, need in _needs(snapshot, policy).items():
            yield policy.roles
            if subject.kind == "User":
                yield GROUPS
            if policy.missing(subject, need.permissions):
                yield policy.local_bindings
                if subject.namespace:
                    yield _namespace(subject)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        policy = Policy(snapshot)
        for subject, need in _needs(snapshot, policy).items():
            if missing := policy.missing(subject, need.permissions):
                yield from _lacking(snapshot, policy, subject, need, missing)
            elif denied := snapshot.observations.get(granting.review_key(subject), {}).get("denied"):
                summary = f"{subject.kind} {subject.key} has the rules, but the server still denies it."
                yield Finding(subject.key, summary, denied, remedy="Look for another authorizer that refuses it.")


def _needs(snapshot: Snapshot, policy: Policy) -> dict[Subject, Need]:
    needs: dict[Subject, Need] = {}
    for subject, binding in acm.accounts(snapshot.items(policy.bindings)):
        if not acm.predates_the_need(snapshot.items(acm.HUBS), subject.namespace):
            needs[subject] = Need(list(expand(acm.RULES)), binding["roleRef"]["name"], binding)
    for grant in snapshot.options["cluster_role_grants"]:
        need = needs.setdefault(Subject(**grant["subject"]), Need())
        need.permissions += expand(grant["rules"])
        need.role = grant["role"] or need.role
        need.hub_binding = None
    return needs


def _lacking(
    snapshot: Snapshot, policy: Policy, subject: Subject, need: Need, missing: list[Permission]
) -> Iterator[Finding | Note]:
    who = f"ACM's service account {subject.key}" if need.hub_binding else f"{subject.kind} {subject.key}"
    summary = f"{who} lacks {count(len(missing), 'permission')}."
    evidence = [f"Missing on {line}" for line in described(missing)]
    # Whoever creates a namespace first gets what was granted to its accounts.
    namespace = snapshot.one(_namespace(subject)) if subject.namespace else None
    if subject.namespace and namespace is None:
        if need.hub_binding:
            yield Note(f"A binding is left over from an ACM hub in {subject.namespace}, a namespace that is gone.")
        else:
            yield Finding(subject.key, summary, evidence, remedy=f"Create the namespace {subject.namespace} first.")
    elif namespace and need.hub_binding and created_at(namespace) > created_at(need.hub_binding) + INSTALLATION_TIME:
        evidence.append(f"{subject.namespace} was created after the hub's binding, so it may be someone else's by now.")
        remedy = "If it is the hub, name the account in cluster_role_grants. If not, delete the binding."
        yield Finding(subject.key, summary, evidence, remedy=remedy)
    else:
        changes, reasons = granting.plan(snapshot, policy, subject, missing, need.role)
        remedy = "" if changes else "Add the rules by hand, or clear what stands in the way."
        yield Finding(subject.key, summary, evidence + reasons, changes, remedy)


def _namespace(subject: Subject) -> Resource:
    return Resource(f"namespace {subject.namespace}", ("/api/v1/namespaces",), subject.namespace, optional=True)


RULE = ClusterRole()
