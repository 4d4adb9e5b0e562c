from lab import drains, gates
from lab.processes import wait_for


def test_pdb_blocks_drain_refuses_the_eviction(api):
    assert "would violate the pod's disruption budget" in drains.eviction_refusal(api)


def test_webhook_unreachable_refuses_every_pod(api):
    assert "failed calling webhook" in wait_for(lambda: drains.pod_refusal(api), "the refusal")


def test_admin_ack_is_asked_for_and_not_given(api):
    assert list(api.get(gates.GATES)["data"]) == [gates.GATE_OF_4_18]
    assert "data" not in api.get(gates.ACKS)


def test_cgroup_v1_is_configured(api):
    assert api.get(gates.NODE_CONFIG)["spec"] == {"cgroupMode": "v1"}


def test_cloud_credentials_are_manual_and_not_marked_for_the_target(api):
    credentials = api.get(gates.CREDENTIALS)
    assert (credentials["spec"]["credentialsMode"], credentials["metadata"].get("annotations")) == ("Manual", None)


def test_cluster_version_overrides_leave_an_operator_unmanaged(api):
    assert [entry["unmanaged"] for entry in api.get(gates.VERSION)["spec"]["overrides"]] == [True, False]


def test_image_pruner_has_failed_and_is_strict(api):
    (job,) = api.get(gates.PRUNER_JOBS)["items"]
    assert job["status"]["conditions"][-1]["type"] == "Failed"
    assert api.get(gates.PRUNER)["spec"] == {"ignoreInvalidImageReferences": False}


def test_olm_bundle_unpack_has_failed_and_left_its_config_map(api):
    assert api.get(gates.UNPACK_JOB)["status"]["conditions"][-1]["type"] == "Failed"
    assert api.get(gates.BUNDLE)["metadata"]["ownerReferences"][0]["kind"] == "CatalogSource"


def test_pool_paused_holds_the_control_plane(api):
    assert api.get(gates.MASTERS)["spec"]["paused"] is True
