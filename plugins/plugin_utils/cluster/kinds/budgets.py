"""PodDisruptionBudgets, and what the eviction API makes of them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

from ...base import selectors
from ...base.objects import Json, dig, is_payload, text_map
from ...base.quantities import scaled
from ...base.selectors import Selector, selects
from ...base.text import count
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from .. import daemon_pods
from .common import Editable, editable_fields
from .nodes import NODES
from .pods import PODS, Pod, is_for_platform_pods

MIN_AVAILABLE, MAX_UNAVAILABLE = ("spec", "minAvailable"), ("spec", "maxUnavailable")
UNHEALTHY_POLICY = ("spec", "unhealthyPodEvictionPolicy")
GUARD = re.compile(r".*-guard(-pdb)?")
STORAGE_NAMESPACES = ("openshift-storage", "rook-ceph", "longhorn-system", "portworx")
STORAGE_NAMES = ("rook-ceph-", "noobaa", "px-storage", "px-kvdb", "instance-manager-")
MOST_COMPARISONS = 200_000
"""Of a selector's requirement with a pod, in one namespace."""
FEW = 20


class OwnerReference(NamedTuple):
    group: str
    kind: str
    name: str


@dataclass(frozen=True, kw_only=True)
class Budget(Editable):
    selector: Selector | None
    match_labels: dict[str, str]
    min_available: int | str | None
    max_unavailable: int | str | None
    lets_unhealthy_pods_go: bool
    is_stale: bool
    disruptions_allowed: int
    expected_pods: int
    healthy_pods: int
    needed_pods: int
    owner: OwnerReference | None = None
    """The custom resource that an operator has made it from."""
    pods: tuple[Pod, ...] = ()
    """Those whose eviction it can refuse. Set by `with_their_pods`, as is the next."""
    unhealthy: tuple[Pod, ...] = ()
    """Those that the disruption controller does not count, which includes the pending and the terminating."""

    @property
    def virtual_machine(self) -> str:
        """The uid of the one that KubeVirt made the budget for."""
        return self.match_labels.get("kubevirt.io/created-by", "")

    @property
    def unready(self) -> list[Pod]:
        return [pod for pod in self.pods if not pod.is_ready]

    @property
    def holds_ready_pods(self) -> bool:
        return len(self.unready) < len(self.pods) and not self.disruptions_allowed

    @property
    def holds_unready_pods(self) -> bool:
        is_met = 0 < self.needed_pods <= self.healthy_pods
        return bool(self.unready) and not (self.lets_unhealthy_pods_go or is_met or self.disruptions_allowed)

    @property
    def held(self) -> list[Pod]:
        """Those that it refuses to let go at this moment."""
        ready, unready = self.holds_ready_pods, self.holds_unready_pods
        return [pod for pod in self.pods if (ready if pod.is_ready else unready)]

    @property
    def hosts(self) -> list[str]:
        """The nodes of its pods and of those that are starting. One that is about to get a node has an empty name."""
        starting = (
            pod for pod in self.unhealthy if pod.phase == "Pending" and not (pod.deleted or pod.is_unschedulable)
        )
        return [pod.node for pod in (*self.pods, *starting)]

    @property
    def why_never_allows(self) -> str:
        """Why it would allow no eviction even with every pod healthy. Empty if it would."""
        minimum, maximum = self.min_available, self.max_unavailable
        limit = f"minAvailable: {minimum}" if maximum is None else f"maxUnavailable: {maximum}"
        if not self.is_stale:
            if self.disruptions_allowed:
                return ""
            if self.condition("DisruptionAllowed").reason == "SyncFailed" or not self.expected_pods:
                return (
                    f"The budget has {limit}, which needs a replica count, but its pods have no controller that "
                    "provides a count."
                )
        expected = self.expected_pods or len(self.pods)
        spare = (
            expected - scaled(minimum or 0, expected, round_up=True)
            if maximum is None
            else scaled(maximum, expected, round_up=True)
        )
        return (
            ""
            if spare > 0
            else f"The budget has {limit} and covers {count(expected, 'pod')}, so no pod may ever be evicted."
        )

    def needs(self, selected: int) -> int:
        """How many pods must stay healthy. It goes by the spec, because the status lags behind a change."""
        expected = self.expected_pods or selected
        if self.max_unavailable is None:
            return scaled(self.min_available or 0, expected, round_up=True)
        return max(0, expected - scaled(self.max_unavailable, expected, round_up=True))

    @property
    def is_guard(self) -> bool:
        """The control plane's operators keep these at zero while a node must not go, and lift them themselves."""
        return is_payload(self.namespace) and bool(GUARD.fullmatch(self.name))

    @property
    def protects(self) -> str:
        """What would be at stake, for a budget that is never to be relaxed."""
        pod_labels = {key for pod in self.pods for key in pod.labels}
        if self.virtual_machine or self.name.startswith("kubevirt-") or "kubevirt.io" in pod_labels:
            return "a virtual machine"
        if self.namespace in STORAGE_NAMESPACES or self.name.startswith(STORAGE_NAMES) or "rook_cluster" in pod_labels:
            return "storage"
        return "the platform" if is_for_platform_pods(self.namespace) else ""

    @property
    def is_real_storage(self) -> bool:
        """A name is enough to leave a budget alone. To count on its operator takes what no tenant can have."""
        is_privileged = is_for_platform_pods(self.namespace) or any(pod.mounts_host for pod in self.pods)
        return self.protects == "storage" and is_privileged


def _amount(value: Any) -> int | str | None:
    """A number of pods, or a percentage."""
    return None if value is None else f"{int(value[:-1])}%" if isinstance(value, str) else int(value)


