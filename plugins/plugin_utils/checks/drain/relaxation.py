"""The temporary fix for a budget that holds a drain, and the budgets that never get it."""

from dataclasses import replace
from typing import Any

from ...cluster.kinds.budgets import BUDGETS, MAX_UNAVAILABLE, MIN_AVAILABLE, UNHEALTHY_POLICY, Budget
from ...cluster.rollout import progress
from ...cluster.rule_bases import Fixable
from ...model import edits
from ...model.findings import Finding
from ...model.snapshot import Snapshot
from . import budget_owners

HAS_UNHEALTHY_POLICY = (4, 14)
Values = dict[edits.Path, Any]
CURES = {
    "a virtual machine": "Make sure that the virtual machine is healthy and can migrate to another node.",
    "storage": "Make sure that the storage system is healthy and that its pods can move to another node.",
    "the platform": "Make sure that the budget's pods are healthy and can move to another node.",
}
"""By what a budget protects."""


def to_zero(budget: Budget) -> Values:
    """The server takes only one of the two fields, and a percentage fails for pods with no controller."""
    return {MIN_AVAILABLE: 0, **({} if budget.max_unavailable is None else {MAX_UNAVAILABLE: edits.ABSENT})}


def for_unready_pods(snapshot: Snapshot, budget: Budget) -> Values:
    """Even at minAvailable: 0 the server holds on to a pod that is not ready."""
    has_policy = snapshot.upgrade.version.release >= HAS_UNHEALTHY_POLICY
    is_needed = budget.unready and has_policy and not budget.lets_unhealthy_pods_go
    return {UNHEALTHY_POLICY: "AlwaysAllow"} if is_needed else {}


def offer(
    rule: Fixable, snapshot: Snapshot, budget: Budget, finding: Finding, values: Values, caution: str = ""
) -> Finding:
    """A fix with a caution is approved only by name."""
    if budget.protects:
        remedy = f"The budget protects {budget.protects}, so it is never relaxed. {CURES[budget.protects]}"
        return replace(finding, remedy=remedy, left_to_user=True)
    if not values:
        return replace(finding, left_to_user=True)
    if reference := budget_owners.reference_of(budget):
        return budget_owners.with_its_cure(snapshot, budget, reference, finding)
    edit = " and ".join(f"{path[-1]} to {value}" for path, value in values.items() if value is not edits.ABSENT)
    change = edits.set_fields("fix", f"Set {edit} in {budget.key}", snapshot, BUDGETS, budget.editable, values)
    if MIN_AVAILABLE in values:
        warning = "While the budget is relaxed, all its pods can be evicted at once, and their workload is then down."
        finding = replace(finding, cautions=[*finding.cautions, warning])
    return rule.offer(snapshot, finding, [progress.until_upgraded(snapshot, change)], caution, by_name=bool(caution))
