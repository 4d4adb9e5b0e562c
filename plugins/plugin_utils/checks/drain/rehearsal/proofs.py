"""Showing that a drain stalls wherever pods are placed: by counting, or by trying every course of the update."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from operator import add
from typing import NamedTuple

from .cohorts import Cohort, Limit, Spreading
from .node_sets import NodeSet, members, set_of, union
from .plays import Moment
from .stage import Room, Stage

Ceiling = tuple[list[NodeSet], int]
"""Each node's domain, and how many of the pods a domain can come to have."""


class Timing(NamedTuple):
    """What is certain of the other nodes for as long as one drain lasts."""

    closed: NodeSet
    drained: NodeSet
    """They have been emptied before it."""
    untouched: NodeSet


def _grouped(cohorts: Iterable[Cohort], key: Callable[[Cohort], object]) -> Iterable[list[Cohort]]:
    groups: dict[object, list[Cohort]] = {}
    for cohort in cohorts:
        groups.setdefault(key(cohort), []).append(cohort)
    return groups.values()


def _alike(limit: Limit) -> list[tuple[list[Cohort], list[list[Cohort]]]]:
    """Its pods that move, by their demands, and each such group by the nodes that its pods may use."""
    movers = (cohort for cohort in limit.cohorts if not cohort.stays)
    groups = _grouped(movers, lambda c: (c.pod.demands, *c.avoids, *c.seeks, *c.spreads))
    return [(alike, [*_grouped(alike, lambda c: c.eligible)]) for alike in groups]


