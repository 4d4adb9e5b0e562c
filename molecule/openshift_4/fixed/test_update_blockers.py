from lab import drains, gates


def test_every_role_reports_its_fault_as_fixed(report, roles):
    assert {(finding["rule"], finding["status"]) for finding in report["findings"]} == {(r, "fixed") for r in roles}
    assert (report["verdict"], report["errors"]) == ("ready", [])


def test_pdb_blocks_drain_no_longer_refuses_the_eviction(api):
    assert drains.eviction_refusal(api) == ""


def test_webhook_unreachable_is_ignored_and_the_live_hook_is_not(api):
    assert [hook["failurePolicy"] for hook in api.get(drains.POLICY)["webhooks"]] == ["Fail", "Ignore"]
    assert drains.pod_refusal(api) == ""


def test_admin_ack_is_given(api):
    assert api.get(gates.ACKS)["data"] == {gates.GATE_OF_4_18: "true"}


def test_cgroup_v1_has_become_v2(api):
    assert api.get(gates.NODE_CONFIG)["spec"] == {"cgroupMode": "v2"}


def test_cloud_credentials_are_marked_for_the_target(api):
    assert api.get(gates.CREDENTIALS)["metadata"]["annotations"] == {
        "cloudcredential.openshift.io/upgradeable-to": "4.19"
    }


def test_cluster_version_overrides_keep_only_the_managed_entry(api):
    assert [entry["name"] for entry in api.get(gates.VERSION)["spec"]["overrides"]] == ["other"]


def test_image_pruner_has_run_again_past_invalid_references(api):
    _, rerun = api.get(gates.PRUNER_JOBS)["items"]
    assert rerun["spec"]["template"]["spec"]["containers"][0]["args"] == ["--ignore-invalid-refs=true"]
    assert rerun["status"]["conditions"][-1]["type"] == "Complete"


def test_olm_bundle_unpack_can_start_again_and_the_subscription_stays(oc):
    left = oc("get jobs,configmaps,subscriptions.operators.coreos.com -n openshift-marketplace --output=name")
    assert left.stdout.split() == ["subscription.operators.coreos.com/backup"]


def test_pool_paused_is_unpaused(api):
    assert api.get(gates.MASTERS)["spec"]["paused"] is False
