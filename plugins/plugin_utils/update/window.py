"""The maintenance window. What cannot end in it is not begun, and at its end no further worker is taken."""

from __future__ import annotations

from ..base.text import count, listing
from ..model.course import CONTROL_PLANE_ONLY, WINDOW_END
from . import steps
from .state import State, Verdict
from .steps import Note, Step

ENDED, TOO_SHORT = "the window has ended", "the window is too short"
"""The keys of the stops for which nothing is wrong with the cluster."""


def has_ended(state: State) -> bool:
    return state.window_left is not None and state.window_left <= 0


def paused_pools(state: State) -> list[str]:
    """Those that the end of a window has paused. The same command resumes them."""
    noted = {kept.subject for kept in state.of_kind("window")}
    return [pool.name for pool in state.cluster.pools if pool.is_paused and pool.name in noted]


def pools_to_resume(state: State) -> set[str]:
    """Those that the end of a window has paused, and those that the user has named."""
    return {*paused_pools(state), *state.asked.resume_pools}


def close(state: State, is_rollout_coming: bool) -> Step | None:
    """The control plane is never interrupted, and a pause does not stop a node whose turn has begun."""
    cluster = state.cluster
    is_ours = state.has_begun or cluster.updating_to in state.ahead
    if not has_ended(state) or not is_ours:
        return None
    pools = [
        pool.name
        for pool in cluster.pools
        if pool.nodes and not (pool.is_required or pool.is_paused)
        if any(own != pool.configuration for own in pool.nodes.values()) or cluster.is_updating or is_rollout_coming
    ]
    if not pools:
        return None
    why = f"The maintenance window has ended, so the pool {listing(pools)} is paused. Nodes that have begun finish."
    notes = tuple(Note("window", pool, f"The pool {pool} was paused at the end of a window") for pool in pools)
    return Step("pause", why, "close the window", listing(pools), tuple(pools), notes=notes)


def stop(state: State) -> Step | None:
    """Once the window has ended, for as long as there is a hop or a node left."""
    wanted = pools_to_resume(state)
    behind = [pool for pool in state.cluster.pools if pool.name in wanted and pool.is_paused and pool.is_behind]
    left = [f"the update to {release}" for release in state.ahead]
    for pool in behind:
        nodes = sum(own != pool.configuration for own in pool.nodes.values())
        left.append(f"{count(nodes, 'node')} of the pool {pool.name}")
    if not has_ended(state) or not left:
        return None
    return steps.stop(
        f"The maintenance window has ended. This is left: {listing(left)}. "
        f"Run the same command in the next window, with a new {WINDOW_END}.",
        ENDED,
    )


def refuse_what_will_not_fit(state: State, verdict: Verdict, what: str) -> Step | None:
    if state.window_left is None or 60 * verdict.minutes <= state.window_left:
        return None
    is_whole = not (verdict.aim.pool or state.asked.control_plane_only)
    return steps.stop(
        f"The run has not begun {what}, which needs about {count(verdict.minutes, 'minute')}. The maintenance window "
        f"has {count(int(state.window_left // 60), 'minute')} left. Run the same command in a longer window."
        + f" With {CONTROL_PLANE_ONLY}, the other pools can be updated in later windows."
        * is_whole,
        TOO_SHORT,
    )
