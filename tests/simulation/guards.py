"""The guards of the planner and of a run, each with a way to take it out."""

from dataclasses import replace

from plugins.plugin_utils.update import (
    cleanup,
    fixes,
    from_git,
    hooks,
    hops,
    pauses,
    planner,
    requests,
    rollouts,
    window,
)

from .run import Run


def _never(*_arguments, **_keywords):
    return None


def _passing(*_arguments):
    yield from ()


def _pools_in_the_status_only(state):
    return {pool.name for pool in state.cluster.pools if not pool.is_paused and pool.name in state.draining}


def _any_backup(state):
    return bool(state.find("backup"))


def _backup_of_any_age(state):
    return bool(state.find("backup", state.cluster.version))


def _change_before_the_record(_run_change):
    def change(run, kind, subject, write, record, condition=None):
        yield from run._write(kind, subject, write, condition)
        yield from record

    return change


def _unconditional(run_write):
    return lambda run, kind, subject, write, condition=None: run_write(run, kind, subject, write)


def _stealing(run):
    run._world.lease = run
    yield from ()


def _forgetting_the_hops(foreign_hops):
    return lambda state, found: foreign_hops(
        state, replace(found, facts={**found.facts, "requested": state.asked.route})
    )


def _finish_regardless(finish):
    return lambda state: finish(replace(state, asked=replace(state.asked, fails_on_new_blockers=False)))


GUARDS = {
    "a backup is taken": (hops, "_back_up", _never),
    "a backup is of the release that the hop leaves": (hops, "_has_backup", _any_backup),
    "a backup is recent": (hops, "_has_backup", _backup_of_any_age),
    "the user's backup covers one hop": (hops, "_lack_of_a_backup", _never),
    "a blocker stops a step": (hops._Preparation, "require_ready", _never),
    "the fixes for drains are made": (hops._Preparation, "fix_the_rest", _never),
    "the control plane's rollouts are awaited": (hops, "_await_the_control_plane", _never),
    "the release is offered": (hops, "_reach_the_offer", _never),
    "the pools are paused": (pauses, "hold", _never),
    "no hop starts on what Git would undo": (from_git, "refuse_a_hop", _never),
    "no pool is resumed that Git would pause again": (from_git, "refuse_a_pool", _never),
    "a lost pause is made again": (pauses, "hold_again", _never),
    "a node that escaped a pause is reported": (pauses, "_escaped_nodes", lambda state: []),
    "someone else's pause is reported": (pauses, "_foreign_pauses", lambda state, found: []),
    "someone else's hop is reported": (pauses, "_foreign_hops", lambda state, found: []),
    "only a hop that was requested is ours": (pauses, "_foreign_hops", _forgetting_the_hops(pauses._foreign_hops)),
    "someone else's request stops the run": (requests, "refuse_a_foreign_one", _never),
    "a request is not made twice": (requests, "refuse_to_ask_twice", _never),
    "a request's answer is awaited": (requests, "_hear_answer", _never),
    "a late acceptance is followed": (requests, "_ask_again", _never),
    "a hidden download is awaited": (requests, "_await_a_hidden_try", _never),
    "a refusal has to last": (requests, "_grace", lambda state, request: 0),
    "a rollout is awaited before it shows": (fixes, "rollout_shows_within", lambda state: 0),
    "a budget matters only to the pools of its pods": (fixes, "concerns", lambda *_: True),
    "a held drain is rescued": (rollouts, "_rescue", _never),
    "a pool that cannot finish fails the run": (rollouts, "held_pools", _never),
    "a fix stays while it is needed": (cleanup, "_is_needed", lambda *_: False),
    "a pause does not end a node's turn": (cleanup, "_draining", _pools_in_the_status_only),
    "a pause stays once its pool is behind": (cleanup, "_unused_pauses", lambda state: state.of_kind("pause")),
    "the fixes go at the end": (cleanup, "at_the_end", _never),
    "the fixes go after a stop": (cleanup, "after_a_stop", _never),
    "a record stays while its change does": (cleanup, "_is_spent", lambda state, kept: kept.kind == "pause"),
    "a hook comes before each start": (hooks, "ahead_of", _never),
    "a hook comes after each hop and pool": (hooks, "after", _never),
    "a hook that is owed is on record": (hooks, "owing", lambda state, step: step),
    "the pools are paused at the window's end": (window, "close", _never),
    "nothing starts after the window's end": (window, "has_ended", lambda state: False),
    "the next window resumes the pools": (pauses, "paused_for_the_night", _never),
    "a regression fails the run": (planner, "_finish", _finish_regardless(planner._finish)),
    "a run takes the Lease": (Run, "_take_the_lease", _stealing),
    "a run that has lost the Lease ends": (Run, "_require_the_lease", _never),
    "the record comes before the change": (Run, "_change", _change_before_the_record(Run._change)),
    "a write is conditional": (Run, "_write", _unconditional(Run._write)),
}
