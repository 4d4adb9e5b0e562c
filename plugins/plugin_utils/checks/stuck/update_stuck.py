"""An update waits too long for an operator or a pool, though nothing calls itself degraded."""

from collections.abc import Iterator
from dataclasses import replace

from ...cluster.diagnosis import operators, pools, workloads
from ...cluster.diagnosis.operators import LONGEST_CONTROL_PLANE, PATIENCE
from ..toolkit import Command, Finding, Inquiry, Trace, Traced, traced_finding
from ..views import NODES, OPERATORS, POOLS, VERSION, ClusterVersion, Operator, cluster_version

NAME = "cluster-version-operator"


class UpdateStuck(Traced):
    id = "update_stuck"
    source = "https://github.com/openshift/cluster-version-operator/blob/release-4.20/pkg/cvo/status.go"
    effect = "stalls_update"
    may_pass = True
    impact = "The update goes no further until this step is done. An update never times out or rolls back."
    resources = (VERSION, OPERATORS, POOLS, NODES)

    def investigate(self, inquiry: Inquiry) -> Iterator[Finding]:
        version = cluster_version(inquiry.snapshot)
        for operator in operators.late(inquiry):
            yield from _late_operator(inquiry, version, operator)
        for pool in inquiry.snapshot.items(POOLS):
            is_rolling = pool.is_behind and not (pool.is_only_stale or pool.is_paused or pools.is_degraded(pool))
            if is_rolling and not (trace := pools.trace(inquiry, pool)).may_pass:
                yield traced_finding(inquiry, pool.name, f"The rollout of the pool {pool.name} is stuck.", trace)
        if inquiry.snapshot.upgrade.in_progress and not version.condition("Failing").is_true:
            yield from _version_operator(inquiry, version)


def _is_lasting(inquiry: Inquiry, trace: Trace) -> bool:
    return bool(trace.cause and trace.since) and not trace.may_pass and inquiry.age(trace.since) > PATIENCE


def _standing(version: ClusterVersion) -> Trace:
    slow = [found for found in version.conditions if found.type == "Failing" and found.message and not found.is_false]
    return Trace([f"version: {line}" for c in (version.condition("Progressing"), *slow) for line in c.as_evidence()])


def _late_operator(inquiry: Inquiry, version: ClusterVersion, operator: Operator) -> Iterator[Finding]:
    trace = _standing(version).then(operators.trace(inquiry, operator))
    # What was already broken before the update is not what it waits for, unless the operator says so.
    is_blocked = _is_lasting(inquiry, trace) and trace.since >= operators.started(version)
    if not is_blocked and not operators.is_past_patience(inquiry, operator):
        return
    if _is_lasting(inquiry, trace) or not (trace.may_pass or operators.is_rolling(inquiry, operator)):
        yield traced_finding(inquiry, operator.name, f"The update is stuck on the operator {operator.name}.", trace)
    else:
        found = traced_finding(
            inquiry, operator.name, f"The operator {operator.name} is slow, but is still making progress.", trace
        )
        yield replace(found, effect="advice", remedy="You need not act yet. Assess again in half an hour.", commands=[])


def _version_operator(inquiry: Inquiry, version: ClusterVersion) -> Iterator[Finding]:
    """While it is down, its status stays as it was and looks healthy."""
    if (waited := inquiry.age(operators.started(version))) <= PATIENCE or not operators.started(version):
        return
    own = workloads.trace(inquiry, [workloads.VERSION_NAMESPACE], [NAME])
    is_its_own = any(NAME in subject for subject in (own.root, *own.faulty))
    is_down = is_its_own and not own.may_pass and inquiry.age(own.since) > PATIENCE
    if is_down or (waited > LONGEST_CONTROL_PLANE and not operators.awaited(inquiry)):
        own = own if is_down else operators.of_version_operator(inquiry, [])
        purpose = "Read the cluster version operator's log, which names the manifest that is being applied"
        log = Command.oc(purpose, "logs", "deployment/cluster-version-operator", "-n", workloads.VERSION_NAMESPACE)
        trace = replace(_standing(version), commands=[log]).then(own)
        yield traced_finding(inquiry, "version", "The update is stuck in the cluster version operator.", trace)


RULE = UpdateStuck()
