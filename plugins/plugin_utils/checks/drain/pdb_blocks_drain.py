"""A PodDisruptionBudget refuses the evictions that draining a node needs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from ...cluster.diagnosis import workloads
from ..toolkit import (
    FOLLOWED_BY_NAME,
    OF_NODES,
    OF_PODS,
    Command,
    Finding,
    Fixable,
    Inquiry,
    Reads,
    Settling,
    Snapshot,
    Trace,
    Variable,
    by_name,
    count,
    daemon_pods,
    edits,
    grace,
    listing,
    progress,
    seconds,
    unread,
)
from ..views import BUDGETS, DAEMON_SETS, MACHINES, NODES, PODS, Budget, Pod, budgets, webhooks
from . import budget_operators, budget_owners, held_drains, relaxation

BUDGETS_TRACED, SETS_SHOWN = 50, 5
Shared = dict[tuple[str, ...], list[Pod]]
"""By the names of the budgets that cover them."""
TIMEOUT = Variable(
    "pdb_blocks_drain_timeout", seconds, 60, "How long to wait for the disruption controller after a change", type="int"
)


class PdbBlocksDrain(Fixable):
    id = role = "pdb_blocks_drain"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/machine-config-operator/MachineConfigControllerDrainError.md"
    effect = "stalls_update"
    holds_drains = True
    impact = "A node is not updated until its pods are evicted, and the pool waits for that node."
    fix = "Sets `minAvailable: 0`, or lets unhealthy pods be evicted, until `restore`."
    rescues = True
    options = {**Fixable.options, **by_name(TIMEOUT)}
    settling = Settling(TIMEOUT.name, (BUDGETS,))
    resources = (
        BUDGETS,
        *progress.READS,
        NODES,
        MACHINES,
        DAEMON_SETS,
        *budget_operators.RESOURCES,
        *OF_PODS,
        *OF_NODES,
    )
    also_reads = (*FOLLOWED_BY_NAME, *webhooks.BACKEND_READS)
    writes = ("get+patch:poddisruptionbudgets.policy",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield BUDGETS
        if suspects := budgets.suspect_namespaces(items := snapshot.items(BUDGETS)):
            yield from (*progress.READS, NODES)
            if any(budget.virtual_machine for budget in items):
                yield MACHINES.in_full()
            yield PODS.only_in(suspects)
            yield from daemon_pods.reads(snapshot.items(PODS.only_in(suspects)))
            _why_unhealthy(inquiry := Inquiry(snapshot), found := budgets.with_their_pods(snapshot))
            yield from inquiry.wanted
            yield from budget_operators.reads(snapshot, [budget for budget in found if budget.why_never_allows])

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        found = budgets.with_their_pods(snapshot)
        traces = _why_unhealthy(inquiry := Inquiry(snapshot), found)
        by_key, overlaps = {budget.key: budget for budget in found}, _shared_pods(found)
        shared = {key: [pod for pods in sets.values() for pod in pods] for key, sets in overlaps.items()}
        for finding in self._findings(snapshot, found, overlaps):
            trace = traces.get(finding.object, Trace())
            summary = f"{finding.summary} {trace.cause}" if trace.cause and not trace.may_pass else finding.summary
            causes = finding.symptom_of or (f"drain_stalls:{finding.object}",)
            traced = replace(finding, summary=summary, evidence=[*finding.evidence, *trace.evidence], symptom_of=causes)
            traced = replace(traced, platform_evidence=inquiry.from_logs(trace.evidence), decisive=trace.decisive)
            if trace.has_cure and not trace.may_pass and finding.status == "open" and not finding.commands:
                traced = replace(traced, remedy=f"{finding.remedy} {trace.remedy}".strip(), commands=trace.commands)
            budget = by_key[finding.object]
            yield held_drains.placed(
                snapshot, traced, held_drains.by_node(shared.get(budget.key) or budget.held), budget.hosts
            )
        yield from _past_the_limit(snapshot.derived(budgets.of_suspects).past_limit)

    def _findings(self, snapshot: Snapshot, found: list[Budget], overlaps: dict[str, Shared]) -> Iterator[Finding]:
        has_machines = any(budget.virtual_machine for budget in found)
        machines = {machine.uid: machine for machine in snapshot.items(MACHINES.in_full())} if has_machines else {}
        for budget in found:
            if budget.key in overlaps:
                yield from [_overlap(budget, overlaps[budget.key])] if overlaps[budget.key] else ()
            elif budget.is_guard:
                continue
            elif not budget.pods:
                yield from _without_its_pods(snapshot, budget)
            elif not (machine := machines.get(budget.virtual_machine)) or not machine.accounts_for(budget.pods):
                yield from self._judge(snapshot, budget)
            # KubeVirt's budget sits at zero by design: the refused eviction is what sets the machine moving.
            elif not machine.can_migrate and not machine.waits_for_a_controller:
                cause = (f"vm_blocks_drain:{machine.key}",)
                yield from (replace(finding, symptom_of=cause) for finding in self._judge(snapshot, budget))

    def _judge(self, snapshot: Snapshot, budget: Budget) -> Iterator[Finding]:
        evidence = [f"The PodDisruptionBudget {budget.key} covers {listing((pod.name for pod in budget.pods), 4)}."]
        values: dict[edits.Path, Any] = {}
        if budget.why_never_allows and (budget.is_stale or budget.holds_ready_pods or budget.holds_unready_pods):
            if budget_operators.waits_for_ceph(budget) and grace.is_recent(snapshot, budget.created):
                yield _passing(budget, "Rook allows no eviction here until Ceph has recovered.", evidence)
                return
            if claim := budget_operators.claim_of(budget):
                if not claim.is_confirmed(snapshot) and (missing := snapshot.missing(claim.objects)):
                    doubt = f"The budget allows no eviction unless {claim.operator.name} manages its pods."
                    yield _lone_primary(snapshot, budget, claim, evidence) or unread(
                        budget.key, f"{doubt} Could not read {missing.label}: {missing.error}"
                    )
                    return
                if not (untrue := claim.why_untrue(snapshot)):
                    yield from _managed(snapshot, budget, claim, evidence)
                    return
                evidence.append(untrue)
            finding = Finding(
                object=budget.key,
                summary="The PodDisruptionBudget can never allow an eviction.",
                evidence=[*evidence, budget.why_never_allows],
            )
            finding = replace(
                finding,
                remedy="To fix this permanently, add a replica, or change the budget so that one pod may be down.",
            )
            values = relaxation.to_zero(budget)
        elif budget.is_stale:
            if not budget.disruptions_allowed:
                summary = (
                    "The budget allows no eviction, because the disruption controller has not calculated its status "
                    "yet."
                )
                yield Finding(
                    object=budget.key,
                    summary=summary,
                    evidence=evidence,
                    changes=[],
                    remedy="If the budget's status stays out of date, check kube-controller-manager.",
                    status="unknown",
                    waivable=True,
                )
            return
        elif budget.holds_ready_pods or budget.holds_unready_pods:
            finding = _unhealthy(budget, evidence)
            if _may_pass(snapshot, budget):
                summary = "The budget allows no eviction while some of its pods are being replaced."
                yield _passing(budget, summary, finding.evidence)
                return
        else:
            return
        if values or budget.holds_unready_pods:
            values |= relaxation.for_unready_pods(snapshot, budget)
        yield relaxation.offer(self, snapshot, budget, finding, values)


def _without_its_pods(snapshot: Snapshot, budget: Budget) -> Iterator[Finding]:
    """No drain evicts a DaemonSet's pods, and some operators move their own. Only the pods could show that."""
    if budget.disruptions_allowed or not budget.expected_pods or not snapshot.gap(PODS.only_in([budget.namespace])):
        return
    counts = f"{budget.healthy_pods} of {budget.expected_pods} pods are healthy, and it needs {budget.needed_pods}."
    yield Finding(
        object=budget.key,
        summary="The budget allows no eviction. The gather lacks its pods, which would show if that holds up a drain.",
        evidence=[budget.why_never_allows or counts],
        remedy="Assess the live cluster or a complete gather.",
        status="unknown",
        waivable=True,
    )


