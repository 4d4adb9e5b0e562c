"""Real evictions and real pod creation, before the fix, after it, and after restore."""

import subprocess

import pytest

from lab import drains, faults, gates, playbooks
from lab.processes import wait_for
from lab.standins import crds
from lab.standins.image_pruner import ImagePruner

RELEASE = "4.21"
pytestmark = [pytest.mark.usefixtures("cleared_afterwards"), pytest.mark.in_process]
BUDGET = {"remediation_only": "pdb_blocks_drain", "remediation_approve": "pdb_blocks_drain:shop/db"}
DB = f"{drains.BUDGETS}/db"
REFUSED = "429: Cannot evict pod as it would violate the pod's disruption budget."


@pytest.fixture(scope="module", autouse=True)
def controller(planes):
    manager = drains.start_controller(planes(RELEASE))
    yield
    manager.stop()


@pytest.mark.parametrize(
    ("spec", "workload"),
    [
        ({"minAvailable": 1}, {}),
        ({"minAvailable": "51%"}, {"ready": [True, True]}),
        ({"maxUnavailable": 0}, {"ready": [True, True]}),
        ({"maxUnavailable": "0%"}, {"ready": [False]}),
        ({"maxUnavailable": "100%"}, {"controlled": False}),
    ],
    ids=str,
)
def test_an_eviction_is_refused_then_accepted_then_refused_again(plane, api, play, spec, workload):
    drains.workload(api, **workload)
    original = drains.budget(api, **spec)["spec"]
    assert drains.eviction_refusal(api) == REFUSED

    run = play("remediate", **BUDGET)
    assert (run.code, run.statuses("pdb_blocks_drain")) == (0, {"shop/db": "fixed"})
    assert "can never allow" in run.findings("pdb_blocks_drain")["shop/db"]["summary"]
    assert drains.eviction_refusal(api) == ""

    crds.set_cluster_version(api, "4.22.1")
    assert (play("restore", remediation_only="pdb_blocks_drain").code, faults.records(api)) == (0, [])
    assert drains.settled(api)["spec"] == original
    assert drains.eviction_refusal(api) == REFUSED


def test_unhealthy_pods_are_let_go_and_the_healthy_one_stays_protected(api, play):
    drains.workload(api, [True, False, False])
    drains.budget(api, minAvailable=2)
    assert drains.eviction_refusal(api, "db-2") == REFUSED
    run = play("remediate", **BUDGET)
    assert (run.cluster["verdict"], run.cluster["errors"]) == ("blocked", [])
    assert "while its pods are unhealthy" in run.findings("pdb_blocks_drain")["shop/db"]["summary"]
    assert [drains.eviction_refusal(api, name) for name in ("db-2", "db-1")] == ["", REFUSED]


def test_what_relaxing_cannot_help_or_would_not_last_is_only_explained(plane, api, play):
    for app in ("db", "web", "git", "ceph"):
        drains.workload(api, [True, True] if app in ("db", "web") else [True], app=app)
    for name, app in (("db", "db"), ("db-too", "db"), ("web", "web"), ("rook-ceph-osd", "ceph")):
        drains.budget(api, name, app, minAvailable=1)
    drains.budget(api, "git", "git", {"annotations": {"argocd.argoproj.io/tracking-id": "x"}}, minAvailable=1)
    assert "more than one PodDisruptionBudget" in drains.eviction_refusal(api)
    assert drains.eviction_refusal(api, "web-1") == ""
    drains.settled(api, "web")

    found = play("remediate", **BUDGET | {"remediation_approve": "*"}).findings("pdb_blocks_drain")
    assert (set(found), plane.writes()) == ({"shop/db", "shop/git", "shop/rook-ceph-osd"}, [])
    assert found["shop/db"]["evidence"] == ["The budgets db and db-too cover db-1, db-2."]
    assert found["shop/git"]["component"].startswith("gitops/poddisruptionbudget-shop-git-")


