"""An update's schedule, in words."""

from collections.abc import Iterator

from ..base.releases import facts
from ..base.text import count, duration, listing
from ..base.versions import release_name
from ..checks.schedule import durations
from ..checks.schedule.schedule import PoolSchedule, Schedule

NAMED_POOLS = 6
SINGLE_NODE = (
    "The control plane is one node, which is not drained. "
    "While that node reboots, the API and every workload on it are down."
)
PACES = {
    "own_reboots": "as in the pool's last rollout",
    "control_plane_reboots": "as in the control plane's last rollout",
    "red_hat": "as in Red Hat's example",
    "red_hat_bare_metal": "which Red Hat says that bare metal can exceed",
}


def _hours(minutes: int) -> str:
    """Never in days, because a maintenance window is booked in hours."""
    return duration(60 * minutes, has_days=False)


def brief(schedule: Schedule, is_blocked: bool) -> Iterator[tuple[str, str]]:
    """For the terminal."""
    yield "Schedule", total(schedule, is_blocked)
    if schedule.topology == "hosted":
        return
    yield "Schedule", f"The estimate comes from {_source(schedule)}."
    yield from (("Schedule", text) for text in _exceptions(schedule))
    yield "Waves", _waves(schedule)
    yield from (("Faster", text) for text in _faster(schedule))


def in_full(schedule: Schedule, is_blocked: bool) -> Iterator[tuple[str, str]]:
    """For a report that has the pools in a table."""
    yield "Estimate", total(schedule, is_blocked)
    yield from (("Basis", text) for text in _basis(schedule))
    yield from (("Note", text) for text in _exceptions(schedule))
    yield from (("Faster", text) for text in _faster(schedule))


def _waves(schedule: Schedule) -> str:
    moving = [pool for pool in schedule.pools if pool.waves]
    shown = sorted(moving, key=lambda pool: -pool.minutes)[:NAMED_POOLS]
    parts = [f"{p.name}: {count(p.nodes, 'node')} in {count(len(p.waves), 'wave')}" for p in moving if p in shown]
    parts += [count(hidden, "more pool")] if (hidden := len(moving) - len(shown)) else []
    return f"{'; '.join(parts) or 'None, because every pool is paused'}."


def table(schedule: Schedule) -> list[list[str]]:
    """A row for each pool, after a row of headings."""
    if schedule.topology == "hosted":
        return [["NodePool", "Nodes"], *([pool.name, str(pool.nodes)] for pool in schedule.pools)]
    time = "Time in each hop" if len(schedule.hops) > 1 else "Time"
    return [
        ["Pool", "Nodes", "maxUnavailable", "Waves", time, "Most nodes that can update at once", "A larger one saves"],
        *map(_row, schedule.pools),
    ]


def _row(pool: PoolSchedule) -> list[str]:
    waves = str(len(pool.waves)) if pool.waves else "paused"
    time = _hours(pool.minutes) + ("" if pool.waves else ", once unpaused")
    if pool.is_control_plane or not pool.waves:
        return [pool.name, str(pool.nodes), str(pool.max_unavailable), waves, time, "n/a", "n/a"]
    largest = "not rehearsed" if pool.largest_clean is None else str(pool.largest_clean or "none")
    savings = "; ".join(f"{_hours(limit.saves_minutes)} with {limit.max_unavailable}" for limit in pool.larger)
    return [pool.name, str(pool.nodes), str(pool.max_unavailable), waves, time, largest, savings or "n/a"]


def total(schedule: Schedule, is_blocked: bool) -> str:
    if schedule.minutes is None or schedule.reboots is None:
        nodes = sum(pool.nodes for pool in schedule.pools) + len(schedule.other_nodes)
        return (
            f"The control plane is hosted. NodePools on the management cluster replace or reboot the "
            f"{count(nodes, 'node')}, at a pace that cannot be seen from here, so there is no estimate."
        )
    subject = "Once nothing blocks it, the update" if is_blocked else "The update"
    hops = f" in {len(schedule.hops)} hops" if len(schedule.hops) > 1 else ""
    longest = schedule.longest_minutes or 0
    slow = f" Allow {_hours(longest)} in case the operators are slow." if longest > 1.1 * schedule.minutes else ""
    reboots = count(schedule.reboots, "node reboot")
    return f"{subject} takes about {_hours(schedule.minutes)}{hops}, with {reboots}.{slow}"


