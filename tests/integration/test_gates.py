"""The fixes for OpenShift's own objects, and the verdict on a current cluster."""

import pytest

from lab import drains, faults, gates
from lab.standins import crds
from lab.standins.image_pruner import ImagePruner

RELEASE = "4.21"
pytestmark = [pytest.mark.usefixtures("cleared_afterwards"), pytest.mark.in_process]
MARK = "cloudcredential.openshift.io/upgradeable-to"


def test_a_healthy_cluster_is_ready_with_no_noise(plane, api, play):
    gates.pool(api)
    gates.gate(api, "ack-4.20-sigstore-in-4.21")
    run = play("remediate", remediation_approve="*")
    assert (run.code, run.cluster["findings"], run.cluster["notes"], plane.writes()) == (0, [], [], [])


def test_each_gate_is_lifted_with_approval_once_and_can_be_put_back(plane, api, play):
    gates.cgroup_v1(api)
    gates.gate(api, key := "ack-4.18-gateway-api-management-in-4.19")
    gates.manual_credentials(api)
    gates.overrides(api)
    gates.pool(api, "master", paused=True)

    def state():
        return [
            api.get(gates.ACKS).get("data"),
            api.get(gates.NODE_CONFIG)["spec"],
            api.get(gates.CREDENTIALS)["metadata"].get("annotations"),
            [entry["name"] for entry in api.get(gates.VERSION)["spec"]["overrides"]],
            api.get(f"{crds.POOLS}/master")["spec"]["paused"],
        ]

    before, target = state(), {"remediation_target_version": "4.19.4"}
    run = play("remediate", **target)
    approvals = [approval for finding in run.cluster["findings"] for approval in finding["approvals"]]
    assert (len(approvals), all(approval["caution"] for approval in approvals), plane.writes()) == (5, True, [])

    approved = {"remediation_approve": [approval["entry"] for approval in approvals], **target}
    play("remediate", "--check", "--diff", **approved)
    assert plane.writes() == []
    run = play("remediate", **approved)
    assert (run.code, [finding["status"] for finding in run.cluster["findings"]]) == (0, ["fixed"] * 5)
    assert state() == [{key: "true"}, {"cgroupMode": "v2"}, {MARK: "4.19.4"}, ["other"], False]
    assert (play("remediate", **approved).code, plane.writes()) == (0, [])
    assert (play("restore").code, plane.writes()) == (0, [])
    assert play("restore", remediation_only=[finding["rule"] for finding in run.cluster["findings"]]).code == 0
    assert (state(), faults.records(api)) == (before, [])


def test_a_minor_gate_does_not_block_a_patch_update(api, play):
    gates.gate(api)
    run = play("assess", remediation_target_version="4.21.9")
    finding = run.findings("admin_ack")[gates.GATE]
    assert (run.code, finding["status"], finding["blocking"], finding["hop"]) == (0, "open", False, "4.21 to 4.22")


def test_during_an_update_only_a_rescue_writes(plane, api, play):
    crds.set_cluster_version(api, "4.21.3", updating_to="4.21.9")
    gates.overrides(api)
    gates.failed_unpack(api)
    gates.pool(api, "master", updated=0, paused=True)
    run = play("remediate", remediation_approve="*")
    assert [path for _, path in plane.writes() if "kube-system" not in path] == [f"{crds.POOLS}/master"]
    assert "Run again once 4.21.9 is complete" in run.findings("cluster_version_overrides")["version"]["remedy"]


def test_restore_waits_for_a_request_and_stops_when_the_cluster_refuses_it(plane, api, play):
    drains.dead_webhook(api)
    api.patch(gates.VERSION, {"spec": {"desiredUpdate": {"version": "4.21.9"}}})
    settings = {"remediation_only": "webhook_unreachable", "remediation_approve": "*"}
    run = play("remediate", **settings)
    assert (run.cluster["target_version"], plane.writes()) == ("4.21.9", [])
    run = play("remediate", remediation_target_version="4.21.9", **settings)
    assert run.statuses("webhook_unreachable") == {"policy": "fixed"}

    (error,) = play("restore", remediation_restore_timeout="1").cluster["errors"]
    assert "not finished within 1 s. The update to 4.21.9 has been requested" in error
    refusal = gates.condition("ReleaseAccepted", False, "RetrievePayload", "The image is not signed.")
    api.patch(gates.VERSION, {"status": {"conditions": [refusal]}})
    (error,) = play("restore").cluster["errors"]
    assert ("The image is not signed." in error, plane.writes()) == (True, [])


def test_a_plan_from_before_a_request_does_not_set_it_off(plane, api, play):
    gates.overrides(api)
    settings = {"remediation_only": "cluster_version_overrides", "remediation_target_version": "4.21.9"}
    plan = play("assess", remediation_approve="*", **settings).report["plan"]["path"]
    api.patch(gates.VERSION, {"spec": {"desiredUpdate": {"version": "4.21.9"}}})
    run = play("remediate", remediation_plan=plan, **settings)
    assert (run.code, "someone has requested the update to 4.21.9" in run.cluster["errors"][0]) == (2, True)
    assert plane.writes() == []

    plan = play("assess", remediation_approve="*", **settings).report["plan"]["path"]
    run = play("remediate", remediation_plan=plan, remediation_only="cluster_version_overrides")
    assert run.statuses("cluster_version_overrides") == {"version": "fixed"}


def test_the_pruner_runs_again_past_invalid_references(plane, api, play, request):
    gates.failed_pruner(api)
    gates.invalid_references(plane)
    request.addfinalizer(ImagePruner(api).stop)

    run = play("remediate", remediation_approve="image_pruner:cluster")
    assert (run.code, run.statuses("image_pruner")) == (0, {"cluster": "fixed"})
    rerun = api.items(gates.PRUNER_JOBS)[1]
    assert rerun["spec"]["template"]["spec"]["containers"][0]["args"] == ["--ignore-invalid-refs=true"]


def test_failed_jobs_are_deleted_where_no_other_will_replace_them(api, play):
    gates.failed_pruner(api, suspend=True)
    gates.failed_unpack(api)
    run = play("remediate", remediation_approve="image_pruner:cluster,olm_bundle_unpack:openshift-marketplace/*")
    assert (run.code, [finding["status"] for finding in run.cluster["findings"]]) == (0, ["fixed", "fixed"])
    assert (api.items(gates.PRUNER_JOBS), api.find(gates.UNPACK_JOB), api.find(gates.BUNDLE)) == ([], None, None)
    assert api.find(gates.SUBSCRIPTION)
