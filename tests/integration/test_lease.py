"""Two runs on one cluster take turns."""

import time

import pytest

from lab import faults, gates, playbooks
from lab.control_plane import RBAC
from lab.fault_proxy import FaultProxy, hang_up
from lab.processes import wait_for

RELEASE = "4.21"
pytestmark = pytest.mark.by_ansible
LEASE = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/ocp-upgrade-remediation"
CREDENTIALS = {"remediation_only": "cloud_credentials", "remediation_approve": "cloud_credentials:4.22"}


@pytest.fixture
def proxy(plane, api, tmp_path):
    gates.manual_credentials(api)
    (tmp_path / "other").mkdir()
    proxy = FaultProxy(plane, tmp_path / "through-the-proxy")
    yield proxy
    proxy.stop()
    gates.clear(api)
    api.delete(LEASE)


def is_fixed(api):
    return "annotations" in api.get(gates.CREDENTIALS)["metadata"]


def test_a_second_run_names_the_holder_and_cannot_drop_its_record(plane, api, play, proxy, tmp_path):
    seen = []

    def between_the_record_and_the_write(method, path, _forward):
        if method == "PATCH" and "cloudcredentials" in path:
            variables = {"remediation_kubeconfig": plane.kubeconfig, "remediation_request_timeout": "3"}
            holder = api.get(LEASE)["spec"]["holderIdentity"]
            seen.extend([holder, playbooks.run("restore", tmp_path / "other", **variables, **CREDENTIALS)])
            seen.append(len(faults.records(api)))

    proxy.inject(between_the_record_and_the_write)
    first = play("remediate", remediation_kubeconfig=proxy.kubeconfig, remediation_request_timeout="200", **CREDENTIALS)
    holder, second, records = seen
    assert (second.code, records) == (2, 1)
    assert f"{holder} has held the Lease kube-system/ocp-upgrade-remediation" in second.cluster["errors"][0]
    assert (first.code, is_fixed(api), len(faults.records(api)), api.find(LEASE)) == (0, True, 1, None)


def test_the_lease_of_a_killed_run_keeps_restore_out_only_briefly(api, play, proxy, tmp_path):
    killed = []

    def kill(method, path, forward):
        if method == "PATCH" and "cloudcredentials" in path:
            forward()
            run.kill()
            killed.append(run)
        # The task outlives ansible-playbook by a moment, which can be enough to give the Lease back.
        if killed:
            hang_up()

    proxy.inject(kill)
    with playbooks.start(
        "remediate", tmp_path / "other", remediation_kubeconfig=proxy.kubeconfig, **CREDENTIALS
    ) as run:
        run.wait(120)
    assert (is_fixed(api), bool(api.find(LEASE))) == (True, True)
    started = time.monotonic()
    restored = play("restore", **CREDENTIALS)
    assert (restored.code, is_fixed(api), api.find(LEASE)) == (0, False, None)
    assert "Another run is changing this cluster" in restored.output
    assert time.monotonic() - started < 60


def test_a_user_who_may_not_take_the_lease_runs_with_a_warning(plane, api, play, proxy, tmp_path):
    groups = ["", "config.openshift.io", "operator.openshift.io"]
    faults.cluster_role(api, "no-leases", [{"apiGroups": groups, "resources": ["*"], "verbs": ["*"]}])
    faults.bind(api, "no-leases", {"kind": "Group", "name": "guests"})
    wait_for(lambda: api.find(f"{RBAC}/clusterrolebindings/no-leases"), "the binding")
    guest = plane.write_kubeconfig(tmp_path / "guest", user="guest")
    run = play("remediate", remediation_kubeconfig=guest, **CREDENTIALS)
    assert (run.code, is_fixed(api), "[WARNING]" in run.output) == (0, True, True)
    assert "Apply deploy/remediate.yaml" in run.cluster["notes"][0]
