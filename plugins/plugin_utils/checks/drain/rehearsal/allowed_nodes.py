"""The nodes that a pod's replacement may use, whatever other pods do."""

from functools import cache, reduce
from operator import and_

from ....base import selectors
from ....cluster.kinds.namespaces import NAMESPACES, SCHEDULER
from ....model.snapshot import Snapshot
from .cohorts import FAR_FROM_VOLUME, NOT_SELECTED, OTHER_ZONE, TAINTED, Cohort
from .node_sets import NodeIndex, union

Labels = tuple[tuple[str, str], ...]


def _as_text(labels: Labels) -> str:
    return ",".join(f"{key}={value}" for key, value in labels)


def _labels_in(selector: str) -> Labels:
    try:
        return tuple((found.key, found.values[0]) for found in selectors.parse(selector) if found.operator == "In")
    except ValueError:
        return ()


class Admission:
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
