"""The scheduler's hard filters, worked out for each cohort."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, reduce
from operator import and_

from ....base import selectors
from ....base.selectors import selects
from ....cluster.kinds.demands import ANY_ADDRESS, HostPort, PodTerm, Spread
from ....cluster.kinds.namespaces import NAMESPACES, SCHEDULER, Namespace
from ....model.snapshot import Snapshot
from .cohorts import (
    FAR_FROM_VOLUME,
    NOT_SELECTED,
    OTHER_ZONE,
    PORT_TAKEN,
    SHUNNED,
    SHUNS,
    TAINTED,
    Cohort,
    Company,
    Spreading,
)
from .node_sets import NAME, NodeIndex, union

Labels = tuple[tuple[str, str], ...]


def _as_text(labels: Labels) -> str:
    return ",".join(f"{key}={value}" for key, value in labels)


def _labels_in(selector: str) -> Labels:
    try:
        return tuple((found.key, found.values[0]) for found in selectors.parse(selector) if found.operator == "In")
    except ValueError:
        return ()


class AllowedNodes:
    """Those that a pod's replacement may use, whatever other pods do."""

    def __init__(self, snapshot: Snapshot, index: NodeIndex) -> None:
        self._index, default = index, snapshot.one(SCHEDULER) or ""
        parsed = cache(_labels_in)
        self._of_project = {
            namespace.name: parsed(default if namespace.project_selector is None else namespace.project_selector)
            + parsed(namespace.kube_selector)
            for namespace in snapshot.items(NAMESPACES)
        }

    def _selectors(self, cohort: Cohort) -> tuple[Labels, Labels]:
        """Its own and its project's. A running pod also shows the project selector of the day that it was made."""
        project = self._of_project.get(cohort.pod.namespace, ())
        if cohort.template:
            return tuple(cohort.template.needs.constraints.node_selector.items()), project
        return tuple(entry for entry in cohort.pod.node_selector.items() if entry[0] not in dict(project)), project

    def apply(self, cohort: Cohort) -> None:
        index, demands = self._index, cohort.pod.demands
        own, project = self._selectors(cohort)
        admitted = [(TAINTED, index.tolerated(demands.tolerations)), (NOT_SELECTED, index.matching(demands.node_terms))]
        for whose, labels in (("the pod's", own), ("the project's", project)):
            if labels:
                reason = NOT_SELECTED._replace(constraint=f"{whose} node selector {_as_text(labels)}")
                admitted.append((reason, index.selected(selectors.from_api({"matchLabels": dict(labels)}))))
        for volume in cohort.volumes:
            admitted.append((FAR_FROM_VOLUME, index.matching(volume.node_terms)))
            if volume.zones:
                unzoned = index.all & ~union(index.labelled(zone.key) for zone in volume.zones)
                admitted.append((OTHER_ZONE, index.selected(volume.zones) | unzoned))
        cohort.admitted = admitted
        if not cohort.pod.owners:
            cohort.refusal = "it has no controller"
        elif any(dict(project).get(key, value) != value for key, value in own):
            cohort.refusal = f"its node selector {_as_text(own)} conflicts with its project's, {_as_text(project)}"
        cohort.eligible = 0 if cohort.refusal else reduce(and_, (nodes for _, nodes in admitted))


COMPARISONS_PER_POD = 1000
"""Times the cluster's pods: how often the terms of one namespace may set one pod against another."""
MATCHING = 20
"""How many comparisons it is worth to try a selector on a pod."""


