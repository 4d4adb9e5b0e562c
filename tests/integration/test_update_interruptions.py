"""A Control Plane Only update and the resuming of its pool, killed just after each write. Only `make soak` runs it."""

import os
import tempfile
import time
from pathlib import Path

import pytest

from lab import faults, playbooks
from lab.fault_proxy import FaultProxy, hang_up, is_write
from lab.processes import descendants, is_alive, wait_for
from lab.updating.cluster import EVEN, ODD, UpdatingCluster

pytestmark = [pytest.mark.by_ansible, pytest.mark.skipif(not os.environ.get("LAB_SOAK"), reason="make soak runs it")]
PLAYBOOK = "upgrade_control_plane"
SHARES = 3
SETTINGS = {
    "remediation_route": f"{ODD},{EVEN}",
    "remediation_control_plane_only": "true",
    "remediation_resume_pools": "worker",
    "remediation_approve": "pdb_blocks_drain:shop/db,machine_health_check:*",
    "remediation_backup_taken": "every_hop",
    "remediation_upgrade_timeout": "120",
}


def killed_after(number, proxy, directory):
    """False if the run ended with fewer writes."""
    family = []

    def fault(method, path, forward):
        if not is_write(method, path) or len(proxy.writes) != number:
            return None
        forward()
        family.extend(descendants(run.pid))
        run.kill()
        time.sleep(0.5)
        return hang_up()

    proxy.inject(fault)
    with playbooks.start(PLAYBOOK, directory, remediation_kubeconfig=proxy.kubeconfig, **SETTINGS) as run:
        run.wait(300)
    wait_for(lambda: not any(map(is_alive, family)), "its worker and its proxy to end")
    assert family or run.returncode == 0
    return bool(family)


@pytest.mark.parametrize("first", range(1, SHARES + 1))
def test_the_same_command_from_another_machine_carries_on(first, untouched_plane, tmp_path, record_property):
    plane = untouched_plane("4.21")
    cluster, proxy = UpdatingCluster(plane), plane.own(FaultProxy(plane, tmp_path / "kubeconfig"))
    number = first
    while originals := cluster.build().originals():
        if not killed_after(number, proxy, Path(tempfile.mkdtemp(dir=tmp_path))):
            break
        print(f"Killed after write {number}, {proxy.writes[-1]}")
        proxy.inject(None)
        elsewhere = Path(tempfile.mkdtemp(dir=tmp_path))
        run = playbooks.run(PLAYBOOK, elsewhere, remediation_kubeconfig=proxy.kubeconfig, **SETTINGS)
        assert run.code == 0, run.output
        assert cluster.history[:2] == [(EVEN, "Completed"), (ODD, "Completed")]
        assert cluster.machines.reboots == ["master-1", "master-1", "worker-1", "worker-2"]
        assert (cluster.originals(), cluster.paused, cluster.machines.refused) == (originals, set(), set())
        assert (run.cluster["unrestored"], len(faults.records(plane.api))) == ([], 1), "only the channel's is left"
        number += SHARES
    assert number > 16
    record_property("update interruption points", (number - first) // SHARES)
