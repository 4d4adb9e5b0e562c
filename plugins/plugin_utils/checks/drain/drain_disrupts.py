"""Workloads lose service or data when their nodes are drained, although the drains go through."""

from collections import Counter
from collections.abc import Iterator

from ..toolkit import Explained, Finding, Reads, Snapshot, count
from ..views import is_for_platform_pods
from .rehearsal.losses import losses
from .rehearsal.stage import STAGE_RESOURCES, stage_of, stage_reads

LABELS = {
    "bare": "not replaced",
    "waits": "down until a node is back",
    "down": "down while restarting",
    "interrupted": "interrupted",
    "erased": "losing emptyDir data",
}
REMEDY = (
    "Plan for the disruption on the day of the update. To avoid it, a workload needs a second replica on another "
    "node with a PodDisruptionBudget, a controller for each pod, and a persistent volume for data that matters."
)


class DrainDisrupts(Explained):
    id = "drain_disrupts"
    source = "https://github.com/kubernetes/website/blob/main/content/en/docs/concepts/workloads/pods/disruptions.md"
    effect = "advice"
    impact = "Each node is drained and rebooted, and the drain does not wait for replacements to start."
    resources = STAGE_RESOURCES

    def counted(self, findings: int) -> str:
        return f"Workloads in {count(findings, 'namespace')} lose service or data while the nodes are drained."

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from stage_reads(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for namespace, own in losses(snapshot.derived(stage_of)).items():
            if not is_for_platform_pods(namespace):
                kinds = Counter(kind for kind, _ in own)
                tally = ", ".join(f"{number} {LABELS[kind]}" for kind, number in kinds.items())
                summary = f"The drains disrupt workloads in the namespace {namespace}: {tally}."
                yield Finding(
                    object=namespace,
                    summary=summary,
                    evidence=[sentence for _, sentence in own],
                    remedy=REMEDY,
                    namespaces=(namespace,),
                )


RULE = DrainDisrupts()
