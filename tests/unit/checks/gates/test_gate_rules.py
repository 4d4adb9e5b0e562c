"""What decides whether an update is accepted."""

from itertools import product

import pytest

from lab.cases import CASES
from lab.cases.gates import (
    API_GATE,
    COLLECTOR,
    MARK,
    counts,
    credentials,
    csv,
    gate,
    overrides,
    platform,
)
from lab.cases.objects import ADVICE, operator, version
from lab.gates import condition
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.patch_ranges import Patches, exposure
from plugins.plugin_utils.base.versions import Upgrade, Version, patches_of


@pytest.mark.parametrize("rule", ["cgroup_v1", "rhel_workers"])
def test_a_gate_beyond_the_target_is_for_later_and_no_approval_fixes_it(ask, one, rule):
    found = one(rule, CASES[rule][1], ["4.16.9", "4.18"], approve=["*:*"])
    assert (found["later"], found["blocking"], found["hop"], found["changes"]) == (True, False, "4.18 to 4.19", [])
    assert ask(rule, ["4.19.1", "4.20"], **CASES[rule][1])["state"] == "not_applicable"


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        (["4.18.9", "4.19.7"], "certain"),
        (["4.19.2", "4.19.13"], "certain"),
        (["4.18.9", "4.19.6"], ""),
        (["4.18.9", "4.19.14"], ""),
        (["4.18.9", "4.19"], "possible"),
        (["4.18.9", "4.20.3"], "possible"),
        (["4.19.7", "4.20.3"], ""),
        (["4.17.9", "4.18"], ""),
        (["4.19.13", "4.19"], "possible"),
        (["4.19.14", "4.19"], ""),
        (["4.18.0-okd-scos.10", "4.19"], ""),
    ],
)
def test_a_fault_of_some_patches_is_certain_only_for_a_target_among_them(versions, expected):
    assert exposure((Patches((4, 19), 7, 14),), Upgrade.from_json(versions)) == expected


OKD = [
    "4.15.0-0.okd-2024-02-23-163410",
    "4.15.0-0.okd-2024-03-10-010116",
    "4.16.0-0.okd-scos-2024-09-24-151747",
    "4.16.0-okd-scos.1",
    "4.20.0-okd-scos.ec.14",
    "4.20.0-okd-scos.9",
    "4.20.0-okd-scos.17",
]


def test_okds_builds_are_ordered_by_date_and_by_number():
    versions = [Version.parse(text) for text in OKD]
    for (one_place, first), (other_place, second) in product(enumerate(versions), repeat=2):
        assert (first.precedes(second), first.covers(second)) == (one_place < other_place, one_place == other_place)
    assert patches_of((4, 20), OKD) == OKD[:3:-1]


@pytest.mark.parametrize("typed", ["4.20", "4.20.0"])
def test_a_target_without_okds_suffix_is_not_older_than_a_build_of_its_release(typed):
    assert not Version.parse(typed).precedes(Version.parse(OKD[-1]))


def test_only_a_fault_of_a_whole_release_is_okds_too():
    upgrade = Upgrade.from_json([OKD[-1], "4.21.0-okd-scos.3"])
    assert [Patches((4, 21), 0, fixed_in).exposure(upgrade) for fixed_in in (2, None)] == ["", "certain"]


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


def hops(answer):
    return [finding["hop"] for finding in answer["findings"] if not finding["later"]]


@pytest.mark.parametrize(
    ("rule", "objects", "versions", "hop"),
    [
        ("removed_api", counts("jo"), ["4.16.9", "4.18"], "4.18 to 4.19"),
        ("removed_api", counts("jo"), ["4.16.9", "4.16.30"], "4.18 to 4.19"),
        ("olm_max_version", csv("4.20"), ["4.16.9", "4.20"], "4.20 to 4.21"),
        ("olm_max_version", csv("4.19"), ["4.16.9", "4.17"], "4.19 to 4.20"),
        ("openshift_sdn", CASES["openshift_sdn"][1], ["4.14.9", "4.15"], "4.16 to 4.17"),
        ("rhel_workers", CASES["rhel_workers"][1], ["4.14.9", "4.15"], "4.18 to 4.19"),
    ],
)
def test_a_fault_of_a_later_hop_is_listed_once_and_blocks_nothing(one, rule, objects, versions, hop):
    found = one(rule, objects, versions)
    assert (found["status"], found["later"], found["blocking"], found["hop"]) == ("open", True, False, hop)


@pytest.mark.parametrize("usage", [counts(COLLECTOR, total=8), counts("system:apiserver")])
def test_only_a_named_client_of_an_api_is_worth_telling_ahead(ask, usage):
    assert ask("removed_api", ["4.16.9", "4.17"], **usage)["state"] == "clear"


def test_an_api_goes_with_the_kubernetes_of_a_5_x_release(ask):
    usage = counts("jo", removed="1.38")
    assert hops(ask("removed_api", ["5.0.3", "5.1"], **usage)) == []
    assert hops(ask("removed_api", ["4.22.3", "5.2"], **usage)) == ["5.1 to 5.2"]


