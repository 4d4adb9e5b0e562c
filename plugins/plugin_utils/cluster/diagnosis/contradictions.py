"""States of a node or a pool that contradict themselves. Nothing retries them, so they last until someone acts."""

from dataclasses import replace

from ...model.findings import Command
from ..kinds.common import MACHINE_CONFIG_GROUP
from ..kinds.machine_configs import MACHINE_CONFIGS
from ..kinds.nodes import Node
from ..kinds.pools import Pool
from ..node_commands import NodeCommand
from .inquiry import Inquiry
from .trace import Trace

NAMESPACE = "openshift-machine-config-operator"
DAEMON, CONTROLLER = "machine-config-daemon", "machine-config-controller"
ON_DISK = "/etc/machine-config-daemon/currentconfig"
FORCE = NodeCommand(
    "To make the daemon skip its checks and rewrite the node's files",
    ("touch", "/run/machine-config-daemon-force"),
    "at_once",
)
RESTART_CONTROLLER = Command.oc(
    "To restart the controller, after which the pools go on and reboot their nodes, run",
    "delete pod",
    (),
    *("-n", NAMESPACE, "-l", f"k8s-app={CONTROLLER}"),
)


def restart_daemon(node: Node) -> Command:
    where = ("-n", NAMESPACE, "-l", f"k8s-app={DAEMON}", f"--field-selector=spec.nodeName={node.name}")
    return Command.oc(
        "To restart the node's daemon, which then goes on and may reboot the node, run", "delete pod", (), *where
    )


def of_node(inquiry: Inquiry, node: Node, pool: Pool) -> Trace:
    """For a node whose turn is overdue. Empty if its annotations agree with each other."""
    keys = ("state", "currentConfig", "desiredConfig", "desiredDrain", "lastAppliedDrain")
    state, current, _, asked, done = (node.machine_config.get(key, "") for key in keys)
    shown = (*keys, "currentImage", "desiredImage")
    said = ", ".join(f"{key}={value}" for key in shown if (value := node.machine_config.get(key)))
    line = f"The annotations of {node.name} say {said}."

    def found(what: str, remedy: str, *commands: Command) -> Trace:
        cause = f"The state of the node {node.name} contradicts itself: {what}."
        return Trace([line], cause, remedy, f"node {node.name}", commands=list(commands), decisive=line)

    if (missing := missing_config(inquiry, node, pool)).cause:
        return missing
    if state == "Done" and node.has_arrived and asked.startswith("drain"):
        withdraw = _annotate("To withdraw it, which reboots nothing", node, "desiredDrain", f"uncordon-{current}")
        return found("its update is done, but it still asks to be drained", "The request is left over.", withdraw)
    if asked.startswith("uncordon") and asked != done:
        remedy = "The machine config controller has missed the request."
        return found("it has asked to be uncordoned, and nothing answers", remedy, RESTART_CONTROLLER)
    if state == "Working" and node.has_arrived:
        remedy = "The node's daemon was interrupted, and does not look again by itself."
        return found("it is Working, though it has the configuration that it should have", remedy, restart_daemon(node))
    if state == "Done" and not node.has_arrived:
        remedy = "The node's daemon has not noticed the new configuration."
        return found("it is Done, though it lacks the configuration that it should have", remedy, restart_daemon(node))
    return Trace()


def missing_config(inquiry: Inquiry, node: Node, pool: Pool) -> Trace:
    """The daemon needs the rendered MachineConfig that it comes from, and the one that it goes to."""
    names = {config.name for config in inquiry.look(MACHINE_CONFIGS)}
    lacking = {key: name for key in ("currentConfig", "desiredConfig") if (name := node.machine_config.get(key, ""))}
    lacking = {key: name for key, name in lacking.items() if name not in names}
    if not lacking or pool.configuration not in names:
        return Trace()
    name = next(iter(lacking.values()))
    line = f"The annotation {next(iter(lacking))} of {node.name} names {name}. The pool has {pool.configuration}."
    cause = f"The node {node.name} refers to the MachineConfig {name}, which does not exist."
    commands = [
        _annotate(f"To point {key} at the pool's configuration", node, key, pool.configuration) for key in lacking
    ]
    found = Trace([line], cause, root=f"MachineConfig {name}", names_machine_config=True, decisive=line)
    if "currentConfig" not in lacking:
        return replace(
            found, remedy="Give the node its pool's configuration. It then drains and reboots.", commands=commands
        )
    remedy = (
        f"The node keeps a copy of that MachineConfig in {ON_DISK}, which holds the pull secret. Recreate the "
        "MachineConfig from that copy, and the update goes on by itself. Only if the copy is gone too, use these "
        "commands, which leave files of the old configuration behind."
    )
    return replace(found, remedy=remedy, commands=[*commands, *FORCE.on(node.name)])


def with_superseded_config(found: Trace, node: Node, pool: Pool) -> Trace:
    """A degraded node takes up its pool's allowance, so the controller does not give it a corrected configuration."""
    current, desired = map(node.machine_config.get, ("currentConfig", "desiredConfig"))
    if not pool.configuration or desired in (current, pool.configuration):
        return found
    purpose = "If that corrects the fault, to give it to the node, which then reboots"
    stale = f"The node still tries {desired}, though its pool has moved on to {pool.configuration}."
    retarget = _annotate(f"The pool has a newer configuration. {purpose}", node, "desiredConfig", pool.configuration)
    return replace(found, cause=f"{found.cause} {stale}", commands=[*found.commands, retarget])


def of_pool(pool: Pool, own: list[Node]) -> Trace:
    """For a pool that has long been degraded or behind, with no node that is."""
    is_done = all(node.machine_config.get("currentConfig") == pool.configuration for node in own)
    if not own or any(node.is_updating or node.is_degraded or node.is_cordoned or node.faults for node in own):
        return Trace()
    if pool.degraded_machines or pool.condition("NodeDegraded").is_true:
        what = "it counts a degraded node, and none of its nodes is degraded"
    elif is_done and not any(node.is_layered for node in own):
        what = "it is not updated, though all its nodes have its configuration"
    else:
        return Trace()
    return Trace(
        [],
        f"The status of the pool {pool.name} contradicts its nodes: {what}.",
        "The machine config controller has stopped keeping the status up to date.",
        f"pool {pool.name}",
        commands=[RESTART_CONTROLLER],
    )


def _annotate(purpose: str, node: Node, key: str, value: str) -> Command:
    annotation = f"{MACHINE_CONFIG_GROUP}/{key}={value}"
    return Command.oc(f"{purpose}, run", "annotate node", node.name, "--overwrite", annotation)
