"""The nodes that a DaemonSet asks for, worked out as its controller does. Its status can say 0, or be stale."""

from dataclasses import dataclass
from functools import cached_property

from ...base.objects import Json, key_of
from ...base.selectors import meets

# The controller adds these to every pod.
TOLERATED = [
    {"key": key, "operator": "Exists", "effect": effect}
    for effect, keys in {
        "NoExecute": (
            "node.kubernetes.io/not-ready",
            "node.kubernetes.io/unreachable",
            "node.alpha.kubernetes.io/notReady",
            "node.alpha.kubernetes.io/unreachable",
        ),
        "NoSchedule": (
            "node.kubernetes.io/disk-pressure",
            "node.kubernetes.io/memory-pressure",
            "node.kubernetes.io/pid-pressure",
            "node.kubernetes.io/unschedulable",
        ),
    }.items()
    for key in keys
]
ON_THE_HOST_NETWORK = {"key": "node.kubernetes.io/network-unavailable", "operator": "Exists", "effect": "NoSchedule"}


@dataclass
class Placement:
    daemon_set: Json
    namespace: Json
    nodes: list[Json]
    pods: list[Json]

    @property
    def key(self) -> str:
        return key_of(self.daemon_set)

    @cached_property
    def selected(self) -> list[Json]:
        return [node for node in self.nodes if _is_selected(self.daemon_set, node)]

    @cached_property
    def wanted(self) -> list[Json]:
        """By the DaemonSet's own spec, before its project's selector."""
        own = self.daemon_set["tolerations"] or []
        tolerations = [*own, *TOLERATED, *([ON_THE_HOST_NETWORK] if self.daemon_set["hostNetwork"] else [])]
        return [node for node in self.selected if all(_is_tolerated(taint, tolerations) for taint in node["taints"])]

    @cached_property
    def stuck_pods(self) -> list[Json]:
        """Those that exist and will never run."""
        labels = {node["name"]: node["labels"] for node in self.nodes}

        def is_stuck(pod: Json) -> bool:
            fits = pod["nodeSelector"].items() <= labels.get(pod["node"], {}).items()
            return pod["phase"] != "Running" and (pod["phase"] == "Failed" or pod["unschedulable"] or not fits)

        return list(filter(is_stuck, self.pods))

    @cached_property
    def bare(self) -> list[Json]:
        """The wanted nodes that have no pod."""
        stuck = {pod["name"] for pod in self.stuck_pods}
        served = {pod["node"] for pod in self.pods if pod["name"] not in stuck}
        return [node for node in self.wanted if node["name"] not in served]

    def stuck_on(self, nodes: list[Json]) -> list[Json]:
        names = {node["name"] for node in nodes}
        return [pod for pod in self.stuck_pods if pod["node"] in names]


def _is_selected(daemon_set: Json, node: Json) -> bool:
    def matches(term: Json) -> bool:
        parts = (("matchExpressions", node["labels"]), ("matchFields", {"metadata.name": node["name"]}))
        results = [meets(requirement, values) for part, values in parts for requirement in term.get(part) or ()]
        return bool(results) and all(results)

    return (
        daemon_set["nodeName"] in (None, "", node["name"])
        and (daemon_set["nodeSelector"] or {}).items() <= node["labels"].items()
        and (daemon_set["terms"] is None or any(map(matches, daemon_set["terms"])))
    )


def _is_tolerated(taint: Json, tolerations: list[Json]) -> bool:
    def tolerates(toleration: Json) -> bool:
        operator, value, limit = toleration.get("operator"), taint.get("value") or "", toleration.get("value") or ""
        requirement = {"key": "taint", "operator": operator if operator in ("Exists", "Gt", "Lt") else "In"}
        is_about_it = all(toleration.get(field) in (None, "", taint[field]) for field in ("key", "effect"))
        return is_about_it and meets({**requirement, "values": [limit]}, {"taint": value})

    return taint["effect"] == "PreferNoSchedule" or any(map(tolerates, tolerations))
