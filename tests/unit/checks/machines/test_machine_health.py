"""Health checks of machines, and their kubelets' certificate requests."""

import pytest

from lab.cases import node_health, platform
from lab.cases.objects import PATH, item


@pytest.mark.parametrize(("owner", "state"), [("aro.openshift.io/v1alpha1", "clear"), ("acme.example/v1", "found")])
def test_aro_pauses_its_own_health_check(ask, owner, state):
    check = platform.health_check("Ready")
    check["metadata"]["ownerReferences"] = [{"apiVersion": owner, "kind": "Cluster", "name": "cluster"}]
    assert ask("machine_health_check", PATH, machinehealthchecks=[check])["state"] == state


@pytest.mark.parametrize(
    ("spec", "state"),
    [
        ({"username": "system:node:a"}, "found"),
        ({"username": "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"}, "found"),
        ({"username": "jo"}, "clear"),
        ({"username": "system:node:a", "signerName": "example.com/mesh"}, "clear"),
    ],
)
def test_a_request_without_a_signer_goes_by_its_requester(ask, spec, state):
    answer = ask("csr_pending", ["4.4.9", "4.5"], certificatesigningrequests=[item("csr-1", spec=spec)])
    assert answer["state"] == state
    assert all(finding["remedy"].endswith("approve -- csr-1") for finding in answer["findings"])


RULE, OURS = "olm_max_version", node_health.OURS


ARGO = {"annotations": {"argocd.argoproj.io/tracking-id": "nodes:remediation.medik8s.io/NodeHealthCheck:argo/workers"}}


def test_a_node_health_check_from_git_gets_an_entry_added_and_keeps_its_others(one):
    found = one("node_health_check", {"nodehealthchecks": [node_health.check("other", **ARGO)]})
    (patch,) = found["handover"]["patches"]
    assert (found["proposed"], patch["patch"]) == ([], [{"op": "add", "path": "/spec/pauseRequests/-", "value": OURS}])
