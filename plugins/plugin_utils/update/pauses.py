"""The pools that must not move, and what others have done to the pools and the route since the update began."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise, takewhile

from ..base.text import listing
from ..cluster.rollout.drains import PoolState
from ..model.course import RESUME_POOLS
from . import window
from .state import Aim, Kept, State
from .steps import ROUNDS, Note, Step, stop

BREACH = "breach"


def baseline(state: State) -> Kept | None:
    """The pools as the update found them. One that a run of another kind has left does not count."""
    # Someone else may have taken the cluster past the route's end.
    found = state.find("pools", state.end) or state.find("pools", "".join(state.asked.route[-1:]))
    return found if found and found.facts.get("control_plane_only") == state.asked.control_plane_only else None


def _held(state: State) -> dict[str, dict[str, str]]:
    """By pool and node, the configuration that is not to change."""
    return dict(found.facts.get("held", {})) if (found := baseline(state)) else {}


def to_hold(state: State) -> list[PoolState]:
    is_hop_left = state.asked.control_plane_only and bool(state.ahead)
    return [pool for pool in state.cluster.pools if (is_hop_left and not pool.is_required) or pool.name in _held(state)]


def hold(state: State, aim: Aim | None = None) -> Step | None:
    if not (loose := [pool.name for pool in to_hold(state) if not pool.is_paused]):
        return None
    key, names = f"pause {state.cluster.version}", listing(loose)
    if not state.cluster.is_updating and state.tries(key) > ROUNDS:
        return stop(f"Something keeps unpausing the pool {names}, such as Argo CD. Stop that, and run this again.")
    is_lost = any(state.find("pause", name) or name in _held(state) for name in loose)
    why = f"Someone has unpaused the pool {names}, so it is paused again." if is_lost else f"Pause the pool {names}."
    return Step("pause", why, key, names, tuple(loose), aim=aim)


def hold_again(state: State) -> Step | None:
    """Before all else, because the pool takes its first node within seconds."""
    was_held = any(state.find("pause", pool.name) and state.opening for pool in to_hold(state))
    is_running = state.cluster.updating_to in state.ahead or state.own_request
    return hold(state) if was_held or is_running or baseline(state) else None


def pools_note(state: State, but: str = "", hop: str = "") -> Note | None:
    """None where the one that is on record still holds. `but` is a pool to let go, and `hop` a release to request."""
    cluster, asked, hops = state.cluster, state.asked, [hop] * bool(hop)
    if found := baseline(state):
        facts = {**found.facts, "held": {name: nodes for name, nodes in _held(state).items() if name != but}}
        facts["requested"] = list(dict.fromkeys([*found.facts.get("requested", ()), *hops]))
        return Note("pools", state.end, found.description, facts) if facts != found.facts else None
    kept_back = (p for p in cluster.pools if p.is_paused and p.nodes and not p.is_required and p.name != but)
    facts = {
        "control_plane_only": asked.control_plane_only,
        "latest": cluster.updating_to or cluster.version,
        "requested": hops,
        "paused": [pool.name for pool in cluster.pools if pool.is_paused],
        "held": {p.name: p.nodes for p in kept_back if asked.control_plane_only or p.name in asked.resume_pools},
    }
    return Note("pools", state.end, f"The pools before the update to {state.end}", facts)


def with_the_pools(state: State, step: Step, but: str = "", hop: str = "") -> Step:
    note, earlier = pools_note(state, but, hop), baseline(state)
    return replace(step, forgets=(*step.forgets, earlier.name) if note and earlier else step.forgets).noting(note)


def note_the_pools(state: State) -> Step | None:
    """For an update that another run, or someone else, has begun."""
    if not state.cluster.updating_to or not (note := pools_note(state)):
        return None
    return Step("tidy", f"{note.description} go on record.", "note the pools", notes=(note,))


def breach(state: State) -> Step | None:
    """What has happened although it was ruled out. The run that reports it drops the baseline, so the next goes on."""
    if not (found := baseline(state)):
        return None
    said = [*_escaped_nodes(state), *_foreign_pauses(state, found), *_foreign_hops(state, found)]
    why = " ".join([*said, "To carry on all the same, run the same command again."])
    return stop(why, f"{BREACH} {why}") if said else None


def is_breach_told(state: State) -> bool:
    """More can happen while the run winds down. That is for the next run to report."""
    told, now = state.effort.stopped_by, breach(state)
    return told.startswith(BREACH) and (not now or now.key == told)


def _escaped_nodes(state: State) -> list[str]:
    held = _held(state)
    moved = {
        pool.name: [node for node, then in held.get(pool.name, {}).items() if pool.nodes.get(node, then) != then]
        for pool in state.cluster.pools
    }
    return [
        f"The pool {name} was to stay paused, but someone unpaused it, and these nodes were updated: {listing(nodes)}."
        for name, nodes in moved.items()
        if nodes
    ]


def _foreign_pauses(state: State, found: Kept) -> list[str]:
    known = {*found.facts.get("paused", ()), *window.pools_to_resume(state), *(pool.name for pool in to_hold(state))}
    new = [pool for pool in state.cluster.pools if pool.is_paused and pool.nodes and pool.name not in known]
    names = [pool.name for pool in new if pool.is_behind or state.ahead]
    return [f"Someone has paused the pool {listing(names)} in the course of the update."] * bool(names)


def _foreign_hops(state: State, found: Kept) -> list[str]:
    """A backup on record is not enough: the hop may have begun while it was being taken."""
    history, latest = state.cluster.history, found.facts.get("latest")
    requested = found.facts.get("requested", ())
    said = []
    for end, start in takewhile(lambda hop: hop[0] != latest, pairwise(history)):
        lacking = f"without this update's checks and its backup of {start}"
        if end not in requested:
            said.append(f"Someone else has started the update to {end}, {lacking}.")
        elif start not in (latest, *requested):
            said.append(f"The update to {end} has begun from another release than planned, {lacking}.")
    return said


def paused_for_the_night(state: State) -> PoolState | None:
    """It finishes its hop before the next begins. One that the user holds back or has named takes its usual turn."""
    names = [name for name in window.paused_pools(state) if name not in state.asked.resume_pools]
    return state.cluster.pool(names[0]) if names and not state.asked.control_plane_only else None


def next_to_resume(state: State) -> PoolState | None:
    pools = map(state.cluster.pool, state.asked.resume_pools)
    return next((pool for pool in pools if pool and pool.is_paused), None)


def resume_key(pool: str) -> str:
    return f"resume {pool}"


def resume(state: State, pool: PoolState, aim: Aim) -> Step:
    own = tuple(kept.name for kept in state.of_kind("pause") if kept.subject == pool.name)
    step = Step("resume", f"Unpause the pool {pool.name}.", resume_key(pool.name), pool.name, own, aim=aim)
    return with_the_pools(state, step, but=pool.name)


def refuse_to_resume_twice(state: State, pool: PoolState) -> Step | None:
    if not state.tries(resume_key(pool.name)):
        return None
    return stop(
        f"Someone has paused the pool {pool.name} again after this run had resumed it. "
        f"When its nodes may reboot, run this again with {RESUME_POOLS}={pool.name}."
    )