class Proof:
    """By counting, which takes a cluster of any size.

    The last of a budget's pods can leave a node only while as many as the budget needs run on other nodes. So the drain
    stalls if the other nodes could never hold that many. Whatever is not certain is counted in the drain's favour.
    """

    def __init__(self, stage: Stage) -> None:
        self._stage, self._turns = stage, stage.turns
        self._rooms: dict[int | None, tuple[list[Room], list[Room]]] = {}
        self._groups = cache(_alike)
        self._never_drained = stage.all_nodes & ~(self._turns.drained | self._turns.away)
        self._first_wave = self._turns.draining | union(self._first_waves())

    def _first_waves(self) -> Iterator[NodeSet]:
        for queue in self._turns.queues:
            left = [*members(queue.nodes & ~self._turns.draining)]
            free = max(0, queue.slots - (queue.nodes & self._turns.draining).bit_count())
            yield set_of(left[:free]) & ~(self._turns.ties[left[free]] if free < len(left) else 0)

    def holds(self, limit: Limit, node: int) -> bool:
        """Whether the budget stalls this node's drain, unless the update has stalled before it."""
        hosts = set_of(home for cohort in limit.cohorts if not cohort.stays for home in cohort.homes if home >= 0)
        if not (hosts & ~self._never_drained) >> node & 1:
            return False
        # Nodes that are cordoned together can each wait for the others.
        together = hosts & self._first_wave if self._first_wave >> node & 1 else 0
        return self._is_short(limit, node, 1 << node) or (
            together.bit_count() > 1 and all(self._is_short(limit, other, together) for other in members(together))
        )

    def _timing(self, node: int, closed: NodeSet) -> Timing:
        turns, drained, untouched = self._turns, 0, self._never_drained
        for queue in turns.queues:
            left = queue.nodes & ~turns.draining
            if not closed & ~self._first_wave and (closed & queue.nodes).bit_count() >= queue.max_unavailable:
                untouched |= left & ~closed
            elif queue.max_unavailable == 1 and left >> node & 1:
                left &= ~turns.ties[node]
                drained |= left % (1 << node) | queue.nodes & turns.draining
                untouched |= left >> node << node
        return Timing(closed, drained, untouched)

    def _is_short(self, limit: Limit, node: int, closed: NodeSet) -> bool:
        timing = self._timing(node, closed)
        most = limit.unsure + sum(len(cohort.homes) for cohort in limit.cohorts if cohort.stays)
        for alike, parts in self._groups(limit):
            apart = (sum(self._most(some, limit, node, timing) for some in parts),) if len(parts) > 1 else ()
            most += min((*apart, self._most(alike, limit, node, timing)))
        return most < limit.needed

    def _most(self, cohorts: list[Cohort], limit: Limit, node: int, timing: Timing) -> int:
        """How many of these pods could run at once on the other nodes."""
        first, own = cohorts[0], {cohort.number for cohort in cohorts}
        total = sum(len(cohort.homes) for cohort in cohorts)
        homes = Counter(home for cohort in cohorts for home in cohort.homes if home >= 0)
        kept = {home: count for home, count in homes.items() if home != node and not timing.drained >> home & 1}
        eligible = union(cohort.eligible for cohort in cohorts)
        usable = eligible & ~timing.closed & ~self._barred(first, timing)
        if not limit.unsure and len(cohorts) == len(limit.cohorts):
            # Pods that seek only each other never get out of the domains that they are in.
            for company in (company for company in first.seeks if company.cohorts <= own and company.domains[node]):
                usable &= union(company.domains[home] for home in homes)
        ceilings = [(company.domains, 1) for _, company in first.avoids if own <= company.cohorts]
        for spreading in first.spreads:
            ceilings += _spread_ceiling(spreading, own, homes, total + limit.unsure, eligible)

        room_now, room_emptied = self._room_for(first)
        capacity, enough = dict(kept), total
        for other in members(usable):
            is_untouched, there = timing.untouched >> other & 1, kept.get(other, 0)
            room = (room_now if is_untouched else room_emptied)[other]
            fitting = max(0, min(room[resource] // amount for resource, amount in first.request))
            capacity[other] = there + fitting if is_untouched else max(there, fitting)
            if not ceilings and (enough := enough - capacity[other]) <= 0:
                break
        return min(total, sum(capacity.values()), *(_capped(capacity, kept, ceiling) for ceiling in ceilings))

    def _barred(self, cohort: Cohort, timing: Timing) -> NodeSet:
        """The nodes that are near a pod which it must avoid, and which will not have moved."""
        return union(
            company.domains[home]
            for _, company in cohort.avoids
            for other in map(self._stage.cohorts.__getitem__, company.cohorts)
            if not (other.may_end or cohort.outranks(other))
            for home in other.homes
            if home >= 0 and (other.stays or timing.untouched >> home & 1)
        )

    def _room_for(self, cohort: Cohort) -> tuple[list[Room], list[Room]]:
        """On each node as it is, and once it has been drained. Jobs may end, and lesser pods may be preempted."""
        rank = cohort.pod.demands.priority if cohort.pod.demands.may_preempt else None
        if rank not in self._rooms:
            now, emptied = ([list(room) for room in self._stage.allocatable] for _ in range(2))
            for other in (other for other in self._stage.cohorts if not (other.may_end or cohort.outranks(other))):
                for home in (home for home in other.homes if home >= 0):
                    for resource, amount in other.request:
                        now[home][resource] -= amount
                        emptied[home][resource] -= amount * other.stays
            self._rooms[rank] = [*map(tuple, now)], [*map(tuple, emptied)]
        return self._rooms[rank]


def _spread_ceiling(
    spreading: Spreading, own: set[int], homes: Counter[int], total: int, eligible: NodeSet
) -> list[Ceiling]:
    """A pod is placed only within the skew of the emptiest domain, and a cordoned domain counts too."""
    rule, company, counted = spreading
    if rule.honors_taints or company.cohorts != own or not counted or set_of(homes) & ~counted:
        return []
    domains = {company.domains[node] for node in members(counted)}
    unusable = (sum(homes[node] for node in members(domain)) for domain in domains if not domain & eligible)
    emptiest = 0 if len(domains) < rule.min_domains else min([(total - 1) // len(domains), *unusable])
    return [(company.domains, emptiest + rule.max_skew)]


def _capped(capacity: dict[int, int], kept: dict[int, int], ceiling: Ceiling) -> int:
    """Pods that are already there may break a constraint, since it binds only when a pod is placed."""
    domains, most = ceiling
    could: Counter[NodeSet] = Counter()
    there: Counter[NodeSet] = Counter()
    for node, count in capacity.items():
        could[domains[node]] += count
        there[domains[node]] += kept.get(node, 0)
    return sum(min(count, max(most, there[domain])) if domain else count for domain, count in could.items())


def circle_of(stage: Stage, limit: Limit) -> set[Cohort]:
    """The budget's pods, and the pods whose presence can let them onto a node."""
    circle, new = set[Cohort](), set(limit.cohorts)
    while new:
        circle |= new
        companies = (company for cohort in new for company in (*cohort.seeks, *(s.company for s in cohort.spreads)))
        numbers = {number for company in companies for number in company.cohorts}
        new = {stage.cohorts[number] for number in numbers.union(*(cohort.line for cohort in new))} - circle
    return circle


class Effort:
    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self, steps: int) -> bool:
        self._left -= steps
        return self._left >= 0


class Search:
    """By trying every course. Its effort is counted in steps, so that a cluster gets the same answer on any machine.

    It can follow a circle of pods only. Then the others keep their room until their node is drained and need none
    afterwards, and since they might be in the way after all, a pod that fits somewhere may also go on waiting.
    """

    def __init__(self, stage: Stage, enforced: Collection[Limit], circle: Collection[Cohort] | None = None) -> None:
        self._stage, self._enforced, self._circle = stage, enforced, circle
        self._followed = sorted(cohort.number for cohort in (stage.cohorts if circle is None else circle))
        self._vacated: dict[int, list[int]] = {}

    def goes_through(self, effort: Effort) -> bool | None:
        """Whether some course reaches the end. None if there were too many to try."""
        if not effort.spend(10 * len(self._stage.cohorts)):
            return None
        courses, seen = [iter([self._start()])], set()
        # Copying a moment is cheap beside looking at the pods that are followed.
        cost = 20 + len(self._followed) + (len(self._stage.cohorts) + len(self._stage.turns.nodes)) // 20
        while courses:
            if (now := next(courses[-1], None)) is None:
                courses.pop()
            elif not effort.spend(cost):
                return None
            elif (key := (now.draining, now.updated, *map(now.places.__getitem__, self._followed))) not in seen:
                if not now.draining and not now.next_nodes():
                    return True
                seen.add(key)
                courses.append(self._steps(now))
        return False

    def _start(self) -> Moment:
        now = Moment.first(self._stage)
        if self._circle is not None:
            strongest = max(self._circle, key=lambda c: (c.pod.demands.may_preempt, c.pod.demands.priority))
            for other in (other for other in self._stage.cohorts if other not in self._circle):
                for node in other.homes:
                    is_drained = node >= 0 and now.draining >> node & 1 and not other.stays
                    if node < 0 or is_drained or other.may_end or strongest.outranks(other):
                        now.forget(other, node)
            self._set_bystanders_aside(now, self._circle)
        return now

    def _set_bystanders_aside(self, now: Moment, circle: Collection[Cohort]) -> None:
        """Of the pods that the circle does not shun, only the room matters that they leave on a drained node."""
        watched = {*self._followed}.union(*(company.cohorts for cohort in circle for _, company in cohort.avoids))
        for node, movers in enumerate(now.movers):
            self._vacated[node] = room = [0] * len(self._stage.resources)
            for number in (number for number in movers if number not in watched):
                for resource, amount in self._stage.cohorts[number].request:
                    room[resource] += amount
            now.movers[node] = tuple(filter(watched.__contains__, movers))

    def _cordoned(self, now: Moment, node: int) -> Moment:
        (after := now.copy()).cordon(node)
        if self._circle is not None:
            after.free[node] = tuple(map(add, after.free[node], self._vacated[node]))
            for cohort in map(self._stage.cohorts.__getitem__, now.movers[node]):
                if cohort not in self._circle:
                    after.forget(cohort, node)
        return after

    def _steps(self, now: Moment) -> Iterator[Moment]:
        cohorts, must_place = self._stage.cohorts, False
        for cohort in map(cohorts.__getitem__, sorted(now.waiting)):
            for node in (node for node in members(now.candidates(cohort)) if now.has_room(cohort, node)):
                must_place = self._circle is None
                (after := now.copy()).place(cohort, node)
                yield after
        # The scheduler is quicker than the operator, which refills a slot before any drain gets further.
        if nodes := now.next_nodes():
            yield from (self._cordoned(now, node) for node in members(0 if must_place else nodes))
            return
        for node in members(now.draining):
            if not now.movers[node] and not must_place:
                (after := now.copy()).bring_back(node)
                yield after
            for cohort in map(cohorts.__getitem__, dict.fromkeys(now.movers[node])):
                if cohort.limit not in self._enforced or not now.is_held(cohort):
                    (after := now.copy()).evict(cohort, node)
                    yield after
