"""Printed cures, pasted into a shell: the real server shows the fault before, and not after."""

from datetime import UTC, datetime

import pytest

from lab import playbooks
from lab.api import ApiError, refusal
from lab.cases import foreseen, troubles
from lab.processes import wait_for
from lab.standins import crds, kubelet_logs

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
CONSOLES, MACHINES = "/apis/operator.openshift.io/v1/consoles", "/apis/kubevirt.io/v1/virtualmachineinstances"


@pytest.fixture(autouse=True)
def times_of_a_live_cluster(monkeypatch):
    monkeypatch.setattr(troubles, "NOW", datetime.now(UTC))


@pytest.fixture
def cure(play, tmp_path):
    def pasted(rule, commands=None):
        (found,) = play("assess", remediation_only=rule).findings(rule).values()
        for command in found["commands"][:commands]:
            assert playbooks.paste(command["line"], tmp_path).code == 0

    return pasted


def space_with_account(api, name):
    api.namespace(name)
    api.create(f"/api/v1/namespaces/{name}/serviceaccounts", {"metadata": {"name": "default"}})
    return f"/api/v1/namespaces/{name}"


def owned_pod(name, owner, **spec):
    container = {"name": "main", "image": "lab.invalid/a", "resources": {"requests": {"memory": "16Gi"}}}
    metadata = {"name": name, "ownerReferences": [{"apiVersion": "a/v1", **owner}]}
    return {"metadata": metadata, "spec": {"containers": [container], **spec}}


def test_a_crd_takes_the_new_release_once_its_stored_versions_are_cured(plane, api, cure):
    old, path = "/apis/console.openshift.io/v1alpha1/consoleplugins", f"{DEFINITIONS}/{foreseen.PLUGINS}"
    crds.install(plane, old, kinds={old: "ConsolePlugin"})
    api.create(old, {"apiVersion": "console.openshift.io/v1alpha1", "kind": "ConsolePlugin", "metadata": {"name": "a"}})
    (alpha,) = api.get(path)["spec"]["versions"]
    stable = alpha | {"name": "v1"}
    api.patch(path, {"spec": {"versions": [stable, alpha | {"storage": False}]}})
    wait_for(lambda: "consoleplugins" in str(api.find("/apis/console.openshift.io/v1")), "the new version")
    with pytest.raises(ApiError, match="storedVersions") as refused:
        api.patch(path, {"spec": {"versions": [stable]}})
    assert "v1alpha1" in str(refused.value)
    message = f'Could not update customresourcedefinition "{foreseen.PLUGINS}" (5 of 900): the object is invalid'
    failing = troubles.updating("", troubles.since(60, "Failing", True, "UpdatePayloadResourceInvalid", message))
    crds.replace(api, crds.CLUSTER_VERSIONS, "version", spec={}, status=failing["status"])

    cure("stored_version")
    api.patch(path, {"spec": {"versions": [stable]}})
    assert "rewritten" in api.get("/apis/console.openshift.io/v1/consoleplugins/a")["metadata"]["annotations"]


def test_only_the_condition_that_is_left_over_is_removed(plane, api, cure):
    namespace, stale = "openshift-console-operator", "NotificationSyncDegraded"
    crds.install(plane, CONSOLES, specs={"consoles": crds.ANYTHING}, kinds={CONSOLES: "Console"})
    api.create(CONSOLES, {"apiVersion": "operator.openshift.io/v1", "kind": "Console", "metadata": {"name": "cluster"}})
    members = [troubles.since(120, name, name == stale) for name in ("OneDegraded", stale, "TwoDegraded")]
    api.patch(f"{CONSOLES}/cluster/status", {"status": {"conditions": members}})
    degraded = troubles.degraded(f"{stale}: etcdserver: leader changed", name="console", namespaces=(namespace,))
    crds.replace(api, crds.CLUSTER_OPERATORS, "console", status=degraded["status"])
    kubelet_logs.start(plane)
    pods = f"{space_with_account(api, namespace)}/pods"
    owner = {"kind": "ReplicaSet", "name": "console-operator-1", "uid": "1"}
    api.create(pods, owned_pod("operator", owner, nodeName=kubelet_logs.NODE))
    running = {"name": "main", "ready": True, "image": "lab.invalid/a", "state": {"running": {}}}
    status = {"phase": "Running", "conditions": [troubles.since(60, "Ready", True)], "containerStatuses": [running]}
    api.patch(f"{pods}/operator/status", {"status": status})
    kubelet_logs.file_of(plane, namespace, "operator", False).write_text("I0101 all is well\n")

    cure("operator_degraded", commands=1)
    left = api.get(f"{CONSOLES}/cluster")["status"]["conditions"]
    assert [condition["type"] for condition in left] == ["OneDegraded", "TwoDegraded"]


def test_the_raised_quota_admits_the_second_pod_of_a_migration(plane, api, cure):
    crds.install(plane, MACHINES, kinds={MACHINES: "VirtualMachineInstance"}, namespaced=True)
    core = space_with_account(api, "vms")
    (machine,) = foreseen.limited_machine()["virtualmachineinstances"]
    head = {"apiVersion": "kubevirt.io/v1", "kind": "VirtualMachineInstance", "metadata": {"name": "erp"}}
    created = api.create("/apis/kubevirt.io/v1/namespaces/vms/virtualmachineinstances", machine | head)
    owner = {"kind": "VirtualMachineInstance", "name": "erp", "uid": created["metadata"]["uid"]}
    api.create(f"{core}/pods", owned_pod("source", owner))
    api.create(f"{core}/resourcequotas", {"metadata": {"name": "compute"}, "spec": {"hard": {"memory": "20Gi"}}})
    plane.start_controller_manager("resourcequota")

    def allows(hard):
        status = api.get(f"{core}/resourcequotas/compute").get("status")
        return status == {"hard": {"memory": hard}, "used": {"memory": "16Gi"}}

    def answer():
        """Admission learns of the status through its cache, and so later than this test."""
        return refusal(lambda: api.create(f"{core}/pods?dryRun=All", owned_pod("target", owner)))

    wait_for(lambda: allows("20Gi") and "exceeded quota" in answer(), "the quota's status")
    with pytest.raises(ApiError, match="exceeded quota"):
        api.create(f"{core}/pods", owned_pod("target", owner))

    cure("vm_migration_quota")
    wait_for(lambda: allows("32Gi") and not answer(), "the quota's new status")
    assert api.create(f"{core}/pods", owned_pod("target", owner))["metadata"]["uid"]
