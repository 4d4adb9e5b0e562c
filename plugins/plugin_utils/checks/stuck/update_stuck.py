"""An update waits too long for an operator or a pool, though nothing calls itself degraded."""

from collections.abc import Iterator
from dataclasses import replace

from ...cluster.diagnosis import operators, pools, workloads
from ...cluster.diagnosis.operators import LONGEST_CONTROL_PLANE, PATIENCE
from ...cluster.kinds.cluster_version import PastUpdate
from ..toolkit import Command, Finding, Inquiry, Trace, Traced, Version, traced_finding
from ..views import NODES, OPERATORS, POOLS, VERSION, ClusterVersion, Operator, cluster_version

NAME = "cluster-version-operator"
AFTER_A_ROLLBACK = (
    "The older operators cannot undo what the newer ones have written. Go forward again and cure what stopped that "
    "update, or restore the etcd backup from before it together with Red Hat's support."
)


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
        if version.is_updating and (newer := version.rolled_back_from):
            yield from _rollback(inquiry, version, newer)
        elif inquiry.snapshot.upgrade.in_progress and (own := _version_operator(inquiry, version)):
            yield traced_finding(inquiry, "version", "The update is stuck in the cluster version operator.", own)
        elif not version.is_updating:
            yield from _left_behind(inquiry, version)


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


def _version_operator(inquiry: Inquiry, version: ClusterVersion) -> Trace | None:
    """While it is down, its status stays as it was and looks healthy."""
    waited = inquiry.age(operators.started(version))
    if waited <= PATIENCE or not operators.started(version) or version.condition("Failing").is_true:
        return None
    own = workloads.trace(inquiry, [workloads.VERSION_NAMESPACE], [NAME])
    is_its_own = any(NAME in subject for subject in (own.root, *own.faulty))
    if is_its_own and not own.may_pass and inquiry.age(own.since) > PATIENCE:
        return _standing(version).then(own)
    is_idle = waited > LONGEST_CONTROL_PLANE and not operators.awaited(inquiry)
    return _standing(version).then(operators.of_version_operator(inquiry, [])) if is_idle else None


def _rollback(inquiry: Inquiry, version: ClusterVersion, newer: PastUpdate) -> Iterator[Finding]:
    """The cluster refuses to go back a minor release, so someone has forced it."""
    older, stuck = version.history[0].version, _version_operator(inquiry, version)
    is_minor = Version.parse(older).release != Version.parse(newer.version).release
    state = "had completed" if newer.is_complete else "had begun"
    line = f"The ClusterVersion's history shows that the cluster {state} the update to {newer.version} before this."
    trace = Trace([line]).then(stuck or Trace())
    forward = Command.oc(
        f"To go forward to {newer.version} again, which reboots the nodes, run",
        "adm upgrade",
        (),
        *(f"--to-image={newer.image}", "--allow-explicit-upgrade", "--allow-upgrade-with-warnings"),
    )
    commands = [*trace.commands, *[forward] * bool(newer.image)]
    trace = replace(trace, remedy=f"{trace.remedy} {AFTER_A_ROLLBACK}".strip(), commands=commands)
    summary = f"This is a rollback from {newer.version} to the older release {older}, which OpenShift does not support."
    found = traced_finding(inquiry, "version", summary, trace)
    yield found if is_minor or stuck else replace(found, effect="advice")


def _left_behind(inquiry: Inquiry, version: ClusterVersion) -> Iterator[Finding]:
    """An update completes only once every operator has reported its version, so one has gone back since."""
    latest, *earlier = [past.version for past in version.history] or [""]
    old = [
        op for op in inquiry.snapshot.items(OPERATORS) if op.version != latest and op.version in filter(None, earlier)
    ]
    if old and inquiry.age(version.history[0].completed) > PATIENCE:
        yield Finding(
            object="version",
            summary=f"The ClusterVersion contradicts its operators: it calls {latest} complete, and some are older.",
            evidence=[f"The operator {operator.name} reports the version {operator.version}." for operator in old],
            remedy=(
                "An operator stays behind if spec.overrides of the ClusterVersion excludes it, or if someone changed "
                "its Deployment's image. Remove the override. If the release no longer has the operator, its "
                "ClusterOperator is only left over."
            ),
            effect="advice",
            symptom_of=("cluster_version_overrides",),
        )


RULE = UpdateStuck()
