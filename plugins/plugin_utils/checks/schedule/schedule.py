"""The update's schedule, as report.json has it."""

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
    """What the whole update saves if this pool alone is changed."""


@dataclass(frozen=True)
class PoolSchedule:
    name: str
    """The pool's name."""
    nodes: int
    """Its number of nodes."""
    paused: bool = False
    """Whether it is paused."""
    max_unavailable: int | None = None
    """`maxUnavailable` as a number of nodes."""
    unavailable: list[str] = field(default_factory=list)
    """The nodes that use up a part of `max_unavailable` before the update begins."""
    waves: list[list[str]] = field(default_factory=list)
    """A list of waves, each a list of node names."""
    wave_minutes: int = 0
    """The time for one wave."""
    basis: Literal["own_reboots", "control_plane_reboots", "red_hat", "red_hat_bare_metal"] | None = None
    """Where that time comes from: `own_reboots`, `control_plane_reboots`, `red_hat` or `red_hat_bare_metal`."""
    start_minute: int = 0
    """When the pool begins in each hop."""
    minutes: int = 0
    """How long it takes in each hop. For a paused pool, once it is unpaused."""
    largest_clean: int | None = None
    """The largest `maxUnavailable` that lets every rehearsed drain end. It is 0 if none
    does, and null if the pool was not rehearsed."""
    larger: list[LargerLimit] = field(default_factory=list)
    """The larger limits that save time."""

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
    """`standard`, `single_node` or `hosted`."""
    hops: list[Hop]
    """Each hop, such as `4.18.9 to 4.19`."""
    pools: list[PoolSchedule]
    """The pools that have nodes, starting with the control plane's."""
    other_nodes: list[str]
    """The nodes that no pool updates."""
    reboots: int | None = None
    """The number of node reboots in all hops together."""
    minutes: int | None = None
    """The estimate for all hops together."""
    longest_minutes: int | None = None
    """That estimate with slow operators."""
    hop_minutes: int | None = None
    """The time for one hop."""
    operators_minutes: int | None = None
    """The time for the operators in one hop."""
    basis: Literal["history", "red_hat"] | None = None
    """Where the operators' time comes from: `history` or `red_hat`."""
    earlier_updates: list[EarlierUpdate] = field(default_factory=list)
    """The earlier updates that were used."""
    control_plane_only: Totals | None = None
    """Null, or the totals of a Control Plane Only update."""
    held_pools: list[str] = field(default_factory=list)
    """The pools that `remediation_control_plane_only` holds back. The totals include their one update, after the last
    hop."""
