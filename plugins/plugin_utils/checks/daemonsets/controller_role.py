"""The DaemonSet controller's own role in this cluster, and putting back what it lacks."""

from dataclasses import replace
from functools import cached_property

from ...model.snapshot import Snapshot
from ..permissions import grant_changes, role_bodies
from ..permissions.daemon_set_controller import NEW, OLD, VITAL, standard
from ..permissions.permissions import described
from ..permissions.policy import Policy
from ..permissions.roles import RoleKey
from .causes import Cause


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
            changes = grant_changes.extend(self._snapshot, policy, self._role, self.missing)
        else:
            evidence.append(f"The ClusterRole {self.name} does not exist.")
            changes = [grant_changes.create(policy, role_bodies.role(policy, key, self._standard, role_bodies.OURS))]
        is_protected = bool(self._role and self._role.is_protected)
        if not policy.is_bound(key, self._account):
            evidence.append(f"No binding gives the role {self.name} to the controller's service account.")
            binding = role_bodies.binding(policy, f"ocp-upgrade:{self.name}", "", key, self._account, role_bodies.OURS)
            changes.append(grant_changes.create(policy, binding))
            bindings = self._snapshot.items(policy.bindings)
            is_protected |= any(binding.role.name == self.name and binding.is_protected for binding in bindings)
        changes.append(grant_changes.review(policy, self._account, self.missing))
        caution = "The role or its binding is protected from reconciliation, so someone may have changed it on purpose."
        return Cause(
            f"The DaemonSet controller lacks standard rules of its role, {self.name}.",
            evidence=evidence,
            changes=[replace(change, shared_as=self.name) for change in changes],
            consent_for=self.name if is_protected else "",
            caution=caution if is_protected else "",
        )
