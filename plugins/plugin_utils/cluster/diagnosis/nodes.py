"""Why a node is unavailable."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from ...base.selectors import selects
from ...base.text import listing
from ...model.findings import Command
from ..kinds.machine_configs import MACHINE_CONFIGS, MachineConfig
from ..kinds.nodes import BOOTSTRAPPER, NODES, REQUESTS, Node
from ..kinds.pods import Pod
from ..kinds.pools import POOLS, Pool, of_pool
from . import clues, lost_nodes, pod_faults
from .inquiry import Inquiry
from .trace import Scene, Trace, words_of

LONGEST_REBOOT = timedelta(hours=1)
CONFIGS_SHOWN = 6
FIRST_OKD_WITHOUT_RUNC = (4, 20)
NETWORK_NAMESPACES = ("openshift-ovn-kubernetes", "openshift-sdn", "openshift-multus")
OTHER_NETWORKS = ("calico-node", "cilium", "antrea-agent", "nsx-node-agent", "aci-containers", "kuryr-cni")
NO_NETWORK = r"NetworkPluginNotReady|NetworkUnavailable|(?i:\bcni\b|multus|network sandbox|pod network)"
WORDS = {"Ready": "is not ready", "DiskPressure": "is short of disk space", "NetworkUnavailable": "has no network"}
REPORTED_UNREADY = re.compile(
    r'node "([a-z0-9][a-z0-9.-]*)" not ready since [^"\n]{0,60}? because (.*?)(?=, node "|$)', re.M
)
MISSING_INSTANCES = re.compile(r"\b(\d{1,3}) of \d+ requested instances are unavailable")
SILENT = (
    "The node's kubelet does not report. Check that the machine is on and can reach the API server, and restart it "
    "if it hangs. A worker that is gone for good is removed by deleting its Machine, or else its Node."
)
READ_THE_KUBELET = Command(
    "To see why the kubelet is silent, run this at the machine's console",
    ["journalctl", "-b", "-u", "kubelet", "-u", "crio"],
)


def is_rebooting(inquiry: Inquiry, node: Node) -> bool:
    return node.is_updating and all(inquiry.age(fault.since) <= LONGEST_REBOOT for fault in node.faults)


def trace(inquiry: Inquiry, node: Node) -> Trace:
    """For a node that has faults."""
    fault = node.faults[0]
    evidence = [f"{node.name}: {line}" for found in node.faults for line in found.as_evidence()]
    found = Trace(
        evidence,
        f"The node {node.name} {WORDS[fault.type]}.",
        root=f"node {node.name}",
        cured_by=(f"node_not_ready:{node.name}",),
        since=fault.since,
        may_pass=is_rebooting(inquiry, node),
        decisive=evidence[0],
    )
    if found.may_pass:
        return replace(found, cause=f"The node {node.name} is rebooting.", remedy="Wait until the node is back.")
    if fault.type == "Ready" and not fault.is_false:
        return _silent(inquiry, node, found)
    scene = Scene("\n".join(evidence), node=node.name)
    failing = network_of(inquiry, node.name) if scene.find(NO_NETWORK) else []
    return found.explained_by(failing or clues.in_scene(inquiry, scene))


def _silent(inquiry: Inquiry, node: Node, found: Trace) -> Trace:
    if not lost_nodes.is_lost(node):
        return replace(found, remedy=SILENT, commands=[READ_THE_KUBELET]).explained_by(_certificates(inquiry, node))
    lost = lost_nodes.trace(inquiry, node, lambda other: not is_rebooting(inquiry, other))
    found = found.then(replace(lost, root=found.root, since=found.since, decisive=lost.decisive or found.decisive))
    return found.explained_by([*_certificates(inquiry, node), _customisations(inquiry, node)])


def findings_about(inquiry: Inquiry, node: Node) -> tuple[str, ...]:
    """As `cured_by`, for what waits for this node. Its pool's finding says why its turn does not end."""
    pools = [pool.name for pool in _pools_of(inquiry, node)]
    rules = ["pool_degraded"] * node.is_degraded + ["update_stuck"] * node.is_updating
    return (f"node_not_ready:{node.name}", *(f"{rule}:{pool}" for rule in rules for pool in pools))


def named_in(inquiry: Inquiry, said: list[str]) -> Iterator[Trace]:
    """The nodes that an operator's message is about."""
    words, text, nodes = words_of(said), "\n".join(said), inquiry.look(NODES)
    yield from (trace(inquiry, node) for node in nodes if node.faults and node.name in words)
    for name, why in dict(REPORTED_UNREADY.findall(text)).items():
        if not inquiry.node(name):
            yield _only_reported(inquiry, name, why, is_gone=bool(nodes))
    away = [node for node in nodes if _is_of_the_control_plane(node) and (node.is_cordoned or node.faults)]
    # The API servers have one pod on each control plane node, which fits on no other.
    if away and (missing := MISSING_INSTANCES.findall(text)) and max(map(int, missing)) <= len(away):
        yield Trace(
            [],
            f"The control plane node {away[0].name} cannot take its pod.",
            "Get the node back into service. The operator then recovers by itself.",
            f"node {away[0].name}",
            tuple(entry for node in away for entry in findings_about(inquiry, node)),
            may_pass=all(_is_in_its_turn(inquiry, node) for node in away),
        )


def _is_of_the_control_plane(node: Node) -> bool:
    return any(f"node-role.kubernetes.io/{role}" in node.labels for role in ("master", "control-plane"))


def _is_in_its_turn(inquiry: Inquiry, node: Node) -> bool:
    is_overdue = bool(node.cordoned_since) and inquiry.age(node.cordoned_since) > LONGEST_REBOOT
    return is_rebooting(inquiry, node) and not (node.is_degraded or is_overdue)


def _only_reported(inquiry: Inquiry, name: str, why: str, is_gone: bool) -> Trace:
    """The operators' word is all that there is of this node."""
    line = f"{name}: The operator reports the node as not ready, because {why}"
    found = Trace([line], f"The node {name} is not ready.", root=f"node {name}", decisive=line)
    found = found.explained_by(clues.in_scene(inquiry, Scene(line, node=name)))
    if not is_gone:
        return found
    gone = (
        "The cluster lists no node of that name. If you have removed the machine, finish Red Hat's procedure for "
        "replacing an unhealthy etcd member. Otherwise:"
    )
    return replace(found, remedy=f"{gone} {found.remedy or SILENT}")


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
            "If the request comes from this machine, approve it. If the subject has another name than the node, "
            "correct the machine's host name first.",
            commands=[
                Command.oc("To see the request's subject, run", "describe csr", names[-1]),
                Command.oc("To approve it, which cannot be undone, run", "adm certificate approve", names[-1]),
            ],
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
    pools = _pools_of(inquiry, node)
    # Before that release, a pin is a fault of a later hop, and not the reason for this one.
    pins = _own_configs(inquiry, pools) if inquiry.snapshot.upgrade.start >= FIRST_OKD_WITHOUT_RUNC else []
    return Trace(cured_by=tuple(f"runc_pinned:{pin.name}" for pin in pins)).then(suspects(inquiry, pools))


def _pools_of(inquiry: Inquiry, node: Node) -> list[Pool]:
    return [pool for pool in inquiry.look(POOLS) if of_pool([node], pool, inquiry.look(POOLS))]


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
