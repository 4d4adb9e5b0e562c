"""Each fix, interrupted at the writes that a clean run of it makes. `make soak` tries them all, and CI a sample."""

import functools
import os
import random
import tempfile
import time
from itertools import product
from pathlib import Path

import pytest

from lab import faults, fixes, in_process, playbooks, seeds
from lab.fault_proxy import FaultProxy, hang_up, is_write, status
from lab.processes import descendants, is_alive, wait_for

IS_SOAK = bool(os.environ.get("LAB_SOAK"))
SEED = seeds.current()
SAMPLED_FIXES = 2
WAYS = ("fails", "loses its reply", "is killed")


class Trial:
    def __init__(self, fix, plane, directory):
        self.fix, self.plane, self.directory = fix, plane, directory
        self.proxy = plane.own(FaultProxy(plane, directory / "kubeconfig"))
        self.variables = {
            "remediation_kubeconfig": self.proxy.kubeconfig,
            "remediation_only": fix.rule,
            "remediation_approve": fix.approve,
            "remediation_restore_now": "true",
            "remediation_request_timeout": "5",
            "daemonset_pods_timeout": "30",
            **fix.variables(plane),
        } | ({"remediation_target_version": fix.target} if fix.target else {})

    def another_machine(self):
        return Path(tempfile.mkdtemp(dir=self.directory))

    def plant(self):
        faults.forget_records(self.plane.api)
        self.fix.plant(self.plane)
        self.original = fixes.state(self.plane.api, self.fix.touched)

    def finish(self, playbook, by_ansible=True):
        """Returns its writes, but for any that met a conflict and were sent again."""
        self.proxy.inject(None)
        runner = playbooks.run if by_ansible else functools.partial(in_process.run, self.plane)
        run = runner(playbook, self.another_machine(), **self.variables)
        is_blocked = self.fix.stays_open and playbook == "remediate"
        assert (run.code, run.cluster["errors"]) == (2 if is_blocked else 0, []), run.output
        if playbook == "remediate":
            assert self.fix.is_cured(self.plane)
        else:
            assert (fixes.state(self.plane.api, self.fix.touched), faults.records(self.plane.api)) == (
                self.original,
                [],
            )
        return self.proxy.landed

    def interrupt(self, playbook, number, way):
        family = []

        def fault(method, path, forward):
            if not is_write(method, path) or len(self.proxy.writes) < number:
                return None
            if way == "fails":
                return status(500)  # As do all that follow, or a retry would make it no interruption.
            if len(self.proxy.writes) > number:
                return None
            forward()
            if way == "is killed":
                family.extend(descendants(run.pid))
                run.kill()
                time.sleep(0.5)
            return hang_up()

        self.proxy.inject(fault)
        with playbooks.start(playbook, self.another_machine(), **self.variables) as run:
            run.wait(300)
        assert len(self.proxy.writes) >= number, "the run did not get as far"
        if way == "is killed":
            wait_for(lambda: not any(map(is_alive, family)), "its worker and its proxy to end")
            assert len(self.proxy.writes) == number


def case(name):
    return pytest.param(name, marks=[pytest.mark.older_release] if fixes.FIXES[name].release != "4.21" else [])


NAMES = fixes.FIXES if IS_SOAK else random.Random(SEED).sample(sorted(fixes.FIXES), SAMPLED_FIXES)


@pytest.mark.by_ansible
@pytest.mark.parametrize("name", [case(name) for name in NAMES])
def test_a_new_run_converges_and_restore_gives_back_the_originals(name, untouched_plane, tmp_path, record_property):
    fix = fixes.FIXES[name]
    plane = untouched_plane(fix.release)
    fix.start(plane)
    trial = Trial(fix, plane, tmp_path)
    trial.plant()
    writes = [("remediate", *write) for write in enumerate(trial.finish("remediate"), 1)]
    original, remediated = trial.original, plane.storage.read()
    writes += [("restore", *write) for write in enumerate(trial.finish("restore"), 1)]
    points = list(product(writes, WAYS))
    points = points if IS_SOAK else [random.Random(SEED + name).choice(points)]
    for (playbook, number, write), way in points:
        print(f"LAB_SEED={SEED}: {playbook}, write {number}, {write}, {way}")
        if playbook == "remediate":
            trial.plant()
        else:
            plane.storage.restore(remediated)
            trial.original = original
        trial.interrupt(playbook, number, way)
        # The run that comes upon what a kill has left is Ansible's. The others only have to show the cluster's state.
        trial.finish(playbook, by_ansible=way == "is killed")
        if playbook == "remediate":
            trial.finish("restore", by_ansible=False)
    record_property("interruption points", len(points))
