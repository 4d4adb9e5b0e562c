"""The schedule of an update, and how each format says it."""

import re
from dataclasses import replace

import pytest

from lab.playbooks import VALIDATOR
from lab.rollout.layout import CONFIG, ROLE, ZONE, Pool
from lab.schedules import MINOR, at, history, objects, report_of, schedule_of
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.versions import Hop
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.report import full_summary, markdown, page, schedule_chart, schedule_wording

PATCH = ["4.19.3", "4.19.9"]


def pool_of(schedule, name="worker"):
    return next(pool for pool in schedule.pools if pool.name == name)


def said(schedule):
    """The terminal's words, once every format has been written and report.json has met its schema."""
    report = report_of(schedule)
    VALIDATOR.validate(encode(report))
    assert ("<h2>Schedule</h2>" in page.render(report), "\n## Schedule" in markdown.render(report)) == (True, True)
    return " ".join(full_summary.render(report.clusters[0], ASSESS).split())


def infrastructure(**status):
    return {"infrastructures": [{"metadata": {"name": "cluster"}, "status": status}]}


@pytest.mark.parametrize(("limit", "minutes"), [(None, 90), (2, 75), ("49%", 75), ("1%", 90), (6, 75)])
def test_red_hats_own_example(limit, minutes):
    schedule = schedule_of(objects(Pool(max_unavailable=limit), worker=6))
    assert (schedule.minutes, schedule.longest_minutes, schedule.reboots) == (minutes, minutes + 60, 9)
    assert (schedule.basis, schedule.hops) == ("red_hat", [Hop.between("4.19.3", "4.20.1")])


def test_the_terminal_has_the_time_its_basis_and_what_would_save_some():
    text = said(schedule_of(objects(worker=6)))
    assert "takes about 1 hour 30 minutes, with 9 node reboots. Allow 2 hours 30 minutes" in text
    assert "comes from Red Hat's figures. Waves: master: 3 nodes in 3 waves; worker: 6 nodes in 6 waves." in text
    assert "of the pool worker to 2 would save 15 minutes. That has not been rehearsed." in text


def test_a_node_is_in_one_pool_and_waves_go_by_zone():
    listed = objects(Pool(max_unavailable=2), worker=3, infra=1, gpu=2)
    by_name = {node["metadata"]["name"]: node["metadata"]["labels"] for node in listed["nodes"]}
    by_name["worker-002"][ZONE], by_name["worker-001"][ZONE], by_name["gpu-001"][ROLE + "infra"] = "a", "b", ""
    schedule = schedule_of(listed)
    assert pool_of(schedule).waves == [["worker-002", "worker-001"], ["worker-000"]]
    assert [pool.name for pool in schedule.pools] == ["master", "gpu", "infra", "worker"]
    assert (schedule.other_nodes, schedule.reboots) == (["gpu-001"], 8)
    assert "No pool updates these nodes, so they are left out: gpu-001." in said(schedule)


def test_a_saving_ends_where_another_pool_becomes_the_slowest():
    schedule = schedule_of(objects(worker=10, infra=8))
    assert [limit.saves_minutes for limit in pool_of(schedule).larger] == [10]
    assert (pool_of(schedule, "infra").larger, pool_of(schedule, "master").larger) == ([], [])


@pytest.mark.parametrize(
    ("updates", "versions", "used"),
    [
        ([("4.19.3", 30)], MINOR, []),
        ([("4.19.3", 50), ("4.19.1", 80), ("4.18.9", 30)], MINOR, [80]),
        ([("4.19.3", 50), ("4.19.1", 80), ("4.18.9", 30)], PATCH, [50]),
        ([("4.19.3", 50), ("4.19.1", 30)], MINOR, [50]),
        ([("4.19.3", 3000), ("4.19.2", 40), ("4.19.1", 30)], PATCH, [40]),
        ([("4.19.3", 20), ("4.19.2", None), ("4.19.1", 30)], PATCH, []),
        ([("4.19.3", 20), ("4.19.3", 30)], PATCH, []),
        ([("4.19.3", -40), ("", 50), ("4.19.1", 30)], PATCH, []),
        ([(f"4.19.{9 - n}", 40 + n) for n in range(9)], PATCH, [40, 41, 42, 43, 44]),
    ],
)
def test_only_ordinary_earlier_updates_count_and_never_the_installation(updates, versions, used):
    schedule = schedule_of(objects(worker=3) | history(*updates), versions)
    assert [update.minutes for update in schedule.earlier_updates] == used
    assert schedule.basis == ("history" if used else "red_hat")


