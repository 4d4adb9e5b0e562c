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
from .. import node_commands
from ..kinds.budgets import BUDGETS, with_pods
from ..kinds.nodes import NODES, Node
from ..kinds.pods import Pod
from ..kinds.pools import POOLS, Pool, of_pool
from . import clues, contradictions, known_errors, nodes, pod_faults, workloads
from .contradictions import CONTROLLER, DAEMON, NAMESPACE, RESTART_CONTROLLER, restart_daemon
from .inquiry import Inquiry
from .trace import Scene, Trace, words_of

DEGRADED = ("RenderDegraded", "NodeDegraded", "Degraded")
# The machine config operator gives a drain an hour, and a reboot of bare metal can take half as long.
LONGEST_TURN, USUAL_TURN = timedelta(minutes=90), timedelta(minutes=30)
NODES_TRACED, HOLDS_TRACED = 3, 10
STATUS_LAG = timedelta(minutes=10)
EXIT_STATUS = re.compile(r"\W*exit status \d+\W*")
ERRORS = r"^E\d{4} |(?i:error|failed)"
BUDGET_RULES = ("pdb_blocks_drain", "drain_stalls")
DRAIN_RULES = (*BUDGET_RULES, "vm_blocks_drain", "webhook_unreachable")
UNEXPLAINED_DRAIN = (
    "A pod refuses its eviction, most often because of a PodDisruptionBudget. Loosen that budget, or scale its "
    "workload up. The drain is retried by itself, and the node then reboots."
)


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
        cause = f"The configuration of the pool {pool.name} cannot be rendered."
        found = Trace(render.as_evidence(), cause, root=f"pool {pool.name}", is_about_configuration=True)
        remedy = "Correct or remove the MachineConfig at fault. The pool then renders again, and may reboot its nodes."
        found = _with_clues(inquiry, found)
        return head.then(found.with_cure_from(found, Trace(remedy=remedy)))
    if degraded := [node for node in own if node.is_degraded]:
        return head.then(_of_degraded_nodes(inquiry, pool, degraded))
    if is_degraded(pool):
        return head.then(_by_conditions(inquiry, pool, own))
    if pool.is_paused:
        unpause = Command.oc(
            "To unpause it, which lets its nodes reboot, run",
            "patch machineconfigpool",
            pool.name,
            *("--type=merge", "-p", '{"spec":{"paused":false}}'),
        )
        found = Trace([], f"The pool {pool.name} is paused.", root=f"pool {pool.name}", commands=[unpause])
        return head.then(replace(found, cured_by=(f"pool_paused:{pool.name}",)))
    return head.then(_behind(inquiry, pool, own))


def _of_degraded_nodes(inquiry: Inquiry, pool: Pool, degraded: list[Node]) -> Trace:
    first, *others = (_degraded(inquiry, node, pool, _errors_of(node)) for node in degraded[:NODES_TRACED])
    rest = [line for node in degraded[NODES_TRACED:] for line in _errors_of(node)[-1:]]
    if others:
        also = f"Also degraded: {listing((node.name for node in degraded[1:]), 2)}."
        first = replace(first, cause=f"{first.cause} {also}")
    # It is one of another rule's faults only if every node's is.
    cured_by = first.cured_by if all(other.cured_by for other in others) else ()
    more = [*(line for other in others for line in other.evidence), *rest]
    return Trace(more).then(replace(first, cured_by=cured_by))


def _errors_of(node: Node) -> list[str]:
    """A failure to finish the new deployment at shutdown shows only as the wrong system after the reboot."""
    reason = node.machine_config.get("reason", "")
    at_shutdown = node.machine_config.get("ostree-finalize-staged-failure", "") if "osImageURL" in reason else ""
    lines = dict.fromkeys([*reason.splitlines(), *(line for line in at_shutdown.splitlines() if line not in reason)])
    said = [f"{node.name}: {line}" for line in lines if not EXIT_STATUS.fullmatch(line)]
    return said or [f"{node.name}: The node is {node.machine_config.get('state')}, and gives no reason."]


