"""Check mode: the steps that a real run would take. Only the first hop can be assessed."""

from __future__ import annotations

from itertools import pairwise

from ...analysis.update import next_hop
from ...base.versions import Upgrade, Version
from ...inputs.update_settings import BACKUP_TAKEN
from . import fixing, starting
from .drive import Drive


def preview(drive: Drive, present: Version, ahead: list[Version]) -> None:
    is_under_way = bool(drive.task.session.upgrade.in_progress) or drive.version().has_accepted
    drive.task.result["changed"] = bool(ahead)
    for start, stop in pairwise((present, *ahead)):
        if start != present:
            drive.note(f"Assess the update from {start} to {stop}, make its approved fixes, and require ready.")
        if start != present or not is_under_way:
            _preview_start(drive, start, stop, is_next=start == present)
        drive.note(f"Follow the update to {stop} until the control plane and every pool that is not paused are done.")
        drive.note("Put back each temporary change that is no longer needed.")


def _preview_start(drive: Drive, start: Version, stop: Version, is_next: bool) -> None:
    if is_next:
        drive.aim(Upgrade(start, stop))
        gate, assessment = starting.gate_of(drive, stop), drive.assess()
        if channel := starting.change_channel(drive, stop):
            drive.write(*channel)
        due, waiting = fixing.split(drive, assessment.findings, gate.upcoming)
        fixing.make(drive, due)
        for finding in waiting:
            drive.note(f"The fix for {finding.object} waits until its pool is resumed.")
        obstacles = gate.obstacles(assessment, counts_all_fixes=True)
        # The offers of another channel show only once the cluster is in it.
        gate.refuse([entry for entry in obstacles if not (channel and entry.rule == next_hop.OFFER_RULE)])
        if not channel:
            next_hop.image_of(starting.offers(drive))
        starting.pause_pools(drive)
    is_taken = not drive.settings.backup_command
    drive.note(f"Take no backup, because {BACKUP_TAKEN} is set." if is_taken else "Run the backup command.")
    drive.note(f"Assess once more, and request the update to {stop}.")
