"""One `oc proxy` serves a cluster for the whole run, on the controller or on another host, and ends with the run."""

import json
import os
import signal
from pathlib import Path

import pytest

from lab import binaries, gates, playbooks
from lab.fake_ssh import FakeSsh
from lab.processes import reserved_port, wait_for
from lab.sshd import Sshd

RELEASE = "4.21"
pytestmark = pytest.mark.by_ansible
RULE = "cluster_version_overrides"
CONNECT = {"ocp_upgrade.remediation.connect": {"rules": [RULE]}}
READ = {"ocp_upgrade.remediation.snapshot": {"rules": [RULE]}, "register": "read"}
FOUND = {"assert": {"that": "(read.snapshot | ocp_upgrade.remediation.decide)[0].state == 'found'"}}


class NotingClient:
    """An `oc` that notes its process and its arguments."""

    def __init__(self, directory):
        self.program, self._log = directory / "oc", directory / "oc.log"
        self._log.touch()
        self.program.write_text(f'#!/bin/sh\nprintf "%s\\n" "$$ $*" >>{self._log}\nexec {binaries.oc()} "$@"\n')
        self.program.chmod(0o755)

    def calls(self, command):
        return [words for words in map(str.split, self._log.read_text().splitlines()) if words[1] == command]

    def proxies(self):
        return [(pid, Path(socket.partition("=")[2]).parent) for pid, _, socket, *_ in self.calls("proxy")]

    def await_the_end(self):
        def is_left():
            return any(os.path.exists(f"/proc/{pid}/exe") or place.exists() for pid, place in self.proxies())

        wait_for(lambda: not is_left(), "the proxies to go", 10)


@pytest.fixture
def oc(api, tmp_path):
    gates.overrides(api)
    return NotingClient(tmp_path)


def hosts_for(way, directory, **more):
    return None if way == "local" else {"clusters": {"far": FakeSsh(directory).variables | more}}


def own_playbook(directory, *tasks):
    play = {"hosts": "{{ groups.clusters | default('localhost') }}", "gather_facts": False, "tasks": tasks}
    (directory / "own.yml").write_text(json.dumps([play]))
    return "own.yml"


@pytest.mark.parametrize("way", ["local", "ssh", "no curl"])
def test_a_whole_run_starts_one_proxy_or_else_a_client_for_each_request(plane, oc, play, tmp_path, way):
    hosts = hosts_for(way, tmp_path)
    if way == "no curl":
        (tmp_path / "bin").mkdir(exist_ok=True)
        (tmp_path / "bin" / "curl").symlink_to("/bin/false")
    run = play("remediate", hosts=hosts, remediation_oc=oc.program, remediation_only=RULE, remediation_approve="*")
    assert (run.code, run.statuses(RULE)) == (0, {"version": "fixed"}), run.output
    assert (len(oc.proxies()), bool(oc.calls("get"))) == ((0, True) if way == "no curl" else (1, False))
    assert [verb for verb, path in plane.requests() if "/leases" in path and verb != "get"][-1] == "delete"
    oc.await_the_end()


@pytest.mark.parametrize("way", ["local", "ssh"])
def test_a_new_login_or_a_lost_proxy_gets_another_but_a_login_elsewhere_does_not(plane, oc, play, tmp_path, way):
    login = plane.write_kubeconfig(tmp_path / "login")
    elsewhere = plane.write_kubeconfig(tmp_path / "elsewhere", port=reserved_port())

    def on_the_controller(command):
        return {"raw": command, "connection": "local", "vars": {"ansible_connection": "local"}}

    tasks = [CONNECT, on_the_controller(f"echo >>{login}"), READ, FOUND]
    tasks += [on_the_controller(f"kill -9 $(awk '$2 == \"proxy\" {{ n = $1 }} END {{ print n }}' {tmp_path}/oc.log)")]
    tasks += [READ, FOUND, on_the_controller(f"cp {elsewhere} {login}"), READ]
    playbook, hosts = own_playbook(tmp_path, *tasks), hosts_for(way, tmp_path)
    run = play(playbook, hosts=hosts, remediation_oc=oc.program, remediation_kubeconfig=login)
    assert ("ok=8" in run.output, "now names https://" in run.output, len(oc.proxies())) == (True, True, 3), run.output
    oc.await_the_end()


@pytest.mark.parametrize("way", ["local", "sshd", "sshd and a terminal"])
def test_the_proxy_is_private_and_ends_with_a_run_that_is_killed_between_tasks(plane, oc, tmp_path, request, way):
    where = {}
    if way != "local":
        sshd = Sshd(tmp_path / "sshd", plane)
        request.addfinalizer(sshd.stop)
        if "terminal" in way:
            (sshd.directory / "requiretty").touch()
        host = {**sshd.variables, "ansible_become": "terminal" in way}
        where = {"hosts": {"clusters": {"far": host}}, "environment": sshd.environment}
    # The worker of a `pause` could wait for ever for a run that is killed.
    playbook = own_playbook(tmp_path, CONNECT, READ, {"name": "Idle", "raw": "sleep 20", "delegate_to": "localhost"})
    settings = {"remediation_oc": oc.program, "remediation_kubeconfig": plane.kubeconfig, **where}
    with playbooks.start(playbook, tmp_path, **settings) as run:
        playbooks.await_line(run, tmp_path, "TASK [Idle]")
        ((pid, place),) = oc.proxies()
        assert (place.stat().st_mode & 0o777, os.path.exists(f"/proc/{pid}/exe")) == (0o700, True)
        run.kill()
    assert (run.returncode, "PLAY RECAP" in playbooks.printed(tmp_path)) == (-signal.SIGKILL, False)
    oc.await_the_end()


@pytest.mark.parametrize("has_nodes", [False, True])
def test_assess_skips_nothing(oc, play, node, has_nodes):
    hosts = {"workers": {"node1": {**node.variables, "ansible_connection": "local"}}} if has_nodes else None
    only = f"{RULE},flexvolume_broken"
    run = play(
        "assess", hosts=hosts, remediation_oc=oc.program, remediation_only=only, remediation_fail_on_blockers="no"
    )
    assert (run.cluster["rules"][RULE], run.cluster["rules"]["flexvolume_broken"]) == ("found", "clear")
    assert ("skipping" in run.output, run.output.count("TASK ["), len(oc.proxies())) == (False, 3 + 3 * has_nodes, 1)


def test_the_client_names_the_server_once_for_each_state_of_the_kubeconfig(plane, oc, play, tmp_path):
    login = plane.write_kubeconfig(tmp_path / "login")
    elsewhere = plane.write_kubeconfig(tmp_path / "elsewhere", port=(port := reserved_port()))
    tasks = [CONNECT, CONNECT, CONNECT, {"raw": f"cp {elsewhere} {login}"}, CONNECT]
    run = play(own_playbook(tmp_path, *tasks), remediation_oc=oc.program, remediation_kubeconfig=login)
    assert (run.code, run.output.count("runs OpenShift"), len(oc.calls("config"))) == (2, 3, 2)
    assert f"Cannot reach https://127.0.0.1:{port}" in run.output
