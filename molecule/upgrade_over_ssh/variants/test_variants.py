"""Runs that must fail, which molecule's own steps cannot express. Each holds the priority, and must put it back."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from lab import clusters, faults, playbooks
from lab.processes import is_alive, wait_for
from lab.sshd import Host
from lab.standins import installer, legacy_paths


@pytest.fixture
def sshd(plane):
    return Host(plane.directory / "sshd")


@pytest.fixture
def upgrade(plane, api, sshd, tmp_path):
    legacy_paths.set_release(plane, clusters.VERSIONS["3.6"])
    program = str(installer.install(plane))
    sshd.client_calls()

    def run(ending, pipelining, **variables):
        done = playbooks.run(
            "upgrade_control_plane",
            tmp_path,
            hosts={"masters": {f"control{n}": {"ansible_user": "cloud-user"} for n in (1, 2, 3)}},
            environment={**sshd.environment, "ANSIBLE_PIPELINING": str(pipelining)},
            remediation_only="scc_priority",
            remediation_installer_command=[program, f"--then={ending}"],
            remediation_installer_hold_priority="yes",
            ansible_become="true",
            **sshd.variables | sshd.master_variables | variables,
        )
        print(done.output)
        assert (installer.seen(plane)["priority"], api.get(faults.PRIVILEGED)["priority"]) == (21, None)
        assert (done.code, done.cluster["unrestored"], len(done.cluster["errors"])) == (2, [], 1)
        assert sshd.client_calls() == {f"{sshd.directory}/bin/oc sudo"}
        return done

    return run


def test_an_installer_that_fails_with_no_pipelining_and_a_sudo_that_wants_a_terminal(sshd, upgrade):
    (sshd.directory / "requiretty").touch()
    try:
        run = upgrade("fail", pipelining=False)
    finally:
        (sshd.directory / "requiretty").unlink()
    assert "failed with exit status 2. Its last task: Restart master API." in run.cluster["errors"][0]
    assert list((sshd.directory / "tmp").iterdir()) == []


def test_an_installer_that_is_killed_and_takes_the_leading_master_with_it(plane, sshd, upgrade):
    with ThreadPoolExecutor() as pool:
        running = pool.submit(upgrade, "hang", pipelining=True, ansible_become_password="lab-password")
        wait_for(lambda: installer.seen(plane) or running.done(), "the installer", timeout=180)
        if seen := installer.seen(plane):
            sshd.take_down("control1 control2")
            os.kill(seen["pid"], signal.SIGKILL)
        run = running.result()
    assert (run.cluster["installer"]["status"], run.cluster["installer"]["signal"]) == ("killed", 9)
    assert "control3: https://127.0.0.1" in run.output
    assert not is_alive(seen["worker"])
