"""Packages were layered or overridden on a node by hand."""

import re
from collections.abc import Iterator

from ...cluster.inside import survey
from ...cluster.inside.facts import Inside, Package
from ...cluster.node_commands import NodeCommand
from ..toolkit import Json, Reads, Resource, Snapshot, Upgrade, dig, listing
from ..views import MACHINE_CONFIG_GROUP
from .judging import Fault, OfInsides, fedora_gate, leaves_fedora, may_leave_fedora

# What the machine config operator installs for the extensions of any release.
OF_EXTENSIONS = re.compile(
    r"usbguard|krb5-workstation|libkadm5|kernel-(devel|headers)|kata-containers|crun-wasm|sysstat"
    r"|(NetworkManager-)?libreswan|openvswitch[\d.]*-ipsec|pacemaker|pcs|fence-agents-all"
)
OTHER_KERNEL = re.compile(r"kernel-(rt|64k)-[\w-]+")
USUAL_KERNEL = re.compile(r"kernel(-core|-modules(-core|-extra)?)?")
# Before its image had them, OKD layered these itself.
OF_OKD = re.compile(r"NetworkManager-ovs|open-vm-tools|qemu-guest-agent|cri-o|cri-tools|glusterfs(-fuse)?|netcat")
LAST_OKD_TO_LAYER = (4, 11)
WORDS = {
    "layered": "layered",
    "local": "installed from RPM files",
    "inactive": "still requested, although the image has them",
    "removed": "removed from the image",
    "replaced": "replaced",
}
NEEDS_THE_FILES = "can be undone only with the same RPMs"


def _extensions(config: Json) -> list[str]:
    return [str(name) for name in dig(config, "spec", "extensions", default=())]


# The selector leaves out the rendered ones, which are large and follow from the others.
EXTENSIONS = Resource(
    "machineconfigs",
    (f"/apis/{MACHINE_CONFIG_GROUP}/v1/machineconfigs",),
    selector=f"{MACHINE_CONFIG_GROUP}/role",
    optional=True,
    keep=_extensions,
)


class NodePackages(OfInsides):
    id = "node_packages"
    source = "https://github.com/openshift/machine-config-operator/blob/main/docs/FAQ.md"
    effect = "advice"
    can_block = True
    impact = "rpm-ostree applies them again to the new image. If it cannot, the node is degraded and its pool stops."
    resources = (*survey.RESOURCES, EXTENSIONS)
    sources = (survey.metrics, survey.daemon_logs)
    subject = "the nodes' packages"

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return not may_leave_fedora(upgrade)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from [EXTENSIONS] if snapshot.upgrade.is_okd else ()
        yield from super().reads(snapshot)

    def knows(self, inside: Inside, upgrade: Upgrade) -> bool:
        return bool(inside.facts.has_every_request)

    def faults(self, inside: Inside, snapshot: Snapshot) -> Iterator[Fault]:
        if not (packages := sorted(set(_by_hand(inside, snapshot)))):
            return
        by_kind = {kind: [package.request for package in packages if package.kind == kind] for kind in WORDS}
        evidence = [
            inside.says("packages", f"these packages are {WORDS[kind]}: {listing(requests, 20)}")
            for kind, requests in by_kind.items()
            if requests
        ]
        remedy = "Take these changes back before the update. To keep a package, build it into a layered image."
        # Whether a package resolves against another image is known only for the move from Fedora.
        blocks = leaves_fedora(inside.node, snapshot.upgrade) and bool(by_kind["layered"])
        if blocks:
            evidence.insert(
                0, "CentOS Stream CoreOS has none of Fedora's repositories, so rpm-ostree finds no package."
            )
        yield Fault(
            f"Packages were layered or overridden by hand: {listing(dict.fromkeys(p.name for p in packages), 4)}.",
            evidence,
            remedy,
            "stalls_update" if blocks else "advice",
            fedora_gate(snapshot.upgrade) if blocks else None,
            cures=tuple(_cures(by_kind)),
            then_reboot=True,
        )


def _by_hand(inside: Inside, snapshot: Snapshot) -> Iterator[Package]:
    packages, upgrade = inside.facts.packages or (), snapshot.upgrade
    has_other_kernel = any(OTHER_KERNEL.fullmatch(package.name) for package in packages)
    # On Fedora CoreOS an extension is any package's name.
    is_fedora = bool(packages) and upgrade.is_okd and inside.node.os_image.startswith("Fedora")
    extensions = {name for names in snapshot.items(EXTENSIONS) for name in names} if is_fedora else set()
    for package in packages:
        name = package.name
        if package.kind in ("removed", "replaced"):
            is_managed = package.kind == "removed" and has_other_kernel and bool(USUAL_KERNEL.fullmatch(name))
        else:
            is_okds = is_fedora and upgrade.version.release <= LAST_OKD_TO_LAYER and bool(OF_OKD.fullmatch(name))
            is_managed = is_okds or name in extensions or any(p.fullmatch(name) for p in (OF_EXTENSIONS, OTHER_KERNEL))
        if not is_managed:
            yield package


def _cures(by_kind: dict[str, list[str]]) -> Iterator[NodeCommand]:
    """Each package is named, since `rpm-ostree reset` would take the extensions too."""
    if added := (*by_kind["layered"], *by_kind["inactive"], *by_kind["local"]):
        undo = () if by_kind["local"] else ("rpm-ostree", "install", "--allow-inactive", *added)
        yield NodeCommand(
            "To remove the packages", ("rpm-ostree", "uninstall", *added), "needed", undo, NEEDS_THE_FILES
        )
    if overridden := (*by_kind["removed"], *by_kind["replaced"]):
        undo = () if by_kind["replaced"] else ("rpm-ostree", "override", "remove", *overridden)
        reset = ("rpm-ostree", "override", "reset", *overridden)
        yield NodeCommand("To go back to the image's own packages", reset, "needed", undo, NEEDS_THE_FILES)


RULE = NodePackages()
