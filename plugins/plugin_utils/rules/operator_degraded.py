"""A ClusterOperator is degraded or unavailable."""

from collections.abc import Iterator
from datetime import timedelta

from ..analysis.kinds.cluster_version import VERSION, cluster_version
from ..analysis.kinds.operators import OPERATORS
from ..analysis.rule_bases import Explained
from ..base.conditions import Condition
from ..base.objects import age
from ..model.findings import Finding
from ..model.snapshot import Snapshot

MAY_PASS_WITHIN = timedelta(minutes=5)
CAUSES = {
    "ImagePruner": ("image_pruner",),
    "MasterNodesReady": ("node_not_ready",),
    "RequiredPoolsFailed": ("pool_degraded", "pool_paused"),
    "AdmissionWebhook": ("webhook_unreachable",),
}


class OperatorDegraded(Explained):
    id = "operator_degraded"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/cluster-monitoring-operator/ClusterOperatorDegraded.md"
    effect = "stalls_update"
    impact = "The update is accepted, and then waits for the operator to be healthy."
    resources = (OPERATORS, VERSION)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for operator in snapshot.items(OPERATORS):
            name, available = operator.name, operator.condition("Available")
            # An update makes a new operator's object well before it starts the operator.
            is_down = not available.is_true and bool(available or not snapshot.upgrade.in_progress)
            faults = {"unavailable": available} if is_down else {}
            faults |= {"degraded": operator.condition("Degraded")} if operator.condition("Degraded").is_true else {}
            if not faults:
                continue
            summary = f"The operator is {' and '.join(faults)}."
            evidence = [f"{name}: {line}" for found in faults.values() if found for line in found.as_evidence()]
            if all(age(found.since, snapshot.time) < MAY_PASS_WITHIN for found in faults.values()):
                remedy = "It began within the last 5 minutes and may pass. Assess again."
                yield Finding(name, summary, evidence, [], remedy, "unknown")
            else:
                remedy = "Cure what its message names. oc adm inspect clusteroperator/NAME collects its logs."
                yield Finding(name, summary, evidence, [], remedy, symptom_of=_causes(list(faults.values())))
        failing = cluster_version(snapshot).condition("Failing")
        if failing.is_true:
            causes = (self.id,) if failing.reason.startswith("ClusterOperator") else ()
            remedy = "Cure what its message names. oc adm upgrade shows it too."
            yield Finding(
                "version", "The cluster version is failing.", failing.as_evidence(), [], remedy, symptom_of=causes
            )


def _causes(faults: list[Condition]) -> tuple[str, ...]:
    """Only where the other rules account for every reason that it gives."""
    reasons = [reason for found in faults for reason in found.reason.split("::")]
    known = [next((rules for sign, rules in CAUSES.items() if sign in reason), ()) for reason in reasons]
    return known[0] if len(set(known)) == 1 else ()


RULE = OperatorDegraded()
