"""Keeping an update's log on the cluster, and ending it as the report's record. It never makes an update fail."""

from __future__ import annotations

import json
import socket
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Literal

from ...base.codec import decode, encode
from ...base.errors import ApiError, RemediationError
from ...base.objects import Json
from ...base.text import first_line
from ...base.versions import Version
from ...cluster.kinds.cluster_version import PastUpdate, cluster_version
from ...cluster.kinds.pools import POOLS
from ...journal.events import Changed, Event, Failed, Logged, Undone
from ...model import update_log
from ...model.course import OWN_CHANGES, is_a_pause
from ...model.details import Receipt, ReplaceNote, RequestUpdate, Unreadable
from ...model.findings import Change
from ...model.health_note import BeforeAndAfter
from ...model.records import RECORDS, Record
from ...model.snapshot import Snapshot
from ...model.update_log import LOGS, Backup, MadeChange, Run, Stage, Stall, StoredLog, UpdateLog
from ...read import reader
from ...update.state import Fault
from ...update.steps import Step
from .. import health
from ..task import Task
from . import lease_keeper
from .drive import Drive
from .glance import Glance, glance

BOOK = "update-log"
LONGEST_TEXT = 1000


@dataclass
class Book:
    """What one task of the run hands to the next."""

    log: UpdateLog
    revision: int
    is_stored: bool
    """The cluster has this update's log."""
    changed: int
    undone: int
    """These two count the journal's events that the log has taken in."""
    is_begun: bool = False
    is_due: bool = False
    """It has news that the cluster has yet to get."""


def note_step(drive: Drive, step: Step) -> None:
    """Once the step's notes are on record, and before it is taken."""
    with _sparing_the_update(drive.task):
        book = _recalled(drive.task) or _opened(drive)
        book.is_begun |= bool(drive.state.opening) or any(note.kind == "findings" for note in step.notes)
        with _keeping(drive, book):
            begin(book.log, drive.seen, step, drive.verdict.minutes if drive.verdict else 0)
            if step.is_last and book.is_begun and drive.progress.has_worked:
                with _sparing_the_update(drive.task):
                    with_health(book.log, health.before_and_after(drive.task))


def note_stalls(drive: Drive, causes: Iterable[Fault]) -> None:
    if not (book := _recalled(drive.task)):
        return
    cluster, stalls = drive.seen.cluster, book.log.stalls
    with _sparing_the_update(drive.task), _keeping(drive, book):
        for fault in causes:
            where = (cluster.updating_to or cluster.version, fault.rule, fault.object)
            if where not in ((stall.during, stall.rule, stall.object) for stall in stalls):
                stalls.append(Stall(drive.seen.snapshot.time, *where, _kept_text(drive.task, fault.text)))


def conclude(drive: Drive, is_there: bool, has_seen_the_end: bool) -> None:
    """Without `has_seen_the_end`, the run has lost the cluster or its Lease, and cannot tell where the update is."""
    task = drive.task
    if not (book := _recalled(task)):
        return
    task.journal.remember(BOOK, "")
    if not book.is_begun:
        return
    log, run = book.log, book.log.runs[-1]
    errors = " ".join(failure.message for failure in task.journal.since(Event, Failed))
    run.status, run.error = "stopped" if errors else "finished", _kept_text(task, errors)
    if has_seen_the_end:
        run.finished = drive.seen.snapshot.time
        settle(log, drive.seen, is_there and not errors, is_at_work=drive.progress.has_worked)
    # First, so that a kill cannot lose both the log and the record.
    task.journal.add(Logged(log))
    task.save_provisional_report()
    with _sparing_the_update(task):
        if log.finished and book.is_stored and (log.status == "complete" or task.journal.leader):
            lease_keeper.take(task)
            drive.patiently(lambda: _replace(task, []))
        elif not log.finished and _may_write(drive, book):
            _store(task, book)


