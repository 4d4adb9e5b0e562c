"""The lab's short cuts must not show: a control plane used again, a run forked or in process, and a kept reply."""

import functools
import json
import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from lab import (
    binaries,
    clusters,
    drains,
    faults,
    fixes,
    gates,
    in_process,
    playbooks,
    served,
    thrifty_oc,
)
from lab.api import Api, ApiError
from lab.control_plane import RBAC
from lab.processes import accepts, reserved_port, wait_for
from lab.standins import crds
from plugins.plugin_utils.access.live.client import Client
from plugins.plugin_utils.access.live.proxy import ProxyApi
from plugins.plugin_utils.access.shell import LocalShell

RELEASE = "4.21"


@pytest.mark.parametrize("release", ["3.6", "4.21", "4.2"])
def test_a_rewound_control_plane_keeps_nothing_of_a_test(untouched_plane, release):
    plane = untouched_plane(release)
    api, paths = plane.api, ("/api/v1/namespaces", "/api/v1/serviceaccounts", *fixes.GRANTS)
    before = fixes.state(api, paths)
    faults.bind(api, "cluster-admin", faults.account(api, "left", "behind"), name="left-behind")
    api.patch("/api/v1/namespaces/left", {"metadata": {"finalizers": ["lab.invalid/never"]}})
    api.patch("/api/v1/namespaces/default", {"metadata": {"labels": {"left": "behind"}}})
    api.delete(f"{RBAC}/clusterroles/system:heapster")
    manager = plane.start_controller_manager("disruption")
    wait_for(lambda: not faults.denial(plane, "left", name="behind"), "the binding to take effect")

    clusters.rewind(plane, release)
    assert (fixes.state(api, paths), manager.running(), plane.requests()) == (before, False, [])
    assert "cannot list" in faults.denial(plane, "left", name="behind")


@pytest.mark.parametrize("plane", ["3.6", "4.21"], indirect=True)
def test_a_write_that_is_sent_again_after_a_conflict_counts_once(plane, temporary):
    path = "/api/v1/namespaces/default/configmaps/contested"
    stale = temporary(path.rpartition("/")[0], {"metadata": {"name": "contested"}})
    plane.api.patch(path, {"data": {"by": "someone"}})
    admin = Api(plane.state["port"], plane.ca_file, plane.state["tokens"]["admin"])
    with pytest.raises(ApiError, match="409"):
        admin.put(path, stale)
    assert plane.writes() == [("update", path)]
    admin.put(path, admin.get(path))
    assert plane.writes() == [("update", path)]
    admin.put(path, admin.get(path))
    assert plane.writes() == [("update", path)] * 2


def test_a_forked_run_says_and_reads_what_a_cold_one_does(plane, api, tmp_path, monkeypatch):
    def outcome(cold=False, forks_tasks=True):
        plane.mark()
        monkeypatch.setattr(playbooks, "FORKS_TASKS", forks_tasks)
        run = playbooks.run("remediate", tmp_path, "--check", cold=cold, remediation_kubeconfig=plane.kubeconfig)
        return run.code, run.output, run.cluster["findings"], sorted(plane.requests())

    faults.acm_hub(api)
    cold = outcome(cold=True)
    assert [finding["rule"] for finding in cold[2]] == ["cluster_role"]
    # Twice, since the second fork must inherit nothing from the first.
    assert [outcome(forks_tasks=False), outcome()] == [cold, cold]


@pytest.mark.skipif(playbooks.IS_COLD, reason="every task then has a process")
@pytest.mark.parametrize(("hosts", "processes"), [("a", 1), ("ab", 4)])
def test_tasks_that_could_overlap_keep_their_own_processes(tmp_path, hosts, processes):
    task = {"debug": {"msg": "process {{ lookup('file', '/proc/self/stat').split() | first }}"}}
    (tmp_path / "own.yml").write_text(json.dumps([{"hosts": "all", "gather_facts": False, "tasks": [task, task]}]))
    run = playbooks.run("own.yml", tmp_path, hosts={"clusters": {name: {} for name in hosts}})
    assert len(set(re.findall(r"process (\d+)", run.output))) == processes, run.output


