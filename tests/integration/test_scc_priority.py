import json
import os
import signal

import pytest

from lab import binaries, faults, playbooks
from lab.processes import wait_for
from lab.standins import crds, legacy_paths

RELEASE = "3.6"
pytestmark = pytest.mark.in_process


@pytest.fixture(autouse=True)
def fault(api):
    faults.mutating_scc(api)


def client_with(tmp_path, plane, script):
    """The 3.6 client, with a `case` branch of the test's own in front."""
    path = tmp_path / "oc"
    path.write_text(f'#!/bin/sh\ncase "$*" in\n*--help*) ;;\n{script}\nesac\nexec {plane.directory}/oc-3.6 "$@"\n')
    path.chmod(0o755)
    return path


def scc_patches(plane):
    return [path for verb, path in plane.writes() if verb == "patch"]


@pytest.mark.parametrize(
    ("version", "client"), [("v3.5.5.31", "oc"), ("v3.7.0+7ed6862", "oc-3.7"), ("v1.5.1", "oc-3.5")]
)
def test_each_release_and_client_gets_a_clean_migration_once(plane, api, play, version, client):
    legacy_paths.set_release(plane, version)
    program = binaries.oc() if client == "oc" else plane.directory / client
    assert "pod updates may not change" in faults.refusal_of_unchanged_pod(api)

    run = play("remediate", "-vvv", remediation_oc=program)
    assert (run.code, run.statuses("scc_priority")) == (0, {"privileged": "fixed"})
    assert "These pods were refused: shop/db-1, shop/web-1" in run.findings("scc_priority")["privileged"]["evidence"]
    assert api.get(faults.PRIVILEGED)["priority"] is None
    assert api.get(f"{faults.PODS}/queue-1")["metadata"]["annotations"]["openshift.io/scc"] == "hardened"
    for secret in (faults.SECRET_VALUE, plane.state["tokens"]["admin"]):
        assert secret not in run.output + str(run.report)

    assert (play("remediate", remediation_oc=program).code, plane.writes()) == (0, [])


@pytest.mark.by_ansible
def test_assess_and_check_mode_do_not_migrate(plane, play):
    run = play("assess")
    assert (run.code, run.cluster["verdict"], plane.writes()) == (2, "blocked", [])
    assert (
        "The SCC hardened has priority 20, and sets capabilities"
        in run.findings("scc_priority")["privileged"]["evidence"]
    )
    assert (
        f"ansible-playbook ocp_upgrade.remediation.remediate -e remediation_kubeconfig={plane.kubeconfig}" in run.output
    )

    run = play("remediate", "--check", "--diff", remediation_fail_on_blockers="no")
    assert (run.code, plane.writes()) == (0, [])
    assert '-    "priority": null\n+    "priority": 21' in run.output


def test_the_built_in_migration_pages_through_all_and_alters_nothing(plane, api, play, temporary):
    faults.stock_sccs(api)
    maps = "/api/v1/namespaces/shop/configmaps"
    annotations = {"kubectl.kubernetes.io/last-applied-configuration": "{}"}
    for number in range(520):
        temporary(maps, {"metadata": {"name": f"m{number}", "annotations": annotations}, "data": {"a": "é\u2028"}})
    before = api.items(maps)

    run = play("remediate")
    assert run.statuses("scc_priority") == {"privileged": "fixed"}
    assert len({path for verb, path in plane.writes() if path.startswith(f"{maps}/")}) == 520
    assert any("continue=" in path for _, path in plane.requests())
    assert "Migrated configmaps: 52" in run.output
    assert api.items(maps) == before
    assert scc_patches(plane) == []


def test_a_changed_scc_makes_the_recorded_migration_stale(api, play):
    assert play("remediate").code == 0
    faults.scc(api, "newer", 30, ["SETUID"])
    assert play("assess").statuses("scc_priority") == {"privileged": "open"}


def test_the_priority_is_put_back_when_raising_does_not_help(plane, api, play):
    faults.scc(api, "privileged", 0, groups=["system:nodes"])
    run = play("remediate")
    assert (run.code, run.cluster["verdict"], len(scc_patches(plane))) == (2, "blocked", 2)
    assert "AlwaysPullImages" in run.findings("scc_priority")["shop/db-1"]["remedy"]
    assert (api.get(faults.PRIVILEGED)["priority"], faults.records(api)) == (0, [])


