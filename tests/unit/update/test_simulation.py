"""The planner keeps its properties in random histories, and would not without each of its guards."""

import pytest
from simulation.guards import GUARDS
from simulation.history import Event, History, drawn, shrunk
from simulation.stage import Stage, shortest, story_of, violation_in

SLOW_DOWNLOAD = Event("fail_download", "thrice")
WITNESSES = {
    "a backup is taken": (1, History()),
    "a backup is of the release that the hop leaves": (1, History("two minors")),
    "a backup is recent": (1, History(events=(Event("kill", cue="request", lasts=1000),))),
    "the user's backup covers one hop": (1, History("two minors", has_backup_command=False)),
    "a blocker stops a step": (1, History(events=(Event("fail_operator", cue="back_up"),))),
    "the fixes for drains are made": (3, History(faults=("budget",))),
    "the control plane's rollouts are awaited": (
        1,
        History("minor", faults=("operator setting",), has_backup_command=False),
    ),
    "the release is offered": (7, History("minor")),
    "the pools are paused": (1, History(control_plane_only=True)),
    "no hop starts on what Git would undo": (6, History("two minors", True, from_git=("channel", "request", "pause"))),
    "no pool is resumed that Git would pause again": (
        6,
        History(paused=("worker",), resume="same", from_git=("pause",)),
    ),
    "a lost pause is made again": (
        6,
        History(control_plane_only=True, events=(Event("unpause", "worker", "request", delay=8),)),
    ),
    "a node that escaped a pause is reported": (
        6,
        History(control_plane_only=True, events=(Event("unpause", "worker", "turn"),)),
    ),
    "someone else's pause is reported": (6, History(events=(Event("pause", "worker", "hop"),))),
    "someone else's hop is reported": (6, History("from 4.14", events=(Event("request", "next", "back_up", 2),))),
    "only a hop that was requested is ours": (
        6,
        History("from 4.14", events=(Event("request", "next", "back_up", 2),)),
    ),
    "someone else's request stops the run": (2, History("minor", events=(Event("request", "aside"),))),
    "a request is not made twice": (6, History(events=(Event("clear_request", cue="hop"),))),
    "a request's answer is awaited": (7, History()),
    "a late acceptance is followed": (6, History(fetch=100, events=(SLOW_DOWNLOAD,))),
    "a hidden download is awaited": (
        6,
        History(control_plane_only=True, fetch=100, events=(Event("clear_request", cue="request", delay=45),)),
    ),
    "a refusal has to last": (7, History(faults=("overrides",), has_backup_command=False)),
    "a rollout is awaited before it shows": (
        1,
        History("minor", faults=("runc",), has_backup_command=False, render=20),
    ),
    "a budget matters only to the pools of its pods": (
        3,
        History("two minors", faults=("budget",), has_backup_command=False),
    ),
    "a held drain is rescued": (3, History(events=(Event("plant", "budget", "hop"),))),
    "a pool that cannot finish fails the run": (
        3,
        History(faults=("health check",), events=(Event("cordon", "worker-1", "hop"),)),
    ),
    "a fix stays while it is needed": (3, History(faults=("budget",))),
    "a pause does not end a node's turn": (
        3,
        History(control_plane_only=True, faults=("budget",), events=(Event("unpause", "worker", "turn"),)),
    ),
    "a pause stays once its pool is behind": (6, History(control_plane_only=True)),
    "the fixes go at the end": (3, History(faults=("health check",))),
    "the fixes go after a stop": (3, History(faults=("budget",), events=(Event("fail_backup"),))),
    "a record stays while its change does": (5, History(control_plane_only=True)),
    "a hook comes before each start": (1, History(has_hooks=True)),
    "a hook comes after each hop and pool": (6, History("two minors", has_hooks=True)),
    "a hook that is owed is on record": (6, History("two minors", has_hooks=True)),
    "the pools are paused at the window's end": (8, History(workers=2, window=200)),
    "nothing starts after the window's end": (8, History(workers=2, window=200)),
    "the next window resumes the pools": (6, History(workers=2, window=200)),
    "a regression fails the run": (6, History(events=(Event("break_workload", cue="turn"),))),
    "a run takes the Lease": (4, History(events=(Event("second_run", cue="hop"),))),
    "a run that has lost the Lease ends": (
        4,
        History(
            "two minors",
            events=(
                SLOW_DOWNLOAD,
                Event("fail_backup", cue="refusal"),
                Event("freeze", cue="request", delay=100, lasts=1000),
            ),
        ),
    ),
    "the record comes before the change": (5, History("minor")),
    "a write is conditional": (2, History(events=(Event("request", "next", "request", delay=1.5),))),
}
AWKWARD = {
    "Git has the channel of each hop": History("two minors", from_git=("channel",)),
    "Git would undo the pause at the window's end": History(workers=2, window=200, from_git=("pause",)),
    "a second pool escapes its pause while the run stops for the first": History(
        "from 4.14",
        control_plane_only=True,
        has_canary=True,
        faults=("budget",),
        events=(Event("unpause", "worker", "turn"), Event("unpause", "canary", "undo")),
    ),
    "the hook after a pool fails before the first hop": History(
        "minor",
        workers=2,
        faults=("runc",),
        has_hooks=True,
        window=171,
        events=(Event("fail_hook", count=2, delay=20),),
    ),
    "a master and a worker fail before the release reaches the pools, and the worker recovers": History(
        faults=("budget",),
        operator=60,
        events=(Event("fail_node", "master-1", "tidy"), Event("fail_node", "worker-1", "tidy", lasts=20)),
    ),
    "a finished pool is paused, and its configuration is edited just before the run ends": History(
        faults=("health check",),
        events=(Event("pause", "worker", "undo"), Event("edit_machine_config", "worker", "undo", delay=1.5)),
    ),
    "our request lands behind a hop that someone had asked for and cleared": History(
        "minor", events=(Event("request", "aside", "request"), Event("clear_request", cue="request"))
    ),
    "the window ends in someone else's rollout, before the update has begun": History(
        workers=2, has_hooks=True, window=32, events=(Event("edit_machine_config", "worker", "hook"),)
    ),
    "the window ends in a pool that someone unpaused just before the run that was to resume it": History(
        control_plane_only=True,
        resume="later",
        workers=2,
        faults=("budget",),
        window=1104,
        fetch=100,
        events=(Event("unpause", "worker", count=2),),
    ),
    "someone replaces our request, and later makes that hop from another release": History(
        "minor",
        from_git=("channel",),
        fetch=2,
        events=(
            Event("fail_download", "unverified", "wait"),
            Event("request", "aside", "wait"),
            Event("request", "next", "turn"),
        ),
    ),
    "someone pauses a resumed pool during its last node's turn": History(
        "minor",
        workers=2,
        faults=("runc",),
        from_git=("channel",),
        has_hooks=True,
        window=727,
        events=(Event("fail_backup", cue="turn"), Event("pause", "worker", "turn", count=2)),
    ),
    "someone takes the cluster past the route's end during a hook": History(
        has_hooks=True,
        events=(
            Event("request", "aside", count=2, delay=4),
            Event("slow_hook", count=2),
            Event("fail_hook", cue="turn"),
        ),
    ),
    "someone else makes the hop that was turned back": History(
        "two minors", has_hooks=True, events=(Event("clear_request", cue="hop"), Event("request", "next", "hop", 300))
    ),
    "a pool is paused after the update has been turned back": History(
        events=(Event("clear_request", cue="wait"), Event("pause", "worker", "request", 300))
    ),
    "the window ends in a fix's rollout, before the first hop": History(
        "minor", workers=2, faults=("runc",), window=100
    ),
    "the cluster is turning back when the run looks": History(fetch=100, poll=15, events=(SLOW_DOWNLOAD,)),
    "the second hop has turned back before the next run": History(
        "two minors", fetch=100, poll=40, events=(SLOW_DOWNLOAD._replace(cue="completed"),)
    ),
}


