"""`upgrade_control_plane` on OpenShift 4, with real drains under stand-ins for the two operators."""

import json
import math
import time
from types import SimpleNamespace

import pytest

from lab import clusters, drains, faults, gates, mirror_sets, playbooks
from lab.cases import graphs
from lab.driving import (
    APPROVED,
    DONE,
    RELEASE,
    cluster,
    in_order,
    meanwhile,
    on_cue,
    plane,
    running,
    stored_writes,
    temporary_records,
    timeline,
    update,
)
from lab.fault_proxy import FaultProxy, status
from lab.processes import wait_for
from lab.standins import crds
from lab.updating.cluster import EVEN, ODD, PATCH, START, UpdatingCluster
from lab.updating.controller import stamp
from plugins.plugin_utils.run.update import watch

__all__ = ["RELEASE", "cluster", "plane", "running", "update"]
pytestmark = pytest.mark.in_process


@pytest.mark.by_ansible
def test_a_patch_update_from_preview_to_a_second_run(cluster, update, plane, tmp_path):
    originals = cluster.originals()
    backup = ["sh", "-c", 'oc get clusterversion version -o json > "backup-$REMEDIATION_TO.json"']
    command = {"remediation_backup_command": backup, "remediation_backup_taken": None, "remediation_skip": None}
    preview = update("--check", **command)
    assert (preview.code, stored_writes(plane), list(tmp_path.glob("backup-*"))) == (0, [], [])
    assert in_order(
        preview, "minAvailable to 0", "Run the backup command", f"request the update to {PATCH}", "Put back"
    )

    cluster.delays.operator = math.inf
    run = update(**command, listen=on_cue(("% done", lambda: setattr(cluster.delays, "operator", 0))))
    assert (run.code, cluster.history[0], cluster.machines.refused) == (0, (PATCH, DONE), set())
    assert sorted(cluster.machines.reboots) == ["master-1", "worker-1", "worker-2"]
    assert (cluster.originals(), faults.records(plane.api)) == (originals, [])
    assert all(moment.is_health_check_paused for moment in cluster.moments if moment.cordoned)
    assert "desiredUpdate" not in json.loads((tmp_path / f"backup-{PATCH}.json").read_text())["spec"]
    assert cluster.version["spec"]["desiredUpdate"] == {"version": PATCH, "image": graphs.image(PATCH), "force": False}
    assert in_order(run, "backup has succeeded", "has accepted", "% done", "left.", "Restored shop/db")
    assert (run.cluster["update_run"]["status"], run.cluster["since_baseline"]["new"]) == ("updated", [])

    again = update(**command)
    assert (again.code, stored_writes(plane), again.cluster["update_run"]["status"]) == (0, [], "nothing_to_do")


def test_a_refused_request_is_withdrawn_and_the_fixes_are_put_back(cluster, update, plane):
    originals = cluster.originals()
    cluster.versions.unverified.add(PATCH)
    risks = {"acceptRisks": [{"name": "A"}]}
    plane.api.patch(gates.VERSION, {"spec": {"desiredUpdate": risks}})
    run = update(remediation_control_plane_only="true", remediation_upgrade_timeout="20")
    assert (run.code, "cannot be verified" in run.cluster["errors"][0]) == (2, True)
    assert (cluster.version["spec"]["desiredUpdate"], cluster.paused) == (risks, set())
    assert (cluster.originals(), faults.records(plane.api)) == (originals, [])
    assert (run.cluster["update_record"]["status"], plane.api.items(faults.UPDATE_LOG)) == ("called_off", [])
    cluster.versions.unverified.clear()
    time.sleep(0.5)
    assert cluster.history == [(START, DONE)]


def tighten_during_the_update(cluster):
    """The budget is harmless when the run assesses, and holds a pod on worker-1 by the time that it drains."""
    budget = "/apis/policy/v1/namespaces/shop/poddisruptionbudgets/db"
    cluster.api.patch(budget, {"spec": {"minAvailable": 0}})

    def tighten(moment):
        if moment.is_updating:
            cluster.on_moment = lambda _: None
            cluster.api.patch(budget, {"spec": {"minAvailable": 1}})

    cluster.on_moment = tighten


