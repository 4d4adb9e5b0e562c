"""A driven update while other people and other runs are at work. The simulation has many more such histories."""

import json
import math
import threading

import pytest

from lab import faults, gates, playbooks
from lab.driving import (
    DONE,
    LEASE,
    PLAYBOOK,
    RELEASE,
    cluster,
    in_order,
    meanwhile,
    on_cue,
    plane,
    running,
    stored_writes,
    update,
)
from lab.fault_proxy import FaultProxy, status
from lab.processes import wait_for
from lab.standins import crds
from lab.updating import config_operator
from lab.updating.cluster import EVEN, ODD, PATCH, START

__all__ = ["RELEASE", "cluster", "plane", "running", "update"]
pytestmark = pytest.mark.in_process
BUDGET = "pdb_blocks_drain:shop/db"
ONLY_MASTERS = {"remediation_control_plane_only": "true", "remediation_approve": None}


class Backup:
    """A backup command that lasts until the test has done what it has to."""

    def __init__(self, directory, act):
        self._directory, self._act, self.result = directory, act, None
        script = "oc config view -o json > seen.json; touch begun; until [ -e over ]; do sleep 0.1; done"
        self.settings = {"remediation_backup_command": ["sh", "-c", script], "remediation_backup_taken": None}
        threading.Thread(target=self._attend, daemon=True).start()

    def _attend(self):
        wait_for((self._directory / "begun").exists, "the backup to begin", 280)
        try:
            self.result = self._act()
        finally:
            (self._directory / "over").touch()


def once(cluster, is_due, act):
    def watch(moment):
        if is_due(moment):
            cluster.on_moment = lambda _: None
            act()

    cluster.on_moment = watch


def test_a_second_run_changes_nothing_and_a_pause_lost_in_the_backup_is_made_again(cluster, update, plane, tmp_path):
    (other := tmp_path / "other").mkdir()
    # The file's current context is another cluster, which the backup command must not get to see.
    config = json.loads(plane.oc("config", "view", "--raw", "-o", "json").stdout)
    config["clusters"].append({"name": "other", "cluster": {"server": "https://127.0.0.1:1"}})
    config["contexts"].append({"name": "other", "context": {**config["contexts"][0]["context"], "cluster": "other"}})
    (tmp_path / "two").write_text(json.dumps({**config, "current-context": "other"}))

    def in_the_backup():
        before, holder = faults.records(plane.api), plane.api.get(LEASE)["spec"]["holderIdentity"]
        variables = {"remediation_route": PATCH, "remediation_backup_taken": "true"}
        second = playbooks.run(PLAYBOOK, other, remediation_kubeconfig=plane.kubeconfig, **variables)
        untouched = (faults.records(plane.api), cluster.paused) == (before, {"worker"})
        cluster.operators.pause("worker", False)
        return second.code, holder in second.cluster["errors"][0], untouched

    backup = Backup(tmp_path, in_the_backup)
    run = update(remediation_kubeconfig=tmp_path / "two", remediation_context="lab", **backup.settings, **ONLY_MASTERS)
    assert backup.result == (2, True, True)
    assert (run.code, cluster.machines.reboots, cluster.paused) == (0, ["master-1"], {"worker"})
    assert in_order(run, "backup has succeeded", "Someone has unpaused the pool worker", "Request the update")
    assert [entry["name"] for entry in json.loads((tmp_path / "seen.json").read_text())["clusters"]] == ["lab"]
    assert (plane.api.find(LEASE), len(faults.records(plane.api))) == (None, 1)