def test_the_thrifty_client_says_what_oc_does_as_a_kubeconfig_changes(plane, tmp_path):
    def said(client, field):
        argv = [client, "config", "view", "--minify", f"--output=jsonpath={{{field}}}"]
        done = subprocess.run(argv, env={"KUBECONFIG": str(kubeconfig)}, capture_output=True, check=False)
        return done.returncode, done.stdout, done.stderr

    thrifty, kubeconfig, server = thrifty_oc.install(tmp_path), tmp_path / "kubeconfig", ".clusters[0].cluster.server"
    for port, field in ((1, server), (2, server), (2, ".users[0].name"), (2, "[")):
        plane.write_kubeconfig(kubeconfig, port=port)
        assert [said(thrifty, field), said(thrifty, field)] == [said(binaries.oc(), field)] * 2


@pytest.mark.skipif(playbooks.IS_COLD, reason="every run then starts its own")
@pytest.mark.parametrize("user", ["admin", "guest"])
def test_a_proxy_is_lent_only_for_the_same_login(plane, tmp_path, user):
    kubeconfig = plane.write_kubeconfig(tmp_path / "kubeconfig", user=user)
    client = Client.locate(LocalShell({"HOME": str(tmp_path)}), str(playbooks.client()), str(kubeconfig), "", 30)
    with closing(ProxyApi(client, client.shell.environment)) as way:
        review = way.create("/apis/authentication.k8s.io/v1/selfsubjectreviews", {})
        is_lent = Path(way.place.directory, "api").is_symlink()
    assert (review["status"]["userInfo"]["username"], is_lent) == (user, user == "admin")


def test_the_thrifty_client_names_the_user_as_oc_does(plane, tmp_path):
    def said(client):
        done = subprocess.run([client, "whoami"], env={"KUBECONFIG": str(kubeconfig)}, capture_output=True, check=True)
        return done.stdout.decode().strip()

    for user in ("admin", "guest"):
        kubeconfig = plane.write_kubeconfig(tmp_path / "kubeconfig", user=user)
        assert [said(playbooks.client()), said(playbooks.client()), said(binaries.oc())] == [user] * 3


@pytest.mark.parametrize("plane", ["3.6", "4.2", "4.21"], indirect=True)
def test_a_kind_that_was_stored_before_the_start_is_like_one_that_the_server_has_made(plane, api):
    def essence(collection):
        group, _, plural = collection.split("/")[2:]
        item = api.get(f"{crds.definitions(plane.minor)}/{plural}.{group}")
        conditions = {found["type"]: found["status"] for found in item["status"]["conditions"]}
        assert item["status"].pop("acceptedNames") == item["spec"].pop("names")
        return item["spec"], {**item["status"], "conditions": conditions}

    made = crds.GROUPS.replace("/groups", "/teams")
    crds.install(plane, made, kinds={made: "Team"})
    assert essence(crds.GROUPS) == essence(made)


@pytest.mark.by_ansible
@pytest.mark.skipif(playbooks.IS_COLD, reason="every run is then one of Ansible's")
def test_a_run_in_process_asks_writes_and_reports_what_the_playbook_does(plane, api, tmp_path):
    def outcomes(run):
        plane.storage.restore(planted)
        (directory := tmp_path / "run").mkdir()
        for playbook, variables in steps:
            plane.mark()
            done = run(playbook, directory, remediation_kubeconfig=plane.kubeconfig, **variables)
            # A run asks for the server's time once in each task, and writes to the Lease by the clock.
            asked = sorted(request for request in plane.requests() if not re.search("/version$|/leases", request[1]))
            yield done.code, asked, re.sub(r"\d{4}-\d\d-\d\dT[\d:]+Z", "", json.dumps(done.cluster))
        shutil.rmtree(directory)

    gates.overrides(api)
    drains.dead_webhook(api)
    planted = plane.storage.read()
    steps = [
        ("assess", {"remediation_approve": "*"}),
        ("remediate", {"remediation_plan": "upgrade-report/plan.json"}),
        ("restore", {}),
        ("restore", {"remediation_restore_now": "true"}),
    ]
    real = list(outcomes(playbooks.run))
    assert [code for code, *_ in real] == [2, 0, 2, 0]
    assert list(outcomes(functools.partial(in_process.run, plane))) == real
    drains.clear(api)


