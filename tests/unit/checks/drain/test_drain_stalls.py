"""The rehearsal's verdicts and words. tests/integration/test_rehearsal.py holds them against real drains."""

import random
from dataclasses import replace

import pytest

from lab.cases.objects import PATH, item
from lab.cases.rehearsal import budget_for, cluster, pinned, pods, requests, workers
from lab.rollout.drawing import DEDICATED, REQUIRED
from lab.rollout.layout import CONFIG, HOST, ZONE, Node, Pool, node_terms
from lab.schedules import schedule_of, snapshot_of
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.checks.drain.rehearsal.plays import always_fit, outcome
from plugins.plugin_utils.checks.drain.rehearsal.stage import stage_of
from plugins.plugin_utils.checks.drain.rehearsal.verdicts import verdicts

RULE = "drain_stalls"
SELF = {"labelSelector": {"matchLabels": {"app": "api"}}, "topologyKey": HOST}
APART = {"affinity": {"podAntiAffinity": {REQUIRED: [SELF]}}}
SPREAD = {**SELF, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
PORT = {"ports": [{"containerPort": 80, "hostPort": 80}]}
AUTOSCALER = {"clusterautoscalers": [item("default")]}


def too_big(**keywords):
    return cluster(workers(2), pods("1122", cpu="3", **keywords))


def with_volumes(*nodes):
    own = pods("11", owner="StatefulSet")
    volumes = []
    for number, (pod, node) in enumerate(zip(own, nodes, strict=True)):
        pod["spec"]["volumes"] = [{"name": "data", "persistentVolumeClaim": {"claimName": f"data-{number}"}}]
        spec = {"claimRef": {"namespace": "shop", "name": f"data-{number}"}}
        volumes.append(item(f"pv-{number}", spec=spec | {"nodeAffinity": {"required": node_terms(HOST, "In", node)}}))
    return cluster(workers(2), own) | {"persistentvolumes": volumes}


def in_project(selector):
    return {"namespaces": [item("shop", metadata={"annotations": {"openshift.io/node-selector": selector}})]}


def everything(finding):
    return " ".join((finding["summary"], *finding["evidence"], finding["remedy"]))


STALLS = {
    "room": (too_big(), "1 Insufficient cpu", "Free 1 CPU on worker-2"),
    "init container": (
        cluster(workers(2), pods("1122", initContainers=[{"name": "load", **requests(memory="12Gi")}])),
        "1 Insufficient memory",
        "Free 4Gi of memory on worker-2",
    ),
    "selector": (
        cluster(workers(2), pinned()),
        "didn't match Pod's node affinity/selector",
        "Loosen the pod's node selector kubernetes.io/hostname=worker-1",
    ),
    "project selector": (
        cluster(workers(2), pods("11")) | in_project(f"{HOST}=worker-1"),
        "didn't match Pod's node affinity/selector",
        "Loosen the project's node selector",
    ),
    "taint": (
        cluster([Node("worker-1"), Node("worker-2", born=2, taints=[DEDICATED])], pods("11")),
        "untolerated taint",
        "Let the pod tolerate the taints of worker-2",
    ),
    "spread": (
        cluster(workers(2), pods("1122", topologySpreadConstraints=[SPREAD])),
        "didn't match pod topology spread constraints",
        "Loosen the pod's topology spread constraint",
    ),
    "volume": (with_volumes(["worker-1"], ["worker-1"]), "PersistentVolume's node affinity", "shop/data-"),
    "bare pods": (cluster(workers(2), pods("12", owner=""), minAvailable=1), "no controller", "under a controller"),
}
GO_THROUGH = {
    "a spare node": cluster(workers(3), pods("1122", cpu="3")),
    "the budget lets both go": cluster(workers(2), pinned(), maxUnavailable=2),
    "the node comes back": cluster(workers(2), pods("12", **APART)),
    "one host port on each node": cluster(workers(2), pods("12", container=PORT)),
    "spread that honours taints": cluster(
        workers(2), pods("1122", topologySpreadConstraints=[SPREAD | {"nodeTaintsPolicy": "Honor"}])
    ),
    "a volume that both nodes reach": with_volumes(["worker-1", "worker-2"], ["worker-1", "worker-2"]),
    "a paused pool": cluster(workers(2), pinned(), pools=[Pool(is_paused=True)]),
    "an empty project selector": cluster(workers(2), pods("11")) | in_project(""),
    "an autoscaler that cannot be read": cluster(workers(2), pods("12")) | {"clusterautoscalers": ApiError(403, "no")},
}
DOUBTS = {
    "autoscaler": (too_big() | AUTOSCALER, "autoscaler may add a node"),
    "scheduler": (too_big(schedulerName="volcano"), "the scheduler volcano"),
    "operator": (too_big(owner="Cluster"), "in a way of its own"),
    "claims": (too_big(resourceClaims=[{"name": "gpu"}]), "resource claims"),
    "cordon": (too_big(tolerations=[{"operator": "Exists"}]), "can start on a cordoned node"),
    "preemption": (
        cluster(workers(2), pods("11", cpu="3", priority=100), pods("22", "batch", cpu="3")),
        "may preempt pods of a lower priority",
    ),
}


@pytest.mark.parametrize(("objects", "why", "cure"), STALLS.values(), ids=STALLS)
def test_a_stall_blocks_and_names_the_node_the_budget_the_reason_and_the_cure(one, objects, why, cure):
    finding = one(RULE, objects)
    assert (finding["object"], finding["blocking"]) == ("shop/api", True)
    assert "The drain of worker-" in finding["summary"]
    assert why in everything(finding)
    assert cure in finding["remedy"]
    assert "their workload is then down" in finding["cautions"][0]


@pytest.mark.parametrize("objects", GO_THROUGH.values(), ids=GO_THROUGH)
def test_a_near_miss_is_clear(ask, objects):
    assert ask(RULE, PATH, **objects)["state"] == "clear"


@pytest.mark.parametrize(("objects", "why"), DOUBTS.values(), ids=DOUBTS)
def test_what_is_not_modelled_makes_it_advice_and_its_fix_needs_the_name(one, objects, why):
    finding = one(RULE, objects, approve=["*"])
    assert (finding["effect"], finding["changes"]) == ("advice", [])
    assert why in finding["summary"]


def test_an_autoscaler_cannot_help_a_pinned_pod(one):
    assert one(RULE, cluster(workers(2), pinned()) | AUTOSCALER)["blocking"]


def test_an_autoscaler_that_cannot_be_read_leaves_it_unknown(one):
    assert one(RULE, too_big() | {"clusterautoscalers": ApiError(403, "no")})["status"] == "unknown"


def test_two_nodes_at_once_stall_where_one_at_a_time_would_not(ask, one):
    assert ask(RULE, PATH, **cluster(workers(2), pods("1122")))["state"] == "clear"
    finding = one(RULE, cluster(workers(2), pods("1122"), pools=[Pool(max_unavailable=2)]))
    assert finding["blocking"]
    assert "Lower maxUnavailable of the pool worker, which is 2." in finding["remedy"]


def test_a_budget_of_the_platform_is_never_relaxed(one):
    finding = one(RULE, cluster(workers(2), pinned(namespace="openshift-ingress")), approve=["*"])
    assert (finding["blocking"], finding["changes"], finding["proposed"]) == (True, [], [])


def test_a_drain_that_is_stuck_is_explained_once_and_nobody_is_told_to_repair_pods(diagnose):
    objects = cluster(workers(2), pods("1022", cpu="3"))
    node = objects["api_nodes"][0]
    node["spec"]["unschedulable"] = True
    node["metadata"]["annotations"] |= {CONFIG + "desiredConfig": "rendered-new", CONFIG + "state": "Working"}
    (found,) = [finding for finding in diagnose(PATH, **objects) if finding.object == "shop/api"]
    assert (found.rule, found.blocking) == (RULE, True)
    assert "The drain of worker-1 cannot finish" in found.summary
    assert "The scheduler says: 0/2 nodes are available: 1 Insufficient cpu." in " ".join(found.evidence)
    assert "Repair the unhealthy pods" not in " ".join((found.remedy, *found.evidence))


def listed(objects):
    return {**objects, "nodes": objects["api_nodes"]}


@pytest.mark.parametrize(
    ("objects", "largest"),
    [
        (cluster(workers(6), pods("123456", cpu="3"), maxUnavailable=6), 3),
        (cluster(workers(6), pods("12", **APART)), 4),
        (cluster(workers(6), pinned()), 0),
        (cluster(workers(6), pods("12")), 5),
    ],
)
def test_the_schedule_has_the_largest_max_unavailable_that_rehearses_clean(objects, largest):
    (pool,) = schedule_of(listed(objects), rules=[RULE]).pools
    assert pool.largest_clean == largest
    assert {limit.max_unavailable <= largest for limit in pool.larger} == ({True} if largest else set())


def drawn(seed):
    chance = random.Random(seed)
    nodes = [replace(node, zone=chance.choice("ab")) for node in workers(chance.randint(2, 4))]
    traits = [{}, APART, {"topologySpreadConstraints": [SPREAD]}, {"nodeSelector": {ZONE: nodes[0].zone}}]

    def some(app):
        homes = "".join(str(chance.randint(1, len(nodes))) for _ in range(chance.randint(2, 4)))
        return pods(homes, app, cpu=chance.choice("123"), **chance.choice(traits))

    objects = cluster(nodes, some("api"), others := some("db"), [Pool(max_unavailable=chance.choice([1, 1, 2]))])
    objects["poddisruptionbudgets"].append(budget_for(others))
    return listed(objects)


def test_no_play_gets_through_where_a_stall_is_called_certain():
    stages = [stage_of(snapshot_of(drawn(seed), PATH, [RULE])) for seed in range(25)]
    certain = [stage for stage in stages if any(verdict.is_certain for verdict in verdicts(stage))]
    assert 5 <= len(certain) < len(stages)
    assert all(outcome(stage, seed).stalls for stage in certain for seed in range(1000, 1100))


def test_no_pod_waits_in_any_play_of_a_cluster_that_is_not_played():
    def roomier(seed):
        objects = drawn(seed)
        more = [Node(f"spare-{n}", zone="ab"[n % 2], cpus=4 + 4 * (n % 2)).body() for n in range(seed % 12)]
        return stage_of(snapshot_of(objects | {"nodes": objects["nodes"] + more}, PATH, [RULE]))

    spared = [stage for stage in map(roomier, range(72)) if always_fit(stage, stage.cohorts)]
    assert 10 <= len(spared) < 60
    assert all(outcome(stage, seed) == ([], set()) for stage in spared for seed in range(20))
