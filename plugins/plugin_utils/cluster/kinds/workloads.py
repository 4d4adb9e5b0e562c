"""Deployments, StatefulSets and DaemonSets, as far as they are alike."""

from dataclasses import dataclass, field

from ...base.objects import Json, dig, name_of, namespace_of, text_map
from ...base.redaction import EnvValue
from ...model.reads import Resource
from .common import ApiObject, common_fields
from .pod_specs import Needs, environment_of, needs_of


@dataclass(frozen=True, kw_only=True)
class Workload(ApiObject):
    kind: str
    wanted: int
    ready: int
    updated: int
    is_paused: bool
    needs: Needs
    environment: tuple[EnvValue, ...]
    editors: dict[str, list[str]]
    """By field manager that has updated its spec, and not applied it: the names of the fields that it holds."""
    names_node: bool = False
    """Its pods do not go through the scheduler."""
    is_ordered: bool = False
    """A StatefulSet that makes a pod only when those before it are ready."""
    revision: str = ""
    """Of a StatefulSet's template."""
    pod_labels: dict[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return f"{self.kind} {self.key}"

    @property
    def is_short(self) -> bool:
        return min(self.ready, self.updated) < self.wanted


def _workload(item: Json, kind: str, wanted: int, ready: str, updated: str) -> Workload:
    spec, entries = dig(item, "spec", "template", "spec", default={}), item["metadata"].get("managedFields") or ()
    updates = [entry for entry in entries if entry.get("operation") == "Update" and dig(entry, "fieldsV1", "f:spec")]
    return Workload(
        **common_fields(item),
        kind=kind,
        wanted=int(wanted),
        ready=int(dig(item, "status", ready, default=0)),
        updated=int(dig(item, "status", updated, default=0)),
        is_paused=bool(dig(item, "spec", "paused")),
        needs=needs_of(spec),
        environment=environment_of(spec, {name_of(item), namespace_of(item)}),
        editors={str(entry.get("manager")): field_names(entry["fieldsV1"]["f:spec"]) for entry in updates},
        names_node=bool(spec.get("nodeName")),
        is_ordered=kind == "StatefulSet" and dig(item, "spec", "podManagementPolicy") != "Parallel",
        revision=str(dig(item, "status", "updateRevision", default="")),
        pod_labels=text_map(dig(item, "spec", "template", "metadata", "labels")),
    )


def field_names(tree: Json) -> list[str]:
    branches = [tree]
    for branch in branches:
        branches += filter(None, branch.values())
    return sorted(key[2:] for key in set[str]().union(*branches) if key.startswith("f:"))


def _deployment(item: Json) -> Workload:
    return _workload(item, "Deployment", dig(item, "spec", "replicas", default=1), "readyReplicas", "updatedReplicas")


def _stateful_set(item: Json) -> Workload:
    return _workload(item, "StatefulSet", dig(item, "spec", "replicas", default=1), "readyReplicas", "updatedReplicas")


def _daemon_set(item: Json) -> Workload:
    wanted = dig(item, "status", "desiredNumberScheduled", default=0)
    return _workload(item, "DaemonSet", wanted, "numberReady", "updatedNumberScheduled")


WORKLOADS = tuple(
    Resource(plural, (f"/apis/apps/v1/{plural}",), keep=keep, usable_in_part=True)
    for plural, keep in (("deployments", _deployment), ("statefulsets", _stateful_set), ("daemonsets", _daemon_set))
)
