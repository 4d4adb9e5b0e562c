"""Why a pool's nodes do not drain, reboot or take their configuration."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from ...base.selectors import Selector, selects
from ...base.text import listing
from ...model.findings import Command
from ...model.waivers import Waiver, waiver_of
from ..kinds.budgets import BUDGETS, with_pods
from ..kinds.nodes import NODES, Node
from ..kinds.pods import Pod
from ..kinds.pools import POOLS, Pool, of_pool
from . import clues, nodes, pod_faults, workloads
from .inquiry import Inquiry
from .trace import Scene, Trace, words_of

NAMESPACE = "openshift-machine-config-operator"
DAEMON, CONTROLLER = "machine-config-daemon", "machine-config-controller"
DEGRADED = ("RenderDegraded", "NodeDegraded", "Degraded")
# The machine config operator gives a drain an hour, and a reboot of bare metal can take half as long.
LONGEST_TURN, USUAL_TURN = timedelta(minutes=90), timedelta(minutes=30)
NODES_TRACED, HOLDS_TRACED = 3, 10
ERRORS = r"^E\d{4} |(?i:error|failed)"
BUDGET_RULES = ("pdb_blocks_drain", "drain_stalls")
DRAIN_RULES = (*BUDGET_RULES, "vm_blocks_drain", "webhook_unreachable")


def is_degraded(pool: Pool) -> bool:
    return bool(pool.degraded_machines) or any(pool.condition(kind).is_true for kind in DEGRADED)


def members(inquiry: Inquiry, pool: Pool) -> list[Node]:
    return of_pool(inquiry.look(NODES), pool, inquiry.look(POOLS))


def trace(inquiry: Inquiry, pool: Pool) -> Trace:
    """For a pool that is degraded or behind."""
    found = _trace(inquiry, pool)
    is_unexplained = found.is_about_configuration and not found.names_machine_config
    return found.then(nodes.suspects(inquiry, [pool])) if is_unexplained else found


def _trace(inquiry: Inquiry, pool: Pool) -> Trace:
    own = members(inquiry, pool)
    head = Trace([pool.progress] if pool.is_behind else [])
    if (render := pool.condition("RenderDegraded")).is_true:
        remedy = "Correct or remove the MachineConfig that the message names."
        cause = f"The configuration of the pool {pool.name} cannot be rendered."
        found = Trace(render.as_evidence(), cause, remedy, f"pool {pool.name}", is_about_configuration=True)
        return head.then(_with_clues(inquiry, found))
    if degraded := [node for node in own if node.is_degraded]:
        traces = [_degraded(inquiry, node, node.machine_config.get("reason", "")) for node in degraded[:NODES_TRACED]]
        rest = [f"{node.name}: {node.machine_config.get('reason', '')}" for node in degraded[NODES_TRACED:]]
        more = [*(line for other in traces[1:] for line in other.evidence), *rest]
        # It is one of another rule's faults only if every node's is.
        cured_by = traces[0].cured_by if all(other.cured_by for other in traces) else ()
        return head.then(replace(traces[0], cured_by=cured_by)).then(Trace(more))
    if is_degraded(pool):
        return head.then(_by_conditions(inquiry, pool, own))
    if pool.is_paused:
        cause = f"The pool {pool.name} is paused."
        return head.then(
            Trace([], cause, f"Unpause the pool {pool.name}.", f"pool {pool.name}", (f"pool_paused:{pool.name}",))
        )
    return head.then(_behind(inquiry, pool, own))


def _by_conditions(inquiry: Inquiry, pool: Pool, own: list[Node]) -> Trace:
    """A pool repeats its nodes' reasons, and can be ahead of their annotations."""
    said = [line for found in map(pool.condition, DEGRADED) if found.is_true for line in found.as_evidence()]
    if node := next((node for node in own if node.name in words_of(said)), None):
        return _degraded(inquiry, node, " ".join(said))
    return _with_clues(inquiry, Trace(said, cured_by=DRAIN_RULES if "failed to drain" in "".join(said) else ()))


def _with_clues(inquiry: Inquiry, found: Trace) -> Trace:
    return found.explained_by(clues.in_scene(inquiry, Scene("\n".join(found.evidence))))


