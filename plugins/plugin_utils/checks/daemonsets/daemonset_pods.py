"""A DaemonSet has no pods, or too few, on the nodes that it asks for."""

from collections.abc import Iterator
from dataclasses import replace

from ...cluster import offers
from ...cluster.gitops import appliers
from ...cluster.kinds.daemon_sets import RETRY_MARK
from ..permissions.policy import GRANTING, READING, Policy
from ..toolkit import (
    RECORDS,
    RESTART_TIME,
    Approval,
    Change,
    Command,
    Finding,
    Json,
    Note,
    Reads,
    Settling,
    Snapshot,
    Upgrade,
    Variable,
    WithFix,
    age,
    approvals,
    by_name,
    count,
    edits,
    is_payload,
    listing,
    records_of,
    seconds,
    unread,
)
from ..views import DAEMON_SETS, NAMESPACES, NODES, PODS, SCHEDULER, DaemonSet, Node
from . import project_selector
from .causes import EVENTS, Cause, account_of, cause_of_refusal, describing, latest_refusal
from .controller_role import ControllerRole
from .wanted_nodes import Placement, daemon_sets, placements, their_pods

ID = "daemonset_pods"
NO_CONTROLLER = Cause(
    "This build of OpenShift has no DaemonSet controller.",
    "The upgrade itself is the cure. No role or setting can start a controller that the build lacks.",
    is_advice=True,
)
WAITING = Cause(
    "The cause is gone, but the DaemonSet controller has not tried to create the pods again yet.", may_pass=True
)
NOT_AWAITED = (
    "The update does not wait for this DaemonSet. If it is a network or storage driver, repair it first, because "
    "drained pods cannot start on a node that lacks the driver."
)
TIMEOUT = Variable("daemonset_pods_timeout", seconds, 120, "How long to wait for the pods after a fix", type="int")


class DaemonSetPods(WithFix):
    id = role = ID
    source = "https://bugzilla.redhat.com/show_bug.cgi?id=1303871"
    effect = "stalls_update"
    may_pass = True
    impact = "An upgrade rolls out the DaemonSets that nodes depend on, and would wait forever for the missing pods."
    fix = "Repairs the DaemonSet controller's role or, with approval, clears a node selector."
    rescues = True
    options = {**by_name(TIMEOUT), **project_selector.OPTIONS, **approvals.OPTION}
    settling = Settling(TIMEOUT.name, (DAEMON_SETS, PODS, EVENTS))
    resources = (DAEMON_SETS, NODES, NAMESPACES, RECORDS, SCHEDULER, PODS, EVENTS)
    resources_for_fixes = appliers.READS
    also_reads = (*READING, "get:serviceaccounts")
    writes = (*GRANTING, "get+patch:daemonsets.apps", "get+patch:namespaces")

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return True

    def reads(self, snapshot: Snapshot) -> Reads:
        yield DAEMON_SETS
        if not daemon_sets(snapshot):
            return
        policy = Policy(snapshot)
        yield from (policy.roles, policy.bindings, NODES, NAMESPACES, RECORDS)
        if snapshot.upgrade.version.release >= (4, 0):
            yield SCHEDULER
        yield their_pods(snapshot)
        for placement in placements(snapshot):
            if placement.without_pod:
                yield from (EVENTS, account_of(placement.daemon_set))

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        if not daemon_sets(snapshot):
            return
        role = ControllerRole(snapshot)
        if role.gap:
            yield unread("cluster", f"Only a part could be checked: {role.gap}")
        diagnoses = [(placement, _causes(snapshot, role, placement)) for placement in placements(snapshot)]
        # DaemonSets share their namespace and their controller, so consent for one holds for the others.
        consented = {
            cause.consent_for
            for placement, causes in diagnoses
            for cause in causes
            if approvals.covers(snapshot, ID, placement.daemon_set.key, cause.consent_for)
        }
        for placement, causes in diagnoses:
            if causes:
                finding = _within_our_reach(snapshot, placement, causes, consented)
                finding = finding if role.is_among(causes) else _weighed(snapshot, placement, finding, causes)
                yield self.offer(snapshot, finding)
            elif placement.selected and not placement.wanted and not placement.pods:
                yield Note(
                    f"DaemonSet {placement.daemon_set.key} has no pods, because every node that it selects has a "
                    "taint that it does not tolerate."
                )
        if role.lacks_vital and not any(role.is_among(causes) for _, causes in diagnoses):
            consented = {role.name} if approvals.covers(snapshot, ID, role.name) else set()
            yield self.offer(snapshot, _finding(snapshot, role.name, [role.cause], consented, None))


def _within_our_reach(snapshot: Snapshot, placement: Placement, causes: list[Cause], consented: set[str]) -> Finding:
    """A namespace's selector may be its owner's to change. The controller's role is repaired all the same."""
    key, name = placement.daemon_set.key, placement.namespace.name
    if not (selector := next((cause for cause in causes if cause.consent_for == name), None)):
        return _finding(snapshot, key, causes, consented, placement)
    if offers.rewriter_of(snapshot, selector.changes[0]):
        causes = [replace(cause, changes=[], consent_for="") if cause is selector else cause for cause in causes]
    finding = _finding(snapshot, key, causes, consented, placement)
    return offers.left_to_owner(snapshot, finding, selector.changes, selector.caution)


