"""A node has too little room in /boot or /sysroot for a new operating system."""

import re
from collections.abc import Iterator

from ...cluster.inside import survey
from ...cluster.inside.facts import Inside, Space
from ...cluster.node_commands import NodeCommand
from ..toolkit import Snapshot, Upgrade
from ..views import Node
from .judging import Fault, OfInsides, is_before

MB, GB = 10**6, 10**9
# A kernel and its initramfs took 106 MB on 4.18. The metrics leave out 19 MB that only root may fill.
TOO_LITTLE_FOR_ANY_KERNEL, ENOUGH_FOR_MOST_KERNELS = 60 * MB, 120 * MB
SMALLER_KERNEL, LARGER_KERNEL = 0.9, 1.25
RESERVE = 0.03
"""The share of its file system that ostree refuses to fill."""
TOO_LITTLE_FOR_ANY_IMAGE, ENOUGH_FOR_MOST_IMAGES = GB // 2, 4 * GB
NO_ROOM_IN_BOOT = re.compile(r"(?is)Installing kernel.*No space left")
NO_ROOM_IN_SYSROOT = re.compile(r"min-free-space-(percent|size)")
UNPIN = "Unpin the old deployments and remove them."
UNTIL_REMOVED = "can be undone without --unpin until the deployment is removed"


class NodeDiskSpace(OfInsides):
    id = "node_disk_space"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/machine-config-operator/MachineConfigDaemonPivotError.md"
    effect = "stalls_update"
    impact = "The node cannot store its new operating system, so it is degraded and its pool stops."
    may_pass = True
    sources = (survey.needed_metrics, survey.daemon_reports, survey.finalizations)
    subject = "the room on the nodes' disks"

    def concerns(self, node: Node, upgrade: Upgrade) -> bool:
        """During its turn a node holds two operating systems."""
        return node.is_degraded or not node.is_updating

    def knows(self, inside: Inside, upgrade: Upgrade) -> bool:
        return bool(inside.facts.boot_space and inside.facts.sysroot_space)

    def faults(self, inside: Inside, snapshot: Snapshot) -> Iterator[Fault]:
        # A patch release need not bring a new kernel, or many new layers.
        is_new = is_before(inside.node, snapshot.upgrade.target.release, snapshot.upgrade)
        yield from _boot(inside, is_new)
        yield from _sysroot(inside, is_new)


def _boot(inside: Inside, is_new: bool) -> Iterator[Fault]:
    facts, blocks = inside.facts, False
    if space := facts.boot_space:
        kernel = facts.kernel_bytes
        if space.free >= (kernel * LARGER_KERNEL if kernel else ENOUGH_FOR_MOST_KERNELS):
            return
        is_full = space.free < (kernel * SMALLER_KERNEL if kernel else TOO_LITTLE_FOR_ANY_KERNEL)
        # A node that has failed in mid-update may already hold the new kernel.
        blocks = is_full and is_new and not (facts.has_spare_deployment or inside.node.is_updating)
        need = f"its present kernel takes {_size(kernel)}" if kernel else "a kernel takes about 100 MB"
        evidence = [inside.says("boot_space", f"{_free(inside, '/boot', space)}, and {need}")]
    elif not (evidence := _errors(inside, NO_ROOM_IN_BOOT)):
        return
    remedy = "Remove what was added to /boot by hand, and any deployment that is pinned."
    yield Fault(
        f"/boot has {'too little' if blocks else 'little'} room for a new kernel.",
        evidence,
        UNPIN if facts.pinned else remedy,
        "stalls_update" if blocks else "advice",
        look=() if facts.pinned else ("To see what fills it", "sh", "-c", "du -ah /boot | sort -h; rpm-ostree status"),
        cures=tuple(_cleanup(inside)),
    )


def _sysroot(inside: Inside, is_new: bool) -> Iterator[Fault]:
    blocks = False
    if space := inside.facts.sysroot_space:
        if (usable := space.free - RESERVE * space.size) >= ENOUGH_FOR_MOST_IMAGES:
            return
        blocks = usable <= 0 or (is_new and usable < TOO_LITTLE_FOR_ANY_IMAGE and not inside.node.is_updating)
        reserve = f"ostree leaves the last {_size(RESERVE * space.size)} alone"
        evidence = [inside.says("sysroot_space", f"{_free(inside, '/sysroot', space)}, and {reserve}")]
    elif not (evidence := _errors(inside, NO_ROOM_IN_SYSROOT)):
        return
    yield Fault(
        f"/sysroot has {'too little' if blocks else 'little'} room for a new operating system.",
        evidence,
        "Free some space, or give the node a larger disk. Unless /var is a file system of its own, it counts too.",
        "stalls_update" if blocks else "advice",
        look=("To see what fills it", "du", "-xh", "--max-depth=3", "--threshold=1G", "/var", "/sysroot/ostree"),
        cures=tuple(_cleanup(inside)),
    )


def _errors(inside: Inside, pattern: re.Pattern[str]) -> list[str]:
    """Where nothing has measured the room. It may have been freed since."""
    errors = {"finalize_error": inside.facts.finalize_error, "last_error": inside.facts.last_error}
    return [
        inside.says(fact, f"the last update of {inside.node.name} failed: {error.removesuffix('.')}")
        for fact, error in errors.items()
        if error and pattern.search(error)
    ]


def _cleanup(inside: Inside) -> Iterator[NodeCommand]:
    for index in map(str, inside.facts.pinned or ()):
        unpin = ("ostree", "admin", "pin", "--unpin", index)
        yield NodeCommand(f"To unpin the deployment {index}", unpin, "no", without_undo=UNTIL_REMOVED)
    if inside.facts.pinned or inside.facts.has_spare_deployment:
        yield NodeCommand("To remove the old deployments", ("rpm-ostree", "cleanup", "--rollback"), "no")


def _free(inside: Inside, mount: str, space: Space) -> str:
    return f"{mount} on {inside.node.name} has {_size(space.free)} free of {_size(space.size)}"


def _size(size: float) -> str:
    return f"{size / GB:.1f} GB" if size >= GB else f"{size / MB:.0f} MB"


RULE = NodeDiskSpace()
