"""Which pools' drains need a temporary change, so that it is open no longer than they take."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...base import paths
from ...base.selectors import selects
from ...model.details import Details, OnObject
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from ..kinds.budgets import BUDGETS
from ..kinds.cluster_version import VERSION
from ..kinds.nodes import NODES
from ..kinds.pods import PODS
from ..kinds.pools import POOLS
from . import drains


def budget_of(details: Details) -> str:
    """The disruption budget that a change is to. Such a change matters to drains alone. Empty for any other."""
    if not isinstance(details, OnObject):
        return ""
    kind = paths.Collection.at(details.collections[0])
    return f"{kind.namespace}/{details.name}" if kind.plural == "poddisruptionbudgets" else ""


def reads(changes: Iterable[Details]) -> list[Resource[Any]]:
    namespaces = {budget.partition("/")[0] for budget in map(budget_of, changes) if budget}
    if not namespaces:
        return [VERSION, POOLS]
    return [VERSION, POOLS, NODES, BUDGETS.only_in(namespaces), PODS.only_in(namespaces)]


def pools_under(snapshot: Snapshot, details: Details) -> tuple[str, ...]:
    """The pools that run the pods of the budget that a change is to. Empty stands for any."""
    namespace = (key := budget_of(details)).partition("/")[0]
    budgets, pods = BUDGETS.only_in([namespace]), PODS.only_in([namespace])
    if not key or snapshot.failure(budgets) or snapshot.failure(pods):
        return ()
    selector = next((budget.selector for budget in snapshot.items(budgets) if budget.key == key), None)
    own = (pod for pod in snapshot.items(pods) if selector is not None and selects(selector, pod.labels))
    return drains.pools_of(snapshot, [pod.node for pod in own if not pod.has_ended])
