"""A ClusterOperator, or the cluster version itself, says Upgradeable=False."""

from collections.abc import Iterator

from ..analysis.kinds import OPERATORS, VERSION
from ..analysis.rule_bases import Explained
from ..base.conditions import condition, told
from ..base.objects import Json, dig, name_of
from ..model.findings import Finding
from ..model.snapshot import Snapshot

CAUSES = {
    "DegradedPool": "pool_degraded",
    "ClusterOnCgroupV1": "cgroup_v1",
    "RHELNodes": "rhel_workers",
    "OpenShiftSDNConfigured": "openshift_sdn",
    "MissingUpgradeableAnnotation": "cloud_credentials",
    "IncompatibleOperatorsInstalled": "olm_max_version",
    "ErrorCheckingOperatorCompatibility": "olm_max_version",
    "KubeletMinorVersion_KubeletMinorVersionUnsupportedNextUpgrade": "pool_paused",
}
# Other rules read these at their source, which the cluster version follows only after a while.
READ_ELSEWHERE = ("AdminAck", "AdminGates", "Overrides", "UpdateInProgress", "UpgradeInProgress")
REMEDY = "Do what its message asks. If you just have, give it a few minutes."


class OperatorNotUpgradeable(Explained):
    id = "operator_not_upgradeable"
    source = "https://github.com/openshift/cluster-version-operator/blob/main/pkg/payload/precondition/clusterversion/upgradeable.go"
    effect = "blocks_minor_update"
    impact = "The cluster refuses the next minor release. Patch updates still work."
    resources = (OPERATORS, VERSION)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        reasons = set()
        for operator in snapshot.items(OPERATORS):
            # By its status alone: real operators say False with the reason AsExpected.
            if (found := condition(operator, "Upgradeable")).get("status") == "False":
                reasons.add(str(found.get("reason")))
                evidence = [f"{name_of(operator)}: {line}" for line in told(found)]
                causes = (cause,) if (cause := CAUSES.get(str(found.get("reason")))) else ()
                summary = "The operator is not upgradeable."
                yield Finding(name_of(operator), summary, evidence, [], REMEDY, symptom_of=causes)
        if own := _own_refusals(snapshot.one(VERSION), reasons):
            evidence = [line for found in own for line in told(found)]
            yield Finding("version", "The cluster version is not upgradeable.", evidence, [], REMEDY)


def _own_refusals(version: Json | None, of_operators: set[str]) -> list[Json]:
    """Those that do not just repeat an operator's, or another rule's."""
    listed = dig(version, "status", "conditions", default=[])
    refusals = [found for found in listed if found["type"].startswith("Upgradeable") and found["status"] == "False"]
    # Where there are several reasons, each has a condition of its own beside the summary.
    refusals = [found for found in refusals if found["type"] != "Upgradeable"] or refusals
    known = (*READ_ELSEWHERE, *(["ClusterOperator"] if of_operators else []))
    return [
        found
        for found in refusals
        if found.get("reason") not in of_operators
        and not any(sign in f"{found['type']} {found.get('reason')}" for sign in known)
    ]


RULE = OperatorNotUpgradeable()