def after_restore(task: Task) -> None:
    """An update that has ended with no run of its own gets its record here."""
    session = task.session
    if task.check_mode or session.upgrade.version.release < (4, 0) or session.only or OWN_CHANGES in session.skip:
        return
    with _sparing_the_update(task):
        if not (stored := _read(task)) or not (log := stored.log):
            return
        seen, undone = glance(task), task.journal.since(Event, Undone)
        cut_short(log)
        catch_up(log, seen, undone=undone)
        is_there = not Version.parse(seen.cluster.version).precedes(Version.parse(log.to_version))
        settle(log, seen, is_there, is_at_work=False)
        if log.finished and all(change.undone for change in log.changes if change.temporary):
            with_health(log, health.before_and_after(task))
            task.journal.add(Logged(log))
            _replace(task, [])
            task.result["changed"] = True


@contextmanager
def _sparing_the_update(task: Task) -> Iterator[None]:
    """A Lease that is lost stops the step's own write."""
    try:
        yield
    except RemediationError as error:
        task.warn(f"The record of this update may have a gap: {str(error).rstrip('.')}.")


def _recalled(task: Task) -> Book | None:
    text = task.journal.recall(BOOK)
    return decode(Book, json.loads(text)) if text else None


def _read(task: Task) -> StoredLog | None:
    return update_log.newest(reader.fill(Snapshot(task.session.upgrade, []), task.api, (LOGS,)).items(LOGS))


def _opened(drive: Drive) -> Book:
    task, time = drive.task, drive.seen.snapshot.time
    stored = drive.patiently(lambda: _read(task))
    found = stored.log if stored else None
    log = opened(found, drive.seen, drive.state.end)
    is_stored = bool(log.runs)
    log.lacks_earlier_runs |= bool(stored and not found)
    log.runs.append(Run(time, time, None, socket.gethostname()))
    counts = len(task.journal.since(Event, Changed)), len(task.journal.since(Event, Undone))
    return Book(log, stored.revision if stored else 0, is_stored, *counts, is_begun=is_stored, is_due=True)


@contextmanager
def _keeping(drive: Drive, book: Book) -> Iterator[None]:
    """Catches up with the cluster, lets the caller add to the log, and stores it if there is news."""
    task, log, before = drive.task, book.log, deepcopy(book.log)
    made, undone = task.journal.since(Event, Changed), task.journal.since(Event, Undone)
    catch_up(log, drive.seen, made[book.changed :], undone[book.undone :])
    book.changed, book.undone = len(made), len(undone)
    yield
    book.is_due |= log != before
    try:
        if book.is_begun and book.is_due:
            log.runs[-1].finished = drive.seen.snapshot.time
            if may_write := _may_write(drive, book):
                log.runs[-1].user = log.runs[-1].user or _user(task)
            task.journal.add(Logged(log))
            if may_write:
                _store(task, book)
    finally:
        task.journal.remember(BOOK, json.dumps(encode(book)))


def _may_write(drive: Drive, book: Book) -> bool:
    return book.is_begun and drive.progress.has_worked and bool(drive.task.journal.leader)


def _user(task: Task) -> str | None:
    with suppress(ApiError):
        return first_line(task.client.output("whoami")) or None
    return None


def _store(task: Task, book: Book) -> None:
    """It can be on the cluster even if this fails."""
    book.revision, book.is_stored = book.revision + 1, True
    _replace(task, [update_log.to_config_map(book.log, book.revision)])
    book.is_due = False


def _replace(task: Task, config_maps: list[Json]) -> None:
    description = "Store the update's log" if config_maps else "Delete the update's log"
    with task.writing() as writer:
        writer.apply(OWN_CHANGES, "cluster", Change("note", description, ReplaceNote(update_log.LABEL, config_maps)))


def _kept_text(task: Task, text: str) -> str:
    return first_line(task.hidden(text), LONGEST_TEXT)


Key = tuple[str, str, str]


