"""Reading again after a change, until its fault is gone or the rule's time is up."""

from __future__ import annotations

from typing import Any

from ..access.waits import wait_until_clear
from ..base.errors import RemediationError
from ..base.text import listing
from ..journal.events import Decided, StepsTaken
from ..model.decisions import Decision, WeighedFinding, decision
from ..model.reads import Resource
from ..model.snapshot import Snapshot
from ..read import reader
from . import snapshots
from .task import Task


def verify(task: Task, rules: list[str], nodes: list[str] | None, wait_option: str | None, every_step: bool) -> None:
    touched = {(rule, subject) for rule, subject in snapshots.touched(task) if rule in rules}
    steps = [event for event in task.journal.current(StepsTaken) if event.rule in rules]
    if every_step and steps:
        _require_every_step(steps)
    if task.playbook.concludes and not touched and (steps or not every_step):
        return  # The playbook reads everything again before it reports.
    decisions, left = await_cure(task, rules, touched, nodes, wait_option)
    if every_step and not steps:
        _require_every_step([StepsTaken(answer.rule, answer.steps, []) for answer in decisions])
    require_none(left)


def require_none(left: list[WeighedFinding]) -> None:
    if left:
        raise RemediationError(" ".join(f"{f.rule} {f.object} is not fixed: {f.summary}" for f in left))


def await_cure(
    task: Task,
    rules: list[str],
    touched: set[tuple[str, str]],
    nodes: list[str] | None = None,
    wait_option: str | None = None,
) -> tuple[list[Decision], list[WeighedFinding]]:
    """The last decisions, and those of their findings that should have gone."""
    snapshot = task.take_snapshot(rules, nodes)
    settlings = [settling for rule in snapshot.rules if (settling := task.session.rules[rule].settling)]
    decisions: list[Decision] = []
    left: list[WeighedFinding] = []

    def unfixed() -> str:
        if left:
            _read_again(task, snapshot, [kind for settling in settlings for kind in settling.resources], left)
        decisions[:] = [decision(task.session.rules[rule], snapshot) for rule in snapshot.rules]
        left[:] = [
            finding
            for answer in decisions
            for finding in answer.findings
            if ((finding.rule, finding.object) in touched and not finding.left_to_user)
            or (touched and not answer.complete)
        ]
        return left[0].summary if left else ""

    waits = [wait_option] if wait_option else [settling.option for settling in settlings]
    wait_until_clear(unfixed, max((task.session.options[name] for name in waits), default=0), task.progress)
    task.journal.add(Decided(decisions))
    if not task.playbook.concludes:
        snapshots.note_owners(task, snapshot, decisions)
    return decisions, left


def _read_again(task: Task, snapshot: Snapshot, awaited: list[Resource[Any]], left: list[WeighedFinding]) -> None:
    if not awaited or any(finding.is_unread for finding in left):
        vars(snapshot).update(vars(task.take_snapshot(snapshot.rules, list(snapshot.nodes))))
        return
    namespaces = {finding.object.rpartition("/")[0] for finding in left}
    reader.refresh(snapshot, task.api, awaited, () if "" in namespaces else sorted(namespaces))


def _require_every_step(steps: list[StepsTaken]) -> None:
    taken = {step for event in steps for step in event.taken}
    if skipped := sorted({f"{step} of {event.rule}" for event in steps for step in event.planned if step not in taken}):
        raise RemediationError(
            f"No task takes the step {listing(skipped)}, so its changes were not made. "
            "That is a defect of the role: add the step to a task in its steps.yml."
        )
