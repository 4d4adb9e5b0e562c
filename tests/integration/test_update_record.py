"""The record of an update whose run has been killed."""

import json
import math
import socket
from datetime import UTC, datetime, timedelta

import pytest

from lab import playbooks
from lab.driving import APPROVED, BYSTANDERS, PLAYBOOK, RELEASE, cluster, plane, running, stored_writes
from lab.faults import UPDATE_LOG
from lab.processes import descendants, is_alive, wait_for
from lab.updating.cluster import PATCH, START
from plugins.plugin_utils.base.text import timestamp
from plugins.plugin_utils.model import update_log
from plugins.plugin_utils.model.records import COLLECTION

__all__ = ["RELEASE", "cluster", "plane", "running"]
pytestmark = pytest.mark.in_process
SETTINGS = {
    "remediation_route": PATCH,
    "remediation_control_plane_only": "true",
    "remediation_approve": APPROVED,
    "remediation_backup_taken": "true",
    "remediation_upgrade_timeout": "120",
    "remediation_skip": BYSTANDERS,
}


def kill_once_accepted(cluster, directory):
    def is_logged():
        """A kill in the middle of replacing the log would leave two."""
        logs = [json.loads(stored["data"]["log.json"]) for stored in cluster.plane.api.items(UPDATE_LOG)]
        return [[stage["status"] for stage in log["stages"]] for log in logs] == [["running"]]

    directory.mkdir()
    usual, cluster.delays.operator = cluster.delays.operator, math.inf
    with playbooks.start(PLAYBOOK, directory, remediation_kubeconfig=cluster.plane.kubeconfig, **SETTINGS) as run:
        wait_for(lambda: cluster.history[0][0] == PATCH or run.poll() is not None, "the update to begin", 300)
        wait_for(lambda: is_logged() or run.poll() is not None, "the log to say so")
        family = descendants(run.pid)
        run.kill()
    wait_for(lambda: not any(map(is_alive, family)), "its workers to end", 30)
    cluster.delays.operator = usual


def test_the_record_covers_a_killed_run_and_the_command_that_resumes_the_pools(cluster, plane, play, tmp_path):
    kill_once_accepted(cluster, tmp_path / "elsewhere")
    (stored,) = plane.api.items(UPDATE_LOG)
    assert json.loads(stored["data"]["log.json"])["format"] == 1

    run = play(PLAYBOOK, **SETTINGS)
    assert (run.code, run.cluster["update_record"]["status"], run.cluster["lasting"]) == (0, "pools_paused", [])
    idle = play(PLAYBOOK, **SETTINGS)
    assert (idle.code, stored_writes(plane), idle.cluster["update_record"]["status"]) == (0, [], "pools_paused")

    run = play(PLAYBOOK, remediation_resume_pools="worker", **{**SETTINGS, "remediation_control_plane_only": None})
    record = run.cluster["update_record"]
    assert (run.code, plane.api.items(UPDATE_LOG)) == (0, [])
    assert (record["status"], record["from_version"], record["to_version"]) == ("complete", START, PATCH)
    assert [one["status"] for one in record["runs"]] == ["cut_short", "finished", "finished"]
    assert {(one["user"], one["machine"]) for one in record["runs"]} == {("admin", socket.gethostname())}
    assert [(stage["name"], stage["status"]) for stage in record["stages"]] == [
        (PATCH, "finished"),
        ("worker", "finished"),
    ]
    assert all(stage["estimated_minutes"] and stage["started"] <= stage["finished"] for stage in record["stages"])
    assert [(backup["version"], backup["by"]) for backup in record["backups"]] == [(START, "user")]
    assert sorted(change["rule"] for change in record["changes"] if change["undoing"]) == [
        *["machine_health_check"] * 2,
        "pdb_blocks_drain",
        PLAYBOOK,
    ]
    # The budget is strict again, which is the next update's trouble.
    assert run.cluster["verdict"] == "blocked"
    for text in (
        run.output,
        *((tmp_path / "upgrade-report" / f"report.{kind}").read_text() for kind in ("html", "md")),
    ):
        assert "What would block the next update" in text
        assert not any(words in text for words in ("update is blocked", "Would do", 'class="blocked"'))


def test_restore_ends_the_log_of_a_run_that_was_killed_before_the_cluster_moved(cluster, plane, play):
    time = timestamp(datetime.now(UTC) + timedelta(seconds=1))
    log = update_log.UpdateLog(START, PATCH, time, runs=[update_log.Run(time, time, "admin", "bastion")])
    plane.api.create(COLLECTION, update_log.to_config_map(log, 1))
    run = play("restore")
    record = run.cluster["update_record"]
    assert (run.code, plane.api.items(UPDATE_LOG), cluster.history[0][0]) == (0, [], START)
    assert (record["status"], record["runs"][0]["status"]) == ("called_off", "cut_short")
