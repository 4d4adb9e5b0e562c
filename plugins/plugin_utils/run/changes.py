"""Handing the rules' changes to the writer, showing their diffs, and journaling what became of each."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from ..base.errors import RemediationError
from ..base.objects import Json
from ..base.text import printable
from ..journal.events import Changed, ChangeOutcome, Observed, StepsTaken, Undone
from ..model.course import Course
from ..model.decisions import Decision, WeighedFinding
from ..model.details import Create, Patch, State
from ..model.findings import Change
from ..model.records import Record
from . import health
from .snapshots import from_filter
from .task import Task

Journaling = Callable[[WeighedFinding, ChangeOutcome], None]


def change(task: Task, decisions: list[Json], steps: list[str]) -> None:
    decided = {decision.rule: decision for decision in from_filter(list[Decision], decisions)}
    for rule, decision in decided.items():
        task.journal.add(StepsTaken(rule, decision.steps, steps))

    def note(finding: WeighedFinding, outcome: ChangeOutcome) -> None:
        task.journal.add(Changed(replace(finding, changes=[], proposed=[]), outcome, decided[finding.rule].unread))

    due = Course.of(task.session.options).fixing
    findings = [f for decision in decided.values() for f in decision.findings if not due or f.object in due]
    if failures := make_changes(task, findings, steps, note):
        raise RemediationError(" ".join(failures))


def make_changes(task: Task, findings: list[WeighedFinding], steps: list[str], note: Journaling) -> list[str]:
    """Returns the failures. One ends the work on its finding, and the other findings go on."""
    due = [(f, [c for c in f.changes if c.step in steps and c.node in ("", task.host)]) for f in findings]
    if not any(changes for _, changes in due):
        return []
    announce = _announcer(task, [Record.of(f.rule, f.object, change) for f, changes in due for change in changes])
    failures: list[str] = []
    shared: set[str] = set()
    with task.writing() as writer:
        for finding, changes in due:
            for change in changes:
                record = Record.of(finding.rule, finding.object, change)
                if not (change.shared_as and record.name in shared):
                    try:
                        _refuse_after_a_failure(task, change)
                        health.note_before(task, writer, change)
                        announce(record)
                        seen = writer.apply(finding.rule, finding.object, change)
                    except RemediationError as error:
                        note(finding, ChangeOutcome.of(change, "failed"))
                        reason = str(error).rstrip(".")
                        failures.append(f"{finding.rule} {finding.object}: {change.description}: {reason}.")
                        break
                    shared.add(record.name)
                    if change.observation and not task.check_mode:
                        task.journal.add(Observed(change.observation, seen))
                    show_change(task, change.description, diff_of_change(finding.object, change))
                note(finding, ChangeOutcome.of(change, "planned" if task.check_mode else "applied"))
    return failures


def show_change(task: Task, description: str, diff: Json) -> None:
    task.result["changed"] = True
    task.result.setdefault("changes", []).append(description)
    if task.shows_diffs:
        task.result.setdefault("diff", []).append(diff)


def _announcer(task: Task, records: list[Record]) -> Callable[[Record], None]:
    """Puts each temporary change into the report before it is made."""
    temporary = [record for record in records if record.temporary and not task.check_mode]
    positions, announced = {record.name: index for index, record in enumerate(temporary)}, 0

    def announce(record: Record) -> None:
        nonlocal announced
        if (position := positions.get(record.name, -1)) >= announced:
            # In ever larger steps: a report before each of many writes would take ever longer.
            announced = position + 1 + position // 16
            task.save_provisional_report(temporary[position:announced])

    return announce


def _refuse_after_a_failure(task: Task, change: Change) -> None:
    if change.details.one_failure_stops_all:
        attempts = [(event.finding.object, event.change) for event in task.journal.current(Changed)]
        for subject, outcome in attempts + [(event.object, event.change) for event in task.journal.current(Undone)]:
            if (outcome.step, outcome.status) == (change.step, "failed"):
                raise RemediationError(f"not tried, because the {change.step} for {subject} failed")


def diff_of_change(subject: str, change: Change) -> Json:
    return _diff(subject, change.description, change.before, change.after)


def diff_of_undo(record: Record, outcome: str) -> Json:
    details = record.details
    changed = _values((edit.path, edit.after) for edit in details.fields) if isinstance(details, Patch) else None
    original = _values((edit.path, edit.before) for edit in getattr(details, "fields", ()))
    return _diff(record.object, outcome, details.body if isinstance(details, Create) else changed, original)


def _values(states: Iterable[tuple[tuple[str, ...], State]]) -> Json:
    return {".".join(path): state["value"] for path, state in states if state}


def _diff(subject: str, description: str, before: Any, after: Any) -> Json:
    if not before and not after:
        return {"prepared": printable(f"{subject}: {description}")}
    headers = {"before_header": printable(subject), "after_header": printable(f"{subject}: {description}")}
    return {**headers, "before": before or "", "after": after or ""}
