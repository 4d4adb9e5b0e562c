"""A driven update on a cluster whose ClusterVersion and worker pool are applied from Git."""

import pytest

from lab import gates
from lab.driving import RELEASE, cluster, plane, running, stored_writes, update
from lab.standins import argo, crds
from lab.updating.cluster import ODD, START

__all__ = ["RELEASE", "cluster", "plane", "running", "update"]
pytestmark = pytest.mark.in_process
ONLY_MASTERS = {"remediation_control_plane_only": "true", "remediation_approve": None}


def test_the_update_waits_until_git_has_its_components(cluster, update, plane, tmp_path):
    version = {"channel": "stable-4.20", "desiredUpdate": {"version": START}}
    application = argo.Application(plane, tmp_path / "git").adopt(gates.VERSION, version)
    application.adopt(f"{crds.POOLS}/worker", {"paused": False}).sync()

    run = update(to=ODD, **ONLY_MASTERS)
    assert (run.code, stored_writes(plane), run.cluster["update_run"]["status"]) == (2, [], "not_started")
    assert "because Git would undo" in run.cluster["errors"][0]
    asked = {change["description"].split()[0]: change for change in run.cluster["gitops"] if change["blocking"]}
    assert {verb: one["temporary"] for verb, one in asked.items()} == {"Change": False, "Leave": False, "Pause": True}

    for change in asked.values():
        application.commit(tmp_path / "upgrade-report" / change["path"])
    application.sync()
    cluster.on_moment = lambda moment: moment.cordoned and application.sync()
    run = update(to=ODD, **ONLY_MASTERS)
    assert (run.code, cluster.machines.reboots, cluster.paused) == (0, ["master-1"], {"worker"})
    assert (cluster.version["spec"]["channel"], cluster.version["spec"]["desiredUpdate"]["version"]) == (
        "stable-4.21",
        ODD,
    )
    states = {change["path"]: change["status"] for change in run.cluster["gitops"]}
    assert [states[asked[verb]["path"]] for verb in ("Change", "Leave", "Pause")] == ["arrived", "arrived", "take_out"]