def _why_unhealthy(inquiry: Inquiry, found: list[Budget]) -> dict[str, Trace]:
    short = [budget for budget in found if budget.unhealthy and not budget.disruptions_allowed and not budget.is_guard]
    return {budget.key: workloads.trace_pods(inquiry, [*budget.unhealthy], set()) for budget in short[:BUDGETS_TRACED]}


def _unhealthy(budget: Budget, evidence: list[str]) -> Finding:
    counts = (
        f"{budget.healthy_pods} of {budget.expected_pods} pods are healthy, and the budget needs {budget.needed_pods}."
    )
    unready = (
        [f"These pods are not ready: {listing(pod.name for pod in budget.unhealthy)}."] if budget.unhealthy else []
    )
    if budget.unhealthy and all(pod.is_unschedulable for pod in budget.unhealthy):
        summary = "The budget allows no eviction while some of its pods fit on no node."
        remedy = "Make room for those pods, or loosen the constraint that the scheduler names."
        return Finding(
            object=budget.key, summary=summary, evidence=[*evidence, counts, *unready], changes=[], remedy=remedy
        )
    remedy = "Repair the unhealthy pods. Until then, the budget keeps protecting the healthy pods."
    return Finding(
        object=budget.key,
        summary="The budget allows no eviction while its pods are unhealthy.",
        evidence=[*evidence, counts, *unready],
        changes=[],
        remedy=remedy,
    )


def _may_pass(snapshot: Snapshot, budget: Budget) -> bool:
    if budget.unhealthy:
        return grace.may_recover(snapshot, budget.unhealthy)
    # One pod is gone and its replacement is not made yet, so only the budget can tell since when.
    return grace.is_recent(snapshot, budget.condition("DisruptionAllowed").since)


