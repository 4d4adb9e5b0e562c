"""A login that ends in the middle of a run, and a run that is interrupted, while budgets are relaxed."""

import signal

import pytest

from lab import drains, faults, gates, playbooks
from lab.fault_proxy import FaultProxy, hang_up, status
from lab.processes import reserved_port, wait_for
from lab.standins import crds

RELEASE = "4.21"
pytestmark = pytest.mark.by_ansible
BUDGETS = {"remediation_only": "pdb_blocks_drain", "remediation_approve": "*"}
LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases"


@pytest.fixture(autouse=True)
def budgets(plane, api):
    controller = drains.start_controller(plane)
    for name in ("a", "b", "c"):
        drains.workload(api, app=name)
        drains.budget(api, name, name, minAvailable=1)
    yield
    controller.stop()
    drains.clear(api)
    gates.clear(api)
    api.delete(f"{LEASES}/ocp-upgrade-remediation")


def relaxed(api):
    return [
        f"shop/{item['metadata']['name']}" for item in api.items(drains.BUDGETS) if not item["spec"]["minAvailable"]
    ]


def unrestored(directory):
    return [entry["object"] for entry in playbooks.report_in(directory)["clusters"][0]["unrestored"]]


def test_restore_says_that_the_login_has_expired_and_takes_up_the_new_one(plane, api, play, tmp_path):
    assert play("remediate", **BUDGETS).code == 0
    crds.set_cluster_version(api, "4.21.3", updating_to="4.22.1")
    accounts = "/api/v1/namespaces/shop/serviceaccounts"
    faults.cluster_role(api, "everything", [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}])
    faults.bind(api, "everything", faults.account(api, "shop", "night-shift"))
    token = api.create(f"{accounts}/night-shift/token", {"spec": {}})["status"]["token"]
    kubeconfig = plane.write_kubeconfig(tmp_path / "login", token=token)
    settings = {"remediation_kubeconfig": kubeconfig, "remediation_restore_timeout": "90"}
    with playbooks.start("restore", tmp_path, **settings) as run:
        playbooks.await_line(run, tmp_path, "Waiting up to")
        assert (len(unrestored(tmp_path)), api.find(f"{LEASES}/ocp-upgrade-remediation")) == (3, None)
        api.delete(f"{accounts}/night-shift")
        playbooks.await_line(run, tmp_path, "has expired or is wrong. Log in again with oc login")
        plane.write_kubeconfig(kubeconfig, port=reserved_port())
        playbooks.await_line(run, tmp_path, "now names https://127.0.0.1")
        crds.set_cluster_version(api, "4.22.1")
        plane.write_kubeconfig(kubeconfig)
    assert (run.returncode, relaxed(api), faults.records(api)) == (0, [], []), playbooks.printed(tmp_path)


@pytest.mark.parametrize("end", ["expiry", "Ctrl-C"])
def test_the_report_lists_what_was_relaxed_before_the_run_ended(plane, api, tmp_path, request, end):
    proxy = FaultProxy(plane, tmp_path / "through-the-proxy")
    request.addfinalizer(proxy.stop)

    def after_two_budgets(_method, path, forward):
        if sum("poddisruptionbudgets" in write for write in proxy.landed) < 2:
            return None
        if end == "expiry":
            return status(401)
        run.send_signal(signal.SIGINT)
        wait_for(lambda: run.poll() is not None, "the run to end")
        return hang_up()

    proxy.inject(after_two_budgets)
    with playbooks.start("remediate", tmp_path, remediation_kubeconfig=proxy.kubeconfig, **BUDGETS) as run:
        assert run.wait(120) != 0
    assert unrestored(tmp_path) == relaxed(api) == ["shop/a", "shop/b"]
