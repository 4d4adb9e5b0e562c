"""A running update's standing, in words."""

from collections.abc import Iterator

from ..base.text import count, duration, listing
from ..cluster.rollout.standing import PoolProgress, Standing


def is_held_up(update: Standing) -> bool:
    return bool(update.failure) or any(pool.degraded for pool in update.pools)


def brief(update: Standing) -> str:
    """For a fleet's one line."""
    part = "The workers are" if update.phase == "workers" else "The control plane is"
    state = "updating to" if update.percent is None else f"{update.percent}% updated to"
    waiting = f", waiting for {_awaited(update, 3)}" if update.waiting_for else ""
    return f"{part} {state} {update.version}{_after(update.seconds)}{waiting}."


def step(update: Standing) -> str:
    """For the line that a driven update prints. It has no time in it, so it changes only when the update moves."""
    done = "under way" if update.percent is None else f"{update.percent}% done"
    what = f"The update to {update.version} is" if update.phase == "control_plane" else "The nodes are"
    waiting = f", waiting for {_awaited(update, 5)}" if update.waiting_for else ""
    pools = "; ".join(_pool(pool) for pool in update.pools if pool.updated < pool.nodes and not pool.paused)
    trouble = f" The cluster reports: {update.failure.rstrip('.')}." if update.failure else ""
    return f"{what} {done}{waiting}{f' ({pools})' if pools else ''}.{trouble}"


def left(minutes: int) -> str:
    return f"About {duration(60 * minutes)} left." if minutes > 0 else "That is longer than it usually takes."


def lines(update: Standing) -> Iterator[tuple[str, str]]:
    yield "Update" if update.is_update else "Rollout", " ".join(_progress(update))
    if update.waiting_for:
        since = f", which began updating {duration(update.waiting_seconds)} ago" if update.waiting_seconds else ""
        yield "Waiting", f"For {_awaited(update, 10)}{since}."
    if update.failure:
        yield "Trouble", f"The ClusterVersion reports: {update.failure}"
    # Until the machine config operator has its turn, the pools are up to date with the old release.
    if any(pool.updated < pool.nodes for pool in update.pools):
        yield "Pools", "; ".join(map(_pool, update.pools)) + "."


def _progress(update: Standing) -> Iterator[str]:
    if update.phase == "configuration":
        done = "" if update.percent is None else f", and are {update.percent}% done"
        yield f"The control plane is at {update.version}. Nodes are taking a new configuration{done}."
    elif update.phase == "workers":
        done = "still updating" if update.percent is None else f"{update.percent}% done"
        yield f"The control plane is at {update.version}, and the workers are {done}."
    else:
        done = "under way" if update.percent is None else f"{update.percent}% done"
        yield f"The update to {update.version} is {done}."
    if update.seconds is not None:
        yield f"The update began {duration(update.seconds)} ago."
    if update.operators and update.operators_updated != update.operators:
        yield f"Operators at the new version: {update.operators_updated} of {update.operators}."


def _awaited(update: Standing, limit: int) -> str:
    kind = "operator" if update.phase == "control_plane" else "pool"
    return f"the {kind}{'s' if len(update.waiting_for) > 1 else ''} {listing(update.waiting_for, limit)}"


def _pool(pool: PoolProgress) -> str:
    remarks = [f"{pool.degraded} degraded"] * bool(pool.degraded) + ["paused"] * pool.paused
    return ", ".join([f"{pool.name}: {pool.updated} of {count(pool.nodes, 'node')} updated", *remarks])


def _after(seconds: int | None) -> str:
    return "" if seconds is None else f" after {duration(seconds)}"
