"""A pod does not finish terminating, and a drain would wait for it."""

from collections.abc import Iterator

from ...cluster.diagnosis.pod_faults import ON_TERMINATION, TIME_TO_START
from ..toolkit import Command, Explained, Finding, Reads, Snapshot, age, daemon_pods, listing
from ..views import DAEMON_SETS, NODES, PODS, Pod
from . import held_drains


class PodTerminating(Explained):
    id = "pod_terminating"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/machine-config-operator/MachineConfigControllerDrainError.md"
    effect = "stalls_update"
    holds_drains = True
    impact = "A node is not updated until its pods are gone, and the pool waits for that node."
    resources = (PODS, DAEMON_SETS, *held_drains.READS)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield PODS
        if overdue := _overdue(snapshot):
            yield from held_drains.READS
            yield from daemon_pods.reads(overdue)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not (
            stuck := [pod for pod in daemon_pods.as_drained(snapshot, _overdue(snapshot)) if not pod.outlasts_drain]
        ):
            return
        drained = {node.name for node in snapshot.items(NODES) if not node.is_never_drained}
        for pod in (pod for pod in stuck if pod.node in drained):
            evidence = [f"The pod {pod.key} on {pod.node} should have been gone at {pod.deleted}."]
            if finalizers := pod.particulars.finalizers:
                evidence.append(f"The pod waits for the finalizers {listing(finalizers)}.")
            finding = Finding(
                object=pod.key,
                summary=f"The pod does not finish terminating, so the node {pod.node} cannot be drained.",
                evidence=evidence,
                remedy=ON_TERMINATION,
                commands=[Command.oc("For details, run", "describe pod", pod.name, "-n", pod.namespace)],
                symptom_of=(f"node_not_ready:{pod.node}",),
                root=f"pod {pod.key}",
            )
            yield held_drains.placed(snapshot, finding, held_drains.by_node([pod]))


def _overdue(snapshot: Snapshot) -> list[Pod]:
    """The time of deletion is the end of the grace period. A drain waits for a pod that has ended, too."""
    ending = (pod for pod in snapshot.items(PODS) if pod.deleted and pod.node and not pod.is_mirror)
    return [pod for pod in ending if age(pod.deleted, snapshot.time) > TIME_TO_START]


RULE = PodTerminating()