def test_random_histories_keep_the_properties(record_property):
    histories = list(map(drawn, range(300)))
    for history in histories:
        if violation := violation_in(history):
            pytest.fail(story_of(shortest(history, violation)))
    record_property("simulated histories", len(histories))


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_history_keeps_the_properties(name):
    assert not violation_in(AWKWARD[name]), story_of(AWKWARD[name])


@pytest.mark.parametrize("guard", GUARDS)
def test_a_property_is_violated_without_the_guard(guard, monkeypatch):
    number, history = WITNESSES[guard]
    assert not violation_in(history), story_of(history)
    monkeypatch.setattr(*GUARDS[guard])
    assert getattr(violation_in(history), "number", None) == number, story_of(history)


@pytest.mark.soak
@pytest.mark.parametrize("guard", GUARDS)
def test_random_histories_find_that_the_guard_is_missing(guard, monkeypatch):
    monkeypatch.setattr(*GUARDS[guard])
    assert any(violation_in(drawn(seed)) for seed in range(20_000))


def test_a_history_plays_the_same_from_its_printed_form():
    history = drawn(7)
    assert Stage(eval(repr(history))).play().story == Stage(history).play().story


def test_a_failure_shrinks_to_what_it_needs():
    kill = Event("kill", cue="hop")
    events = (Event("roll_out"), kill._replace(delay=20, lasts=3), Event("cordon", "worker-1"))
    history = History("two minors", True, faults=("gate", "budget"), events=events)

    def fails(simpler):
        return "budget" in simpler.faults and any(event.kind == "kill" for event in simpler.events)

    assert shrunk(history, fails) == History(faults=("budget",), events=(kill,))