def _owner(item: Json) -> OwnerReference | None:
    for entry in sorted(dig(item, "metadata", "ownerReferences", default=()), key=lambda e: not e.get("controller")):
        # The groups of Kubernetes's workloads have no dot.
        if "." in (group := str(entry.get("apiVersion") or "").rpartition("/")[0]):
            return OwnerReference(group, str(entry.get("kind") or ""), str(entry.get("name") or ""))
    return None


def _budget(item: Json) -> Budget:
    spec, status = item.get("spec") or {}, item.get("status") or {}
    return Budget(
        **editable_fields(item, MIN_AVAILABLE, MAX_UNAVAILABLE, UNHEALTHY_POLICY),
        selector=None if spec.get("selector") is None else selectors.from_api(spec["selector"]),
        match_labels=text_map(dig(spec, "selector", "matchLabels")),
        min_available=_amount(spec.get("minAvailable")),
        max_unavailable=_amount(spec.get("maxUnavailable")),
        lets_unhealthy_pods_go=dig(item, *UNHEALTHY_POLICY) == "AlwaysAllow",
        is_stale=status.get("observedGeneration", 0) < dig(item, "metadata", "generation", default=0),
        disruptions_allowed=int(status.get("disruptionsAllowed") or 0),
        expected_pods=int(status.get("expectedPods") or 0),
        healthy_pods=int(status.get("currentHealthy") or 0),
        needed_pods=int(status.get("desiredHealthy") or 0),
        owner=_owner(item),
    )


BUDGETS = Resource(
    "poddisruptionbudgets",
    ("/apis/policy/v1/poddisruptionbudgets", "/apis/policy/v1beta1/poddisruptionbudgets"),
    keep=_budget,
    usable_in_part=True,
)


def suspect_namespaces(budgets: list[Budget]) -> list[str]:
    """Those in which a budget allows nothing, two may share a pod, or the budgets may be past the limit."""
    by_namespace: dict[str, list[Budget]] = {}
    for budget in budgets:
        by_namespace.setdefault(budget.namespace, []).append(budget)
    return [
        namespace
        for namespace, own in by_namespace.items()
        if any(budget.is_stale or not budget.disruptions_allowed for budget in own)
        or len(own) > FEW * FEW
        or any(len(budget.selector or ()) > FEW for budget in own)
        or _may_overlap([budget.match_labels for budget in own])
    ]


def _may_overlap(label_sets: list[dict[str, str]]) -> bool:
    """Whether two agree on every label that both name. Grouped by their keys, so as not to compare every pair."""
    by_keys: dict[frozenset[str], list[dict[str, str]]] = {}
    for labels in label_sets:
        by_keys.setdefault(frozenset(labels), []).append(labels)

    def values(keys: frozenset[str], shared: frozenset[str]) -> set[tuple[str, ...]]:
        return {tuple(labels[key] for key in sorted(shared)) for labels in by_keys[keys]}

    if len(by_keys) > FEW:
        return True
    return any(len(values(keys, keys)) < len(group) for keys, group in by_keys.items()) or any(
        values(one, one & other) & values(other, one & other) for one, other in combinations(by_keys, 2)
    )


def _can_be_held(pod: Pod) -> bool:
    """Whether a drain evicts it and a budget can refuse that: the server lets pending and ended pods go."""
    return pod.phase in ("Running", "Unknown") and not (pod.outlasts_drain or pod.deleted)


class Selections(NamedTuple):
    matched: list[tuple[Budget, list[Pod]]]
    """Each budget with those of the pods that it selects and that have not ended."""
    past_limit: list[Budget]


def of_suspects(snapshot: Snapshot) -> Selections:
    if not (suspects := suspect_namespaces(snapshot.items(BUDGETS))):
        return Selections([], [])
    return selections(snapshot, daemon_pods.as_drained(snapshot, snapshot.items(PODS.only_in(suspects))))


def with_their_pods(snapshot: Snapshot) -> list[Budget]:
    if not (found := snapshot.derived(of_suspects).matched):
        return []
    undrained = {node.name for node in snapshot.items(NODES) if node.is_never_drained}
    return [with_pods(budget, selected, undrained) for budget, selected in found]


def with_pods(budget: Budget, selected: list[Pod], undrained: set[str]) -> Budget:
    return replace(
        budget,
        pods=tuple(pod for pod in selected if _can_be_held(pod) and pod.node not in undrained),
        unhealthy=tuple(pod for pod in selected if pod.deleted or not pod.is_ready),
    )


def selections(snapshot: Snapshot, among: list[Pod]) -> Selections:
    # By namespace, and by namespace and label.
    pods: dict[tuple[str, ...], list[Pod]] = {}
    for pod in among:
        if not pod.has_ended:
            for label in ((), *pod.labels.items()):
                pods.setdefault((pod.namespace, *label), []).append(pod)

    # An empty selector matches every pod in policy/v1, and none before it.
    empty_matches = "v1beta1" not in snapshot.collection(BUDGETS)
    found, comparisons = Selections([], []), Counter[str]()
    for budget in snapshot.items(BUDGETS):
        if (selector := budget.selector) is None or not (selector or empty_matches):
            continue
        labels = budget.match_labels.items() or [()]
        candidates = min((pods.get((budget.namespace, *label), []) for label in labels), key=len)
        comparisons[budget.namespace] += len(candidates) * (len(selector) or 1)
        if comparisons[budget.namespace] > MOST_COMPARISONS:
            found.past_limit.append(budget)
        else:
            found.matched.append((budget, [pod for pod in candidates if selects(selector, pod.labels)]))
    return found
