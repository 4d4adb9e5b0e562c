"""When each temporary change comes off, and when each record has done its job."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import get_args

from ..base.text import listing
from . import fixes, pauses, window
from .state import Kept, NoteKind, State
from .steps import ROUNDS, Step, stop


def undo(state: State, records: list[Kept], phase: str, may_fail: bool = True) -> Step | None:
    """A change that someone has edited since must not hold the update up. The try at the end reports it."""
    if not records:
        return None
    names = tuple(kept.name for kept in records)
    described = listing(f"{kept.description} ({kept.subject})" for kept in records)
    if state.tries(key := f"undo {phase}: {' '.join(sorted(names))}") >= (1 if may_fail else ROUNDS):
        return None if may_fail else stop(f"Something keeps making this change again: {described}.")
    step = Step("undo", f"Put back what is no longer needed: {described}.", key, objects=names, may_fail=may_fail)
    return step.noting(*(fixes.rollout_note(state, kept.rule, kept.rollout) for kept in records))


def _is_needed(kept: Kept, state: State, pools: Collection[str]) -> bool:
    """While these pools drain."""
    if kept.is_for_drains:
        return fixes.concerns(True, kept.pools, pools)
    return state.cluster.is_updating or bool(pools)


def _draining(state: State) -> set[str]:
    is_coming = fixes.rollout_shows_within(state) > 0
    return state.draining | {pool.name for pool in state.cluster.pools if is_coming and not pool.is_paused}


def still_needed(state: State) -> list[Kept]:
    return [kept for kept in state.of_kind("fix", "before_pools") if _is_needed(kept, state, _draining(state))]


def leftovers(state: State) -> Step | None:
    """What an earlier step or run has left, and nothing needs."""
    if state.cluster.request and not state.own_request:
        return None
    is_wanted = state.asked.control_plane_only and bool(state.ahead)
    unwanted = [] if is_wanted or window.has_ended(state) else _unused_pauses(state)
    return undo(state, [*state.of_kind("momentary"), *unwanted], "first") or _tidy(state)


def _unused_pauses(state: State) -> list[Kept]:
    """Those whose undoing reboots no node."""
    if state.cluster.is_updating or fixes.rollout_shows_within(state):
        return []
    pools = ((kept, state.cluster.pool(kept.subject)) for kept in state.of_kind("pause"))
    return [
        kept
        for kept, pool in pools
        if pool and pool.is_paused and not pool.is_behind and not (kept.has_moved and pool.nodes)
    ]


def _tidy(state: State) -> Step | None:
    spent = tuple(kept.name for kept in state.kept if _is_spent(state, kept))
    is_settled = not (state.cluster.request or state.cluster.loading)
    used = tuple(kept.name for kept in state.of_kind("channel") if kept.has_moved and is_settled)
    if not (spent or used) or state.tries(key := f"tidy {' '.join((*spent, *used))}") >= ROUNDS:
        return None
    return Step(
        "tidy", "Delete the update's records that are no longer needed.", key, forgets=spent, keeps=used, may_fail=True
    )


def _is_spent(state: State, kept: Kept) -> bool:
    cluster = state.cluster
    if kept.kind == "pause":
        pool = cluster.pool(kept.subject)
        is_held = state.asked.control_plane_only and bool(state.ahead) and not state.effort.stopped_by
        return not (pool and (pool.is_paused or is_held)) or kept is not state.find("pause", kept.subject)
    if kept.kind == "request":
        return kept is not state.own_request
    if kept.kind == "rollout":
        return not fixes.rollout_shows_within(state)
    if kept.kind == "window":
        return not ((pool := cluster.pool(kept.subject)) and pool.is_paused)
    if kept.kind == "withdrawal":
        return cluster.version == kept.subject
    if kept.kind == "pools":
        return kept is not pauses.baseline(state) and bool(state.opening)
    return kept.kind == "findings" and kept is not state.opening and bool(state.opening)


def on_the_way(state: State, phase: str, upcoming: Collection[str] | None = None) -> Step | None:
    """Only what a drain needs comes off early. Anything else would be needed again at once.

    A change that this run could not make again stays until the end.
    """
    if not state.has_begun or state.cluster.request:
        return None
    if upcoming is None:
        upcoming = state.hop_pools if set(state.ahead) - {state.cluster.updating_to} else ()
    pools = {*_draining(state), *upcoming}
    idle = [
        kept
        for kept in state.of_kind("fix")
        if kept.is_for_drains and kept.is_approved and not _is_needed(kept, state, pools)
        if not state.tries(fixes.key_of(kept.rule, phase))
    ]
    return undo(state, [*idle, *_lifted(state)], phase)


def _lifted(state: State) -> list[Kept]:
    return [kept for kept in state.of_kind("before_pools") if not kept.obstacle]


def at_the_end(state: State) -> Step | None:
    return undo(state, [*state.of_kind("fix"), *_lifted(state)], "at the end", may_fail=False)


def called_off(state: State) -> list[Kept]:
    """What comes off when the run goes no further."""
    cluster, pools = state.cluster, _draining(state)
    fixes = [kept for kept in state.of_kind("fix") if kept.is_approved and not _is_needed(kept, state, pools)]
    unused = [kept for kept in state.of_kind("channel", "before_pools") if not (kept.has_moved or cluster.is_updating)]
    due = [*state.of_kind("momentary"), *fixes, *unused, *_lifted(state), *_unused_pauses(state)]
    return [kept for kept in state.kept if kept in due]


def after_a_stop(state: State) -> Step | None:
    if state.cluster.request and not state.own_request:
        return None
    if state.effort.stopped_by.startswith("undo at the end"):
        return _tidy(state)
    return _tidy(state) or undo(state, called_off(state), "after the stop")


def all_notes(state: State) -> tuple[str, ...]:
    """But those of the pools that a window has paused, which would otherwise never be resumed."""
    paused = window.paused_pools(state)
    notes = state.of_kind(*get_args(NoteKind))
    return tuple(kept.name for kept in notes if not (kept.kind == "window" and kept.subject in paused))


def notes_after_a_stop(state: State) -> tuple[str, ...]:
    """Those that the next run must not go by."""
    if not state.is_on_the_way and not state.draining:
        # A pool that was resumed ahead of the first hop is still owed its checks.
        running = [pool.name for pool in state.cluster.pools if not pool.is_paused]
        owed = [kept.name for kept in state.of_kind("after_pool") if kept.subject in running]
        return tuple(name for name in all_notes(state) if name not in owed)
    spent = state.of_kind("pools") if pauses.is_breach_told(state) else []
    if not state.cluster.is_updating:
        unused = (kept for kept in state.of_kind("backup") if kept.subject == state.cluster.version)
        spent += [*unused, *state.of_kind("withdrawal")]
    return tuple(kept.name for kept in spent)


def for_restore(state: State) -> Step:
    """An update that was called off before the cluster moved has nothing to wait for, so all of it comes off."""
    cluster, opening = state.cluster, state.find("findings")
    state = replace(state, kept=tuple(replace(kept, is_approved=True) for kept in state.kept))
    unused = [
        kept
        for kept in called_off(state)
        if not kept.has_moved and (kept.kind in ("pause", "channel") or (opening and kept.age <= opening.age))
    ]
    unpaused = [k for k in state.of_kind("pause") if not ((pool := cluster.pool(k.subject)) and pool.is_paused)]
    pools = state.find("pools")
    has_moved = cluster.is_updating or (pools and pools.facts.get("latest") != cluster.version)
    notes = () if has_moved or state.draining else all_notes(state)
    return Step(
        "undo",
        "The update was called off.",
        objects=tuple(kept.name for kept in unused),
        forgets=(*(kept.name for kept in unpaused), *notes),
        keeps=tuple(k.name for k in state.of_kind("channel") if k.has_moved and not cluster.request),
    )
