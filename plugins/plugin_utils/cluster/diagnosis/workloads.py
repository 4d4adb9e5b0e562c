"""From some namespaces, and a message about them, to the workload or the pod that is not coming up."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...base.objects import is_platform
from ...base.redaction import without_environment
from ...base.text import listing
from ...model.findings import Command
from ..kinds.nodes import NODES
from ..kinds.pods import PODS, Pod
from ..kinds.services import SERVICES
from ..kinds.workloads import WORKLOADS, Workload
from . import clues, nodes, pod_faults
from .inquiry import Inquiry
from .trace import Scene, Trace, likeliest, words_of

VERSION_NAMESPACE = "openshift-cluster-version"
MENTIONED = re.compile(r"\b(openshift-[a-z0-9-]+)/|(?:namespace |-n |\w\.)\W{0,2}(openshift-[a-z0-9-]+)")
SERVICE = re.compile(r"https?://([a-z0-9-]+)\.([a-z0-9-]+)\.svc\b")
OTHERS_SHOWN = 2
LASTING_OWNERS = ("Deployment", "DaemonSet", "StatefulSet", "Node")


def trace_pod(inquiry: Inquiry, pod: Pod) -> Trace:
    """The fault can be its node's, or that of the node's network."""
    node = inquiry.node(pod.node) if pod.node else None
    if node and node.faults:
        line = f"The pod {pod.key} {pod_faults.fault_of(pod).words}, and its node {node.name} is unavailable."
        own = pod_faults.trace(inquiry, pod) if node.condition("Ready").status != "Unknown" else Trace([line])
        return own.then(nodes.trace(inquiry, node))
    # A guard pod only probes the static pod on its node.
    guarded = (peer for peer in inquiry.pods([pod.namespace]) if peer.is_mirror and peer.node == pod.node)
    if _is_guard(pod) and (failing := [peer for peer in guarded if pod_faults.is_in_trouble(inquiry, peer)]):
        return Trace([f"The guard pod {pod.key} is not ready."]).then(pod_faults.trace(inquiry, failing[0]))
    found = pod_faults.trace(inquiry, pod)
    if found.leads_to not in ("", pod.namespace):
        failing = [peer for peer in inquiry.pods([found.leads_to]) if pod_faults.is_in_trouble(inquiry, peer)]
        return found.then(pod_faults.trace(inquiry, failing[0])) if failing else found
    scene = Scene("\n".join(found.evidence[1:]))
    if scene.find(nodes.NO_NETWORK) and pod.phase == "Pending":
        return found.then(next(iter(nodes.network_of(inquiry, pod.node, but=pod)), Trace()))
    if scene.find(r"were unschedulable|node\.kubernetes\.io/(?:unschedulable|unreachable|not-ready|disk-pressure)"):
        return _short_of_nodes(inquiry, found, pod)
    return found


def _is_guard(pod: Pod) -> bool:
    return "-guard-" in pod.name and not pod.is_mirror


def _short_of_nodes(inquiry: Inquiry, found: Trace, pod: Pod) -> Trace:
    constraints = pod.particulars.needs.constraints
    fitting = [node for node in inquiry.look(NODES) if constraints.selects(node.name, node.labels)]
    if not (away := [node for node in fitting if node.is_cordoned or node.faults]):
        return found
    return replace(
        found,
        evidence=[
            *found.evidence,
            f"Of the nodes that the pod may use, {listing(n.name for n in away)} cannot take pods.",
        ],
        cured_by=(*found.cured_by, *(entry for node in away for entry in nodes.findings_about(inquiry, node))),
        may_pass=all(nodes.is_rebooting(inquiry, node) and not node.is_degraded for node in away)
        and inquiry.age(found.since) < nodes.LONGEST_REBOOT,
    )


def trace_pods(inquiry: Inquiry, pods: list[Pod], words: set[str]) -> Trace:
    """The likeliest of those that are in trouble, after a line for some others. `words` are the message's."""
    failing = [pod for pod in pods if pod_faults.is_in_trouble(inquiry, pod)]

    def rank(pod: Pod) -> tuple[object, ...]:
        is_vague = not pod_faults.fault_of(pod).is_definite
        is_bare = pod.workload[0] not in LASTING_OWNERS
        named = (pod.name not in words, pod.workload[1] not in words)
        return pod_faults.is_starting(inquiry, pod), _is_guard(pod), *named, is_vague, is_bare, pod_faults.since(pod)

    by_workload: dict[tuple[str, ...], list[Pod]] = {}
    for pod in sorted(failing, key=rank):
        by_workload.setdefault((pod.namespace, *pod.workload), []).append(pod)
    if not by_workload:
        return Trace()
    (first, *siblings), *others = by_workload.values()
    lines = [f"In addition, the pod {pod.key} {pod_faults.fault_of(pod).words}." for pod, *_ in others[:OTHERS_SHOWN]]
    if siblings:
        lines.insert(0, f"These pods of the same workload are not up either: {listing((p.name for p in siblings), 4)}.")
    found = trace_pod(inquiry, first)
    return replace(found, evidence=[*found.evidence, *lines])


