"""How far a paused pool may fall behind."""

import pytest

from lab.cases.gates import kubelet
from lab.cases.objects import ADVICE, pool


def test_paused_workers_block_only_where_their_kubelets_would_fall_too_far_behind(one):
    assert one("pool_paused", pool("worker", paused=True), ["4.16.9", "4.18"])["effect"] == ADVICE
    assert one("pool_paused", pool("worker", paused=True))["hop"] == "4.18 to 4.19"


@pytest.mark.parametrize(
    ("versions", "kubelets", "hop"),
    [
        (["4.17.9", "4.19"], "1.30", "4.18 to 4.19"),
        (["4.17.9", "4.18"], "1.29", None),
        (["4.18.9", "4.19"], "1.29", "4.18 to 4.19"),
        (["4.18.9", "4.19"], "1.30", "4.18 to 4.19"),
        (["4.18.9", "4.20"], "1.31", None),
        (["4.22.1", "5.2"], "1.35", None),
        (["4.22.1", "5.3"], "1.35", "5.2 to 5.3"),
        (["4.22.1", "5.0"], "1.34", "4.22 to 5.0"),
    ],
)
def test_a_paused_pool_may_fall_behind_as_far_as_the_last_eus_release(one, versions, kubelets, hop):
    nodes = {"api_nodes": [kubelet("a", kubelets), kubelet("of-another-pool", "1.20", "worker-gpu")]}
    finding = one("pool_paused", pool("worker", paused=True) | nodes, versions)
    assert (finding["hop"], finding["blocking"]) == (hop, bool(hop))
