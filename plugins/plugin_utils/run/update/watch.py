"""Waiting until the planner's answer changes, with a line whenever the update moves and a diagnosis when it stalls."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace

from ...access.waits import wait_until_clear
from ...base.errors import RemediationError, UnreadError
from ...checks.schedule.forecast import minutes_left
from ...cluster.rollout.standing import Standing, standing
from ...journal.events import UpdateSeen
from ...model.course import TIMEOUT
from ...report import update_status
from ...update import fixes
from ...update.planner import next_step
from ...update.state import Aim, Verdict
from ...update.steps import Step
from . import logbook
from .drive import Drive, is_an_outage

HEARTBEAT_SECONDS = 600
LONGEST_PAUSE = 5
"""A pool that someone unpauses takes its first node within about that."""
DRAIN_SECONDS, QUIET_SECONDS = 10, 300
"""The cluster itself says nothing of a failing drain for ten minutes."""
AWAY = "The cluster cannot be read at the moment, which is normal while its control plane restarts."
LOGGED_OUT = "The cluster no longer accepts this run's login. Log in again with oc login, and the run goes on."


def watch(drive: Drive, step: Step) -> None:
    """Afterwards the drive has the state for which the planner has another answer."""
    watcher, timeout = _Watcher(drive, step), drive.progress.asked.timeout
    progress = None if step.follows else drive.task.progress
    # The planner gives up when its time is over. The margin is for a cluster that cannot be read.
    seconds = step.seconds + drive.patience
    try:
        if reason := wait_until_clear(watcher.poll, seconds, progress, min(LONGEST_PAUSE, timeout / 100)):
            what = f"{step.subject} has not been seen to finish" if step.follows else "The cluster has not answered"
            raise RemediationError(f"{what} within {timeout} s ({TIMEOUT}). {reason} Run the same command again.")
    finally:
        watcher.stop_inviting()


class _Watcher:
    def __init__(self, drive: Drive, step: Step) -> None:
        self._drive, self._step, self._lease = drive, step, drive.task.lease()
        self._began = self._polled = self._shown_at = self._verdict_due = time.monotonic()
        self._stalls = _Stalls(drive.progress.asked.timeout / 10)
        self._is_inviting = False

    def poll(self) -> str:
        """Empty once the answer has changed."""
        drive, key, moment = self._drive, self._step.key, time.monotonic()
        waited = drive.progress.effort.waited
        waited[key], self._polled = waited.get(key, 0) + moment - self._polled, moment
        try:
            answer = self._ask()
            if answer.key == key and answer.follows and answer.aim:
                drive.verdict = self._follow(answer.aim)
                answer = drive.ask(is_polling=True)
        except RemediationError as error:
            if not is_an_outage(error):
                raise
            # Each failed request has words of its own, and one outage is worth one line.
            cause = error.missing.cause if isinstance(error, UnreadError) and error.missing else ""
            self._show(state := LOGGED_OUT if cause == "logged_out" else AWAY, f"{str(error).rstrip('.')}.")
            return state
        return answer.why if answer.key == key else ""

    def _ask(self) -> Step:
        """An assessment lists every pod, so it is repeated ever less often. Only a new one can end the wait."""
        drive = self._drive
        if self._step.follows or time.monotonic() >= self._verdict_due:
            drive.verdict = None
        drive.read()
        if drive.verdict and (answer := next_step(drive.state)).key == self._step.key:
            return answer
        drive.verdict = None
        answer, moment = drive.ask(is_polling=True), time.monotonic()
        self._verdict_due = moment + (moment - self._began) / 2
        return answer

    def _follow(self, aim: Aim) -> Verdict | None:
        drive, rules = self._drive, self._drive.task.session.rules
        drive.aim(aim)
        snapshot = replace(drive.seen.snapshot, upgrade=drive.task.session.upgrade)
        update = standing(snapshot) or Standing(aim.version, "configuration")
        if update.phase == "control_plane":
            # The cluster's count starts afresh whenever its operator restarts.
            reached = drive.progress.percents
            reached[update.version] = max(reached.get(update.version, 0), update.percent or 0)
            update = replace(update, percent=reached[update.version])
        if self._show(state := update_status.step(update), update_status.left(minutes_left(snapshot, update))):
            drive.task.journal.add(UpdateSeen(update))
        turns = {node for pool in drive.seen.cluster.pools for node in pool.taken}
        depth = self._stalls.due(state, turns, update_status.is_held_up(update))
        if not depth:
            return None
        quick = [name for name, rule in rules.items() if rule.holds_drains]
        verdict = drive.assess(aim, quick if depth == "drains" else None, is_polling=True)
        self._tell(verdict)
        return verdict

    def _show(self, state: str, detail: str) -> bool:
        """Whether it is news."""
        if is_new := state != self._drive.progress.shown:
            self._drive.note(f"{state} {detail}")
        elif time.monotonic() > self._shown_at + HEARTBEAT_SECONDS:
            self._drive.task.progress(f"No change. {state} {detail}")
        else:
            return False
        self._drive.progress.shown, self._shown_at = state, time.monotonic()
        return is_new

    def _tell(self, verdict: Verdict) -> None:
        drive = self._drive
        causes = [fault for fault in fixes.in_the_way(verdict, drive.state.draining) if fault.stalls]
        causes = [fault for fault in causes if not fault.is_unread]
        if holders := {(found.rule, found.object) for found in drive.findings if found.held_nodes}:
            # Another budget may come to hold a later node, but is not what this one waits for.
            causes = [fault for fault in causes if (fault.rule, fault.object) in holders or not fault.is_for_drains]
        if not self._is_inviting and any(fault.awaits_approval for fault in causes):
            self._lease.renew("stalled")
            self._is_inviting = True
        progress, lines = drive.progress, []
        for fault in (fault for fault in causes if f"{fault.rule}:{fault.object}" not in progress.told):
            progress.told.append(f"{fault.rule}:{fault.object}")
            advice = "" if fault.fix else f" This run keeps waiting. {fault.advice}".rstrip()
            lines.append(f"The update is held up by {fault.text}{advice}")
            drive.note(lines[-1])
        if lines:
            logbook.note_stalls(drive, causes)
            progress.effort = replace(progress.effort, stalls=(*progress.effort.stalls, " ".join(lines[:3])))
            drive.task.save_provisional_report()

    def stop_inviting(self) -> None:
        if self._is_inviting:
            with suppress(RemediationError):  # The next write finds out whether the Lease is lost.
                self._lease.renew("running")


class _Stalls:
    """When to ask the rules. Each node's turn is timed alone, so that one pool's progress hides no other's stall."""

    def __init__(self, longest: float) -> None:
        self._quiet, self._drain = min(QUIET_SECONDS, longest), min(DRAIN_SECONDS, longest / 2)
        self._picture, self._moved, self._diagnosed = "", time.monotonic(), time.monotonic()
        self._turns: dict[str, tuple[float, float]] = {}
        """By node, when its turn was first seen, and after how long it is looked into next."""

    def due(self, picture: str, turns: set[str], is_failing: bool) -> str:
        """`all` for every rule, `drains` for the quick ones, or nothing."""
        moment, is_new = time.monotonic(), picture != self._picture
        if is_new:
            self._picture, self._moved = picture, moment
        self._turns = {node: self._turns.get(node, (moment, self._drain)) for node in turns}
        oldest = min([self._moved, *(began for began, _ in self._turns.values())])
        if (is_new and is_failing) or moment >= max(oldest, self._diagnosed) + self._quiet:
            self._diagnosed = moment
            return "all"
        late = {node: (began, 2 * wait) for node, (began, wait) in self._turns.items() if moment >= began + wait}
        self._turns |= late
        return "drains" if late else ""
