"""SELinux is turned off on a node."""

from collections.abc import Iterator

from ...cluster.inside import survey
from ...cluster.inside.facts import Inside
from ...cluster.node_commands import NodeCommand
from ..toolkit import Snapshot, Upgrade
from .judging import Fault, OfInsides, fedora_gate, leaves_fedora, may_leave_fedora

CONFIG = "/etc/selinux/config"
TO_PERMISSIVE = NodeCommand(
    "To make SELinux permissive",
    ("sed", "-i", "-E", "s/^ *SELINUX=.*/SELINUX=permissive/", CONFIG),
    "needed",
    ("sed", "-i", "-E", "s/^SELINUX=.*/SELINUX=disabled/", CONFIG),
)
# Files that were written meanwhile have no labels, so a node that enforced at once might not boot.
WITHOUT_ARGUMENT = NodeCommand(
    "To boot with SELinux permissive",
    ("rpm-ostree", "kargs", "--delete=selinux=0", "--append=enforcing=0"),
    "needed",
    ("rpm-ostree", "kargs", "--delete=enforcing=0", "--append=selinux=0"),
)


class NodeSelinux(OfInsides):
    id = "node_selinux"
    source = (
        "https://github.com/okd-project/okd-web/blob/main/docs/project/upgrade-notes/from-4-15/3-known-issues-4-16.md"
    )
    effect = "advice"
    can_block = True
    impact = "OpenShift is not tested without SELinux. The update to OKD 4.16 fails on a node that has it disabled."
    sources = (survey.labels, survey.command_lines, survey.kernel_logs)
    subject = "SELinux on the nodes"

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return not may_leave_fedora(upgrade)

    def knows(self, inside: Inside, upgrade: Upgrade) -> bool:
        return inside.facts.has_selinux is not None or inside.facts.selinux_config == "disabled"

    def faults(self, inside: Inside, snapshot: Snapshot) -> Iterator[Fault]:
        facts, upgrade = inside.facts, snapshot.upgrade
        is_configured_off = facts.selinux_config == "disabled"
        if not (is_configured_off or facts.has_selinux is False):
            return
        evidence = [inside.says("has_selinux", "the kernel runs without SELinux")] if facts.has_selinux is False else []
        if facts.has_selinux_0:
            evidence.append(inside.says("has_selinux_0", "the kernel has the argument selinux=0"))
        if is_configured_off:
            evidence.append(inside.says("selinux_config", f"{CONFIG} says disabled"))
        # Only the file is known to break that update, and without the argument nothing else turns SELinux off.
        is_by_file = is_configured_off or (facts.selinux_config is None and facts.has_selinux_0 is False)
        blocks = is_by_file and leaves_fedora(inside.node, upgrade)
        cures = (*[TO_PERMISSIVE] * is_by_file, *[WITHOUT_ARGUMENT] * bool(facts.has_selinux_0))
        yield Fault(
            "SELinux is turned off.",
            evidence,
            "If a MachineConfig turns it off, change that MachineConfig and run no command on the node. Files written "
            "meanwhile have no labels, so replace the node before you let SELinux enforce.",
            "stalls_update" if blocks else "advice",
            fedora_gate(upgrade) if blocks else None,
            cures=cures,
            then_reboot=bool(cures),
        )


RULE = NodeSelinux()
