"""The boot image gates, which differ by release and platform."""

import pytest

from lab.cases import platform
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.model.details import FieldEdit, Patch
from plugins.plugin_utils.model.findings import Change
from plugins.plugin_utils.model.plans import PLAN, Allowance, PlannedChange

TO_4_19, TO_4_22 = ["4.18.30", "4.19.25"], ["4.21.28", "4.22.9"]


OPT_OUT, CONTROL_PLANE = platform.machine_manager(), platform.machine_manager("controlplanemachinesets", "All")


EVERYTHING = {"remediation_approve": ["*"]}


def boot_images(kind, managers=None, **status):
    cluster = platform.infrastructure(kind)
    cluster["status"]["platformStatus"] |= status
    spec = {} if managers is None else {"managedBootImages": {"machineManagers": managers}}
    return {"infrastructures": [cluster], "machineconfigurations": [platform.machine_configuration(**spec)]}


def written(answer):
    return [value for found in answer["findings"] for change in found["changes"] for value in change["after"].values()]


@pytest.mark.parametrize(
    ("versions", "objects", "expected"),
    [
        (TO_4_19, boot_images("AWS"), [{"machineManagers": []}]),
        (TO_4_19, boot_images("AWS", []), []),
        (TO_4_22, boot_images("VSphere"), [{"machineManagers": [OPT_OUT]}]),
        (TO_4_22, boot_images("VSphere", []), [[OPT_OUT]]),
        (TO_4_22, boot_images("Azure", [CONTROL_PLANE]), [[CONTROL_PLANE, OPT_OUT]]),
        (TO_4_22, boot_images("Azure", [platform.machine_manager(mode="All")]), []),
        (TO_4_22, boot_images("Azure", azure={"cloudName": "AzureStackCloud"}), []),
        (TO_4_22, boot_images("AWS"), []),
    ],
)
def test_each_boot_image_gate_is_lifted_in_its_own_way(ask, versions, objects, expected):
    rule = "boot_images_aws_gcp" if versions == TO_4_19 else "boot_images_azure_vsphere"
    answer = ask(rule, versions, EVERYTHING, **objects)
    assert (answer["state"], written(answer)) == ("found" if expected else "clear", expected)


def test_the_opt_out_of_4_21_is_not_written_earlier(one):
    found = one("boot_images_azure_vsphere", boot_images("Azure"), ["4.20.9", "4.22"], ["*"])
    assert (found["changes"], "once the cluster runs 4.21" in found["remedy"]) == ([], True)


@pytest.mark.parametrize(
    ("rule", "versions", "kind", "is_made"),
    [("boot_images_aws_gcp", TO_4_19, "AWS", False), ("boot_images_azure_vsphere", TO_4_22, "Azure", True)],
)
def test_a_plan_with_the_mode_none_holds_only_where_that_is_the_fix(ask, rule, versions, kind, is_made):
    edit = FieldEdit(("spec", "managedBootImages"), {}, {"value": {"machineManagers": [OPT_OUT]}})
    details = Patch(["/apis/operator.openshift.io/v1/machineconfigurations"], "cluster", "uid", [edit])
    plan = Allowance("id", {rule: {"cluster": [PlannedChange.of(rule, "cluster", Change("fix", "", details)).act]}})
    (found,) = ask(rule, versions, EVERYTHING | {PLAN: encode(plan)}, **boot_images(kind))["findings"]
    assert (bool(found["changes"]), "is not in the plan" in found["remedy"]) == (is_made, not is_made)
