"""A ClusterOperator is degraded or unavailable, or the cluster version is failing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from ...cluster.diagnosis import operators
from ...cluster.diagnosis.trace import words_of
from ..toolkit import Condition, Finding, Inquiry, Trace, Traced, traced_finding
from ..views import OPERATORS, VERSION, Operator, cluster_version

MAY_PASS_WITHIN = timedelta(minutes=5)
# `oc adm upgrade status` calls it an error after these. The cluster version operator waits as long for a degraded one.
PATIENCE_IN_UPDATE = {"unavailable": timedelta(minutes=20), "degraded": timedelta(minutes=40)}
USUAL_IN_UPDATE = (
    "You need not act yet, because this is usual for a while during an update. Assess again in half an hour."
)


class OperatorDegraded(Traced):
    id = "operator_degraded"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/cluster-monitoring-operator/ClusterOperatorDegraded.md"
    effect = "stalls_update"
    may_pass = True
    impact = (
        "An update waits for each operator to be healthy, and oc does not start an update while the ClusterVersion "
        "is failing."
    )
    resources = (OPERATORS.in_part(), VERSION)

    def investigate(self, inquiry: Inquiry) -> Iterator[Finding]:
        failing = cluster_version(inquiry.snapshot).condition("Failing")
        unwell = [op for op in inquiry.snapshot.items(OPERATORS.in_part()) if operators.faults_of(inquiry, op)]
        found = [_weighed(inquiry, operator, failing) for operator in unwell]
        yield from found
        if failing.is_true:
            yield _failing(inquiry, failing, found)


def _weighed(inquiry: Inquiry, operator: Operator, failing: Condition) -> Finding:
    name, faults, trace = operator.name, operators.faults_of(inquiry, operator), operators.trace(inquiry, operator)
    found = traced_finding(inquiry, name, f"The operator {name} is {' and '.join(faults)}.", trace)
    ages = {fault: inquiry.age(condition.since) for fault, condition in faults.items()}
    is_blamed, is_new = failing.is_true and name in words_of([failing.message]), max(ages.values()) < MAY_PASS_WITHIN
    has_old_cause = bool(trace.since) and inquiry.age(trace.since) > operators.PATIENCE and not trace.may_pass
    if inquiry.snapshot.upgrade.in_progress:
        is_overdue = any(age > PATIENCE_IN_UPDATE[fault] for fault, age in ages.items()) or (is_blamed and not is_new)
        is_excused = trace.may_pass and max(ages.values()) < operators.PATIENCE_WITH_POOLS
        is_stuck = has_old_cause or (is_overdue and not is_excused)
        return found if is_stuck else replace(found, effect="advice", remedy=USUAL_IN_UPDATE, commands=[])
    if is_blamed:
        return replace(found, effect="blocks_update")
    if not has_old_cause and (is_new or (trace.may_pass and max(ages.values()) < operators.PATIENCE)):
        return replace(
            found,
            status="unknown",
            remedy="The problem began recently and may clear by itself. Assess again in a few minutes.",
            commands=[],
        )
    return found


def _failing(inquiry: Inquiry, failing: Condition, of_operators: list[Finding]) -> Finding:
    said = failing.as_evidence()
    head = Trace(said, decisive="".join(said[:1]))
    blamed = [found for found in of_operators if found.object in words_of(said)]
    if is_about_operators := failing.reason.startswith("ClusterOperator"):
        degraded = (f"operator_degraded:{found.object}" for found in blamed or of_operators)
        late = (f"update_stuck:{op.name}" for op in operators.awaited(inquiry) if op.name in words_of(said))
        remedy = "Cure the operator that the message names. If that is healthy again, this clears within minutes."
        trace = replace(head, remedy=remedy, cured_by=(*late, *degraded))
    else:
        trace = head.then(operators.of_refusal(inquiry, failing))
        crds = re.findall(r'Could not update customresourcedefinition "([^"]+)"', failing.message)
        trace = replace(trace, cured_by=(*trace.cured_by, *(f"stored_version:{name}" for name in crds)))
    found = traced_finding(inquiry, "version", "The cluster version is failing.", trace)
    if not inquiry.snapshot.upgrade.in_progress:
        return replace(found, effect="blocks_update")
    is_passing = inquiry.age(failing.since) < MAY_PASS_WITHIN and (not trace.cause or trace.is_vague)
    if is_about_operators and blamed:
        is_passing = all(other.effect == "advice" for other in blamed)
    return replace(found, effect="advice", remedy=USUAL_IN_UPDATE, commands=[]) if is_passing else found


RULE = OperatorDegraded()
