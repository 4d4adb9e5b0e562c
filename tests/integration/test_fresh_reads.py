"""A grant is fixed only if a read after it shows so. That its evidence has gone shows nothing."""

import pytest

from lab import faults, fixes, operators
from lab.control_plane import RBAC
from lab.fault_proxy import FaultProxy, status
from lab.standins import kubelet_logs

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
FIX = fixes.FIXES["added_role"]
ADDED = f"{RBAC}/clusterroles/ocp-upgrade:serviceaccount:backup:agent"


@pytest.fixture
def grant(plane, api, play, tmp_path):
    """Runs remediate. `afterwards` sees each request of the reads that follow the grant."""
    FIX.start(plane)
    FIX.plant(plane)
    proxy = FaultProxy(plane, tmp_path / "through-the-proxy")

    def run(afterwards):
        rereads = []

        def fault(_method, path, _forward):
            # Every snapshot starts with the undo records.
            if rereads or ("configmaps?" in path and any("clusterrolebindings" in write for write in proxy.landed)):
                rereads.append(path)
                return afterwards(path)
            return None

        proxy.inject(fault)
        variables = {"remediation_only": FIX.rule, "remediation_approve": FIX.approve}
        return play("remediate", remediation_kubeconfig=proxy.kubeconfig, **variables)

    yield run
    proxy.stop()
    api.delete(f"/api/v1/nodes/{kubelet_logs.NODE}")


@pytest.mark.parametrize("source", ["/log?", "/pods?"])
def test_evidence_that_can_no_longer_be_read(grant, source):
    run = grant(lambda path: status(403) if source in path else None)
    assert run.statuses("cluster_role")["backup/agent"] == "unknown"


@pytest.mark.parametrize(("is_taken_away", "expected"), [(True, "open"), (False, "fixed")])
def test_evidence_that_has_gone(plane, api, grant, is_taken_away, expected):
    def meanwhile(_path):
        faults.remove_pods(api)
        if is_taken_away:
            api.patch(ADDED, {"rules": []})

    assert grant(meanwhile).statuses("cluster_role") == {"backup/agent": expected}
    assert bool(operators.refusal(plane, operators.AGENT, "/api/v1/persistentvolumes")) == is_taken_away
