"""The action `update`: take the step that the planner has answered with, and read the state for the next one."""

from __future__ import annotations

from dataclasses import replace

from ...base.codec import decode
from ...base.errors import MALFORMED, InputError, RemediationError
from ...base.objects import Json
from ...base.text import printable
from ...inputs.settings import UpdateSettings
from ...journal.events import (
    Attempting,
    Changed,
    Decided,
    Event,
    Failed,
    Opened,
    Setback,
    UpdateRun,
)
from ...journal.session import aim_of
from ...model.course import COURSE
from ...update import window
from ...update.steps import ROUNDS, STARTS, Step
from ...verdict import comparison, unstudied
from ...verdict.outcome import Outcome
from ...write.lease import LeaseError
from .. import health
from ..task import Task
from . import foresight, hooks, lease_keeper, logbook, own_steps, preconditions
from .drive import PROGRESS, Drive, Progress, is_an_outage
from .glance import glance
from .watch import watch


def update(task: Task, step: Json | None, end: bool) -> None:
    """A failure is put in the journal, and the role goes on, so that the planner can have things put back."""
    if end:
        _end(task)
        return
    task.result.update(is_over=True, workarounds=[], hooks=[])
    drive = Drive.resumed(task)
    try:
        if not drive:
            drive = _begin(task)
        elif step:
            _take(drive, _from_filter(step))
        if task.result["workarounds"] or task.result["hooks"]:
            task.result["is_over"] = False
        elif not drive.progress.is_over:
            _read_for_the_next_step(drive)
    except RemediationError as error:
        # With no Lease or no answer from the cluster, nothing can be put back. The report lists what is in place.
        task.journal.add(Attempting(may_fail=False))
        task.journal.fail(printable(task.hidden(error.aimed(aim_of(task.session)))))
        if drive:
            _conclude(drive, is_there=False, has_seen_the_end=False)


def _from_filter(step: Json) -> Step:
    try:
        return decode(Step, step)
    except MALFORMED:
        raise InputError("This task takes the result of the filter next_step, as it is.") from None


def _begin(task: Task) -> Drive:
    asked = preconditions.asked(task, seen := glance(task))
    run = UpdateRun(seen.cluster.version, list(asked.route), "planned" if task.check_mode else "not_started")
    window_end = UpdateSettings.read(task.variables).window_end
    drive = Drive(task, Progress(asked, run, window_end.timestamp() if window_end else None))
    drive.set_status(run)
    if too_new := unstudied.among(task.session.upgrade, asked.route):
        drive.note(unstudied.note(too_new))
    if task.check_mode:
        foresight.check(drive)
        drive.progress.is_over = True
    else:
        if task.lease().is_taken():
            lease_keeper.take(task)
        foresight.look_ahead(drive)
    return drive


def _read_for_the_next_step(drive: Drive) -> None:
    progress, journal = drive.progress, drive.task.journal
    if step := progress.step:
        _account_for(drive, step)
    if journal.current(Failed) and not progress.effort.stopped_by:
        progress.effort = replace(progress.effort, stopped_by=step.key if step else "start")
    if not drive.is_fresh:
        drive.look()
    drive.task.result.update(state=drive.save_state(), is_over=False)


def _account_for(drive: Drive, step: Step) -> None:
    """What became of a step, which a role may have taken."""
    journal, drive.progress.step = drive.task.journal, None
    if step.action == "workaround":
        for event in journal.current(Changed):
            if event.change.status == "applied":
                drive.note(f"Fix for {event.finding.object}: {event.change.description}.")
    if step.may_fail:
        for setback in journal.since(Attempting, Setback):
            drive.note(f"This has not worked, and the run goes on: {setback.message}")
        journal.add(Attempting(may_fail=False))


def _take(drive: Drive, step: Step) -> None:
    task, progress = drive.task, drive.progress
    if step.action not in ("stop", "finish") or step.notes or step.forgets:
        drive.patiently(lambda: lease_keeper.take(task))
    _note_the_health(drive, step)
    # Ansible has taken a moment since the planner answered, and the Lease may have taken longer.
    drive.take_up_the_verdict()
    if ((fresh := drive.patiently(drive.ask)).action, fresh.key) != (step.action, step.key):
        drive.is_fresh = True
        return
    progress.step = step = fresh
    progress.effort.tries[step.key] = progress.effort.tries.get(step.key, 0) + 1
    progress.has_worked |= step.action not in ("tidy", "hook", "stop", "finish")
    if step.action == "workaround" and step.aim:
        drive.aim(step.aim, step.objects)
    task.journal.add(Attempting(step.may_fail))
    # These cannot be taken back, so they must not be taken on what was true before an outage.
    drive.is_patient = step.action not in ("request", "resume")
    try:
        _act(drive, step)
    except LeaseError:
        raise
    except RemediationError as error:
        if not drive.is_patient and is_an_outage(error) and progress.interruptions < ROUNDS:
            progress.interruptions += 1
            progress.effort.tries[step.key] -= 1
            drive.note(f"The API server has not answered, so the cluster is checked again: {error}")
        else:
            task.journal.fail(printable(task.hidden(error.aimed(aim_of(task.session)))))
        if step.is_last:
            _conclude(drive, is_there=bool(step.aim))
    drive.is_patient = True
    if not drive.is_fresh:
        drive.verdict = None


