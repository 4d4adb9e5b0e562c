"""A DaemonSet has no pods, or too few, on the nodes that it asks for."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

from ..analysis.daemonsets import project_selector, refusals
from ..analysis.daemonsets.cause import Cause
from ..analysis.daemonsets.controller_role import ControllerRole
from ..analysis.daemonsets.placement import Placement
from ..analysis.daemonsets.reading import DAEMON_SETS, NAMESPACES, NODES, PODS, RETRY_MARK, SCHEDULER
from ..analysis.rbac.policy import GRANTING, READING, Policy
from ..base.objects import Json, annotations_of, name_of, namespace_of
from ..base.text import count, listing
from ..base.versions import Upgrade
from ..model import approvals, edits
from ..model.findings import Approval, Change, Finding, Note
from ..model.records import RECORDS, records_of
from ..model.rule import Option, Rule
from ..model.snapshot import Resource, Snapshot
from ..model.variables import seconds

ID = "daemonset_pods"
NO_CONTROLLER = Cause(
    "This build has no DaemonSet controller.",
    "The upgrade itself is the cure. No role or setting can start a controller that the build lacks.",
    is_advice=True,
)
WAITING = Cause("What stood in the way is gone, and the controller has not tried again yet.", may_pass=True)


class DaemonSetPods(Rule):
    id = role = ID
    source = "https://bugzilla.redhat.com/show_bug.cgi?id=1303871"
    effect = "stalls_update"
    impact = "An upgrade rolls out the DaemonSets that nodes depend on, and waits for pods that never come."
    fix = "Mends the controller's role or, with approval, clears a node selector."
    rescues = True
    options = {"daemonset_pods_timeout": Option(seconds, 120), **project_selector.OPTIONS, **approvals.OPTION}
    resources = (DAEMON_SETS, NODES, NAMESPACES, RECORDS, SCHEDULER, PODS, refusals.EVENTS)
    also_reads = (*READING, "get:serviceaccounts")
    writes = (*GRANTING, "get+patch:daemonsets.apps", "get+patch:namespaces")

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return True

    def reads(self, snapshot: Snapshot) -> Iterator[Resource]:
        yield DAEMON_SETS
        if not snapshot.items(DAEMON_SETS):
            return
        policy = Policy(snapshot)
        yield from (policy.roles, policy.bindings, NODES, NAMESPACES, RECORDS)
        if snapshot.upgrade.version.release >= (4, 0):
            yield SCHEDULER
        yield replace(PODS, within=tuple(map(namespace_of, snapshot.items(DAEMON_SETS))))
        for placement in _placements(snapshot):
            if placement.bare:
                yield from (refusals.EVENTS, refusals.account(placement.daemon_set))

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        if not snapshot.items(DAEMON_SETS):
            return
        role = ControllerRole(snapshot)
        diagnoses = [(placement, _causes(snapshot, role, placement)) for placement in _placements(snapshot)]
        # DaemonSets share their namespace and their controller, so consent for one holds for the others.
        consented = {
            cause.consent_for
            for placement, causes in diagnoses
            for cause in causes
            if approvals.covers(snapshot, ID, placement.key, cause.consent_for)
        }
        for placement, causes in diagnoses:
            if causes:
                yield _finding(snapshot, placement.key, causes, consented, placement)
            elif placement.selected and not placement.wanted and not placement.pods:
                yield Note(f"DaemonSet {placement.key} has no pods: it tolerates the taints of none of its nodes.")
        if role.lacks_vital and not any(role.cause in causes for _, causes in diagnoses):
            consented = {role.name} if approvals.covers(snapshot, ID, role.name) else set()
            yield _finding(snapshot, role.name, [role.cause], consented, None)


def _placements(snapshot: Snapshot) -> Iterator[Placement]:
    namespaces = {name_of(namespace): namespace for namespace in snapshot.items(NAMESPACES)}
    nodes = snapshot.items(NODES)
    pods: dict[str, list[Json]] = {}
    for pod in snapshot.items(PODS):
        pods.setdefault(pod["owner"], []).append(pod)
    for daemon_set in snapshot.items(DAEMON_SETS):
        if namespace := namespaces.get(namespace_of(daemon_set)):
            own = pods.get(f"{name_of(namespace)}/{daemon_set['metadata']['uid']}", [])
            yield Placement(daemon_set, namespace, nodes, own)


def _causes(snapshot: Snapshot, role: ControllerRole, placement: Placement) -> list[Cause]:
    refusal = refusals.latest(snapshot, placement.daemon_set)["kind"] if placement.bare else ""
    selector = project_selector.ProjectSelector(snapshot, placement, refusal)
    if not placement.bare:
        return selector.warnings()
    if role.has_no_controller:
        return [NO_CONTROLLER]
    causes = selector.causes()
    if eligible := [node for node in placement.bare if node not in selector.excluded]:
        own = _stuck(placement, eligible) or refusals.cause(snapshot, placement, len(eligible))
        # A role that differs in a lesser rule is blamed only where nothing else is.
        if role.lacks_vital or (role.missing and not own):
            causes.append(role.cause)
        if own or not role.missing:
            causes.append(own or _no_cause(snapshot, role, placement, refusal))
    return causes if selector.excluded else causes + selector.warnings()


def _stuck(placement: Placement, eligible: list[Json]) -> Cause | None:
    if not (pods := [pod["name"] for pod in placement.stuck_on(eligible)]):
        return None
    where = ["-n", name_of(placement.namespace)]
    remedy = (
        f"See why with {shlex.join(['oc', 'describe', 'pod', pods[0], *where])}. "
        f"Once that is put right, have them made anew: {shlex.join(['oc', 'delete', 'pod', *pods[:20], *where])}"
    )
    # The controller replaces failed pods by itself, from 3.6 on.
    return Cause("Its pods have failed or cannot be scheduled.", remedy, may_pass=True)


def _no_cause(snapshot: Snapshot, role: ControllerRole, placement: Placement, refusal: str) -> Cause:
    fixed = {record.object for record in records_of(ID, snapshot)}
    if refusal in ("permission", "selector", "account") or fixed & {role.name, name_of(placement.namespace)}:
        return WAITING
    describe = ["oc", "describe", f"daemonset/{name_of(placement.daemon_set)}", "-n", name_of(placement.namespace)]
    remedy = (
        f"If it is not new, read the controller manager's log, and restart that if it is stuck: {shlex.join(describe)}"
    )
    return Cause("The controller has not made its pods, and has given no reason.", remedy, may_pass=True)


def _finding(
    snapshot: Snapshot, key: str, causes: list[Cause], consented: set[str], placement: Placement | None
) -> Finding:
    held = [cause for cause in causes if cause.consent_for and cause.consent_for not in consented]
    changes = [change for cause in causes if cause not in held for change in cause.changes]
    evidence = [line for cause in causes for line in cause.evidence]
    if placement and placement.bare:
        bare, wanted = listing((node["name"] for node in placement.bare), 4), count(len(placement.wanted), "node")
        evidence.insert(0, f"{key} has no pod on {len(placement.bare)} of its {wanted}: {bare}")
        if changes or WAITING in causes:
            changes += _retry(snapshot, placement.daemon_set)
    remedies = [f"To have it changed, put the entry in {approvals.APPROVE}."] if held else []
    return Finding(
        key,
        " ".join(cause.summary for cause in causes),
        evidence,
        changes,
        " ".join([*remedies, *(cause.remedy for cause in causes if cause.remedy)]),
        effect="advice" if all(cause.is_advice for cause in causes) else None,
        proposed=[change for cause in held for change in cause.changes],
        approvals=[Approval(approvals.entry(ID, key), " ".join(cause.caution for cause in held))] if held else [],
        left_to_user=not changes and not any(cause.may_pass for cause in causes),
    )


def _retry(snapshot: Snapshot, daemon_set: Json) -> list[Change]:
    """The controller backs off for up to 1,000 s, and does not watch namespaces. Any edit wakes it."""
    if RETRY_MARK in annotations_of(daemon_set):
        return []
    description = f"Annotate DaemonSet {name_of(daemon_set)} for a moment, so that the controller tries again now"
    values: dict[edits.Path, str] = {("metadata", "annotations", RETRY_MARK): "true"}
    return [edits.set_fields("retry", description, snapshot, DAEMON_SETS, daemon_set, values, temporary=True)]


RULE = DaemonSetPods()
