"""A Control Plane Only update from its plan to its last worker, with an operator in the way and a canary that dies."""

import json
import shlex

import pytest

from lab import capped, faults, gates
from lab.cases import graphs
from lab.driving import DONE, PLAYBOOK, RELEASE, in_order, plane, running, stored_writes, temporary_records, timeline
from lab.processes import wait_for
from lab.rollout import layout
from lab.updating.cluster import EVEN, ODD, START, shop

__all__ = ["RELEASE", "plane", "running"]
pytestmark = pytest.mark.in_process
CANARY = "/api/v1/nodes/canary-1"


def test_two_hops_by_one_plan_and_then_a_canary_that_stops_the_workers(running, plane, play, tmp_path):
    probe = layout.Workload("probe", 1, budget={"minAvailable": 1}, pod={"nodeSelector": {"gpu": "yes"}})
    cluster = running.build(shop(layout.Node("canary-1", "canary", labels={"gpu": "yes"}), workloads=[probe]))
    capped.plant(olm := capped.start(plane, "4.20", "4.21"))
    originals, cluster.gates[ODD] = cluster.originals(), gates.GATE
    (tmp_path / "graph.json").write_text(json.dumps(graphs.graph((START, ODD), (ODD, EVEN))))
    settings = {"remediation_control_plane_only": "true", "remediation_update_graph": "graph.json"}
    settings["remediation_catalogs"] = capped.catalog_files(olm, tmp_path)
    approved = f"pdb_blocks_drain:shop/*,machine_health_check:*,pool_paused:*,admin_ack:{gates.GATE},{capped.APPROVAL}"
    board = play("assess", remediation_target_version="4.22", remediation_approve=approved, **settings)
    assert board.cluster["schedule"]["reboots"] == 5
    assert {hop["channel"] for hop in board.cluster["route"]} == {"eus-4.22"}
    assert "Pause the pool canary, worker." in [step["text"] for step in board.cluster["steps"]]
    settings |= {"remediation_plan": board.report["plan"]["path"], "remediation_upgrade_timeout": "120"}

    preview = play(PLAYBOOK, "--check", remediation_backup_command=["true"], **settings)
    assert (preview.code, olm.installed) == (0, [])
    assert in_order(preview, "to db.v2.0.0", f"equest the update to {ODD}", "db.v2.1.0", f"equest the update to {EVEN}")
    assert [text for text in timeline(preview) if "Put back" in text and "stable-2" in text] == []

    installed_at = {}
    cluster.on_moment = lambda moment: installed_at.setdefault(moment.version, olm.installed[-1:])
    run = play(PLAYBOOK, remediation_backup_command=["true"], **settings)
    assert (run.code, cluster.history[:2]) == (0, [(EVEN, DONE), (ODD, DONE)])
    assert in_order(run, "db.v2.0.0", f"Request the update to {ODD}", "db.v2.1.0", f"Request the update to {EVEN}")
    assert (cluster.machines.reboots, cluster.paused) == (["master-1"] * 2, {"canary", "worker"})
    assert (cluster.version["spec"]["channel"], cluster.originals()) == ("eus-4.22", originals)
    assert (any(moment.relaxed for moment in cluster.moments), olm.installed) == (False, ["db.v2.0.0", "db.v2.1.0"])
    assert (installed_at[ODD], installed_at[EVEN]) == (["db.v2.0.0"], ["db.v2.1.0"])
    assert (capped.csvs(plane.api), "will stop" in run.output) == ({"db.v2.1.0": "Succeeded"}, False)
    spec = plane.api.get(capped.SUBSCRIPTION)["spec"]
    assert (spec["channel"], spec["installPlanApproval"]) == ("stable-2", "Automatic")
    assert "remediation_resume_pools=canary,worker" in shlex.split(run.cluster["next"][-1]["command"])

    restored = play("restore", remediation_restore_now="true")
    assert (restored.code, stored_writes(plane)) == (0, [])

    def lose_the_device(moment):
        if "canary-1" in moment.cordoned:
            cluster.on_moment = lambda _: None
            plane.api.patch(CANARY, {"metadata": {"labels": {"gpu": None}}})

    cluster.on_moment, settings["remediation_resume_pools"] = lose_the_device, "canary,worker"
    run = play(PLAYBOOK, **{**settings, "remediation_upgrade_timeout": "20"})
    assert (run.code, cluster.machines.reboots[2:], cluster.paused) == (2, ["canary-1"], {"worker"})
    assert "not ready for the update of the pool worker. shop/probe" in run.cluster["errors"][0]
    assert (run.findings("workload_regressed")["shop/probe"]["blocking"], cluster.originals()) == (True, originals)

    plane.api.patch(CANARY, {"metadata": {"labels": {"gpu": "yes"}}})
    deployment = f"{probe.collection}/probe"
    wait_for(lambda: plane.api.get(deployment)["status"].get("availableReplicas"), "the application to come back")
    run = play(PLAYBOOK, **settings)
    assert (run.code, cluster.machines.reboots[2:]) == (0, ["canary-1", "worker-1", "worker-2"])
    open_at = {node: moment.relaxed for moment in cluster.moments for node in moment.cordoned}
    assert open_at == {"master-1": set(), "canary-1": {"probe"}, "worker-1": {"db"}, "worker-2": {"db"}}
    assert (cluster.originals(), cluster.paused, temporary_records(plane.api)) == (originals, set(), [])

    record = run.cluster["update_record"]
    assert (record["status"], record["from_version"], plane.api.items(faults.UPDATE_LOG)) == ("complete", START, [])
    assert [one["status"] for one in record["runs"]] == ["finished", "stopped", "finished"]
    estimated = [stage["name"] for stage in record["stages"] if stage["estimated_minutes"]]
    assert (estimated, [b["version"] for b in record["backups"]]) == ([ODD, EVEN, "canary", "worker"], [START, ODD])
    assert any("db.v2.1.0" in change["description"] for change in record["changes"])
    assert record["health"]["noted"] <= record["stages"][0]["started"]
