"""Letting a paused pool go."""

from __future__ import annotations

from ...analysis.kinds.pools import PAUSED, POOLS
from ...analysis.update import needs
from ...base.versions import Upgrade, Version
from ...model import edits
from ...model.course import is_a_pause
from ...report.entries import FindingEntry
from ..awaiting import is_due_before_pools, require_none_before_pools
from . import comparing, fixing, following
from .drive import Assessment, Drive
from .readiness import Gate


def resume(drive: Drive, version: Version, name: str) -> None:
    pool = next(pool for pool in drive.look(POOLS).items(POOLS) if pool.name == name)
    if pool.is_paused:
        drive.aim(Upgrade(version, version), about_to_drain=[name])
        drive.note(f"Preparing the update of the pool {name}.")
        fixing.undo(drive, lambda record: is_due_before_pools(drive.task, record))
        if not drive.task.check_mode:
            require_none_before_pools(drive.task, drive.records())
        if pool.is_behind and not pool.is_only_stale:
            _prepare(drive, name, drive.assess())
        _unpause(drive, name)
    if not drive.task.check_mode:
        fixing.undo(drive, lambda record: is_a_pause(record) and record.object == name)
        following.pools(drive, version)


def _prepare(drive: Drive, name: str, before: Assessment) -> None:
    budgets = {f.object: c.details for f in before.findings for c in f.proposed if needs.budget_of(c.details)}
    is_needed = needs.Needs(drive.look(*needs.reads(budgets.values())), [name])

    def matters(entry: FindingEntry) -> bool:
        """What would only refuse a new update does not stop a pool. Unpausing it can even be the cure."""
        is_elsewhere = entry.object in budgets and not is_needed(budgets[entry.object])
        return entry.effect == "stalls_update" and not is_elsewhere

    gate = Gate(drive, f"the update of the pool {name}", [name], matters)
    gate.refuse_if_hopeless(before)
    if drive.task.check_mode:
        fixing.make(drive, fixing.split(drive, before.findings, [name])[0])
        gate.refuse(gate.obstacles(before, counts_all_fixes=True))
    else:
        gate.open(before)
        comparing.remember(drive, before)


def _unpause(drive: Drive, name: str) -> None:
    if any(is_a_pause(record) and record.object == name for record in drive.records()):
        fixing.undo(drive, lambda record: is_a_pause(record) and record.object == name)
        return
    snapshot = drive.look(POOLS)
    pool = next(pool for pool in snapshot.items(POOLS) if pool.name == name)
    drive.write(
        name, edits.set_fields("unpause", f"Unpause the pool {name}", snapshot, POOLS, pool.editable, {PAUSED: False})
    )