def _by_conditions(inquiry: Inquiry, pool: Pool, own: list[Node]) -> Trace:
    """A pool repeats its nodes' reasons, and can be ahead of their annotations."""
    conditions = [found for found in map(pool.condition, DEGRADED) if found.is_true]
    said = [line for found in conditions for line in found.as_evidence()]
    if node := next((node for node in own if node.name in words_of(said)), None):
        return _degraded(inquiry, node, pool, said)
    found = _with_clues(inquiry, Trace(said, cured_by=DRAIN_RULES if "failed to drain" in "".join(said) else ()))
    is_lasting = any(inquiry.age(condition.since) > STATUS_LAG for condition in conditions)
    return found.then(contradictions.of_pool(pool, own)) if is_lasting and not found.cause else found


def _with_clues(inquiry: Inquiry, found: Trace, node: str = "") -> Trace:
    return found.explained_by(clues.in_scene(inquiry, Scene("\n".join(found.evidence), node=node)))


def _behind(inquiry: Inquiry, pool: Pool, own: list[Node]) -> Trace:
    # Only the time of a cordon says when a node's turn began. Without one, all turns so far may have been slow.
    started = pool.condition("Updating").since
    is_late = bool(started) and inquiry.age(started) > LONGEST_TURN + USUAL_TURN * pool.updated_machines
    working = [node for node in own if node.is_updating]
    for node in working:
        if node.faults and not nodes.is_rebooting(inquiry, node):
            return nodes.trace(inquiry, node)
        if not node.faults and (inquiry.age(node.cordoned_since) > LONGEST_TURN if node.cordoned_since else is_late):
            return _overdue(inquiry, node, pool)
    if working:
        cause = f"The pool {pool.name} is updating {listing(n.name for n in working)}."
        return Trace([], cause, "Wait until the pool is done.", may_pass=True)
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
    idle = Trace(
        [],
        f"The pool {pool.name} does not start to update its next node.",
        "Nothing holds the pool back, so the machine config controller has probably hung.",
        f"pool {pool.name}",
        commands=[RESTART_CONTROLLER],
    )
    if not is_late:
        return replace(idle, may_pass=True)
    return _explained(idle.then(contradictions.of_pool(pool, own)), [_helper(inquiry, CONTROLLER, "", ERRORS)])


def _overdue(inquiry: Inquiry, node: Node, pool: Pool) -> Trace:
    noted = node.machine_config.get
    line = f"The node {node.name} is in the state {noted('state')}, on its way to {noted('desiredConfig')}."
    head = Trace([line + (f" The node has been cordoned since {node.cordoned_since}." if node.cordoned_since else "")])
    is_left_over = noted("state") == "Done" and node.has_arrived
    if node.is_cordoned and node.is_being_drained and not is_left_over:
        return head.then(_drain(inquiry, node))
    hung = Trace(
        [],
        f"The node {node.name} does not finish its update.",
        "The node's daemon reports no failure, so it or rpm-ostree has probably hung, as in a pull that never ends.",
        f"node {node.name}",
        commands=[
            node_commands.look("To see whether rpm-ostree is busy", node.name, "rpm-ostree", "status"),
            restart_daemon(node),
        ],
    )
    found = head.then(hung).then(contradictions.of_node(inquiry, node, pool))
    is_unanswered = noted("desiredDrain") is None or noted("desiredDrain") != noted("lastAppliedDrain")
    asked = [(DAEMON, node.name, ERRORS), *[(CONTROLLER, "", _errors_about(node))] * is_unanswered]
    return _explained(found, [_helper(inquiry, *whom) for whom in asked])


def _explained(found: Trace, leads: list[Trace]) -> Trace:
    """It keeps the time at which the cause began, which an operator's finding goes by."""
    return replace(found.explained_by(leads), since=next((lead.since for lead in leads if lead.cause), ""))


