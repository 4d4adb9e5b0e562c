"""A node still has the boot loader that it was installed with, and that may not start the target's kernel."""

import re
from collections.abc import Iterator

from ...cluster.inside import survey
from ...cluster.inside.facts import Inside
from ...cluster.node_commands import NodeCommand
from ..toolkit import Json, Reads, Release, Snapshot, Upgrade, release_name
from ..views import Node
from .judging import Fault, OfInsides, is_before

NEW_ARM_KERNEL, NEW_SIGNING_KEY = (4, 19), (4, 22)
LAST_WITH_OLD_GRUB, LAST_WITH_OLD_SHIM = (4, 12), (4, 15)
"""Of the boot images."""
FIRST_NEW_GRUB, FIRST_NEW_SHIM = (2, 6), (15, 8)


def _meets(node: Node, release: Release, upgrade: Upgrade) -> bool:
    return release <= upgrade.target.release and is_before(node, release, upgrade)


def _meets_arm_kernel(node: Node, upgrade: Upgrade) -> bool:
    return node.architecture == "arm64" and _meets(node, NEW_ARM_KERNEL, upgrade)


def _meets_signing_key(node: Node, upgrade: Upgrade) -> bool:
    return node.architecture in ("amd64", "arm64") and _meets(node, NEW_SIGNING_KEY, upgrade)


def _is_old(inside: Inside, package: str, first_new: tuple[int, int], last_image: Release) -> bool | None:
    """By bootupd's record, or else by the image that the node was installed from. None if neither is known."""
    facts = inside.facts
    if version := re.search(rf"\b{package}[a-z0-9-]*?-(?:\d+:)?(\d+)(?:\.(\d+))?-", facts.boot_loader or ""):
        return (int(version[1]), int(version[2] or 0)) < first_new
    if facts.boot_image:
        return facts.born_in is not None and facts.born_in <= last_image
    # Only the images of 4.1 and 4.2 do not name their version.
    return None if facts.boot_image is None else True


def _has_old_grub(inside: Inside) -> bool | None:
    return _is_old(inside, "grub2-efi", FIRST_NEW_GRUB, LAST_WITH_OLD_GRUB)


def _has_old_shim(inside: Inside) -> bool | None:
    """It matters only under Secure Boot."""
    is_old, is_checked = _is_old(inside, "shim", FIRST_NEW_SHIM, LAST_WITH_OLD_SHIM), inside.facts.has_secure_boot
    return False if False in (is_old, is_checked) else is_old and is_checked


def _where_it_matters(source: survey.Source) -> survey.Source:
    """A log gives only the boot image. On x86-64 that is of no use while Secure Boot is not known to be on."""

    def narrowed(found: survey.Survey, wanting: list[Inside]) -> Reads:
        own = [i for i in wanting if i.facts.has_secure_boot or _meets_arm_kernel(i.node, found.snapshot.upgrade)]
        return source(found, own) if own else iter(())

    return narrowed


class NodeBootLoader(OfInsides):
    id = "node_boot_loader"
    source = "https://github.com/openshift/machine-config-operator/blob/release-4.22/pkg/daemon/bootupd.go"
    effect = "advice"
    product = "openshift"
    impact = "The cluster tries to update the boot loader itself. If that fails, the node does not come back."
    sources = (survey.kernel_logs, _where_it_matters(survey.daemon_logs), _where_it_matters(survey.earlier_logs))
    subject = "the nodes' boot loaders"

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return super().applies(upgrade, options) and upgrade.target.release >= NEW_ARM_KERNEL

    def concerns(self, node: Node, upgrade: Upgrade) -> bool:
        return _meets_arm_kernel(node, upgrade) or _meets_signing_key(node, upgrade)

    def knows(self, inside: Inside, upgrade: Upgrade) -> bool:
        return None not in _verdicts(inside, upgrade).values()

    def faults(self, inside: Inside, snapshot: Snapshot) -> Iterator[Fault]:
        facts = inside.facts
        for release in [release for release, is_old in _verdicts(inside, snapshot.upgrade).items() if is_old][:1]:
            evidence = [inside.says("has_secure_boot", "Secure Boot is on")] if release == NEW_SIGNING_KEY else []
            if facts.boot_loader:
                evidence.append(inside.says("boot_loader", f"the boot loader is {facts.boot_loader}"))
            else:
                image = f"RHCOS {facts.boot_image}" if facts.boot_image else "an image of 4.1 or 4.2"
                evidence.append(inside.says("boot_image", f"the node was installed from {image}"))
            # bootupd has to adopt a boot loader of which it has no record.
            update = ("bootupctl", "adopt-and-update" if facts.boot_loader == "" else "update")
            yield Fault(
                f"The boot loader may be too old for the kernel of {release_name(release)}.",
                evidence,
                f"Update the boot loader on the last release before {release_name(release)}, unless its status says "
                "that it is at the latest version. Have the machine's console at hand for the next boot.",
                look=("To see the status", "bootupctl", "status"),
                cures=(NodeCommand("To update the boot loader", update, "needed"),),
            )


def _verdicts(inside: Inside, upgrade: Upgrade) -> dict[Release, bool | None]:
    """By the release that needs a newer one: whether the boot loader is too old."""
    grub = {NEW_ARM_KERNEL: _has_old_grub(inside)} if _meets_arm_kernel(inside.node, upgrade) else {}
    return grub | ({NEW_SIGNING_KEY: _has_old_shim(inside)} if _meets_signing_key(inside.node, upgrade) else {})


RULE = NodeBootLoader()
