"""Making each approved fix when the update needs it, and putting it back when the update no longer does."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import groupby

from ...analysis.kinds.pools import POOLS
from ...analysis.update import before_pools, needs, progress
from ...analysis.update.needs import Needs
from ...base.errors import RemediationError
from ...base.names import Patterns
from ...journal.events import Changed, ChangeOutcome, Undone
from ...model.course import OWN_CHANGES, is_a_pause
from ...model.decisions import WeighedFinding
from ...model.records import Record
from ...model.snapshot import APPROVE
from .. import verifying
from ..awaiting import is_due_before_pools
from ..changing import make_changes
from ..undoing import undo_records
from .drive import Drive


def split(
    drive: Drive, findings: list[WeighedFinding], upcoming: Collection[str]
) -> tuple[list[WeighedFinding], list[WeighedFinding]]:
    """The approved fixes that are due, given the pools that are about to drain, and those that wait for another."""
    rules = drive.task.session.rules
    approved = [found for found in findings if found.changes and not found.later and not rules[found.rule].on_nodes]
    for_drains = [change.details for found in approved for change in found.changes if needs.budget_of(change.details)]
    is_needed = Needs(drive.look(*needs.reads(for_drains)), upcoming)

    def can_wait(found: WeighedFinding) -> bool:
        return all(c.temporary and needs.budget_of(c.details) and not is_needed(c.details) for c in found.changes)

    return [found for found in approved if not can_wait(found)], list(filter(can_wait, approved))


def make(drive: Drive, findings: list[WeighedFinding]) -> None:
    """As the rules' roles do: the changes, the end of those that were only needed for a moment, then the proof."""
    task = drive.task

    def note(finding: WeighedFinding, outcome: ChangeOutcome) -> None:
        task.journal.add(Changed(replace(finding, changes=[], proposed=[]), outcome, []))
        if outcome.status != "failed":
            drive.note(f"Fix for {finding.object}: {outcome.description}.")

    written: set[str] = set()
    for rule, group in groupby(findings, lambda finding: finding.rule):
        # Two rules can ask to relax one budget. The next assessment shows whether the first change was enough.
        own = [f for f in group if written.isdisjoint(needs.budget_of(change.details) for change in f.changes)]
        written |= {needs.budget_of(change.details) for finding in own for change in finding.changes} - {""}
        failures = make_changes(task, own, [change.step for finding in own for change in finding.changes], note)
        if own and not task.check_mode:
            undo(drive, _is_momentary)
        if failures:
            raise RemediationError(" ".join(failures))
        if own and not task.check_mode:
            verifying.require_none(verifying.await_cure(task, [rule], {(rule, found.object) for found in own})[1])


def _is_momentary(record: Record) -> bool:
    return record.temporary and not record.upgrade and record.rule != OWN_CHANGES


def undo(drive: Drive, is_due: Callable[[Record], bool]) -> None:
    task = drive.task
    if not any(map(is_due, drive.records())):
        return
    before = len(task.journal.current(Undone))
    failures = undo_records(task, is_due, drive.patience)
    for event in task.journal.current(Undone)[before:]:
        if event.change.status != "failed":
            drive.note(
                f"{'' if event.rule == OWN_CHANGES else f'Restored {event.object}: '}{event.change.description}."
            )
    if failures:
        raise RemediationError(" ".join(failures))


def put_back(drive: Drive, goes_on: bool, is_finished: bool = False) -> None:
    """Undoes what the cluster does not need as it is now.

    While the run `goes_on` to another hop or pool, only the budgets are put back: the rest would be needed again at
    once. Until it `is_finished`, a change that its approvals could not make again is left alone.
    """
    session = drive.task.session
    records = [r for r in drive.records() if r.temporary and r.rule not in session.skip]
    if not records:
        return
    snapshot = drive.look(*needs.reads(record.details for record in records))
    is_needed, approved = Needs(snapshot), Patterns(session.options.get(APPROVE, ()))
    pools = {pool.name: pool for pool in snapshot.items(POOLS)}

    def is_due(record: Record) -> bool:
        if is_a_pause(record):
            pool = pools.get(record.object)
            is_idle = not (pool and pool.is_paused and pool.machines and progress.has_moved_since(snapshot, record))
            return is_idle and not goes_on and not is_needed.is_updating
        if record.rule == OWN_CHANGES or _is_momentary(record):
            return record.rule != OWN_CHANGES
        if before_pools.release_of(record):
            is_unused = not goes_on and not progress.has_moved_since(snapshot, record)
            return is_unused or is_due_before_pools(drive.task, record)
        if not (is_finished or approved.covers(f"{record.rule}:{record.object}")):
            return False
        return not is_needed(record.details) and (bool(needs.budget_of(record.details)) or not goes_on)

    due = {record.name for record in records if is_due(record)}
    undo(drive, lambda record: record.name in due)


def put_back_what_can_be(drive: Drive, goes_on: bool = True) -> None:
    """A change that someone has edited since must not hold the update up. The last attempt reports it."""
    try:
        put_back(drive, goes_on)
    except RemediationError as error:
        drive.note(str(error))