def _passing(budget: Budget, summary: str, evidence: list[str]) -> Finding:
    remedy = (
        "The problem began recently and should clear by itself, and a drain keeps retrying. "
        "Assess again in a few minutes."
    )
    return Finding(
        object=budget.key, summary=summary, evidence=evidence, remedy=remedy, status="unknown", waivable=True
    )


def _managed(
    snapshot: Snapshot, budget: Budget, claim: budget_operators.Claim, evidence: list[str]
) -> Iterator[Finding]:
    """For a budget that its operator holds at zero on purpose."""
    operator = claim.operator
    if lone := _lone_primary(snapshot, budget, claim, evidence):
        yield lone
    elif node := _failed_drain(snapshot, budget):
        yield _not_lifted(budget, node, [*evidence, *filter(None, [operator.promise])])
    elif operator.promise or not claim.hooks(snapshot):
        unseen = f"{operator.name} has no admission webhook here, so nothing shows that the operator is running."
        yield Finding(
            object=budget.key,
            summary="The budget allows no eviction until the operator that manages it allows the drain.",
            evidence=[*evidence, operator.promise or unseen],
            remedy="Check before the update that the operator and its data are healthy.",
            effect="advice",
            left_to_user=True,
        )


def _lone_primary(
    snapshot: Snapshot, budget: Budget, claim: budget_operators.Claim, evidence: list[str]
) -> Finding | None:
    """For a database with no replica to switch over to."""
    if not claim.operator.roles:
        return None
    standbys = budget_operators.standbys(snapshot, budget, claim.operator.roles)
    if any(pod.is_ready and not pod.deleted for pod in standbys):
        return None
    evidence = [*evidence, budget.why_never_allows, *(f"The replica {pod.name} is not ready." for pod in standbys)]
    if any(grace.may_recover(snapshot, [pod]) for pod in standbys):
        return _passing(budget, "The database's primary cannot be evicted until a replica has started.", evidence)
    summary = "The budget can never allow an eviction: the database has no ready replica on another node."
    finding = Finding(object=budget.key, summary=summary, evidence=evidence)
    return budget_owners.with_its_cure(snapshot, budget, claim.reference, finding)


def _failed_drain(snapshot: Snapshot, budget: Budget) -> str:
    """A node that still has one of its pods, though the drain has been tried for an hour."""
    hosts = {pod.node for pod in budget.pods}
    nodes = (node for node in snapshot.items(NODES) if node.name in hosts and node.is_cordoned)
    return next((node.name for node in nodes if node.machine_config.get("state") == "Degraded"), "")


def _not_lifted(budget: Budget, node: str, evidence: list[str]) -> Finding:
    summary = f"The operator that manages the budget has not allowed the eviction, and {node} has failed to drain."
    remedy = "Check that the operator is running. The operator's log says what it is waiting for."
    return Finding(object=budget.key, summary=summary, evidence=evidence, changes=[], remedy=remedy, left_to_user=True)


def _shared_pods(found: list[Budget]) -> dict[str, Shared]:
    """By every budget that shares a pod. Each pod is under the first of its budgets, so that it is reported once."""
    holders: dict[str, list[Budget]] = {}
    for budget in found:
        for pod in budget.pods:
            holders.setdefault(pod.key, []).append(budget)
    shared: dict[str, Shared] = {}
    for budget in found:
        for pod in (pod for pod in budget.pods if len(holders[pod.key]) > 1):
            sets = shared.setdefault(budget.key, {})
            if holders[pod.key][0] is budget:
                sets.setdefault(tuple(other.name for other in holders[pod.key]), []).append(pod)
    return shared


def _overlap(budget: Budget, sets: Shared) -> Finding:
    evidence = [
        f"The budgets {' and '.join(names) if len(names) == 2 else listing(names, 4)} cover "
        f"{listing((pod.name for pod in pods), 4)}."
        for names, pods in islice(sets.items(), SETS_SHOWN)
    ]
    if (more := len(sets) - SETS_SHOWN) > 0:
        evidence.append(f"The budget also shares pods with {count(more, 'other set')} of budgets.")
    return Finding(
        object=budget.key,
        summary="Some pods are covered by more than one budget, so they can never be evicted.",
        evidence=evidence,
        commands=[Command.oc("To list the budgets, run", "get pdb", (), "-n", budget.namespace, "-o", "wide")],
        remedy="Relaxing the budgets does not help. Narrow their selectors, or keep only one budget.",
    )


def _past_the_limit(unmatched: list[Budget]) -> Iterator[Finding]:
    by_namespace: dict[str, list[str]] = {}
    for budget in unmatched:
        by_namespace.setdefault(budget.namespace, []).append(budget.name)
    for namespace, names in by_namespace.items():
        yield Finding(
            object=namespace,
            summary=f"The namespace has too many budgets over the same pods, and {len(names)} were not checked.",
            evidence=[f"These budgets were not checked: {listing(names, 4)}."],
            remedy="Remove the budgets that overlap, or check them by hand and then waive this finding.",
            status="unknown",
            waivable=True,
            namespaces=(namespace,),
        )


RULE = PdbBlocksDrain()
