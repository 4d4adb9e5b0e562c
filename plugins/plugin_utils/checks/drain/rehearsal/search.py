"""Showing that a drain stalls wherever pods are placed, by trying every course that the update could take."""

from collections.abc import Collection, Iterator

from .cohorts import Cohort, Limit
from .moment import Moment
from .node_sets import members
from .stage import Stage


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
    """Its effort is counted in steps and not in seconds, so that a cluster gets the same answer on any machine.

    It can follow a circle of pods only. Then the others keep their room until their node is drained and need none
    afterwards, and since they might be in the way after all, a pod that fits somewhere may also go on waiting.
    """

    def __init__(self, stage: Stage, enforced: Collection[Limit], circle: Collection[Cohort] | None = None) -> None:
        self._stage, self._enforced, self._circle = stage, enforced, circle
        self._followed = sorted(cohort.number for cohort in (stage.cohorts if circle is None else circle))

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
        now = Moment(self._stage)
        if self._circle is not None:
            strongest = max(self._circle, key=lambda c: (c.pod.demands.may_preempt, c.pod.demands.priority))
            for other in (other for other in self._stage.cohorts if other not in self._circle):
                for node in other.homes:
                    is_drained = node >= 0 and now.draining >> node & 1 and not other.stays
                    if node < 0 or is_drained or other.may_end or strongest.outranks(other):
                        now.forget(other, node)
        return now

    def _cordoned(self, now: Moment, node: int) -> Moment:
        (after := now.copy()).cordon(node)
        for other in map(self._stage.cohorts.__getitem__, now.movers[node]):
            if self._circle is not None and other not in self._circle:
                after.forget(other, node)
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
