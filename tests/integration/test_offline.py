"""Assessing what the real `oc adm inspect` wrote, with no client and no server."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from lab import binaries, daemonsets, drains, faults, gates, gathers, operators, playbooks
from lab.standins import crds
from plugins.plugin_utils.access.offline.gather_api import GatherApi
from plugins.plugin_utils.base.paths import Collection


@pytest.fixture(scope="module")
def lacking(planes, tmp_path_factory):
    """The assessment of a gather that has nothing but the version, from before the faults are planted."""
    gather = (directory := tmp_path_factory.mktemp("offline")) / "must gather"
    planes("4.21").oc("adm", "inspect", "clusterversions", f"--dest-dir={gather}/first-image")
    return playbooks.run("assess", directory, remediation_must_gather=str(gather))


@pytest.fixture(scope="module")
def plane(planes, lacking):
    plane = planes("4.21")
    api = plane.api
    drains.start_controller(plane)
    drains.workload(api)
    drains.budget(api, minAvailable=1)
    for plant in (gates.gate, gates.manual_credentials, gates.overrides, gates.failed_pruner, gates.failed_unpack):
        plant(api)
    gates.pool(api, paused=True)
    gates.invalid_references(plane)
    for name, is_available in (("dns", False), ("cloud-credential", True)):
        status = {"conditions": [gates.condition("Available", is_available)]}
        crds.replace(api, crds.CLUSTER_OPERATORS, name, status=status)
    operators.denied_agent(plane)
    daemonsets.starved_exporter(plane)
    faults.pod(api, "flex", volumes=[{"name": "data", "flexVolume": {"driver": "lab.invalid/nfs"}}])
    drains.dead_webhook(api)
    return plane


@pytest.fixture(scope="module")
def gather(plane, lacking):
    """A whole one, by the command that this assessment has printed."""
    (entry,) = lacking.cluster["not_checked"]
    new = Path(entry["gather"])
    environment = {"KUBECONFIG": f"absent:{plane.kubeconfig.name}", "HOME": str(new.parent)}
    assert playbooks.paste(entry["command"], plane.kubeconfig.parent, environment).code == 0
    return new


def collect(plane, gather, oc_directory=None):
    path = f"{oc_directory or playbooks.client().parent}:{os.environ['PATH']}"
    environment = {"PATH": path, "KUBECONFIG": f"absent:{plane.kubeconfig.name}", "HOME": str(gather.parent)}
    command, beside_it = [playbooks.ROOT / "deploy" / "collect.sh", gather], plane.kubeconfig.parent
    return subprocess.run(command, env=environment, cwd=beside_it, capture_output=True, text=True, check=False)


def offline(directory, gather, playbook="assess", **variables):
    (directory / "empty").mkdir(exist_ok=True)
    environment = {"PATH": str(directory / "empty")}
    run = playbooks.run(playbook, directory, environment=environment, remediation_must_gather=gather, **variables)
    print(run.output)
    return run


def test_a_gather_that_lacks_something_is_collected_anew(lacking, gather, tmp_path):
    before = lacking.cluster
    assert all(found["not_checked"] for found in before["findings"] if found["status"] == "unknown")
    assert before["not_checked"][0]["command"] in [line.strip() for line in lacking.output.splitlines()]
    assert before["next"][0]["command"].endswith(f"remediation_must_gather={gather}")
    after = offline(tmp_path, gather).cluster
    assert (after["not_checked"], after["errors"]) == ([], [])


def test_the_same_findings_live_and_offline_and_the_offline_plan_applies(plane, gather, tmp_path):
    def essence(run):
        unaimed = (
            {**f, "command": None, "commands": [c["arguments"] for c in f["commands"]]} for f in run.cluster["findings"]
        )
        return list(unaimed), run.cluster["rules"]

    approved = {"remediation_approve": "cluster_version_overrides:version"}
    live = playbooks.run("assess", tmp_path, remediation_kubeconfig=plane.kubeconfig, **approved)
    assert len(live.cluster["findings"]) == 13
    for source in (gather, shutil.make_archive(tmp_path / "gather", "gztar", gather.parent, gather.name)):
        run = offline(tmp_path, source, **approved)
        assert (essence(run), run.cluster["id"]) == (essence(live), live.cluster["id"])
    assert "can only be assessed" in offline(tmp_path, gather, "remediate").cluster["errors"][0]
    applied = playbooks.run(
        "remediate", tmp_path, remediation_kubeconfig=plane.kubeconfig, remediation_plan=run.report["plan"]["path"]
    )
    assert applied.statuses("cluster_version_overrides") == {"version": "fixed"}


def test_what_a_gather_lacks_is_unknown_until_the_printed_command_has_been_run(plane, tmp_path):
    gather = tmp_path / "must-gather.local.1"
    for what in ("ns/kube-system", "clusterversions,machineconfigpools,nodes"):
        plane.oc("adm", "inspect", what, f"--dest-dir={gather}/first-image")

    def budgets():
        return offline(tmp_path, gather, remediation_only="pdb_blocks_drain").findings("pdb_blocks_drain")

    for kind in ("poddisruptionbudgets.policy", "pods"):
        lacking = budgets().values()
        commands = {each["arguments"][3]: each["arguments"][1:] for found in lacking for each in found["commands"]}
        assert ({finding["status"] for finding in lacking}, kind in commands) == ({"unknown"}, True)
        for words in commands.values():
            assert plane.oc(*(word.replace("--dest-dir=", f"--dest-dir={gather}/") for word in words)).returncode == 0
    assert {key: finding["status"] for key, finding in budgets().items()} == {"shop/db": "open"}


def test_the_script_refuses_a_used_directory_and_names_only_what_failed(plane, gather, tmp_path):
    refused = collect(plane, gather)
    assert (refused.returncode, "is not empty" in refused.stderr) == (1, True)

    failing = 'case "$1 $3" in "adm nodes") exit 3 ;; adm*kubevirt.io) echo absent >&2; exit 1 ;; adm*) exit 0 ;; esac'
    (tmp_path / "oc").write_text(f'#!/bin/sh\n{failing}\nexec {binaries.oc()} "$@"\n')
    (tmp_path / "oc").chmod(0o755)
    assert collect(plane, tmp_path / "new", tmp_path).stderr.splitlines()[1:] == ["nodes ended with status 3"]


@pytest.mark.parametrize("lost", ["all-apiservices*", "api-resources.txt"])
def test_a_kind_is_known_to_be_absent_without_the_discovery_file(gather, tmp_path, lost):
    shutil.copytree(gather, tmp_path / "gather", ignore=shutil.ignore_patterns("aggregated-discovery-*", lost))
    kinds = ("/apis/kubevirt.io/v1/virtualmachineinstances", crds.POOLS, "/apis/policy/v1/poddisruptionbudgets")
    assert [GatherApi(tmp_path / "gather").gather.serves(Collection.at(kind)) for kind in kinds] == [False, True, True]


def test_inspecting_an_operator_makes_its_related_lists_whole(plane, tmp_path):
    quotas = "/api/v1/namespaces/{}/resourcequotas"
    for name, namespace in (("followed", "default"), ("only-listed", "kube-system")):
        related = [{"group": "", "resource": "resourcequotas", "namespace": namespace, "name": ""}]
        crds.replace(plane.api, crds.CLUSTER_OPERATORS, name, status={"relatedObjects": related})
    plane.api.create(quotas.format("default"), {"metadata": {"name": "own"}})
    plane.oc("adm", "inspect", "clusteroperators/followed", f"--dest-dir={tmp_path}")
    api = GatherApi(tmp_path)
    assert [item["metadata"]["name"] for item in api.items(quotas.format("default"))] == ["own"]
    assert [bool(api.gap(quotas.format(namespace))) for namespace in ("default", "kube-system")] == [False, True]


def test_an_insights_archive_is_assessed_and_is_not_told_to_take_an_inspection(tmp_path):
    paused = {"config/machineconfigpools/master.json": gathers.named("master", spec={"paused": True})}
    unpacked = gathers.write(tmp_path / "unpacked", gathers.insights_archive() | paused)
    run = offline(tmp_path, shutil.make_archive(tmp_path / "insights-2026-03-01-120000", "gztar", unpacked))
    cluster = run.cluster
    assert (cluster["gathered"], cluster["coverage"]["platform"]["state"]) == ("2026-03-01T12:00:00Z", "blocked")
    assert run.statuses("pool_paused") == {"master": "open"}
    assert "an Insights archive of 2026-03-01" in cluster["notes"][0]
    assert "adm inspect" not in str(cluster["findings"])
