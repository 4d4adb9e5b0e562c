"""What the planner, the preview and the progress line make of objects that the operators' stand-ins have written."""

from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest

from lab.cases.monitoring import alert, alerts
from lab.cases.objects import pool, version
from lab.gates import condition
from lab.rollout import layout
from lab.updating.controller import stamp
from lab.updating.memory import InMemory
from plugins.filter.rules import next_step as the_filter
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.route import route
from plugins.plugin_utils.checks.schedule.forecast import forecast, minutes_left
from plugins.plugin_utils.cluster.rollout.standing import standing
from plugins.plugin_utils.model.decisions import WeighedFinding
from plugins.plugin_utils.model.details import Patch
from plugins.plugin_utils.model.findings import Change, Finding
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.run.update import watch
from plugins.plugin_utils.update import observation, outlook
from plugins.plugin_utils.update.planner import next_step
from plugins.plugin_utils.update.state import Aim, Asked, State

START, ODD, EVEN = "4.16.9", "4.17.3", "4.18.2"
BUDGET = Patch(["/apis/policy/v1/namespaces/shop/poddisruptionbudgets"], "db", "uid", [])
CONTROL_PLANE_ONLY = {"remediation_control_plane_only": True}


@pytest.fixture
def world():
    nodes = [layout.Node(f"master-{n}", "master") for n in range(3)] + [layout.Node(f"worker-{n}") for n in range(4)]
    shape = layout.Layout(nodes, [], [layout.Pool("master"), layout.Pool("worker")])
    return InMemory(shape, [(START, ODD), (ODD, EVEN)], START, "stable-4.16")


@pytest.fixture
def look(world, canned):
    def snapshot(versions, options=None):
        plurals = ("clusterversions", "machineconfigpools", "nodes", "clusteroperators")
        api = canned(**{plural: [dict(item) for item in world.api.items(f"/api/v1/{plural}")] for plural in plurals})
        empty = Snapshot(Upgrade.from_json(versions), [], options or {}, time=stamp(world.clock.now))
        return reader.fill(empty, api, observation.READS)

    return snapshot


def answer(snapshot, asked, *findings):
    weighed = [WeighedFinding.of(RULES[rule], found, snapshot.upgrade) for rule, found in findings]
    blockers = {(found.rule, found.object) for found in weighed if found.blocking}
    verdict = observation.verdict_of(Aim(START, ODD), snapshot, RULES, weighed, blockers)
    return next_step(State(asked, observation.cluster_of(snapshot), (), verdict))


def test_a_budget_for_a_later_pool_does_not_excuse_a_blocker_of_the_same_name(look):
    asked, snapshot = Asked((ODD,), control_plane_only=True, has_backup_command=True), look([START, ODD])
    budget = Finding(object="shop/db", summary="Strict.", changes=[Change("fix", "Relax", BUDGET)], pools=("worker",))
    deployment = Finding(object="shop/db", summary="Its image is short.", effect="blocks_update")
    assert answer(snapshot, asked, ("pdb_blocks_drain", budget)).action == "pause"
    step = answer(snapshot, asked, ("pdb_blocks_drain", budget), ("short_image_names", deployment))
    assert (step.action, step.why.endswith("shop/db: Its image is short.")) == ("stop", True)


def test_a_waived_budget_that_holds_a_drain_is_named_first(look):
    snapshot, rule = look([START, ODD]), RULES["pdb_blocks_drain"]
    other = Finding(object="a/a", summary="Strict.")
    held = Finding(object="b/b", summary="Strict.", evidence=["worker-1 waits for b-0."], held_nodes=("worker-1",))
    other, held = (WeighedFinding.of(rule, found, snapshot.upgrade) for found in (other, held))
    findings = [other, replace(held, status="waived", blocking=False)]
    first, _ = observation.verdict_of(Aim(START, START), snapshot, RULES, findings, {(rule.id, "a/a")}).faults
    expected = "b/b: Strict. worker-1 waits for b-0. You have waived this finding, so it is not fixed."
    assert (first.blocks, first.text) == (True, expected)