def test_a_stall_is_rescued_with_an_approved_fix(cluster, update):
    originals = cluster.originals()
    tighten_during_the_update(cluster)
    run = update(remediation_upgrade_timeout="40")
    assert (run.code, cluster.machines.refused, cluster.originals()) == (0, {"db"}, originals)
    assert in_order(run, "has accepted", "held up by shop/db", "Fix for shop/db", "is up to date")


def test_a_stall_with_no_approved_fix_is_reported_and_outlasts_the_timeout(cluster, plane, update, monkeypatch):
    def let_the_time_run_out():
        monkeypatch.setattr(watch, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 60))

    tighten_during_the_update(cluster)
    listen = on_cue(("held up by shop/db", let_the_time_run_out))
    run = update(remediation_approve="machine_health_check:*", remediation_upgrade_timeout="60", listen=listen)
    (error,) = run.cluster["errors"]
    assert all(words in error for words in ("goes on", "held up by shop/db", "still in place: openshift-machine-api/"))
    assert in_order(run, "remediation_approve=pdb_blocks_drain:shop/db")
    assert (run.code, cluster.moments[-1].relaxed, cluster.moments[-1].is_health_check_paused) == (2, set(), True)

    run = update()
    assert (run.code, len(cluster.machines.reboots), faults.records(plane.api)) == (0, 3, [])
    record = run.cluster["update_record"]
    assert [(one["user"], one["status"]) for one in record["runs"]] == [("admin", "stopped"), ("admin", "finished")]
    assert ([stall["object"] for stall in record["stalls"]], record["status"]) == (["shop/db"], "complete")


def test_an_outage_is_waited_out_and_what_broke_meanwhile_is_new(cluster, update, plane, tmp_path):
    proxy = plane.own(FaultProxy(plane, tmp_path / "kubeconfig"))

    def go_down():
        gates.overrides(plane.api)
        proxy.inject(lambda *_: status(503))
        cluster.delays.operator = 0

    cluster.delays.operator = math.inf
    listen = on_cue(("% done", go_down), ("cannot be read", lambda: proxy.inject(None)))
    run = update(remediation_kubeconfig=proxy.kubeconfig, listen=listen)
    assert (cluster.history[0], faults.records(plane.api)) == ((PATCH, DONE), [])
    assert in_order(run, "cannot be read at the moment", f"The control plane runs {PATCH}")
    assert {"rule": "cluster_version_overrides", "object": "version"} in run.cluster["since_baseline"]["new"]
    assert (run.code, "is complete, but this is new" in run.cluster["errors"][0]) == (2, True)


def test_nothing_is_written_while_a_fix_awaits_approval_or_another_request_is_waiting(cluster, update, plane):
    run = update(remediation_approve="machine_health_check:*")
    assert (run.code, "not ready" in run.cluster["errors"][0], stored_writes(plane)) == (2, True, [])
    cluster.versions.unverified.add(PATCH)
    assert plane.oc("adm", "upgrade", "--to", PATCH).returncode == 0
    run = update()
    assert (run.code, "Someone else has requested" in run.cluster["errors"][0], stored_writes(plane)) == (2, True, [])


def test_the_update_of_a_hosted_or_managed_cluster_is_not_ours_to_start(cluster, update, plane, temporary):
    infrastructures = "/apis/config.openshift.io/v1/infrastructures"
    crds.install(plane, infrastructures, kinds={infrastructures: "Infrastructure"})
    head = {"apiVersion": "config.openshift.io/v1", "kind": "Infrastructure", "metadata": {"name": "cluster"}}
    temporary(infrastructures, {**head, "status": {"controlPlaneTopology": "External"}})
    assert ("HostedCluster" in update().cluster["errors"][0], stored_writes(plane)) == (True, [])
    temporary(drains.HOOKS, {"metadata": {"name": "sre-regular-user-validation"}})
    on_rosa = update().cluster
    assert ("OpenShift Cluster Manager" in on_rosa["errors"][0], stored_writes(plane)) == (True, [])
    assert [step["text"].split(",")[0] for step in on_rosa["next"]] == [
        "Schedule the update in OpenShift Cluster Manager"
    ]


