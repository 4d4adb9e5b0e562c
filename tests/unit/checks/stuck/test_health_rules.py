"""The health of operators, pools and nodes."""

from lab.cases.objects import operator, pool
from lab.cases.troubles import ago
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
