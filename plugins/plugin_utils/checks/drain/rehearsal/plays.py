"""Playing the update through once, with chance deciding what the cluster leaves to chance."""

from __future__ import annotations

from bisect import bisect_right, insort
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from functools import cache, lru_cache
from itertools import accumulate
from random import Random
from typing import NamedTuple, cast

from .cohorts import GONE, HELD_BACK, NO_COMPANY, SKEWED, WAITING, Cohort, Company, Limit, Reason, Spreading
from .node_sets import NodeSet, members, set_of, union
from .stage import Stage


class Moment:
    """Where every pod is, and which nodes are being drained."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.draining, self.updated = stage.turns.draining, 0
        self.places = [tuple(sorted(cohort.homes)) for cohort in stage.cohorts]
        """By cohort."""
        self.healthy = [0] * len(stage.limits)
        self.waiting = {cohort.number for cohort in stage.cohorts if WAITING in cohort.homes}
        free = [list(room) for room in stage.allocatable]
        movers: list[list[int]] = [[] for _ in free]
        for cohort in stage.cohorts:
            for node in (node for node in cohort.homes if node >= 0):
                for resource, amount in cohort.request:
                    free[node][resource] -= amount
                if not cohort.stays:
                    movers[node].append(cohort.number)
                if cohort.limit:
                    self.healthy[cohort.limit.number] += 1
        self.free = list(map(tuple, free))
        self.movers = list(map(tuple, movers))
        """By node: the cohort of each pod that a drain evicts."""

    @staticmethod
    def first(stage: Stage) -> Moment:
        """Worked out once, also for the stages that differ only in their pools' limits."""
        if Moment not in stage.played:
            stage.played[Moment] = Moment(stage)
        now = cast(Moment, stage.played[Moment]).copy()
        now.stage = stage
        return now

    def copy(self) -> Moment:
        other = copy(self)
        other.places, other.healthy, other.waiting = self.places[:], self.healthy[:], set(self.waiting)
        other.free, other.movers = self.free[:], self.movers[:]
        return other

    @property
    def closed(self) -> NodeSet:
        return self.draining | self.stage.turns.away

    def next_nodes(self) -> NodeSet:
        """Those of which the operator takes one now, in the first pool that has a free slot."""
        for queue in self.stage.turns.queues:
            left = queue.nodes & ~(self.draining | self.updated)
            if left and (queue.nodes & self.draining).bit_count() < queue.slots:
                return left & self.stage.turns.ties[next(members(left))]
        return 0

    def cordon(self, node: int) -> None:
        self.draining |= 1 << node

    def bring_back(self, node: int) -> None:
        self.draining ^= 1 << node
        self.updated |= 1 << node

    def is_held(self, cohort: Cohort) -> bool:
        return cohort.limit is not None and self.healthy[cohort.limit.number] <= cohort.limit.needed

    def evict(self, cohort: Cohort, node: int) -> None:
        line = cohort.line
        is_held_back = line and any(self.places[other][0] < 0 for other in line[: line.index(cohort.number)])
        self._move(cohort, node, GONE if not cohort.eligible else HELD_BACK if is_held_back else WAITING)

    def forget(self, cohort: Cohort, node: int) -> None:
        self._move(cohort, node, GONE)

    def place(self, cohort: Cohort, node: int) -> None:
        self._move(cohort, WAITING, node)
        for following in cohort.line:
            if self.places[following][0] < 0:
                if self.places[following] == (HELD_BACK,):
                    self._move(self.stage.cohorts[following], HELD_BACK, WAITING)
                break

    def _move(self, cohort: Cohort, source: int, target: int) -> None:
        """At most one of the two is a node. A large cluster's plays call this a hundred thousand times."""
        number = cohort.number
        places = list(self.places[number])
        places.remove(source)
        insort(places, target)
        self.places[number] = tuple(places)
        if target == WAITING:
            self.waiting.add(number)
        elif source == WAITING and WAITING not in places:
            self.waiting.discard(number)
        node, pods = (source, -1) if source >= 0 else (target, 1)
        if node < 0:
            return
        free = list(self.free[node])
        for resource, amount in cohort.request:
            free[resource] -= amount * pods
        self.free[node] = tuple(free)
        if cohort.limit:
            self.healthy[cohort.limit.number] += pods
        if pods > 0:
            self.movers[node] += (number,)
        elif not cohort.stays:
            movers = list(self.movers[node])
            movers.remove(number)
            self.movers[node] = tuple(movers)

    def has_room(self, cohort: Cohort, node: int) -> bool:
        free = self.free[node]
        for resource, amount in cohort.request:  # noqa: SIM110 (`all` takes three times as long)
            if amount > free[resource]:
                return False
        return True

    def candidates(self, cohort: Cohort) -> NodeSet:
        """The nodes that pass every filter but the one for room."""
        nodes = cohort.eligible & ~self.closed
        if nodes and (cohort.avoids or cohort.seeks or cohort.spreads):
            for _, passing in self.relations(cohort):
                nodes &= passing
        return nodes

    def relations(self, cohort: Cohort) -> Iterator[tuple[Reason, NodeSet]]:
        """The filters that depend on other pods, each with the nodes that pass it."""
        for reason, company in cohort.avoids:
            yield reason, ~self.near(company)
        for spreading in cohort.spreads:
            yield SKEWED, self._within_skew(cohort, spreading)
        near = [self.near(company) for company in cohort.seeks]
        for nodes, company in zip(near, cohort.seeks, strict=True):
            is_first = not any(near) and cohort.number in company.cohorts
            yield NO_COMPANY, company.labelled if is_first else nodes

    def near(self, company: Company) -> NodeSet:
        nodes, domains = 0, company.domains
        for other in company.cohorts:
            for node in self.places[other]:
                if node >= 0:
                    nodes |= domains[node]
        return nodes

    def _within_skew(self, cohort: Cohort, spreading: Spreading) -> NodeSet:
        rule, company, counted = spreading
        counted &= ~self.closed if rule.honors_taints else counted
        counts: dict[NodeSet, int] = {}
        for other in company.cohorts:
            for node in self.places[other]:
                if node >= 0 and counted >> node & 1:
                    counts[company.domains[node]] = counts.get(company.domains[node], 0) + 1
        # Domains do not overlap, so their sum is their union.
        has_empty_domain = counted & ~sum(counts) or len(counts) < rule.min_domains
        most = (0 if has_empty_domain else min(counts.values())) + rule.max_skew - (cohort.number in company.cohorts)
        return counted & ~sum(domain for domain, count in counts.items() if count > most)


