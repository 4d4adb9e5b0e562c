"""How each workload, virtual machine, operator, node and alert stands now."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...base.conditions import condition_of
from ...base.errors import UnreadError
from ...base.objects import Json, annotations_of, dig, is_platform, key_of, namespace_of, text_map
from ...cluster import monitoring_stack
from ...cluster.kinds.cluster_operators import OPERATORS, Operator
from ...cluster.kinds.nodes import NODES, Node
from ...cluster.kinds.pods import is_for_platform_pods
from ...model.details import digest_of_value
from ...model.health_note import Count, Health, Mark, Tally
from ...model.reads import Metrics, Read, Reads, Resource
from ...model.snapshot import Snapshot

MACHINE, OPERATOR, NODE, ALERT = "VirtualMachine", "ClusterOperator", "Node", "Alert"
# The HorizontalPodAutoscaler has gone by the first two names. The others are KEDA's and Knative's.
AUTOSCALERS = ("kube-controller-manager", "vpa-recommender", "keda", "autoscaler")
REVISIONS = ("deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation")
# A Control Plane Only update raises it, and unpausing the pool is its cure.
EXPECTED_ALERTS = ("MachineConfigControllerPausedPoolKubeletCA",)


@dataclass(frozen=True)
class Vital:
    key: str
    mark: Mark
    since: str = ""
    """When it went down, if it says."""
    state: str = ""
    """A virtual machine's status, or an alert's severity."""
    is_autoscaled: bool = False
    is_the_platforms: bool = False
    """An update is expected to change it."""


def _vital(item: Json, ready: int, wanted: int, revision: object, state: str = "") -> Vital | None:
    metadata = item["metadata"]
    if metadata.get("deletionTimestamp"):
        return None
    generation, owners = int(metadata.get("generation") or 0), metadata.get("ownerReferences") or ()
    scalers = (
        e for e in metadata.get("managedFields") or () if "f:replicas" in dig(e, "fieldsV1", "f:spec", default=())
    )
    down = condition_of(item, "Available") or condition_of(item, "Ready")
    return Vital(
        key_of(item),
        Mark(ready, wanted, str(metadata.get("uid") or "")[:8], generation, str(revision or generation)[-16:]),
        down.since if down.is_false else "",
        state,
        any(entry.get("manager") in AUTOSCALERS for entry in scalers),
        is_for_platform_pods(namespace_of(item)) or any(o.get("kind") == "ClusterServiceVersion" for o in owners),
    )


def _workload(kind: str, item: Json) -> Vital | None:
    """The controller's own count of revisions is used, because a new API server fills a template in differently."""
    status, annotations = item.get("status") or {}, annotations_of(item)
    revisions = (status.get("updateRevision"), status.get("latestVersion"), *map(annotations.get, REVISIONS))
    if kind == "DaemonSet":
        ready, wanted = status.get("numberReady"), status.get("desiredNumberScheduled")
    else:
        ready, wanted = status.get("readyReplicas"), dig(item, "spec", "replicas", default=1)
    return _vital(item, int(ready or 0), int(wanted or 0), next(filter(None, revisions), ""))


def _machine(item: Json) -> Vital | None:
    spec, state = item.get("spec") or {}, str(dig(item, "status", "printableStatus", default=""))[:40]
    strategy = spec.get("runStrategy") or ("Always" if spec.get("running") else "Halted")
    is_off = strategy == "Halted" or (strategy != "Always" and state in ("", "Stopped", "Stopping"))
    is_wanted = not is_off and condition_of(item, "Paused").reason != "PausedByUser"
    # Not the whole template: KubeVirt fills fields in, a fix of ours sets one, and cloud-init holds secrets.
    template = dig(spec, "template", "spec", default={})
    shape = [
        *(dig(template, "domain", key) for key in ("cpu", "memory", "resources")),
        *(template.get(key) for key in ("nodeSelector", "affinity", "networks")),
        dig(spec, "instancetype", "name"),
        [volume.get("name") for volume in template.get("volumes") or ()],
    ]
    return _vital(item, int(bool(dig(item, "status", "ready"))), int(is_wanted), digest_of_value(shape)[:8], state)


def _kind(kind: str, group: str) -> Resource[Vital]:
    plural, keep = f"{kind.lower()}s", _machine if kind == MACHINE else partial(_workload, kind)
    return Resource(plural, (f"/apis/{group}/v1/{plural}",), keep=keep, optional=group != "apps", usable_in_part=True)