@pytest.mark.by_ansible
def test_the_priority_is_put_back_when_the_client_dies(plane, api, play, tmp_path):
    run = play("remediate", remediation_oc=client_with(tmp_path, plane, "*--include=pods*) kill -9 $$ ;;"))
    assert (run.code, run.statuses("scc_priority"), len(scc_patches(plane))) == (2, {"privileged": "open"}, 2)
    assert (api.get(faults.PRIVILEGED)["priority"], faults.records(api)) == (None, [])


def test_no_errors_with_exit_1_is_a_failure(plane, api, play, tmp_path):
    script = "*migrate*) echo 'summary: total=9 errors=0 ignored=0 unchanged=9 migrated=0'; exit 1 ;;"
    run = play("remediate", remediation_oc=client_with(tmp_path, plane, script), remediation_fail_on_blockers="false")
    assert (run.code, run.cluster["verdict"], plane.writes()) == (2, "blocked", [])
    assert "counted no errors, but exited with 1" in str(run.findings("scc_priority")["privileged"]["evidence"])


@pytest.fixture
def killed_while_raised(plane, api, tmp_path):
    """SIGKILL for the playbook, and for its worker, whose client is waiting to migrate the refused pods."""
    elsewhere = tmp_path / "another-machine"
    elsewhere.mkdir()
    waiting = elsewhere / "waiting"
    client = client_with(
        elsewhere, plane, f"*--include=pods*) echo $$ >{waiting}.new; mv {waiting}.new {waiting}; exec sleep 60 ;;"
    )
    with playbooks.start(
        "remediate", elsewhere, remediation_kubeconfig=plane.kubeconfig, remediation_oc=client
    ) as process:
        wait_for(waiting.exists, "the second migration")
        chain = [int(waiting.read_text())]
        while chain[-1] != process.pid:
            with open(f"/proc/{chain[-1]}/stat") as stat:
                chain.append(int(stat.read().rpartition(")")[2].split()[1]))
            assert chain[-1] > 1
        for pid in reversed(chain):
            os.kill(pid, signal.SIGKILL)
    assert api.get(faults.PRIVILEGED)["priority"] == 21
    assert json.loads((elsewhere / "upgrade-report" / "report.json").read_text())["clusters"][0]["verdict"] == "unknown"


@pytest.mark.usefixtures("killed_while_raised")
def test_restore_needs_nothing_from_the_machine_that_was_killed(plane, api, play):
    run = play("assess")
    assert (run.cluster["verdict"], [entry["object"] for entry in run.cluster["unrestored"]]) == (
        "blocked",
        ["privileged"],
    )
    assert "ocp_upgrade.remediation.restore" in run.output
    assert (play("restore", "--check").code, plane.writes()) == (0, [])

    run = play("restore")
    assert (run.code, run.cluster["unrestored"]) == (0, [])
    assert (api.get(faults.PRIVILEGED)["priority"], faults.records(api)) == (None, [])


@pytest.mark.usefixtures("killed_while_raised")
def test_a_new_run_never_takes_the_raised_priority_for_the_original(api, play):
    assert play("remediate").statuses("scc_priority") == {"privileged": "fixed"}
    assert api.get(faults.PRIVILEGED)["priority"] is None


@pytest.mark.usefixtures("killed_while_raised")
def test_restore_reports_a_later_edit_and_leaves_it(api, play):
    api.patch(faults.PRIVILEGED, {"priority": 99})
    run = play("restore")
    assert (run.code, api.get(faults.PRIVILEGED)["priority"], len(run.cluster["unrestored"])) == (2, 99, 1)
    assert "changed by someone else, from 21 to 99" in run.cluster["errors"][0]


def test_3_9_is_left_alone(plane, api, play):
    legacy_paths.set_release(plane, "v3.9.41")
    run = play("remediate")
    assert (run.code, run.cluster["rules"]["scc_priority"], plane.writes()) == (0, "not_applicable", [])
    assert not any(crds.SCCS in path for _, path in plane.requests())
