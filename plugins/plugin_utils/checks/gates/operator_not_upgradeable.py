"""A ClusterOperator, or the cluster version itself, says Upgradeable=False."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from ...cluster.diagnosis import known_errors, operators
from ...cluster.diagnosis.trace import Scene
from ..toolkit import Command, Condition, Explained, Finding, Inquiry, Reads, Snapshot, age
from ..views import OPERATORS, VERSION, Operator
from . import version_refusals
from .admin_gates import GATES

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
PASSES_BY_ITSELF = "PoolUpdating"
DELETING, DELETION_TIME = "resource deletions are in progress", timedelta(minutes=15)
REMEDY = "Do what the Upgradeable condition's message asks. If you just did that, wait a few minutes and assess again."


class OperatorNotUpgradeable(Explained):
    id = "operator_not_upgradeable"
    source = "https://github.com/openshift/cluster-version-operator/blob/main/pkg/payload/precondition/clusterversion/upgradeable.go"
    effect = "blocks_minor_update"
    may_pass = True
    impact = "The cluster refuses the next minor release. Patch updates still work."
    resources = (OPERATORS, VERSION, GATES)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (OPERATORS, VERSION)
        if version_refusals.needs_gates(snapshot):
            yield GATES

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for operator in [] if snapshot.failure(OPERATORS.in_part()) else snapshot.items(OPERATORS.in_part()):
            # By its status alone: real operators say False with the reason AsExpected.
            if (found := operator.condition("Upgradeable")).is_false:
                yield _of_operator(snapshot, operator, found)
        if own := version_refusals.own(snapshot):
            yield _of_version(snapshot, own)
        # Unread operators make the rule unknown only now, so that the ClusterVersion's own word counts.
        snapshot.items(OPERATORS)


def _of_operator(snapshot: Snapshot, operator: Operator, found: Condition) -> Finding:
    evidence = [f"{operator.name}: {line}" for line in found.as_evidence()]
    if found.reason == PASSES_BY_ITSELF and snapshot.upgrade.is_minor:
        return Finding(
            object=operator.name,
            summary="The cluster refuses a minor update while a pool is rolling out a configuration.",
            evidence=evidence,
            remedy="Wait until every pool is updated, then assess again.",
            commands=[Command.oc("To check, run", "get machineconfigpools")],
            status="unknown",
        )
    causes: tuple[str, ...] = (cause,) if (cause := CAUSES.get(found.reason)) else ()
    causes += tuple(rule for words, rule in CAUSES_BY_MESSAGE.items() if words in found.message)
    causes += operators.reported_causes(operator.name, found)
    finding = Finding(object=operator.name, summary="The operator is not upgradeable.", evidence=evidence)
    if not found.message and operator.condition("Degraded").is_true:
        remedy = "The operator gives no reason, but it is degraded. It lifts the refusal once it is healthy again."
        return replace(finding, remedy=remedy, symptom_of=(*causes, f"operator_degraded:{operator.name}"))
    return _with_cures(snapshot, replace(finding, remedy=REMEDY, symptom_of=causes), [found])


def _of_version(snapshot: Snapshot, own: list[Condition]) -> Finding:
    is_passing = all(DELETING in found.message and age(found.since, snapshot.time) < DELETION_TIME for found in own)
    finding = Finding(
        object="version",
        summary="The cluster version is not upgradeable.",
        evidence=[line for found in own for line in found.as_evidence()],
        remedy=REMEDY,
        symptom_of=("default_scc_edited",) if all(found.reason == EDITED_SCCS for found in own) else (),
        status="unknown" if is_passing and snapshot.upgrade.is_minor else "open",
    )
    return _with_cures(snapshot, finding, own)


def _with_cures(snapshot: Snapshot, finding: Finding, refusals: list[Condition]) -> Finding:
    """One condition can list several faults. A finding with a cure of its own is no mere symptom of another's."""
    scene = Scene("\n".join(f"{found.reason}: {found.message}" for found in refusals))
    traces = (error.trace(Inquiry(snapshot), scene) for error in known_errors.table("blocked_updates.yml"))
    if not (known := list(filter(None, traces))):
        return finding
    return replace(
        finding,
        summary=" ".join((finding.summary, *(trace.cause for trace in known))),
        remedy=" ".join(trace.remedy for trace in known),
        commands=list({str(command): command for trace in known for command in trace.commands}.values()),
        symptom_of=known[0].cured_by if len(known) == 1 else (),
        root=known[0].root,
    )


RULE = OperatorNotUpgradeable()
