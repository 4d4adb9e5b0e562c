"""An update makes every platform pod anew, and one of them could not start again."""

from collections.abc import Iterator
from dataclasses import replace

from ...cluster.diagnosis import clues, operators, pod_faults, workloads
from ...cluster.diagnosis.trace import Scene
from ...cluster.kinds.pod_specs import Needs
from ..toolkit import (
    Finding,
    Inquiry,
    Reads,
    Snapshot,
    Trace,
    Traced,
    listing,
    placement,
    traced_finding,
)
from ..views import NAMESPACES, NODES, OPERATORS, Operator, Pod, payload_pods

STATIC = "static pod"
KINDS = ("Deployment", "StatefulSet", "DaemonSet", STATIC)
# These pass, or have been there since the installation.
OTHER_TAINTS = (
    "node.kubernetes.io/",
    "node.cloudprovider.kubernetes.io/",
    "ToBeDeletedByClusterAutoscaler",
    "node-role.kubernetes.io/master",
    "node-role.kubernetes.io/control-plane",
)


class PlatformPodRestart(Traced):
    id = "platform_pod_restart"
    source = "https://github.com/openshift/cluster-version-operator/blob/main/lib/resourcebuilder/apps.go"
    effect = "stalls_update"
    impact = "An update replaces every pod of the platform, and waits until the new pods are ready."
    resources = (OPERATORS, NODES)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from self.resources
        # A must-gather lacks the tenants' namespaces, which is no gap here.
        if not snapshot.has(NAMESPACES) or not payload_pods(snapshot).within:
            yield NAMESPACES
        yield payload_pods(snapshot)
        yield from super().reads(snapshot)

    def investigate(self, inquiry: Inquiry) -> Iterator[Finding]:
        by_workload: dict[tuple[str, str, str], list[Pod]] = {}
        for pod in inquiry.snapshot.items(payload_pods(inquiry.snapshot)):
            kind, name = (STATIC, pod.name) if pod.is_mirror else pod.workload
            if kind in KINDS and not pod.has_ended:
                by_workload.setdefault((pod.namespace, kind, name), []).append(pod)
        unseen = []
        for (namespace, kind, name), pods in by_workload.items():
            key, failing = f"{namespace}/{name}", [pod for pod in pods if _has_long_failed(inquiry, pod)]
            if failing:
                trace = workloads.trace_pods(inquiry, failing, set())
                yield _failing_now(inquiry, key, f"The {kind} {key} is not fully up.", trace, failing[0])
            elif kind != STATIC and all(pod.is_ready for pod in pods):
                if (trace := _obstacle(inquiry, pods)).cause:
                    symptom = f"The {kind} {key} is running, but its pods could not start again."
                    yield traced_finding(inquiry, key, symptom, trace)
                unseen += inquiry.unseen()
        # Here a read decides whether there is a fault, and not only what its cause is.
        inquiry.insist_on(unseen)


def _has_long_failed(inquiry: Inquiry, pod: Pod) -> bool:
    """A node's own trouble is another rule's."""
    node = inquiry.node(pod.node)
    is_old = inquiry.age(pod_faults.since(pod)) > operators.PATIENCE
    return is_old and pod_faults.is_in_trouble(inquiry, pod) and not (node and node.faults)


def _failing_now(inquiry: Inquiry, key: str, symptom: str, trace: Trace, pod: Pod) -> Finding:
    """People put their own workloads in these namespaces too. An operator that waits for this one says so."""
    owners = [op for op in inquiry.snapshot.items(OPERATORS) if pod.namespace in operators.namespaces_of(op)]
    found = traced_finding(inquiry, key, symptom, trace)
    # An operator that is down cannot say so, and the release itself waits for its Deployment.
    is_an_operator = pod.workload[1].endswith("-operator") and pod_faults.fault_of(pod).is_definite
    is_awaited = is_an_operator or any(_waits(inquiry, operator) for operator in owners)
    return found if is_awaited and not inquiry.snapshot.upgrade.in_progress else replace(found, effect="advice")


