"""Playing the update through once, with chance deciding what the cluster leaves to chance."""

from collections.abc import Collection, Iterator
from itertools import chain
from random import Random
from typing import NamedTuple

from .cohorts import HELD_BACK, WAITING, Cohort, Limit
from .moment import Moment
from .node_sets import NodeSet, members
from .stage import Stage


class Stall(NamedTuple):
    limit: Limit
    node: int
    moment: Moment

    @property
    def missing(self) -> list[Cohort]:
        """Those of the budget that lack a pod, but for the pods that only wait for their StatefulSet."""
        lacking = [cohort for cohort in self.limit.cohorts if self.moment.places[cohort.number][0] < 0]
        return [cohort for cohort in lacking if self.moment.places[cohort.number] != (HELD_BACK,)] or lacking


def stalls_at(moment: Moment) -> list[Stall]:
    """For a moment at which nothing can move: each budget that holds a pod, with the first node where it does."""
    nodes: dict[Limit, int] = {}
    for node in members(moment.draining):
        for cohort in map(moment.stage.cohorts.__getitem__, moment.movers[node]):
            if cohort.limit:
                nodes.setdefault(cohort.limit, node)
    return [Stall(limit, node, moment) for limit, node in nodes.items()]


class Play:
    """A budget that stalls it is lifted, as the fix would lift it, so that one play finds them all."""

    def __init__(self, stage: Stage, seed: int, lifted: Collection[Limit] = ()) -> None:
        self._now, self._cohorts, self._lifted = Moment(stage), stage.cohorts, set(lifted)
        self._chance = Random(seed)
        # A taint on the waiting nodes makes the scheduler favour the updated ones, but does not bind it.
        self._favours_updated = seed % 2 == 0
        self._full: dict[object, tuple[NodeSet, NodeSet]] = {}
        """By request: the nodes that had no room for it, and those that were updated by then."""
        self.waited: set[int] = set()
        """The cohorts of which a pod fitted nowhere while a node rebooted."""

    def stalls(self) -> list[Stall]:
        return [stall for stuck in self.steps() for stall in stuck]

    def steps(self) -> Iterator[list[Stall]]:
        """It pauses whenever nothing can move, with the stalls if no node is about to come back."""
        now = self._now
        while True:
            self._place_waiting()
            while nodes := now.next_nodes():
                now.cordon(self._chance.choice([*members(nodes)]) if nodes & nodes - 1 else nodes.bit_length() - 1)
            if not now.draining:
                return
            while self._evict():
                self._place_waiting()
            # A reboot takes longer than a pod's start, so a node comes back only when nothing else moves.
            if drained := [node for node in members(now.draining) if not now.movers[node]]:
                self.waited |= now.waiting
                yield []
                now.bring_back(self._chance.choice(drained))
            else:
                yield (stuck := stalls_at(now.copy()))
                self._lifted.update(stall.limit for stall in stuck)

    def _evict(self) -> bool:
        now, has_evicted = self._now, False
        pods = [(self._cohorts[number], node) for node in members(now.draining) for number in now.movers[node]]
        self._chance.shuffle(pods)
        for cohort, node in pods:
            if not now.is_held(cohort) or cohort.limit in self._lifted:
                now.evict(cohort, node)
                has_evicted = True
                # The scheduler races the drain's other evictions.
                if self._chance.getrandbits(1):
                    self._place(cohort)
        return has_evicted

    def _place_waiting(self) -> None:
        while True:
            waiting = sorted(self._now.waiting)
            self._chance.shuffle(waiting)
            if not sum(self._place(self._cohorts[number]) for number in waiting):
                return

    def _place(self, cohort: Cohort) -> bool:
        now = self._now
        if WAITING not in now.places[cohort.number] or not (nodes := now.candidates(cohort)):
            return False
        # An open node gains room only by being drained and coming back.
        full, updated = self._full.get(cohort.request, (0, 0))
        full &= ~(now.updated ^ updated)
        nodes &= ~full
        favoured = nodes & now.updated if self._favours_updated else 0
        start = self._chance.randrange(len(now.free))
        tries = (
            part for some in (favoured, nodes ^ favoured) for part in (some >> start << start, some % (1 << start))
        )
        is_placed = False
        for node in chain.from_iterable(map(members, tries)):
            if is_placed := now.has_room(cohort, node):
                now.place(cohort, node)
                break
            full |= 1 << node
        self._full[cohort.request] = full, now.updated
        return is_placed
