"""Why a node is unavailable."""

from collections.abc import Iterator
from datetime import timedelta

from ...base.selectors import selects
from ...base.text import listing
from ...model.findings import Command
from ..kinds.machine_configs import MACHINE_CONFIGS, MachineConfig
from ..kinds.nodes import BOOTSTRAPPER, REQUESTS, Node
from ..kinds.pods import Pod
from ..kinds.pools import POOLS, Pool, of_pool
from . import clues, pod_faults
from .inquiry import Inquiry
from .trace import Scene, Trace

LONGEST_REBOOT = timedelta(hours=1)
CONFIGS_SHOWN = 6
FIRST_OKD_WITHOUT_RUNC = (4, 20)
NETWORK_NAMESPACES = ("openshift-ovn-kubernetes", "openshift-sdn", "openshift-multus")
OTHER_NETWORKS = ("calico-node", "cilium", "antrea-agent", "nsx-node-agent", "aci-containers", "kuryr-cni")
NO_NETWORK = r"NetworkPluginNotReady|NetworkUnavailable|(?i:\bcni\b|multus|network sandbox|pod network)"
WORDS = {"Ready": "is not ready", "DiskPressure": "is short of disk space", "NetworkUnavailable": "has no network"}


def is_rebooting(inquiry: Inquiry, node: Node) -> bool:
    return node.is_updating and all(inquiry.age(fault.since) <= LONGEST_REBOOT for fault in node.faults)


def trace(inquiry: Inquiry, node: Node) -> Trace:
    """For a node that has faults."""
    fault = node.faults[0]
    evidence = [f"{node.name}: {line}" for found in node.faults for line in found.as_evidence()]
    is_silent = fault.type == "Ready" and not fault.is_false
    is_lost_in_update = is_silent and node.is_updating
    words = "has not come back from its reboot" if is_lost_in_update else WORDS[fault.type]
    remedy, look = (
        "Repair the node, or remove it from the cluster.",
        Command.oc("Start with", "describe node", node.name),
    )
    if is_silent:
        remedy = "The node's kubelet does not report."
        look = Command("Open the machine's console, and run", ["journalctl", "-b", "-u", "kubelet", "-u", "crio"])
    found = Trace(
        evidence,
        f"The node {node.name} {words}.",
        remedy,
        f"node {node.name}",
        (f"node_not_ready:{node.name}",),
        fault.since,
        is_rebooting(inquiry, node),
        [look],
    )
    scene = Scene("\n".join(evidence))
    if found.may_pass:
        return found
    if scene.find(NO_NETWORK):
        return found.explained_by(network_of(inquiry, node.name))
    leads = [*clues.in_scene(inquiry, scene), *(_certificates(inquiry, node) if is_silent else ())]
    return found.explained_by([*leads, _customisations(inquiry, node)] if is_lost_in_update else leads)


def _certificates(inquiry: Inquiry, node: Node) -> Iterator[Trace]:
    """A kubelet that has lost its certificate asks for another under the bootstrapper's name."""
    users, since = (BOOTSTRAPPER, f"system:node:{node.name}"), node.faults[0].since
    if names := [request.name for request in inquiry.look(REQUESTS) if request.user in users and request.since > since]:
        yield Trace(
            [
                "These certificate requests have waited for approval since the node stopped reporting: "
                f"{listing(names, 4)}."
            ],
            "A kubelet's certificate request waits for approval, and may come from this node.",
            "If the request comes from this machine, approve it.",
            commands=[Command.oc("To see the request's subject, run", "describe csr", names[-1])],
        )


def network_of(inquiry: Inquiry, node: str, but: Pod | None = None) -> list[Trace]:
    """The first of the node's network pods that is in trouble, if one is."""
    pods = [pod for pod in inquiry.pods_on(node) if pod != but and not pod.has_ended and _is_of_the_network(pod)]
    failing = [pod for pod in pods if pod_faults.is_in_trouble(inquiry, pod)]
    # Multus waits for the default network.
    failing.sort(key=lambda pod: (not pod_faults.fault_of(pod).is_definite, pod.namespace == "openshift-multus"))
    return [pod_faults.trace(inquiry, pod) for pod in failing[:1]]


def _is_of_the_network(pod: Pod) -> bool:
    kind, name = pod.workload
    return pod.namespace in NETWORK_NAMESPACES or (kind == "DaemonSet" and name.startswith(OTHER_NETWORKS))


def _customisations(inquiry: Inquiry, node: Node) -> Trace:
    """The node cannot be asked. What sets it apart from one that the release was tested on is its own configuration."""
    pools = [pool for pool in inquiry.look(POOLS) if of_pool([node], pool, inquiry.look(POOLS))]
    # Before that release, a pin is a fault of a later hop, and not the reason for this one.
    pins = _own_configs(inquiry, pools) if inquiry.snapshot.upgrade.start >= FIRST_OKD_WITHOUT_RUNC else []
    evidence = [f"The node was moving to the configuration {node.machine_config.get('desiredConfig')}."]
    return Trace(evidence, cured_by=tuple(f"runc_pinned:{pin.name}" for pin in pins)).then(suspects(inquiry, pools))


def _own_configs(inquiry: Inquiry, pools: list[Pool]) -> list[MachineConfig]:
    wanted = [pool.config_selector for pool in pools if pool.config_selector]
    return [c for c in inquiry.look(MACHINE_CONFIGS) if c.is_custom and any(selects(s, c.labels) for s in wanted)]


def suspects(inquiry: Inquiry, pools: list[Pool]) -> Trace:
    """The MachineConfigs of these pools that OpenShift does not ship, the newest first."""
    configs = sorted(_own_configs(inquiry, pools), key=lambda config: config.created, reverse=True)
    evidence = []
    for config in configs[:CONFIGS_SHOWN]:
        content = (
            listing([*config.settings, *config.units, *config.paths], 4)
            or "only fields that the collection does not inspect"
        )
        evidence.append(f"A possible cause is the custom MachineConfig {config.name}, which sets {content}.")
    if others := configs[CONFIGS_SHOWN:]:
        evidence.append(
            "These older custom MachineConfigs are possible causes too: "
            f"{listing((config.name for config in others), 30)}."
        )
    return Trace(evidence)