def test_pods_are_refused_then_admitted_then_refused_again(plane, api, play):
    drains.dead_webhook(api)
    assert "failed calling webhook" in wait_for(lambda: drains.pod_refusal(api), "the refusal")
    (approval,) = play("remediate").findings("webhook_unreachable")["policy"]["approvals"]
    assert ("A control is off" in approval["caution"], plane.writes()) == (True, [])

    run = play("remediate", remediation_approve=approval["entry"])
    assert (run.code, run.statuses("webhook_unreachable")) == (0, {"policy": "fixed"})
    assert "turns that control off" in run.cluster["unrestored"][0]["description"]
    hooks = api.get(drains.POLICY)["webhooks"]
    assert ([hook["failurePolicy"] for hook in hooks], drains.pod_refusal(api)) == (["Fail", "Ignore"], "")

    # Certificates are rotated, and hooks put in another order, while an upgrade runs.
    hooks[1]["clientConfig"]["caBundle"] = "cm90YXRlZA=="
    api.patch(drains.POLICY, {"webhooks": hooks[::-1]})
    assert play("restore", remediation_restore_now="true").code == 0
    assert api.get(drains.POLICY)["webhooks"] == [{**hooks[1], "failurePolicy": "Fail"}, hooks[0]]
    assert "failed calling webhook" in wait_for(lambda: drains.pod_refusal(api), "the refusal")


@pytest.fixture
def relaxed(api, play):
    drains.workload(api)
    drains.budget(api, minAvailable=1)
    gates.pool(api)
    assert play("remediate", **BUDGET).code == 0


def test_restore_refuses_before_the_upgrade_and_while_a_pool_cannot_finish(plane, api, play, relaxed):
    def refusal(**variables):
        run = play("restore", **variables)
        assert (run.code, plane.writes(), len(run.cluster["unrestored"])) == (2, [], 1)
        assert f"changed at {run.cluster['unrestored'][0]['since']}" in " ".join(run.output.split())
        return run.cluster["errors"][0]

    assert "The upgrade has not happened: the cluster is still at 4.21.3" in refusal()
    crds.set_cluster_version(api, "4.22.1")
    gates.pool(api, updated=0, paused=True)
    assert "The pool worker is paused" in refusal()
    gates.pool(api, updated=1)
    assert "not finished within 1 s. The pool worker has updated 1 of 3" in refusal(remediation_restore_timeout="1")
    assert (play("restore", remediation_restore_now="true").code, api.get(DB)["spec"]["minAvailable"]) == (0, 1)


def test_restore_waits_for_the_cluster_version_and_then_for_the_pools(plane, api, relaxed, tmp_path):
    crds.set_cluster_version(api, "4.21.3", updating_to="4.22.1")
    gates.pool(api, updated=0)
    settings = {"remediation_kubeconfig": plane.kubeconfig, "remediation_restore_timeout": "120"}
    with playbooks.start("restore", tmp_path, **settings) as run:
        assert "The update to 4.22.1 is under way" in playbooks.await_line(run, tmp_path, "Waiting up to")
        api.patch(gates.VERSION, {"status": {"history": [{"state": "Completed", "version": "4.22.1"}]}})
        plane.mark()
        wait_for(lambda: any("machineconfigpools" in path for _, path in plane.requests()), "another look")
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(1)
        assert api.get(DB)["spec"]["minAvailable"] == 0
        api.patch(f"{crds.POOLS}/worker", {"status": {"updatedMachineCount": 3}})
    assert (run.returncode, api.get(DB)["spec"]["minAvailable"], faults.records(api)) == (0, 1, [])
    assert "OpenShift 4.22.1" in playbooks.printed(tmp_path)


def test_the_pruners_rerun_belongs_to_its_cron_job(api, play, request):
    gates.failed_pruner(api)
    request.addfinalizer(ImagePruner(api).stop)
    assert play("remediate", remediation_only="image_pruner", remediation_approve="image_pruner:cluster").code == 0
    owner = {"apiVersion": "batch/v1", "kind": "CronJob", "name": "image-pruner", "controller": True}
    rerun = api.items(gates.PRUNER_JOBS)[1]
    assert rerun["metadata"]["ownerReferences"] == [{**owner, "uid": api.get(gates.CRON_JOB)["metadata"]["uid"]}]


def test_a_hook_with_match_conditions_is_unknown_and_can_still_be_turned_off(api, play):
    conditions = [{"name": "only-shop", "expression": "request.namespace == 'shop'"}]
    hooks = [drains.hook("pods", "gone", matchConditions=conditions)]
    api.create(drains.HOOKS, {"metadata": {"name": "policy"}, "webhooks": hooks})
    wait_for(lambda: drains.pod_refusal(api), "the refusal")
    only = {"remediation_only": "webhook_unreachable"}
    assert play("assess", **only).cluster["verdict"] == "unknown"
    run = play("remediate", remediation_approve="webhook_unreachable:policy", **only)
    assert (run.code, run.statuses("webhook_unreachable")) == (0, {"policy": "fixed"})
    wait_for(lambda: not drains.pod_refusal(api), "the pod to be admitted")
