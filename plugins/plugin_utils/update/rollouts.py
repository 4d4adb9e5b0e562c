"""Following what is under way: the control plane, a new configuration that is on its way to the pools, and nodes."""

from __future__ import annotations

from dataclasses import replace

from ..base.text import listing
from ..model.course import TIMEOUT
from . import cleanup, fixes, pauses, requests, window
from .state import Aim, State
from .steps import Step, assess, stop, wait


def follow(state: State) -> Step | None:
    cluster = state.cluster
    if target := cluster.updating_to:
        if target not in state.ahead and not (target == cluster.version and state.find("withdrawal")):
            return stop(
                f"Someone else has cancelled or replaced the update: the cluster is now on its way to {target}, "
                f"which is not ahead on this run's route. {requests.LOOK}."
            )
        return _follow(state, f"hop {target}", f"The update to {target}", Aim(cluster.version, target, True))
    if moving := [pool.name for pool in cluster.pools if pool.is_draining and not pool.held_by]:
        if not state.has_begun and (refusal := requests.refuse_a_foreign_one(state) or window.stop(state)):
            return refusal
        aim = Aim(cluster.version, cluster.version)
        return _follow(state, f"pools {cluster.version} {','.join(moving)}", f"The pool {listing(moving)}", aim)
    return await_render(state)


def _follow(state: State, key: str, what: str, aim: Aim) -> Step:
    if step := pauses.note_the_pools(state) or _rescue(state, key, aim) or cleanup.on_the_way(state, key):
        return step
    if waiting := wait(state, key, f"{what} has yet to finish.", state.asked.timeout, aim):
        return replace(waiting, subject=what, follows=True)
    return _give_up(state, aim, f"{what} has not finished within {state.asked.timeout} s ({TIMEOUT}), and goes on.")


def _rescue(state: State, key: str, aim: Aim) -> Step | None:
    """The one who waits brings a verdict when something stalls."""
    if not (verdict := state.verdict_on(aim)) or requests.is_foreign(state):
        return None
    # A pool that the release has yet to reach looks the same as one that has finished before the masters.
    moving = [pool.name for pool in state.cluster.pools if pool.is_draining]
    due = [f for f in fixes.due(verdict, moving) if f.rescues and f.stalls]
    steps = (fixes.workaround(state, key, aim, [fault for fault in due if fault.rule == f.rule]) for f in due)
    return next((replace(step, may_fail=True) for step in steps if step.action == "workaround"), None)


def await_render(state: State) -> Step | None:
    if not (seconds := fixes.rollout_shows_within(state)):
        return None
    return Step("wait", "The pools have yet to begin the rollout of a fix.", "render", seconds=seconds)


def held_pools(state: State) -> Step | None:
    """With no hop ahead, these are all that is left. Before a hop, the verdict says whether they are in the way."""
    if not (held := [pool for pool in state.cluster.pools if pool.held_by]):
        return None
    names, version = listing(pool.name for pool in held), state.cluster.version
    why = (
        f"The pool {names} cannot finish, because these nodes are cordoned or not ready: "
        f"{listing(node for pool in held for node in pool.held_by)}."
    )
    waiting = wait(state, f"held {names}", why, state.patience) if state.has_begun else None
    return waiting or _give_up(state, Aim(version, version), why)


def _give_up(state: State, aim: Aim, why: str) -> Step:
    if not (verdict := state.verdict_on(aim)):
        return assess(aim)
    causes = [f"The update is held up by {fault.text}" for fault in fixes.in_the_way(verdict, state.draining)[:3]]
    still = [f"{kept.subject} ({kept.description})" for kept in cleanup.still_needed(state)]
    rest = [f"These temporary changes are still in place: {listing(still)}."] * bool(still)
    return stop(" ".join([why, *causes, *rest, "Run the same command again to carry on."]))
