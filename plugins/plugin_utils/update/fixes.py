"""Which faults matter to a step, which of their fixes are due, and the rollouts that fixes set off."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..model.rule import Rollout
from .state import Aim, Fault, State, Verdict
from .steps import ROUNDS, Note, Step, named, stop

SHORTEST_RENDER, LONGEST_RENDER = 30, 300
"""A pool has been seen to show a change after 5 s. Its controller may have to restart first, and some changes leave
some pools as they are."""


def concerns(is_for_drains: bool, own_pools: Sequence[str], pools: Collection[str]) -> bool:
    """Whether a fault or a fix has a bearing on a step that drains these pools."""
    return not is_for_drains or any(pool in own_pools or not own_pools for pool in pools)


def in_the_way(verdict: Verdict, pools: Collection[str]) -> list[Fault]:
    return [fault for fault in verdict.faults if fault.blocks and concerns(fault.is_for_drains, fault.pools, pools)]


def due(verdict: Verdict, pools: Collection[str]) -> list[Fault]:
    return [fault for fault in verdict.faults if fault.fix and concerns(fault.is_for_drains, fault.pools, pools)]


def key_of(rule: str, phase: str) -> str:
    return f"fix {rule} for {phase}"


def workaround(state: State, phase: str, aim: Aim, faults: list[Fault]) -> Step:
    """For the first of these faults, and the others of its rule."""
    own = [fault for fault in faults if fault.rule == faults[0].rule]
    rule, key = own[0].rule, key_of(own[0].rule, phase)
    if state.tries(key) >= ROUNDS:
        return stop(f"A fault keeps coming back after its fix, so something undoes the fix. {named(own)}")
    why = " ".join(f"Fix for {fault.object}: {description}." for fault in own for description in fault.fix)
    step = Step("workaround", why, key, rule, tuple(fault.object for fault in own), aim=aim)
    return step.noting(rollout_note(state, rule, own[0].rollout))


def rollout_note(state: State, rule: str, rollout: Rollout) -> Note | None:
    if not rollout:
        return None
    before = {pool.name: pool.configuration for pool in state.cluster.pools if pool.nodes}
    facts = {"rollout": rollout, "configurations": before, "try": sum(state.effort.tries.values())}
    return Note("rollout", rule, f"The pools' configurations before a change by {rule}", facts)


def rollout_shows_within(state: State) -> float:
    """The seconds for which a rollout may still be on its way. Until then, nothing shows that it is coming."""
    longest = 0.0
    for note in state.of_kind("rollout"):
        before = note.facts.get("configurations", {})
        changed = [pool.configuration != before[pool.name] for pool in state.cluster.pools if pool.name in before]
        is_for_nodes = note.facts.get("rollout") != "control_plane"
        if not (is_for_nodes and all(changed)):
            limit = LONGEST_RENDER if is_for_nodes and not any(changed) else SHORTEST_RENDER
            age = min(kept.age for kept in state.kept if kept is note or kept.rule == note.subject)
            longest = max(longest, state.briefly(limit) - age)
    return longest