def _act(drive: Drive, step: Step) -> None:
    task, progress = drive.task, drive.progress
    if step.is_last and step.aim:
        _compare(drive)
    own_steps.keep_the_books(drive, step)
    logbook.note_step(drive, step)
    if step.is_last and _is_the_health_note_spent(drive, step):
        drive.patiently(lambda: health.forget(task))
    if step.action == "workaround":
        task.result["workarounds"] = [step.subject]
    elif step.action == "hook":
        drive.note(f"Running the hook {step.subject}.")
        task.result["hooks"] = hooks.of_step(task, drive.state, step)
    elif step.action == "wait":
        _wait(drive, step)
    elif step.action == "stop" and not progress.effort.stopped_by:
        if step.key in (window.ENDED, window.TOO_SHORT):
            drive.set_status(replace(progress.run, window="ended" if step.key == window.ENDED else "too_short"))
        drive.hand_over(step, drive.verdict)
        raise RemediationError(step.why, step.command)
    elif step.is_last:
        _conclude(drive, is_there=bool(step.aim))
    else:
        own_steps.take(drive, step)


def _note_the_health(drive: Drive, step: Step) -> None:
    """Before the run's first write. A rescue or a pause that is made again cannot wait for it."""
    if drive.progress.has_noted_health or not step.aim or step.may_fail:
        return
    if step.action in STARTS or (step.follows and drive.patiently(lambda: drive.state.has_begun)):
        drive.patiently(lambda: health.note(drive.task))
        drive.progress.has_noted_health = True


def _is_the_health_note_spent(drive: Drive, step: Step) -> bool:
    """It stays for the pools that are left, and for as long as something is worse than it says."""
    state = drive.state
    if step.action == "finish":
        return drive.progress.has_worked and not any(p.is_paused and p.is_behind for p in state.cluster.pools)
    return drive.progress.has_noted_health and not state.is_on_the_way and not state.draining


def _wait(drive: Drive, step: Step) -> None:
    if step.follows and drive.progress.run.status != "running":
        drive.progress.has_followed = True
        drive.set_status(replace(drive.progress.run, status="running"))
    watch(drive, step)
    drive.is_fresh = True


def _compare(drive: Drive) -> None:
    """With the findings from before the update, which an earlier run may have noted."""
    if not (opening := drive.state.opening) or not (verdict := drive.verdict):
        return
    drive.progress.has_worked, journal = True, drive.task.journal
    findings = Outcome(list(journal.current(Decided)[-1:])).findings()
    noted, since = map(str, opening.facts.get("findings", ())), drive.seen.records[opening.name].since
    journal.add(comparison.over_an_update(noted, since, verdict, findings))


def _conclude(drive: Drive, is_there: bool, has_seen_the_end: bool = True) -> None:
    progress = drive.progress
    progress.is_over, drive.task.result["is_over"] = True, True
    if is_there or progress.effort.stopped_by.startswith("undo at the end"):
        paused = [pool.name for pool in drive.seen.cluster.pools if pool.is_paused and pool.is_behind]
        status = "updated" if progress.has_worked else "nothing_to_do"
        drive.set_status(replace(progress.run, status=status, paused_pools=paused))  # type: ignore[arg-type]
    elif progress.run.status != "planned":
        drive.set_status(replace(progress.run, status="stopped" if progress.has_followed else "not_started"))
    drive.task.result["assessed"] = is_there
    logbook.conclude(drive, is_there, has_seen_the_end)


def _end(task: Task) -> None:
    """A play may run the role again, and an earlier failure is not that run's."""
    lease_keeper.give_up(task)
    events = task.journal.events()
    own = events[max((index for index, event in enumerate(events) if _is_a_connection(event)), default=0) :]
    task.result["failure"] = " ".join(event.message for event in own if isinstance(event, Failed))
    task.result["hooks"] = hooks.at_the_end(task, own, task.result["failure"])
    task.journal.remember(PROGRESS, "")


def _is_a_connection(event: Event) -> bool:
    """The cluster is also opened anew for each step that the rules judge."""
    return isinstance(event, Opened) and not (event.session and COURSE in event.session.options)