def test_the_history_has_the_control_planes_reboots_in_it_and_not_the_workers():
    past = history(("4.19.3", 70), ("4.19.2", 100), ("4.19.1", 50), ("4.19.0", 30))
    small, large = (schedule_of(objects(worker=size) | past, PATCH) for size in (2, 10))
    assert (small.minutes, small.longest_minutes, large.minutes) == (70, 100, 105)
    assert "comes from 3 earlier updates of this cluster" in said(small)
    assert "1 hour 40 minutes to reach 4.19.2" in page.render(report_of(small))


def rebooted(listed, **minutes):
    for pool, times in minutes.items():
        own = (node for node in listed["nodes"] if node["metadata"]["name"].startswith(pool))
        for node, minute in zip(own, times, strict=True):
            node["status"]["conditions"][0]["lastTransitionTime"] = at(minute)
    return listed


@pytest.mark.parametrize(
    ("limit", "masters", "workers", "pace"),
    [
        (1, [0, 8, 16], [24, 0, 12, 36], (12, "own_reboots")),
        (2, [0, 8, 16], [24, 0, 12, 36], (8, "control_plane_reboots")),
        (1, [0, 8, 16], [0, 0, 12, 12], (8, "control_plane_reboots")),
        (1, [0, 0, 1], [0, 0, 1, 1], (5, "red_hat")),
        (1, [0, 8, 9000], [0, 3000, 6000, 9000], (5, "red_hat")),
    ],
)
def test_the_nodes_last_reboots_give_the_pace_if_they_were_a_rollout(limit, masters, workers, pace):
    listed = rebooted(objects(Pool(max_unavailable=limit), worker=4), master=masters, worker=workers)
    pool = pool_of(schedule_of(listed))
    assert (pool.wave_minutes, pool.basis) == pace


def test_nodes_that_joined_one_by_one_give_no_pace():
    listed = rebooted(objects(), master=[0, 8, 16])
    for node in listed["nodes"]:
        node["metadata"]["creationTimestamp"] = at(-5)
    assert pool_of(schedule_of(listed), "master").basis == "red_hat"


def test_bare_metal_is_slower():
    assert schedule_of(objects(worker=6) | infrastructure(platform="BareMetal")).minutes == 60 + 6 * 15


def test_a_paused_pool_is_left_out_unless_the_update_needs_it():
    schedule = schedule_of(objects(Pool(is_paused=True), Pool("master", is_paused=True), worker=20))
    assert (schedule.minutes, schedule.reboots, pool_of(schedule).waves) == (75, 3, [])
    assert "left out: worker. Unpausing them reboots 20 nodes and takes about 1 hour 40 minutes." in said(schedule)
    assert "The pool master is paused. The update waits until you unpause it." in said(schedule)


@pytest.mark.parametrize(("limit", "waves", "effect"), [(3, 3, "is slower"), (1, 6, "does not move")])
def test_a_cordoned_node_uses_up_a_slot(limit, waves, effect):
    listed = objects(Pool(max_unavailable=limit), worker=6)
    listed["nodes"][-1]["spec"]["unschedulable"] = True
    schedule = schedule_of(listed)
    assert len(pool_of(schedule).waves) == waves
    assert f"The pool worker {effect} while these nodes are unavailable: worker-005." in said(schedule)


def test_the_arbiter_waits_for_the_masters():
    schedule = schedule_of(objects(master=2, arbiter=1))
    assert (pool_of(schedule, "arbiter").start_minute, schedule.minutes) == (70, 75)


