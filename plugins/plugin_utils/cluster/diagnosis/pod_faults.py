"""Why one pod is not up, by its own status, its events and its log."""

from datetime import timedelta
from typing import NamedTuple

from ...base.excerpts import ERROR, FATAL, as_one_line
from ...base.redaction import without_environment
from ...base.text import count
from ...model.findings import Command
from ..kinds.pods import Container, Pod, is_for_platform_pods
from . import clues
from .inquiry import Inquiry
from .trace import Scene, Trace

TIME_TO_START = timedelta(minutes=10)
# A pod that a drain has just moved may crash once or twice, or wait for a node, before what it needs is there.
TIME_TO_SETTLE = timedelta(minutes=5)
EVENTS_SHOWN = 3
PULL_FAILURES = ("ImagePullBackOff", "ErrImagePull", "InvalidImageName", "ImageInspectError", "ErrImageNeverPull")
STARTING = ("", "ContainerCreating", "PodInitializing")
ON_TERMINATION = (
    "Repair the pod's storage, or the controller that handles its finalizer. A forced deletion can lose data."
)
OF_AN_APPLICATION = (
    "No cure is known for an application's own error. Have the pod's owner repair it, or roll its workload back to "
    "the last version that started."
)
BY_EVENT = {
    "FailedCreatePodSandBox": "cannot get a sandbox",
    "NetworkNotReady": "cannot get a sandbox",
    "FailedAttachVolume": "cannot attach a volume",
    "FailedMount": "cannot mount a volume",
}


class Fault(NamedTuple):
    words: str
    """They follow the pod's name."""
    is_definite: bool
    """It is a failure, and not only slowness."""
    container: Container | None = None
    has_output: bool = False


def since(pod: Pod) -> str:
    """A container with no probe is ready for a moment at each restart, so a long crash loop counts from the start."""
    changed = pod.condition("Ready").since or pod.created
    looping = (c for c in pod.containers if c.state and c.state.reason == "CrashLoopBackOff" and c.restarts > 7)
    flaps = any(container.last_state and container.last_state.started <= changed for container in looping)
    return pod.deleted or (pod.created if flaps else changed)


def is_in_trouble(inquiry: Inquiry, pod: Pod) -> bool:
    if pod.deleted:
        # That time is the end of its grace period.
        return inquiry.age(pod.deleted) > TIME_TO_START
    is_up = pod.is_ready and not any(map(_crashes, pod.containers))
    return not is_up and pod.phase != "Succeeded"


def is_starting(inquiry: Inquiry, pod: Pod) -> bool:
    if pod.deleted:
        return False
    if fault_of(pod).is_definite:
        # A Job that keeps failing always has a new pod.
        is_lasting = pod.workload[0] in ("Deployment", "StatefulSet", "DaemonSet") and not pod.has_ended
        return inquiry.excuses_new_pods and is_lasting and inquiry.age(pod.created) < TIME_TO_SETTLE
    return inquiry.age(since(pod)) < TIME_TO_START


def _crashes(container: Container) -> bool:
    state, last = container.state, container.last_state
    if container.is_ready or not state:
        return False
    has_failed = state.name == "terminated" and state.exit_code != 0
    return has_failed or state.reason == "CrashLoopBackOff" or bool(container.restarts > 2 and last and last.exit_code)


def fault_of(pod: Pod) -> Fault:
    if pod.deleted:
        return Fault("does not finish terminating", True)
    if pod.condition("PodScheduled").is_false:
        return Fault("cannot be scheduled", True)
    for waiting, reason in ((c, c.state.reason) for c in pod.containers if c.state and c.state.name == "waiting"):
        if reason in PULL_FAILURES:
            return Fault(f"cannot pull the image of its container {waiting.name}", True, waiting)
        if "Error" in reason:
            return Fault(f"cannot create its container {waiting.name}", True, waiting)
    if container := next(filter(_crashes, pod.containers), None):
        is_killed = "OOMKilled" in (state.reason for state in (container.state, container.last_state) if state)
        how = "runs out of memory" if is_killed else "keeps crashing" if container.restarts else "has failed"
        return Fault(f"{how} in its container {container.name}", True, container, has_output=True)
    if pod.phase == "Failed":
        return Fault("has failed", True)
    if container := next((c for c in pod.containers if not c.is_ready and c.state and c.state.name == "running"), None):
        how = "does not finish its init container" if container.is_init else "is not ready in its container"
        return Fault(f"{how} {container.name}", False, container, has_output=True)
    return Fault("is not ready" if pod.phase == "Running" else "is still being created", False)


