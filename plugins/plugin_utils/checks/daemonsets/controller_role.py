"""The DaemonSet controller's own role, by release, and putting back what it lacks."""

from dataclasses import replace
from functools import cached_property

from ...model.snapshot import Snapshot
from ..permissions import bodies, granting
from ..permissions.permissions import Permission, described
from ..permissions.policy import Policy
from ..permissions.roles import RoleKey
from ..permissions.subjects import Subject
from .cause import Cause

OLD = "system:daemonset-controller", Subject("ServiceAccount", "daemonset-controller", "openshift-infra")
NEW = "system:controller:daemon-set-controller", Subject("ServiceAccount", "daemon-set-controller", "kube-system")
FIRST, LAST = (3, 0), (99, 0)
# From, up to, group, resource, verbs. Only what that release's controller uses: nothing is added for its own sake.
STANDARD = (
    (FIRST, (3, 11), "extensions", "daemonsets", "list watch"),
    ((3, 4), (3, 11), "extensions", "daemonsets", "get"),
    (FIRST, (3, 11), "extensions", "daemonsets/status", "update"),
    ((3, 9), (3, 11), "extensions", "daemonsets/finalizers", "update"),
    ((3, 9), LAST, "apps", "daemonsets", "get list watch"),
    ((3, 9), LAST, "apps", "daemonsets/status", "update"),
    ((3, 9), LAST, "apps", "daemonsets/finalizers", "update"),
    (FIRST, LAST, "", "nodes", "list watch"),
    (FIRST, LAST, "", "pods", "create delete list watch"),
    ((3, 6), LAST, "", "pods", "patch"),
    ((3, 4), LAST, "", "pods/binding", "create"),
    ((3, 7), LAST, "apps", "controllerrevisions", "create delete get list patch update watch"),
    (FIRST, LAST, "", "events", "create patch update"),
)
# Without these no DaemonSet can be rolled out, however many pods it has now.
VITAL = (Permission("create", "", "pods"), Permission("delete", "", "pods"))


def standard(release: tuple[int, int]) -> list[Permission]:
    return [
        Permission(verb, group, resource)
        for first, last, group, resource, verbs in STANDARD
        if first <= release <= last
        for verb in verbs.split()
    ]


def is_its_account(subject: Subject) -> bool:
    return subject in (OLD[1], NEW[1])


def is_vital(subject: Subject, permission: Permission) -> bool:
    return is_its_account(subject) and permission._replace(name="", namespace="") in VITAL


class ControllerRole:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._policy = policy = Policy(snapshot)
        release = snapshot.upgrade.version.release
        # 3.6 is where the names change, so there the cluster is asked.
        is_old = release < (3, 6) or (release == (3, 6) and policy.role(OLD[0]) and not policy.role(NEW[0]))
        self.name, self._account = OLD if is_old else NEW
        # A default must-gather has the platform's DaemonSets, which are worth judging, and not this role.
        self.gap = snapshot.gap(policy.roles) or snapshot.gap(policy.bindings)
        self._role = None if self.gap else policy.role(self.name)
        self._standard = standard(release)
        # The controller and its role arrived together, after Origin 1.1.1.
        self.has_no_controller = release <= (3, 1) and not self._role
        self.missing = [] if self.has_no_controller or self.gap else policy.missing(self._account, self._standard)
        self.lacks_vital = any(permission in VITAL for permission in self.missing)

    def is_among(self, causes: list[Cause]) -> bool:
        return bool(self.missing) and self.cause in causes

    @cached_property
    def cause(self) -> Cause:
        policy, key = self._policy, RoleKey("", self.name)
        evidence = [
            f"The service account {self._account.key} lacks permission on {line}" for line in described(self.missing)
        ]
        if self._role:
            changes = granting.extend(self._snapshot, policy, self._role, self.missing)
        else:
            evidence.append(f"The ClusterRole {self.name} does not exist.")
            changes = [granting.create(policy, bodies.role(policy, key, self._standard, bodies.OURS))]
        is_protected = bool(self._role and self._role.is_protected)
        if not policy.is_bound(key, self._account):
            evidence.append(f"No binding gives the role {self.name} to the controller's service account.")
            binding = bodies.binding(policy, f"ocp-upgrade:{self.name}", "", key, self._account, bodies.OURS)
            changes.append(granting.create(policy, binding))
            bindings = self._snapshot.items(policy.bindings)
            is_protected |= any(binding.role.name == self.name and binding.is_protected for binding in bindings)
        changes.append(granting.review(policy, self._account, self.missing))
        return Cause(
            f"The DaemonSet controller lacks standard rules of its role, {self.name}.",
            evidence=evidence,
            changes=[replace(change, shared_as=self.name) for change in changes],
            consent_for=self.name if is_protected else "",
            caution=(
                "The role or its binding is protected from reconciliation, so someone may have changed it on purpose."
            ),
        )
