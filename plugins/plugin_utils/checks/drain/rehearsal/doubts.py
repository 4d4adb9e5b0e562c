"""What could let a drain through although the rehearsal stalls. A doubt is a sentence, or empty for none."""

from typing import Any

from ....base.objects import Json, dig
from ....base.text import listing
from ....cluster.kinds.demands import CORDON, DEFAULT_SCHEDULER, is_about_node_state
from ....cluster.kinds.infrastructure import INFRASTRUCTURE
from ....cluster.kinds.pods import PODS
from ....cluster.placement import Taint, tolerate
from ....model.reads import Resource
from ....model.snapshot import Snapshot
from .cohorts import Cohort
from .node_sets import NAME, members, union
from .plays import Stall

KNOWN_CONTROLLERS = ("Deployment", "StatefulSet", "ReplicationController", "")
HOSTNAME = "kubernetes.io/hostname"


def _most_nodes(item: Json) -> int:
    """Zero stands for no limit."""
    return int(dig(item, "spec", "resourceLimits", "maxNodesTotal", default=0))


AUTOSCALERS = Resource(
    "clusterautoscalers", ("/apis/autoscaling.openshift.io/v1/clusterautoscalers",), optional=True, keep=_most_nodes
)
READS: tuple[Resource[Any], ...] = (INFRASTRUCTURE, AUTOSCALERS)
"""What can make a stall doubtful."""


def about_pod(cohort: Cohort) -> str:
    demands = cohort.pod.demands
    if cohort.stays:
        return ""
    if cohort.may_end:
        return f"The pods of {cohort.title} may finish by themselves."
    if cohort.pod.workload[0] not in KNOWN_CONTROLLERS:
        return f"The operator of {cohort.title} may move or replace its pods in a way of its own."
    if demands.scheduler != DEFAULT_SCHEDULER:
        return f"The pods of {cohort.title} are placed by the scheduler {demands.scheduler}, whose rules may differ."
    if demands.claims_devices:
        return f"The pods of {cohort.title} have resource claims, which the drain simulation does not cover."
    names_node = cohort.template and cohort.template.names_node
    if cohort.pod.owners and (names_node or tolerate(demands.tolerations, [Taint(CORDON, "NoSchedule", "")])):
        return f"The pods of {cohort.title} can start on a cordoned node, so a replacement may run there again."
    if _has_changed(cohort):
        return f"The template of {cohort.title} differs from its running pods, so a replacement may fit elsewhere."
    return ""


def _has_changed(cohort: Cohort) -> bool:
    if not (template := cohort.template):
        return False
    wanted, demands = template.needs.constraints, cohort.pod.demands
    is_outdated = template.revision not in ("", cohort.pod.labels.get("controller-revision-hash", template.revision))
    tolerates_more = any(not is_about_node_state(t.key) for t in {*wanted.tolerations} - {*demands.tolerations})
    # Admission may add a node affinity, and would add it again.
    has_other_terms = wanted.required_terms not in (None, demands.node_terms)
    return (
        template.is_paused or 0 < template.updated < template.wanted or is_outdated or tolerates_more or has_other_terms
    )


def about_cluster(snapshot: Snapshot, stall: Stall) -> str:
    """These hold even where the stall is proved for the cluster as it was read."""
    limit, now = stall.limit, stall.moment
    if doubt := next(filter(None, map(about_pod, limit.cohorts)), ""):
        return doubt
    if limit.budget.is_real_storage:
        return "A storage operator may change its budget when it sees the drain."
    if snapshot.gap(PODS) and any(cohort.seeks for cohort in limit.cohorts):
        return "The gather may lack pods that these pods have an affinity for."
    if not snapshot.failure(INFRASTRUCTURE) and any(found.is_hosted for found in snapshot.items(INFRASTRUCTURE)):
        return "The control plane is hosted, and a node pool may add a new node before it drains an old node."
    limits = [] if snapshot.failure(AUTOSCALERS) else snapshot.items(AUTOSCALERS)
    if any(not 0 < most <= len(now.free) for most in limits) and could_use_new_node(stall):
        return "The cluster autoscaler may add a node, if a MachineAutoscaler for suitable nodes is below its maximum."
    for other in (now.stage.cohorts[number] for number in sorted(now.waiting)):
        if any(map(other.outranks, limit.cohorts)) and now.candidates(other):
            return f"A pod of {other.title} also lacks room, and may preempt pods whatever their budget says."
    return ""


def could_use_new_node(stall: Stall) -> bool:
    return any(cohort.eligible and not _is_pinned(cohort) for cohort in stall.missing)


def _is_pinned(cohort: Cohort) -> bool:
    selector = cohort.template.needs.constraints.node_selector if cohort.template else cohort.pod.node_selector
    terms = [(*term.labels, *term.fields) for term in cohort.pod.demands.node_terms or ()]
    by_name = [any(found.key in (HOSTNAME, NAME) and found.operator == "In" for found in term) for term in terms]
    return HOSTNAME in selector or (bool(by_name) and all(by_name)) or any(v.is_local for v in cohort.volumes)


def about_course(stall: Stall) -> str:
    """A proof allows for these, so they only explain why there is none."""
    now, stage = stall.moment, stall.moment.stage
    for cohort in stall.missing:
        near = (stage.cohorts[number] for node in members(cohort.eligible & ~now.closed) for number in now.movers[node])
        if lesser := next(filter(cohort.outranks, near), None):
            return f"The replacement pod may preempt pods of a lower priority, such as the pods of {lesser.title}."
    if away := stage.turns.away & ~now.draining & union(cohort.eligible for cohort in stall.missing):
        return (
            "The replacement pod may fit once these nodes take pods again: "
            f"{listing(map(stage.name, members(away)), 4)}."
        )
    if stall.limit.unsure:
        return "Some of the budget's pods are not ready, and the budget allows more evictions if they recover."
    return ""
