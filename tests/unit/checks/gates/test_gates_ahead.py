"""The admin gates of later releases, and the boot images that 4.22 refuses to go on with."""

import json

import pytest

from lab.cases.gates import ARM_GATE, SIGSTORE_GATE, arm_node, gate, installed_at, mirror_rules, platform
from lab.cases.objects import item, operator
from lab.gates import condition
from plugins.plugin_utils.base.errors import ApiError

REFUSED = ApiError(403, "no")
HOSTED = platform("AWS", controlPlaneTopology="External")
TO_5, FROM_4_22 = ["4.20.33", "5.0.0"], ["4.22.9", "5.0"]


def gates(answer):
    return [(found["object"], found["hop"], found["blocking"]) for found in answer["findings"]]


@pytest.mark.parametrize(
    ("versions", "objects", "expected"),
    [
        (["4.16.9", "4.20"], arm_node(), [(ARM_GATE, "4.18 to 4.19", True)]),
        (["4.17.9", "4.18"], arm_node(), [(ARM_GATE, "4.18 to 4.19", False)]),
        (["4.17.9", "4.19"], arm_node("amd64"), []),
        (["4.17.9", "4.19"], arm_node() | HOSTED, []),
        (["4.17.9", "4.19"], arm_node() | gate(ARM_GATE, "true"), []),
        (["4.12.9", "4.13"], arm_node(), []),
        (["4.19.9", "4.20"], arm_node(), []),
        (["4.19.9", "4.21"], mirror_rules(), [(SIGSTORE_GATE, "4.20 to 4.21", True)]),
        (["4.18.9", "4.21", "4.19.2"], mirror_rules(), [(SIGSTORE_GATE, "4.20 to 4.21", True)]),
        (["4.19.9", "4.21"], {}, []),
        # On the gate's own release, only the cluster's ConfigMap counts.
        (["4.20.9", "4.21"], mirror_rules(), []),
    ],
)
def test_a_gate_is_foreseen_for_the_clusters_that_get_it(ask, versions, objects, expected):
    assert gates(ask("admin_ack", versions, **objects)) == expected


@pytest.mark.parametrize(
    ("versions", "objects", "name"),
    [
        (["4.19.9", "4.21"], mirror_rules(source="docker.io"), SIGSTORE_GATE),
        (["4.19.9", "4.21"], mirror_rules(mirror="arosvc.azurecr.io/release"), SIGSTORE_GATE),
        (["4.18.9", "4.20"], {}, "ack-4.19-admissionregistration-v1beta1-api-removals-in-4.20"),
    ],
)
def test_a_gate_that_asks_for_no_work_is_a_note_with_its_approval(ask, versions, objects, name):
    answer = ask("admin_ack", versions, **objects)
    assert (answer["findings"], [f"approve admin_ack:{name}." in note for note in answer["notes"]]) == ([], [True])


def test_only_an_approval_by_name_settles_a_later_gate_and_nothing_is_written_yet(one):
    by_glob, by_name = (one("admin_ack", arm_node(), ["4.17.9", "4.19"], [f"admin_ack:{n}"]) for n in ("*", ARM_GATE))
    assert (by_glob["blocking"], by_glob["later_fixes"], by_glob["changes"]) == (True, [], [])
    assert (by_name["blocking"], by_name["changes"]) == (False, [])
    assert by_name["later_fixes"] == [[[4, 18], f"Acknowledge {ARM_GATE}"]]


@pytest.mark.parametrize(("target", "state"), [("4.18", "clear"), ("4.19", "unknown")])
def test_unread_nodes_matter_only_on_the_way_through_the_gate(ask, target, state):
    assert ask("admin_ack", ["4.17.9", target], api_nodes=REFUSED)["state"] == state


def test_the_present_gate_says_what_an_acknowledgement_without_the_work_does(one):
    (approval,) = one("admin_ack", gate(SIGSTORE_GATE), ["4.20.9", "4.21"])["approvals"]
    assert "the update stalls" in approval["caution"]


def settings(status="", **spec):
    shown = {"bootImageSkewEnforcementStatus": {"mode": status}} if status else {}
    return {"machineconfigurations": [item("cluster", spec=spec, status=shown)]}


def managers(*modes):
    entries = [{"resource": "machinesets", "selection": {"mode": mode}} for mode in modes]
    return settings(managedBootImages={"machineManagers": entries})


def recorded(**manual):
    """The status follows the spec only after a while."""
    return platform("None") | settings("Manual", bootImageSkewEnforcement={"mode": "Manual", "manual": manual})


