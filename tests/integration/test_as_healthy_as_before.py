"""`remediate`, an update by hand and `restore`, with the real controllers counting an application's pods."""

import json

import pytest

from lab import faults, gates
from lab.processes import wait_for
from lab.shipped_roles import guest_with
from lab.standins import crds

RELEASE = "4.21"
RULE, DEPLOYMENTS = "workload_regressed", "/apis/apps/v1/namespaces/shop/deployments"
pytestmark = [pytest.mark.usefixtures("cleared_afterwards"), pytest.mark.in_process]
CRASH = {"state": {"waiting": {"reason": "CrashLoopBackOff"}}, "restartCount": 5, "image": "i", "imageID": ""}


def run_pods(api, name, are_ready):
    """In the kubelet's place."""
    status = {"phase": "Running", "conditions": [gates.condition("Ready", are_ready)]}
    status["containerStatuses"] = None if are_ready else [{"name": "c", "ready": False, **CRASH}]

    def is_counted():
        for pod in api.items(f"{faults.PODS}?labelSelector=app%3D{name}"):
            api.patch(f"{faults.PODS}/{pod['metadata']['name']}/status", {"status": status})
        found = api.get(f"{DEPLOYMENTS}/{name}")
        is_current = found["status"].get("observedGeneration") == found["metadata"]["generation"]
        return is_current and found["status"].get("readyReplicas", 0) == 2 * are_ready

    wait_for(is_counted, f"the controller to count the pods of {name}")


def application(api, name, is_ready=True):
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "c", "image": "i"}]}}
    spec = {"replicas": 2, "selector": {"matchLabels": {"app": name}}, "template": template}
    api.create(DEPLOYMENTS, {"metadata": {"name": name}, "spec": spec})
    run_pods(api, name, is_ready)


def test_restore_fails_for_what_an_update_by_hand_has_broken(plane, api, play, tmp_path):
    api.namespace("shop")
    plane.start_controller_manager("deployment,replicaset")
    for name, is_ready in (("web", True), ("edited", True), ("broken", False)):
        application(api, name, is_ready)
    gates.gate(api)
    guest = {"remediation_kubeconfig": guest_with(plane, "remediate", tmp_path), "remediation_restore_timeout": "1"}
    run = play("remediate", remediation_approve=f"admin_ack:{gates.GATE}", **guest)
    (note,), (record,) = api.items(faults.HEALTH_NOTE), faults.records(api)
    assert (run.code, run.cluster["notes"], run.cluster["rules"][RULE]) == (0, [], "clear")
    assert int(note["metadata"]["resourceVersion"]) < int(record["metadata"]["resourceVersion"])

    crds.set_cluster_version(api, "4.21.99")
    api.patch(f"{DEPLOYMENTS}/edited", {"spec": {"template": {"metadata": {"labels": {"release": "2"}}}}})
    for name in ("web", "edited"):
        run_pods(api, name, are_ready=False)
    run = play("restore", **guest)
    blocking = {name: finding["blocking"] for name, finding in run.findings(RULE).items()}
    assert (run.code, blocking, plane.writes_but_reviews()) == (2, {"shop/web": True, "shop/edited": False}, [])
    (error,) = run.cluster["errors"]
    assert ("had 2 of 2 pods ready before the update, and has 0 of 2" in error, "keeps crashing" in error) == (
        True,
    ) * 2

    waiver = {"rule": RULE, "object": "shop/web", "reason": "The team knows.", "expiry": "2099-01-01"}
    (tmp_path / "waivers.json").write_text(json.dumps([waiver]))
    run = play("restore", remediation_waivers="waivers.json", **guest)
    assert (run.code, api.items(faults.HEALTH_NOTE)) == (0, [])
    assert run.statuses(RULE) == {"shop/web": "waived", "shop/edited": "open"}
