"""Sets of nodes as the bits of an integer, so that a filter over hundreds of nodes is one operation."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from operator import and_, or_

from ....base.selectors import Requirement, Selector
from ....cluster.kinds.demands import is_about_node_state
from ....cluster.kinds.nodes import Node
from ....cluster.placement import AffinityTerm, Taint, Toleration, tolerate

NodeSet = int
NAME = "metadata.name"
"""As a topology, it puts each node in a domain of its own."""


def members(nodes: NodeSet) -> Iterator[int]:
    while nodes:
        lowest = nodes & -nodes
        yield lowest.bit_length() - 1
        nodes ^= lowest


def set_of(numbers: Iterable[int]) -> NodeSet:
    return union([1 << number for number in numbers])


def union(sets: Iterable[NodeSet]) -> NodeSet:
    return reduce(or_, sets, 0)


class NodeIndex:
    """Each answer is worked out once, since most pods ask the same."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.all: NodeSet = (1 << len(nodes)) - 1
        self._by_label: dict[str, dict[str, NodeSet]] = {}
        self._by_taint: dict[Taint, NodeSet] = {}
        for number, node in enumerate(nodes):
            for key, value in (*node.labels.items(), (NAME, node.name)):
                values = self._by_label.setdefault(key, {})
                values[value] = values.get(value, 0) | 1 << number
            for taint in (taint for taint in node.taints if not is_about_node_state(taint.key)):
                self._by_taint[taint] = self._by_taint.get(taint, 0) | 1 << number
        self.labelled = cache(self._labelled)
        self.domains = cache(self._domains)
        self.tolerated = cache(self._tolerated)
        self._meeting = cache(self._meet)

    def _labelled(self, key: str) -> NodeSet:
        return union(self._by_label.get(key, {}).values())

    def _domains(self, key: str) -> list[NodeSet]:
        """For each node, those with the same value of the label. A node without the label has none."""
        domains = [0] * self.all.bit_length()
        for domain in self._by_label.get(key, {}).values():
            for number in members(domain):
                domains[number] = domain
        return domains

    def _tolerated(self, tolerations: tuple[Toleration, ...]) -> NodeSet:
        return self.all & ~union(nodes for taint, nodes in self._by_taint.items() if not tolerate(tolerations, [taint]))

    def _meet(self, requirement: Requirement) -> NodeSet:
        key, values = requirement.key, self._by_label.get(requirement.key, {})
        if requirement.operator == "In":
            return union(values.get(value, 0) for value in requirement.values)
        without = self.all & ~self.labelled(key) if requirement.is_met({}) else 0
        return without | union(nodes for value, nodes in values.items() if requirement.is_met({key: value}))

    def selected(self, selector: Selector) -> NodeSet:
        return reduce(and_, map(self._meeting, selector), self.all)

    def matching(self, terms: tuple[AffinityTerm, ...] | None) -> NodeSet:
        """Terms are alternatives, and an empty term matches nothing."""
        if terms is None:
            return self.all
        return union(self.selected((*term.labels, *term.fields)) for term in terms if any(term))