def opened(found: UpdateLog | None, seen: Glance, end: str) -> UpdateLog:
    """The log that a run towards this release goes on with. One that another update has left is not that."""
    if found and _goes_on(found, seen, end):
        cut_short(found)
        return replace(found, to_version=end, status="unfinished")
    # A run that kept no log has left these.
    traces = [seen.records[k.name] for k in seen.kept if (k.kind, k.subject) == ("findings", end)] + _pauses(seen)
    started = min((record.stored_at for record in traces), default=seen.snapshot.time)
    return UpdateLog(seen.cluster.version, end, started, lacks_earlier_runs=bool(traces))


def cut_short(log: UpdateLog) -> None:
    for run in (run for run in log.runs if run.status == "running"):
        run.status = "cut_short"


def _goes_on(log: UpdateLog, seen: Glance, end: str) -> bool:
    if {_key(record) for record in _pauses(seen)} & {_key(change) for change in log.changes}:
        return True
    is_ahead = Version.parse(seen.cluster.version).precedes(Version.parse(log.to_version))
    is_open = any(kept.kind == "findings" for kept in seen.kept)
    return (end == log.to_version or is_ahead) and (is_open or has_moved(log))


def _pauses(seen: Glance) -> list[Record]:
    paused = {pool.name for pool in seen.cluster.pools if pool.is_paused}
    return [record for record in seen.records.values() if is_a_pause(record) and record.object in paused]


def has_moved(log: UpdateLog) -> bool:
    return any(stage.status != "requested" for stage in log.stages)


def catch_up(log: UpdateLog, seen: Glance, made: Sequence[Changed] = (), undone: Sequence[Undone] = ()) -> None:
    """The events are those since the last call."""
    _hops(log, seen)
    _pools(log, seen)
    _changes(log, seen, made, undone)
    for kept in (kept for kept in reversed(seen.kept) if kept.kind == "backup"):
        backup = Backup(kept.subject, seen.records[kept.name].stored_at, str(kept.facts.get("by", "command")))
        if backup not in log.backups and backup.time >= log.started:
            log.backups.append(backup)


def begin(log: UpdateLog, seen: Glance, step: Step, minutes: int) -> None:
    """Ahead of the step. The estimate is the one that was made just before it."""
    pool = seen.cluster.pool(step.subject)
    if step.action == "request" or (step.action == "resume" and pool and pool.is_behind):
        log.stages = [stage for stage in log.stages if stage.status != "requested"]
        kind: Literal["hop", "pool"] = "hop" if step.action == "request" else "pool"
        log.stages.append(Stage(kind, step.subject, seen.snapshot.time, "requested", None, minutes or None))


def _hops(log: UpdateLog, seen: Glance) -> None:
    history = list(zip(seen.cluster.history, cluster_version(seen.snapshot).history, strict=True))
    # The oldest entry is the installation.
    for index, (name, past) in reversed(list(enumerate(history[:-1]))):
        is_running = index == 0 and not past.is_complete
        if not (is_running or past.started >= log.started or past.completed > log.started):
            continue
        own = (stage for stage in log.stages if (stage.kind, stage.name) == ("hop", name))
        stage = next((stage for stage in own if stage.status == "requested" or stage.started == past.started), None)
        if not stage:
            log.stages.append(stage := Stage("hop", name, past.started, "running"))
        if (left := Version.find(history[index + 1][0])) and left.precedes(Version.parse(log.from_version)):
            log.from_version = str(left)
        if stage.status in ("requested", "running"):
            stage.started, stage.status = past.started or stage.started, "running"
            _end_hop(stage, past, seen, is_newest=index == 0)


def _end_hop(stage: Stage, past: PastUpdate, seen: Glance, is_newest: bool) -> None:
    """The estimate of a hop reaches to the last node of the pools that are not paused."""
    if not is_newest:
        stage.status, stage.finished = "finished" if past.is_complete else "interrupted", past.completed or None
    elif past.is_complete and not any(pool.is_draining for pool in seen.cluster.pools):
        done = (pool.name for pool in seen.cluster.pools if not pool.is_behind)
        stage.status, stage.finished = "finished", max(past.completed, _updated_at(seen, done)) or seen.snapshot.time


