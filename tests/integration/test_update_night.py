"""The night of an update: the user's hooks, the maintenance window, and an application that does not come back."""

import json
import time
from email.utils import formatdate

import pytest

from lab import binaries, faults, playbooks
from lab.driving import DONE, LEASE, RELEASE, cluster, in_order, plane, running, stored_writes, update
from lab.fake_ssh import FakeSsh
from lab.fault_proxy import FaultProxy
from lab.updating.cluster import PATCH, START
from lab.updating.controller import stamp

__all__ = ["RELEASE", "cluster", "plane", "running", "update"]
pytestmark = pytest.mark.in_process
BUDGET = "pdb_blocks_drain:shop/db"
EVENTS = "before_update before_hop after_hop before_pool after_pool on_stall on_failure always"
HOOK = """
- name: Keep the event, and fail if the test says so
  ansible.builtin.raw: >-
    cd DIRECTORY && printf '%s\\n' {{ remediation_event | to_json | quote }} >> events &&
    test ! -e fail-{{ remediation_event.name }}
  delegate_to: localhost
"""


class Hooks:
    def __init__(self, directory):
        self._directory, self._log = directory, directory / "events"
        (directory / "hook.yml").write_text(HOOK.replace("DIRECTORY", str(directory)))
        self.settings = {"remediation_hooks": dict.fromkeys(EVENTS.split(), "hook.yml")}

    def fail(self, *events):
        for event in EVENTS.split():
            path = self._directory / f"fail-{event}"
            path.touch() if event in events else path.unlink(missing_ok=True)

    def told(self):
        """Since the last call."""
        lines = self._log.read_text().splitlines() if self._log.exists() else []
        self._log.unlink(missing_ok=True)
        return {event["name"]: event for event in map(json.loads, lines)}


@pytest.fixture
def hooks(tmp_path):
    return Hooks(tmp_path)


def test_hooks_are_listed_checked_and_run_and_a_failed_one_is_owed_by_the_next_run(cluster, update, plane, hooks):
    settings = {**hooks.settings, "remediation_control_plane_only": "true", "remediation_approve": BUDGET}
    settings |= {"remediation_resume_pools": "worker", "remediation_soak": "1"}
    run = update("--check", **settings)
    assert (run.code, hooks.told(), stored_writes(plane)) == (0, {}, [])
    assert in_order(run, "before_update", "before_hop", "Pause", "Wait for 1 second", "after_hop", "before_pool")
    assert in_order(run, "before_pool", "minAvailable to 0", "Unpause", "2 nodes of worker", "after_pool", "on_stall")

    hooks.fail("after_hop", "on_failure")
    run = update(**settings)
    told = hooks.told()
    assert list(told) == ["before_update", "before_hop", "after_hop", "on_failure", "always"]
    assert (run.code, cluster.machines.reboots, len(run.cluster["errors"])) == (2, ["master-1"], 1)
    assert (told["after_hop"]["from"], told["after_hop"]["to"], told["after_hop"]["cluster"]) == (START, PATCH, "lab")
    assert told["on_failure"]["message"].startswith("The hook after_hop has failed")

    hooks.fail("always")
    run = update(**settings)
    told = hooks.told()
    assert list(told) == ["after_hop", "before_update", "before_pool", "after_pool", "always"]
    assert (run.code, told["after_pool"]["pool"], faults.records(plane.api)) == (0, "worker", [])


def test_a_window_that_has_passed_or_is_too_short_or_a_broken_hook_writes_nothing(
    cluster, update, plane, hooks, tmp_path
):
    (tmp_path / "broken.yml").write_text("- block:\n  - debgu: {msg: x}")
    run = update(remediation_hooks={"after_hop": "broken.yml"})
    assert (run.code, "debgu" in run.cluster["errors"][0], stored_writes(plane)) == (2, True, [])
    run = update(remediation_window_end=stamp(time.time() - 60), **hooks.settings)
    assert (run.code, "which has passed" in run.cluster["errors"][0]) == (2, True)
    assert list(hooks.told()) == ["on_failure", "always"]
    run = update(remediation_window_end=stamp(time.time() + 3000))
    assert (run.code, "needs about 70 minutes" in run.cluster["errors"][0], stored_writes(plane)) == (2, True, [])
    assert run.cluster["next"][0]["text"].startswith("The maintenance window is too short")


def test_the_end_of_the_window_pauses_the_workers_and_the_next_night_carries_on(
    cluster, update, plane, tmp_path, hooks
):
    originals, proxy = cluster.originals(), plane.own(FaultProxy(plane, tmp_path / "kubeconfig"))
    budget = "/apis/policy/v1/namespaces/shop/poddisruptionbudgets/db"
    cluster.api.patch(budget, {"spec": {"minAvailable": 0}})

    def let_the_night_pass(moment):
        """While the first worker's drain is held, which takes a rescue."""
        if moment.is_updating and moment.relaxed and not moment.cordoned:
            cluster.api.patch(budget, {"spec": {"minAvailable": 1}})
        if "worker-1" in moment.cordoned:
            cluster.on_moment = lambda _: None
            proxy.inject(lambda *request: (*request[-1](), {"Date": formatdate(time.time() + 7200, usegmt=True)}))

    cluster.on_moment, cluster.delays.reboot = let_the_night_pass, 3
    settings = {"remediation_approve": BUDGET, "remediation_upgrade_timeout": "100"}
    settings["remediation_hooks"] = {"on_stall": "hook.yml"}
    run = update(remediation_kubeconfig=proxy.kubeconfig, remediation_window_end=stamp(time.time() + 7000), **settings)
    assert (run.code, "This is left: 1 node of the pool worker" in run.cluster["errors"][0]) == (2, True)
    assert (cluster.history[0], sorted(cluster.machines.reboots)) == ((PATCH, DONE), ["master-1", "worker-1"])
    assert (cluster.paused, cluster.originals()) == ({"worker"}, originals)
    assert "shop/db" in hooks.told()["on_stall"]["message"]
    assert ("STOPPED AT THE END OF THE WINDOW" in run.output, "Correct the error" in run.output) == (True, False)
    assert "upgrade_control_plane" in run.cluster["next"][0]["command"]

    run = update(remediation_window_end=stamp(time.time() + 7000), **settings)
    assert (run.code, len(cluster.machines.reboots), cluster.paused) == (0, 3, set())
    assert (cluster.originals(), faults.records(plane.api)) == (originals, [])


def test_the_oldest_ansible_keeps_the_lease_through_a_hook_with_oc_on_another_host(cluster, update, plane, tmp_path):
    renewal = "{{ remediation_event.oc + ['get', 'lease/ocp-upgrade-remediation', '-n', 'kube-system', '-o', 'yaml'] }}"
    read = {"ansible.builtin.command": {"argv": renewal}, "delegate_to": "localhost"}
    renewed = {**read, "register": "later", "until": "later.stdout != first.stdout", "retries": 20, "delay": 1}
    (tmp_path / "hook.yml").write_text(json.dumps([{**read, "register": "first"}, renewed, {"fail": {"msg": "Seen."}}]))
    run = update(
        ansible=playbooks.ROOT / ".venv" / "ansible-oldest" / "bin",
        hosts={"clusters": {"bastion": FakeSsh(tmp_path).variables}},
        remediation_oc=binaries.oc(),
        remediation_only="pdb_blocks_drain",
        remediation_hooks={"before_hop": "hook.yml"},
    )
    assert (run.code, run.cluster["errors"]) == (2, ["The hook before_hop has failed: Seen."])
    assert (cluster.history, faults.records(plane.api), plane.api.find(LEASE)) == ([(START, DONE)], [], None)
