"""The base of the rules that follow a fault to its cause."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

from ...base.text import listing
from ...model.findings import Finding, Note
from ...model.reads import Reads, Resource
from ...model.snapshot import Snapshot
from ..kinds.budgets import BUDGETS
from ..kinds.certificate_requests import REQUESTS
from ..kinds.events import EVENTS
from ..kinds.machine_configs import MACHINE_CONFIGS
from ..kinds.namespaces import NAMESPACES
from ..kinds.nodes import NODES
from ..kinds.pods import PODS
from ..kinds.pools import POOLS
from ..kinds.workloads import WORKLOADS
from ..rule_bases import Explained
from .admitters import HOOKS
from .clues import CGROUP_MODE
from .inquiry import Inquiry
from .trace import Trace

OF_NODES: tuple[Resource[Any], ...] = (NODES, POOLS, BUDGETS, MACHINE_CONFIGS, CGROUP_MODE, REQUESTS)
OF_PODS: tuple[Resource[Any], ...] = (PODS, EVENTS, NAMESPACES, *WORKLOADS, *HOOKS.values())
FOLLOWED_BY_NAME = (
    "get:pods/log",
    "get:configmaps",
    "get:persistentvolumeclaims",
    "get:securitycontextconstraints.security.openshift.io",
)


class Traced(Explained):
    starts_from: ClassVar[tuple[Resource[Any], ...]]
    """Without these the rule is unknown. The rest is read only where a fault leads to it."""
    also_reads = FOLLOWED_BY_NAME

    def __init_subclass__(cls) -> None:
        cls.resources = (*cls.starts_from, *OF_NODES, *OF_PODS)

    @abstractmethod
    def investigate(self, inquiry: Inquiry) -> Iterator[Finding | Note]: ...

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from self.starts_from
        for _ in self.investigate(inquiry := Inquiry(snapshot)):
            pass
        yield from inquiry.wanted

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        return self.investigate(Inquiry(snapshot))


def finding(inquiry: Inquiry, subject: str, symptom: str, trace: Trace) -> Finding:
    evidence = list(dict.fromkeys(trace.evidence))
    if unseen := inquiry.unseen():
        evidence.append(f"The cause may be in data that could not be read: {listing(unseen, 5)}.")
    summary = f"{symptom} {trace.cause}".strip()
    return Finding(
        object=subject,
        summary=summary,
        evidence=evidence,
        platform_evidence=inquiry.from_logs(evidence),
        changes=[],
        remedy=trace.remedy,
        commands=trace.commands,
        symptom_of=trace.cured_by,
        root=trace.root,
    )
