"""What decides whether an update is accepted."""

import pytest

from lab.cases import CASES
from lab.cases.gates import API_GATE, COLLECTOR, MARK, counts, credentials, gate, overrides, risk
from lab.cases.objects import ADVICE, PATH, pool
from plugins.plugin_utils.base.errors import ApiError


def test_a_gate_beyond_the_target_is_not_mentioned(ask):
    for rule in ("cgroup_v1", "rhel_workers", "removed_api", "olm_max_version"):
        assert ask(rule, ["4.16.9", "4.18"], **CASES[rule][1])["findings"] == []


def test_overrides_let_a_patch_update_pass_from_4_22(one):
    found = [one("cluster_version_overrides", overrides(True), [f"{at}.1", f"{at}.9"]) for at in ("4.21", "4.22")]
    assert [finding["blocking"] for finding in found] == [True, False]


def test_no_glob_acknowledges_a_gate(one):
    for glob in ("*", "admin_ack:*", "admin_ack:ack-4.16-?-in-4.17"):
        assert one("admin_ack", gate(), approve=[glob])["changes"] == []


@pytest.mark.parametrize(
    ("usage", "is_acknowledged"),
    [
        (counts(COLLECTOR), True),
        (counts("jo"), False),
        (counts(COLLECTOR, total=8), False),
        ({"apirequestcounts": ApiError(403, "no")}, False),
        ({"apirequestcounts": ApiError(404, "no")}, False),
    ],
)
def test_an_api_gate_needs_counts_that_show_no_caller(one, usage, is_acknowledged):
    finding = one("admin_ack", gate(API_GATE) | usage, ["4.18.3", "4.19"], [f"admin_ack:{API_GATE}"])
    assert (bool(finding["changes"]), finding["proposed"]) == (is_acknowledged, [])


def test_credentials_are_marked_for_the_next_hop_and_a_far_mark_is_pointed_out(one):
    assert one("cloud_credentials", credentials({}))["proposed"][0]["after"] == {f"metadata.annotations.{MARK}": "4.17"}
    assert one("cloud_credentials", credentials({MARK: "4.99"}))["effect"] == ADVICE


def test_paused_workers_block_only_where_their_kubelets_would_fall_too_far_behind(one):
    assert one("pool_paused", pool("worker", paused=True), ["4.16.9", "4.18"])["effect"] == ADVICE
    assert one("pool_paused", pool("worker", paused=True))["hop"] == "4.18 to 4.19"


def test_a_risk_counts_for_the_exact_target_or_where_no_patch_is_free_of_it(ask, one):
    with_a_way_round = risk(False, availableUpdates=[{"version": "4.17.1"}])
    assert ask("known_risk", PATH, **with_a_way_round)["state"] == "clear"
    assert one("known_risk", with_a_way_round, ["4.16.9", "4.17.2"])["remedy"].startswith("Go to 4.17.1")
    assert one("known_risk", risk("Unknown"))["status"] == "unknown"
