"""A ClusterOperator is degraded or unavailable."""

from collections.abc import Iterator
from datetime import timedelta

from ..analysis.kinds import OPERATORS, VERSION
from ..analysis.rule_bases import Explained
from ..base.conditions import condition, is_true, told
from ..base.objects import Json, age, name_of
from ..model.findings import Finding
from ..model.snapshot import Snapshot

BLIP = timedelta(minutes=5)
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
            name, available = name_of(operator), condition(operator, "Available")
            # An update makes a new operator's object well before it starts the operator.
            is_down = available.get("status") != "True" and bool(available or not snapshot.upgrade.in_progress)
            faults = {"unavailable": available} if is_down else {}
            faults |= {"degraded": condition(operator, "Degraded")} if is_true(operator, "Degraded") else {}
            if not faults:
                continue
            summary = f"The operator is {' and '.join(faults)}."
            evidence = [f"{name}: {line}" for found in faults.values() if found for line in told(found)]
            if all(age(found.get("lastTransitionTime"), snapshot.time) < BLIP for found in faults.values()):
                remedy = "It began within the last 5 minutes and may pass. Assess again."
                yield Finding(name, summary, evidence, [], remedy, "unknown")
            else:
                remedy = "Cure what its message names. oc adm inspect clusteroperator/NAME collects its logs."
                yield Finding(name, summary, evidence, [], remedy, symptom_of=_causes(list(faults.values())))
        failing = condition(snapshot.one(VERSION), "Failing")
        if failing.get("status") == "True":
            causes = (self.id,) if str(failing.get("reason")).startswith("ClusterOperator") else ()
            remedy = "Cure what its message names. oc adm upgrade shows it too."
            yield Finding("version", "The cluster version is failing.", told(failing), [], remedy, symptom_of=causes)


def _causes(faults: list[Json]) -> tuple[str, ...]:
    """Only where the other rules account for every reason that it gives."""
    reasons = [reason for found in faults for reason in str(found.get("reason")).split("::")]
    known = [next((rules for sign, rules in CAUSES.items() if sign in reason), ()) for reason in reasons]
    return known[0] if len(set(known)) == 1 else ()


RULE = OperatorDegraded()
