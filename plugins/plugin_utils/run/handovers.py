"""Following the changes that are left to Git, from the run that asks for one to the run that sees it taken out."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..base.errors import RemediationError
from ..cluster.gitops import arrivals
from ..journal.events import Event, Followed
from ..model.snapshot import Snapshot
from ..read import reader
from ..report import components
from ..verdict import comparison, handovers
from ..verdict.entries import ClusterEntry
from ..verdict.outcome import Outcome
from .task import Task


def recall(task: Task, root: Path, key: str) -> None:
    try:
        if tracked := components.recall(root, key):
            task.journal.add(Followed(tracked))
    except ValueError as error:
        task.warn(str(error))


def follow(task: Task, snapshot: Snapshot) -> None:
    if not (last := task.journal.last(Followed)) or not (tracked := last.tracked):
        return
    own = replace(snapshot, rules=[], resources=dict(snapshot.resources), odd={})
    with suppress(RemediationError):  # As on a node, which has no client.
        for reads in (arrivals.first_reads, arrivals.second_reads):
            reader.fill(own, task.api, list(reads(own, tracked)))
        task.journal.add(Followed(list(arrivals.followed(own, tracked))))


def save(root: Path, cluster: ClusterEntry, events: list[Event], mode: int) -> None:
    if cluster.gitops or any(isinstance(event, Followed) for event in events):
        asked = handovers.asked(events, Outcome(events), cluster.findings)
        components.save(root, (handover for _, handover in reversed(asked)), mode)
        tracked = handovers.tracked(events, asked, cluster.version or "")
        components.remember(root, comparison.key_of(cluster.id, cluster.name), tracked, mode)