WITH_PODS = {
    **{kind: _kind(kind, "apps") for kind in ("Deployment", "StatefulSet", "DaemonSet")},
    "DeploymentConfig": _kind("DeploymentConfig", "apps.openshift.io"),
    MACHINE: _kind(MACHINE, "kubevirt.io"),
}
KINDS = (*WITH_PODS, OPERATOR, NODE, ALERT)
RESOURCES: tuple[Resource[Any], ...] = (*WITH_PODS.values(), OPERATORS, NODES, *monitoring_stack.RESOURCES)
GROUPS = {
    "workloads": tuple(kind for kind in WITH_PODS if kind != MACHINE),
    "virtual machines": (MACHINE,),
    "operators": (OPERATOR,),
    "nodes": (NODE,),
    "alerts": (ALERT,),
}


def _firing(reply: Json) -> list[Vital]:
    """One for each name and namespace, since the pods and nodes that an alert names change in an update."""
    found: dict[str, Vital] = {}
    for alert in (alert for alert in monitoring_stack.alerts_in(reply) if alert["state"] != "pending"):
        labels = text_map(alert["labels"])
        name, namespace, severity = (labels.get(key, "")[:100] for key in ("alertname", "namespace", "severity"))
        is_ours = is_platform(namespace or "default")
        # A tenant can raise any number of warnings.
        if name not in EXPECTED_ALERTS and (severity == "critical" or (severity == "warning" and is_ours)):
            key = name if is_ours else f"{namespace}/{name}"
            since = re.sub(r"\.\d+", "", str(alert.get("activeAt") or ""))
            if severity == "critical" or key not in found:
                found[key] = Vital(key, Mark(0, 1, revision=severity), since, severity, is_the_platforms=is_ours)
    return list(found.values())


def _alerts(snapshot: Snapshot) -> Metrics[list[Vital]]:
    return monitoring_stack.alerts(snapshot, _firing)


def _operator(operator: Operator) -> Vital:
    available, degraded = operator.condition("Available"), operator.condition("Degraded")
    faults = [available] * (not available.is_true) + [degraded] * degraded.is_true
    since = min((fault.since for fault in faults), default="")
    return Vital(operator.name, Mark(int(not faults), 1), since, is_the_platforms=True)


def _node(node: Node) -> Vital:
    is_leaving = bool(node.deleted) or node.is_being_scaled_down
    since = min((fault.since for fault in node.faults), default="")
    return Vital(node.name, Mark(int(not node.faults), int(not is_leaving)), since, is_the_platforms=True)


def read_of(snapshot: Snapshot, kind: str) -> Read[Any]:
    """For alerts, the snapshot has `stack.RESOURCES`."""
    others: dict[str, Read[Any]] = {OPERATOR: OPERATORS, NODE: NODES}
    return _alerts(snapshot) if kind == ALERT else WITH_PODS.get(kind) or others[kind]


def reads(snapshot: Snapshot, kinds: Collection[str]) -> Reads:
    yield from (read_of(snapshot, kind) for kind in kinds if kind != ALERT)
    if ALERT in kinds:
        yield from monitoring_stack.RESOURCES
        yield _alerts(snapshot)


def vitals(snapshot: Snapshot, kind: str) -> list[Vital]:
    """Raises UnreadError."""
    if kind == ALERT:
        return monitoring_stack.answer(snapshot, _alerts(snapshot)) or []
    if kind == OPERATOR:
        return list(map(_operator, snapshot.items(OPERATORS)))
    return list(map(_node, snapshot.items(NODES))) if kind == NODE else snapshot.items(WITH_PODS[kind])


def health_of(snapshot: Snapshot, kinds: Collection[str]) -> tuple[Health, list[UnreadError]]:
    """With the reason for each kind that is left out. What is scaled to zero is neither healthy nor ill."""
    health, errors = Health(), []
    for kind in kinds:
        try:
            health[kind] = {vital.key: vital.mark for vital in vitals(snapshot, kind) if vital.mark.wanted}
        except UnreadError as error:
            errors.append(error)
    return health, errors


def tallies(before: Health, after: Health) -> Iterator[Tally]:
    def counted(health: Health, kinds: tuple[str, ...]) -> Count | None:
        marks = [mark for kind in kinds for mark in health.get(kind, {}).values()]
        return Count(sum(mark.is_healthy for mark in marks), len(marks)) if health.keys() >= set(kinds) else None

    for group, kinds in GROUPS.items():
        tally = Tally(group, counted(before, kinds), counted(after, kinds))
        if kinds != (MACHINE,) or (tally.before, tally.after) != (Count(0, 0), Count(0, 0)):
            yield tally
