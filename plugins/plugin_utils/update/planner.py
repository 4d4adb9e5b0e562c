"""The one thing to do now. The first of these concerns that has a step wins."""

from __future__ import annotations

from dataclasses import replace

from ..base.text import listing
from . import cleanup, fixes, hooks, hops, pauses, requests, rollouts, window
from .state import Aim, State
from .steps import STARTS, Note, Step, assess, named, stop, wait

MOST_FINDINGS = 5000
"""A ConfigMap holds a megabyte."""


def next_step(state: State) -> Step:
    if state.effort.stopped_by:
        return _wind_down(state)
    step = (
        pauses.hold_again(state)
        or window.close(state, fixes.rollout_shows_within(state) > 0)
        or requests.settle(state)
        or cleanup.leftovers(state)
        or rollouts.follow(state)
        or requests.refuse_a_foreign_one(state)
        or pauses.breach(state)
        or _go_on(state)
    )
    return hooks.ahead_of(state, step) or _opened(state, hooks.owing(state, step))


def _go_on(state: State) -> Step:
    """Nothing is moving."""
    if step := hooks.after(state) or window.stop(state):
        return step
    if pool := pauses.paused_for_the_night(state):
        return hops.pool(state, pool)
    if state.ahead:
        return hops.hop(state)
    if held_up := rollouts.held_pools(state):
        return held_up
    if pool := pauses.next_to_resume(state):
        return hops.pool(state, pool)
    return cleanup.at_the_end(state) or _finish(state)


def _opened(state: State, step: Step) -> Step:
    """The findings are noted before the update's first write, or by the first run that sees it under way."""
    # With no hop ahead, a pool that moves is the rest of the update, whoever has set it off.
    is_ours_to_follow = step.follows and (state.cluster.updating_to or not state.ahead)
    is_a_rescue = step.action == "workaround" and step.may_fail
    if state.opening or is_a_rescue or not (step.action in STARTS or is_ours_to_follow) or not step.aim:
        return step
    if not (verdict := state.verdict_on(step.aim)):
        return assess(step.aim)
    # A fault that is under a temporary fix was there before too.
    names = [*(f"{kept.rule}:{kept.subject}" for kept in state.of_kind("fix", "before_pools")), *verdict.findings]
    facts = {"findings": list(dict.fromkeys(names))[:MOST_FINDINGS]}
    note = Note("findings", state.end, f"The findings before the update to {state.end}", facts)
    return (
        Step("tidy", f"{note.description} go on record.", "open", notes=(note,)) if step.follows else step.noting(note)
    )


def _finish(state: State) -> Step:
    version = state.cluster.version
    if not (verdict := state.verdict_on(aim := Aim(version, version))):
        return assess(aim)
    broken = [fault for fault in verdict.faults if fault.blocks and fault.is_new]
    is_passing = broken and all(fault.may_pass for fault in broken)
    if is_passing and (settling := wait(state, "settle", named(broken), state.patience, aim)):
        return settling
    notes = cleanup.all_notes(state)
    if broken and state.asked.fails_on_new_blockers:
        why = f"The update to {version} is complete, but this is new since it began: {named(broken)}"
        return replace(stop(why), forgets=notes, aim=aim, is_last=True)
    paused = [pool.name for pool in state.cluster.pools if pool.is_paused and pool.is_behind]
    left = f" The nodes of the paused pool {listing(paused)} have yet to be updated." * bool(paused)
    return Step("finish", f"The cluster runs {version}.{left}", "finish", aim=aim, forgets=notes, is_last=True)


def _wind_down(state: State) -> Step:
    """Leaves open only what the cluster still needs."""
    return (
        requests.settle(state)
        or rollouts.await_render(state)
        or cleanup.after_a_stop(state)
        or replace(stop("The run has stopped."), forgets=cleanup.notes_after_a_stop(state), is_last=True)
    )