def test_the_forked_syntax_check_of_the_linter_still_fails(tmp_path):
    (tmp_path / "bad.yml").write_text("- hosts: localhost\n  tasks: [{debgu: {}}]\n")
    command = playbooks.command("bad.yml", tmp_path)
    command["args"] = [sys.executable, "-m", "lab.warm_path", "ansible-playbook", "--syntax-check", "bad.yml"]
    command["env"]["PYTHONPATH"] = str(playbooks.ROOT / "tests")
    done = subprocess.run(**command, capture_output=True, text=True, check=False)
    assert (done.returncode, "debgu" in done.stderr, done.stdout) == (4, True, "")


@pytest.mark.parametrize("plane", ["3.6", "4.2", "4.21"], indirect=True)
def test_a_stand_in_sees_every_write_though_it_does_not_ask_twice(plane, api):
    def seen():
        with api.informed() as has_changed:
            return has_changed, read()

    def read():
        listings = f"{RBAC}/clusterroles", "/api/v1/pods", "/api/v1/configmaps"
        return api.find(node), api.find(f"{maps}/seen"), *map(api.items, listings)

    node, maps = "/api/v1/nodes/seen", "/api/v1/namespaces/kube-system/configmaps"
    at_first = plane.storage.read()
    writes = [
        lambda: api.create(maps, {"metadata": {"name": "seen"}}),
        lambda: plane.storage.restore(at_first),
        lambda: api.create("/api/v1/nodes", {"metadata": {"name": "seen"}}),
        lambda: api.patch(node, {"spec": {"unschedulable": True}}),
        lambda: (api.delete(node), faults.cluster_role(api, "seen", [])),
        lambda: api.delete(f"{RBAC}/clusterroles/seen"),
        lambda: (faults.pod(api, "seen"), api.create(maps, {"metadata": {"name": "seen"}})),
        lambda: faults.remove_pods(api),
        lambda: (api.delete(f"{maps}/seen"), api.create(maps, {"metadata": {"name": "other"}})),
        lambda: api.delete(f"{maps}/other"),
    ]
    seen()
    with ThreadPoolExecutor(1) as someone_else:
        for write in writes:
            someone_else.submit(write).result()
            assert seen() == (True, read())
        someone_else.submit(api.namespace, "unseen").result()
        assert seen() == (False, read())


@pytest.mark.parametrize("plane", ["3.6", "4.2", "4.9", "4.21"], indirect=True)
def test_the_unit_tests_table_of_kubernetes_kinds_is_what_the_real_server_serves(plane, api):
    kinds = [kind for kind in served.KINDS.values() if re.fullmatch(r"(?!oapi)[a-z]+|.*\.k8s\.io", kind.group)]
    kinds = [kind for kind in kinds if kind.plural != "securitycontextconstraints"]
    scopes = {}
    for group, version in {kind[:2] for kind in kinds}:
        found = api.find("/api/v1" if group == "core" else f"/apis/{group}/{version}") or {"resources": []}
        scopes |= {(group, version, entry["name"]): entry["namespaced"] for entry in found["resources"]}
    expected = {kind[:3]: kind.is_namespaced if plane.minor in kind.minors else None for kind in kinds}
    assert {key: scopes.get(key) for key in expected} == expected


def test_a_reserved_port_is_closed_and_taken_until_its_server_listens():
    port = reserved_port()
    assert not accepts(port)
    with socket.socket() as stranger, pytest.raises(OSError, match="already in use"):
        stranger.bind(("127.0.0.1", port))
    with socket.create_server(("127.0.0.1", port)):
        assert accepts(port)
