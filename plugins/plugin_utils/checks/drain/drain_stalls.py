"""A drain would never finish: an evicted pod fits on no other node, so its budget never lets the next one go."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..toolkit import SHARED_ROLE, Finding, Fixable, Reads, Snapshot, as_one_line, count, listing, progress, unread
from ..views import BUDGETS, Budget
from . import held_drains, relaxation
from .rehearsal import doubts
from .rehearsal.cohorts import Cohort, Limit
from .rehearsal.explanations import Explanation
from .rehearsal.plays import Stall
from .rehearsal.stage import STAGE_RESOURCES, Stage, stage_of, stage_reads
from .rehearsal.verdicts import Verdict, verdicts

MAY_NOT_BE_NEEDED = "The drain may go through without this change."


class DrainStalls(Fixable):
    id = "drain_stalls"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/machine-config-operator/MachineConfigControllerDrainError.md"
    effect = "stalls_update"
    impact = "A node is not updated until its pods are evicted, and the pool waits for that node."
    role = SHARED_ROLE
    fix = "Sets `minAvailable: 0` in the PodDisruptionBudget, until `restore`."
    rescues = True
    resources = tuple(dict.fromkeys((*STAGE_RESOURCES, *doubts.READS, *progress.READS)))
    writes = ("get+patch:poddisruptionbudgets.policy",)

    def reads(self, snapshot: Snapshot) -> Reads:
        """Without a budget nothing can refuse an eviction."""
        yield BUDGETS
        if snapshot.items(BUDGETS):
            yield from (*doubts.READS, *progress.READS)
            yield from stage_reads(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not snapshot.items(BUDGETS):
            return
        stage, found = snapshot.derived(stage_of), snapshot.derived(_explained)
        cut = {limit for limit in stage.limits if any(cohort.is_cut for cohort in limit.cohorts)}
        cut -= {verdict.stall.limit for verdict, *_ in found if verdict.is_certain}
        yield from _past_the_limits(snapshot, stage, cut)
        for verdict, doubt, explained, cure in (one for one in found if one.verdict.stall.limit not in cut):
            stall, budget, finding = verdict.stall, verdict.stall.limit.budget, explained
            if not doubt and (failure := snapshot.failure(doubts.AUTOSCALERS)) and doubts.could_use_new_node(stall):
                node = stall.moment.stage.name(stall.node)
                said = f"The drain of {node} stalls unless an autoscaler adds a node. Could not read clusterautoscalers"
                yield _placed(
                    snapshot, stall, replace(unread(budget.key, f"{said}: {failure}"), evidence=finding.evidence)
                )
                continue
            if doubt:
                finding = replace(finding, effect="advice", symptom_of=(f"pdb_blocks_drain:{budget.key}",))
            values = relaxation.to_zero(budget) | relaxation.for_unready_pods(snapshot, budget)
            finding = relaxation.offer(self, snapshot, budget, finding, values, MAY_NOT_BE_NEEDED if doubt else "")
            yield _placed(snapshot, stall, replace(finding, remedy=f"{cure} {finding.remedy}".strip()))


class _Explained(NamedTuple):
    verdict: Verdict
    doubt: str
    finding: Finding
    cure: str


def _explained(snapshot: Snapshot) -> list[_Explained]:
    """All that does not depend on who owns a budget, since the rule decides again once that has been read."""

    def explain(verdict: Verdict) -> _Explained:
        stall, why = verdict.stall, Explanation(verdict.stall)
        doubt = doubts.about_cluster(snapshot, stall) or ("" if verdict.is_certain else _why_uncertain(verdict))
        summary, evidence = _summary(verdict, why, doubt), _evidence(verdict, why)
        finding = Finding(object=stall.limit.budget.key, summary=summary, evidence=evidence)
        return _Explained(verdict, doubt, finding, why.cure())

    return list(map(explain, verdicts(snapshot.derived(stage_of))))


def _placed(snapshot: Snapshot, stall: Stall, finding: Finding) -> Finding:
    """A stall holds its node's drain at this moment only once the budget has run out."""
    budget, node = stall.limit.budget, stall.moment.stage.name(stall.node)
    return held_drains.placed(snapshot, finding, held_drains.by_node(budget.held), [node, *budget.hosts])


