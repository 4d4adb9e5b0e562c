"""The run around the installer. The molecule scenario upgrade_over_ssh has it over SSH."""

import json
import os
import signal
import stat
import subprocess
from pathlib import Path

import pytest

from lab import faults, playbooks
from lab.driving import on_cue
from lab.processes import is_alive, wait_for
from lab.standins import installer, legacy_paths

RELEASE = "3.6"
PLAYBOOK = "upgrade_control_plane"
SKIP = ["-e", "openshift_upgrade_pre_storage_migration_enabled=false"]
HOLD = {"remediation_installer_hold_priority": "True"}


@pytest.fixture
def settings(plane, api):
    faults.mutating_scc(api)
    program = str(installer.install(plane))

    def of(*arguments):
        return {"remediation_oc": plane.directory / "oc-3.6", "remediation_installer_command": [program, *arguments]}

    return of


def priority(api):
    return api.get(faults.PRIVILEGED)["priority"]


def test_the_installer_alone_fails_on_the_fault(settings):
    done = subprocess.run(settings()["remediation_installer_command"], capture_output=True, text=True, check=False)
    assert (done.returncode, "pod updates may not change fields" in done.stdout) == (2, True)


def test_an_earlier_runs_migration_does_not_stand_in_for_the_installers(plane, api, play, settings, tmp_path):
    assert play("remediate", remediation_oc=plane.directory / "oc-3.6").code == 0
    (tmp_path / "checkout").mkdir()
    arguments = ["-e", "note=a b; $(id) *"]
    run = play(PLAYBOOK, remediation_installer_directory="checkout", **settings(*arguments))
    assert (run.code, run.cluster["version"], run.cluster["verdict"]) == (0, "3.7.23", "ready")
    assert ("update", f"{faults.PODS}/web-1") in plane.writes()
    seen = installer.seen(plane)
    assert (seen["arguments"], seen["priority"], priority(api)) == ([*arguments, *SKIP], None, None)
    assert (seen["directory"], "ANSIBLE_COLLECTIONS_PATH" in seen["environment"]) == (str(tmp_path / "checkout"), False)
    log = Path(run.cluster["installer"]["log"])
    assert (stat.S_IMODE(log.stat().st_mode), log.read_text()) == (0o600, "TASK [Restart master API] ***\n")


def test_with_no_migration_of_ours_the_installer_keeps_its_own_and_fixes_stay(plane, api, play, settings):
    legacy_paths.set_release(plane, "v3.9.14")
    faults.stock_sccs(api)
    grant = {"subject": {"kind": "User", "name": "jo"}, "rules": faults.ACM_RULES}
    run = play(PLAYBOOK, remediation_only="cluster_role", cluster_role_grants=[grant], **settings("--to=v3.10.0"))
    assert (run.code, installer.seen(plane)["arguments"]) == (0, ["--to=v3.10.0"])
    assert plane.oc("auth", "can-i", "list", "secrets", "--as=jo").stdout == "yes\n"


def test_a_held_priority_goes_back_after_an_outage_at_the_sccs_new_path(plane, api, play, settings):
    legacy_paths.set_release(plane, "v3.5.5.31")
    come_back = on_cue(("The API server is not answering", lambda: legacy_paths.go_down(plane, 0)))
    run = play(PLAYBOOK, listen=come_back, **HOLD, **settings("--to=v3.6.173", "--outage=300"))
    seen = installer.seen(plane)
    assert (run.code, seen["priority"], SKIP[1] in seen["arguments"], priority(api)) == (0, 21, False, None)
    assert "group system:nodes" in run.cluster["installer"]["exposure"][0]
    assert ("600 s. The API server is not answering" in run.output, run.cluster["unrestored"]) == (True, [])