class Relations:
    """The constraints by which pods bind each other: affinity, anti-affinity, spread and host ports."""

    def __init__(self, cohorts: list[Cohort], namespaces: list[Namespace], index: NodeIndex) -> None:
        self._cohorts, self._index = cohorts, index
        self._namespaces = {namespace.name: namespace.labels for namespace in namespaces}
        # By namespace, or "" for any, and then by nothing more or by a label.
        self._by_label: dict[tuple[str, ...], list[Cohort]] = {}
        self._by_port: dict[tuple[int, str], list[tuple[str, int]]] = {}
        for cohort in cohorts:
            for label in ((), *cohort.pod.labels.items()):
                for namespace in ("", cohort.pod.namespace):
                    self._by_label.setdefault((namespace, *label), []).append(cohort)
            for port in cohort.pod.demands.host_ports:
                self._by_port.setdefault(port[:2], []).append((port.address, cohort.number))
        self._matching = cache(self._match)
        self._reach: dict[PodTerm, int] = {}
        self._comparisons: Counter[str] = Counter()
        self._allowance = COMPARISONS_PER_POD * sum(len(cohort.homes) for cohort in cohorts)
        self._using = cache(self._users)
        self._company = cache(
            lambda cohorts, topology: Company(cohorts, index.domains(topology), index.labelled(topology))
        )

    def apply(self) -> None:
        holders: dict[PodTerm, set[int]] = {}
        for cohort in self._cohorts:
            is_afforded = self._charge(cohort)
            cohort.is_cut = cohort.pod.demands.is_cut or not is_afforded
            if not is_afforded:
                continue
            for term in cohort.pod.demands.anti_affinity:
                holders.setdefault(term, set()).add(cohort.number)
            if not cohort.stays:
                self._bind(cohort)
        shunned: dict[int, dict[Company, None]] = {}
        for term, numbers in holders.items():
            company = self._company(frozenset(numbers), term.topology)
            for number in self._matching(term) if company.labelled else ():
                shunned.setdefault(number, {})[company] = None
        for number, companies in shunned.items():
            avoids = self._cohorts[number].avoids
            mutual = {company for reason, company in avoids if reason is SHUNS}
            avoids += [(SHUNNED, company) for company in companies if company not in mutual]

    def _charge(self, cohort: Cohort) -> bool:
        """Whether its namespace can still afford its terms."""
        demands, namespace = cohort.pod.demands, cohort.pod.namespace
        for term in (*demands.affinity, *demands.anti_affinity, *(spread.term for spread in demands.spreads)):
            if self._comparisons[namespace] <= self._allowance and term not in self._reach:
                self._reach[term] = sum(len(other.homes) for other in self._within_reach(term))
                self._comparisons[namespace] += MATCHING * self._reach[term]
            self._comparisons[namespace] += len(cohort.homes) * self._reach.get(term, 0)
            if self._comparisons[namespace] > self._allowance:
                return False
        return True

    def _bind(self, cohort: Cohort) -> None:
        demands = cohort.pod.demands
        cohort.avoids += [(PORT_TAKEN, self._company(self._using(port), NAME)) for port in demands.host_ports]
        cohort.avoids += [(SHUNS, self._company(self._matching(t), t.topology)) for t in demands.anti_affinity]
        cohort.avoids = list(dict.fromkeys(cohort.avoids))
        if demands.affinity:
            # The scheduler counts only the pods that match every term.
            sought = frozenset.intersection(*map(self._matching, demands.affinity))
            cohort.seeks = [self._company(sought, term.topology) for term in demands.affinity]
        cohort.spreads = [self._spreading(cohort, spread) for spread in demands.spreads]

    def _spreading(self, cohort: Cohort, spread: Spread) -> Spreading:
        counted = self._index.all
        for other in cohort.pod.demands.spreads:
            counted &= self._index.labelled(other.term.topology)
        honored = {NOT_SELECTED.rank: spread.honors_affinity, TAINTED.rank: spread.honors_taints}
        for reason, nodes in cohort.admitted:
            if honored.get(reason.rank):
                counted &= nodes
        return Spreading(spread, self._company(self._matching(spread.term), spread.term.topology), counted)

    def _users(self, port: HostPort) -> frozenset[int]:
        users = self._by_port[port[:2]]
        return frozenset(n for address, n in users if address == port.address or ANY_ADDRESS in (address, port.address))

    def _match(self, term: PodTerm) -> frozenset[int]:
        def is_in_scope(namespace: str) -> bool:
            by_label = term.namespace_selector
            return namespace in term.namespaces or (
                by_label is not None and selects(by_label, self._namespaces.get(namespace, {}))
            )

        found = self._within_reach(term)
        return frozenset(
            c.number for c in found if is_in_scope(c.pod.namespace) and selects(term.selector, c.pod.labels)
        )

    def _within_reach(self, term: PodTerm) -> Iterable[Cohort]:
        scopes = term.namespaces if term.namespace_selector is None else ("",)
        return (cohort for scope in scopes for cohort in self._candidates(scope, term))

    def _candidates(self, scope: str, term: PodTerm) -> Iterable[Cohort]:
        narrowed = (
            [cohort for value in found.values for cohort in self._by_label.get((scope, found.key, value), ())]
            for found in term.selector
            if found.operator == "In"
        )
        return min(narrowed, key=len, default=self._by_label.get((scope,), []))
