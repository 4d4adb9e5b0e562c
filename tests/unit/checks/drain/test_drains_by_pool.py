"""A fault that holds drains blocks only the step that drains its pool."""

import pytest

from lab.cases import troubles
from lab.cases.objects import MACHINE, item
from lab.cases.rehearsal import budget_for, cluster, pod, pods, workers
from lab.cases.workloads import machine
from lab.rollout.layout import Node, Pool
from lab.schedules import report_of
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.course import CONTROL_PLANE_ONLY, Course
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.waivers import WAIVERS
from plugins.plugin_utils.verdict.root_causes import by_root_cause

NEXT, SAME = ["4.16.9", "4.17"], ["4.16.9", "4.16.9"]
NODES = [Node("master-1", "master"), *workers(2), Node("canary-1", "canary")]


def scene(*hosts, paused=(), draining=""):
    """A strict budget for one pod on each of the hosts. `draining` is the node whose drain has hung for two hours."""
    own = [pod(f"shop/on-{host}", host, f"on-{host}") for host in hosts]
    pools = [Pool(name, is_paused=name in paused) for name in ("master", "worker", "canary")]
    objects = cluster(NODES, own[:1], own[1:], pools)
    objects["poddisruptionbudgets"] = [budget_for([one], minAvailable=1) for one in own]
    for node in (node for node in objects["api_nodes"] if node["metadata"]["name"] == draining):
        noted = {"desiredConfig": "new", "state": "Working", "desiredDrain": "drain-new", "lastAppliedDrain": "old"}
        node["metadata"]["annotations"] |= {f"{MACHINE}/{key}": value for key, value in noted.items()}
        cordon = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule", "timeAdded": troubles.ago(120)}
        node["spec"] = {"unschedulable": True, "taints": [cordon]}
        (pool,) = (pool for pool in objects["machineconfigpools"] if draining.startswith(pool["metadata"]["name"]))
        pool["spec"]["configuration"], pool["status"]["updatedMachineCount"] = {"name": "new"}, 0
    history = [{"state": "Completed", "version": "4.16.9"}]
    return objects | {"clusterversions": [item("version", status={"history": history})]}


STEPS = {
    "every pool drains": (NEXT, {}, {}, True),
    "its pool is paused": (NEXT, {}, {"paused": ["worker"]}, False),
    "another pool is paused": (NEXT, {}, {"paused": ["canary"]}, True),
    "control plane only": (NEXT, {CONTROL_PLANE_ONLY: True}, {}, False),
    "its pool is finished": (SAME, {}, {"draining": "canary-1"}, False),
    "its pool is finished, and another hop follows": (NEXT, {}, {"draining": "canary-1"}, True),
    "its pool is about to resume": (SAME, Course(about_to_drain=["worker"]).as_option(), {"paused": ["worker"]}, True),
    "its pool was paused in mid-drain": (SAME, {}, {"paused": ["worker"], "draining": "worker-1"}, True),
}


@pytest.mark.parametrize(("versions", "options", "state", "blocks"), STEPS.values(), ids=STEPS)
def test_a_budget_blocks_and_is_relaxed_only_if_its_pool_drains(ask, versions, options, state, blocks):
    options = options | {"remediation_approve": ["*"]}
    (found,) = ask("pdb_blocks_drain", versions, options, **scene("worker-1", **state))["findings"]
    assert (found["pools"], found["blocking"], bool(found["changes"])) == (["worker"], blocks, blocks)
    assert (found["status"], found["proposed"], bool(found["cautions"])) == ("open", [], blocks)


def test_one_pod_on_a_pool_that_drains_is_enough(ask):
    objects = scene("worker-1", "master-1")
    objects["poddisruptionbudgets"] = [budget_for(objects["pods"], maxUnavailable=0)]
    objects["pods"][1]["metadata"]["labels"] = objects["pods"][0]["metadata"]["labels"]
    (found,) = ask("pdb_blocks_drain", NEXT, {CONTROL_PLANE_ONLY: True}, **objects)["findings"]
    assert (found["pools"], found["blocking"]) == (["master", "worker"], True)


def test_a_stall_of_the_workers_does_not_block_the_control_plane(ask):
    full = pods("1122", cpu="3")
    objects = scene("worker-1") | cluster(workers(2), full)
    found = [ask("drain_stalls", NEXT, {CONTROL_PLANE_ONLY: only}, **objects)["findings"] for only in (False, True)]
    assert [(f["pools"], f["blocking"], bool(f["proposed"])) for (f,) in found] == [
        (["worker"], True, True),
        (["worker"], False, False),
    ]


def test_the_budget_that_holds_the_drain_names_its_node_and_pod(ask):
    idle, holding = ask("pdb_blocks_drain", NEXT, **scene("worker-1", "canary-1", draining="canary-1"))["findings"]
    assert (idle["held_nodes"], holding["held_nodes"]) == ([], ["canary-1"])
    assert holding["evidence"][0] == "The node canary-1 is being drained now, and waits for the pod on-canary-1."


def test_the_report_lists_that_budget_first(snapshot_for):
    objects = scene("worker-1", "canary-1", draining="canary-1")
    snapshot = snapshot_for(["pdb_blocks_drain"], NEXT, nodes=objects.pop("api_nodes"), **objects)
    (reported,) = report_of(None, decision(RULES["pdb_blocks_drain"], snapshot)).clusters
    assert [finding.object for finding in reported.findings] == ["shop/on-canary-1", "shop/on-worker-1"]


@pytest.mark.parametrize("rule", ["pod_terminating", "vm_blocks_drain"])
@pytest.mark.parametrize(("paused", "blocks"), [([], True), (["worker"], False)])
def test_the_other_faults_that_hold_a_node_go_by_its_pool_too(ask, rule, paused, blocks):
    objects = scene("worker-1", paused=paused) | machine()
    objects["virtualmachineinstances"][0]["status"]["nodeName"] = "worker-1"
    objects["pods"][0]["metadata"]["deletionTimestamp"] = troubles.ago(60)
    (found,) = ask(rule, NEXT, **objects)["findings"]
    assert (found["pools"], found["blocking"]) == (["worker"], blocks)


def test_a_waived_budget_that_holds_a_drain_is_still_the_one_that_is_blamed(snapshot_for):
    objects, rules = scene("worker-1", "canary-1", draining="canary-1"), ["pdb_blocks_drain", "update_stuck"]
    waiver = {"rule": rules[0], "object": "shop/on-canary-1", "reason": "Known", "expiry": "2999-01-01"}
    options = {WAIVERS: [{**waiver, "owner": None, "expired": False}]}
    snapshot = snapshot_for(rules, NEXT, options, nodes=objects.pop("api_nodes"), **objects)
    found = {
        f.object: f for f in by_root_cause([f for rule in rules for f in decision(RULES[rule], snapshot).findings])
    }
    assert (found["shop/on-canary-1"].status, found["shop/on-canary-1"].held_nodes) == ("waived", ("canary-1",))
    for words in ("node canary-1", "pod on-canary-1", "PodDisruptionBudget shop/on-canary-1", "waived"):
        assert words in found["canary"].summary
    assert "canary" not in str(found["shop/on-worker-1"].evidence)
