"""A workload, virtual machine, operator or node was healthy before the update and is not now, or a new alert fires."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from ...base.codec import decode
from ...cluster.diagnosis import nodes, operators
from ...cluster.diagnosis.trace import likeliest
from ...cluster.diagnosis.workloads import held_back, trace_pods
from ...model import health_note
from ...model.health_note import DROPPED, PARTS, Health, Part, Stored
from ...model.records import NAMESPACE
from ...model.waivers import Waiver, waiver_of
from ..toolkit import (
    FOLLOWED_BY_NAME,
    OF_NODES,
    OF_PODS,
    Command,
    Explained,
    Finding,
    Inquiry,
    Note,
    Reads,
    Snapshot,
    Trace,
    UnreadError,
    age,
    listing,
    monitoring_stack,
    traced_finding,
    unread,
)
from ..views import OPERATORS, VERSION, Pod, cluster_version
from . import since_note, vitals
from .regressions import Decline, declines, is_serious
from .since_note import Interval
from .vitals import ALERT, MACHINE, NODE, OPERATOR, WITH_PODS

MOST_DIAGNOSED = 50
AFTERMATH = timedelta(hours=6)
"""What goes down later than this after the last node is not put down to the update."""
REPORTED_BY = {OPERATOR: "operator_degraded", NODE: "node_not_ready", ALERT: "alert_firing"}
# A finding that is shown as another's symptom stops only what that one stops.
STOP_AS_MUCH = ("node_not_ready", "operator_degraded", "daemonset_pods")
TO_ACCEPT = "To go on all the same, add a waiver for this finding."


class WorkloadRegressed(Explained):
    id = health_note.RULE_ID
    source = "https://github.com/openshift/managed-upgrade-operator/blob/master/pkg/upgraders/healthcheckstep.go"
    effect = "stalls_update"
    may_pass = True
    compares = True
    impact = "What one step of the update has broken, the next hop, pool or cluster may break too."
    options = monitoring_stack.OPTION
    resources = tuple(dict.fromkeys((PARTS, *since_note.READS, *vitals.RESOURCES, *OF_NODES, *OF_PODS)))
    also_reads = (*FOLLOWED_BY_NAME, *monitoring_stack.PERMISSIONS)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (PARTS, VERSION)
        if not (stored := snapshot.derived(_stored)) or not since_note.may_have_moved(snapshot, stored.note):
            return
        yield from since_note.READS
        if (interval := since_note.since(snapshot, stored.note)) and not since_note.has_expired(snapshot, interval):
            yield from vitals.reads(snapshot, _kinds(snapshot.derived(_noted), interval))
            for _ in _compared(inquiry := _inquiry(snapshot), stored, interval):
                pass
            yield from inquiry.wanted

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        if not (stored := snapshot.derived(_stored)) or not (interval := since_note.since(snapshot, stored.note)):
            return
        if since_note.has_expired(snapshot, interval):
            yield Note(
                f"The health note of {stored.note.time} is not used, because the update ended more than "
                f"{since_note.LIFETIME.days} days ago. The playbook restore deletes the note."
            )
        else:
            yield from _compared(_inquiry(snapshot), stored, interval)


def _inquiry(snapshot: Snapshot) -> Inquiry:
    """After a drain every pod is new, and the run that has drained it does the waiting."""
    return Inquiry(snapshot, excuses_new_pods=False)


def _stored(snapshot: Snapshot) -> Stored | None:
    """Who may not read the note is told so only soon after an update, when there can be one that counts."""
    cause = missing.cause if snapshot.failure(PARTS) and (missing := snapshot.missing(PARTS)) else ""
    if cause == "not_gathered" or (cause == "forbidden" and not _is_newly_updated(snapshot)):
        return None
    return health_note.newest(
        snapshot.items(PARTS) or decode(list[Part], snapshot.observations.get(DROPPED, {}).get("parts", []))
    )


def _is_newly_updated(snapshot: Snapshot) -> bool:
    history = cluster_version(snapshot).history
    return len(history) > 1 and (
        not history[0].is_complete or age(history[0].completed, snapshot.time) < since_note.LIFETIME
    )


def _noted(snapshot: Snapshot) -> Health:
    stored = snapshot.derived(_stored)
    return stored.health() if stored and not stored.problem else {kind: {} for kind in vitals.KINDS}


def _kinds(noted: Health, interval: Interval) -> list[str]:
    """The platform is in flux while it is updated, and other rules judge that."""
    kinds = WITH_PODS if interval.is_moving else vitals.KINDS
    # Alerts are absent from a note that was taken with no way to the monitoring. `alert_firing` has told of that.
    return [kind for kind in kinds if (kind in noted if kind == ALERT else noted.get(kind) != {})]


def _compared(inquiry: Inquiry, stored: Stored, interval: Interval) -> Iterator[Finding | Note]:
    if stored.problem:
        yield _unusable(stored)
        return
    snapshot, found = inquiry.snapshot, list[Decline]()
    noted, waivers = snapshot.derived(_noted), Waiver.all_in(snapshot.options)
    for kind in _kinds(noted, interval):
        read = vitals.read_of(snapshot, kind)
        try:
            now = vitals.vitals(snapshot, kind)
        except UnreadError as error:
            yield replace(unread(read.label.removeprefix("the "), str(error)), waivable=True)
            continue
        if kind in noted:
            found += declines(kind, noted[kind], now, is_whole=not snapshot.gap(read))
        elif not interval.is_moving and (ill := [vital.key for vital in now if is_serious(kind, vital)]):
            yield _never_noted(read.label, ill)
    if ALERT not in noted and not interval.is_moving:
        yield Note("The alerts were not compared with those before the update, because the health note has none.")
    if interval.is_moving:
        found = [decline for decline in found if decline.now and not (decline.now.is_the_platforms or decline.excuse)]
    found = [decline for decline in found if not _is_accepted(decline, waivers)]
    found.sort(key=lambda d: (bool(d.excuse), d.kind in WITH_PODS, bool(d.now and d.now.mark.ready), d.key))
    for index, decline in enumerate(found):
        trace = _trace(inquiry, decline) if index < MOST_DIAGNOSED else Trace()
        if not interval.is_moving or _is_more_than_a_move(inquiry, decline, trace):
            yield _finding(inquiry, decline, trace, stored.note.time, interval)


def _is_accepted(decline: Decline, waivers: list[Waiver]) -> bool:
    """One waiver is enough for a fault that has a rule of its own."""
    waiver = waiver_of(waivers, REPORTED_BY[decline.kind], decline.key) if decline.kind in REPORTED_BY else None
    return bool(waiver and not waiver.expired)


def _trace(inquiry: Inquiry, decline: Decline) -> Trace:
    if not decline.now or decline.now.mark.is_healthy or decline.kind == ALERT:
        return Trace()
    if decline.kind == OPERATOR:
        operator = next(operator for operator in inquiry.look(OPERATORS) if operator.name == decline.key)
        return operators.trace(inquiry, operator)
    if decline.kind == NODE:
        return nodes.trace(inquiry, node) if (node := inquiry.node(decline.key)) else Trace()
    return _trace_of_workload(inquiry, decline.kind, decline.key)


def _is_more_than_a_move(inquiry: Inquiry, decline: Decline, trace: Trace) -> bool:
    """While nodes are away, a pod may have to wait for room."""
    if not trace.cause or trace.may_pass:
        return False
    pods = _pods_of_workload(inquiry, decline.kind, decline.key)
    return not any(pod.is_unschedulable and trace.root == f"pod {pod.key}" for pod in pods)


def _finding(inquiry: Inquiry, decline: Decline, trace: Trace, noted_at: str, interval: Interval) -> Finding:
    kind, key, now = decline.kind, decline.key, decline.now
    excuse = decline.excuse or _excuse_in_time(decline, trace, noted_at, interval)
    trace = replace(trace, evidence=[f"The cluster's health was noted at {noted_at}.", *trace.evidence])
    found = traced_finding(inquiry, key, f"{_from_what_to_what(decline)} {excuse}".strip(), trace)
    is_alone = kind in WITH_PODS and not (now and now.is_the_platforms) and not found.root.startswith("node ")
    own_rule = (f"{REPORTED_BY[kind]}:{key.rpartition('/')[2]}",) if kind in REPORTED_BY else ()
    found = replace(
        found,
        symptom_of=own_rule + tuple(entry for entry in found.symptom_of if entry.startswith(STOP_AS_MUCH)),
        root="" if is_alone else found.root,
        commands=found.commands or _look(decline),
    )
    if excuse:
        return replace(found, effect="advice", remedy=found.remedy or "Check that this is expected.")
    if trace.may_pass:
        remedy = "The problem began recently and may clear by itself. Run again in a few minutes."
        return replace(found, status="unknown", waivable=True, remedy=f"{remedy} {TO_ACCEPT}")
    return replace(found, remedy=f"{found.remedy or 'Find out why, and repair it.'} {TO_ACCEPT}")


def _excuse_in_time(decline: Decline, trace: Trace, noted_at: str, interval: Interval) -> str:
    """A drain makes pods anew, so only the object's own condition can show that it went down early."""
    went_down = decline.now.since if decline.now else ""
    if interval.is_moving:
        return "The update is still running. If this lasts, it stops the next hop or pool."
    if noted_at < went_down < interval.began:
        return f"It went down at {went_down}, before the update began."
    first_sign = min(filter(None, (went_down, trace.since)), default="")
    if first_sign and AFTERMATH < age(interval.settled, first_sign) < timedelta.max:
        return f"It went down at {first_sign}, hours after the update had ended."
    if not went_down and age(noted_at, interval.began) > since_note.LIFETIME:
        return f"The update began more than {since_note.LIFETIME.days} days after its health was noted."
    return ""


