"""The steps that the update takes itself, and that no rule has asked for."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import cast

from ...access.files.atomic import write_atomically
from ...base.errors import RemediationError
from ...cluster.kinds.cluster_version import CHANNEL, VERSION, cluster_version
from ...cluster.kinds.pools import PAUSED, POOLS
from ...cluster.rollout import progress
from ...inputs.settings import UpdateSettings
from ...journal.events import Opened, Undone
from ...model import edits
from ...model.course import BACKUP_COMMAND, OWN_CHANGES, TIMEOUT, is_a_pause
from ...model.details import Patch, Receipt, RequestUpdate
from ...model.findings import Change
from ...report import storage
from ...update.steps import Note, Step
from ...write import child_process as process
from ...write.writer import Writer
from ..changes import diff_of_change, show_change
from ..restore import undo_records
from .drive import Drive
from .glance import Glance


def keep_the_books(drive: Drive, step: Step) -> None:
    """Ahead of the step itself."""
    records = drive.seen.records

    def write(writer: Writer) -> None:
        for note in step.notes:
            _put_on_record(writer, note)
        for name in step.keeps:
            writer.keep(records[name])
        for name in step.forgets:
            writer.forget(records[name])

    if step.notes or step.keeps or step.forgets:
        _writing(drive, write)


def _put_on_record(writer: Writer, note: Note) -> None:
    writer.apply(OWN_CHANGES, f"{note.kind}/{note.subject}", Change("record", note.description, Receipt(note.facts)))


def _writing(drive: Drive, write: Callable[[Writer], object]) -> None:
    def attempt() -> None:
        with drive.task.writing() as writer:
            write(writer)

    drive.patiently(attempt)


def changes_of(seen: Glance, step: Step) -> dict[str, Change]:
    """By the object that each is filed under."""
    snapshot, version = seen.snapshot, cluster_version(seen.snapshot)
    pools = {pool.name: pool.editable for pool in snapshot.items(POOLS)}
    if step.action == "channel":
        description = f"Change the channel from {version.channel} to {step.subject}"
        change = edits.set_fields("channel", description, snapshot, VERSION, version.editable, {CHANNEL: step.subject})
        return {"channel": progress.until_upgraded(snapshot, change)}
    if step.action == "pause":
        return {name: _pause(seen, name, pools[name]) for name in step.objects}
    if step.action == "resume" and not step.objects:
        description = f"Unpause the pool {step.subject}"
        change = edits.set_fields("unpause", description, snapshot, POOLS, pools[step.subject], {PAUSED: False})
        return {step.subject: change}
    if step.action == "request":
        where = ([*VERSION.collections], version.name, version.uid)
        details = RequestUpdate(*where, seen.cluster.version, step.subject, step.image)
        after = {"spec.desiredUpdate": {"version": step.subject, "image": step.image}}
        return {"version": Change("request", f"Request the update to {step.subject}", details, None, after, True)}
    return {}


def _pause(seen: Glance, name: str, pool: dict[str, object]) -> Change:
    """One that is made again still dates from before the update."""
    change = edits.set_fields("pause", f"Pause the pool {name}", seen.snapshot, POOLS, pool, {PAUSED: True})
    change = progress.until_upgraded(seen.snapshot, change)
    first = next((record for record in seen.records.values() if is_a_pause(record) and record.object == name), None)
    details = cast(Patch, change.details)
    return replace(change, details=replace(details, until_upgraded=first.upgrade)) if first else change


def take(drive: Drive, step: Step) -> None:
    if step.action == "back_up":
        _back_up(drive, step)
    elif step.action in ("undo", "resume") and step.objects:
        _undo(drive, step, step.objects)
    for subject, change in (changes := changes_of(drive.seen, step)).items():
        _writing(drive, lambda writer, subject=subject, change=change: writer.apply(OWN_CHANGES, subject, change))  # type: ignore[misc]
        show_change(drive.task, change.description, diff_of_change(subject, change))
    if changes:
        drive.note(step.why)


def _undo(drive: Drive, step: Step, names: Collection[str]) -> None:
    task, before = drive.task, len(drive.task.journal.current(Undone))
    failures = undo_records(task, lambda record: record.name in names, drive.patience)
    for event in task.journal.current(Undone)[before:]:
        if event.change.status != "failed":
            whose = "" if event.rule == OWN_CHANGES else f"Restored {event.object}: "
            drive.note(step.why if step.action == "resume" else f"{whose}{event.change.description}.")
    if failures:
        raise RemediationError(" ".join(failures))


def _back_up(drive: Drive, step: Step) -> None:
    if command := UpdateSettings.read(drive.task.variables).backup_command:
        if (failure := _run_backup(drive, command)) and drive.patiently(drive.read).cluster.busy_operators:
            drive.note(f"{failure} The control plane has begun to roll out new pods, so it is run again after that.")
            return
        if failure:
            raise RemediationError(f"{failure} The update was not requested.")
    facts = {"to": drive.state.ahead[0], "by": "command" if command else "user", "time": drive.seen.snapshot.time}
    note = Note("backup", step.subject, f"The backup of {step.subject}", facts)
    _writing(drive, lambda writer: _put_on_record(writer, note))
    drive.note("The backup has succeeded." if command else step.why)


def _run_backup(drive: Drive, command: list[str]) -> str:
    """Returns why it has failed, if it has."""
    task, state = drive.task, drive.state
    log = process.new_log(storage.directory(task.variables), "backup")
    # With the user's own file, a plain oc would go to that file's current cluster.
    kubeconfig = task.journal.directory / "backup-kubeconfig"
    write_atomically(kubeconfig, task.client.output("config", "view", "--minify", "--flatten", "--raw"))
    settings = {
        "KUBECONFIG": str(kubeconfig),
        "REMEDIATION_CONTEXT": task.session.access.context,
        "REMEDIATION_CLUSTER": task.journal.current(Opened)[0].name,
        "REMEDIATION_FROM": state.cluster.version,
        "REMEDIATION_TO": state.ahead[0],
    }
    drive.note(f"Running the backup command. Its output goes to {log}")
    try:
        code = process.run(command, Path.cwd(), log, task.progress, "backup command", settings, state.asked.timeout)
    finally:
        kubeconfig.unlink(missing_ok=True)
    how = f"failed with exit status {code}" if code > 0 else f"was killed, or took longer than {TIMEOUT}"
    return f"{BACKUP_COMMAND} {how}. Its output is in {log}." if code else ""