def _pools(log: UpdateLog, seen: Glance) -> None:
    for stage in (stage for stage in log.stages if stage.kind == "pool" and stage.status in ("requested", "running")):
        pool = seen.cluster.pool(stage.name)
        if pool and not pool.is_behind:
            time = _updated_at(seen, [pool.name])
            stage.status, stage.finished = "finished", time if time > stage.started else seen.snapshot.time
        elif pool and not pool.is_paused:
            stage.status = "running"
        elif stage.status == "running":
            stage.status = "interrupted"


def _updated_at(seen: Glance, names: Iterable[str]) -> str:
    """The pool's status lags behind its nodes, so one that has yet to say so has only just finished."""
    wanted = set(names)
    updated = [pool.condition("Updated") for pool in seen.snapshot.items(POOLS) if pool.name in wanted]
    return max((found.since if found.is_true else seen.snapshot.time for found in updated), default="")


def _key(change: Record | MadeChange) -> Key:
    return change.rule, change.object, change.description


def _changes(log: UpdateLog, seen: Glance, made: Sequence[Changed], undone: Sequence[Undone]) -> None:
    time, listed = seen.snapshot.time, sorted(seen.snapshot.items(RECORDS), key=lambda record: record.sequence)
    records = {_key(r): r for r in listed if not isinstance(r.details, Receipt | RequestUpdate | Unreadable)}
    in_place = {_key(change): change for change in log.changes if not change.undone}
    new: dict[Key, MadeChange] = {}
    for key, record in records.items():
        if key in in_place:
            in_place[key].temporary = record.temporary
        elif record.temporary or record.stored_at >= log.started:
            new[key] = MadeChange(*key, record.temporary, record.stored_at)
    # Some changes have no undo record, and some have lost theirs within the step.
    for event in (event for event in made if event.change.status == "applied"):
        finding, description = event.finding, event.change.description
        shared = next((change.shared_as for change in finding.changes if change.description == description), "")
        if (key := (finding.rule, shared or finding.object, description)) not in in_place or key not in records:
            new.setdefault(key, MadeChange(*key, event.change.temporary, time))
    log.changes += new.values()
    undoings: dict[tuple[str, str], list[str]] = {}
    for undoing in (undoing for undoing in undone if undoing.change.status == "applied"):
        undoings.setdefault((undoing.rule, undoing.object), []).append(undoing.change.description)
    # The newest is undone first.
    for change in reversed(log.changes):
        if change.temporary and not change.undone and _key(change) not in records:
            done = undoings.get((change.rule, change.object))
            change.undone, change.undoing = time, done.pop(0) if done else ""


def with_health(log: UpdateLog, health: BeforeAndAfter | None) -> None:
    """Pools that follow days later get a note of their own. The record keeps the counts from before the first hop."""
    if health and log.health and log.health.noted < health.noted:
        before = {tally.kind: tally.before for tally in log.health.tallies}
        tallies = [replace(tally, before=before.get(tally.kind)) for tally in health.tallies]
        health = replace(health, noted=log.health.noted, tallies=tallies)
    log.health = health or log.health


def settle(log: UpdateLog, seen: Glance, is_there: bool, is_at_work: bool) -> None:
    """For when no run goes any further. `is_there` if the cluster has reached what was asked for."""
    cluster = seen.cluster
    if cluster.is_updating or any(pool.is_draining for pool in cluster.pools if has_moved(log)):
        return
    if not has_moved(log) and not (is_there and is_at_work):
        log.status = "called_off"
    elif is_there:
        log.status = "pools_paused" if any(pool.is_paused and pool.is_behind for pool in cluster.pools) else "complete"
    if log.status in ("complete", "called_off"):
        # A run that only finds the update over may come days later.
        ends = [*(stage.finished or "" for stage in log.stages), *(change.time for change in log.changes)]
        pools = _updated_at(seen, (pool.name for pool in cluster.pools))
        log.finished = seen.snapshot.time if is_at_work else max(log.started, pools, *ends)
