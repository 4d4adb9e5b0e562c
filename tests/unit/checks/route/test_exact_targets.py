"""Which known risks count for a target, as it was typed."""

from lab.cases.gates import risk
from lab.cases.objects import PATH


def test_a_risk_counts_for_the_exact_target_or_where_no_patch_is_free_of_it(ask, one):
    with_a_way_round = risk(False, availableUpdates=[{"version": "4.17.1"}])
    assert ask("known_risk", PATH, **with_a_way_round)["state"] == "clear"
    assert one("known_risk", with_a_way_round, ["4.16.9", "4.17.2"])["remedy"].startswith("Go to 4.17.1")
    assert one("known_risk", risk("Unknown"))["status"] == "unknown"


def test_a_target_typed_as_an_image_tag_has_the_risks_of_its_release(one):
    assert one("known_risk", risk(False), ["4.16.9", "4.17.2-x86_64"])["object"] == "4.17.2"
