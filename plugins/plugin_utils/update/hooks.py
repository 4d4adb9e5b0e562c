"""When the user's hooks run, and the rest that the cluster is given after each hop and each pool."""

from __future__ import annotations

from ..base.text import count
from . import cleanup, window
from .state import Event, Kept, State
from .steps import STARTS, Note, Step, wait


def _hook(state: State, event: Event, subject: str, why: str, may_fail: bool = False) -> Step | None:
    """Once in a run. A later run does not know what a killed one had got to, so it runs the hook again."""
    if event not in state.asked.hooks or state.tries(key := f"hook {event} {subject}"):
        return None
    return Step("hook", why, key, event, (subject,), may_fail=may_fail)


def ahead_of(state: State, step: Step) -> Step | None:
    """The hook that has to succeed before this step. A pause that is lost is made again with no such delay."""
    aim, is_start = step.aim, step.action in STARTS and not step.may_fail
    if not aim or not (is_start or step.follows):
        return None
    if first := _hook(state, "before_update", state.end, f"The update to {state.end} is about to begin, or go on."):
        return first if is_start or state.has_begun else None
    if step.follows and state.effort.stalls:
        return _hook(state, "on_stall", str(len(state.effort.stalls)), state.effort.stalls[-1], may_fail=True)
    if not is_start:
        return None
    if aim.pool:
        return _hook(state, "before_pool", aim.pool, f"The pool {aim.pool} is about to be updated.")
    return _hook(state, "before_hop", aim.target, f"The update from {aim.version} to {aim.target} is about to begin.")


def owing(state: State, step: Step) -> Step:
    """What follows a hop or a pool goes on record with its start, so that a kill or a failed hook cannot skip it."""
    asked = state.asked
    if step.action == "request" and step.aim and (asked.soak or "after_hop" in asked.hooks):
        facts = {"from": state.cluster.version}
        return step.noting(Note("after_hop", step.subject, f"The checks after the update to {step.subject}", facts))
    if step.action == "resume" and (asked.soak or "after_pool" in asked.hooks):
        return step.noting(Note("after_pool", step.subject, f"The checks after the pool {step.subject}"))
    return step


def after(state: State) -> Step | None:
    """Nothing is moving. The verdict before the next step, or at the end, then compares the cluster's health."""
    if not (owed := next((kept for kept in reversed(state.kept) if _is_due(state, kept)), None)):
        return None
    event: Event = "after_hop" if owed.kind == "after_hop" else "after_pool"
    done = f"The update to {owed.subject}" if event == "after_hop" else f"The update of the pool {owed.subject}"
    why = f"{done} is over. The cluster gets {count(state.asked.soak, 'second')} before its health is checked."
    if soaking := wait(state, f"soak {owed.subject}", why, state.asked.soak):
        # The next run has the time.
        return None if window.stop(state) else cleanup.on_the_way(state, soaking.key) or soaking
    if hook := _hook(state, event, owed.subject, f"{done} is over."):
        return hook
    return Step("tidy", f"{done} has had its checks.", f"checked {owed.subject}", forgets=(owed.name,))


def _is_due(state: State, kept: Kept) -> bool:
    if kept.kind == "after_hop":
        return kept.subject == state.cluster.version
    pool = state.cluster.pool(kept.subject) if kept.kind == "after_pool" else None
    # The record comes before the unpausing. A pause that someone has made since does not excuse a finished pool.
    return bool(pool and not pool.is_behind and not (pool.is_paused and pool.name in window.pools_to_resume(state)))
