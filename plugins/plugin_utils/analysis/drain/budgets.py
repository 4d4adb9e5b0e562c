"""PodDisruptionBudgets, and what the eviction API makes of them."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from ...base.conditions import condition, is_true
from ...base.objects import Json, annotations_of, dig, is_platform, key_of, labels_of, name_of, namespace_of
from ...base.selectors import selects
from ...model.snapshot import Resource, Snapshot
from ..kinds import NODES
from ..ownership import marked

GUARD = re.compile(r".*-guard(-pdb)?")
STORAGE_NAMESPACES = ("openshift-storage", "rook-ceph", "longhorn-system", "portworx")
STORAGE_NAMES = ("rook-ceph-", "noobaa", "px-storage", "px-kvdb", "instance-manager-")

BUDGETS = Resource(
    "poddisruptionbudgets",
    ("/apis/policy/v1/poddisruptionbudgets", "/apis/policy/v1beta1/poddisruptionbudgets"),
    keep=marked,
    piecemeal=True,
)
MACHINES = Resource(
    "virtualmachineinstances",
    ("/apis/kubevirt.io/v1/virtualmachineinstances",),
    optional=True,
    keep=lambda item: {"uid": item["metadata"]["uid"]} if is_true(item, "LiveMigratable") else None,
)


def pods_in(namespaces: Iterable[str]) -> Resource:
    """The pods that a drain evicts and a budget can hold: the server lets pending and ended ones go."""
    wanted = set(namespaces)

    def brief(pod: Json) -> Json | None:
        owners = [owner.get("kind") for owner in dig(pod, "metadata", "ownerReferences", default=[])]
        stays = "DaemonSet" in owners or "kubernetes.io/config.mirror" in annotations_of(pod)
        is_held = dig(pod, "status", "phase") in ("Running", "Unknown") and not dig(
            pod, "metadata", "deletionTimestamp"
        )
        if stays or not is_held or namespace_of(pod) not in wanted:
            return None
        about = {"namespace": namespace_of(pod), "name": name_of(pod), "node": dig(pod, "spec", "nodeName")}
        return {**about, "labels": labels_of(pod), "ready": is_true(pod, "Ready")}

    return Resource(
        "pods under budgets", ("/api/v1/pods",), keep=brief, large=True, within=tuple(wanted), piecemeal=True
    )


def suspect_namespaces(items: list[Json]) -> list[str]:
    """Those in which a budget allows nothing, or two may share a pod. Elsewhere the pods need no look."""
    by_namespace: dict[str, list[Json]] = {}
    for item in items:
        by_namespace.setdefault(namespace_of(item), []).append(item)

    return [
        namespace
        for namespace, own in by_namespace.items()
        if any(Budget(item, []).is_stale or not dig(item, "status", "disruptionsAllowed") for item in own)
        or _may_overlap([dig(item, "spec", "selector", "matchLabels", default={}) for item in own])
    ]


def _may_overlap(selectors: list[dict[str, str]]) -> bool:
    """Whether two agree on every label that both name. Grouped by their keys, so as not to compare every pair."""
    by_keys: dict[frozenset[str], list[dict[str, str]]] = {}
    for labels in selectors:
        by_keys.setdefault(frozenset(labels), []).append(labels)

    def values(keys: frozenset[str], shared: frozenset[str]) -> set[tuple[str, ...]]:
        return {tuple(labels[key] for key in sorted(shared)) for labels in by_keys[keys]}

    return any(len(values(keys, keys)) < len(alike) for keys, alike in by_keys.items()) or any(
        values(one, one & other) & values(other, one & other) for one, other in combinations(by_keys, 2)
    )


def machine_of(budget: Json) -> str:
    """The uid of the virtual machine that KubeVirt made the budget for."""
    return str(dig(budget, "spec", "selector", "matchLabels", "kubevirt.io/created-by", default=""))


@dataclass
class Budget:
    item: Json
    pods: list[Json]

    @property
    def key(self) -> str:
        return key_of(self.item)

    @property
    def spec(self) -> Json:
        return dict(self.item["spec"])

    @cached_property
    def status(self) -> Json:
        return dict(self.item.get("status") or {})

    @property
    def is_stale(self) -> bool:
        return bool(self.status.get("observedGeneration", 0) < dig(self.item, "metadata", "generation", default=0))

    @property
    def unready(self) -> list[Json]:
        return [pod for pod in self.pods if not pod["ready"]]

    @property
    def holds_ready_pods(self) -> bool:
        return len(self.unready) < len(self.pods) and not self.status.get("disruptionsAllowed")

    @property
    def holds_unready_pods(self) -> bool:
        if not self.unready or self.spec.get("unhealthyPodEvictionPolicy") == "AlwaysAllow":
            return False
        is_met = 0 < self.status.get("desiredHealthy", 0) <= self.status.get("currentHealthy", 0)
        return not is_met and not self.status.get("disruptionsAllowed")

    @cached_property
    def impossibility(self) -> str:
        """Why it would allow no eviction even with every pod healthy. Empty if it would."""
        minimum, maximum = self.spec.get("minAvailable"), self.spec.get("maxUnavailable")
        limit = f"minAvailable: {minimum}" if maximum is None else f"maxUnavailable: {maximum}"
        if not self.is_stale:
            if self.status.get("disruptionsAllowed"):
                return ""
            if condition(self.item, "DisruptionAllowed").get("reason") == "SyncFailed" or not self.status.get(
                "expectedPods"
            ):
                return f"{limit} needs a number of replicas, and its pods have no controller that gives one"
        expected = self.status.get("expectedPods") or len(self.pods)
        spare = expected - _scaled(minimum or 0, expected) if maximum is None else _scaled(maximum, expected)
        return "" if spare > 0 else f"{limit} leaves none of its {expected} to spare"

    @property
    def is_guard(self) -> bool:
        """The control plane's operators keep these at zero while a node must not go, and lift them themselves."""
        return is_platform(namespace_of(self.item)) and bool(GUARD.fullmatch(name_of(self.item)))

    @property
    def protects(self) -> str:
        """What would be at stake, for a budget that is never to be relaxed."""
        namespace, name = namespace_of(self.item), name_of(self.item)
        if (
            machine_of(self.item)
            or name.startswith("kubevirt-")
            or any("kubevirt.io" in p["labels"] for p in self.pods)
        ):
            return "a virtual machine"
        if (
            namespace in STORAGE_NAMESPACES
            or name.startswith(STORAGE_NAMES)
            or any("rook_cluster" in p["labels"] for p in self.pods)
        ):
            return "storage"
        return "the platform" if is_platform(namespace) and namespace != "default" else ""