def _weighed(snapshot: Snapshot, placement: Placement, finding: Finding, causes: list[Cause]) -> Finding:
    """On OpenShift 4 a drain skips DaemonSets, and the update waits only for those of its own release."""
    if snapshot.upgrade.version.release < (4, 0) or finding.effect == "advice":
        return finding
    if not is_payload(placement.namespace.name):
        return replace(finding, effect="advice", evidence=[*finding.evidence, NOT_AWAITED])
    if all(cause.is_recent or cause.is_advice for cause in causes):
        return replace(
            finding,
            status="unknown",
            remedy="The problem began recently and may clear by itself. Assess again in a few minutes.",
        )
    return finding


def _causes(snapshot: Snapshot, role: ControllerRole, placement: Placement) -> list[Cause]:
    refusal = latest_refusal(snapshot, placement.daemon_set).kind if placement.without_pod else ""
    selector = project_selector.ProjectSelector(snapshot, placement, refusal)
    if not placement.without_pod:
        return selector.warnings()
    if role.has_no_controller:
        return [NO_CONTROLLER]
    causes = selector.causes()
    if eligible := [node for node in placement.without_pod if node.name not in selector.excluded]:
        own = _stuck(snapshot, placement, eligible) or cause_of_refusal(snapshot, placement, len(eligible))
        # A role that differs in a lesser rule is blamed only where nothing else is.
        if role.lacks_vital or (role.missing and not own):
            causes.append(role.cause)
        if own or not role.missing:
            causes.append(own or _no_cause(snapshot, role, placement, refusal, eligible))
    return causes if selector.excluded else causes + selector.warnings()


def _stuck(snapshot: Snapshot, placement: Placement, eligible: list[Node]) -> Cause | None:
    if not (pods := [pod.name for pod in placement.stuck_on(eligible)]):
        return None
    # A pod that fails is replaced by one that fails too, so its age tells nothing.
    settled = placement.stuck_on([node for node in eligible if not node.is_updating])
    is_recent = all(not pod.has_ended and age(pod.created, snapshot.time) < RESTART_TIME for pod in settled)
    where = ["-n", placement.namespace.name]
    commands = [
        Command.oc("To find the cause, run", "describe pod", pods[0], *where),
        Command.oc("Once that is cured, to have the pods made anew, run", "delete pod", pods[:20], *where),
    ]
    # The controller replaces failed pods by itself, from 3.6 on.
    return Cause(
        "The DaemonSet's pods have failed or cannot be scheduled.",
        commands=commands,
        may_pass=True,
        is_recent=is_recent,
    )


def _no_cause(
    snapshot: Snapshot, role: ControllerRole, placement: Placement, refusal: str, eligible: list[Node]
) -> Cause:
    fixed = {record.object for record in records_of(ID, snapshot)}
    if refusal in ("permission", "selector", "account") or fixed & {role.name, placement.namespace.name}:
        return WAITING
    look = describing("To see the DaemonSet's events, run", placement.daemon_set)
    remedy = (
        "Unless the DaemonSet is new, read the controller manager's log, and restart the controller manager if it is "
        "stuck."
    )
    is_recent = all(
        node.is_updating or age(max(node.created, placement.daemon_set.created), snapshot.time) < RESTART_TIME
        for node in eligible
    )
    summary = "The controller has not created the DaemonSet's pods, and has given no reason."
    return Cause(summary, remedy, commands=[look], may_pass=True, is_recent=is_recent)


def _finding(
    snapshot: Snapshot, key: str, causes: list[Cause], consented: set[str], placement: Placement | None
) -> Finding:
    unapproved = [cause for cause in causes if cause.consent_for and cause.consent_for not in consented]
    changes = [change for cause in causes if cause not in unapproved for change in cause.changes]
    evidence = [line for cause in causes for line in cause.evidence]
    if placement and placement.without_pod:
        lacking, wanted = (
            listing((node.name for node in placement.without_pod), 4),
            count(len(placement.wanted), "node"),
        )
        evidence.insert(0, f"{key} has no pod on {len(placement.without_pod)} of its {wanted}: {lacking}")
        if changes or WAITING in causes:
            changes += _retry(snapshot, placement.daemon_set)
    remedies = [f"To have the fix applied, add its approval to {approvals.APPROVE}."] if unapproved else []
    return Finding(
        object=key,
        summary=" ".join(cause.summary for cause in causes),
        evidence=evidence,
        changes=changes,
        remedy=" ".join([*remedies, *(cause.remedy for cause in causes if cause.remedy)]),
        commands=[command for cause in causes for command in cause.commands],
        cautions=[cause.caution for cause in causes if cause.caution and cause.changes and cause not in unapproved],
        effect="advice" if all(cause.is_advice for cause in causes) else None,
        proposed=[change for cause in unapproved for change in cause.changes],
        approvals=[Approval(approvals.entry(ID, key), " ".join(cause.caution for cause in unapproved))]
        if unapproved
        else [],
        answers_to=tuple(f"{ID}:{cause.consent_for}" for cause in causes if cause.consent_for),
        left_to_user=not changes and not any(cause.may_pass for cause in causes),
    )


def _retry(snapshot: Snapshot, daemon_set: DaemonSet) -> list[Change]:
    """The controller backs off for up to 1,000 s, and does not watch namespaces. Any edit wakes it."""
    if daemon_set.value(RETRY_MARK) is not None:
        return []
    description = f"Annotate DaemonSet {daemon_set.name} for a moment, so that the controller tries again now"
    values: dict[edits.Path, str] = {RETRY_MARK: "true"}
    return [edits.set_fields("retry", description, snapshot, DAEMON_SETS, daemon_set.editable, values, temporary=True)]


RULE = DaemonSetPods()
