"""The lab's two short cuts must not show: a control plane that is used again, and a run that is forked."""

import re

import pytest

from lab import clusters, faults, fixes, playbooks, served
from lab.control_plane import RBAC
from lab.processes import wait_for

RELEASE = "4.21"


@pytest.mark.parametrize("release", ["3.6", "4.21", pytest.param("4.2", marks=pytest.mark.older_release)])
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


def test_a_forked_run_says_and_reads_what_a_cold_one_does(plane, api, tmp_path):
    def outcome(cold):
        plane.mark()
        run = playbooks.run("remediate", tmp_path, "--check", cold=cold, remediation_kubeconfig=plane.kubeconfig)
        return run.code, run.output, run.cluster["findings"], sorted(plane.requests())

    faults.acm_hub(api)
    cold = outcome(cold=True)
    assert [finding["rule"] for finding in cold[2]] == ["cluster_role"]
    # Twice, since the second fork must inherit nothing from the first.
    assert [outcome(cold=False), outcome(cold=False)] == [cold, cold]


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
