"""A ClusterImagePolicy is named `openshift`, and 4.21 brings its own policy of that name."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..toolkit import SHARED_ROLE, Finding, Fixable, Json, Reads, Resource, Snapshot, edits, removals
from ..views import CONFIG_API, OPERATORS

# Red Hat reserves every name that begins with openshift.
RESERVED, COPY = "openshift", "custom-openshift"
FIRST_PATCH_WITH_GATE = 8


@dataclass(frozen=True, kw_only=True)
class Policy(removals.Removable):
    spec: Json
    """Scopes and public keys."""


def _policy(item: Json) -> Policy:
    return Policy(**removals.removable_fields(item), spec=dict(item.get("spec") or {}))


POLICIES = Resource("clusterimagepolicies", (f"{CONFIG_API}/clusterimagepolicies",), optional=True, keep=_policy)


class ImagePolicyConflict(Fixable):
    id = "image_policy_conflict"
    source = "https://github.com/openshift/machine-config-operator/blob/release-4.20/pkg/operator/status.go"
    effect = "blocks_minor_update"
    rollout = "reload"
    impact = "The cluster refuses to go from 4.20 to 4.21 while one of your ClusterImagePolicies is named openshift."
    fix = f"Copies the policy to `{COPY}`, and then deletes the original."
    role = SHARED_ROLE
    since = gate = (4, 20)
    resources = (POLICIES, OPERATORS)
    writes = ("get+create+delete:clusterimagepolicies.config.openshift.io",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield POLICIES
        if snapshot.failure(POLICIES):
            yield OPERATORS

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if snapshot.failure(POLICIES) and _operator_has_looked(snapshot):
            return
        policies = {policy.name: policy for policy in snapshot.items(POLICIES)}
        # With a preview feature set, 4.20 already ships its own.
        if not (policy := policies.get(RESERVED)) or policy.rewriter == "the cluster version operator":
            return
        finding = Finding(
            object=RESERVED,
            summary="The ClusterImagePolicy openshift has a name that 4.21 needs for its own policy.",
            evidence=[
                "The machine config operator refuses the update because of this policy, with the reason "
                "ConflictingClusterImagePolicy."
            ],
            remedy="Create the policy under another name, and then delete the policy named openshift.",
        )
        changes = [removals.removal(f"Delete the ClusterImagePolicy {RESERVED}", snapshot, POLICIES, policy)]
        others = (other for other in policies.values() if other is not policy and not other.deleted)
        if not any(other.spec == policy.spec for other in others):
            if COPY in policies:
                yield replace(finding, remedy=f"{finding.remedy} The name {COPY}, which the fix would use, is taken.")
                return
            metadata = {"name": COPY} | ({"labels": policy.labels} if policy.labels else {})
            body = {"apiVersion": "config.openshift.io/v1", "kind": "ClusterImagePolicy", "metadata": metadata}
            # The copy comes first, so that no image is ever pulled unverified.
            changes.insert(
                0, edits.create("fix", f"Copy it to {COPY}", [*POLICIES.collections], body | {"spec": policy.spec})
            )
        caution = "The signature policy is rolled out to every node again, and CRI-O reloads it."
        yield self.offer(snapshot, finding, changes, caution)


def _operator_has_looked(snapshot: Snapshot) -> bool:
    """A must-gather shows no trace of a kind that has no objects. The operator's own check then tells."""
    if (snapshot.upgrade.version.patch or 0) < FIRST_PATCH_WITH_GATE or snapshot.failure(OPERATORS):
        return False
    return any(o.name == "machine-config" and o.condition("Upgradeable").is_true for o in snapshot.items(OPERATORS))


RULE = ImagePolicyConflict()