def test_a_release_that_is_not_recommended_needs_a_waiver_for_each_risk(running, plane, update):
    cluster = running.build(edges=[(START, PATCH, graphs.risk("One"), graphs.risk("Two"))])
    waivers = [
        {"rule": "known_risk", "object": f"{PATCH}/{risk}", "reason": "Weighed.", "expiry": "2099-01-01"}
        for risk in ("One", "Two")
    ]
    run = update(remediation_waivers=waivers[:1], remediation_skip="known_risk")
    assert (run.code, run.cluster["errors"][0].endswith(f": {PATCH}/Two"), stored_writes(plane)) == (2, True, [])
    assert (update(remediation_waivers=waivers).code, cluster.history[0]) == (0, (PATCH, DONE))


def test_a_route_past_the_newest_known_release_says_so_before_its_first_step(cluster, update):
    run = update("--check", to=f"{ODD},{EVEN},5.0.1,5.1.1,5.2.1")
    assert "knows OpenShift up to" in timeline(run)[0]
    assert (run.cluster["unstudied"][-1], run.cluster["notes"][0]) == ("5.2", timeline(run)[0])


def test_a_failed_backup_stops_the_run_with_everything_as_it_was(cluster, update, plane):
    originals = cluster.originals()
    run = update(to=ODD, remediation_backup_command=["false"])
    assert (run.code, "exit status 1" in run.cluster["errors"][0]) == (2, True)
    assert (cluster.history, cluster.originals(), faults.records(plane.api)) == ([(START, DONE)], originals, [])
    assert cluster.version["spec"]["channel"] == "stable-4.20"


def test_the_approval_of_one_release_s_permissions_does_not_attest_the_next(cluster, update, plane):
    gates.manual_credentials(plane.api)
    crds.replace(
        plane.api,
        crds.CLUSTER_OPERATORS,
        "cloud-credential",
        status={"conditions": [gates.condition("Available", True)]},
    )
    both = {"to": f"{ODD},{EVEN}", "remediation_backup_taken": f"{START},{ODD}"}
    run = update(**both, remediation_approve=f"{APPROVED},cloud_credentials:4.21")
    (approval,) = run.findings("cloud_credentials")["cluster"]["approvals"]
    assert (run.code, cluster.history[0], approval["entry"]) == (2, (ODD, DONE), "cloud_credentials:4.22")
    assert temporary_records(plane.api) == [f"backup/{START}", f"findings/{EVEN}", f"pools/{EVEN}"]
    run = update(**both, remediation_approve=f"{APPROVED},cloud_credentials:4.22")
    assert (run.code, cluster.history[0], len(cluster.machines.reboots)) == (0, (EVEN, DONE), 6)


def test_a_gate_that_is_foreseen_is_acknowledged_once_the_cluster_has_it(running, plane, update):
    first, gate = "4.19.20", "ack-4.20-sigstore-in-4.21"
    cluster = running.build(edges=[(first, START), (START, ODD)], start=first, channel="stable-4.21")
    mirror_sets.plant(plane, {graphs.RELEASES: "lab.invalid/a"})
    cluster.gates[START] = gate
    settings = {"to": f"{START},{ODD}", "remediation_backup_taken": "every_hop"}
    settings["remediation_only"] = "admin_ack,pdb_blocks_drain"

    notes = update("--check", **settings).cluster["notes"]
    assert any("will stop before a later hop" in note and gate in note for note in notes)
    run = update(**settings, remediation_approve=f"{APPROVED},admin_ack:{gate}")
    assert (run.code, cluster.history[0], plane.api.get(gates.ACKS)["data"]) == (0, (ODD, DONE), {gate: "true"})
    assert in_order(run, f"The control plane runs {START}", f"Acknowledge {gate}", f"Request the update to {ODD}")


