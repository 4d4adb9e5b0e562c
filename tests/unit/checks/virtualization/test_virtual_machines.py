"""Virtual machines in the way of a drain or of a Control Plane Only update."""

import pytest

from lab.cases import configuration
from lab.cases import configuration as objects
from lab.cases.objects import ADVICE, MACHINE, STALL, node, pool, version
from lab.cases.workloads import machine
from plugins.plugin_utils.base.errors import ApiError


@pytest.mark.parametrize(
    ("versions", "channel", "expected"),
    [
        (["4.18.9", "4.20"], "stable-4.18", ["4.20"]),
        (["4.18.9", "4.19"], "eus-4.20", ["4.20"]),
        (["4.18.9", "4.19"], "stable-4.19", []),
        (["4.18.9", "4.18.20"], "eus-4.20", []),
        (["4.17.9", "4.19"], "stable-4.19", []),
    ],
)
def test_workload_updates_matter_only_to_a_control_plane_only_update(ask, versions, channel, expected):
    cluster = objects.virtualization("Evict") | pool("worker", paused=True) | version(spec={"channel": channel})
    found = ask("vm_workload_updates", versions, **cluster)["findings"]
    assert [one["proposed"][0]["details"]["until_upgraded"]["before_pools"] for one in found] == expected


def test_a_machine_stays_a_blocker_until_it_is_restarted(one):
    found = one("vm_blocks_drain", machine() | objects.definition(evictionStrategy="LiveMigrateIfPossible"))
    assert (found["blocking"], found["proposed"]) == (True, [])
    assert found["remedy"].endswith("virtctl restart a -n vms")


def test_a_machine_is_a_blocker_even_if_its_definition_cannot_be_read(one):
    found = one("vm_blocks_drain", machine() | {"virtualmachines": ApiError(403, "no")})
    assert (found["status"], found["proposed"]) == ("open", [])


@pytest.mark.parametrize(("release", "strategy"), [("4.13", "None"), ("4.14", "LiveMigrateIfPossible")])
def test_a_machine_is_approved_by_name_and_gets_a_strategy_that_its_release_has(one, release, strategy):
    found = one("vm_blocks_drain", machine() | objects.definition(), [f"{release}.9", "4.15"], approve=["*"])
    assert (found["changes"], list(found["proposed"][0]["after"].values())) == ([], [strategy])


@pytest.mark.parametrize(("release", "after"), [("4.10", []), ("4.11", ["None"]), ("4.14", ["LiveMigrateIfPossible"])])
def test_a_virtual_machine_gets_only_a_strategy_that_its_release_knows(one, release, after):
    objects = machine() | configuration.definition(evictionStrategy="LiveMigrate")
    (change,) = one("vm_blocks_drain", objects, [f"{release}.9", "4.16"])["proposed"]
    assert (list(change["before"].values()), list(change["after"].values())) == (["LiveMigrate"], after)


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        (machine(), STALL),
        (machine(strategy="None"), "clear"),
        (machine(strategy=None), "clear"),
        (machine(strategy="LiveMigrateIfPossible"), "clear"),
        (machine(strategy="External"), ADVICE),
        (machine(strategy="External", migratable=True), ADVICE),
        (machine(phase="Succeeded"), "clear"),
        (machine() | node(annotations={f"{MACHINE}/controlPlaneTopology": "SingleReplica"}), "clear"),
    ],
)
def test_a_virtual_machine_is_judged_by_its_strategy_without_any_budget(drain_outcome, objects, expected):
    assert drain_outcome(objects, "vm_blocks_drain") == expected
