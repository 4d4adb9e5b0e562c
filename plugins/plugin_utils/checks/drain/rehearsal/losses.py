"""What a workload loses by drains that go through."""

from collections.abc import Iterator

from ....base.text import listing
from .cohorts import WAITING, Cohort
from .node_sets import members, set_of, union
from .plays import always_fit, outcome
from .stage import Stage

RUNS_ONCE = ("Job", "Build", "TaskRun", "Workflow")
MIGRATES = "VirtualMachineInstance"
KINDS = ("bare", "waits", "down", "interrupted", "erased")
"""The gravest first."""
Loss = tuple[str, str]
"""One of KINDS, and a sentence."""


def losses(stage: Stage) -> dict[str, list[Loss]]:
    """By namespace."""
    waited = _waited(stage)
    workloads: dict[tuple[str, ...], list[Cohort]] = {}
    for cohort in (c for c in stage.cohorts if not c.stays and c.pod.workload[0] != MIGRATES):
        workloads.setdefault((cohort.pod.namespace, cohort.title), []).append(cohort)
    found: dict[str, list[Loss]] = {}
    drained = stage.turns.drained
    for (namespace, _), cohorts in sorted(workloads.items()):
        if drained & set_of(home for cohort in cohorts for home in cohort.homes if home >= 0):
            found.setdefault(namespace, []).extend(_of_workload(stage, cohorts, waited))
    return {namespace: sorted(own, key=lambda loss: KINDS.index(loss[0])) for namespace, own in found.items() if own}


def _waited(stage: Stage) -> set[int]:
    """A pod that may use no node at all is lost whatever the play."""
    if always_fit(stage, [cohort for cohort in stage.cohorts if cohort.eligible]):
        return set()
    return outcome(stage, 0, lifted=stage.limits).waited


def _of_workload(stage: Stage, cohorts: list[Cohort], waited: set[int]) -> Iterator[Loss]:
    first = cohorts[0]
    title, homes = "T" + first.title[1:], [home for cohort in cohorts for home in cohort.homes if home >= 0]
    if not first.pod.owners:
        yield "bare", f"{title} has no controller, so nothing replaces it."
        return
    if first.pod.workload[0] in RUNS_ONCE:
        yield "interrupted", f"{title} is running. Unless it finishes first, its pod is evicted and counts as failed."
        return
    if refusal := next((cohort.refusal for cohort in cohorts if cohort.refusal), ""):
        yield "bare", f"{title} gets no replacement for an evicted pod, because {refusal}."
    elif not all(cohort.eligible for cohort in cohorts):
        yield "bare", f"{title} gets no replacement that can start: no node meets its constraints any more."
    elif late := [cohort for cohort in cohorts if cohort.number in waited and WAITING not in cohort.homes]:
        yield "waits", f"{title} {_why_it_waits(stage, late)}"
    elif len(homes) == 1:
        yield "down", f"{title} has one replica, and is down until its replacement is ready."
    elif len(set(homes)) == 1 and not any(cohort.limit for cohort in cohorts):
        yield "down", f"{title} has all {len(homes)} pods on {stage.name(homes[0])}, and they can be evicted at once."
    if scratch := dict.fromkeys(name for cohort in cohorts for name in cohort.pod.scratch):
        yield "erased", f"{title} loses the data in these emptyDir volumes: {listing(scratch, 4)}."


def _why_it_waits(stage: Stage, late: list[Cohort]) -> str:
    if bound := union(cohort.eligible for cohort in late if cohort.eligible.bit_count() == 1):
        nodes = listing(map(stage.name, members(bound)), 3)
        return f"has a pod that can run only on {nodes}. The pod is down until its node has rebooted."
    return (
        "had a pod that fitted on no other node in the simulated drain. Such a pod is down until a node has rebooted."
    )
