"""Which budgets stall the update, which do so whatever chance does, and how many nodes can drain at once."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import starmap

from . import doubts
from .cohorts import Cohort, Limit
from .node_sets import union
from .plays import Play, Stall, always_fit, outcome
from .proofs import Effort, Proof, Search, circle_of
from .stage import Stage

MOST_PLAYS, FEWEST_PLAYS, PODS_PLAYED = 200, 2, 12_000
"""A small cluster is played more often, since it costs less and one placement weighs more."""
SEARCH_EFFORT = 1_500_000
NODES_TRIED = 4


@dataclass(frozen=True)
class Verdict:
    stall: Stall
    is_certain: bool = False
    stalled: int = 0
    played: int = 0
    """With `stalled`, for one that is not certain."""
    is_node_certain: bool = False
    rivals: tuple[Limit, ...] = ()
    """With other placements, one of these budgets stalls the update in its place."""


def plays_for(stage: Stage) -> int:
    pods = sum(len(cohort.homes) for cohort in stage.cohorts)
    return max(FEWEST_PLAYS, min(MOST_PLAYS, PODS_PLAYED // (pods or 1)))


def verdicts(stage: Stage) -> list[Verdict]:
    """A budget runs out only while one of its pods has no node."""
    guarded = [cohort for limit in stage.limits for cohort in limit.cohorts]
    return [] if always_fit(stage, guarded) else _Rehearsal(stage).verdicts()


class _Rehearsal:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._proof, self._effort = stage, Proof(stage), Effort(SEARCH_EFFORT)
        self._certain: dict[Limit, Verdict] = {}
        self._unproved: set[tuple[Limit, int]] = set()

    def verdicts(self) -> list[Verdict]:
        """A stall can cause others. So the plays start anew, without its budget, whenever one is found certain."""
        while True:
            known = len(self._certain)
            possible, has_clean_play = self._play()
            if len(self._certain) == known and not has_clean_play:
                self._certain |= {verdict.stall.limit: verdict for verdict in self._searched(possible)}
            if len(self._certain) == known:
                return sorted([*self._certain.values(), *possible], key=lambda verdict: verdict.stall.limit.number)

    def _play(self) -> tuple[list[Verdict], bool]:
        first: dict[Limit, Stall] = {}
        times, plays, has_clean_play = Counter[Limit](), plays_for(self._stage), False
        for seed in range(plays):
            stalls = outcome(self._stage, seed, self._certain).stalls
            if proved := {stall.limit: verdict for stall in stalls if (verdict := self._proved(stall))}:
                self._certain |= proved
                return [], False
            has_clean_play |= not stalls
            times.update(stall.limit for stall in stalls)
            first = {stall.limit: stall for stall in stalls} | first
        return [Verdict(stall, stalled=times[limit], played=plays) for limit, stall in first.items()], has_clean_play

    def _proved(self, stall: Stall) -> Verdict | None:
        homes = Counter(home for cohort in stall.limit.cohorts for home in cohort.homes if home >= 0)
        for node in (stall.node, *(home for home, _ in homes.most_common(NODES_TRIED))):
            if (stall.limit, node) not in self._unproved:
                if self._proof.holds(stall.limit, node):
                    return Verdict(stall, is_certain=True, is_node_certain=node == stall.node)
                self._unproved.add((stall.limit, node))
        return None

    def _searched(self, possible: list[Verdict]) -> list[Verdict]:
        """A search keeps a node that is away closed for good, which need not be so."""
        if self._stage.turns.away:
            return []
        return [*self._alone(possible)] or self._together(possible)

    def _alone(self, possible: list[Verdict]) -> Iterator[Verdict]:
        for verdict in (verdict for verdict in possible if verdict.stalled == verdict.played):
            limit = verdict.stall.limit
            circle = circle_of(self._stage, limit)
            if _is_modelled(circle) and Search(self._stage, [limit], circle).goes_through(self._effort) is False:
                yield replace(verdict, is_certain=True)

    def _together(self, possible: list[Verdict]) -> list[Verdict]:
        """Every pod is followed, which only a small cluster allows. It finds the fewest budgets that are to blame."""
        stage, effort = self._stage, Effort(SEARCH_EFFORT)
        blamed = [limit for limit in stage.limits if limit not in self._certain]
        # A pod that waits already may do so for a reason that the rehearsal does not know.
        has_waiting = any(home < 0 for cohort in stage.cohorts for home in cohort.homes)
        if (
            has_waiting
            or not _is_modelled(set(stage.cohorts))
            or Search(stage, blamed).goes_through(effort) is not False
        ):
            return []
        times = {verdict.stall.limit: verdict.stalled for verdict in possible}
        for limit in sorted(blamed, key=lambda limit: times.get(limit, 0)):
            if (others := [o for o in blamed if o is not limit]) and Search(stage, others).goes_through(
                effort
            ) is False:
                blamed = others
        return [
            replace(verdict, is_certain=True, rivals=tuple(o for o in blamed if o is not verdict.stall.limit))
            for verdict in possible
            if verdict.stall.limit in blamed
        ]


def _is_modelled(cohorts: set[Cohort]) -> bool:
    movers = [cohort for cohort in cohorts if not cohort.stays]
    least = min(cohorts, key=lambda cohort: cohort.pod.demands.priority)
    return not any(doubts.about_pod(c) or c.outranks(least) or (c.limit and c.limit.unsure) for c in movers)


def largest_clean(stage: Stage, pool: str) -> int | None:
    """The largest `maxUnavailable` with no stall and no wait for a node but those that come one node at a time too.

    Stalls alone would be no measure: most budgets merely slow down a pool that is drained all at once.
    It is 0 if the pool stalls even one node at a time, and None if the pool has no node to drain. It is found by
    halving, so the number itself has been played, and not every smaller one.
    """
    if not (nodes := union(queue.nodes for queue in stage.turns.queues if queue.pool == pool)):
        return None

    def plays(number: int) -> list[tuple[Stage, int]]:
        changed = replace(stage, turns=stage.turns.with_max_unavailable(pool, number))
        if always_fit(changed, stage.cohorts):
            return []
        return [(changed, seed) for seed in range(max(1, plays_for(stage) // 8))]

    singly = list(starmap(outcome, plays(1)))
    anyway = [stall for play in singly for stall in play.stalls]
    if any(nodes >> stall.node & 1 for stall in anyway):
        return 0
    stalling, waiting = {stall.limit for stall in anyway}, {number for play in singly for number in play.waited}

    def is_clean(play: Play) -> bool:
        return all(play.waited <= waiting and {stall.limit for stall in stuck} <= stalling for stuck in play.steps())

    clean, too_many = 1, nodes.bit_count() + 1
    while too_many - clean > 1:
        number = (clean + too_many) // 2
        clean, too_many = (number, too_many) if all(map(is_clean, starmap(Play, plays(number)))) else (clean, number)
    return clean