def test_the_board_sees_the_channel_the_pause_and_the_reboots_that_will_run(look):
    options = {"remediation_route": [ODD, EVEN]}
    whole, only = (look([START, EVEN], options | more) for more in ({}, CONTROL_PLANE_ONLY))
    steps = outlook.foreseen(only, RULES, [], route.planned(only))
    hop = ["back_up", "request", "wait"]
    assert [step.action for step in steps] == ["channel", "pause", *hop, *hop, "finish"]
    assert (steps[0].text, sum(step.reboots for step in steps)) == ("Change the channel to eus-4.18.", 6)
    assert (forecast(only).reboots, forecast(only).held_pools) == (10, ["worker"])
    steps = outlook.foreseen(whole, RULES, [], route.planned(whole))
    assert (sum(step.reboots for step in steps), forecast(whole).reboots) == (14, 14)


def test_the_time_left_never_rises_in_a_hop(world, look):
    world.request(ODD)
    figures = []
    for _ in range(80):
        world.wait(30)
        if update := standing(snapshot := look([START, ODD, ODD])):
            figures.append(minutes_left(snapshot, update))
    assert (figures[0] >= 75, 0 < figures[-1] <= 5) == (True, True)
    assert [(one, following) for one, following in pairwise(figures) if following > one] == []


def test_one_pool_s_progress_does_not_put_off_the_look_at_another_s_drain(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(watch, "time", SimpleNamespace(monotonic=lambda: clock.now))
    stalls, asked = watch._Stalls(1440), {}
    for second in range(0, 305, 5):
        clock.now = second
        asked[second] = stalls.due(f"{second} nodes done", {"stuck", f"moving-{second}"}, is_failing=False)
    expected = dict.fromkeys((10, 20, 40, 80, 160), "drains") | {300: "all"}
    assert {second: depth for second, depth in asked.items() if depth} == expected


@pytest.mark.parametrize(
    ("failed", "status"),
    [
        (['"EtcdRecentBackup" failed because of "ControllerStarted"'], "unknown"),
        (['"EtcdRecentBackup" failed because of "UpgradeBackupFailed"'], "open"),
        (['"EtcdRecentBackup" failed because of "X"', '"ClusterVersionUpgradeable" failed because of "Y"'], "open"),
    ],
)
def test_the_refusal_that_starts_the_cluster_s_own_backup_passes(ask, failed, status):
    message = 'Preconditions failed for payload loaded version="4.15.50" image="": Precondition '
    refusal = condition("ReleaseAccepted", False, "PreconditionChecks", message + "\n* Precondition ".join(failed))
    objects = version(refusal, spec={"desiredUpdate": {"version": "4.15.50"}})
    (finding,) = ask("update_refused", ["4.14.50", "4.15.50"], **objects)["findings"]
    assert finding["status"] == status


def test_the_alert_on_a_paused_pool_s_kubelet_ca_is_reported_under_that_pool(diagnose):
    name = "MachineConfigControllerPausedPoolKubeletCA"
    firing = alerts(alert(name, "warning", namespace="openshift-machine-config-operator", pool="worker"))
    found = diagnose(["4.12.50", "4.12.60"], **firing, **pool("worker", paused=True))
    (finding,) = (one for one in found if name in str(one.evidence))
    assert (finding.rule, finding.object) == ("pool_paused", "worker")


def test_the_filter_takes_a_state_as_its_documentation_shows():
    pools = [{"name": "master", "is_required": True}, {"name": "worker"}]
    state = {
        "asked": {"route": [ODD], "control_plane_only": True, "has_backup_command": True},
        "cluster": {"version": START, "pools": pools},
    }
    assert the_filter(state)["action"] == "assess"
    step = the_filter({**state, "verdict": {"aim": {"version": START, "target": ODD}}})
    assert (step["action"], step["objects"]) == ("pause", ["worker"])
