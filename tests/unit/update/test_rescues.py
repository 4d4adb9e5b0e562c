"""When a budget is relaxed in the middle of a hop."""

import pytest

from plugins.plugin_utils.cluster.rollout.drains import PoolState
from plugins.plugin_utils.update import rollouts
from plugins.plugin_utils.update.state import Aim, Asked, Cluster, Fault, Kept, State, Verdict


@pytest.mark.parametrize(("is_behind", "action"), [(True, "workaround"), (False, "wait")])
def test_only_for_a_pool_that_is_moving(is_behind, action):
    traits = dict.fromkeys(("blocks", "stalls", "rescues", "is_for_drains"), True)
    budget = Fault("pdb_blocks_drain", "shop/db", pools=("worker",), fix=("Relax it",), **traits)
    cluster = Cluster("4.20.8", ("4.20.9", "4.20.8"), "4.20.9", pools=(PoolState("worker", is_behind=is_behind),))
    pools = Kept("pools", "pools", "4.20.9", facts={"control_plane_only": False, "held": {}, "requested": []})
    verdict = Verdict(Aim("4.20.8", "4.20.9", is_in_progress=True), (budget,))
    assert rollouts.follow(State(Asked(("4.20.9",)), cluster, (pools,), verdict)).action == action
