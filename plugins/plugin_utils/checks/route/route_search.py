"""The best way through the update graph."""

import heapq
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ...base.versions import Version, newness


class Cost(NamedTuple):
    """In the order of their weight. So one more update is taken to avoid a risk, but not to avoid a doubt."""

    exposed: int = 0
    """Hops with a risk that applies."""
    bold: int = 0
    """Hops that only a less cautious channel than the cluster's has."""
    hops: int = 0
    in_doubt: int = 0

    def plus(self, other: "Cost") -> "Cost":
        return Cost(*(own + added for own, added in zip(self, other, strict=True)))

    @property
    def is_clean(self) -> bool:
        return not (self.exposed or self.bold or self.in_doubt)


class Way(NamedTuple):
    cost: Cost
    stops: tuple[str, ...]
    """With the release that it starts from."""


def best_ways(start: str, onward: Callable[[str], Mapping[str, Cost]], releases: Iterable[str]) -> dict[str, Way]:
    """To each release that can be reached. Of equal ways, the one through the newest releases."""
    age = {name: rank for rank, name in enumerate(sorted({start, *releases}, key=newness, reverse=True))}
    ways: dict[str, Way] = {}
    waiting = [(Cost(), 0, start, "")]
    while waiting:
        cost, _, here, before = heapq.heappop(waiting)
        if here not in ways:
            ways[here] = Way(cost, (*ways[before].stops, here) if before else (here,))
            for there, added in onward(here).items():
                if there not in ways:
                    heapq.heappush(waiting, (cost.plus(added), age[here], there, here))
    return ways


def best_end(ways: Mapping[str, Way], goal: Version) -> str:
    ends = sorted((end for end in ways if goal.covers(Version.parse(end))), key=newness, reverse=True)
    return min((end for end in ends if ways[end].cost.hops), key=lambda end: ways[end].cost, default="")


def nearest_clean(ways: Mapping[str, Way], goal: Version) -> str:
    """Of the same minor release. Of two that are as near, the newer."""
    clean = (end for end, way in ways.items() if way.cost.is_clean and way.cost.hops)
    patches = sorted((end for end in clean if Version.parse(end).release == goal.release), key=newness, reverse=True)
    if goal.patch is None:
        return next(iter(patches), "")
    wanted = goal.patch
    return min(patches, key=lambda end: abs((Version.parse(end).patch or 0) - wanted), default="")
