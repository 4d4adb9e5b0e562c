"""Ten times the fixes may cost ten times, in requests and in bytes."""

import pytest

from lab import drains, faults
from lab.fault_proxy import FaultProxy
from lab.standins import crds

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
FEW = 8


@pytest.fixture
def cost(plane, api, play, tmp_path):
    proxy = FaultProxy(plane, tmp_path / "through-the-proxy")

    def of(number):
        faults.forget_records(api)
        for index in range(number):
            crds.replace(api, crds.POOLS, f"p{index}", spec={"paused": True}, status={"machineCount": 1})
        costs = []
        for playbook in ("remediate", "restore"):
            sizes = []

            def measure(_method, _path, forward, sizes=sizes):
                sizes.append(len((reply := forward())[2]))
                return reply

            proxy.inject(measure)
            variables = {"remediation_only": "pool_paused", "remediation_approve": "*"}
            run = play(playbook, remediation_kubeconfig=proxy.kubeconfig, **variables)
            assert (run.code, len(run.cluster["lasting"])) == (0, number if playbook == "remediate" else 0)
            costs += [len(sizes), sum(sizes)]
        return costs

    yield of
    proxy.stop()
    api.request("DELETE", crds.POOLS)
    drains.clear(api)


def test_the_cost_grows_no_faster_than_the_fixes(cost):
    assert max(many / few for few, many in zip(cost(FEW), cost(10 * FEW), strict=True)) <= 10
