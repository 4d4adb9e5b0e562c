"""What the rehearsal reads, and the cluster as it then sees it."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ....cluster import daemon_pods
from ....cluster.kinds import budgets
from ....cluster.kinds.budgets import BUDGETS, Budget
from ....cluster.kinds.daemon_sets import DAEMON_SETS
from ....cluster.kinds.namespaces import NAMESPACES, SCHEDULER
from ....cluster.kinds.nodes import NODES, Node
from ....cluster.kinds.pods import PODS, Pod
from ....cluster.kinds.pools import POOLS
from ....cluster.kinds.workloads import WORKLOADS, Workload
from ....model.reads import Reads, Resource
from ....model.snapshot import Snapshot
from .. import budget_operators
from ..volumes import VOLUMES, Location
from .cohorts import WAITING, Cohort, Limit
from .filters import AllowedNodes, Relations
from .node_sets import NodeIndex
from .turns import Turns, turns_of

DEPLOYMENTS, STATEFUL_SETS, _ = WORKLOADS
_OF_THE_STAGE: tuple[Resource[Any], ...] = (BUDGETS, NODES, POOLS, NAMESPACES, SCHEDULER, VOLUMES, STATEFUL_SETS, PODS)
STAGE_RESOURCES: tuple[Resource[Any], ...] = (*_OF_THE_STAGE, DEPLOYMENTS, DAEMON_SETS)
UNLIMITED = sys.maxsize
MOST_UNOFFERED = 20
Room = tuple[int, ...]
"""By the number of the resource."""


@dataclass(frozen=True)
class Stage:
    turns: Turns
    cohorts: list[Cohort]
    limits: list[Limit]
    resources: list[str]
    allocatable: list[Room]
    played: dict[object, Any] = field(default_factory=dict)
    """What `plays` has worked out."""
    named: dict[int, str] = field(default_factory=dict)
    """By set of nodes: how a message lists them. Many budgets that stall name the same."""

    @property
    def all_nodes(self) -> int:
        return (1 << len(self.turns.nodes)) - 1

    def name(self, node: int) -> str:
        return self.turns.nodes[node].name


def _deployments(snapshot: Snapshot) -> Resource[Workload]:
    """Today's template matters only where a verdict hangs on it."""
    return DEPLOYMENTS.only_in(budget.namespace for budget in snapshot.items(BUDGETS))


def _beside_budgets(snapshot: Snapshot) -> list[Pod]:
    """The pods of the namespaces that have a budget."""
    namespaces = {budget.namespace for budget in snapshot.items(BUDGETS)}
    return [pod for pod in snapshot.items(PODS) if pod.namespace in namespaces]


def stage_reads(snapshot: Snapshot) -> Reads:
    yield from _OF_THE_STAGE
    yield _deployments(snapshot)
    yield from daemon_pods.reads(_beside_budgets(snapshot))


def is_stage_complete(snapshot: Snapshot) -> bool:
    return not any(snapshot.failure(read) or snapshot.gap(read) for read in stage_reads(snapshot))


def stage_of(snapshot: Snapshot) -> Stage:
    """From what `stage_reads` asks for."""
    turns = turns_of(snapshot)
    numbers = {node.name: number for number, node in enumerate(turns.nodes)}
    guarded = _beside_budgets(snapshot)
    checked = dict(zip(map(id, guarded), daemon_pods.as_drained(snapshot, guarded), strict=True))
    pods = [checked.get(id(pod), pod) for pod in snapshot.items(PODS) if not (pod.has_ended or pod.deleted)]
    placed = [pod for pod in pods if pod.node in numbers or (pod.is_unschedulable and not pod.outlasts_drain)]
    limits, limit_of = [], {}
    for limit, counted in _limits(snapshot, pods, set(map(id, placed))):
        limits.append(limit)
        limit_of.update(dict.fromkeys(map(id, counted), limit))
    cohorts = _cohorts(snapshot, placed, numbers, limit_of)

    resources = {"pods": 0}
    index = NodeIndex(turns.nodes)
    allowed = AllowedNodes(snapshot, index)
    offered = {name for node in turns.nodes for name in node.allocatable}
    for cohort in cohorts:
        requests = cohort.pod.demands.requests
        # A pod can name any number of resources that no node has. One is enough to keep it off them all.
        lacking = next(([entry] for entry in requests if entry[0] not in offered), [])
        if lacking and lacking[0][0] not in resources and len(resources) > len(offered) + MOST_UNOFFERED:
            lacking = [("resources that no node has", 1)]
        asked = (("pods", 1), *sorted([*(entry for entry in requests if entry[0] in offered), *lacking]))
        cohort.request = tuple((resources.setdefault(name, len(resources)), number) for name, number in asked)
        if not cohort.stays:
            allowed.apply(cohort)
        if cohort.limit:
            cohort.limit.cohorts.append(cohort)
    Relations(cohorts, snapshot.items(NAMESPACES), index).apply()
    _line_up(cohorts)
    return Stage(turns, cohorts, limits, [*resources], [_room(node, [*resources]) for node in turns.nodes])