def _from_what_to_what(decline: Decline) -> str:
    kind, key, before, now = decline.kind, decline.key, decline.before, decline.now
    if now and kind == ALERT:
        was = "was only a warning" if before.revision else "did not fire"
        return f"The {now.state} alert {key} is firing, and {was} before the update."
    if kind == OPERATOR:
        return f"The operator {key} was healthy before the update, and is now degraded or unavailable."
    if kind == NODE:
        return f"The node {key} was healthy before the update, and is not now."
    if kind == MACHINE:
        state = "gone" if not now else f"not ready ({now.state})" if now.state else "not ready"
        return f"The virtual machine {key} was running before the update, and is now {state}."
    after = f"has {now.mark.ready} of {now.mark.wanted} now" if now else "is gone now"
    return f"The {kind} {key} had {before.ready} of {before.wanted} pods ready before the update, and {after}."


def _look(decline: Decline) -> list[Command]:
    if not decline.now or decline.kind == ALERT:
        return []
    namespace, _, name = decline.key.rpartition("/")
    where = ("-n", namespace) if namespace else ()
    return [Command.oc("For details, run", f"describe {decline.kind.lower()}", name, *where)]


def _unusable(stored: Stored) -> Finding:
    delete = ["oc", "delete", "configmaps", "-n", NAMESPACE, "-l", health_note.LABEL]
    return Finding(
        object="health-note",
        summary=f"The health note {NAMESPACE}/{stored.name} {stored.problem}, so nothing could be compared with it.",
        remedy="Check by hand that the applications are as healthy as before the update.",
        commands=[Command("Then delete the note", delete)],
        status="unknown",
        waivable=True,
    )