def trace(inquiry: Inquiry, pod: Pod) -> Trace:
    fault, events = fault_of(pod), _events(inquiry, pod)
    if not fault.is_definite and (words := next(filter(None, map(BY_EVENT.get, events)), "")):
        fault = fault._replace(words=words)
    where = f" on {pod.node}" if pod.node else ""
    said = [*_status(pod, fault), *(f"Event {reason}: {text}" for reason, text in events.items())]
    look = ["describe pod", pod.name, "-n", pod.namespace]
    if (container := fault.container) and fault.has_output:
        previous = _crashes(container) and container.restarts > 0
        lines = (previous and inquiry.log(pod, container.name, previous)) or inquiry.log(pod, container.name)
        said += [f"Log of {container.name}: {line}" for line in lines if not any(line in other for other in said)]
        look = ["logs", pod.name, "-n", pod.namespace, "-c", container.name, *["--previous"] * previous]
    evidence = [f"The pod {pod.key}{where} {fault.words}{f', since {since(pod)}' if since(pod) else ''}.", *said]
    found = Trace(
        evidence,
        f"The pod {pod.key} {fault.words}.",
        root=f"pod {pod.key}",
        since=since(pod),
        may_pass=is_starting(inquiry, pod),
        decisive=_decisive(said),
    )
    scene = Scene("\n".join(evidence), (pod.namespace,), pod, container=container.name if container else "")
    found = found.explained_by(clues.in_scene(inquiry, scene))
    if found.may_pass:
        return found.with_cure_from(Trace(remedy="The pod is new. Give it ten minutes to start, and assess again."))
    return found.with_cure_from(found, _last_resort(pod, Command.oc("For details, run", *look)))


def _decisive(said: list[str]) -> str:
    """The container's own last word, or else what the kubelet or the scheduler says."""
    quoted = [line for line in said if line.startswith(("Log of", "The container's last output"))]
    reported = [
        line for line in said if line.startswith(("Event", "The scheduler", "The kubelet")) or "Error: " in line
    ]
    errors = [line for line in quoted if FATAL.search(line.partition(": ")[2])] or [*filter(ERROR.search, quoted)]
    return "".join(errors[-1:] or reported[:1] or quoted[-1:])


def _last_resort(pod: Pod, look: Command) -> Trace:
    """A platform's pod gets none, so that its diagnosis says that no cure is known."""
    if pod.deleted:
        return Trace(remedy=ON_TERMINATION, commands=[look])
    return Trace() if is_for_platform_pods(pod.namespace) else Trace(remedy=OF_AN_APPLICATION, commands=[look])


def _status(pod: Pod, fault: Fault) -> list[str]:
    lines = [f"The kubelet says: {pod.particulars.failure}"] if pod.particulars.failure else []
    if pod.deleted and pod.particulars.finalizers:
        lines.append(f"The pod waits for the finalizers {', '.join(pod.particulars.finalizers)}.")
    if (scheduled := pod.condition("PodScheduled")).is_false:
        lines.append(f"The scheduler says: {as_one_line(scheduled.message) or scheduled.reason}")
        if selector := ", ".join(f"{key}={value}" for key, value in pod.node_selector.items()):
            lines.append(f"The pod's node selector is {selector}.")
    if not (container := fault.container) or not (state := container.state):
        return lines
    if state.reason in PULL_FAILURES:
        lines.append(f"The image is {container.image}.")
    if state.name == "waiting" and state.reason not in (*STARTING, "CrashLoopBackOff"):
        lines.append(f"{state.reason}: {state.message}".removesuffix(": "))
    if ended := next((s for s in (state, container.last_state) if s and s.name == "terminated"), None):
        loop = " and is in CrashLoopBackOff" if state.reason == "CrashLoopBackOff" else ""
        ending = f"It last ended with exit code {ended.exit_code} ({ended.reason or 'no reason given'})"
        lines.append(f"The container has had {count(container.restarts, 'restart')}{loop}. {ending}.")
        lines += [f"The container's last output was: {ended.message}"] if ended.message else []
    return lines


def _events(inquiry: Inquiry, pod: Pod) -> dict[str, str]:
    """By reason. Of several, the longest message has the detail: the others only say that it is being retried."""
    own = [e for e in inquiry.events(pod.namespace) if (e.kind, e.name) == ("Pod", pod.name) and e.uid in ("", pod.uid)]
    is_told = pod.node or pod.condition("PodScheduled").message
    stale = {"BackOff", *["FailedScheduling"] * bool(is_told)}
    messages: dict[str, list[str]] = {}
    for event in (event for event in own if event.reason not in stale):
        messages.setdefault(event.reason, []).append(event.message)
    return {
        reason: without_environment(max(texts[:5], key=_detail), pod.particulars.environment)
        for reason, texts in list(messages.items())[:EVENTS_SHOWN]
    }


def _detail(message: str) -> tuple[bool, int]:
    return "timed out waiting for the condition" not in message, len(message)
