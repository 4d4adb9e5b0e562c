"""The geometry of a schedule's timeline. Places and widths are percentages of one hop."""

import math
from dataclasses import dataclass

from ..base.text import count, listing
from ..checks.schedule.schedule import PoolSchedule, Schedule

TICKS = 8
STEPS = (5, 10, 15, 30, 60, 120, 180, 360, 720, 1440)
WAVES_IN_A_BLOCK = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000)
DIGIT = 1.5
"""The width of one character of a label, on a sheet of paper."""
OPEN_LIST = 24
"""A pool of more nodes has its list folded, and so not printed."""


@dataclass(frozen=True)
class Block:
    left: float
    width: float
    label: str
    title: str


@dataclass(frozen=True)
class Lane:
    name: str
    kind: str
    blocks: list[Block]
    remark: str = ""


@dataclass(frozen=True)
class WaveList:
    title: str
    is_open: bool
    waves: list[tuple[str, str]]
    """When each begins, and its nodes."""


@dataclass(frozen=True)
class Timeline:
    ticks: list[tuple[float, str]]
    lanes: list[Lane]
    lists: list[WaveList]


def clock(minutes: int) -> str:
    return "{}:{:02}".format(*divmod(minutes, 60))


def of(schedule: Schedule) -> Timeline | None:
    if not (span := schedule.hop_minutes):
        return None
    step = next((step for step in STEPS if span / step <= TICKS), STEPS[-1] * math.ceil(span / STEPS[-1] / TICKS))
    before = schedule.operators_minutes or 0
    operators = Block(0, _share(before, span), "", f"The operators are updated until {clock(before)}.")
    return Timeline(
        # The last label needs room to its right.
        [(_share(minute, span), clock(minute)) for minute in range(0, span, step) if _share(minute, span) < 94],
        [Lane("Operators", "operators", [operators]), *(_lane(pool, span) for pool in schedule.pools)],
        [_wave_list(pool) for pool in schedule.pools if pool.waves],
    )


def _share(minutes: int, span: int) -> float:
    return round(100 * minutes / span, 3)


def _start(pool: PoolSchedule, wave: int) -> int:
    return pool.start_minute + wave * pool.wave_minutes


def _lane(pool: PoolSchedule, span: int) -> Lane:
    if not (total := len(pool.waves)):
        return Lane(pool.name, "paused", [], f"Paused, with {count(pool.nodes, 'node')}")

    def fits(label: str, waves: int) -> bool:
        return _share(waves * pool.wave_minutes, span) >= DIGIT * (len(label) + 0.5)

    # Waves that are too narrow for their numbers are drawn several to a block.
    size = next((size for size in WAVES_IN_A_BLOCK if fits(_numbers(total - size, total), size)), total)
    blocks = []
    for first in range(0, total, size):
        end = min(first + size, total)
        label, nodes = _numbers(first, end), [name for wave in pool.waves[first:end] for name in wave]
        title = f"{clock(_start(pool, first))} to {clock(_start(pool, end))}: {listing(nodes, 4)}"
        place = _share(_start(pool, first), span), _share((end - first) * pool.wave_minutes, span)
        blocks.append(Block(*place, label if fits(label, end - first) else "", title))
    return Lane(pool.name, "control-plane" if pool.is_control_plane else "workers", blocks)


def _numbers(first: int, end: int) -> str:
    return str(end) if end - first == 1 else f"{max(first, 0) + 1}-{end}"


def _wave_list(pool: PoolSchedule) -> WaveList:
    times = f"from {clock(pool.start_minute)} to {clock(pool.end_minute)}"
    title = f"{pool.name}: {count(pool.nodes, 'node')} in {count(len(pool.waves), 'wave')}, {times}"
    waves = [(clock(_start(pool, number)), ", ".join(wave)) for number, wave in enumerate(pool.waves)]
    return WaveList(title, pool.nodes <= OPEN_LIST, waves)
