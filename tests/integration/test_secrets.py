"""What must reach no report, no terminal and no gather."""

import base64
import json
import os
import shlex
import subprocess

import pytest

from lab import binaries, faults, gates, operators, playbooks
from lab.processes import reserved_port
from lab.standins import crds, kubelet_logs

RELEASE = "4.21"
RULE = "cluster_version_overrides"
LAST_APPLIED = {"kubectl.kubernetes.io/last-applied-configuration": '{"data": "hush"}\n'}


def files_with(word, directory):
    return [str(path) for path in directory.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]


def vault(directory, **secrets):
    (directory / "password").write_text("lab")
    encrypt = [playbooks.ANSIBLE_BIN / "ansible-vault", "encrypt_string", "--vault-password-file=password"]
    arguments = [*encrypt, *secrets.values(), *(f"--name={name}" for name in secrets)]
    text = subprocess.check_output(**playbooks.command("assess", directory) | {"args": arguments}, text=True)
    (directory / "vault.yml").write_text(text.replace("remed", "\nremed"))
    return "--vault-password-file=password", "-e", "@vault.yml"


@pytest.mark.by_ansible
def test_a_vaulted_approval_is_shown_nowhere_and_its_plan_and_commands_work(api, play, tmp_path):
    gates.overrides(api)
    gates.gate(api)
    asked = {"remediation_only": f"{RULE},admin_ack"}
    options = vault(tmp_path, remediation_approve=f"{RULE}:vers*, admin_ack:hush, hush_rule:a")
    run = play("assess", *options, **asked)
    for word in ("hush", "vers*"):
        assert (word in run.output, files_with(word, tmp_path / "upgrade-report")) == (False, [])
    plan = run.report["plan"]["path"]
    assert "from a vault" in play("remediate", remediation_plan=plan, **asked).cluster["errors"][0]
    previewed = play("remediate", "--check", *options, remediation_plan=plan, **asked)
    assert previewed.findings(RULE)["version"]["changes"][0]["status"] == "planned"
    assert "hush" not in previewed.output + str(previewed.report)

    (gate,) = run.findings("admin_ack").values()
    fixed = play("remediate", *shlex.split(gate["command"])[2:], **asked)
    assert (list(fixed.statuses("admin_ack").values()), fixed.statuses(RULE)) == (["fixed"], {"version": "open"})
    fixed = play("remediate", *shlex.split(run.findings(RULE)["version"]["command"])[2:], **asked)
    assert fixed.statuses(RULE) == {"version": "fixed"}


def test_the_credential_in_the_graphs_url_is_shown_nowhere(play, tmp_path, api):
    gates.overrides(api)
    url = f"http://127.0.0.1:{reserved_port()}/graph?token=hush&arch=amd64"
    run = play("assess", "-v", remediation_update_graph=url, remediation_only=f"{RULE},known_risk,target_not_offered")
    assert "cannot be reached" in str(run.findings("known_risk"))
    assert ("hush" in run.output, files_with("hush", tmp_path / "upgrade-report")) == (False, [])
    pasted = play("remediate", *shlex.split(run.findings(RULE)["version"]["command"])[2:])
    assert "Put the credential back" in pasted.cluster["errors"][0]


def machine_config(api, name, files, annotations=None, **config):
    entries = [{"path": path, "contents": {"source": f"data:,{text}"}} for path, text in files.items()]
    labels = {"machineconfiguration.openshift.io/role": "worker"}
    body = {"metadata": {"name": name, "labels": labels, "annotations": annotations or {}}}
    body["spec"] = {"config": {"storage": {"files": entries}, **config}}
    api.create(
        crds.MACHINE_CONFIGS, {"apiVersion": "machineconfiguration.openshift.io/v1", "kind": "MachineConfig", **body}
    )


@pytest.fixture(scope="module")
def collected(planes, tmp_path_factory):
    """Only the inspections that matter here are made."""
    plane, directory = planes(RELEASE), tmp_path_factory.mktemp("collected")
    api = plane.api
    kubelet_logs.start(plane)
    operators.denied_agent(plane)
    operators.crash_looping(plane, faults.account(api, "shop", "web"), "web-1", ["panic: hush"])
    faults.pod(api, "calm", "shop", nodeName=kubelet_logs.NODE)
    kubelet_logs.file_of(plane, "shop", "calm", False).write_text("cannot hush\n")
    metadata = {"name": "settings", "annotations": {"note": f"it's: {'data: ' * 60}", **LAST_APPLIED}}
    data = {"data": {"a": "hush\n\nkind: hush\n"}, "binaryData": {"b": base64.b64encode(b"\xff").decode()}}
    api.create("/api/v1/namespaces/shop/configmaps", {"metadata": metadata, **data})
    api.create("/api/v1/namespaces/shop/secrets", {"metadata": {"name": "hush"}})
    runc = {"/etc/crio/crio.conf.d/99-runc": "default_runtime%20=%20%22runc%22"}
    units = [{"name": "a.service", "contents": "[Service]\n\nEnvironment=HTTP_PROXY=hush\n"}]
    more = {"systemd": {"units": units}, "passwd": {"users": [{"name": "core", "passwordHash": "hush"}]}}
    machine_config(api, "50-site", {"/var/lib/kubelet/config.json": "hush", **runc, "/z": "hush"}, LAST_APPLIED, **more)
    machine_config(api, "60-runc", runc)
    wanted = '*" namespaces "* | *" machineconfigs."* | *" clusterversions."*'
    (directory / "oc").write_text(
        f'#!/bin/sh\ncase "$*" in {wanted}) ;; adm*) exit ;; esac\nexec {binaries.oc()} "$@"\n'
    )
    (directory / "oc").chmod(0o755)
    environment = {
        "PATH": f"{directory}:{os.environ['PATH']}",
        "KUBECONFIG": str(plane.kubeconfig),
        "HOME": str(directory),
    }
    subprocess.run([playbooks.ROOT / "deploy/collect.sh", directory / "gather"], env=environment, check=True)
    return directory / "gather"


def test_a_gather_is_private_and_lacks_what_no_rule_reads(collected):
    assert files_with("hush", collected) == []
    assert {path.stat().st_mode & 0o077 for path in (collected, *collected.rglob("*"))} == {0}
    assert len(files_with("default_runtime", collected)) == 2
    assert files_with("cannot list", collected)


def test_own_rules_give_the_live_result_or_are_unknown(collected, planes, tmp_path):
    def rule(name, resource, when, api_version="v1"):
        return {"id": name, "api_version": api_version, "resource": resource, "when": when, "summary": "Found."}

    group = "machineconfiguration.openshift.io/v1"
    rules = [
        rule("own_fields", "pods", "item.metadata.managedFields[0].fieldsV1 is defined"),
        rule("own_data", "configmaps", "item.data.a is defined"),
        rule("own_files", "machineconfigs", "item.spec.config.storage.files[2].contents.source is defined", group),
    ]
    (tmp_path / "rules.json").write_text(json.dumps([own | {"effect": "stalls_update"} for own in rules]))
    asked = {"remediation_rules": "rules.json", "remediation_only": "own_fields,own_data,own_files"}
    live = playbooks.run("assess", tmp_path, remediation_kubeconfig=planes(RELEASE).kubeconfig, **asked)
    offline = playbooks.run("assess", tmp_path, remediation_must_gather=collected, **asked)
    assert offline.statuses("own_fields") == live.statuses("own_fields") != {}
    assert [run.cluster["rules"][name] for run in (live, offline) for name in ("own_data", "own_files")] == [
        *["found"] * 2,
        *["unknown"] * 2,
    ]