def test_a_users_play_goes_on_to_always_when_a_worker_has_rebooted_that_was_not_to(cluster, play, tmp_path):
    def let_a_worker_go():
        cluster.on_moment = lambda _: None
        cluster.api.patch("/apis/policy/v1/namespaces/shop/poddisruptionbudgets/db", {"spec": {"minAvailable": 0}})
        cluster.operators.pause("worker", False)
        cluster.delays.status = 0
        cluster.operators.pools.step()
        cluster.operators.pools.step()
        has_gone.set()

    def finish_the_reboots_once_the_pool_is_paused_again():
        wait_for(lambda: has_gone.is_set() and cluster.paused, "the pause")
        cluster.delays.reboot = 0

    once(cluster, lambda moment: moment.cordoned, let_a_worker_go)
    has_gone, cluster.delays.reboot = threading.Event(), math.inf
    readme = (playbooks.ROOT / "roles/upgrade/README.md").read_text()
    (tmp_path / "own.yml").write_text(readme.partition("```yaml\n")[2].partition("```")[0])
    with meanwhile(finish_the_reboots_once_the_pool_is_paused_again):
        run = play("own.yml", remediation_backup_command=["true"], **ONLY_MASTERS)
    assert (run.code, cluster.history[0], cluster.paused) == (2, (PATCH, DONE), {"worker"})
    assert "these nodes were updated: worker-1" in run.cluster["errors"][0]
    assert '"remediation_result.update_run.status": "stopped"' in run.output


def test_a_cordoned_node_or_an_older_target_is_refused_at_once(cluster, update, plane):
    cluster.operators.cordon("worker-2")
    pool = f"{crds.POOLS}/worker"
    wait_for(lambda: "'status': 'True', 'type': 'Updating'" in str(plane.api.get(pool)), "the pool to say Updating")
    for options in ((), ("--check",)):
        run = update(*options, remediation_upgrade_timeout=None)
        assert (run.code, "worker-2 is cordoned" in run.cluster["errors"][0], stored_writes(plane)) == (2, True, [])
    run = update(to="4.20.7")
    assert (run.code, f"older than the cluster's {START}" in run.cluster["errors"][0]) == (2, True)


def test_a_backup_covers_one_hop_and_a_gate_is_not_opened_for_someone_elses_request(cluster, update, plane):
    cluster.gates[ODD] = gates.GATE
    settings = {"to": f"{ODD},{EVEN}", **ONLY_MASTERS, "remediation_approve": f"admin_ack:{gates.GATE}"}
    run = update(**settings)
    assert (run.code, cluster.history[0]) == (2, (ODD, DONE))
    assert f"needs an etcd backup of {ODD}" in run.cluster["errors"][0]

    cluster.operators.request(EVEN)
    run = update(**settings)
    assert (run.code, "Someone else has requested" in run.cluster["errors"][0], stored_writes(plane)) == (2, True, [])
    assert (cluster.history[0], cluster.paused) == ((ODD, DONE), {"worker"})


def test_the_rollout_of_a_fix_is_awaited_with_the_budget_open(running, plane, update):
    wasm = config_operator.machine_config("50-wasm", "worker", extensions=["wasm"])
    cluster = running.build(edges=[(ODD, EVEN)], start=ODD, channel="stable-4.22", configs=[wasm])
    cluster.delays.render, originals = 3, cluster.originals()
    run = update(to=EVEN, remediation_approve=f"{BUDGET},wasm_extension:*")
    assert (run.code, cluster.machines.refused, cluster.originals()) == (0, set(), originals)
    assert (cluster.machines.reboots[:2], len(cluster.machines.reboots)) == (["worker-1", "worker-2"], 5)
    assert in_order(run, "Fix for shop/db", "Fix for 50-wasm", "pool worker is up to date", "Take no backup", "Request")


def test_a_pause_in_mid_drain_lets_the_node_finish_and_stops_the_run(cluster, update):
    cluster.delays.reboot, originals = 3, cluster.originals()
    once(cluster, lambda moment: "worker-1" in moment.cordoned, lambda: cluster.operators.pause("worker"))
    run = update(to=f"{ODD},{EVEN}", remediation_approve=BUDGET, remediation_backup_taken="every_hop")
    assert (run.code, "Someone has paused the pool worker" in run.cluster["errors"][0]) == (2, True)
    assert (cluster.history[0], sorted(cluster.machines.reboots)) == ((ODD, DONE), ["master-1", "worker-1"])
    assert all(moment.relaxed for moment in cluster.moments if "worker-1" in moment.cordoned)
    assert cluster.originals() == originals