@lru_cache(64)
def with_room(moment: Moment, request: tuple[tuple[int, int], ...]) -> NodeSet:
    """For a moment that no longer changes. The budgets that stall at one moment share it."""
    nodes: Sequence[int] = range(len(moment.free))
    for resource, amount in request:
        nodes = [node for node in nodes if amount <= moment.free[node][resource]]
    return set_of(nodes)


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
        self._now, self._cohorts, self._lifted = Moment.first(stage), stage.cohorts, set(lifted)
        self._chance = Random(seed)
        # A taint on the waiting nodes makes the scheduler favour the updated ones, but does not bind it.
        self._favours_updated = seed % 2 == 0
        self._full: dict[object, tuple[NodeSet, NodeSet]] = {}
        """By request: the nodes that had no room for it, and those that were updated by then."""
        self.waited: set[int] = set()
        """The cohorts of which a pod fitted nowhere while a node rebooted."""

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
        while waiting := [self._cohorts[number] for number in sorted(self._now.waiting)]:
            self._chance.shuffle(waiting)
            if not sum(map(self._place, waiting)):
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
        # The favoured nodes are tried first, and each set from `start` round to the node before it.
        while nodes:
            some = favoured & nodes or nodes
            some = some >> start << start or some
            lowest = some & -some
            if now.has_room(cohort, node := lowest.bit_length() - 1):
                now.place(cohort, node)
                break
            full |= lowest
            nodes ^= lowest
        self._full[cohort.request] = full, now.updated
        return bool(nodes)


class Outcome(NamedTuple):
    stalls: list[Stall]
    waited: set[int]


def outcome(stage: Stage, seed: int, lifted: Collection[Limit] = ()) -> Outcome:
    """Of a play to the end. The rules and the schedule ask for some of the same."""
    if (key := (*stage.turns.queues, seed, frozenset(lifted))) not in stage.played:
        play = Play(stage, seed, lifted)
        stage.played[key] = Outcome([stall for stuck in play.steps() for stall in stuck], play.waited)
    return cast(Outcome, stage.played[key])


def always_fit(stage: Stage, cohorts: Sequence[Cohort]) -> bool:
    """Whether every replacement of these pods finds a node at once in any play, which then need not be played.

    It does if it may use more nodes than can be closed, shunned and full at one time. False says nothing.
    """
    turns = stage.turns
    cohorts = [cohort for cohort in cohorts if not cohort.stays]
    numbers = {cohort.number for cohort in cohorts}
    if any(cohort.seeks or cohort.spreads or not numbers.issuperset(cohort.line) for cohort in cohorts):
        return False
    largest: dict[int, int] = {}
    for resource, amount in {entry for cohort in cohorts for entry in cohort.request}:
        largest[resource] = max(amount, largest.get(resource, amount))
    full = _most_full(stage, largest, union(cohort.eligible for cohort in cohorts)) if cohorts else 0

    @cache
    def shunned(company: Company) -> int:
        pods = sum(len(stage.cohorts[number].homes) for number in company.cohorts)
        return pods * max(map(int.bit_count, company.domains), default=0)

    @cache
    def always_open(eligible: NodeSet) -> int:
        taken = sum(queue.slots for queue in turns.queues if queue.nodes & eligible)
        return (eligible & ~turns.away & ~turns.draining).bit_count() - taken

    return all(always_open(c.eligible) > full + sum(shunned(company) for _, company in c.avoids) for c in cohorts)


def _most_full(stage: Stage, request: dict[int, int], nodes: NodeSet) -> int:
    """How many of the nodes could lack room for the request at one time, if all the pods that move went there.

    A pod weighs the largest share that it takes of any resource of the largest node.
    """
    scales = [max((1, *amounts)) for amounts in zip(*stage.allocatable, strict=True)]
    rooms, weight = [list(room) for room in stage.allocatable], 0.0
    for cohort in stage.cohorts if nodes else ():
        if not cohort.stays:
            weight += len(cohort.homes) * max(amount / scales[resource] for resource, amount in cohort.request)
            continue
        for node in (node for node in cohort.homes if node >= 0):
            for resource, amount in cohort.request:
                rooms[node][resource] -= amount
    filling = (min((rooms[node][r] - amount) / scales[r] for r, amount in request.items()) for node in members(nodes))
    # The margin is for rounding.
    return bisect_right([*accumulate(sorted(max(0, share) for share in filling))], weight * 1.000001)