def _room(node: Node, resources: list[str]) -> Room:
    """A node that does not say how much it has is no evidence of a lack."""
    listed = node.allocatable
    return tuple(listed.get(name, UNLIMITED if name == "pods" or not listed else 0) for name in resources)


def _limits(snapshot: Snapshot, pods: list[Pod], placed: set[int]) -> Iterator[tuple[Limit, list[Pod]]]:
    """The budgets that allow an eviction now, or would if their pods found a node. `pdb_blocks_drain` has the rest."""
    selections, number = budgets.selections(snapshot, pods).matched, 0
    holders: dict[int, int] = {}
    for pod in (pod for _, selected in selections for pod in selected):
        holders[id(pod)] = holders.get(id(pod), 0) + 1
    for budget, selected in selections:
        counted = [pod for pod in selected if id(pod) in placed and (pod.is_ready or pod.is_unschedulable)]
        waiting = sum(not pod.node for pod in counted)
        # Healthy pods that the snapshot lacks, as when they were made between two reads.
        unseen = 0 if waiting else max(0, budget.healthy_pods - len(counted))
        needed = budget.needs(len(selected)) - unseen
        is_open = budget.disruptions_allowed or budget.is_stale or (waiting and not budget.why_never_allows)
        is_alone = all(holders[id(pod)] == 1 for pod in selected)
        held = budgets.with_pods(budget, selected, set())
        if 0 < needed < len(counted) and is_open and is_alone and not _is_lifted(held):
            unsure = max(0, max(budget.expected_pods, len(selected)) - len(counted) - unseen)
            yield Limit(number, held, needed, unsure), counted
            number += 1


def _is_lifted(budget: Budget) -> bool:
    return budget.is_guard or budget_operators.is_swapped_by_rook(budget)


def _cohorts(snapshot: Snapshot, pods: list[Pod], numbers: dict[str, int], limit_of: dict[int, Limit]) -> list[Cohort]:
    workloads = (*snapshot.items(_deployments(snapshot)), *snapshot.items(STATEFUL_SETS))
    templates = {(workload.namespace, workload.kind, workload.name): workload for workload in workloads}
    located: dict[str, Location] = {volume.claim: volume for volume in snapshot.items(VOLUMES)}
    cohorts: dict[object, Cohort] = {}
    for pod in pods:
        stays, limit, demands = pod.outlasts_drain, limit_of.get(id(pod)), pod.demands
        volumes = tuple(filter(None, (located.get(f"{pod.namespace}/{volume.claim}") for volume in pod.volumes)))
        # Each pod of a DaemonSet has an affinity for its own node, which is of no account here.
        needs = (demands.requests, demands.host_ports) if stays else (demands, volumes, *pod.node_selector.items())
        is_unique = pod.name if not pod.owners or pod.owners[0].kind == "StatefulSet" else ""
        key = (pod.namespace, pod.owners[:1], is_unique, limit, needs, *pod.labels.items())
        if not (cohort := cohorts.get(key)):
            template = templates.get((pod.namespace, *pod.workload))
            cohort = cohorts[key] = Cohort(len(cohorts), pod, template, [], limit, volumes=volumes, stays=stays)
        cohort.homes.append(numbers.get(pod.node, WAITING))
    return list(cohorts.values())


def _line_up(cohorts: list[Cohort]) -> None:
    lines: dict[str, list[int]] = {}
    ordered = (cohort for cohort in cohorts if cohort.template and cohort.template.is_ordered)
    for cohort in sorted(ordered, key=lambda cohort: (len(cohort.pod.name), cohort.pod.name)):
        cohort.line = lines.setdefault(cohort.title, [])
        cohort.line.append(cohort.number)