def test_after_a_kill_the_verdict_is_unknown_and_restore_puts_everything_back(cluster, play, plane, tmp_path):
    originals = cluster.originals()
    backup = Backup(tmp_path, lambda: (cluster.version["spec"]["channel"], cluster.paused, run.kill()))
    settings = {**backup.settings, **ONLY_MASTERS, "remediation_approve": "machine_health_check:*"}
    with playbooks.start(
        PLAYBOOK, tmp_path, remediation_kubeconfig=plane.kubeconfig, remediation_route=ODD, **settings
    ) as run:
        run.wait(280)
    (killed,) = playbooks.report_in(tmp_path)["clusters"]
    assert (backup.result, killed["verdict"]) == (("stable-4.21", {"worker"}, None), "unknown")
    assert len(killed["unrestored"]) == 3

    assert play("restore").code == 0
    assert (cluster.version["spec"]["channel"], cluster.paused) == ("stable-4.20", set())
    assert (cluster.originals(), faults.records(plane.api), cluster.history) == (originals, [], [(START, DONE)])


def test_the_refusal_that_makes_4_14_take_its_own_backup_is_waited_out(running, plane, update):
    cluster = running.build(edges=[("4.14.50", "4.15.50")], channel="stable-4.15", start="4.14.50")
    cluster.delays.etcd_backup = math.inf
    cluster.components.roll_out("kube-apiserver", 5)
    listen = on_cue(("backup of etcd of its own", lambda: setattr(cluster.delays, "etcd_backup", 0)))
    check = "! oc get clusteroperator kube-apiserver -o yaml | grep -B1 'type: Progressing' | grep True"
    run = update(to="4.15.50", remediation_backup_command=["sh", "-c", check], listen=listen, **ONLY_MASTERS)
    assert (run.code, cluster.history[0]) == (0, ("4.15.50", DONE))
    assert "takes a backup of etcd of its own" in run.output
    assert not in_order(run, "Withdraw") and not in_order(run, "failed")  # noqa: PT018


def test_an_update_that_begins_after_its_withdrawal_keeps_its_pauses(cluster, update):
    def succeed_in_a_try_that_outlasts_the_request():
        wait_for(lambda: not cluster.versions.failing_pulls[PATCH], "the first try to fail")
        delays.fetch, delays.retry = math.inf, 0
        wait_for(lambda: "desiredUpdate" not in cluster.version["spec"], "the withdrawal")
        delays.fetch = 0
        wait_for(lambda: "desiredUpdate" in cluster.version["spec"], "the second request")
        delays.begin = 0

    delays, cluster.versions.failing_pulls[PATCH] = cluster.delays, 1
    delays.retry = delays.begin = math.inf
    with meanwhile(succeed_in_a_try_that_outlasts_the_request):
        run = update(remediation_upgrade_timeout="40", **ONLY_MASTERS)
    assert (run.code, cluster.history[0], cluster.machines.reboots) == (0, (PATCH, DONE), ["master-1"])
    assert in_order(run, "Withdraw the refused request", "after all", "The control plane runs")


def test_a_login_that_expires_in_a_hop_is_asked_for(cluster, update, plane, tmp_path):
    proxy = plane.own(FaultProxy(plane, tmp_path / "kubeconfig"))

    def expire():
        proxy.inject(lambda *_: status(401))
        cluster.delays.operator = 0

    cluster.delays.operator = math.inf
    listen = on_cue(("% done", expire), ("Log in again", lambda: proxy.inject(None)))
    run = update(remediation_kubeconfig=proxy.kubeconfig, listen=listen, **ONLY_MASTERS)
    assert (run.code, in_order(run, "Log in again with oc login", "The control plane runs")) == (0, True)
    assert not in_order(run, "normal while its control plane restarts")


