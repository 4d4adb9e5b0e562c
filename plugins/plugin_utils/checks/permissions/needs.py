"""What each subject is said to need, gathered from every source."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from ...base.objects import NAMED_BY_TOKEN, NAMESPACE_NAME
from ...model.findings import Finding, Note
from ...model.snapshot import Snapshot
from . import acm, csvs, daemon_set_controller, evidence, granting
from .denials.denial import Denial
from .permissions import NAMESPACE_KINDS, Permission, expand
from .policy import Policy
from .roles import Binding
from .subjects import Subject

FORMS = {
    "verb": re.compile(r"[a-z*][a-z_-]{0,63}"),
    "group": re.compile(r"[a-z0-9.*-]{0,253}"),
    "resource": re.compile(r"([a-z0-9*-]{1,63}(/[a-z0-9.*-]{1,253})?)?"),
    "name": re.compile(r"[^/%]{0,253}"),
    "url": re.compile(r"([/*][!-~]{0,500})?"),
    "namespace": re.compile(rf"({NAMESPACE_NAME.pattern})?"),
}
Sourced = dict[Permission, str]
"""Permissions, each with where it was first seen."""


@dataclass
class Need:
    declared: list[Permission] = field(default_factory=list)
    """By the user, or known of ACM. These alone need no approval."""
    role: str = ""
    hub_binding: Binding | None = None
    """Set where the declared ones were recognised, and not given by the user."""
    required: Sourced = field(default_factory=dict)
    denied: Sourced = field(default_factory=dict)
    listed_by_informer: set[Permission] = field(default_factory=set)
    for_a_role: Sourced = field(default_factory=dict)
    """Needed to write a Role, in a namespace that the message does not tell."""


def by_subject(snapshot: Snapshot, policy: Policy) -> tuple[dict[Subject, Need], list[Finding | Note]]:
    """The needs, and what there is to say of their sources."""
    needs: dict[Subject, Need] = defaultdict(Need)
    for subject, binding in acm.accounts(snapshot.items(policy.bindings)):
        if not acm.predates_the_need(snapshot.items(acm.HUBS), subject.namespace):
            needs[subject] = Need(list(expand(acm.RULES)), binding.role.name, binding)
    for grant in snapshot.options["cluster_role_grants"]:
        need = needs[Subject(**grant["subject"])]
        need.declared += expand(grant["rules"])
        need.role = grant["role"] or need.role
        need.hub_binding = None

    remarks: list[Finding | Note] = []
    for item in (*csvs.collect(snapshot), *evidence.collect(snapshot)):
        if isinstance(item, Finding | Note):
            remarks.append(item)
        elif not item.subject.is_plausible:
            continue
        elif isinstance(item, csvs.Requirement):
            for permission in filter(_could_be_asked, item.permissions):
                needs[item.subject].required.setdefault(permission, item.source)
        elif (wanted := _permission(item.denial)) and not daemon_set_controller.is_vital(item.subject, wanted):
            need = needs[item.subject]
            (need.for_a_role if item.denial.origin == "role" else need.denied).setdefault(wanted, item.source)
            if item.denial.origin == "informer":
                need.listed_by_informer.add(wanted)
    # The evidence for a grant can be gone a moment later. Only the roles can show that the grant has held.
    for subject, permissions in granting.granted_in_this_run(snapshot).items():
        for permission in permissions:
            if permission not in needs[subject].declared and not daemon_set_controller.is_its_account(subject):
                needs[subject].required.setdefault(permission, "this run's grant")
    return dict(needs), remarks


def _permission(denial: Denial) -> Permission | None:
    """The least that allows the request. None for one that no server would have reported."""
    resource, name, namespace = denial.resource or "", denial.name or "", denial.namespace or ""
    if resource.partition("/")[0] in NAMESPACE_KINDS:
        name = name or namespace
    # A new object's name is in the body, where no authorizer looks.
    if denial.verb == "create" and "/" not in resource and denial.origin == "request":
        name = ""
    # Such a name is a token, which must reach neither a report nor a role.
    if resource in NAMED_BY_TOKEN:
        name = ""
    permission = Permission(denial.verb, denial.group or "", resource, name, denial.path or "", namespace)
    return permission if _could_be_asked(permission) else None


def _could_be_asked(permission: Permission) -> bool:
    is_well_formed = all(form.fullmatch(getattr(permission, part)) for part, form in FORMS.items())
    return is_well_formed and permission.name.isprintable() and bool(permission.resource or permission.url)
