"""What every fix for OpenShift 4 is weighed against before it is offered."""

from copy import deepcopy

import pytest

from lab.cases import CASES, OPTIONS
from lab.cases.objects import PATH, item, version
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.cluster.rule_bases import Fixable

FIXES = [rule.id for rule in RULES.values() if isinstance(rule, Fixable)]
WEBHOOKS = "validatingwebhookconfigurations"
RED_HATS = ("admin_ack", "cluster_version_overrides", "image_pruner")


def on_rosa(rule):
    fault = CASES[rule][1]
    return fault | {WEBHOOKS: [*fault.get(WEBHOOKS, ()), item("sre-regular-user-validation", webhooks=[])]}


@pytest.mark.parametrize("rule", FIXES)
def test_no_fix_sets_off_a_request_unless_its_release_is_named_and_then_it_warns(ask, one, rule):
    objects = version() | deepcopy(CASES[rule][1])
    assert "requested" not in one(rule, objects, *CASES[rule][3:])["approvals"][0]["caution"]
    objects["clusterversions"][0]["spec"]["desiredUpdate"] = {"version": "4.17.2"}
    unnamed = one(rule, objects, *CASES[rule][3:], approve=["*"])
    assert (unnamed["changes"], unnamed["proposed"], unnamed["approvals"]) == ([], [], [])
    versions, options = (*CASES[rule][3:], PATH)[0], {"remediation_target_version": ["4.17.2"], **OPTIONS.get(rule, {})}
    (named,) = ask(rule, versions, options, **objects)["findings"]
    assert "An update to 4.17.2 has been requested" in named["approvals"][0]["caution"]


@pytest.mark.parametrize("rule", RED_HATS)
def test_on_a_managed_cluster_the_platforms_objects_are_left_to_red_hat(one, rule):
    finding = one(rule, on_rosa(rule), approve=[f"{rule}:{one(rule, CASES[rule][1])['object']}"])
    assert (finding["status"], finding["changes"], finding["proposed"]) == ("open", [], [])
    assert finding["remedy"].startswith("Red Hat manages the ")


def test_on_a_managed_cluster_the_customers_objects_are_still_fixed(one):
    for rule in ("pdb_blocks_drain", "olm_bundle_unpack"):
        assert one(rule, on_rosa(rule), approve=["*"])["changes"]
    assert "the group cluster-admins" in one("pool_paused", on_rosa("pool_paused"))["approvals"][0]["caution"]
    assert "cluster-admins" not in one("pool_paused", CASES["pool_paused"][1])["approvals"][0]["caution"]


def test_a_fix_is_offered_where_it_cannot_be_told_whether_the_cluster_is_managed(one):
    objects = CASES["cluster_version_overrides"][1] | {WEBHOOKS: ApiError(403, "no")}
    assert one("cluster_version_overrides", objects, approve=["*"])["changes"]
