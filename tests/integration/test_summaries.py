"""The summary on the terminal, and the commands in it, run as they are printed."""

import re
import subprocess

import pytest

from lab import drains, gates, playbooks
from lab.standins import crds

RELEASE = "4.21"
pytestmark = pytest.mark.usefixtures("cleared_afterwards")


def summary(run):
    return re.search(r"^Cluster .*?(?=\n \n)", run.output, re.M | re.S)[0].split("\n")


def printed_commands(run):
    return [line.strip() for line in summary(run) if re.match(r" +(env |ansible-playbook )", line)]


def test_five_blockers_fit_on_a_screen_with_the_answer_first(api, play):
    for plant in (gates.gate, gates.overrides, drains.dead_webhook):
        plant(api)
    gates.pool(api, "master", paused=True)
    crds.replace(api, crds.CLUSTER_OPERATORS, "dns", status={"conditions": [gates.condition("Available", False)]})
    run = play("assess")
    api.delete(f"{crds.CLUSTER_OPERATORS}/dns")
    lines = summary(run)
    assert sum(finding["blocking"] for finding in run.cluster["findings"]) == 5
    assert re.fullmatch(r"Cluster \S+ \(https://127.0.0.1:\d+\), OpenShift 4.21.3 to 4.22: BLOCKED", lines[0])
    assert len(lines) <= 40
    assert [line.split()[0] for line in lines if re.match(r" +\d\. ", line)] == ["1.", "2.", "3.", "4.", "5."]
    assert "localhost" not in " ".join([*lines, run.cluster["name"]])
    assert f"The verdict is blocked for {run.cluster['name']}. The run itself went well" in run.output


def test_a_printed_command_keeps_the_cluster_the_rules_the_approvals_and_the_vault(plane, api, play, tmp_path):
    gates.overrides(api)
    gates.gate(api)
    (tmp_path / "password").write_text("lab")
    (tmp_path / "secret.yml").write_text("remediation_request_timeout: 30\n")
    encrypt = [playbooks.ANSIBLE_BIN / "ansible-vault", "encrypt", "--vault-password-file=password", "secret.yml"]
    subprocess.run(**playbooks.command("assess", tmp_path) | {"args": encrypt}, check=True, capture_output=True)
    many = [f"admin_ack:{gates.GATE}", *(f"admin_ack:ack-4.21-absent-gate-{number}" for number in range(40))]
    run = play(
        "assess",
        *("--vault-password-file", "password", "-e", "@secret.yml"),
        environment={"KUBECONFIG": str(plane.kubeconfig)},
        remediation_kubeconfig=None,
        remediation_only="admin_ack,cluster_version_overrides",
        remediation_approve=",".join(many),
    )
    assert "(only 2 of" in summary(run)[0]
    assert "would make the cluster ready" in " ".join(" ".join(summary(run)).split())
    command = printed_commands(run)[-1]
    assert "absent-gate" not in command
    done = playbooks.paste(command, tmp_path)
    assert (done.code, [found["status"] for found in done.cluster["findings"]]) == (0, ["fixed", "fixed"]), done.output
    assert "READY AS FAR AS CHECKED (only 2 of" in summary(done)[0]