def test_an_operator_that_is_down_is_diagnosed_at_once(cluster, update, tmp_path):
    def recover_once_the_report_names_it():
        report = tmp_path / "upgrade-report" / "report.json"
        try:
            wait_for(lambda: report.exists() and "held up by ingress" in report.read_text(), "the diagnosis", 120)
        finally:
            cluster.unavailable.clear()

    def fail(moment):
        if moment.is_updating:
            cluster.on_moment = lambda _: None
            cluster.unavailable.add("ingress")
            # For its first five minutes, that is usual in an update.
            down = {"type": "Available", "status": "False", "lastTransitionTime": stamp(time.time() - 360)}
            cluster.plane.api.patch(f"{crds.CLUSTER_OPERATORS}/ingress", {"status": {"conditions": [down]}})

    cluster.on_moment = fail
    with meanwhile(recover_once_the_report_names_it):
        run = update(remediation_upgrade_timeout=None)
    assert (run.code, in_order(run, "ingress is not available", "held up by ingress", "The control plane runs")) == (
        0,
        True,
    )


def test_a_fleet_stops_at_the_first_cluster_that_fails(cluster, update, plane):
    fleet = playbooks.local(
        first={"remediation_route": PATCH, "remediation_backup_command": ["false"]},
        second={"remediation_route": PATCH, "remediation_context": "lab"},
    )
    run = update(to=None, hosts={"clusters": fleet})
    first, second = run.report["clusters"]
    assert (run.code, len(first["errors"]), second["timeline"], cluster.history) == (2, 1, [], [(START, DONE)])
    assert "stopped at the failure on first" in " ".join(second["notes"])
    fleet["first"]["remediation_backup_command"] = ["true"]
    run = update(to=None, hosts={"clusters": fleet})
    assert (run.code, cluster.history[0], len(cluster.machines.reboots)) == (0, (PATCH, DONE), 3)


def test_a_batch_of_two_is_updated_at_the_same_time(cluster, update, plane, tmp_path, request):
    other_plane = clusters.start(RELEASE, tmp_path / "other")
    request.addfinalizer(other_plane.stop)
    running = UpdatingCluster(other_plane)
    request.addfinalizer(running.stop)
    other = running.build()
    fleet = playbooks.local(
        first={"remediation_kubeconfig": plane.kubeconfig}, second={"remediation_kubeconfig": other_plane.kubeconfig}
    )
    run = update(hosts={"clusters": fleet}, remediation_kubeconfig=None, remediation_batch="2")
    assert (run.code, cluster.history[0], other.history[0]) == (0, (PATCH, DONE), (PATCH, DONE))
    first, second = ([step["time"] for step in each["timeline"]] for each in run.report["clusters"])
    assert second[0] < first[-1]


def test_a_pool_that_the_administrator_has_paused_is_resumed_by_name(cluster, update, plane):
    plane.api.patch(f"{crds.POOLS}/worker", {"spec": {"paused": True}})
    run = update()
    assert (run.code, cluster.machines.reboots, cluster.paused) == (0, ["master-1"], {"worker"})

    def hold_the_pools_status(moment):
        """The real one lags by seconds, so it is often behind when the run ends."""
        if "worker-2" in moment.cordoned:
            cluster.delays.status = math.inf

    cluster.on_moment = hold_the_pools_status
    run = update(remediation_resume_pools="worker")
    assert (run.code, cluster.machines.reboots[1:], cluster.paused) == (0, ["worker-1", "worker-2"], set())
    assert temporary_records(plane.api) == []
    assert plane.api.get(f"{crds.POOLS}/worker")["status"]["updatedMachineCount"] < 2
    assert (run.cluster["update"], "to be drained" in str(run.cluster["notes"])) == (None, False)
