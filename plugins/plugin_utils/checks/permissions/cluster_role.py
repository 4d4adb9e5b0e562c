"""An operator or another account lacks a permission that it needs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta
from urllib.parse import quote, unquote

from ..toolkit import (
    Approval,
    Command,
    Finding,
    Json,
    Note,
    Reads,
    Snapshot,
    Upgrade,
    WithFix,
    approvals,
    by_name,
    count,
    listing,
    parse_time,
)
from ..views import PODS
from . import acm, csvs, evidence, gaps, grant_changes, grants, risky_permissions
from .gaps import ALL_NAMESPACES, Gap
from .permissions import Permission, described, narrowed, verbs_by_object
from .policy import GRANTING, GROUPS, READING, Policy
from .roles import Binding, Subject

RULE_ID = "cluster_role"
INSTALLATION_TIME = timedelta(minutes=5)


class ClusterRole(WithFix):
    id = RULE_ID
    role = "cluster_role"
    source = "https://github.com/stolostron/assisted-service-chart/commit/103d0e9c4c73cc9ae87e1e2984640fbd4afb559f"
    effect = "stalls_update"
    impact = "A controller that lacks a permission crashes at its next start, and an upgrade restarts every controller."
    fix = "Adds only the missing RBAC rules. Rules that are inferred from evidence, such as logs, need approval."
    rescues = True
    options = {**by_name(grants.VARIABLE), **evidence.OPTIONS, **csvs.OPTIONS, **approvals.OPTION}
    resources = (csvs.INSTALLED, acm.HUBS, PODS, evidence.EVENTS, GROUPS, ALL_NAMESPACES)
    also_reads = (*READING, "get:pods/log")
    writes = GRANTING

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return True

    def reads(self, snapshot: Snapshot) -> Reads:
        policy = Policy(snapshot)
        yield from (policy.bindings, csvs.INSTALLED)
        if snapshot.is_ungathered(policy.bindings):
            yield from evidence.log_reads(snapshot)
        if any(acm.accounts(snapshot.items(policy.bindings))):
            yield acm.HUBS
        yield from evidence.reads(snapshot)
        for subject, need in gaps.by_subject(snapshot, policy)[0].items():
            yield policy.roles
            if subject.kind == "User":
                yield GROUPS
            if policy.missing(subject, need.declared):
                yield from (policy.local_bindings, ALL_NAMESPACES)
            yield from Gap(snapshot, policy, subject, need).reads()

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        policy = Policy(snapshot)
        if snapshot.is_ungathered(policy.bindings):
            yield from evidence.unconfirmed(snapshot)
        needed, remarks = gaps.by_subject(snapshot, policy)
        for subject, need in needed.items():
            gap = Gap(snapshot, policy, subject, need)
            declared = policy.missing(subject, need.declared)
            answer = _lacking(gap, declared) if declared or gap.lacking or gap.withheld else None
            denied = snapshot.observations.get(grant_changes.review_key(subject), {}).get("denied")
            if denied and (not isinstance(answer, Finding) or answer.left_to_user):
                summary = (
                    f"{subject.kind} {subject.key} has the RBAC rules that it needs, but the API server still denies "
                    "its requests."
                )
                yield Finding(
                    object=subject.key,
                    summary=summary,
                    evidence=denied,
                    remedy="Look for an authorizer other than RBAC that refuses these requests.",
                )
            elif answer:
                yield self.offer(snapshot, answer) if isinstance(answer, Finding) else answer
        yield from dict.fromkeys(remark for remark in remarks if isinstance(remark, Note))
        yield from (remark for remark in remarks if isinstance(remark, Finding))


def _is_harmless(gap: Gap) -> bool:
    """An update waits neither for a person nor for a tenant's own application, unless the user points at that."""
    subject = gap.subject
    if subject.kind != "ServiceAccount":
        return subject.kind == "User" and not subject.name.startswith("system:")
    sources = (*gap.need.denied.values(), *gap.need.for_a_role.values())
    is_pointed_at = gap.need.declared or gap.need.required or any(s.startswith(evidence.IN_A_FILE) for s in sources)
    return not is_pointed_at and evidence.is_a_tenants(gap.snapshot, subject.namespace)


def _lacking(gap: Gap, declared: list[Permission]) -> Finding | Note:
    subject, hub = gap.subject, gap.need.hub_binding
    missing = [*declared, *narrowed(gap.lacking, declared)]
    who = f"ACM's service account {subject.key}" if hub else f"{subject.kind} {subject.key}"
    sources = listing(dict.fromkeys(gap.lacking.values()), 4)
    lines = [
        *([f"The evidence comes from {sources}."] if sources else []),
        *(f"Missing permission on {line}" for line in described(missing)),
    ]
    finding = Finding(
        object=subject.key,
        summary=f"{who} lacks {count(len(missing), 'permission') if missing else 'permissions'}.",
        evidence=lines + gap.withheld,
        effect="advice" if _is_harmless(gap) and not declared else None,
    )
    # Whoever creates a namespace first gets what was granted to its accounts.
    namespace = next((item for item in gap.snapshot.items(ALL_NAMESPACES) if item.name == subject.namespace), None)
    if subject.namespace and not namespace:
        if hub:
            return Note(
                f"A binding is left over from an ACM hub in the namespace {subject.namespace}, which no longer exists."
            )
        return replace(finding, remedy=f"Create the namespace {subject.namespace} first.")
    if namespace and hub and declared and parse_time(namespace.created) > parse_time(hub.created) + INSTALLATION_TIME:
        doubt = (
            f"The namespace {subject.namespace} was created after the hub's binding, so it may now belong to someone "
            "else."
        )
        remedy = (
            "If the namespace belongs to the ACM hub, name the service account in cluster_role_grants. "
            "If not, delete the binding."
        )
        return replace(finding, evidence=[*finding.evidence, doubt], remedy=remedy)
    if gap.dangling and not declared:
        return _with_dangling_bindings(finding, gap.dangling)
    return _with_grant(finding, gap, declared)