def _scaled(value: int | str, total: int) -> int:
    """Percentages round up, for both fields."""
    return math.ceil(int(value[:-1]) * total / 100) if isinstance(value, str) else value


def with_their_pods(snapshot: Snapshot) -> list[Budget]:
    items = snapshot.items(BUDGETS)
    if not suspect_namespaces(items):
        return []
    undrained = {node["name"] for node in snapshot.items(NODES) if node["is_never_drained"]}
    # By namespace, and by namespace and label.
    pods: dict[tuple[str, ...], list[Json]] = {}
    for pod in snapshot.items(pods_in(())):
        if pod["node"] not in undrained:
            for label in ((), *pod["labels"].items()):
                pods.setdefault((pod["namespace"], *label), []).append(pod)

    def selected(namespace: str, selector: Json) -> list[Json]:
        labels = dig(selector, "matchLabels", default={}).items() or [()]
        candidates = min((pods.get((namespace, *label), []) for label in labels), key=len)
        return [pod for pod in candidates if selects(selector, pod["labels"])]

    # An empty selector matches every pod in policy/v1, and none before it.
    nothing: tuple[Json | None, ...] = (None, {}) if "v1beta1" in snapshot.collection(BUDGETS) else (None,)
    return [
        Budget(item, selected(namespace_of(item), selector))
        for item in items
        if (selector := dig(item, "spec", "selector")) not in nothing
    ]