def provisioning(url):
    return {"provisionings": [item("provisioning-configuration", spec={"provisioningOSDownloadURL": url})]}


@pytest.mark.parametrize(
    ("objects", "is_found"),
    [
        (platform("None"), True),
        (platform("Nutanix"), True),
        (platform("OpenStack"), True),
        (platform("None", controlPlaneTopology="SingleReplica"), False),
        (platform("KubeVirt", controlPlaneTopology="External"), False),
        ({}, False),
        (platform("AWS"), False),
        (platform("VSphere") | managers("All"), False),
        (platform("AWS") | managers(), True),
        (platform("GCP") | managers("Partial"), True),
        (platform("Azure") | managers("None"), True),
        (platform("", platformStatus={"type": "Azure", "azure": {"cloudName": "AzureStackCloud"}}), True),
        (platform("BareMetal"), False),
        (platform("BareMetal") | provisioning(""), False),
        (platform("BareMetal") | provisioning("https://example.com/rhcos.qcow2.gz"), True),
        (platform("None") | installed_at("4.13.0"), False),
    ],
)
def test_old_boot_images_are_foreseen_where_the_cluster_does_not_update_them(ask, objects, is_found):
    answer = ask("boot_image_skew", TO_5, **installed_at("4.10.3") | objects)
    assert gates(answer) == [("cluster", "4.22 to 5.0", True)] * is_found


@pytest.mark.parametrize(
    ("objects", "is_found"),
    [
        (platform("BareMetal") | settings("Manual"), True),
        (platform("AWS") | settings("Automatic"), False),
        (platform("None") | settings("Manual", bootImageSkewEnforcement={"mode": "None"}), False),
        (recorded(ocpVersion="4.13.0"), False),
        (recorded(ocpVersion="4.12.60"), True),
        (recorded(rhcosVersion="9.2.20250523-0"), False),
        (recorded(rhcosVersion="413.92.202402131523-0"), False),
        (recorded(rhcosVersion="412.810.202402131523-0"), True),
    ],
)
def test_from_4_22_the_clusters_own_record_counts(ask, objects, is_found):
    assert bool(ask("boot_image_skew", FROM_4_22, **installed_at("4.10.3") | objects)["findings"]) == is_found


@pytest.mark.parametrize(
    ("versions", "hop", "blocks"),
    [
        (["4.20.33", "4.22"], "4.22 to 5.0", False),
        (["4.22.9", "4.23"], "4.22 to 4.23", True),
        (["5.0.1", ""], "5.0 to 5.1", True),
    ],
)
def test_old_boot_images_stop_each_hop_from_4_22(ask, versions, hop, blocks):
    assert gates(ask("boot_image_skew", versions, **installed_at("4.10.3") | platform("None"))) == [
        ("cluster", hop, blocks)
    ]


@pytest.mark.parametrize(("target", "state"), [("4.13", "not_applicable"), ("5.0", "found")])
def test_a_cluster_that_is_far_from_4_22_is_told_only_on_its_way_there(ask, target, state):
    assert ask("boot_image_skew", ["4.12.9", target], **installed_at("4.10.3") | platform("None"))["state"] == state


def test_a_young_cluster_needs_no_further_read(ask):
    unread = dict.fromkeys(("machineconfigurations", "infrastructures", "provisionings"), REFUSED)
    assert ask("boot_image_skew", TO_5, **installed_at("4.16.1") | unread)["state"] == "clear"


def test_the_printed_patch_ends_the_finding_and_exists_only_where_the_field_does(ask, one):
    old = installed_at("4.10.3") | platform("None")
    assert one("boot_image_skew", old, TO_5)["commands"] == []
    commands = one("boot_image_skew", old, FROM_4_22)["commands"]
    states = [
        ask("boot_image_skew", FROM_4_22, **old | settings("Manual", **json.loads(command["arguments"][-1])["spec"]))[
            "state"
        ]
        for command in commands
    ]
    assert states == ["clear", "clear"]


def test_the_operators_refusal_is_a_symptom_even_on_a_young_cluster(diagnose):
    said = "Upgrades have been disabled because the cluster is using OCP boot image version 4.12.1, which is below"
    refusal = operator(condition("Upgradeable", False, "ClusterBootImageSkewError", said), name="machine-config")
    found = diagnose(FROM_4_22, **installed_at("4.16.1") | recorded(ocpVersion="4.12.1") | refusal)
    assert [one.rule for one in found if one.blocking] == ["boot_image_skew"]
