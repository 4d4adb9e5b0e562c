"""Following the control plane or the pools to the end, with a line whenever something changes."""

from __future__ import annotations

import time
from collections.abc import Callable

from ...access.waiting import wait_until_clear
from ...analysis.kinds.cluster_version import VERSION, cluster_version
from ...analysis.kinds.nodes import NODES
from ...analysis.kinds.operators import OPERATORS
from ...analysis.kinds.pools import POOLS
from ...analysis.update import progress
from ...analysis.update.standing import Standing, standing
from ...analysis.update.time_left import minutes_left
from ...base.errors import RemediationError
from ...base.text import listing
from ...base.versions import Upgrade, Version
from ...inputs.update_settings import TIMEOUT
from ...journal.events import UpdateSeen
from ...model.course import OWN_CHANGES
from ...model.records import RECORDS
from ...model.snapshot import Snapshot
from ...report import update_wording
from . import fixing
from .drive import Drive
from .rescuing import Rescuer

HEARTBEAT_SECONDS = 600
LONGEST_PAUSE = 10


def control_plane(drive: Drive, present: Version, stop: Version) -> None:
    def is_done(snapshot: Snapshot) -> bool:
        latest = cluster_version(snapshot).history[0]
        if Version.find(latest.version) != stop:
            raise _TakenOverError(
                f"The update to {stop} has been cancelled or replaced by someone else: the cluster is now on its way "
                f"to {latest.version}. Look at oc adm upgrade."
            )
        return latest.is_complete

    drive.aim(Upgrade(present, stop, stop))
    _Follower(drive, is_done).follow(f"The update to {stop}")
    drive.note(f"The control plane runs {stop}.")


def pools(drive: Drive, version: Version) -> None:
    """Those that are not paused."""
    if rolling := [pool.name for pool in progress.rolling_pools(drive.look(POOLS))]:
        drive.aim(Upgrade(version, version))
        _Follower(drive, lambda snapshot: not progress.rolling_pools(snapshot)).follow(f"The pool {listing(rolling)}")
        drive.note(f"The pool {listing(rolling)} is up to date.")


class _TakenOverError(RemediationError):
    pass


class _Follower:
    def __init__(self, drive: Drive, is_done: Callable[[Snapshot], bool]) -> None:
        self._drive, self._is_done, self._rescuer = drive, is_done, Rescuer(drive)
        self._shown, self._shown_at = "", 0.0
        self._rolling: set[str] = set()

    def follow(self, what: str) -> None:
        drive, seconds = self._drive, self._drive.settings.timeout
        drive.has_followed = True
        drive.set_status(status="running")
        if state := wait_until_clear(self._poll, seconds, longest_pause=min(LONGEST_PAUSE, seconds / 100)):
            raise RemediationError(
                f"{what} has not finished within {seconds} s ({TIMEOUT}), and goes on. {state} "
                f"{self._rescuer.last_word()}{self._still_open()}Run the same command again to carry on."
            )

    def _poll(self) -> str:
        try:
            snapshot = self._drive.glance((VERSION, OPERATORS, POOLS, NODES))
            if self._is_done(snapshot):
                return ""
            update = standing(snapshot) or Standing(str(snapshot.upgrade.version), "configuration")
            if self._show(state := update_wording.step(update), update_wording.left(minutes_left(snapshot, update))):
                self._drive.task.journal.add(UpdateSeen(update))
            self._rescuer.watch(snapshot, update)
            self._release_finished_pools(snapshot)
        except _TakenOverError:
            raise
        except RemediationError as error:
            # Each failed request has words of its own, and one outage is worth one line.
            state = "The cluster cannot be read at the moment, which is normal while its control plane restarts."
            self._show(state, f"{str(error).rstrip('.')}.")
        return state

    def _show(self, state: str, detail: str) -> bool:
        """Whether it is news."""
        if is_new := state != self._shown:
            self._drive.note(f"{state} {detail}")
        elif time.monotonic() > self._shown_at + HEARTBEAT_SECONDS:
            self._drive.task.progress(f"No change. {state} {detail}")
        else:
            return False
        self._shown, self._shown_at = state, time.monotonic()
        return is_new

    def _release_finished_pools(self, snapshot: Snapshot) -> None:
        rolling = {pool.name for pool in progress.rolling_pools(snapshot)}
        if self._rolling - rolling:
            fixing.put_back_what_can_be(self._drive)
        self._rolling = rolling

    def _still_open(self) -> str:
        try:
            records = self._drive.glance([RECORDS]).items(RECORDS)
        except RemediationError:
            return "The report lists the temporary changes that are still in place. "
        still = [
            r.description if r.rule == OWN_CHANGES else f"{r.object} ({r.description})" for r in records if r.temporary
        ]
        return f"These temporary changes are still in place: {listing(still)}. " if still else ""
