"""One moment of the update: where every pod is, and which nodes are being drained."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy

from .cohorts import GONE, HELD_BACK, NO_COMPANY, SKEWED, WAITING, Cohort, Company, Reason, Spreading
from .node_sets import NodeSet, members
from .stage import Stage


def _without(numbers: tuple[int, ...], number: int) -> tuple[int, ...]:
    at = numbers.index(number)
    return numbers[:at] + numbers[at + 1 :]


class Moment:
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
        before = cohort.line[: cohort.line.index(cohort.number)] if cohort.line else ()
        is_held_back = any(self.places[other][0] < 0 for other in before)
        self._leave(cohort, node, GONE if not cohort.eligible else HELD_BACK if is_held_back else WAITING)

    def forget(self, cohort: Cohort, node: int) -> None:
        self._leave(cohort, node, GONE)

    def _leave(self, cohort: Cohort, node: int, state: int) -> None:
        self._move(cohort, node, state)
        if node >= 0:
            self._count(cohort, node, -1)
            self.movers[node] = self.movers[node] if cohort.stays else _without(self.movers[node], cohort.number)

    def place(self, cohort: Cohort, node: int) -> None:
        self._move(cohort, WAITING, node)
        self._count(cohort, node, 1)
        self.movers[node] += (cohort.number,)
        following = next((other for other in cohort.line if self.places[other][0] < 0), None)
        if following is not None and self.places[following] == (HELD_BACK,):
            self._move(self.stage.cohorts[following], HELD_BACK, WAITING)

    def _move(self, cohort: Cohort, source: int, target: int) -> None:
        places = self.places[cohort.number] = tuple(sorted((*_without(self.places[cohort.number], source), target)))
        (self.waiting.add if WAITING in places else self.waiting.discard)(cohort.number)

    def _count(self, cohort: Cohort, node: int, pods: int) -> None:
        free = list(self.free[node])
        for resource, amount in cohort.request:
            free[resource] -= amount * pods
        self.free[node] = tuple(free)
        if cohort.limit:
            self.healthy[cohort.limit.number] += pods

    def has_room(self, cohort: Cohort, node: int) -> bool:
        free = self.free[node]
        return all(amount <= free[resource] for resource, amount in cohort.request)

    def candidates(self, cohort: Cohort) -> NodeSet:
        """The nodes that pass every filter but the one for room."""
        nodes = cohort.eligible & ~self.closed
        for _, passing in self.relations(cohort) if nodes else ():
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
