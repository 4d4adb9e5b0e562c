"""Quotas in the platform's namespaces, and what the platform's pods ask of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...base import selectors
from ...base.objects import Json, annotations_of, dig, is_payload, key_of, labels_of, name_of, namespace_of, text_map
from ...base.quantities import scaled
from ...base.selectors import Selector, selects
from ...base.text import listing
from ...cluster import removals
from ...cluster.kinds.pod_specs import containers_of
from ...cluster.kinds.quota_terms import SPELLINGS, Cap, caps_of, is_scoped, sizes_of
from ...model.reads import Resource

LABEL_SELECTOR = ("spec", "selector", "labels")
NAME_LABEL = "kubernetes.io/metadata.name"
# They have no workload of the platform. The first has a quota of the network operator's that keeps it so.
WITHOUT_WORKLOADS = re.compile(r"openshift-(host-network|config(-managed)?|console-user-settings|node|(.+-)?infra)")
# An update makes none of these. ROSA and OSD cap them in every namespace.
UNTOUCHED = re.compile(r"(.+/)?(requests\.storage|persistentvolumeclaims)|services\.\w+")
DEMANDED = ("requests.cpu", "requests.memory", "limits.cpu", "limits.memory")


@dataclass(frozen=True, kw_only=True)
class Quota(removals.Removable):
    caps: list[Cap]
    is_scoped: bool
    """It counts only some pods, which need not be the platform's."""
    by_labels: Selector = ()
    by_annotations: Selector = ()
    """With `by_labels`: the namespaces of a ClusterResourceQuota."""


class Space(NamedTuple):
    name: str
    labels: dict[str, str]
    annotations: dict[str, str]

    def is_under(self, quota: Quota) -> bool:
        return selects(quota.by_labels, self.labels) and selects(quota.by_annotations, self.annotations)


class Demand(NamedTuple):
    """That of one pod."""

    title: str
    unset: list[str]
    amounts: dict[str, int]
    needs_spare: bool
    """The new pod has to start before the old one may stop."""


def _has_workloads(namespace: str) -> bool:
    return is_payload(namespace) and not WITHOUT_WORKLOADS.fullmatch(namespace)


def _quota(item: Json) -> Quota | None:
    """A ResourceQuota or a ClusterResourceQuota."""
    namespace = namespace_of(item)
    if (namespace and not _has_workloads(namespace)) or dig(item, "metadata", "deletionTimestamp"):
        return None
    caps = [cap for cap in caps_of(item) if not UNTOUCHED.fullmatch(cap.resource)]
    found = Quota(
        **removals.removable_fields(item, LABEL_SELECTOR),
        caps=caps,
        is_scoped=is_scoped(item),
        by_labels=selectors.from_api(dig(item, *LABEL_SELECTOR, default={})),
        by_annotations=selectors.from_api({"matchLabels": dig(item, "spec", "selector", "annotations")}),
    )
    return found if caps and found.rewriter != "the cluster version operator" else None


def _space(item: Json) -> Space | None:
    """The API server applies no ClusterResourceQuota in a namespace of run level 0 or 1."""
    if not _has_workloads(name_of(item)) or labels_of(item).get("openshift.io/run-level") in ("0", "1"):
        return None
    return Space(name_of(item), labels_of(item), text_map(annotations_of(item)))


def _defaults(item: Json) -> list[str]:
    """What a LimitRange fills in. A container with a limit and no request gets that limit as its request."""
    entries = [entry for entry in dig(item, "spec", "limits", default=()) if entry["type"] == "Container"]
    limits = [name for entry in entries for name in entry.get("default") or ()]
    requests = [name for entry in entries for name in entry.get("defaultRequest") or ()]
    return [*(f"limits.{name}" for name in limits), *(f"requests.{name}" for name in (*limits, *requests))]


def _demand(title: str, spec: Json, needs_spare: bool = False) -> Demand:
    every, running = list(map(sizes_of, containers_of(spec))), list(map(sizes_of, spec.get("containers") or ()))
    unset = [key for key in DEMANDED if any(key not in sizes for sizes in every)]
    sums = {key: sum(sizes.get(key, 0) for sizes in running) for key in DEMANDED}
    return Demand(title, unset, sums | {"pods": 1}, needs_spare)


def _pod(item: Json) -> Demand | None:
    """Only a pod that something makes again."""
    owners = {owner["kind"] for owner in dig(item, "metadata", "ownerReferences", default=())} - {"Job", "Node"}
    if not owners or not _has_workloads(namespace_of(item)) or dig(item, "status", "phase") in ("Succeeded", "Failed"):
        return None
    return _demand(f"the pod {key_of(item)}", item["spec"])


def _deployment(item: Json) -> Demand | None:
    if not _has_workloads(namespace_of(item)) or not (replicas := dig(item, "spec", "replicas", default=1)):
        return None
    strategy = dig(item, "spec", "strategy", default={})
    spare, down = (str(dig(strategy, "rollingUpdate", key, default="25%")) for key in ("maxSurge", "maxUnavailable"))
    may_be_down = scaled(down, replicas, round_up=False)
    needs_spare = strategy.get("type") != "Recreate" and not may_be_down and spare not in ("0", "0%")
    return _demand(f"the Deployment {key_of(item)}", item["spec"]["template"]["spec"], needs_spare)


def _daemon_set(item: Json) -> Demand | None:
    if not _has_workloads(namespace_of(item)) or dig(item, "status", "desiredNumberScheduled") == 0:
        return None
    needs_spare = dig(item, "spec", "updateStrategy", "rollingUpdate", "maxSurge", default=0) not in (0, "0%")
    return _demand(f"the DaemonSet {key_of(item)}", item["spec"]["template"]["spec"], needs_spare)


QUOTAS = Resource("resourcequotas", ("/api/v1/resourcequotas",), keep=_quota, usable_in_part=True)
CLUSTER_QUOTAS = Resource(
    "clusterresourcequotas", ("/apis/quota.openshift.io/v1/clusterresourcequotas",), optional=True, keep=_quota
)
SPACES = Resource("namespaces", ("/api/v1/namespaces",), keep=_space, usable_in_part=True)
DEFAULTS = Resource("limitranges", ("/api/v1/limitranges",), keep=_defaults)
DEMANDS = (
    Resource("deployments", ("/apis/apps/v1/deployments",), keep=_deployment),
    Resource("daemonsets", ("/apis/apps/v1/daemonsets",), keep=_daemon_set),
    Resource("pods", ("/api/v1/pods",), keep=_pod, large=True),
)
OF_A_NAMESPACE: tuple[Resource[Any], ...] = (DEFAULTS, *DEMANDS)


def refusals(quota: Quota, demands: list[Demand], defaults: set[str]) -> Iterator[str]:
    """Why the quota would refuse the successors of these pods, which are of one namespace."""
    caps = {SPELLINGS.get(cap.resource, cap.resource): cap for cap in quota.caps if not quota.is_scoped}
    for demand in demands:
        if unset := [key for key in demand.unset if key in caps and key not in defaults]:
            yield f"The quota requires every pod to set {listing(unset)}, which {demand.title} does not do."
            break
    for key, cap in caps.items():
        sized = ((demand, size) for demand in demands if (size := demand.amounts.get(key)))
        if short := next((demand for demand, size in sized if cap.room < size * demand.needs_spare), None):
            need = "needs room for one more pod while it is updated" if short.needs_spare else "could not be replaced"
            yield f"The quota allows {cap.hard} of {cap.resource} and {cap.used} are in use, but {short.title} {need}."
