"""A running update's standing, in words."""

from collections.abc import Iterator

from ..base.text import count, duration, listing
from ..cluster.rollout.standing import CONTROL_PLANE_POOL, PoolProgress, Standing

KINDS = {
    "update": "The update to {}",
    "installation": "The installation of {}",
    "multi_architecture": "The move of {} to its multi-architecture image",
    "rollback": "The rollback to {}",
}
NODE_STATES = {
    "draining": "Draining",
    "updating": "Taking the update",
    "rebooting": "Rebooting",
    "degraded": "Degraded",
    "unavailable": "Not ready or cordoned",
}
NAMED, WORTH_TELLING = 3, 600


def is_held_up(update: Standing) -> bool:
    return bool(update.failure) or update.pace in ("slow", "stalled") or any(pool.degraded for pool in update.pools)


def in_place_of_a_target(update: Standing, target: str | None) -> str:
    """For the headline, where `from one release to another` would mislead."""
    if update.kind == "installation":
        return f"OpenShift {update.version}, still being installed"
    if target != update.version:
        return ""
    if update.kind == "multi_architecture":
        return f"OpenShift {update.version}, moving to the multi-architecture image"
    if update.kind == "rollback":
        return f"OpenShift {update.previous}, being rolled back to {update.version}"
    return f"OpenShift {update.previous} to {update.version}" if update.phase == "workers" else ""


def brief(update: Standing) -> str:
    """For a fleet's one line."""
    if update.kind != "update":
        return _progress(update)
    part = "The workers are" if update.phase == "workers" else "The control plane is"
    state = "updating to" if update.percent is None else f"{update.percent}% updated to"
    waiting = f", waiting for {_awaited(update, 3)}" if update.waiting_for else ""
    pace = f" The update is {update.pace}." if update.pace in ("slow", "stalled") else ""
    return f"{part} {state} {update.version}{_after(update.seconds)}{waiting}.{pace}"


def step(update: Standing) -> str:
    """For the line that a driven update prints. It has no time in it, so it changes only when the update moves."""
    done = "under way" if update.percent is None else f"{update.percent}% done"
    what = f"{KINDS[update.kind].format(update.version)} is" if update.phase == "control_plane" else "The nodes are"
    waiting = f", waiting for {_awaited(update, 5)}" if update.waiting_for else ""
    pools = "; ".join(_pool(pool) for pool in update.pools if pool.updated < pool.nodes and not pool.paused)
    trouble = f" The cluster reports: {update.failure.rstrip('.')}." if update.failure else ""
    return f"{what} {done}{waiting}{f' ({pools})' if pools else ''}.{trouble}"


def left(minutes: int) -> str:
    return f"About {duration(60 * minutes)} left." if minutes > 0 else "That is longer than it usually takes."


def lines(update: Standing) -> Iterator[tuple[str, str]]:
    pace = [f"{update.pace.capitalize()}."] if update.pace else []
    yield "Update" if update.is_update else "Rollout", " ".join([*pace, _progress(update), *_times(update)])
    if update.waiting_for:
        since = f", which began updating {duration(update.waiting_seconds)} ago" if update.waiting_seconds else ""
        yield "Waiting", f"For {_awaited(update, 10)}{since}."
    if operators := " ".join(_operators(update)):
        yield "Operators", operators
    if update.failure:
        yield "Trouble", f"The ClusterVersion reports: {update.failure}"
    # Until the machine config operator has its turn, the pools are up to date with the old release.
    if any(pool.updated < pool.nodes for pool in update.pools):
        yield "Pools", "; ".join(map(_pool, update.pools)) + "."
    by_state = {words: [node.name for node in update.nodes if node.state == key] for key, words in NODE_STATES.items()}
    yield from (("Nodes", f"{words}: {listing(names, NAMED)}.") for words, names in by_state.items() if names)
    yield from (("Paused", _paused(pool, update)) for pool in update.pools if _is_left_out(pool, update))
    if update.last_completed is not None:
        last = f"The last release that did was {update.last_completed}." if update.last_completed else ""
        yield "Earlier", f"The update to {update.previous} never completed. {last}".strip()
    if update.alerts:
        names = (f"{a.name} ({', '.join(filter(None, (a.severity, a.namespace)))})" for a in update.alerts)
        yield "Alerts", f"These began during the update: {listing(names, NAMED + 1)}."


def _progress(update: Standing) -> str:
    if update.phase == "configuration":
        done = "" if update.percent is None else f", and are {update.percent}% done"
        return f"The control plane is at {update.version}. Nodes are taking a new configuration{done}."
    if update.phase == "workers":
        done = "still updating" if update.percent is None else f"{update.percent}% done"
        return f"The control plane is at {update.version}, and the workers are {done}."
    done = "under way" if update.percent is None else f"{update.percent}% done"
    return f"{KINDS[update.kind].format(update.version)} is {done}."


def _times(update: Standing) -> Iterator[str]:
    if update.seconds is not None:
        yield f"{'The update' if update.phase == 'workers' else 'It'} began {duration(update.seconds)} ago."
    if update.pace != "progressing" and (quiet := update.quiet_seconds or 0) >= WORTH_TELLING:
        yield f"Nothing has moved for {duration(quiet)}."
    if update.pace in ("progressing", "slow"):
        yield left(update.minutes_left or 0)


def _operators(update: Standing) -> Iterator[str]:
    if update.operators and update.operators_updated != update.operators:
        yield f"{update.operators_updated} of {update.operators} are at the new version."
    unnamed = [] if set(update.operators_updating) <= set(update.waiting_for) else update.operators_updating
    by_state = {"Updating": unnamed, "Unavailable": update.operators_unavailable, "Degraded": update.operators_degraded}
    yield from (f"{words}: {listing(names, NAMED + 1)}." for words, names in by_state.items() if names)


def _is_left_out(pool: PoolProgress, update: Standing) -> bool:
    return pool.paused and update.is_update and (update.phase == "control_plane" or pool.updated < pool.nodes)


def _paused(pool: PoolProgress, update: Standing) -> str:
    ending = ", and the update cannot complete" * (pool.name == CONTROL_PLANE_POOL)
    return f"The pool {pool.name} is paused. Until you unpause it, its nodes do not get {update.version}{ending}."


def _awaited(update: Standing, limit: int) -> str:
    kind = "operator" if update.phase == "control_plane" else "pool"
    return f"the {kind}{'s' if len(update.waiting_for) > 1 else ''} {listing(update.waiting_for, limit)}"


def _pool(pool: PoolProgress) -> str:
    remarks = [f"{pool.degraded} degraded"] * bool(pool.degraded) + ["paused"] * pool.paused
    return ", ".join([f"{pool.name}: {pool.updated} of {count(pool.nodes, 'node')} updated", *remarks])


def _after(seconds: int | None) -> str:
    return "" if seconds is None else f" after {duration(seconds)}"
