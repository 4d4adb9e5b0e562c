"""A PodDisruptionBudget refuses the evictions that draining a node needs."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..analysis import ownership
from ..analysis.drain import budgets
from ..analysis.drain.budgets import BUDGETS, MACHINES, Budget
from ..analysis.kinds import NODES
from ..analysis.rule_bases import Fixable
from ..analysis.update import progress
from ..base.objects import name_of
from ..base.text import listing
from ..model import edits
from ..model.findings import Finding
from ..model.rule import Option
from ..model.snapshot import Read, Snapshot
from ..model.variables import seconds

HAS_UNHEALTHY_POLICY = (4, 14)


class PdbBlocksDrain(Fixable):
    id = "pdb_blocks_drain"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/machine-config-operator/MachineConfigControllerDrainError.md"
    effect = "stalls_update"
    impact = "A node is not updated until its pods are evicted, and its pool waits for it."
    fix = "Sets `minAvailable: 0`, or lets unhealthy pods be evicted, until `restore`."
    rescues = True
    options = {**Fixable.options, "pdb_blocks_drain_timeout": Option(seconds, 60)}
    resources = (BUDGETS, *progress.READS, NODES, MACHINES, budgets.pods_in(()))
    writes = ("get+patch:poddisruptionbudgets.policy",)

    def reads(self, snapshot: Snapshot) -> Iterator[Read]:
        yield BUDGETS
        if suspects := budgets.suspect_namespaces(items := snapshot.items(BUDGETS)):
            yield from (*progress.READS, NODES)
            if any(map(budgets.machine_of, items)):
                yield MACHINES
            yield budgets.pods_in(suspects)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        found = budgets.with_their_pods(snapshot)
        overlaps = _overlaps(found)
        for budget in found:
            if budget.key in overlaps:
                yield from overlaps[budget.key]
            elif budget.pods and not budget.is_guard and not _will_migrate(snapshot, budget):
                yield from self._judge(snapshot, budget)

    def _judge(self, snapshot: Snapshot, budget: Budget) -> Iterator[Finding]:
        evidence = [f"{budget.key} covers {listing((pod['name'] for pod in budget.pods), 4)}"]
        values: dict[edits.Path, Any] = {}
        if budget.impossibility and (budget.is_stale or budget.holds_ready_pods or budget.holds_unready_pods):
            finding = Finding(budget.key, "The budget can never allow an eviction.", [*evidence, budget.impossibility])
            finding = replace(finding, remedy="The lasting cure is another replica, or a budget that leaves one spare.")
            # The server takes only one of the two, and a percentage fails for pods with no controller.
            values = {("spec", "minAvailable"): 0}
            values |= {("spec", "maxUnavailable"): edits.ABSENT} if "maxUnavailable" in budget.spec else {}
        elif budget.is_stale:
            if not budget.status.get("disruptionsAllowed"):
                summary = "The disruption controller has not worked this budget out yet, so it allows nothing."
                yield Finding(
                    budget.key, summary, evidence, [], "If that lasts, see to kube-controller-manager.", "unknown"
                )
            return
        elif budget.holds_ready_pods or budget.holds_unready_pods:
            finding = _unhealthy(budget, evidence)
        else:
            return
        # Even at minAvailable: 0 the server holds on to a pod that is not ready.
        needs_policy = budget.unready and (values or budget.holds_unready_pods)
        is_unset = budget.spec.get("unhealthyPodEvictionPolicy") != "AlwaysAllow"
        if needs_policy and is_unset and snapshot.upgrade.version.release >= HAS_UNHEALTHY_POLICY:
            values["spec", "unhealthyPodEvictionPolicy"] = "AlwaysAllow"
        yield self._with_fix(snapshot, budget, finding, values)

    def _with_fix(self, snapshot: Snapshot, budget: Budget, finding: Finding, values: dict[edits.Path, Any]) -> Finding:
        if budget.protects:
            remedy = f"It protects {budget.protects}, and is never relaxed. Make that healthy, or able to move."
            return replace(finding, remedy=remedy, left_to_user=True)
        if not values:
            return replace(finding, left_to_user=True)
        if budget.item["rewriter"]:
            return replace(finding, remedy=ownership.at_the_source(budget.item, values), left_to_user=True)
        told = " and ".join(f"{path[-1]} to {value}" for path, value in values.items() if value is not edits.ABSENT)
        change = edits.set_fields("fix", f"Set {told} in {budget.key}", snapshot, BUDGETS, budget.item, values)
        if ("spec", "minAvailable") in values:
            finding = replace(
                finding, evidence=[*finding.evidence, "While it is relaxed, all its pods can go at once."]
            )
        return self.offer(snapshot, finding, [progress.until_upgraded(snapshot, change)])


def _unhealthy(budget: Budget, evidence: list[str]) -> Finding:
    status = budget.status
    healthy, expected, needed = (status.get(key, 0) for key in ("currentHealthy", "expectedPods", "desiredHealthy"))
    counts = f"{healthy} of {expected} are healthy, and it needs {needed}"
    unready = [f"Not ready: {listing(pod['name'] for pod in budget.unready)}"] if budget.unready else []
    remedy = "Repair the pods. The healthy ones keep their protection until then."
    return Finding(
        budget.key,
        "The budget allows no eviction while its pods are unhealthy.",
        [*evidence, counts, *unready],
        [],
        remedy,
    )


def _will_migrate(snapshot: Snapshot, budget: Budget) -> bool:
    """KubeVirt's budget sits at zero by design: the refused eviction starts a live migration."""
    uid = budgets.machine_of(budget.item)
    return bool(uid) and {"uid": uid} in snapshot.items(MACHINES)


def _overlaps(found: list[Budget]) -> dict[str, list[Finding]]:
    """By every budget that shares a pod. Each set of them is one finding, under the first."""
    holders: dict[tuple[str, str], list[Budget]] = {}
    for budget in found:
        for pod in budget.pods:
            holders.setdefault((pod["namespace"], pod["name"]), []).append(budget)
    shared: dict[str, dict[str, list[str]]] = {}
    for (_, name), sharing in holders.items():
        if len(sharing) > 1:
            for budget in sharing:
                shared.setdefault(budget.key, {})
            shared[sharing[0].key].setdefault(" and ".join(name_of(b.item) for b in sharing), []).append(name)

    def finding(key: str, sets: dict[str, list[str]]) -> Finding:
        look = shlex.join(["oc", "get", "pdb", "-n", key.partition("/")[0], "-o", "wide"])
        remedy = f"Relaxing them does not help. Narrow their selectors, or remove all but one: {look}"
        evidence = [f"{names} cover {listing(pods, 4)}" for names, pods in sets.items()]
        return Finding(key, "Pods are under more than one budget, and so can never be evicted.", evidence, [], remedy)

    return {key: [finding(key, sets)] if sets else [] for key, sets in shared.items()}


RULE = PdbBlocksDrain()
