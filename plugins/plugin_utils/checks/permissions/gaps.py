"""What each subject is said to need, what it really lacks of that, and how much may be proposed."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from ...base.objects import NAMED_BY_TOKEN, NAMESPACE_NAME
from ...base.text import count, listing
from ...cluster.kinds.namespaces import NAMESPACES
from ...model.findings import Finding, Note
from ...model.reads import Reads, Review
from ...model.snapshot import Snapshot
from . import acm, csvs, daemon_set_controller, evidence, grant_changes, reviews
from .denials.denial import Denial
from .grant_changes import added_name
from .permissions import NAMESPACE_KINDS, Permission, described, expand
from .policy import RBAC_GROUP, Policy
from .roles import Binding, Subject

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
    for subject, permissions in grant_changes.granted_in_this_run(snapshot).items():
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


MAX_REVIEWS = 500
ALL_NAMESPACES = NAMESPACES.in_full()
ROLE_KINDS = ("roles", "rolebindings")


@dataclass
class Gap:
    snapshot: Snapshot
    policy: Policy
    subject: Subject
    need: Need

    def reads(self) -> Reads:
        if self.need.for_a_role or any(p.namespace for p in (*self.need.required, *self.need.denied)):
            yield from (self.policy.local_bindings, self.policy.local_roles)
        if self._not_held or self._unplaced:
            yield from (self.policy.local_bindings, ALL_NAMESPACES)
            if 0 < len(self._to_review) <= MAX_REVIEWS:
                yield self._review

    @cached_property
    def lacking(self) -> Sourced:
        """A denial counts only if the server repeats it now."""
        unconfirmed = set(self._to_review)
        if 0 < len(unconfirmed) <= MAX_REVIEWS:
            unconfirmed -= {Permission(*fields) for fields in self.snapshot.items(self._review)}
        unconfirmed |= {watch for watch, listed in self._watches.items() if listed in unconfirmed}
        return {p: source for p, source in self._possible.items() if p not in unconfirmed}

    @cached_property
    def grantable(self) -> list[Permission]:
        return [] if self.dangling else [permission for permission in self.lacking if not permission.has_wildcard]

    @cached_property
    def withheld(self) -> list[str]:
        """What is lacking and is not proposed, and why."""
        wildcards = described(permission for permission in self.lacking if permission.has_wildcard)
        lines = [f"Not proposed, as a wildcard: {line}" for line in wildcards]
        if self._unplaced and self._own_namespace_exists:
            where = "Not proposed, because the message does not say which namespace the Role is in"
            lines += [f"{where}: {line}" for line in described(self._unplaced)]
        if len(self._to_review) > MAX_REVIEWS:
            sources = listing(dict.fromkeys(self._possible[permission] for permission in self._to_review))
            lines.append(
                f"{count(len(self._to_review), 'denial')} in {sources} were not checked, because the limit is "
                f"{MAX_REVIEWS}."
            )
        return lines

    @cached_property
    def dangling(self) -> list[Binding]:
        """The subject's bindings whose role is gone, where that role could have held what is lacking."""
        if not self.lacking:
            return []
        scopes = {"", *(permission.namespace for permission in self.lacking)}
        kinds = (self.policy.bindings, self.policy.local_bindings)
        bindings = [b for kind in kinds for b in self.policy.bindings_of(self.subject, kind) if b.namespace in scopes]
        # The collection's own role is simply made again.
        return [b for b in bindings if not self.policy.role_of(b) and b.role.name != added_name(self.subject)]

    @cached_property
    def _role_namespace(self) -> str:
        """Only someone who may write Roles gets as far as the refusal. If that is in one namespace, it was there."""
        writing = [Permission(verb, RBAC_GROUP, kind) for verb in ("create", "update", "patch") for kind in ROLE_KINDS]

        def may_write(namespace: str) -> bool:
            return len(self.policy.missing(self.subject, (p._replace(namespace=namespace) for p in writing))) < len(
                writing
            )

        places = [] if may_write("") else list(filter(may_write, self._bound_in))
        return places[0] if len(places) == 1 else ""

    @cached_property
    def _bound_in(self) -> list[str]:
        bindings = self.policy.bindings_of(self.subject, self.policy.local_bindings)
        return sorted({binding.namespace for binding in bindings})

    @cached_property
    def _unplaced(self) -> list[Permission]:
        """Once they are all held in one namespace, the message is taken to be stale."""
        if not self.need.for_a_role or self._role_namespace:
            return []
        missing = self.policy.missing(self.subject, self.need.for_a_role)
        everywhere = ([p._replace(namespace=namespace) for p in missing] for namespace in self._bound_in)
        return missing if all(self.policy.missing(self.subject, there) for there in everywhere) else []

    @cached_property
    def _denied(self) -> Sourced:
        namespace = self._role_namespace if self.need.for_a_role else ""
        placed = {
            p._replace(namespace=namespace): s for p, s in self.need.for_a_role.items() if namespace and not p.url
        }
        claimed = placed | self.need.denied
        return {permission: claimed[permission] for permission in self.policy.missing(self.subject, claimed)}

    @cached_property
    def _watches(self) -> dict[Permission, Permission]:
        """An informer that may list goes on to watch. By that watch, the list."""
        lists = [permission for permission in self._denied if permission in self.need.listed_by_informer]
        watches = {permission._replace(verb="watch"): permission for permission in lists}
        asked = self._denied | self.need.required
        return {watch: listed for watch, listed in watches.items() if watch not in asked}

    @cached_property
    def _not_held(self) -> Sourced:
        wanted = self._denied | {watch: self._denied[listed] for watch, listed in self._watches.items()}
        wanted |= self.need.required
        return {permission: wanted[permission] for permission in self.policy.missing(self.subject, wanted)}

    @cached_property
    def _namespaces(self) -> set[str]:
        return {"", *(namespace.name for namespace in self.snapshot.items(ALL_NAMESPACES))}

    @property
    def _own_namespace_exists(self) -> bool:
        """Whoever creates a namespace first would get what was granted to its accounts."""
        return self.subject.namespace in self._namespaces

    @cached_property
    def _possible(self) -> Sourced:
        """A denial in a namespace that is gone, or for an account of one, is stale. A CSV may come before its own."""
        return {
            permission: source
            for permission, source in self._not_held.items()
            if (
                permission.scope in self._namespaces if self._own_namespace_exists else permission in self.need.required
            )
        }

    @cached_property
    def _to_review(self) -> list[Permission]:
        return [permission for permission in self._possible if permission not in self.need.required]

    @property
    def _review(self) -> Review:
        question = reviews.question(self.policy, self.subject, self._to_review)
        return Review(f"access reviews for {self.subject.kind} {self.subject.key}", question)
