"""Azure Red Hat OpenShift forbids the update from OpenShift 4 to 5."""

from collections.abc import Iterator

from ..toolkit import Explained, Finding, Json, Reads, Resource, Snapshot, Upgrade, managed, name_of
from ..views import OPERATORS

NAME = "aro-cluster-version-major-upgrade-deny"


def _is_the_guard(policy: Json) -> bool | None:
    return name_of(policy) == NAME or None


POLICY = Resource(
    "validatingadmissionpolicies",
    ("/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies",),
    optional=True,
    keep=_is_the_guard,
)


class AroMajorUpdate(Explained):
    id = "aro_major_update"
    source = "https://github.com/Azure/ARO-RP/blob/master/pkg/operator/controllers/guardrails/guardrails_vap.go"
    effect = "blocks_update"
    lead_time = "weeks"
    impact = "The API server refuses a release or a channel of OpenShift 5 in the ClusterVersion."
    resources = (POLICY, OPERATORS)

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return upgrade.start[0] == 4 and upgrade.target.release[0] > 4

    def reads(self, snapshot: Snapshot) -> Reads:
        yield POLICY
        if snapshot.failure(POLICY):
            yield OPERATORS

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        # A role or a gather that lacks the policies leaves no doubt about a cluster that is not on ARO.
        if snapshot.failure(POLICY) and snapshot.items(OPERATORS) and managed.service_of(snapshot).provider != "ARO":
            return
        if snapshot.items(POLICY):
            upgrade = snapshot.upgrade
            yield Finding(
                object=NAME,
                summary="Azure Red Hat OpenShift does not allow this cluster to update to OpenShift 5.",
                evidence=[f"The ValidatingAdmissionPolicy {NAME} exists."],
                remedy=(
                    "Stay on OpenShift 4 until Azure takes the policy away. Do not delete it, because ARO's operator "
                    "creates it again."
                ),
                # A cluster is sound without an update that nobody has asked for.
                effect="advice" if upgrade.target.is_assumed else None,
                gate=max(release for release in upgrade.path if release[0] == 4),
            )


RULE = AroMajorUpdate()
