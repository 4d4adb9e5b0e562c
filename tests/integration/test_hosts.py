"""Where the work runs. Ansible's real SSH plugin is used, with an `ssh` that runs the command on this machine."""

import json

import pytest

from lab import faults, playbooks
from lab.fake_ssh import FakeSsh
from lab.processes import reserved_port

RELEASE = "3.6"


@pytest.fixture
def remote(tmp_path):
    return FakeSsh(tmp_path).variables


def test_the_first_master_that_answers_does_the_work_with_its_own_old_client(plane, api, play, node, remote):
    faults.mutating_scc(api)
    node.install("lab.invalid/nfs", "shell.sh")
    node.mount("lab.invalid/nfs", "nfs4")
    hosts = {
        "masters": dict.fromkeys(("down1", "master2", "master3"), remote),
        "nodes": {"node1": {**node.variables, **remote}, "down2": remote},
    }
    run = play("remediate", "-vvv", hosts=hosts, remediation_oc=plane.directory / "oc-3.6")
    assert run.statuses("scc_priority") == {"privileged": "fixed"}
    assert run.statuses("flexvolume_relabel") == {"node1/lab.invalid/nfs": "fixed", "down2": "unknown"}
    assert (run.code, run.cluster["verdict"], run.cluster["errors"]) == (2, "unknown", [])
    assert [verb for verb, _ in plane.writes()].count("patch") == 2
    assert "master2: https://127.0.0.1" in run.output
    assert faults.SECRET_VALUE not in run.output


def test_no_master_answers(play, remote):
    run = play("assess", hosts={"masters": dict.fromkeys(("down1", "down2"), remote)})
    assert (run.code, run.cluster["verdict"]) == (2, "unknown")
    assert "down2 cannot be reached" in run.cluster["errors"][0]


def test_each_host_of_clusters_is_a_cluster_of_its_own(plane, api, play, tmp_path):
    faults.mutating_scc(api)
    kubeconfigs = {"old": plane.kubeconfig, "gone": plane.write_kubeconfig(tmp_path / "gone", port=reserved_port())}
    hosts = {
        name: {"ansible_connection": "local", "remediation_kubeconfig": str(path)} for name, path in kubeconfigs.items()
    }
    run = play("assess", hosts={"clusters": hosts}, remediation_kubeconfig=None)
    assert {cluster["name"]: cluster["verdict"] for cluster in run.report["clusters"]} == {
        "gone": "unknown",
        "old": "blocked",
    }


def test_a_role_alone_on_all_masters_works_once_and_reports(plane, api, play, tmp_path):
    faults.mutating_scc(api)
    roles = ["ocp_upgrade.remediation.scc_priority", "ocp_upgrade.remediation.samples_operator"]
    (tmp_path / "own.yml").write_text(json.dumps([{"hosts": "masters", "gather_facts": False, "roles": roles}]))
    run = play("own.yml", hosts={"masters": {name: {"ansible_connection": "local"} for name in ("m1", "m2")}})
    assert (run.code, run.cluster["verdict"], run.statuses("scc_priority")) == (0, "ready", {"privileged": "fixed"})
    assert [run.cluster["rules"][rule] for rule in ("samples_operator", "cluster_role")] == [
        "not_applicable",
        "skipped",
    ]
    assert [verb for verb, _ in plane.writes()].count("patch") == 2


def test_a_bare_checkout_finds_itself(api, play):
    faults.mutating_scc(api)
    run = play(
        str(playbooks.ROOT / "playbooks" / "assess.yml"), environment={"ANSIBLE_COLLECTIONS_PATH": "/nonexistent"}
    )
    assert run.statuses("scc_priority") == {"privileged": "open"}
    assert f"ansible-playbook {playbooks.ROOT}/playbooks/remediate.yml -e" in run.output
