"""Nodes whose insides have a fault."""

from lab import coreos
from lab.coreos import CoreOs

from .objects import ADVICE, STALL

INSPECTING = {"remediation_inspect_nodes": True}
TO_RHEL_9, TO_NEW_KEY = ["4.12.9", "4.13"], ["4.21.9", "4.22"]
OFF_FEDORA, TO_STREAM_10 = ["4.15.0-0.okd-2024-03-10-010116", "4.16"], ["4.19.0-okd-scos.19", "4.20"]
ON_FEDORA = {"kubelet": 28, "image": coreos.FEDORA}
OLD_LOADER = "grub2-efi-x64-1:2.02-142.el8.x86_64,shim-x64-15.6-1.el8.x86_64"


def cluster(*insides, **about):
    """The nodes n1, n2 and so on, each with its daemon's pod."""
    named = {f"n{number}": inside for number, inside in enumerate(insides, 1)}
    return {
        "api_nodes": [coreos.node_object(name, **about) for name in named],
        "pods": [coreos.daemon_pod(name) for name in named],
        "machineconfigs": [coreos.rendered()],
        "insides": {f"mcd-{name}": inside for name, inside in named.items()},
    }


def _case(effect, fault, near_miss, *versions, **about):
    faulty = cluster(CoreOs(**fault), **about)
    return effect, faulty, cluster(CoreOs(**near_miss), **about) | {"options": INSPECTING}, *versions


def layered(*names):
    return {"booted": {"packages": list(names), "requested-packages": list(names)}}


CASES = {
    "node_packages": _case(ADVICE, layered("htop"), layered("usbguard")),
    "node_disk_space": _case(STALL, {"boot_free": 80 * coreos.MB}, {"boot_free": 140 * coreos.MB}),
    "node_drift": _case(
        STALL, {"files": {coreos.CHRONY: ("edited", 0o644)}}, {"files": {"/etc/motd": ("edited", 0o644)}}
    ),
    "node_selinux": _case(ADVICE, {"selinux": "disabled"}, {"selinux": "permissive"}),
    "node_cpu_level": _case("4.12 to 4.13", {"cpu": coreos.V1}, {"cpu": coreos.V2}, TO_RHEL_9, kubelet=25),
    "node_boot_loader": _case(
        ADVICE,
        {"boot_loader": OLD_LOADER, "has_secure_boot": True},
        {"boot_loader": OLD_LOADER},
        TO_NEW_KEY,
        kubelet=34,
    ),
    "node_okd_boot": _case("4.15 to 4.16", {"ext4": "extent orphan_file"}, {}, OFF_FEDORA, **ON_FEDORA),
}
