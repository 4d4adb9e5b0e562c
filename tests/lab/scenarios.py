"""The clusters of the molecule scenarios."""

from . import daemonsets, faults, operators
from .sshd import Sshd
from .standins import installer, kubelet_logs


def _stuck_samples(plane, _node):
    faults.samples_on_4_2(plane.api)
    faults.update_samples(plane.api)


def _x86_samples(plane, _node):
    faults.samples_on_4_2(plane.api, "x86_64")
    faults.update_samples(plane.api, architecture="x86_64")


def _acm(plane, _node):
    faults.acm_hub(plane.api)
    faults.acm_look_alike(plane.api)


def _healthy_drivers(_plane, node):
    node.write(
        "lab.invalid/nfs", """#!/bin/sh\necho '{"status":"Success","capabilities":{"selinuxRelabel":false}}'\n"""
    )
    node.mount("lab.invalid/nfs", "nfs4")
    node.install(faults.BLOCK_DRIVER, "block.sh")
    node.mount(faults.BLOCK_DRIVER, "ext4", "rw,seclabel")


def _privileged_first(plane, _node):
    faults.stock_sccs(plane.api)
    plane.api.patch(faults.PRIVILEGED, {"priority": 11})


def _healthy_acm(plane, _node):
    rule = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}
    faults.cluster_role(plane.api, "hub-operators", [rule])
    faults.bind(plane.api, "hub-operators", {"kind": "Group", "name": "system:serviceaccounts:ocm"})


def _denied_operator(plane, _node):
    kubelet_logs.start(plane)
    operators.denied_agent(plane)
    operators.forger(plane, operators.AGENT)


def _whole_controller_role(plane, _node):
    rules = plane.api.get(daemonsets.ROLE)["rules"]
    plane.api.patch(
        daemonsets.ROLE, {"rules": [*rules, {"apiGroups": [""], "resources": ["pods"], "verbs": ["create"]}]}
    )


def _allowed_operator(plane, _node):
    """The pod's log still has the denial."""
    faults.cluster_role(plane.api, "volumes", [{"apiGroups": [""], "resources": ["persistentvolumes"], "verbs": ["*"]}])
    faults.bind(plane.api, "volumes", {"kind": "User", "name": operators.AGENT})


def _masters_over_ssh(plane, _node):
    faults.mutating_scc(plane.api)
    installer.install(plane)
    plane.own(Sshd(plane.directory / "sshd", plane)).take_down("control1")


# By molecule scenario: the release, how it is broken, and how it is made healthy without the collection.
SCENARIOS = {
    "scc_priority": ("3.6", lambda plane, _node: faults.mutating_scc(plane.api), _privileged_first),
    "flexvolume_relabel": ("3.6", lambda _plane, node: faults.drivers(node), _healthy_drivers),
    "samples_operator": ("4.2", _stuck_samples, _x86_samples),
    "samples_operator_ahead": (
        "4.2",
        lambda plane, _node: faults.samples_on_4_2(plane.api),
        lambda plane, _node: faults.samples_on_4_2(plane.api, "x86_64"),
    ),
    "cluster_role": ("4.9", _acm, _healthy_acm),
    "cluster_role_evidence": ("4.21", _denied_operator, _allowed_operator),
    "upgrade_over_ssh": ("3.6", _masters_over_ssh, None),
    "daemonset_pods": ("4.21", lambda plane, _node: daemonsets.starved_exporter(plane), _whole_controller_role),
}
