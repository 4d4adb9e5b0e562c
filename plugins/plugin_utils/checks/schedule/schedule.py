"""The update's schedule, field for field as docs/reference.md describes it."""

from dataclasses import dataclass, field
from typing import Literal

from ...base.versions import Hop
from .durations import EarlierUpdate

CONTROL_PLANE, ARBITER = "master", "arbiter"


@dataclass(frozen=True)
class LargerLimit:
    max_unavailable: int
    waves: int
    saves_minutes: int
    """Of the whole update, if this pool alone is changed."""


@dataclass(frozen=True)
class PoolSchedule:
    name: str
    nodes: int
    paused: bool = False
    max_unavailable: int | None = None
    unavailable: list[str] = field(default_factory=list)
    """The nodes that use up a part of `max_unavailable` before the update begins."""
    waves: list[list[str]] = field(default_factory=list)
    wave_minutes: int = 0
    basis: Literal["own_reboots", "control_plane_reboots", "red_hat", "red_hat_bare_metal"] | None = None
    start_minute: int = 0
    minutes: int = 0
    """In each hop. For a paused pool, once it is unpaused."""
    largest_clean: int | None = None
    """The largest maxUnavailable that rehearses clean. 0 if there is none."""
    larger: list[LargerLimit] = field(default_factory=list)

    @property
    def is_control_plane(self) -> bool:
        return self.name in (CONTROL_PLANE, ARBITER)

    @property
    def end_minute(self) -> int:
        return self.start_minute + len(self.waves) * self.wave_minutes


@dataclass(frozen=True)
class Totals:
    minutes: int
    reboots: int


@dataclass(frozen=True)
class Schedule:
    topology: Literal["standard", "single_node", "hosted"]
    hops: list[Hop]
    pools: list[PoolSchedule]
    other_nodes: list[str]
    reboots: int | None = None
    minutes: int | None = None
    longest_minutes: int | None = None
    hop_minutes: int | None = None
    operators_minutes: int | None = None
    basis: Literal["history", "red_hat"] | None = None
    earlier_updates: list[EarlierUpdate] = field(default_factory=list)
    control_plane_only: Totals | None = None
    held_pools: list[str] = field(default_factory=list)
    """Those that a Control Plane Only update pauses. The totals include their one update, after the last hop."""
