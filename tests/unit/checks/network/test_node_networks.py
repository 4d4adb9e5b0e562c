"""The names of the nodes' network ports."""

import pytest

from lab.cases import configuration as objects
from lab.cases.objects import node


@pytest.mark.parametrize(
    ("cluster", "added"),
    [
        (objects.sriov("eno12409"), ["eno12409np1"]),
        (objects.sriov("enp59s0f0#0-3", vendor="15b3"), ["enp59s0f0np0#0-3"]),
        (objects.sriov("ens7f1#0-3", "ens7f1np1#0-3"), []),
        (objects.sriov("fast0"), []),
        (objects.sriov("ens7f1", vendor="8086"), []),
        (objects.sriov("ens7f1") | node(), []),
    ],
)
def test_only_a_mellanox_port_on_the_policys_nodes_gets_a_new_name(ask, cluster, added):
    found = ask("mellanox_rename", objects.TO_4_13, **cluster)["findings"]
    assert [name for one in found for name in one["proposed"][0]["after"]["spec.nicSelector.pfNames"][1:]] == added