def test_a_request_that_an_outage_has_cut_short_is_not_sent_on_the_old_verdict(cluster, update, plane, tmp_path):
    proxy, refused = plane.own(FaultProxy(plane, tmp_path / "kubeconfig")), []

    def refuse_the_request(method, path, _forward):
        if method != "PATCH" or "clusterversions" not in path or len(refused) == 5:
            return None
        refused.append(path)
        cluster.operators.cordon("worker-2")
        return status(503)

    proxy.inject(refuse_the_request)
    run = update(remediation_kubeconfig=proxy.kubeconfig, remediation_upgrade_timeout="5", **ONLY_MASTERS)
    assert (run.code, "worker-2 is cordoned" in run.cluster["errors"][0]) == (2, True)
    assert (cluster.history, "desiredUpdate" in cluster.version["spec"]) == ([(START, DONE)], False)
    # It has waited for the cordon to go, and has not assessed the whole cluster at each poll.
    assert 5 < sum("/admin-gates" in path for _, path in plane.requests()) < 20


def test_remediate_may_rescue_an_update_that_waits_for_a_fix_and_restore_may_not(cluster, update, plane, tmp_path):
    budget = "/apis/policy/v1/namespaces/shop/poddisruptionbudgets/db"
    cluster.api.patch(budget, {"spec": {"minAvailable": 0}})
    once(cluster, lambda moment: moment.is_updating, lambda: cluster.api.patch(budget, {"spec": {"minAvailable": 1}}))
    (other := tmp_path / "other").mkdir()
    beside = {"remediation_kubeconfig": plane.kubeconfig}
    seen = []

    def in_another_terminal():
        wait_for(lambda: "stalled" in str(plane.api.find(LEASE)), "the update to ask for help", 200)
        only = {"remediation_only": "machine_health_check", "remediation_restore_now": "true"}
        seen.append("Another run is updating" in playbooks.run("restore", other, **beside, **only).cluster["errors"][0])
        playbooks.run("remediate", other, **beside, remediation_only="pdb_blocks_drain", remediation_approve=BUDGET)

    (terminal := threading.Thread(target=in_another_terminal)).start()
    run = update(remediation_approve="machine_health_check:*")
    terminal.join()
    assert (run.code, seen, len(cluster.machines.reboots), faults.records(plane.api)) == (0, [True], 3, [])
    assert all(moment.is_health_check_paused for moment in cluster.moments if moment.cordoned)
    assert cluster.api.get(budget)["spec"]["minAvailable"] == 1


@pytest.mark.by_ansible
def test_a_run_that_has_lost_the_lease_writes_nothing_more(cluster, update, plane, tmp_path):
    def take_over():
        plane.api.patch(LEASE, {"spec": {"holderIdentity": "a colleague"}})
        plane.mark()

    run = update(**Backup(tmp_path, take_over).settings, **ONLY_MASTERS)
    assert (run.code, "lost the Lease" in run.cluster["errors"][0], cluster.paused) == (2, True, {"worker"})
    assert [path for path in stored_writes(plane) if "/leases/" not in path] == []
    assert plane.api.get(LEASE)["spec"]["holderIdentity"] == "a colleague"
    plane.api.delete(LEASE)


def test_a_play_may_try_the_role_again_after_a_failure(cluster, play, tmp_path):
    role = {"include_role": {"name": "ocp_upgrade.remediation.upgrade"}}
    tries = [{**role, "vars": {"remediation_route": release}} for release in ("4.20.7", START)]
    tasks = [{"block": tries[:1], "rescue": tries[1:]}]
    (tmp_path / "own.yml").write_text(json.dumps([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]))
    run = play("own.yml", remediation_only="pool_paused")
    assert (run.code, run.cluster["update_run"]["status"], len(run.cluster["errors"])) == (0, "nothing_to_do", 1)