def _source(schedule: Schedule) -> str:
    updates = len(schedule.earlier_updates)
    control_plane = f"{count(updates, 'earlier update')} of this cluster" if updates else "Red Hat's figures"
    is_measured = {str(pool.basis).endswith("_reboots") for pool in schedule.pools}
    if is_measured == {False}:
        return f"{control_plane}, and from Red Hat's figure for a node" if updates else control_plane
    return f"{control_plane}, and from the pace of the nodes' last reboots"


def _basis(schedule: Schedule) -> Iterator[str]:
    if schedule.basis == "history":
        taken = ", ".join(f"{_hours(update.minutes)} to reach {update.version}" for update in schedule.earlier_updates)
        yield f"This cluster's control plane took {taken}."
    elif schedule.basis:
        yield (
            f"This cluster has no earlier update to go by. Red Hat gives {durations.OPERATORS} to "
            f"{durations.SLOW_OPERATORS} minutes for the operators."
        )
    alike: dict[str, list[str]] = {}
    for pool in schedule.pools:
        if pool.basis:
            alike.setdefault(f"{_hours(pool.wave_minutes)}, {PACES[pool.basis]}", []).append(pool.name)
    yield from (f"A wave of {listing(names)} takes {pace}." for pace, names in alike.items())


def _exceptions(schedule: Schedule) -> Iterator[str]:
    if schedule.topology == "single_node":
        yield SINGLE_NODE
    if paused := [pool for pool in schedule.pools if pool.paused and not pool.waves]:
        nodes, time = count(sum(pool.nodes for pool in paused), "node"), _hours(max(p.minutes for p in paused))
        names = listing(pool.name for pool in paused)
        counted = "are updated once, after the control plane" if schedule.held_pools else "are left out"
        yield f"Paused pools {counted}: {names}. Unpausing them reboots {nodes} and takes about {time}."
    for pool in schedule.pools:
        if pool.paused and pool.waves:
            yield f"The pool {pool.name} is paused. The update waits until you unpause it."
        if pool.waves and pool.unavailable:
            effect = "does not move" if len(pool.unavailable) >= (pool.max_unavailable or 1) else "is slower"
            yield f"The pool {pool.name} {effect} while these nodes are unavailable: {listing(pool.unavailable, 4)}."
    if schedule.other_nodes and schedule.topology != "hosted":
        yield f"No pool updates these nodes, so they are left out: {listing(schedule.other_nodes, 4)}."


def _faster(schedule: Schedule) -> Iterator[str]:
    moving = [pool for pool in schedule.pools if pool.waves]
    slowest = [pool for pool in moving if pool.end_minute == schedule.hop_minutes]
    # With two that are equally slow, neither saves anything alone.
    if len(slowest) == 1 and not slowest[0].is_control_plane:
        yield from _larger_limit(slowest[0])


def control_plane_only(schedule: Schedule) -> Iterator[str]:
    if (paired := schedule.control_plane_only) and schedule.reboots:
        ends = dict.fromkeys(hop.end.release for hop in schedule.hops[1:])
        channels = listing(f"eus-{release_name(end)}" for end in ends if facts(end).is_eus)
        spared = count(schedule.reboots - paired.reboots, "reboot")
        yield (
            f"A Control Plane Only update would avoid {spared}, and take about {_hours(paired.minutes)}. "
            f"It goes through the same releases, in {channels}, with the worker pools paused until each EUS release."
        )


def _larger_limit(pool: PoolSchedule) -> Iterator[str]:
    if not pool.larger:
        if pool.largest_clean == pool.max_unavailable and len(pool.waves) > 1:
            yield (
                f"Do not raise maxUnavailable of the pool {pool.name} above {pool.largest_clean}. "
                "In a rehearsal of the drains, a pod then had no node to go to, or a drain did not end."
            )
        return
    first, last = pool.larger[0], pool.larger[-1]
    change = f"Raising maxUnavailable of the pool {pool.name} to {first.max_unavailable}"
    saving = f"{change} would save {_hours(first.saves_minutes)}."
    if pool.largest_clean is None:
        yield f"{saving} That has not been rehearsed."
    elif pool.largest_clean == first.max_unavailable:
        yield f"{saving} No more nodes than that can update at once."
    else:
        most = "no more" if last is first else _hours(last.saves_minutes)
        yield f"{saving} Up to {pool.largest_clean} nodes can update at once, which would save {most}."
