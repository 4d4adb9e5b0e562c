"""The commands that a role's README says it amounts to cure the symptom, and those of its undo bring it back."""

import re
import subprocess

import pytest
import yaml

from lab import binaries, daemonsets, faults
from lab.node import install_systemctl
from lab.playbooks import ROOT
from lab.processes import wait_for
from lab.standins import samples_operator
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.permissions import acm

RELEASE = "4.21"
ROLES = ("cluster_role", "daemonset_pods", "flexvolume_relabel", "samples_operator", "scc_priority")


def readme(role):
    return (ROOT / "roles" / role / "README.md").read_text()


def commands(role, heading):
    return re.search(rf"(?ms)^## {heading}\n.*?^```sh\n(.*?)^```", readme(role))[1]


@pytest.fixture
def shell(plane, tmp_path):
    def run(script, client=None):
        (directory := install_systemctl(tmp_path / "bin")).joinpath("oc").unlink(missing_ok=True)
        (directory / "oc").symlink_to(client or binaries.oc())
        environment = {"PATH": f"{directory}:/usr/bin:/bin", "HOME": tmp_path, "KUBECONFIG": plane.kubeconfig}
        subprocess.run(["sh", "-ec", script], env=environment, stdin=subprocess.DEVNULL, timeout=60, check=True)

    return run


@pytest.mark.parametrize("role", ROLES)
def test_the_readme_cites_the_rules_source(role):
    assert f"<{RULES[role].source}>" in readme(role)


@pytest.mark.parametrize("plane", ["3.6"], indirect=True)
def test_scc_priority(plane, api, shell):
    faults.mutating_scc(api)
    assert "may not change fields" in faults.refusal_of_unchanged_pod(api)
    shell(commands("scc_priority", "The change"), plane.directory / "oc-3.6")
    assert api.get(f"{faults.PODS}/web-1")["metadata"]["annotations"]["openshift.io/scc"] == "privileged"
    shell(commands("scc_priority", "The undo"), plane.directory / "oc-3.6")
    assert api.get(faults.PRIVILEGED).get("priority") is None


def test_flexvolume_relabel(node, shell):
    driver, usual = "example.com/nfs", "/usr/libexec/kubernetes/kubelet-plugins/volume/exec"
    node.install(driver, "shell.sh")
    files, before = node.files(), faults.capabilities(node, driver)
    change, undo = (commands("flexvolume_relabel", heading) for heading in ("The change", "The undo"))
    assert (usual in change, usual in undo) == (True, True)
    shell(change.replace(usual, str(node.plugins)))
    assert faults.capabilities(node, driver) == {**before, "selinuxRelabel": False}
    shell(undo.replace(usual, str(node.plugins)))
    assert node.files() == files


@pytest.mark.parametrize("plane", ["4.2"], indirect=True)
def test_samples_operator(api, shell):
    faults.samples_on_4_2(api)
    for heading, state in (("The change", "Removed"), ("The undo", "Managed")):
        shell(commands("samples_operator", heading))
        assert api.get(samples_operator.CONFIG)["spec"]["managementState"] == state
    faults.update_samples(api)
    shell(commands("samples_operator", "If the update is already stuck"))
    assert wait_for(lambda: samples_operator.reported_version(api) == "4.3.18", "the new version")


def test_cluster_role(plane, api, shell):
    faults.acm_hub(api)
    change = commands("cluster_role", "The change")
    assert yaml.safe_load(re.search(r"(?s)<<'END'\n(.*)END", change)[1])["rules"] == acm.RULES
    assert "cannot list" in faults.denial(plane, "ocm")
    shell(change)
    wait_for(lambda: not faults.denial(plane, "ocm"), "the permission")
    shell(commands("cluster_role", "The undo"))
    assert "cannot list" in wait_for(lambda: faults.denial(plane, "ocm"), "the denial")


def test_daemonset_pods(plane, api, shell):
    assert 'cannot create resource "pods"' in daemonsets.starved_exporter(plane)
    rules = api.get(daemonsets.ROLE)["rules"]
    shell(commands("daemonset_pods", "The change"))
    wait_for(lambda: daemonsets.served_nodes(api) == ["app-1", "infra-1"], "the pods")
    shell(commands("daemonset_pods", "The undo"))
    assert api.get(daemonsets.ROLE)["rules"] == rules