def trace(inquiry: Inquiry, namespaces: list[str], said: list[str], operator: str = "version") -> Trace:
    """`said` is what an operator says of them. What it names counts for more than what else is amiss there."""
    words = words_of(said)
    mentioned = MENTIONED.findall(" ".join(said))
    scopes = tuple(dict.fromkeys([*namespaces, *map("".join, mentioned)]))
    pods = inquiry.pods(scopes)
    pods = [pod for pod in pods if not pod.has_ended or _is_last_attempt(pod, pods, words)]
    hinted = Trace().explained_by(clues.for_certain(inquiry, Scene("\n".join(said), scopes, operator=operator)))
    held = [(w.name in words, found) for w in inquiry.workloads(scopes) for found in held_back(inquiry, w)]
    unnamed = trace_pods(inquiry, [pod for pod in pods if pod.namespace in namespaces], words)
    leads = [
        trace_pods(inquiry, [pod for pod in pods if {pod.name, pod.workload[1]} & words], words),
        *(found for is_named, found in held if is_named),
        *nodes.named_in(inquiry, said),
        hinted,
        *(found for _, found in held),
        *_refused_job(inquiry, namespaces),
        unnamed,
    ]
    if (best := likeliest(leads)) is hinted or not best.cause:
        # The message may be wrong about the cause, so a pod that fails there is not left out.
        found = hinted.then(Trace([] if unnamed.may_pass else unnamed.evidence))
    else:
        found = Trace(hinted.evidence, cured_by=hinted.cured_by).then(best).with_cure_from(best, hinted)
    return _behind_service(inquiry, found, [*said, *found.evidence], namespaces)


def _behind_service(inquiry: Inquiry, found: Trace, lines: list[str], searched: list[str]) -> Trace:
    """A call to a Service, such as a webhook's, fails because of the pods behind it."""
    calls = (call for call in SERVICE.findall(" ".join(lines)) if call[1] not in (*searched, "default"))
    if not (call := next(calls, None)):
        return found
    if not (link := behind(inquiry, call[1], call[0])).cause or link.may_pass:
        return found
    if not found.cause:
        return found.then(link)
    if not found.root.startswith("webhook ") or "cannot be called" not in found.cause:
        return found.then(Trace(link.evidence))
    # The repair comes first, and the way round the webhook after it.
    repair = replace(link, commands=[*link.commands, *found.commands]) if link.has_cure else found
    return replace(found.explained_by([link]), root=found.root).with_cure_from(repair)


def behind(inquiry: Inquiry, namespace: str, name: str) -> Trace:
    """Why nothing answers at a Service. Without the Service's selector, a workload of a like name stands in."""
    services, key = SERVICES.only_in([namespace]), f"{namespace}/{name}"
    service = next((found for found in inquiry.look(services) if found.name == name), None)
    selector = service.selector if service else {}

    def serves(labels: dict[str, str], workload: str) -> bool:
        return (
            selector.items() <= labels.items() if selector else name.startswith(workload) or workload.startswith(name)
        )

    pods = [pod for pod in inquiry.pods([namespace]) if not pod.has_ended and serves(pod.labels, pod.workload[1])]
    owners = [workload for workload in inquiry.workloads([namespace]) if serves(workload.pod_labels, workload.name)]
    stopped = (
        _scaled_to_zero(workload)
        for workload in owners
        if not (workload.wanted or pods or workload.kind == "DaemonSet")
    )
    refused = (found for workload in owners for found in held_back(inquiry, workload))
    if (found := likeliest([trace_pods(inquiry, pods, set()), *refused, *stopped, Trace()])).cause:
        return Trace([f"The Service {key} leads to {listing(w.title for w in owners) or 'a failing pod'}."]).then(found)
    is_known = service and all(inquiry.has_all_of(kind.only_in([namespace])) for kind in WORKLOADS)
    if selector and is_known and inquiry.has_all_of(PODS.only_in([namespace])) and not pods and not owners:
        remedy = (
            "Deploy the product's server again, or correct the Service's selector. If the product was uninstalled on "
            "purpose, delete the webhook configuration or the APIService that it has left behind."
        )
        return Trace([], f"No pod and no workload matches the selector of the Service {key}.", remedy, f"Service {key}")
    return Trace()