def test_an_api_that_stays_away_leaves_the_change_on_record(plane, api, play, settings):
    run = play(PLAYBOOK, remediation_installer_api_timeout=1, **HOLD, **settings("--outage=300"))
    assert (run.code, run.cluster["verdict"], len(run.cluster["unrestored"])) == (2, "unknown", 1)
    assert "The API did not answer within 1 s" in run.cluster["errors"][0]
    assert "The installer need not run again" in run.output
    legacy_paths.go_down(plane, 0)
    assert (play("restore").code, priority(api)) == (0, None)


def test_a_blocker_stops_the_run_before_the_migration_and_the_installer(plane, play, settings):
    grant = {"subject": {"kind": "ServiceAccount", "namespace": "absent", "name": "a"}, "rules": faults.ACM_RULES}
    run = play(PLAYBOOK, cluster_role_grants=[grant], remediation_fail_on_blockers="no", **HOLD, **settings())
    assert (run.code, run.cluster["installer"]["status"]) == (2, "not_started")
    assert (installer.seen(plane), plane.writes()) == (None, [])


def test_a_migration_that_fails_stops_it_too(plane, api, play, settings):
    api.patch(faults.PRIVILEGED, {"groups": []})
    run = play(PLAYBOOK, **settings())
    assert (run.code, run.cluster["installer"]["status"], installer.seen(plane)) == (2, "not_started", None)
    assert priority(api) is None


def test_the_log_is_live_a_second_run_is_refused_and_the_installer_ends_with_the_first(
    plane, api, play, settings, tmp_path
):
    keywords = {"remediation_kubeconfig": plane.kubeconfig, **HOLD, **settings("--then=hang")}
    first = subprocess.Popen(
        **playbooks.command(PLAYBOOK, tmp_path, **keywords), stdout=subprocess.DEVNULL, start_new_session=True
    )
    try:
        seen = wait_for(lambda: installer.seen(plane), "the installer")
        (cluster,) = json.loads((tmp_path / "upgrade-report" / "report.json").read_text())["clusters"]
        assert (cluster["verdict"], cluster["installer"]["status"], len(cluster["unrestored"])) == (
            "unknown",
            "running",
            1,
        )
        assert "TASK [Restart master API]" in Path(cluster["installer"]["log"]).read_text()
        second = play(PLAYBOOK, **keywords)
        assert ("still at work" in second.cluster["errors"][0], plane.writes(), priority(api)) == (True, [], 21)
    finally:
        os.killpg(first.pid, signal.SIGINT)
        first.wait()
    wait_for(lambda: not is_alive(seen["pid"]) and not is_alive(seen["worker"]), "the installer to end", timeout=20)
    assert (play("restore").code, priority(api)) == (0, None)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"remediation_installer_command": "./absent --password=hunter2"}, "./absent is not an executable"),
        ({"remediation_installer_command": "true hunter2 | tee log"}, "has |, but no shell runs it"),
        ({"remediation_installer_command": ["true", "hunter2", 3.10]}, "is not text"),
        ({"remediation_installer_directory": "absent"}, "is not a directory"),
        ({"hosts": {"clusters": {key: {"ansible_connection": "local"} for key in "ab"}}}, "upgrades one cluster"),
    ],
)
def test_bad_settings_are_refused_before_any_request(plane, play, settings, variables, message):
    run = play(PLAYBOOK, **settings() | variables)
    assert (run.code, message in run.output, "hunter2" in run.output, plane.requests()) == (2, True, False, [])


def test_a_missing_installer_command_is_refused_once_the_version_is_known(plane, play, settings):
    run = play(PLAYBOOK, **settings() | {"remediation_installer_command": None})
    assert (run.code, "needs remediation_installer_command" in run.output, plane.writes()) == (2, True, [])


@pytest.mark.parametrize("plane", ["4.21"], indirect=True)
def test_openshift_4_has_no_installer(plane, play):
    run = play(PLAYBOOK, remediation_installer_command="true")
    assert ("has no installer to run" in run.cluster["errors"][0], plane.writes()) == (True, [])
