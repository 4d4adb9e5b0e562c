"""Taking changes back once the upgrade is over: on the cluster by its undo records, and on a node by the rules."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import TypeVar

from ..access.waits import keep_trying, wait_until_clear
from ..base.errors import ApiError, HostError, InputError, RemediationError, UnreadError
from ..base.objects import Json
from ..cluster.kinds.cluster_version import VERSION
from ..cluster.kinds.pools import POOLS
from ..cluster.rollout import before_pools, progress
from ..inputs import table
from ..journal.events import ChangeOutcome, Opened, Undone
from ..journal.session import aim_of
from ..model.course import OWN_CHANGES, is_a_pause
from ..model.decisions import WeighedFinding
from ..model.records import Record
from ..model.snapshot import Snapshot
from ..read import reader
from ..update import cleanup
from ..update.state import Asked, State
from ..write.record_store import RecordStore
from .changes import diff_of_undo, make_changes, show_change
from .connection import identify_after_upgrade, open_session, read_settings
from .snapshots import from_filter
from .task import Task
from .update import logbook
from .update.glance import glance, obstacle_before_pools

T = TypeVar("T")


def undo(
    task: Task, rule: str | None, plan: list[Json] | None, steps: list[str], after_installer: bool, after_upgrade: bool
) -> None:
    def is_due(record: Record) -> bool:
        if rule:
            return record.temporary and record.rule == rule
        if after_installer:
            # Here remediation_only chooses what to fix, and must not take those fixes back.
            return record.temporary and record.rule not in task.session.skip
        if record.name in settled:
            return record.name in called_off
        if not task.session.restores(record) or holds_nodes_back(task, record):
            return False
        return bool(record.upgrade) == after_upgrade or is_due_before_pools(task, record)

    called_off: Collection[str] = ()
    if plan is None and not (rule or after_installer or after_upgrade):
        called_off = _settle_a_driven_update(task)
    settled = task.journal.recall(SETTLED).split() if plan is None else []
    if plan is None:
        patience = task.variables.value(table.INSTALLER_API_TIMEOUT) if after_installer else task.session.access.timeout
        failures = undo_records(task, is_due, patience)
    else:
        failures = _on_node(task, from_filter(list[WeighedFinding], plan), steps)
    if failures:
        raise RemediationError(" ".join(failures))
    if plan is None and not (rule or after_installer):
        logbook.after_restore(task)


def _settle_a_driven_update(task: Task) -> Collection[str]:
    """Returns the records that a run has left which was killed before the cluster moved. They need not wait."""
    if task.session.upgrade.version.release < (4, 0) or {*task.session.only} - {OWN_CHANGES}:
        return ()
    records = keep_trying(RecordStore(task.api).newest_first, _is_an_outage, task.session.access.timeout, task.progress)
    if not any(record.rule == OWN_CHANGES and record.rule not in task.session.skip for record in records):
        return ()
    seen = glance(task)
    step = cleanup.for_restore(State(Asked(), seen.cluster, seen.kept))
    with task.writing() as writer:
        for name in step.keeps:
            writer.keep(seen.records[name])
        for name in step.forgets:
            writer.forget(seen.records[name])
    channels = (kept.name for kept in seen.kept if kept.kind == "channel")
    task.journal.remember(SETTLED, " ".join((*step.objects, *step.forgets, *channels)))
    return [name for name in step.objects if task.session.restores(seen.records[name])]


def _on_node(task: Task, plan: list[WeighedFinding], steps: list[str]) -> list[str]:
    def note(finding: WeighedFinding, outcome: ChangeOutcome) -> None:
        task.journal.add(Undone(finding.rule, finding.object, outcome))

    impossible = [finding for finding in plan if not finding.changes]
    return make_changes(task, plan, steps, note) + [_failed(task, f.rule, f.object, f.summary) for f in impossible]


def undo_records(task: Task, is_due: Callable[[Record], bool], patience: int) -> list[str]:
    failures: dict[tuple[str, str], str] = {}
    aim = aim_of(task.session)
    with task.writing() as writer:

        def make_way(message: str) -> None:
            writer.lease.release()
            task.progress(message)

        def patiently(attempt: Callable[[], T]) -> T:
            """Giving up leaves a temporary change in place, so a server that is briefly away is waited for."""
            return keep_trying(attempt, _is_an_outage, patience, make_way)

        for record in filter(is_due, patiently(RecordStore(task.api).newest_first)):
            # What lies under a change that could not be undone must stay too.
            if (key := (record.rule, record.object)) in failures:
                continue
            try:
                done = patiently(partial(writer.undo, record, aim))
            except RemediationError as error:
                failures[key] = _failed(task, *key, f"Could not undo '{record.description}': {error.aimed(aim)}")
            else:
                task.journal.add(Undone(*key, ChangeOutcome.of_undo(done, "planned" if task.check_mode else "applied")))
                show_change(task, done, diff_of_undo(record, done))
    return list(failures.values())


def _is_an_outage(error: RemediationError) -> bool:
    return error.transient if isinstance(error, ApiError) else isinstance(error, HostError)


def _failed(task: Task, rule: str, subject: str, reason: str) -> str:
    task.journal.add(Undone(rule, subject, ChangeOutcome.of_undo(reason, "failed")))
    return f"{rule} {subject}: {reason}"


SETTLED = "settled-records"
"""Those of a driven update that `restore` has seen to. In check mode they are still there."""
OVERRIDE = "To put the changes back now, add -e remediation_restore_now=true"


def await_upgrade(task: Task) -> None:
    session = task.session
    records = RecordStore(task.api).newest_first()
    held = [record for record in records if record.upgrade and session.restores(record)]
    # The step before this one has undone those that were due, or has reported why it could not.
    held = [record for record in held if not is_due_before_pools(task, record) and not holds_nodes_back(task, record)]
    held = [record for record in held if record.name not in task.journal.recall(SETTLED).split()]
    task.result["held"] = len(held)
    if not held or (settings := read_settings(task)).restore_now:
        return
    require_none_before_pools(task, held)
    if not (pending := _pending(task, held)):
        return
    if task.check_mode:
        task.progress(f"A real run would first wait for the upgrade. {pending}")
        return
    task.save_provisional_report()
    if pending := wait_until_clear(partial(_pending, task, held), settings.restore_timeout, task.progress):
        raise RemediationError(
            f"The upgrade has not finished within {settings.restore_timeout} s. {pending} Run restore again. {OVERRIDE}"
        )
    _, upgrade = identify_after_upgrade(task, settings)
    open_session(task, task.journal.current(Opened)[0].name, replace(session, upgrade=upgrade))


def holds_nodes_back(task: Task, record: Record) -> bool:
    """Undoing such a pause would reboot the pool's nodes, which is not for `restore` to set off."""
    if not is_a_pause(record):
        return False
    snapshot = reader.fill(Snapshot(task.session.upgrade, []), task.api, (VERSION, POOLS))
    pool = next((pool for pool in snapshot.items(POOLS) if pool.name == record.object), None)
    return bool(pool and pool.is_paused and (pool.is_behind or progress.has_moved_since(snapshot, record)))


def is_due_before_pools(task: Task, record: Record) -> bool:
    return bool(before_pools.release_of(record)) and not obstacle_before_pools(task, record)


def require_none_before_pools(task: Task, held: list[Record]) -> None:
    """No waiting helps: such an update has several hops, and the user starts each."""
    for record in held:
        if obstacle := obstacle_before_pools(task, record):
            raise RemediationError(
                f"The change to {record.object} has to stay for now. {obstacle} "
                f"Run restore again after that, and before you unpause the pools. {OVERRIDE}"
            )


def _pending(task: Task, held: list[Record]) -> str:
    if (version := task.session.upgrade.version).release < (4, 0):
        if refusal := progress.why_too_early_on_3(version, held):
            raise RemediationError(f"{refusal} {OVERRIDE}")
        return ""
    try:
        snapshot = reader.fill(Snapshot(task.session.upgrade, []), task.api, progress.READS)
        if refusal := progress.why_not_wait(snapshot, held):
            raise RemediationError(f"{refusal} {OVERRIDE}")
        return " ".join(progress.unfinished(snapshot))
    except (UnreadError, InputError) as error:
        # The API servers restart in the course of an upgrade, and a login may end and be renewed.
        return f"{error}."
