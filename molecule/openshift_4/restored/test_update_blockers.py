from lab import drains, faults, gates
from lab.processes import wait_for


def test_no_undo_record_is_left(api, report):
    assert (faults.records(api), report["unrestored"], report["errors"]) == ([], [], [])


def test_pdb_blocks_drain_refuses_the_eviction_again(api):
    assert drains.settled(api)["spec"]["minAvailable"] == 1
    assert "would violate the pod's disruption budget" in drains.eviction_refusal(api)


def test_webhook_unreachable_refuses_every_pod_again(api):
    assert "failed calling webhook" in wait_for(lambda: drains.pod_refusal(api), "the refusal")


def test_admin_ack_is_withdrawn(api):
    assert "data" not in api.get(gates.ACKS)


def test_cgroup_v1_is_configured_again(api):
    assert api.get(gates.NODE_CONFIG)["spec"] == {"cgroupMode": "v1"}


def test_cloud_credentials_have_lost_their_mark(api):
    assert "annotations" not in api.get(gates.CREDENTIALS)["metadata"]


def test_cluster_version_overrides_are_back_in_their_order(api):
    assert [entry["name"] for entry in api.get(gates.VERSION)["spec"]["overrides"]] == ["dns-operator", "other"]


def test_image_pruner_is_strict_again(api):
    assert api.get(gates.PRUNER)["spec"] == {"ignoreInvalidImageReferences": False}


def test_olm_bundle_unpack_does_not_get_its_failed_job_back(oc):
    assert "No resources found" in oc("get jobs -n openshift-marketplace").stderr


def test_pool_paused_is_paused_again(api):
    assert api.get(gates.MASTERS)["spec"]["paused"] is True
