"""The real script on made-up nodes, through the real `oc exec` and the real API server."""

import shlex
import subprocess
from xml.etree import ElementTree

import pytest

from lab import binaries, coreos, playbooks, shipped_roles
from lab.cases.nodes import CASES, layered
from lab.coreos import CHRONY, GB, MB, CoreOs, daemon_log
from lab.fake_ssh import FakeSsh
from lab.processes import reserved_port
from lab.standins import crds
from lab.standins.kubelet_exec import Kubelets
from lab.standins.monitoring import NAMESPACE, WATCHDOG, Monitoring, series

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
FAULTY = CoreOs(**layered("htop"), boot_free=30 * MB, selinux="disabled", files={CHRONY: ("edited", 0o644)})
FOUND = {("node_disk_space", True), ("node_drift", True), ("node_packages", False), ("node_selinux", False)}


@pytest.fixture(scope="module")
def served(planes):
    plane = planes(RELEASE)
    if plane.api.find(crds.MACHINE_CONFIGS) is None:
        crds.install(plane, crds.MACHINE_CONFIGS)
    crds.replace(plane.api, crds.MACHINE_CONFIGS, coreos.CONFIG, spec=coreos.rendered()["spec"])
    return Kubelets(plane)


@pytest.fixture
def kubelets(plane, served):
    for name in ("n1", "n2"):
        served.put(name, CoreOs(), daemon_log(), kubelet=34)
    served.commands.clear()
    plane.mark()
    return served


@pytest.fixture
def assess(play, kubelets):
    usual = {"remediation_only": ",".join(CASES), "remediation_target_version": "4.22"}
    return lambda *options, **variables: play("assess", *options, **usual | variables)


def found(run, node="n2"):
    findings = [finding for finding in run.cluster["findings"] if finding["status"] == "open"]
    assert {finding["object"] for finding in findings} <= {node}
    return {(finding["rule"], finding["blocking"]) for finding in findings}


def test_faults_show_only_to_an_inspection_which_stores_nothing(plane, kubelets, assess, tmp_path):
    kubelets.put("n2", FAULTY, daemon_log("LayeredPackages: htop"), kubelet=34)
    run = assess()
    assert (run.code, run.cluster["verdict"], found(run)) == (0, "ready", {("node_packages", False)})
    (entry,) = run.cluster["not_checked"]
    assert (entry["cause"], kubelets.commands, plane.writes()) == ("not_inspected", [], [])
    assert {rule["rule"] for rule in entry["rules"]} >= {"node_disk_space", "node_drift", "node_selinux"}
    assert "remediation_inspect_nodes=true" in run.output
    junit = next(tmp_path.rglob("report.xml"))
    assert ElementTree.parse(junit).findall(".//error") == []

    run = assess("-vvv", remediation_inspect_nodes=True)
    assert (run.cluster["verdict"], found(run), run.cluster["not_checked"]) == ("blocked", FOUND, [])
    assert (len(kubelets.commands), [path for _, path in plane.writes() if not path.endswith("/exec")]) == (2, [])
    assert "c2VjcmV0" not in run.output

    # A run that does not look has not seen the faults go.
    kubelets.put("n2", CoreOs(), daemon_log("LayeredPackages: htop"), kubelet=34)
    assert assess().cluster["since_baseline"]["gone"] == []
    run = assess(remediation_inspect_nodes=True)
    assert (run.code, run.cluster["findings"], len(run.cluster["since_baseline"]["gone"])) == (0, [], len(FOUND))


def test_over_ssh_and_with_a_context(plane, kubelets, assess, tmp_path):
    kubelets.put("n2", FAULTY, daemon_log("LayeredPackages: htop"), kubelet=34)
    context = plane.oc("config", "current-context").stdout.strip()
    far = {"hosts": {"clusters": {"far": FakeSsh(tmp_path).variables}}, "remediation_context": context}
    assert found(assess(**far)) == {("node_packages", False)}
    assert found(assess(remediation_inspect_nodes=True, **far)) == FOUND


