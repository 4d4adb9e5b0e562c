"""The clusters of the molecule scenarios."""

from . import faults


def _stuck_samples(api, _node):
    faults.samples_on_4_2(api)
    faults.update_samples(api)


def _x86_samples(api, _node):
    faults.samples_on_4_2(api, "x86_64")
    faults.update_samples(api, architecture="x86_64")


def _acm(api, _node):
    faults.acm_hub(api)
    faults.acm_look_alike(api)


def _healthy_drivers(_api, node):
    node.write(
        "lab.invalid/nfs", """#!/bin/sh\necho '{"status":"Success","capabilities":{"selinuxRelabel":false}}'\n"""
    )
    node.mount("lab.invalid/nfs", "nfs4")
    node.install(faults.BLOCK_DRIVER, "block.sh")
    node.mount(faults.BLOCK_DRIVER, "ext4", "rw,seclabel")


def _privileged_first(api, _node):
    faults.stock_sccs(api)
    api.patch(faults.PRIVILEGED, {"priority": 11})


def _healthy_acm(api, _node):
    rule = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}
    faults.cluster_role(api, "hub-operators", [rule])
    faults.bind(api, "hub-operators", {"kind": "Group", "name": "system:serviceaccounts:ocm"})


# By molecule scenario: the release, how it is broken, and how it is made healthy without the collection.
SCENARIOS = {
    "scc_priority": ("3.6", lambda api, _node: faults.mutating_scc(api), _privileged_first),
    "flexvolume_relabel": ("3.6", lambda _api, node: faults.drivers(node), _healthy_drivers),
    "samples_operator": ("4.2", _stuck_samples, _x86_samples),
    "samples_operator_ahead": (
        "4.2",
        lambda api, _node: faults.samples_on_4_2(api),
        lambda api, _node: faults.samples_on_4_2(api, "x86_64"),
    ),
    "cluster_role": ("4.9", _acm, _healthy_acm),
}