def _behind(inquiry: Inquiry, pool: Pool, own: list[Node]) -> Trace:
    # Only the time of a cordon says when a node's turn began. Without one, all turns so far may have been slow.
    started = pool.condition("Updating").since
    is_late = bool(started) and inquiry.age(started) > LONGEST_TURN + USUAL_TURN * pool.updated_machines
    working = [node for node in own if node.is_updating]
    for node in working:
        if node.faults and not nodes.is_rebooting(inquiry, node):
            return nodes.trace(inquiry, node)
        if not node.faults and (inquiry.age(node.cordoned_since) > LONGEST_TURN if node.cordoned_since else is_late):
            return _overdue(inquiry, node)
    if working:
        return Trace([], f"The pool {pool.name} is updating {listing(n.name for n in working)}.", may_pass=True)
    if away := [node for node in own if node.faults or node.is_cordoned]:
        line = (
            "No node is being updated, because these nodes count against maxUnavailable: "
            f"{listing(n.name for n in away)}."
        )
        cured_by = tuple(f"node_not_ready:{node.name}" for node in away)
        found = Trace(
            [line], f"The pool {pool.name} waits for unavailable nodes.", "Repair or uncordon the unavailable nodes."
        )
        return replace(found, cured_by=cured_by, may_pass=not is_late)
    log = Command.oc("Read the machine config controller's log", "logs", f"deployment/{CONTROLLER}", "-n", NAMESPACE)
    idle = Trace(
        [], f"The pool {pool.name} does not start to update its next node.", root=f"pool {pool.name}", commands=[log]
    )
    return idle.then(_helper(inquiry, CONTROLLER, "", ERRORS)) if is_late else replace(idle, may_pass=True)


def _overdue(inquiry: Inquiry, node: Node) -> Trace:
    noted = node.machine_config.get
    line = f"The node {node.name} is in the state {noted('state')}, on its way to {noted('desiredConfig')}."
    cordon = f" The node has been cordoned since {node.cordoned_since}." if node.cordoned_since else ""
    is_drained = noted("desiredDrain") is not None and noted("desiredDrain") == noted("lastAppliedDrain")
    if node.is_cordoned and not is_drained and not noted("desiredDrain", "").startswith("uncordon"):
        return Trace([line + cordon]).then(_drain(inquiry, node))
    cause = f"The node {node.name} does not finish its update."
    found = Trace([line + cordon], cause, root=f"node {node.name}").with_cure_from(_read_daemon(node))
    found = found.then(_helper(inquiry, DAEMON, node.name, ERRORS))
    return found if is_drained else found.then(_helper(inquiry, CONTROLLER, "", _errors_about(node)))


def _degraded(inquiry: Inquiry, node: Node, reason: str) -> Trace:
    head = Trace([f"{node.name}: {reason}"])
    if re.search(r"failed to drain|error when evicting", reason):
        return head.then(_drain(inquiry, node, reason))
    if re.search(r"content mismatch|mode mismatch|could not stat file|state mismatch", reason):
        cause = f"The files on the node {node.name} have drifted from its configuration."
        remedy = (
            "Restore the changed file on the node. Or create /run/machine-config-daemon-force on the node, which "
            "rewrites the node's files and reboots the node."
        )
        return _with_clues(inquiry, replace(head, cause=cause, remedy=remedy, root=f"node {node.name}"))
    cause = f"The node {node.name} cannot apply its configuration."
    found = replace(head, cause=cause, root=f"node {node.name}", is_about_configuration=True)
    found = _with_clues(inquiry, found.with_cure_from(_read_daemon(node)))
    return found.then(Trace(_helper(inquiry, DAEMON, node.name, ERRORS).evidence))


def _read_daemon(node: Node) -> Trace:
    find = Command.oc(
        "To find that pod, run", "get pods", (), "-n", NAMESPACE, f"--field-selector=spec.nodeName={node.name}"
    )
    return Trace(remedy=f"Read the log of the node's {DAEMON} pod.", commands=[find])


def _errors_about(node: Node) -> str:
    return rf"{re.escape(node.name)}\b.*(?i:error|failed)"