def test_credentials_on_4_23_are_marked_for_5_1(one):
    (change,) = one("cloud_credentials", credentials({}), ["4.23.3", ""])["proposed"]
    assert list(change["after"].values()) == ["5.1"]


@pytest.mark.parametrize(
    ("user", "agent", "is_platform"),
    [
        ("system:serviceaccount:openshift-cluster-version:default", "cluster-version-operator/v0", True),
        (
            "system:serviceaccount:openshift-cluster-version:cluster-version-operator",
            "cluster-version-operator/v0",
            True,
        ),
        ("system:serviceaccount:openshift-oauth-apiserver:oauth-apiserver-sa", "oauth-apiserver/v0", True),
        ("system:serviceaccount:openshift-monitoring:kube-state-metrics", "v2.5.0", True),
        ("system:serviceaccount:openshift-network-operator:default", "network-operator/4.18", True),
        ("system:serviceaccount:kube-system:resourcequota-controller", "kube-controller-manager/v1.31", True),
        ("system:apiserver", "kube-apiserver/v1.31", True),
        ("system:serviceaccount:kube-system:backup-agent", "agent/1", False),
        ("system:serviceaccount:openshift-gitops:argocd", "argocd/v2", False),
        ("system:serviceaccount:openshift-operators:backup", "manager/v0", False),
        ("system:serviceaccount:openshift-cluster-observability-operator:a", "operator/v0", False),
        ("system:admin", "kube-controller-manager/v1.21.1", True),
        ("system:admin", "cluster-policy-controller/v0.0.0", True),
        ("jo", "kube-controller-manager/v1.21.1", False),
        ("system:admin", "oc/4.10", False),
    ],
)
def test_the_platforms_own_calls_to_a_removed_api_are_no_finding_and_hold_no_gate(ask, one, user, agent, is_platform):
    objects, versions = gate(API_GATE) | counts(user, agent=agent), ["4.18.3", "4.19"]
    findings = ask("removed_api", versions, **objects)["findings"]
    assert [(found["blocking"], user in found["evidence"][0]) for found in findings] == [(True, True)] * (
        not is_platform
    )
    assert bool(one("admin_ack", objects, versions)["proposed"]) == is_platform


CHECKER = operator(name="cloud-credential")
UNREAD_PLATFORM = {"infrastructures": ApiError(403, "no")}


def checker(*upgradeable):
    return operator(condition("Upgradeable", *upgradeable), name="cloud-credential")


@pytest.mark.parametrize(
    ("release", "objects", "effects"),
    [
        ("4.18.9", platform("AWS") | CHECKER, ["blocks_minor_update"]),
        ("4.10.9", platform("Azure") | CHECKER, ["blocks_minor_update"]),
        ("4.9.9", platform("Azure") | CHECKER, [ADVICE]),
        ("4.18.9", platform("Nutanix") | CHECKER, [ADVICE]),
        ("4.18.9", platform("Nutanix") | checker(False, "MissingUpgradeableAnnotation"), ["blocks_minor_update"]),
        ("4.18.9", platform("None") | CHECKER, []),
        ("4.18.9", platform("AWS") | operator(name="dns"), []),
        ("4.18.9", platform("AWS", controlPlaneTopology="External"), []),
        ("4.18.9", UNREAD_PLATFORM | checker(False, "MissingUpgradeableAnnotation"), ["blocks_minor_update"]),
        ("4.18.9", UNREAD_PLATFORM | checker(True), [ADVICE]),
        ("4.7.9", platform("AWS") | CHECKER, []),
    ],
)
def test_manual_credentials_block_only_where_their_operator_checks_them(ask, release, objects, effects):
    findings = ask("cloud_credentials", [release, ""], **credentials({}) | objects)["findings"]
    assert [(f["effect"], f["status"], bool(f["proposed"])) for f in findings] == [
        (e, "open", e != ADVICE) for e in effects
    ]


@pytest.mark.parametrize(
    ("target", "mark"),
    [
        ("4.19.z", "4.19"),
        ("4.19.x", "4.19"),
        ("4.19.7.1", "4.19"),
        ("v4.19.7-x86_64", "4.19.7"),
        ("4.19.0-rc.1", "4.19.0-rc.1"),
    ],
)
def test_the_credentials_annotation_is_a_version_that_opens_the_gate(ask, one, target, mark):
    (change,) = one("cloud_credentials", credentials({}), ["4.18.9", target])["proposed"]
    assert list(change["after"].values()) == [mark]
    assert ask("cloud_credentials", ["4.18.9", target], **credentials({MARK: mark}))["state"] == "clear"


def refusing(reason, message="", kind="Upgradeable", status="False"):
    return {**condition(kind, status, reason), "message": message}


def test_edited_sccs_are_seen_among_several_refusals(one):
    edited = refusing("DetectedModifiedSccResources", "node-exporter", "ModifiedSccResources", "True")
    others = refusing("MultipleReasons"), refusing("AdminAckRequired", kind="UpgradeableAdminAckRequired")
    found = one("operator_not_upgradeable", version(*others, edited), ["4.13.30", "4.14"])
    assert (found["blocking"], "node-exporter" in found["evidence"][0]) == (True, True)
