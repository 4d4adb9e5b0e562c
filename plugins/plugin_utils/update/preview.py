"""The steps that a run would take: the planner's answers, on a cluster on which everything goes well."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ..base.text import count, listing
from ..cluster.rollout.drains import PoolState
from .planner import next_step
from .state import Aim, Cluster, Fault, Kept, State, Verdict
from .steps import Action, Step

MOST_STEPS = 5000
Judge = Callable[[Aim], Verdict]
"""What the rules say now of a step that lies ahead."""


@dataclass(frozen=True)
class Foreseen:
    action: Action
    text: str
    reboots: int = 0
    """The number of node reboots."""


def preview(state: State, judge: Judge) -> Iterator[tuple[Step, Foreseen | None]]:
    """Each step, with its line where the administrator would care. It ends with a stop or with the finish."""
    fixed: set[tuple[str, str]] = set()
    channels: set[str] = set()
    for _ in range(MOST_STEPS):
        step = next_step(state)
        if step.action == "assess" and step.aim:
            state = replace(state, verdict=_what_is_left(state, judge(step.aim), fixed, channels))
            continue
        yield step, _foreseen(state, step)
        if step.action in ("stop", "finish"):
            return
        fixed |= {(fault.rule, fault.object) for fault in _fixed_by(state, step) if not fault.is_temporary}
        channels |= {step.subject} if step.action == "channel" else set()
        tries = {**state.effort.tries, step.key: state.tries(step.key) + 1}
        waited = {**state.effort.waited, step.key: float("inf")} if step.action == "wait" else state.effort.waited
        effort = replace(state.effort, tries=tries, waited=waited)
        state = State(
            state.asked, _cluster_after(state, step), _kept_after(state, step), None, effort, _left(state, step)
        )
    raise RuntimeError("The planner does not come to an end.")


def _what_is_left(state: State, verdict: Verdict, fixed: set[tuple[str, str]], channels: set[str]) -> Verdict:
    gone = {*fixed, *((kept.rule, kept.subject) for kept in state.of_kind("fix") if kept.age < 0)}
    # The cure of a symptom takes with it the cause that awaited the same change.
    eased = {f.object for f in verdict.faults if f.is_for_drains and (f.rule, f.object) in gone}
    faults = [f for f in verdict.faults if (f.rule, f.object) not in gone]
    faults = [fault for fault in faults if not (fault.is_for_drains and fault.object in eased)]
    if verdict.channel in channels:
        # The offers of another channel show only once the cluster is in it.
        faults = [fault for fault in faults if not fault.judges_offers]
        verdict = replace(verdict, channel="", awaits_offer=False, objection="")
    return replace(verdict, faults=tuple(faults))


def _left(state: State, step: Step) -> float | None:
    """Of the window."""
    if state.window_left is None:
        return None
    minutes = state.verdict.minutes if state.verdict and step.action in ("request", "resume") else 0
    return state.window_left - 60 * minutes - (step.seconds if step.key.startswith("soak ") else 0)


def _fixed_by(state: State, step: Step) -> list[Fault]:
    faults = state.verdict.faults if state.verdict and step.action == "workaround" else ()
    return [fault for fault in faults if fault.rule == step.subject and fault.object in step.objects]


def _foreseen(state: State, step: Step) -> Foreseen | None:
    if step.action == "request":
        return Foreseen("request", f"Assess once more, and request the update to {step.subject}.")
    if step.action == "hook":
        return Foreseen("hook", f"Run the hook {step.subject}.")
    if step.key.startswith("soak "):
        return Foreseen("wait", f"Wait for {count(state.asked.soak, 'second')}, and then compare the cluster's health.")
    if step.follows:
        pools = [pool for pool in state.cluster.pools if pool.name in state.draining]
        moving = {pool.name: number for pool in pools if (number := _reboots(state, pool))}
        each = listing(f"{count(number, 'node')} of {name}" for name, number in moving.items())
        text = f"Follow {step.subject[:1].lower()}{step.subject[1:]} to its end."
        return Foreseen("wait", text + f" These reboot: {each}." * bool(moving), sum(moving.values()))
    return None if step.action in ("tidy", "wait") else Foreseen(step.action, step.why)


def _reboots(state: State, pool: PoolState) -> int:
    if state.cluster.updating_to:
        return len(pool.nodes)
    return len({*pool.taken, *(node for node, own in pool.nodes.items() if own != pool.configuration)})


def _cluster_after(state: State, step: Step) -> Cluster:
    cluster = state.cluster

    def with_pools(change: Callable[[PoolState], PoolState]) -> Cluster:
        return replace(cluster, pools=tuple(map(change, cluster.pools)))

    if step.action in ("pause", "resume", "undo"):
        undone = (kept.subject for kept in state.of_kind("pause") if kept.name in step.objects)
        names = {"pause": step.objects, "resume": (step.subject,), "undo": tuple(undone)}[step.action]
        return with_pools(lambda pool: replace(pool, is_paused=step.action == "pause") if pool.name in names else pool)
    if any(fault.rollout == "reboot" for fault in _fixed_by(state, step)):
        return with_pools(partial(_rendered, step.key))
    if step.action == "request" or (step.action == "wait" and cluster.request and not step.follows):
        release = cluster.request.version if cluster.request else step.subject
        return replace(cluster, updating_to=release, history=(release, *cluster.history), request=None)
    if step.follows:
        cluster = with_pools(partial(_rendered, cluster.updating_to)) if cluster.updating_to else cluster
        return replace(with_pools(_rolled_out), version=cluster.updating_to or cluster.version, updating_to="")
    return replace(cluster, busy_operators=(), objection="", loading="") if step.action == "wait" else cluster


def _rendered(cause: str, pool: PoolState) -> PoolState:
    return replace(pool, configuration=f"{pool.name} after {cause}", is_behind=bool(pool.nodes))


def _rolled_out(pool: PoolState) -> PoolState:
    if pool.is_paused:
        return replace(pool, taken=())
    return replace(pool, nodes=dict.fromkeys(pool.nodes, pool.configuration), taken=(), is_behind=False, held_by=())


def _kept_after(state: State, step: Step) -> tuple[Kept, ...]:
    """A record that is only foreseen has a negative age."""
    new = partial(Kept, age=-1)
    added = [new(f"{note.kind} {step.key}", note.kind, note.subject, facts=note.facts) for note in step.notes]
    if step.action == "back_up":
        added.append(new(step.key, "backup", step.subject))
    if step.action == "pause":
        added += [new(f"pause {pool}", "pause", pool, f"Pause the pool {pool}") for pool in step.objects]
    for fault in (fault for fault in _fixed_by(state, step) if fault.is_temporary):
        put_back = " and ".join(part for part in fault.fix if part not in fault.lasting)
        kept = new(f"{fault.rule}:{fault.object}", "fix", fault.object, put_back, fault.rule)
        added.append(replace(kept, is_for_drains=fault.is_for_drains, pools=fault.pools))
    gone = {*step.forgets, *step.keeps, *(step.objects if step.action in ("undo", "resume") else ())}
    left = [kept for kept in state.kept if kept.name not in gone and not (kept.kind == "rollout" and step.seconds)]
    has_moved = step.action == "request"
    return tuple(replace(kept, has_moved=kept.has_moved or has_moved, obstacle="") for kept in (*added, *left))