def _helper(inquiry: Inquiry, name: str, node: str, lines_wanted: str) -> Trace:
    """One of the operator's own pods: why it is down, or else what it says."""
    pods = [pod for pod in inquiry.pods([NAMESPACE]) if pod.name.startswith(name) and node in ("", pod.node)]
    pods = [pod for pod in pods if not pod.has_ended]
    if (down := workloads.trace_pods(inquiry, pods, set())).cause and not down.may_pass:
        return down
    lines = [f"Log of {pod.name}: {line}" for pod in pods[:1] for line in inquiry.log(pod, name, only=lines_wanted)]
    return _with_clues(inquiry, Trace(lines))


def _drain(inquiry: Inquiry, node: Node, reason: str = "") -> Trace:
    # A drain waits for a pod that has ended too, if a finalizer keeps it there.
    left = [pod for pod in inquiry.pods_on(node.name) if not pod.outlasts_drain and (pod.deleted or not pod.has_ended)]
    names = "|".join(re.escape(pod.name) for pod in left[:20])
    said = _helper(inquiry, CONTROLLER, "", _errors_about(node) + (f"|(?i:error).*(?:{names})" if left else ""))
    words = words_of([reason, *said.evidence])
    left.sort(key=lambda pod: pod.name not in words)
    log = Command.oc(
        "Read the reason in the machine config controller's log", "logs", f"deployment/{CONTROLLER}", "-n", NAMESPACE
    )
    evidence = [f"These pods are still on the node: {listing((pod.key for pod in left), 6)}."] if left else []
    found = Trace(evidence, f"The node {node.name} does not drain.", root=f"node {node.name}", commands=[log])
    leads = [said, *clues.in_scene(inquiry, Scene(reason)), *islice(_holds(inquiry, left), HOLDS_TRACED)]
    migrating = (pod.namespace for pod in left if pod.workload[0] == "VirtualMachineInstance")
    found = found.explained_by([*leads, Trace(cured_by=tuple(f"vm_migration_quota:{name}" for name in migrating))])
    if any(lead.cause for lead in leads):
        return found
    # A virtual machine has no budget, and a webhook that refuses evictions leaves no mark on the pod.
    owners = ((pod.namespace, *pod.workload) for pod in left)
    machines = [f"vm_blocks_drain:{where}/{name}" for where, kind, name in owners if kind == "VirtualMachineInstance"]
    return replace(found, cured_by=(*found.cured_by, *machines, *(["webhook_unreachable"] if left else DRAIN_RULES)))


def _holds(inquiry: Inquiry, left: list[Pod]) -> Iterator[Trace]:
    ending = [pod for pod in left if pod.deleted and pod_faults.is_in_trouble(inquiry, pod)]
    yield from (pod_faults.trace(inquiry, pod) for pod in ending[:NODES_TRACED])
    budgets = inquiry.look(BUDGETS.only_in(pod.namespace for pod in left)) if left else []
    named = set()
    for pod in (pod for pod in left if not pod.deleted):
        own = [b for b in budgets if b.namespace == pod.namespace and b.selector is not None]
        own = [budget for budget in own if selects(budget.selector or (), pod.labels)]
        alone = [with_pods(budget, [pod], set()) for budget in own]
        for budget in (b for b in alone if (b.pods if len(own) > 1 else b.held) and b.key not in named):
            named.add(budget.key)
            yield _held_by(inquiry, pod, budget.key, budget.selector or ())


def _held_by(inquiry: Inquiry, pod: Pod, budget: str, selector: Selector) -> Trace:
    cause = f"The PodDisruptionBudget {budget} blocks the eviction of the pod {pod.name}."
    waivers = [waiver for waiver in Waiver.all_in(inquiry.snapshot.options) if not waiver.expired]
    if any(waiver_of(waivers, rule, budget) for rule in BUDGET_RULES):
        cause += " You have waived the finding about this budget, but a waiver does not let the pod go."
    remedy = "Repair or add a pod, so that the budget allows an eviction."
    look = Command.oc("To see the budget, run", "describe pdb", budget.partition("/")[2], "-n", pod.namespace)
    peers = [peer for peer in inquiry.pods([pod.namespace]) if selects(selector, peer.labels) and not peer.has_ended]
    unhealthy = workloads.trace_pods(inquiry, peers, set())
    found = Trace([cause, *unhealthy.evidence], f"{cause} {unhealthy.cause}".strip(), remedy, f"budget {budget}")
    return replace(found, cured_by=tuple(f"{rule}:{budget}" for rule in BUDGET_RULES), commands=[look])