def test_it_needs_its_own_role_and_no_more(plane, assess, tmp_path):
    settings = {"remediation_inspect_nodes": True}
    settings["remediation_kubeconfig"] = shipped_roles.guest_with(plane, "assess", tmp_path)
    run = assess(**settings)
    (entry,) = run.cluster["not_checked"]
    assert (run.cluster["verdict"], entry["cause"]) == ("unknown", "inspection_forbidden")
    assert shlex.split(entry["command"])[-1].endswith("/deploy/inspect-nodes.yaml")
    shipped_roles.guest_with(plane, "inspect-nodes", tmp_path)
    run = assess(**settings)
    assert (run.code, run.cluster["not_checked"]) == (0, [])
    elsewhere = ("pods", "--subresource=exec", "--namespace=default", "--as=guest", "--as-group=guests")
    assert [plane.oc("auth", "can-i", verb, *elsewhere).stdout for verb in ("get", "create")] == ["no\n", "no\n"]


def test_a_node_that_hangs_or_is_gone_is_unknown_and_the_others_are_judged(plane, kubelets, assess):
    kubelets.put("n1", CoreOs(programs={"stat": "sleep 60"}), kubelet=34)
    kubelets.put("n2", FAULTY, kubelet=34)
    kubelets.put("n3", CoreOs(), port=reserved_port(), kubelet=34)
    try:
        run = assess(remediation_inspect_nodes=True, remediation_request_timeout=8, remediation_only="node_drift")
    finally:
        plane.api.delete("/api/v1/nodes/n3")
    (entry,) = run.cluster["not_checked"]
    assert (found(run), entry["cause"]) == ({("node_drift", True)}, "inspection_failed")
    assert "n1 (no answer within 8 s)" in entry["errors"][0]
    assert "connection refused" in entry["errors"][0].partition("n3 (")[2]


def test_the_metrics_show_a_full_disk_live_and_in_what_the_script_collects(plane, assess, tmp_path):
    monitoring, lines = Monitoring(plane), [WATCHDOG]
    for node, boot in (("n1", 240 * MB), ("n2", 10 * MB)):
        lines.append(series("mcd_local_unsupported_packages", 0, node=node, instance="192.0.2.1:9001"))
        for mount, size, free in (("/boot", 366 * MB, boot), ("/sysroot", 120 * GB, 90 * GB), ("/run", GB, 0)):
            lines.append(series("node_filesystem_size_bytes", size, instance=node, mountpoint=mount))
            lines.append(series("node_filesystem_avail_bytes", free, instance=node, mountpoint=mount))
    monitoring.expose(lines)
    assert found(assess()) == {("node_disk_space", True)}
    assert [path for _, path in plane.requests() if "/log?" in path] == []

    pod = {"metadata": {"name": "prometheus-k8s-0", "labels": {"prometheus": "k8s"}}}
    pod["spec"] = {"containers": [{"name": "prometheus", "image": "lab.invalid/prometheus"}]}
    plane.api.create(f"/api/v1/namespaces/{NAMESPACE}/pods", pod)
    cases = f"""
      exec*api/v1/query*) shift 10; exec curl -sf --noproxy '*' http://127.0.0.1:{monitoring.port}/api/v1/query "$@" ;;
      *" clusterversions."* | *" inspect nodes "*) ;;
      adm* | exec*) exit 0 ;;"""
    (tmp_path / "oc").write_text(f'#!/bin/sh\ncase "$*" in {cases}\nesac\nexec {binaries.oc()} "$@"\n')
    (tmp_path / "oc").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin", "KUBECONFIG": str(plane.kubeconfig), "HOME": str(tmp_path)}
    subprocess.run([playbooks.ROOT / "deploy/collect.sh", tmp_path / "gather"], env=environment, check=True)
    run = assess(remediation_must_gather=tmp_path / "gather", remediation_only="node_disk_space")
    assert found(run) == {("node_disk_space", True)}
