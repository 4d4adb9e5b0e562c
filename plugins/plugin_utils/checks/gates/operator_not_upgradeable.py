"""A ClusterOperator, or the cluster version itself, says Upgradeable=False."""

from collections.abc import Iterator

from ...cluster.diagnosis import operators
from ..toolkit import Command, Condition, Explained, Finding, Snapshot
from ..views import OPERATORS, VERSION, ClusterVersion, cluster_version

CAUSES = {
    "DegradedPool": "pool_degraded",
    "ClusterOnCgroupV1": "cgroup_v1",
    "ConflictingClusterImagePolicy": "image_policy_conflict",
    "RHELNodes": "rhel_workers",
    "OpenShiftSDNConfigured": "openshift_sdn",
    "KuryrConfigured": "kuryr",
    "MissingUpgradeableAnnotation": "cloud_credentials",
    "IncompatibleOperatorsInstalled": "olm_max_version",
    "ErrorCheckingOperatorCompatibility": "olm_max_version",
    "KubeletMinorVersion_KubeletMinorVersionUnsupportedNextUpgrade": "pool_paused",
    "KubeletMinorVersion_KubeletMinorVersionUnsupported": "pool_paused",
}
# The storage operator gives one reason for many faults.
CAUSES_BY_MESSAGE = {"existing unsupported csi.vsphere.vmware.com driver": "vsphere_csi_driver"}
EDITED_SCCS = "DetectedModifiedSccResources"
# Other rules read these at their source, which the cluster version follows only after a while.
READ_ELSEWHERE = ("AdminAck", "AdminGates", "Overrides", "UpdateInProgress", "UpgradeInProgress")
PASSES_BY_ITSELF = "PoolUpdating"
REMEDY = "Do what the Upgradeable condition's message asks. If you just did that, wait a few minutes and assess again."


class OperatorNotUpgradeable(Explained):
    id = "operator_not_upgradeable"
    source = "https://github.com/openshift/cluster-version-operator/blob/main/pkg/payload/precondition/clusterversion/upgradeable.go"
    effect = "blocks_minor_update"
    may_pass = True
    impact = "The cluster refuses the next minor release. Patch updates still work."
    resources = (OPERATORS, VERSION)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        reasons = set()
        for operator in snapshot.items(OPERATORS):
            # By its status alone: real operators say False with the reason AsExpected.
            if (found := operator.condition("Upgradeable")).is_false:
                reasons.add(found.reason)
                evidence = [f"{operator.name}: {line}" for line in found.as_evidence()]
                causes: tuple[str, ...] = (cause,) if (cause := CAUSES.get(found.reason)) else ()
                causes += tuple(rule for words, rule in CAUSES_BY_MESSAGE.items() if words in found.message)
                causes += operators.reported_causes(operator.name, found)
                summary = "The operator is not upgradeable."
                if found.reason == PASSES_BY_ITSELF and snapshot.upgrade.is_minor:
                    summary = "The cluster refuses a minor update while a pool is rolling out a configuration."
                    remedy = "Wait until every pool is updated, then assess again."
                    yield Finding(
                        object=operator.name,
                        summary=summary,
                        evidence=evidence,
                        changes=[],
                        remedy=remedy,
                        commands=[Command.oc("To check, run", "get machineconfigpools")],
                        status="unknown",
                    )
                else:
                    yield Finding(
                        object=operator.name,
                        summary=summary,
                        evidence=evidence,
                        changes=[],
                        remedy=REMEDY,
                        symptom_of=causes,
                    )
        if own := _own_refusals(cluster_version(snapshot), reasons):
            evidence = [line for found in own for line in found.as_evidence()]
            causes = ("default_scc_edited",) if all(found.reason == EDITED_SCCS for found in own) else ()
            yield Finding(
                object="version",
                summary="The cluster version is not upgradeable.",
                evidence=evidence,
                changes=[],
                remedy=REMEDY,
                symptom_of=causes,
            )


def _own_refusals(version: ClusterVersion, of_operators: set[str]) -> list[Condition]:
    """Those that do not just repeat an operator's, or another rule's."""
    refusals = [found for found in version.conditions if found.type.startswith("Upgradeable") and found.is_false]
    # 4.13 words this one the other way round.
    refusals += [found for found in version.conditions if found.type == "ModifiedSccResources" and found.is_true]
    # Where there are several reasons, each has a condition of its own beside the summary.
    refusals = [found for found in refusals if found.type != "Upgradeable"] or refusals
    known = (*READ_ELSEWHERE, *(["ClusterOperator"] if of_operators else []))
    return [
        found
        for found in refusals
        if found.reason not in of_operators - {""} and not any(sign in f"{found.type} {found.reason}" for sign in known)
    ]


RULE = OperatorNotUpgradeable()