def _past_the_limits(snapshot: Snapshot, stage: Stage, limits: set[Limit]) -> Iterator[Finding]:
    def too_many(cohorts: list[Cohort]) -> list[str]:
        titles = listing(dict.fromkeys(cohort.title for cohort in cohorts if cohort.is_cut), 3)
        return [f"The affinity and spread terms of {titles} are more than the drain simulation follows."]

    for limit in (limit for limit in stage.limits if limit in limits):
        finding = Finding(
            object=limit.budget.key,
            summary="It is not known whether the budget's pods fit on other nodes when they are evicted.",
            evidence=too_many(limit.cohorts),
            remedy="Reduce the pods' terms, or check by hand that the pods can move and then waive this finding.",
            status="unknown",
            waivable=True,
        )
        yield held_drains.placed(snapshot, finding, {}, limit.budget.hosts)
    unguarded: dict[str, list[Cohort]] = {}
    for cohort in (cohort for cohort in stage.cohorts if cohort.is_cut and not cohort.limit and stage.limits):
        unguarded.setdefault(cohort.pod.namespace, []).append(cohort)
    for namespace, cohorts in unguarded.items():
        yield Finding(
            object=namespace,
            summary=f"Pods in {namespace} may keep evicted pods off their nodes, in ways that were not simulated.",
            evidence=too_many(cohorts),
            remedy="Ask the namespace's owners to reduce the pods' terms.",
            effect="advice",
            namespaces=(namespace,),
        )


def _why_uncertain(verdict: Verdict) -> str:
    if doubt := doubts.about_course(verdict.stall):
        return doubt
    if verdict.stalled < verdict.played:
        return (
            "The outcome depends on where the scheduler puts pods, and on which pods are evicted first: "
            f"{verdict.stalled} of {verdict.played} simulated drains stalled."
        )
    return f"All {verdict.played} simulated drains stalled, but a placement of pods that was not tried may succeed."


def _summary(verdict: Verdict, why: Explanation, doubt: str) -> str:
    stall, replacement = verdict.stall, why.replacement
    is_under_way = stall.moment.stage.turns.draining >> stall.node & 1
    outlook = "may never finish" if doubt else "cannot finish" if is_under_way else "will never finish"
    fate = f"is not replaced, because {replacement.refusal}" if replacement.refusal else "fits on no other node"
    subject = f"an evicted pod of {replacement.title}" if replacement.pod.owners else replacement.title
    return (
        f"The drain of {stall.moment.stage.name(stall.node)} {outlook}: {subject} {fate}, so the budget "
        f"{stall.limit.budget.key} never allows the next eviction. {doubt}"
    ).strip()


def _evidence(verdict: Verdict, why: Explanation) -> list[str]:
    stall, budget = verdict.stall, verdict.stall.limit.budget
    node, titles = stall.moment.stage.name(stall.node), listing(dict.fromkeys(cohort.title for cohort in why.held), 3)
    lines = [
        f"The budget has {_setting(budget)}, and allows {count(budget.disruptions_allowed, 'eviction')} now.",
        f"The budget holds {count(len(why.held), 'pod')} of {titles} on {node}, which stays cordoned until it is "
        "empty.",
    ]
    if waiting := next((pod for pod in budget.unhealthy if pod.is_unschedulable), None):
        message = as_one_line(waiting.condition("PodScheduled").message)
        lines.append(f"The pod {waiting.name} is already waiting for a node. The scheduler says: {message}")
    if not why.replacement.refusal and not (waiting and stall.moment.stage.turns.draining >> stall.node & 1):
        lines.append(f"The scheduler will say of the replacement pod: {why.scheduler_says()}")
    if others := why.drained_too():
        lines.append(f"These nodes are cordoned at the same time: {others}.")
    if verdict.is_certain and not verdict.is_node_certain:
        rivals = listing(limit.budget.key for limit in verdict.rivals)
        how = f"at another node or on the budget {rivals}" if rivals else "at another node"
        lines.append(f"If pods are placed differently, the update may stall {how}, but no placement lets it finish.")
    return [*lines, why.budget_cure()]


def _setting(budget: Budget) -> str:
    most = budget.max_unavailable
    return f"minAvailable: {budget.min_available}" if most is None else f"maxUnavailable: {most}"


RULE = DrainStalls()