def _scaled_to_zero(workload: Workload) -> Trace:
    where = (f"scale {workload.kind.lower()}", workload.name, "-n", workload.namespace)
    start = Command.oc("To start it again, run", *where, "--replicas=1")
    return Trace([], f"The {workload.title} is scaled to zero.", root=workload.title, commands=[start])


def _is_last_attempt(pod: Pod, pods: list[Pod], words: set[str]) -> bool:
    """Failed pods lie about for months. One counts while nothing of its kind has come after it."""
    stem = pod.name.partition("-")[0]
    kin = (other for other in pods if other.namespace == pod.namespace and other.name.startswith(f"{stem}-"))
    is_relevant = stem in ("installer", "version") or pod.workload[1].rstrip("0123456789").rstrip("-") in words
    return pod.name in words or (is_relevant and all(other.created <= pod.created for other in kin))


def held_back(inquiry: Inquiry, workload: Workload) -> Iterator[Trace]:
    """Where there is no pod to ask."""
    where = (workload.kind.lower(), workload.name, "-n", workload.namespace)
    if workload.is_paused:
        resume = Command.oc("Resume the rollout", f"rollout resume {where[0]}", *where[1:])
        yield Trace([], f"The {workload.title} is paused.", faulty=(workload.title,), commands=[resume])
    elif not workload.wanted and workload.name.endswith("-operator") and is_platform(workload.namespace):
        yield _scaled_to_zero(workload)
    elif workload.is_short and (message := _refusal_of(inquiry, workload)):
        counts = f"The {workload.title} has {workload.ready} of {workload.wanted} pods ready."
        found = _refusal(inquiry, workload.title, where, without_environment(message, workload.environment))
        yield replace(found, evidence=[counts, *found.evidence], since=workload.condition("ReplicaFailure").since)


def _refusal_of(inquiry: Inquiry, workload: Workload) -> str:
    if (failure := workload.condition("ReplicaFailure")).is_true:
        return " ".join(failure.as_evidence())
    # An event outlives its cause. A pod that was made since shows that the cause has gone.
    own = (pod for pod in inquiry.pods([workload.namespace]) if pod.workload == (workload.kind, workload.name))
    newest = max((pod.created for pod in own), default="")
    for event in inquiry.events(workload.namespace) if workload.updated < workload.wanted else ():
        name = event.name.rpartition("-")[0] if event.kind == "ReplicaSet" else event.name
        if (event.reason, name) == ("FailedCreate", workload.name) and event.time > newest:
            return event.message
    return ""


def _refused_job(inquiry: Inquiry, namespaces: list[str]) -> Iterator[Trace]:
    """Older releases fetch the next one with a Job."""
    events = inquiry.events(VERSION_NAMESPACE) if VERSION_NAMESPACE in namespaces else ()
    if event := next((event for event in events if (event.kind, event.reason) == ("Job", "FailedCreate")), None):
        where = ("job", event.name, "-n", VERSION_NAMESPACE)
        yield _refusal(inquiry, f"Job {VERSION_NAMESPACE}/{event.name}", where, event.message)


def _refusal(inquiry: Inquiry, title: str, where: tuple[str, ...], message: str) -> Trace:
    cured_by = (f"daemonset_pods:{where[-1]}/{where[1]}",) if where[0] == "daemonset" else ()
    cause = f"The {title} cannot create its pods."
    line = f"The new pods of the {title} are refused: {message}"
    found = Trace([line], cause, root=title, cured_by=cured_by, decisive=line)
    return found.explained_by(clues.in_scene(inquiry, Scene(line, where[-1:])))
