"""A stuck update on the real server: its Deployment controller, its quota admission, its events and its log path."""

from datetime import UTC, datetime

import pytest

from lab.cases import troubles
from lab.processes import wait_for
from lab.standins import crds, kubelet_logs

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
CORE = f"/api/v1/namespaces/{troubles.DNS}"
DEPLOYMENTS = f"/apis/apps/v1/namespaces/{troubles.DNS}/deployments"
REPLICA_SETS = f"/apis/apps/v1/namespaces/{troubles.DNS}/replicasets"
RULES = "operator_degraded,update_stuck,update_refused,platform_pod_restart"
PASSWORD = "correct horse"


@pytest.fixture(autouse=True)
def times_of_a_live_cluster(monkeypatch):
    monkeypatch.setattr(troubles, "NOW", datetime.now(UTC))


def waiting_for_dns(api, minutes):
    operator = troubles.operator("dns", troubles.since(minutes, "Progressing", True))
    crds.replace(api, crds.CLUSTER_OPERATORS, "dns", status=operator["status"])
    crds.replace(api, crds.CLUSTER_VERSIONS, "version", spec={}, status=troubles.updating(minutes=minutes)["status"])


def test_the_chain_is_followed_from_a_quota_to_a_crash_and_ends_with_its_cause(plane, api, play):
    def assess():
        run = play("assess", remediation_only=RULES)
        assert (plane.writes(), PASSWORD in run.output, PASSWORD in str(run.cluster)) == ([], False, False)
        return run

    api.namespace(troubles.DNS)
    api.create(f"{CORE}/resourcequotas", {"metadata": {"name": "tight"}, "spec": {"hard": {"pods": "0"}}})
    api.patch(f"{CORE}/resourcequotas/tight/status", {"status": {"hard": {"pods": "0"}, "used": {"pods": "0"}}})
    kubelet_logs.start(plane)
    plane.start_controller_manager("deployment,replicaset,serviceaccount")
    wait_for(lambda: api.find(f"{CORE}/serviceaccounts/default"), "the service account")
    container = {"name": "main", "image": "lab.invalid/dns", "env": [{"name": "LOGIN", "value": PASSWORD}]}
    pod = {"nodeName": kubelet_logs.NODE, "tolerations": [{"operator": "Exists"}], "containers": [container]}
    template = {"metadata": {"labels": {"app": "dns"}}, "spec": pod}
    spec = {"selector": {"matchLabels": {"app": "dns"}}, "template": template}
    api.create(DEPLOYMENTS, {"metadata": {"name": "dns"}, "spec": spec})
    wait_for(lambda: "ReplicaFailure" in str(api.get(f"{DEPLOYMENTS}/dns")["status"]), "the refusal")
    waiting_for_dns(api, 120)
    run = assess()
    (found,) = run.cluster["findings"]
    assert (run.cluster["verdict"], "BLOCKED WHILE UPDATING" in run.output) == ("blocked", True)
    assert found["summary"].endswith(f"The quota {troubles.DNS}/tight refuses the pod.")

    api.delete(f"{CORE}/resourcequotas/tight")
    # Any edit ends the controller's back-off.
    (replica_set,) = api.items(REPLICA_SETS)
    api.patch(f"{REPLICA_SETS}/{replica_set['metadata']['name']}", {"metadata": {"annotations": {"again": "1"}}})
    wait_for(lambda: "ReplicaFailure" not in str(api.get(f"{DEPLOYMENTS}/dns")["status"]), "the refusal to end")
    (name,) = (pod["metadata"]["name"] for pod in api.items(f"{CORE}/pods"))
    status = troubles.pod(container=troubles.crashing())["status"]
    status["containerStatuses"][0] |= {"image": container["image"], "imageID": ""}
    status["containerStatuses"][0]["lastState"]["terminated"] |= {"containerID": "lab://1"}
    api.patch(f"{CORE}/pods/{name}/status", {"status": status})
    kubelet_logs.file_of(plane, troubles.DNS, name, True).write_text(f"starting\nFATAL: login as {PASSWORD} refused\n")
    (found,) = assess().cluster["findings"]
    assert f"{name} keeps crashing" in found["summary"]
    assert found["evidence"][-1] == "Log of main: FATAL: login as [$LOGIN] refused"

    api.patch(f"{CORE}/pods/{name}/status", {"status": {"conditions": [troubles.since(0, "Ready", True)]}})
    healthy = {"name": "main", "ready": True, "image": container["image"], "state": {"running": {}}}
    api.patch(f"{CORE}/pods/{name}/status", {"status": {"containerStatuses": [healthy]}})
    waiting_for_dns(api, 20)
    run = assess()
    assert (run.cluster["verdict"], run.cluster["findings"], run.cluster["update"]["percent"]) == ("ready", [], 77)
    assert ": UPDATING (only " in run.output
