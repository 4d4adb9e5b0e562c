"""The order of a driven update: each hop of the route, then the pools to resume, then the last assessment."""

from __future__ import annotations

from ...analysis.kinds.pools import POOLS
from ...analysis.update import next_hop
from ...base.errors import RemediationError
from ...base.versions import Upgrade, Version
from ...model.course import stops_ahead
from ..task import Task
from . import comparing, fixing, following, requesting, resuming, starting
from .drive import Drive
from .previewing import preview
from .readiness import named


def update(task: Task) -> None:
    drive = Drive(task)
    present = task.session.upgrade.version
    ahead = stops_ahead(drive.route, present)
    drive.set_status(status="planned" if task.check_mode else "not_started")
    _refuse_a_foreign_request(drive, ahead)
    if task.check_mode:
        _warn_of_later_hops(drive, ahead)
        preview(drive, present, ahead)
        for name in drive.settings.resume_pools:
            if ahead:
                drive.note(f"Make the fixes that the pool {name} needs, unpause it, and follow it to the end.")
            else:
                resuming.resume(drive, present, name)
        return
    try:
        _go(drive, present, ahead)
    except RemediationError:
        _stop(drive)
        raise
    drive.aim(Upgrade(drive.end, drive.end))
    paused = [pool.name for pool in drive.look(POOLS).items(POOLS) if pool.is_paused and pool.is_behind]
    try:
        fixing.put_back(drive, goes_on=False, is_finished=True)
    finally:
        has_worked = drive.has_followed or task.result["changed"]
        drive.set_status(status="updated" if has_worked else "nothing_to_do", paused_pools=paused)
    task.result["assessed"] = True
    comparing.conclude(drive)


def _go(drive: Drive, present: Version, ahead: list[Version]) -> None:
    # A run that was killed may have left a request, whatever became of it.
    if drive.version().requested and (refusal := requesting.hear_answer(drive)):
        drive.note(f"The cluster had refused an earlier run's request. {refusal}")
    requesting.forget_requests(drive)
    if not drive.version().is_updating:
        _warn_of_later_hops(drive, ahead)
    for stop in ahead:
        if not _has_begun(drive, stop):
            following.pools(drive, present)
            if str(present) in drive.route:
                fixing.put_back_what_can_be(drive)
            starting.start(drive, present, stop)
            if not _has_begun(drive, stop):
                raise RemediationError(f"Someone else has withdrawn the request for {stop}. Look at oc adm upgrade.")
            drive.note(f"The cluster has accepted the update to {stop}.")
        following.control_plane(drive, present, stop)
        present = stop
        fixing.put_back_what_can_be(drive)
    following.pools(drive, present)
    for name in drive.settings.resume_pools:
        fixing.put_back_what_can_be(drive)
        resuming.resume(drive, present, name)


def _has_begun(drive: Drive, stop: Version) -> bool:
    return Version.find(drive.version().history[0].version) == stop


def _refuse_a_foreign_request(drive: Drive, ahead: list[Version]) -> None:
    version = drive.version()
    is_welcome = version.has_accepted and Version.find(version.requested) in ahead[:1]
    if version.requested and not is_welcome and not requesting.own_request(drive, version):
        raise RemediationError(
            f"Someone else has requested the update to {version.requested}. It starts by itself once nothing blocks "
            "it, so any fix could set it off before the backup. If the cluster has refused it, withdraw it with "
            "oc adm upgrade --clear, and run the same command again."
        )


def _warn_of_later_hops(drive: Drive, ahead: list[Version]) -> None:
    """Better now than in the night. The cure may lie between the hops, so it stops nothing yet."""
    if len(ahead) < 2:
        return
    drive.aim(Upgrade(drive.task.session.upgrade.version, drive.end))
    first = Upgrade(drive.task.session.upgrade.version, ahead[0])
    near = (None, first.hop(first.start), f"{first.version} to {first.target}")
    entries = [e for e in drive.assess().entries if e.blocking and e.hop not in near and e.rule != next_hop.OFFER_RULE]
    if left := [entry for entry in entries if not any(change.status == "planned" for change in entry.changes)]:
        drive.task.warn(f"The run will stop before a later hop, unless this is put right by then: {named(left)}")


def _stop(drive: Drive) -> None:
    """Leaves open only what a running update still needs."""
    drive.patience = min(drive.patience, drive.task.session.access.timeout)
    drive.set_status(status="stopped" if drive.has_followed else "not_started")
    try:
        version = drive.version()
        if not (
            version.requested or version.is_updating or drive.has_followed or version.history[0].version in drive.route
        ):
            comparing.forget(drive)
    except RemediationError:
        return  # The report lists what is still in place.
    fixing.put_back_what_can_be(drive, goes_on=False)
