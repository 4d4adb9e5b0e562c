"""Which nodes a pod may run on: selectors, affinity and tolerations."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..base import selectors
from ..base.objects import Json, dig
from ..base.selectors import Selector


class Taint(NamedTuple):
    key: str
    effect: str
    value: str


class Toleration(NamedTuple):
    key: str
    effect: str
    operator: str
    value: str = ""

    def tolerates(self, taint: Taint) -> bool:
        operator = self.operator if self.operator in ("Exists", "Gt", "Lt") else "In"
        is_about_it = self.key in ("", taint.key) and self.effect in ("", taint.effect)
        return is_about_it and selectors.Requirement("taint", operator, (self.value,)).is_met({"taint": taint.value})


class AffinityTerm(NamedTuple):
    labels: Selector
    fields: Selector


class Constraints(NamedTuple):
    node_name: str
    node_selector: dict[str, str]
    required_terms: tuple[AffinityTerm, ...] | None
    tolerations: tuple[Toleration, ...]

    def selects(self, node_name: str, labels: Mapping[str, str]) -> bool:
        def matches(term: AffinityTerm) -> bool:
            by_name = selectors.selects(term.fields, {"metadata.name": node_name})
            return any(term) and by_name and selectors.selects(term.labels, labels)

        return (
            self.node_name in ("", node_name)
            and self.node_selector.items() <= labels.items()
            and (self.required_terms is None or any(map(matches, self.required_terms)))
        )


def tolerate(tolerations: Sequence[Toleration], taints: Iterable[Taint]) -> bool:
    binding = (taint for taint in taints if taint.effect != "PreferNoSchedule")
    return all(any(toleration.tolerates(taint) for toleration in tolerations) for taint in binding)


def required_terms(pod_spec: Json) -> tuple[AffinityTerm, ...] | None:
    path = ("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
    if (terms := dig(pod_spec, *path)) is None:
        return None
    return tuple(AffinityTerm(selectors.from_api(term), selectors.from_api(term, "matchFields")) for term in terms)


def tolerations_of(pod_spec: Json) -> tuple[Toleration, ...]:
    getters = [entry.get for entry in pod_spec.get("tolerations") or ()]
    return tuple([_toleration(of("key"), of("effect"), of("operator"), of("value")) for of in getters])


@lru_cache(1024, typed=True)
def _toleration(*values: Any) -> Toleration:
    """Nearly every pod has the same few."""
    return Toleration._make(value or "" for value in values)


def constraints_of(pod_spec: Json) -> Constraints:
    node_selector = dict(pod_spec.get("nodeSelector") or {})
    return Constraints(
        pod_spec.get("nodeName") or "", node_selector, required_terms(pod_spec), tolerations_of(pod_spec)
    )