def _never_noted(label: str, ill: list[str]) -> Finding:
    return Finding(
        object=label,
        summary=f"The {label} could not be read before the update, and these are not healthy now: {listing(ill)}.",
        remedy="Check whether they were healthy before the update. If none was, add a waiver for this finding.",
        status="unknown",
        waivable=True,
    )


def _pods_of_workload(inquiry: Inquiry, kind: str, key: str) -> list[Pod]:
    """Those that have ended lie about for months, and are left out."""
    namespace, _, name = key.partition("/")

    def is_own(owner: str, called: str) -> bool:
        if owner == "ReplicationController":
            return (kind, name) == ("DeploymentConfig", called.rpartition("-")[0])
        return (kind, name) == (owner.removesuffix("Instance"), called)

    return [pod for pod in inquiry.pods([namespace]) if is_own(*pod.workload) and not pod.has_ended]


def _trace_of_workload(inquiry: Inquiry, kind: str, key: str) -> Trace:
    own = (found for found in inquiry.workloads([key.partition("/")[0]]) if (found.kind, found.key) == (kind, key))
    # A paused rollout takes no pods away.
    refused = [found for workload in own for found in held_back(inquiry, replace(workload, is_paused=False))]
    return likeliest([*refused, trace_pods(inquiry, _pods_of_workload(inquiry, kind, key), set())])


RULE = WorkloadRegressed()