def test_a_single_node():
    listed = objects(master=1, worker=0)
    listed["nodes"][0]["metadata"]["annotations"][CONFIG + "controlPlaneTopology"] = "SingleReplica"
    schedule = schedule_of(listed)
    assert (schedule.topology, schedule.minutes, schedule.reboots, len(schedule.pools)) == ("single_node", 65, 1, 1)
    assert "which is not drained" in said(schedule)


@pytest.mark.parametrize("known", [{}, infrastructure(controlPlaneTopology="External")])
def test_a_hosted_cluster_gets_its_node_pools_and_no_estimate(known):
    listed = objects(master=0, worker=3) | {"machineconfigpools": []} | known
    for node, name in zip(listed["nodes"], "aab", strict=True):
        node["metadata"]["labels"]["hypershift.openshift.io/nodePool"] = name
    schedule = schedule_of(listed)
    assert ([(pool.name, pool.nodes) for pool in schedule.pools], schedule.minutes) == ([("a", 2), ("b", 1)], None)
    assert "so there is no estimate" in said(schedule)


@pytest.mark.parametrize(
    ("versions", "hops", "control_plane_only"),
    [
        (["4.18.9", "4.19"], 1, None),
        (["4.17.9", "4.19"], 2, None),
        (["4.18.9", "4.20"], 2, {"minutes": 2 * 75 + 100, "reboots": 26}),
        (["4.17.9", "4.20"], 3, {"minutes": 160 + 2 * 75 + 100, "reboots": 49}),
        (["4.16.9", "4.20"], 4, {"minutes": 4 * 75 + 200, "reboots": 52}),
        (["4.22.1", "5.1"], 2, None),
        (["4.22.1", "5.2"], 3, {"minutes": 3 * 75 + 100, "reboots": 29}),
    ],
)
def test_each_hop_repeats_it_all(versions, hops, control_plane_only):
    schedule = schedule_of(objects(worker=20), versions)
    assert (len(schedule.hops), schedule.minutes, schedule.reboots) == (hops, hops * 160, hops * 23)
    assert encode(schedule)["control_plane_only"] == control_plane_only
    assert pool_of(schedule).larger[0].saves_minutes == hops * 50
    assert (
        "A Control Plane Only update would avoid" in "".join(schedule_wording.control_plane_only(schedule))
    ) == bool(control_plane_only)


@pytest.mark.parametrize(
    ("listed", "versions"),
    [
        (objects(worker=3), [*MINOR, MINOR[1]]),
        (objects(worker=3), [MINOR[0], MINOR[0]]),
        (objects(worker=3) | {"nodes": None}, MINOR),
        (objects(worker=3) | {"machineconfigpools": None}, MINOR),
        (objects(worker=3) | {"machineconfigpools": []}, MINOR),
    ],
)
def test_there_is_none_without_an_update_ahead_or_without_the_pools(listed, versions):
    assert schedule_of(listed, versions) is None


@pytest.mark.parametrize("workers", [1, 6, 37, 500])
def test_a_lane_covers_its_pools_time_with_few_blocks(workers):
    schedule = schedule_of(objects(worker=workers))
    drawn = schedule_chart.of(schedule)
    blocks = drawn.lanes[-1].blocks
    assert len(blocks) <= 25
    assert 4 <= len(drawn.ticks) <= 9
    assert blocks[0].left == pytest.approx(100 * 60 / schedule.minutes, abs=0.01)
    assert sum(block.width for block in blocks) == pytest.approx(100 * 5 * workers / schedule.minutes, abs=0.1)
    assert len(set(re.findall(r"worker-\d+", page.render(report_of(schedule))))) == workers
    assert len(said(schedule)) < 700


def test_names_stay_text():
    hostile = '"><b>x|y'
    schedule = schedule_of(objects(worker=6))
    pools = [replace(pool, name=hostile, waves=[[hostile]] * 6, unavailable=[hostile]) for pool in schedule.pools]
    report = report_of(replace(schedule, pools=pools, other_nodes=[hostile]))
    assert not re.search(r"<b>|x\|y(?=.*\|$)", markdown.render(report), re.M)
    assert "<b>" not in page.render(report)
