"""An operator's condition that has outlived its fault, or that gives no reason."""

import json
import re
from dataclasses import replace

from ...base.conditions import Condition
from ...base.text import listing
from ...model.findings import Command
from ..kinds.cluster_operators import SETTINGS, Operator
from ..kinds.nodes import NODES
from ..kinds.pods import Pod
from .inquiry import Inquiry
from .known_errors import MUST_GATHER
from .trace import Trace, words_of

# Each line of the message starts with the type of one condition of the operator's own resource.
MEMBER = re.compile(r"^(\w+(?:Degraded|Available|Progressing)): ", re.MULTILINE)
PASSING_ERROR = re.compile(
    r"rpc error: code = (?:Unknown|Unavailable)|etcdserver: (?:request timed out|leader changed)|context canceled"
    r"|the object has been modified|http2: client connection lost|apiserver is shutting down|already exists"
    r"|(?:172\.30\.0\.1:443|api-int\.\S+:6443).{0,200}(?:connection re|EOF|TLS handshake timeout)"
)
SHORTAGE = re.compile(r"not making progress|not available|unavailable|rolling out|awaiting|replicas|(?i:waiting for)")
IF_IT_RETURNS = replace(
    MUST_GATHER, purpose="If the condition stays or comes back, open a support case with the data of"
)


def left_over(inquiry: Inquiry, operator: Operator, pod: Pod, conditions: list[Condition], scopes: list[str]) -> Trace:
    """`pod` is the operator's own. The trace is vague where nothing but its restart speaks for that."""
    text = "\n".join(condition.message for condition in conditions)
    workloads = inquiry.workloads(scopes)
    if not text.strip() or not pod.is_ready or any(workload.is_short for workload in workloads):
        return Trace()
    words = words_of([text])
    recovered = [f"the {w.title}" for w in workloads if w.name in words and w.wanted and SHORTAGE.search(text)]
    recovered += [f"the node {n.name}" for n in inquiry.look(NODES) if f'"{n.name}" not ready' in text and not n.faults]
    members = list(dict.fromkeys(MEMBER.findall(text)))
    if recovered:
        why = f"The message complains of {listing(recovered, 3)}, where all is ready now."
        return _stale(inquiry, operator, pod, members, why, restarts=True)
    if not members or not _is_no_longer_logged(inquiry, pod, text):
        return Trace()
    why = "The operator's workloads are healthy, and its log does not repeat the error."
    if all(PASSING_ERROR.search(line) for line in text.splitlines() if line.strip()):
        return _stale(inquiry, operator, pod, members, f"The error is that of a call that failed in passing. {why}")
    if all("" < condition.since < pod.created for condition in conditions):
        found = _stale(inquiry, operator, pod, members, f"The condition is older than the operator's pod. {why}")
        return replace(found, is_vague=True)
    return Trace()


def _is_no_longer_logged(inquiry: Inquiry, pod: Pod, message: str) -> bool:
    """A controller that still fails logs its error at each retry. A log that cannot be read shows nothing."""
    phrases = (
        max(re.findall(r"[A-Za-z][A-Za-z ]*", line.partition(": ")[2]), key=len, default="")
        for line in message.splitlines()
    )
    error = "|".join(re.escape(phrase.strip()) for phrase in phrases if phrase)
    container = own_container(pod)
    repeats, any_line = inquiry.log(pod, container, only=rf"^[EW]\d{{4}} .*(?:{error})"), inquiry.log(pod, container)
    return bool(any_line) and len(repeats) < 2


def own_container(pod: Pod) -> str:
    return next((c.name for c in pod.containers if "operator" in c.name), pod.containers[-1].name)


def _stale(
    inquiry: Inquiry, operator: Operator, pod: Pod, members: list[str], why: str, restarts: bool = False
) -> Trace:
    named = f"The condition {listing(members, 3)}".strip()
    cause = f"{named} seems to be left over from a fault that has passed."
    if not members or not (settings := SETTINGS.get(operator.name)):
        remedy = "Restart the operator, so that it works out its status anew."
        return Trace([why], cause, remedy, commands=[_restart(pod), IF_IT_RETURNS])
    name = f"{settings.label}/cluster"
    present = [condition.type for found in inquiry.look(settings) for condition in found.conditions]
    steps = [
        step
        for index in sorted((present.index(member) for member in members if member in present), reverse=True)
        for step in (
            {"op": "test", "path": f"/status/conditions/{index}/type", "value": present[index]},
            {"op": "remove", "path": f"/status/conditions/{index}"},
        )
    ]
    purpose = "If the condition stays, remove it with" if restarts else "To remove it, with oc 4.11 or later, run"
    how = ("patch", "--type=json", "-p", json.dumps(steps, separators=(",", ":"))) if steps else ("edit",)
    remove = Command.oc(purpose, how[0], name, "--subresource=status", *how[1:])
    remedy = (
        f"The ClusterOperator only repeats the status of {name}, where a condition never expires. Removing it "
        "there restarts nothing, and the operator sets it again if the fault is real."
    )
    return Trace([why], cause, remedy, commands=[*[_restart(pod)] * restarts, remove, IF_IT_RETURNS])


def without_reason(inquiry: Inquiry, operator: Operator, pod: Pod | None) -> Trace:
    """For an operator that is failing or late, and has no message. Its own resource may say more."""
    settings = SETTINGS.get(operator.name)
    own = [condition for found in (inquiry.look(settings) if settings else ()) for condition in found.conditions]
    bad = [
        c for c in own if (c.is_false if c.type.endswith("Available") else c.type.endswith("Degraded") and c.is_true)
    ]
    if settings and bad:
        return Trace([f"{settings.label}/cluster: {line}" for condition in bad[:3] for line in condition.as_evidence()])
    if not pod:
        return Trace([], "The operator gives no reason.")
    remedy = "None of its pods is failing, so it may have hung. Restart the operator, so that it reports anew."
    return Trace([], "The operator gives no reason.", remedy, commands=[_restart(pod), IF_IT_RETURNS])


def _restart(pod: Pod) -> Command:
    return Command.oc("To restart the operator, run", "delete pod", pod.name, "-n", pod.namespace)
