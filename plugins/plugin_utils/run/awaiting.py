"""Waiting for the end of an upgrade, before the changes that had to outlast it are undone."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ..access.waiting import wait_until_clear
from ..base.errors import InputError, RemediationError, UnreadError
from ..cluster.kinds.cluster_version import VERSION
from ..cluster.kinds.pools import POOLS
from ..cluster.rollout import before_pools, progress
from ..journal.events import Opened
from ..model.course import is_a_pause
from ..model.records import Record
from ..model.snapshot import Snapshot
from ..read import reader
from ..write.record_store import RecordStore
from .opening import identify_after_upgrade, open_session, read_settings
from .task import Task
from .update.glance import obstacle_before_pools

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