def _with_dangling_bindings(finding: Finding, bindings: list[Binding]) -> Finding:
    def deletion(binding: Binding) -> Command:
        where = ["rolebinding", "-n", binding.namespace] if binding.namespace else ["clusterrolebinding"]
        return Command(f"To delete {binding.key}, run", ["oc", "delete", *where, "--", binding.name])

    references = listing(f"{binding.key} refers to the missing role {binding.role.name}" for binding in bindings)
    remedy = (
        "Restore the missing role from its source. Or, if the binding is a leftover, delete the binding so that the "
        "next run proposes a grant."
    )
    summary = f"{finding.summary} It has a dangling binding: {references}."
    return replace(finding, summary=summary, remedy=remedy, commands=list(map(deletion, bindings)), left_to_user=True)


def _with_grant(finding: Finding, gap: Gap, declared: list[Permission]) -> Finding:
    snapshot, policy, subject = gap.snapshot, gap.policy, gap.subject
    approved = approved_among(snapshot.options[approvals.APPROVE], subject, gap.grantable)
    granted = [*declared, *narrowed(approved, declared)]
    pending = narrowed(gap.grantable, granted)
    changes, reasons = grant_changes.plan(snapshot, policy, subject, granted, gap.need.role) if granted else ([], [])
    proposed, more = grant_changes.plan(snapshot, policy, subject, pending, gap.need.role) if pending else ([], [])
    remedies = []
    if (granted and not changes) or (pending and not proposed):
        remedies.append("Add the RBAC rules by hand, or remove the obstacle that the evidence names.")
    if proposed:
        remedies.append(
            "Evidence such as logs and events can be forged, so review each permission. "
            f"Put the entries that you agree with in {approvals.APPROVE}."
        )
        if approvals.covers(snapshot, RULE_ID, subject.key):
            remedies.append("A glob, or the account's name alone, does not approve any of these permissions.")
    if gap.withheld:
        remedies.append(
            "If the account needs a permission that is not proposed, grant the permission by hand or in "
            "cluster_role_grants."
        )
    return replace(
        finding,
        evidence=list(dict.fromkeys([*finding.evidence, *reasons, *more])),
        cautions=risky_permissions.lines(granted),
        changes=changes,
        proposed=proposed,
        approvals=approvals_for(subject, pending) if proposed else [],
        answers_to=tuple(
            unquote(entry)
            for entry in snapshot.options[approvals.APPROVE]
            if approved_among([entry], subject, approved)
        ),
        manifest=grant_changes.manifest_of(policy, subject, granted + pending) if granted or pending else None,
        remedy=" ".join(remedies),
        left_to_user=not granted,
    )


def approvals_for(subject: Subject, permissions: Iterable[Permission]) -> list[Approval]:
    """cluster_role:SUBJECT:VERB+VERB:resource[.group][/subresource][=name][@namespace]"""
    return [
        Approval(
            f"{_head(subject)}:{'+'.join(verbs)}:{_target(target)}",
            next(filter(None, (risky_permissions.caution(target._replace(verb=verb)) for verb in verbs)), ""),
        )
        for target, verbs in verbs_by_object(permissions).items()
    ]


def approved_among(entries: list[str], subject: Subject, permissions: Iterable[Permission]) -> list[Permission]:
    given: set[tuple[str, str]] = set()
    for head, verbs, target in (entry.rsplit(":", 2) for entry in entries if entry.count(":") > 2):
        if head == _head(subject):
            given.update((verb, target) for verb in verbs.split("+"))
    return [permission for permission in permissions if (permission.verb, _target(permission)) in given]


def _head(subject: Subject) -> str:
    # Only a service account has a plain slash, so no user can pass for one.
    name = quote(subject.name, safe=":@")
    return f"{RULE_ID}:{subject.namespace}/{name}" if subject.namespace else f"{RULE_ID}:{name}"


def _target(permission: Permission) -> str:
    plural, slash, subresource = permission.resource.partition("/")
    parts = (
        ("", plural),
        (".", permission.group),
        (slash, subresource),
        ("=", permission.name),
        ("@", permission.scope),
    )
    return quote(permission.url) or "".join(separator + quote(part, safe="") for separator, part in parts if part)


RULE = ClusterRole()
