"""openshift-ansible's inventories, unchanged, over a real sshd."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from lab import faults, operators, playbooks
from lab.node import Node
from lab.sshd import BANNER, Sshd
from lab.standins import kubelet_logs, legacy_paths

RELEASE = "3.6"
INVENTORIES = Path(__file__).parent / "inventories"


@pytest.fixture
def sshd(plane, tmp_path):
    server = Sshd(tmp_path / "sshd", plane)
    yield server
    server.stop()


@pytest.fixture
def over_ssh(play, sshd):
    def run(playbook, inventory, *options, **variables):
        on_masters = {} if "4" in Path(inventory).name else sshd.master_variables
        everything = {"remediation_kubeconfig": None, **sshd.variables, **on_masters, **variables}
        return play(playbook, "-i", INVENTORIES / inventory, *options, environment=sshd.environment, **everything)

    return run


def node_with_a_driver(sshd, name):
    node = Node(sshd.directory / name)
    node.mount_table = sshd.directory / "mounts"
    node.install("lab.invalid/nfs", "shell.sh")
    node.mount("lab.invalid/nfs", "nfs4")
    return node


def test_a_containerized_3_6_cluster_with_its_first_master_down(api, sshd, over_ssh):
    faults.mutating_scc(api)
    sshd.take_down("control1.*")
    run = over_ssh("assess", "3.6.ini")
    assert (run.code, run.cluster["version"], run.cluster["errors"]) == (0, "3.6.173.0.96", [])
    assert (run.statuses("scc_priority"), run.cluster["rules"]["daemonset_pods"]) == ({"privileged": "open"}, "skipped")
    assert "control2.lab.invalid: https://127.0.0.1" in run.output
    assert sshd.client_calls() == {"/usr/local/bin/oc" if sshd.is_private else str(sshd.directory / "bin" / "oc")}


def test_a_3_11_cluster_on_rpms_through_sudo(plane, api, sshd, over_ssh):
    legacy_paths.set_release(plane, "v3.11.0+0cbc58b")
    node = node_with_a_driver(sshd, "compute1.lab.invalid")
    kubelet_logs.start(plane)
    operators.denied_agent(plane)
    approval = "cluster_role:backup/agent:list+watch:persistentvolumes"
    try:
        run = over_ssh("remediate", "3.11.yml", "-vvv", remediation_approve=approval)
    finally:
        api.delete(f"/api/v1/nodes/{kubelet_logs.NODE}")
    assert (run.code, run.cluster["version"]) == (0, "3.11.0+0cbc58b")
    assert faults.capabilities(node, "lab.invalid/nfs")["selinuxRelabel"] is False
    assert operators.refusal(plane, operators.AGENT, "/api/v1/persistentvolumes") == ""
    assert sshd.client_calls() == {f"{sshd.directory}/bin/oc sudo"}
    assert faults.SECRET_VALUE not in run.output


def test_a_sudo_that_refuses_is_named_and_not_the_banner(sshd, over_ssh):
    (sshd.directory / "bin" / "sudo").write_text(
        "#!/bin/sh\necho 'cloud-user is not in the sudoers file' >&2; exit 1\n"
    )
    (error,) = over_ssh("assess", "3.11.yml").cluster["errors"]
    assert ("not in the sudoers file" in error, BANNER in error) == (True, False)


@pytest.mark.parametrize("plane", ["4.21"], indirect=True)
@pytest.mark.parametrize("group", ["all", "workers"])
def test_a_4_cluster_is_worked_on_from_the_controller(plane, api, sshd, over_ssh, tmp_path, group):
    faults.acm_hub(api)
    node = node_with_a_driver(sshd, "rhel-3.lab.invalid")
    (tmp_path / "auth").mkdir()
    shutil.copy(plane.kubeconfig, tmp_path / "auth" / "kubeconfig")
    (tmp_path / "4.ini").write_text((INVENTORIES / "4.ini").read_text().replace("[all:", f"[{group}:"))
    run = over_ssh("remediate", tmp_path / "4.ini")
    assert (run.code, run.cluster["name"], faults.denial(plane, "ocm")) == (0, "lab", "")
    assert faults.capabilities(node, "lab.invalid/nfs")["selinuxRelabel"] is False
    assert sshd.client_calls() == set()


def test_the_machines_own_sudo(plane, api, tmp_path):
    sudo = shutil.which("sudo")
    if (
        not sudo
        or os.geteuid() == 0
        or subprocess.run([sudo, "-n", "true"], capture_output=True, check=False).returncode
    ):
        pytest.skip("it needs a user other than root who may use sudo with no password")
    real = Sshd(tmp_path / "sshd", plane, private=False)
    try:
        faults.mutating_scc(api)
        run = playbooks.run(
            "remediate",
            tmp_path,
            *("-i", INVENTORIES / "3.11.yml"),
            environment=real.environment,
            **real.variables | real.master_variables,
            ansible_become_exe=sudo,
            remediation_oc=real.directory / "bin" / "oc",
        )
        assert (run.code, run.statuses("scc_priority")) == (0, {"privileged": "fixed"}), run.output
        assert real.client_calls() == {f"{real.directory}/bin/oc sudo"}
    finally:
        real.stop()


def test_roles_in_a_users_playbook_leave_only_variables_of_their_own_names(api, play, node, tmp_path):
    faults.mutating_scc(api)
    faults.drivers(node)
    roles = [path.parents[1].name for path in playbooks.ROOT.glob("roles/*/tasks/steps.yml")]
    names = {"debug": {"msg": "NAMES {{ query('varnames', '.') | join(' ') }} END"}}
    own = {"hosts": "masters", "gather_facts": False, "pre_tasks": [names], "post_tasks": [names]}
    own["tasks"] = [{"include_role": {"name": f"ocp_upgrade.remediation.{role}"}} for role in roles]
    own["tasks"][roles.index("workaround")]["vars"] = {"workaround_rule": "pool_paused"}
    (tmp_path / "own.yml").write_text(json.dumps([own]))
    run = play("own.yml", hosts={key: {node.name: node.variables} for key in ("masters", "nodes")})
    before, after = (set(found.split()) for found in re.findall(r"NAMES (.*?) END", run.output))
    assert (run.code, run.statuses("scc_priority")) == (0, {"privileged": "fixed"})
    assert after - before
    assert [name for name in after - before if not name.startswith(("workaround_", *roles))] == ["remediation_result"]


def test_the_documented_node_hook_wraps_its_own_node_alone(plane, sshd, over_ssh, tmp_path):
    """The hook is run as the installer runs it: included for one node, with the control plane already upgraded."""
    legacy_paths.set_release(plane, "v3.11.0")
    own, other = (node_with_a_driver(sshd, name) for name in ("compute1.lab.invalid", "control3.lab.invalid"))
    for name, text in re.findall(
        r"```yaml\n# /srv/hooks/(\S+)\n(.*?)```", (playbooks.ROOT / "docs" / "old-releases.md").read_text(), re.S
    ):
        (tmp_path / name).write_text(
            text.replace("/srv/hooks", str(tmp_path)).replace("/opt/remediation/bin", str(playbooks.ANSIBLE_BIN))
        )
    # The hook's own run reads the inventory again, and gets no -e.
    (tmp_path / "group_vars").mkdir()
    (tmp_path / "group_vars" / "nodes.json").write_text(json.dumps(sshd.variables | sshd.master_variables))
    shutil.copy(INVENTORIES / "3.11.yml", tmp_path)
    upgrade = {"hosts": "compute1.lab.invalid", "gather_facts": False, "tasks": [{"include_tasks": "after-node.yml"}]}
    (tmp_path / "upgrade.yml").write_text(json.dumps([upgrade]))
    run = over_ssh("upgrade.yml", tmp_path / "3.11.yml", ansible_python_interpreter=None)
    assert run.code == 0
    assert [faults.capabilities(node, "lab.invalid/nfs").get("selinuxRelabel") is False for node in (own, other)] == [
        True,
        False,
    ]