def _waits(inquiry: Inquiry, operator: Operator) -> bool:
    progressing = operator.condition("Progressing")
    is_well = not operators.faults_of(inquiry, operator)
    return is_well and progressing.is_true and inquiry.age(progressing.since) > operators.PATIENCE


def _obstacle(inquiry: Inquiry, pods: list[Pod]) -> Trace:
    """The newest pod raises the suspicion. Its workload's template decides, since it may have changed since."""
    pod = max(pods, key=lambda pod: pod.created)
    if not (trace := _unmet(inquiry, pod, pod.particulars.needs)).cause:
        return _unmountable(inquiry, pod)
    template = next((w for w in inquiry.workloads([pod.namespace]) if (w.kind, w.name) == pod.workload), None)
    return _unmet(inquiry, pod, template.needs) if template else trace


def _unmet(inquiry: Inquiry, pod: Pod, needs: Needs) -> Trace:
    kind, namespace = pod.workload[0], pod.namespace
    for name in [name for name in needs.config_maps if inquiry.lacks(clues.config_map(namespace, name))]:
        title = f"ConfigMap {namespace}/{name}"
        remedy = f"Create the {title} again, or remove the reference to it."
        return Trace([f"The pod {pod.key} needs the {title}."], f"The {title} does not exist.", remedy)
    # A StatefulSet makes its claims anew.
    for name in needs.claims if kind != "StatefulSet" else ():
        title, claim = f"PersistentVolumeClaim {namespace}/{name}", clues.claim(namespace, name)
        if inquiry.lacks(claim) or any(found.is_deleted for found in inquiry.look(claim)):
            remedy = "Save the claim's data, and give the workload another claim before you update."
            return Trace([f"The pod {pod.key} needs the {title}."], f"The {title} has been deleted.", remedy)
    return _homeless(inquiry, pod, needs) if kind != "DaemonSet" else Trace()


def _homeless(inquiry: Inquiry, pod: Pod, needs: Needs) -> Trace:
    """Labels and NoSchedule taints count only at the moment when a pod is scheduled."""
    rules, nodes = needs.constraints, inquiry.snapshot.items(NODES)
    selected = [node for node in nodes if rules.selects(node.name, node.labels)]
    taints = [[taint for taint in node.taints if not taint.key.startswith(OTHER_TAINTS)] for node in selected]
    if not inquiry.node(pod.node) or any(placement.tolerate(rules.tolerations, own) for own in taints):
        return Trace()
    evidence = [f"The pod {pod.key} runs on {pod.node}, but could not be scheduled there today."]
    if selected:
        keys = sorted({t.key for own in taints for t in own if not placement.tolerate(rules.tolerations, [t])})
        cause = f"Every node that the pod selects has a taint that the pod does not tolerate: {listing(keys)}."
        return Trace(
            evidence, cause, "Add the toleration in the configuration of the pod's operator, or remove the taint."
        )
    wanted = listing(f"{key}={value}" for key, value in rules.node_selector.items())
    cause = f"No node matches the pod's {f'node selector {wanted}' if wanted else 'node affinity'}."
    return Trace(
        evidence, cause, "Label the nodes again, or change the placement in the configuration of the pod's operator."
    )


def _unmountable(inquiry: Inquiry, pod: Pod) -> Trace:
    """No Secret is read. But the kubelet refreshes a running pod's volumes, and complains of one that has gone."""
    ready = pod.condition("Ready").since
    for event in inquiry.events(pod.namespace):
        is_current = event.time > ready and inquiry.age(event.time) < operators.RECENT
        if (event.name, event.reason) == (pod.name, "FailedMount") and is_current:
            found = Trace([f"The pod {pod.key} has the event FailedMount: {event.message}"])
            return found.explained_by(clues.missing(inquiry, Scene(event.message, (pod.namespace,), pod)))
    return Trace()


RULE = PlatformPodRestart()
