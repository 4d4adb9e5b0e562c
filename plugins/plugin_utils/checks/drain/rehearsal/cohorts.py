"""Pods that the rehearsal cannot tell apart, and what binds their replacements."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ....cluster.kinds.budgets import Budget
from ....cluster.kinds.demands import Spread
from ....cluster.kinds.pods import Pod
from ....cluster.kinds.workloads import Workload
from ..volumes import Location
from .node_sets import NodeSet

# Where a pod is when it is on no node. An ordered StatefulSet holds a pod back until those before it run.
WAITING, HELD_BACK, GONE = -1, -2, -3


class Reason(NamedTuple):
    """Why a node is refused. They sort in the order of the scheduler's filters."""

    rank: int
    said: str
    """In the scheduler's words."""
    constraint: str = ""
    """What could be loosened."""


CORDONED = Reason(0, "node(s) were unschedulable")
TAINTED = Reason(1, "node(s) had untolerated taint(s)", "the pod's tolerations")
NOT_SELECTED = Reason(2, "node(s) didn't match Pod's node affinity/selector", "the pod's node affinity")
PORT_TAKEN = Reason(3, "node(s) didn't have free ports for the requested pod ports", "the pod's host port")
NO_ROOM = Reason(4, "Insufficient")
FAR_FROM_VOLUME = Reason(5, "node(s) didn't match PersistentVolume's node affinity")
OTHER_ZONE = Reason(6, "node(s) had no available volume zone")
SKEWED = Reason(7, "node(s) didn't match pod topology spread constraints", "the pod's topology spread constraint")
NO_COMPANY = Reason(8, "node(s) didn't match pod affinity rules", "the pod's required pod affinity")
SHUNS = Reason(9, "node(s) didn't match pod anti-affinity rules", "the pod's required pod anti-affinity")
SHUNNED = Reason(
    10, "node(s) didn't satisfy existing pods anti-affinity rules", "the required anti-affinity of other pods"
)


@dataclass(frozen=True, eq=False)
class Company:
    """The pods that a constraint counts, and for each node the nodes that are near it."""

    cohorts: frozenset[int]
    domains: list[NodeSet]
    labelled: NodeSet
    """The nodes that are in any domain."""


class Spreading(NamedTuple):
    rule: Spread
    company: Company
    counted: NodeSet
    """The nodes whose domains and pods count."""


@dataclass(eq=False)
class Cohort:
    number: int
    pod: Pod
    """One that stands for all."""
    template: Workload | None
    homes: list[int]
    """Where each of its pods is at the start."""
    limit: "Limit | None"
    request: tuple[tuple[int, int], ...] = ()
    """By the number of the resource."""
    volumes: tuple[Location, ...] = ()
    admitted: list[tuple[Reason, NodeSet]] = field(default_factory=list)
    """The filters that do not depend on other pods, each with the nodes that pass it."""
    eligible: NodeSet = 0
    """The nodes that pass all those."""
    refusal: str = ""
    """Why no replacement is made at all."""
    avoids: list[tuple[Reason, Company]] = field(default_factory=list)
    seeks: list[Company] = field(default_factory=list)
    spreads: list[Spreading] = field(default_factory=list)
    line: list[int] = field(default_factory=list)
    """The cohorts of its ordered StatefulSet, by ordinal. Each has one pod."""
    stays: bool = False
    is_cut: bool = False
    """Some of its constraints on other pods are left out. A stall without them is a stall with them too."""

    @property
    def title(self) -> str:
        kind, name = self.pod.workload if not self.template else (self.template.kind, self.template.name)
        if kind == "Deployment" and not self.template and "pod-template-hash" not in self.pod.labels:
            kind, name, _ = self.pod.owners[0]
        return f"the {kind or 'pod'} {self.pod.namespace}/{name}"

    @property
    def may_end(self) -> bool:
        return self.pod.workload[0] == "Job"

    def outranks(self, other: "Cohort") -> bool:
        return self.pod.demands.may_preempt and self.pod.demands.priority > other.pod.demands.priority


@dataclass(eq=False)
class Limit:
    """A budget, in the rehearsal's terms."""

    number: int
    budget: Budget
    needed: int
    """How many of its cohorts' pods must run."""
    unsure: int
    """Its other pods, which are not ready or not there. They are taken to stay so, but may recover."""
    cohorts: list[Cohort] = field(default_factory=list)
