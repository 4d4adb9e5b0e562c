"""The health of operators, pools and nodes."""

import pytest

from lab.cases.objects import operator, pool
from lab.cases.troubles import ago, node, rolling_pool
from lab.cases.workloads import budget
from lab.gates import condition
from plugins.plugin_utils.base.codec import decode
from plugins.plugin_utils.model.decisions import WeighedFinding
from plugins.plugin_utils.verdict.root_causes import by_root_cause


def test_an_operators_blip_is_unknown(one):
    blip = operator({**condition("Degraded", True), "lastTransitionTime": ago(0)})
    assert one("operator_degraded", blip)["status"] == "unknown"


def test_one_root_cause_is_shown_once(one):
    drain = condition("NodeDegraded", True, message="failed to drain node: n1 after 1 hour")
    chain = [
        one("operator_not_upgradeable", operator(condition("Upgradeable", False, "DegradedPool"))),
        one("pool_degraded", pool("worker", drain)),
        one("pdb_blocks_drain", budget()),
    ]
    chain = decode(list[WeighedFinding], chain)
    (root,) = by_root_cause(chain)
    assert (root.rule, sum("This fault also shows on" in line for line in root.evidence)) == ("pdb_blocks_drain", 2)
    assert [finding.rule for finding in by_root_cause(chain[:2])] == ["pool_degraded"]


def test_the_gate_of_a_pool_that_is_rolling_out_passes_by_itself(one):
    busy = operator(condition("Upgradeable", False, "PoolUpdating"))
    assert one("operator_not_upgradeable", busy, ["4.14.3", "4.15"])["status"] == "unknown"
    patch = one("operator_not_upgradeable", busy, ["4.14.3", "4.14.9"])
    assert (patch["status"], patch["blocking"]) == ("open", False)


@pytest.mark.parametrize(
    ("noted", "notes"),
    [({}, 0), ({"state": "Working"}, 1), ({"currentConfig": "old"}, 1), ({"currentConfig": ""}, 1)],
)
def test_a_pool_whose_status_lags_behind_its_last_node_has_none_left_to_drain(ask, noted, notes):
    workers = rolling_pool(minutes=5)
    workers["spec"]["configuration"] = {"name": "new"}
    last = node(**{"currentConfig": "new", "desiredConfig": "new", **noted})
    answer = ask("pool_degraded", ["4.20.9", "4.20.9"], machineconfigpools=[workers], api_nodes=[last])
    assert (answer["state"], len(answer["notes"])) == ("clear", notes)
