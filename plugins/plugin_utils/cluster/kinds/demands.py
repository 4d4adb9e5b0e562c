"""What the scheduler's hard filters go by in a pod. Every pod has this, so it is small and its defaults are common."""

from collections.abc import Iterator
from typing import NamedTuple

from ...base import selectors
from ...base.objects import Json, dig
from ...base.quantities import amount
from ...base.selectors import Requirement, Selector
from ..placement import AffinityTerm, Toleration, required_terms, tolerations_of

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
CORDON = "node.kubernetes.io/unschedulable"
ANY_ADDRESS = ""
DEFAULT_SCHEDULER = "default-scheduler"
MOST_TERMS, MOST_WORDS = 20, 100
"""Of each kind in one pod, and the keys, values and namespaces in one term."""


class PodTerm(NamedTuple):
    """Some pods, and the node label that says what counts as near them."""

    topology: str
    selector: Selector
    namespaces: tuple[str, ...]
    namespace_selector: Selector | None = None

    @property
    def is_huge(self) -> bool:
        requirements = (*self.selector, *(self.namespace_selector or ()))
        return len(self.namespaces) + sum(1 + len(found.values) for found in requirements) > MOST_WORDS


class Spread(NamedTuple):
    term: PodTerm
    max_skew: int
    min_domains: int
    honors_affinity: bool
    honors_taints: bool


class HostPort(NamedTuple):
    number: int
    protocol: str
    address: str


class Demands(NamedTuple):
    requests: tuple[tuple[str, int], ...] = ()
    node_terms: tuple[AffinityTerm, ...] | None = None
    tolerations: tuple[Toleration, ...] = ()
    affinity: tuple[PodTerm, ...] = ()
    anti_affinity: tuple[PodTerm, ...] = ()
    spreads: tuple[Spread, ...] = ()
    host_ports: tuple[HostPort, ...] = ()
    priority: int = 0
    may_preempt: bool = True
    scheduler: str = DEFAULT_SCHEDULER
    claims_devices: bool = False
    is_cut: bool = False
    """Terms past the limits were left out, so the pod may fit on fewer nodes than it seems to."""


NO_DEMANDS = Demands()


def is_about_node_state(key: str) -> bool:
    """Such a taint only repeats a condition of the node, or its cordon."""
    return key.startswith("node.kubernetes.io/")


def amounts(quantities: Json | None) -> dict[str, int]:
    return {name: amount(name, str(quantity)) for name, quantity in (quantities or {}).items()}


def demands_of(spec: Json, namespace: str, labels: dict[str, str]) -> Demands:
    demands = Demands(
        requests=tuple(sorted([entry for entry in _requests(spec).items() if entry[1]])),
        node_terms=required_terms(spec),
        tolerations=tuple([t for t in tolerations_of(spec) if t.key == CORDON or not is_about_node_state(t.key)]),
        host_ports=tuple(_host_ports(spec)),
        priority=int(spec.get("priority") or 0),
        may_preempt=spec.get("preemptionPolicy") != "Never",
        scheduler=str(spec.get("schedulerName") or DEFAULT_SCHEDULER),
        claims_devices=bool(spec.get("resourceClaims")),
    )
    has_terms = spec.get("affinity") or spec.get("topologySpreadConstraints")
    return _with_terms(demands, spec, namespace, labels) if has_terms else demands


def _with_terms(demands: Demands, spec: Json, namespace: str, labels: dict[str, str]) -> Demands:
    def terms(kind: str) -> list[PodTerm]:
        return list(dict.fromkeys(_term(term, namespace) for term in dig(spec, "affinity", kind, REQUIRED, default=())))

    sought, shunned = terms("podAffinity"), terms("podAntiAffinity")
    listed = spec.get("topologySpreadConstraints") or ()
    spreads = [
        _spread(found, namespace, labels) for found in listed if found.get("whenUnsatisfiable") == "DoNotSchedule"
    ]
    kinds = (sought, shunned, [spread.term for spread in spreads])
    return demands._replace(
        affinity=tuple(term for term in sought[:MOST_TERMS] if not term.is_huge),
        anti_affinity=tuple(term for term in shunned[:MOST_TERMS] if not term.is_huge),
        spreads=tuple(spread for spread in spreads[:MOST_TERMS] if not spread.term.is_huge),
        is_cut=any(len(kind) > MOST_TERMS or any(term.is_huge for term in kind) for kind in kinds if kind),
    )


def _is_sidecar(container: Json) -> bool:
    return container.get("restartPolicy") == "Always"


def _requests(spec: Json) -> dict[str, int]:
    """The most that the pod needs at any time. Sidecars keep running beside the init containers after them."""
    running: dict[str, int] = {}
    peak: dict[str, int] = {}
    for key in ("initContainers", "containers"):
        for container in spec.get(key) or ():
            for name, number in amounts(dig(container, "resources", "requests")).items():
                total = running.get(name, 0) + number
                peak[name] = max(peak.get(name, 0), total)
                if key == "containers" or _is_sidecar(container):
                    running[name] = total
    if "resources" not in spec and "overhead" not in spec:
        return peak
    peak |= amounts(dig(spec, "resources", "requests"))
    return peak | {name: peak.get(name, 0) + number for name, number in amounts(spec.get("overhead")).items()}


NO_POD: Selector = (Requirement("", "In"),)


def _term(term: Json, namespace: str) -> PodTerm:
    pods, by_label = term.get("labelSelector"), term.get("namespaceSelector")
    return PodTerm(
        str(term.get("topologyKey") or ""),
        NO_POD if pods is None else selectors.from_api(pods),
        tuple(term.get("namespaces") or ([namespace] if by_label is None else [])),
        None if by_label is None else selectors.from_api(by_label),
    )


def _spread(spread: Json, namespace: str, labels: dict[str, str]) -> Spread:
    term = _term(spread, namespace)
    alike = (Requirement(key, "In", (labels[key],)) for key in spread.get("matchLabelKeys") or () if key in labels)
    return Spread(
        # Here, unlike in an affinity, the scheduler counts no pod for an empty selector.
        term._replace(selector=(*term.selector, *alike) or NO_POD),
        int(spread.get("maxSkew") or 1),
        int(spread.get("minDomains") or 1),
        spread.get("nodeAffinityPolicy") != "Ignore",
        spread.get("nodeTaintsPolicy") == "Honor",
    )


def _host_ports(spec: Json) -> Iterator[HostPort]:
    for container in (*filter(_is_sidecar, spec.get("initContainers") or ()), *(spec.get("containers") or ())):
        for port in container.get("ports") or ():
            if port.get("hostPort"):
                address = str(port.get("hostIP") or "")
                address = ANY_ADDRESS if address == "0.0.0.0" else address
                yield HostPort(int(port["hostPort"]), str(port.get("protocol") or "TCP"), address)
