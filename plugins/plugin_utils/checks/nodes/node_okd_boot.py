"""A node of Fedora CoreOS has Secure Boot on, or an ext4 file system with orphan_file, so OKD 4.16 cannot boot it."""

from collections.abc import Iterator

from ...cluster.inside import survey
from ...cluster.inside.facts import Inside
from ...cluster.node_commands import NodeCommand
from ..toolkit import Json, Snapshot, Upgrade, listing
from ..views import Node
from .judging import Fault, OfInsides, fedora_gate, leaves_fedora, may_leave_fedora


class NodeOkdBoot(OfInsides):
    id = "node_okd_boot"
    source = "https://github.com/okd-project/okd-web/blob/main/docs/project/upgrade-notes/from-4-15/2-fcos-to-scos-migration.md"
    effect = "stalls_update"
    product = "okd"
    impact = "The node does not boot CentOS Stream CoreOS, so it is lost and its pool stops."
    sources = (survey.kernel_logs,)
    subject = "the nodes' firmware and file systems"

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return super().applies(upgrade, options) and may_leave_fedora(upgrade)

    def concerns(self, node: Node, upgrade: Upgrade) -> bool:
        return leaves_fedora(node, upgrade)

    def knows(self, inside: Inside, upgrade: Upgrade) -> bool:
        return None not in (inside.facts.has_secure_boot, inside.facts.orphan_files)

    def faults(self, inside: Inside, snapshot: Snapshot) -> Iterator[Fault]:
        gate = fedora_gate(snapshot.upgrade)
        if inside.facts.has_secure_boot:
            yield Fault(
                "Secure Boot is on, and firmware does not trust the boot loader of CentOS Stream 9.",
                [inside.says("has_secure_boot", "the firmware has Secure Boot enabled")],
                "Drain the node, power it off, turn Secure Boot off in its firmware or hypervisor, and start it again. "
                "A disk whose key is bound to the TPM's Secure Boot state then no longer unlocks.",
                effect="stalls_update",
                gate=gate,
            )
        if found := inside.facts.orphan_files:
            yield Fault(
                f"CentOS Stream 9 cannot check the ext4 file system of {listing(place for _, place in found)}.",
                [inside.says("orphan_files", f"{device} on {place} has orphan_file") for device, place in found],
                "Clear the feature while the file system is unmounted. For that, drain the node and boot it with the "
                "kernel argument rd.break. Check the device's name there, since it can change with a boot.",
                effect="stalls_update",
                gate=gate,
                cures=tuple(_without_the_feature(device) for device, _ in found),
                at_console=True,
            )


def _without_the_feature(device: str) -> NodeCommand:
    clear, restore = (("tune2fs", "-O", feature, device) for feature in ("^orphan_file", "orphan_file"))
    return NodeCommand(f"To clear it on {device}", clear, "needed", restore)


RULE = NodeOkdBoot()
