"""A node that did not come back from its reboot. It cannot be asked, so it is compared with those that did."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta

from ...base import releases
from ...base.objects import age
from ...base.text import count, listing
from ...base.versions import Upgrade
from ...model.findings import Command
from ..kinds.nodes import NODES, Node
from ..kinds.pools import POOLS, of_pool
from ..node_commands import NodeCommand
from .inquiry import Inquiry
from .trace import Trace

FORESEEN_BY = ("node_cpu_level", "node_okd_boot", "node_boot_loader", "node_selinux")
TRAITS_SHOWN, INSTALLED_APART = 5, timedelta(days=7)
# These only repeat the node's name or its pool.
IDLE_LABELS = ("kubernetes.io/hostname", "node-role.kubernetes.io/", "beta.kubernetes.io/", "failure-domain.beta.")
ROLL_BACK = ("rpm-ostree", "rollback", "--reboot")
CURE = (
    "Open the machine's console. If it does not boot, note the last error, reset it and choose the previous boot "
    "entry in the GRUB menu, which lasts for one boot. If it has a login prompt, check its addresses and its failed "
    "units. Back on the old system, the node is degraded until you have cured the cause and retried its update."
)
COMMANDS = [
    Command(
        "To see why the boot failed, run this at the console, with -b -1 in place of -b if you have rebooted since",
        ["journalctl", "-b", "-p", "warning"],
    ),
    *NodeCommand(
        "If the new system boots but cannot be repaired, to go back to the previous deployment",
        ROLL_BACK,
        "at_once",
        without_undo="is undone only by retrying the update",
    ).at_console(),
]


def is_lost(node: Node) -> bool:
    """Or it is still rebooting. One that fell silent during its drain was never rebooted."""
    return node.condition("Ready").status == "Unknown" and node.is_updating and not _is_awaiting_drain(node)


def _is_awaiting_drain(node: Node) -> bool:
    return "desiredDrain" in node.machine_config and node.is_being_drained


def trace(inquiry: Inquiry, node: Node, is_overdue: Callable[[Node], bool]) -> Trace:
    nodes, pools = inquiry.look(NODES), inquiry.look(POOLS)
    lost = [other for other in nodes if other is node or (is_lost(other) and is_overdue(other))]
    members = [(pool, of_pool(nodes, pool, pools)) for pool in pools]
    is_new_system = bool(inquiry.snapshot.upgrade.in_progress) or len({n.os_image for n in nodes} - {""}) > 1

    def has_come_back(other: Node, configuration: str, is_behind: bool) -> bool:
        is_done = other.machine_config.get("currentConfig") == configuration and not other.faults
        # A pool that is not rolling out has either finished, or has yet to be given the release.
        return is_done and (is_behind or other.os_image != node.os_image)

    back = {
        pool.name: [n for n in own if has_come_back(n, pool.configuration, pool.is_behind)] for pool, own in members
    }
    survivors = [other for own in back.values() for other in own]
    hit = [pool.name for pool, own in members if not {n.name for n in own}.isdisjoint(n.name for n in lost)]
    line = f"The node was moving to the configuration {node.machine_config.get('desiredConfig')}."
    into = " into the new operating system" * is_new_system
    cause = f"The node {node.name} has not come back from its reboot{into}."
    foreseen = tuple(f"{rule}:{node.name}" for rule in FORESEEN_BY)
    found = Trace([line], cause, CURE, commands=COMMANDS, cured_by=foreseen)
    if not hit:
        return found
    is_by_pool = not any(back[name] for name in hit)
    comparison = _some_lost(lost, survivors, is_by_pool) if survivors else _all_lost(lost, hit, is_new_system)
    comparison += _new_base(inquiry.snapshot.upgrade, node)
    return replace(found, evidence=[line, comparison], decisive=comparison)


def _new_base(upgrade: Upgrade, node: Node) -> str:
    """Each major release of the operating system drops old CPUs, drivers and ways to configure the network."""
    ends = (releases.facts(version.release) for version in (upgrade.version, upgrade.in_progress or upgrade.version))
    old, new = (facts.centos if upgrade.is_okd else facts.rhel for facts in ends)
    if new <= old:
        return ""
    level = releases.CPU_LEVELS.get(new) if node.architecture == "amd64" else None
    cpu = f", needs a CPU of the level x86-64-v{level}" if level else ""
    base = f"{'CentOS Stream' if upgrade.is_okd else 'RHEL'} {new}"
    return f" The nodes move to {base}, which has other drivers{cpu}, and may set up the network differently."


def _all_lost(lost: list[Node], pools: list[str], is_new_system: bool) -> str:
    if len(lost) == 1:
        return "It was the first node to reboot, so the fault may be one that every node has. Let no other node follow."
    first = "The first node of each pool is lost" if len(pools) == len(lost) else "Every node that rebooted is lost"
    suspect = "the new operating system with your network, disks or CPUs" if is_new_system else "a MachineConfig"
    return (
        f"{first} ({listing((node.name for node in lost), 4)}), and none has come back. So suspect what they share, "
        f"such as {suspect}, and let no other node follow."
    )


def _some_lost(lost: list[Node], survivors: list[Node], is_by_pool: bool) -> str:
    head = f"{count(len(survivors), 'node')} came back from the same rollout, and {len(lost)} did not."
    traits = [*["their pool, and so its MachineConfigs"] * is_by_pool, *_traits(lost, survivors)]
    if not traits:
        return f"{head} Nothing in their Node objects sets the lost ones apart, so suspect the machines themselves."
    return f"{head} What sets the lost ones apart: {'; '.join(traits[:TRAITS_SHOWN])}."


def _traits(lost: list[Node], survivors: list[Node]) -> Iterator[str]:
    """What all the lost nodes have and no survivor has, or the other way round."""
    newest, oldest = max(node.created for node in lost), min(node.created for node in survivors)
    if INSTALLED_APART < age(newest, oldest) < timedelta.max:
        yield f"they were installed earlier (by {newest[:10]}), and so have an older boot image and boot loader"
    for key in sorted({key for node in (*lost, *survivors) for key in node.labels if not key.startswith(IDLE_LABELS)}):
        ours, theirs = ({node.labels.get(key) for node in group} for group in (lost, survivors))
        if ours == {None} and None not in theirs:
            yield f"they lack the label {key}"
        elif len(ours) == 1 and ours.isdisjoint(theirs):
            yield f"they have the label {key}={lost[0].labels[key]}"
