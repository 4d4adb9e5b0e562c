"""Nodes on cgroup v1."""

import pytest

from lab.cases import CASES
from lab.cases.gates import cgroups
from lab.cases.objects import ADVICE, BLOCKS, LATER, item
from plugins.plugin_utils.base.errors import ApiError


@pytest.mark.parametrize(
    ("release", "exempt", "is_offered"),
    [("4.14.9", "", False), ("4.15.9", "false", False), ("4.14.9", "true", True), ("4.16.9", "", True)],
)
def test_cgroup_v2_is_not_offered_while_a_performance_profile_would_undo_it(one, release, exempt, is_offered):
    profile = item("low-latency", metadata={"annotations": {"performance.openshift.io/ignore-cgroups-version": exempt}})
    finding = one("cgroup_v1", cgroups("v1") | {"performanceprofiles": [profile]}, [release, "4.19"])
    assert (finding["blocking"], bool(finding["proposed"])) == (True, is_offered)
    assert ("4.16 or later" in finding["remedy"], "low-latency" in str(finding["evidence"])) == (not is_offered,) * 2


@pytest.mark.parametrize(("code", "is_mentioned"), [(403, True), (404, False)])
def test_performance_profiles_that_cannot_be_read_are_a_caution_and_no_unknown(one, code, is_mentioned):
    finding = one("cgroup_v1", cgroups("v1") | {"performanceprofiles": ApiError(code, "no")}, ["4.14.9", "4.19"])
    assert ("PerformanceProfiles" in finding["approvals"][0]["caution"]) == is_mentioned


CALICO = {"networks": [item("cluster", spec={"defaultNetwork": {"type": "Calico"}})]}


@pytest.mark.parametrize(
    ("versions", "more", "expected", "is_offered"),
    [
        (["4.17.0-okd-scos.2", "4.18.0-okd-scos.0"], {}, BLOCKS, True),
        (["4.17.0-okd-scos.2", "4.18.0-okd-scos.0"], CALICO, LATER, False),
        (["4.17.0-okd-scos.2", "4.18.0-okd-scos.10"], {}, LATER, False),
        (["4.17.0-okd-scos.2", "4.18"], {}, ADVICE, True),
        (["4.17.0-okd-scos.2", "4.19"], {}, BLOCKS, True),
        (["4.17.0-okd-scos.2", "4.18.0-okd-scos.0", "4.18.0-okd-scos.0"], {}, BLOCKS, False),
        (["4.17.9", "4.18.1"], {}, LATER, False),
    ],
)
def test_cgroup_v1_stalls_the_first_build_of_okd_4_18(outcome, one, versions, more, expected, is_offered):
    objects = CASES["cgroup_v1"][1] | more
    assert outcome("cgroup_v1", versions, **objects) == expected
    assert bool(one("cgroup_v1", objects, versions)["proposed"]) == is_offered