def _degraded(inquiry: Inquiry, node: Node, pool: Pool, said: list[str]) -> Trace:
    reason, root = "\n".join(said), f"node {node.name}"
    if re.search(r"failed to drain|error when evicting|drain exceeded timeout", reason):
        return Trace(said).then(_drain(inquiry, node, reason))
    if "not found" in reason and (missing := contradictions.missing_config(inquiry, node, pool)).cause:
        return Trace(said).then(missing)
    cause = f"The node {node.name} cannot apply its configuration."
    found = Trace(said, cause, root=root, decisive=known_errors.last_error(said))
    # Some releases leave the cause out of the reason. The log can have older errors too, so it comes second.
    if not any(known.cause for known in known_errors.certain(inquiry, Scene(reason, node=node.name))):
        logged = [line for line in _log(inquiry, DAEMON, node.name, ERRORS) if not _repeats(line, said)]
        found = replace(found, evidence=[*said, *logged])
    found = _with_clues(inquiry, found, node.name)
    # An error that is understood is no reason to suspect every MachineConfig.
    found = replace(found, is_about_configuration=found.cause == cause)
    return contradictions.with_superseded_config(found, node, pool)


def _repeats(line: str, said: list[str]) -> bool:
    return any(own.partition(": ")[2] in line for own in said)


def _errors_about(node: Node) -> str:
    return rf"{re.escape(node.name)}\b.*(?i:error|failed)"


def _pods(inquiry: Inquiry, name: str, node: str) -> list[Pod]:
    pods = (pod for pod in inquiry.pods([NAMESPACE]) if pod.name.startswith(name) and node in ("", pod.node))
    return [pod for pod in pods if not pod.has_ended]


def _log(inquiry: Inquiry, name: str, node: str, lines_wanted: str) -> list[str]:
    pods = _pods(inquiry, name, node)[:1]
    return [f"Log of {pod.name}: {line}" for pod in pods for line in inquiry.log(pod, name, only=lines_wanted)]


def _helper(inquiry: Inquiry, name: str, node: str, lines_wanted: str) -> Trace:
    """One of the operator's own pods: why it is down, or else what it says."""
    if (down := workloads.trace_pods(inquiry, _pods(inquiry, name, node), set())).cause and not down.may_pass:
        return down
    lines = _log(inquiry, name, node, lines_wanted)
    return Trace(lines).explained_by(clues.for_certain(inquiry, Scene("\n".join(lines), node=node)))


def _drain(inquiry: Inquiry, node: Node, reason: str = "") -> Trace:
    # A drain waits for a pod that has ended too, if a finalizer keeps it there.
    left = [pod for pod in inquiry.pods_on(node.name) if not pod.outlasts_drain and (pod.deleted or not pod.has_ended)]
    names = "|".join(re.escape(pod.name) for pod in left[:20])
    said = _helper(inquiry, CONTROLLER, "", _errors_about(node) + (f"|(?i:error).*(?:{names})" if left else ""))
    words = words_of([reason, *said.evidence])
    left.sort(key=lambda pod: pod.name not in words)
    evidence = [f"These pods are still on the node: {listing((pod.key for pod in left), 6)}."] if left else []
    found = Trace(evidence, f"The node {node.name} does not drain.", UNEXPLAINED_DRAIN, f"node {node.name}")
    rehearse = ("--ignore-daemonsets", "--delete-emptydir-data", "--force", "--dry-run=server", "--timeout=30s")
    asking = Command.oc(
        "To see which evictions are refused, without evicting anything, run", "adm drain", node.name, *rehearse
    )
    found = replace(found, commands=[asking])
    leads = [said, *clues.for_certain(inquiry, Scene(reason)), *islice(_holds(inquiry, left), HOLDS_TRACED)]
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
    return replace(found, cured_by=tuple(f"{rule}:{budget}" for rule in BUDGET_RULES), commands=[look], decisive=cause)
