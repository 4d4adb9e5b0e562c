"""Running the 3.x installer once the cluster is ready, and finding the cluster again afterwards."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ..access.waits import keep_trying
from ..base.codec import encode
from ..base.errors import InputError, RemediationError
from ..base.text import now, printable
from ..base.versions import Upgrade
from ..inputs import inventory, table
from ..inputs.settings import InstallerSettings, Settings
from ..journal.events import InstallerRun, Opened, Unreached
from ..model.plans import PLAN
from ..model.records import Record
from ..model.rule import InstallerNeeds
from ..report import storage
from ..verdict import assessment
from ..write import child_process as process
from ..write.record_store import RecordStore
from .changes import diff_of_change, show_change
from .connection import find_client, identify_cluster, open_session, read_settings
from .task import Task


def is_expected(task: Task) -> bool:
    """Whether the variables or the inventory show, before any request, that this is OpenShift 3."""
    return inventory.is_master(task.acting_host, task.groups) or task.variables.get(
        table.INSTALLER_COMMAND.name, bool, False
    )


def check_settings(task: Task) -> InstallerSettings:
    name = task.playbook.name
    if len(clusters := task.groups.get("clusters", ())) > 1:
        raise InputError(f"{name} upgrades one cluster, and the group clusters has {len(clusters)}.")
    if task.variables.get(PLAN, bool, False):
        raise InputError(f"{name} takes no {PLAN}: what the installer does cannot be planned.")
    with process.sole_run(storage.directory(task.variables)):
        return InstallerSettings.read(task.variables)


def run_installer(task: Task, ask_only: bool) -> None:
    cluster = assessment.cluster(task.journal.events())
    last = [rule for rule in task.session.applicable if task.session.rules[rule].precedes_installer]
    if ask_only:
        states = {rule: state for rule, state in cluster.rules.items() if rule not in last}
        findings = [finding for finding in cluster.findings if finding.rule not in last]
        is_next = task.check_mode or assessment.verdict(states, findings, bool(cluster.errors)) == "ready"
        task.result["migrate"] = is_next and bool(last)
        return
    settings, run = InstallerSettings.read(task.variables), InstallerRun(str(task.session.upgrade.version))
    if cluster.verdict != "ready" and not task.check_mode:
        _note(task, run)
        return
    with process.sole_run(storage.directory(task.variables)):
        snapshot = task.take_snapshot(last, [])
        for rule in last:
            run = _prepare(task, run, rule, task.session.rules[rule].for_installer(snapshot))
        task.result["changed"] = True
        if task.check_mode:
            _note(task, replace(run, status="planned"))
        else:
            _start(task, run, settings)


def _prepare(task: Task, run: InstallerRun, rule: str, needs: InstallerNeeds) -> InstallerRun:
    run = replace(run, added_arguments=run.added_arguments + needs.arguments)
    for change in needs.changes:
        task.progress(f"{change.description}. {'. '.join(needs.exposure)}")
        run = replace(run, held_priority=True, exposure=needs.exposure)
        if not task.check_mode:
            task.save_provisional_report([Record.of(rule, needs.object, change)])
        with task.writing() as writer:
            writer.apply(rule, needs.object, change)
        show_change(task, change.description, diff_of_change(needs.object, change))
    return run


def _start(task: Task, run: InstallerRun, settings: InstallerSettings) -> None:
    log = process.new_log(storage.directory(task.variables))
    _note(task, run := replace(run, status="running", log=str(log), started=now()))
    task.progress(f"Starting the installer. To follow it: tail -f {log}")
    try:
        code = process.run([*settings.command, *run.added_arguments], settings.directory, log, task.progress)
    except RemediationError:
        _note(task, replace(run, status="not_started"))
        raise
    if code < 0:
        _note(task, replace(run, status="killed", signal=-code, finished=now()))
    else:
        _note(task, replace(run, status="failed" if code else "succeeded", exit_code=code, finished=now()))
    if code:
        how = f"failed with exit status {code}" if code > 0 else f"was killed by signal {-code}"
        raise RemediationError(f"The installer {how}.{process.last_task(log)} Its output is in {log}")


def _note(task: Task, run: InstallerRun) -> None:
    task.journal.add(run)
    task.result["installer"] = encode(run)
    task.save_provisional_report()


def reconnect(task: Task) -> None:
    """Every master tries at once, and the first to get through speaks for the cluster."""
    task.result["leads"] = False
    if any(event.finished for event in task.journal.every(InstallerRun)):
        seconds = task.variables.value(table.INSTALLER_API_TIMEOUT)
        attempt = partial(_take_the_lead, task, read_settings(task))
        try:
            keep_trying(attempt, lambda _: True, seconds, task.progress)
        except RemediationError as error:
            message = f"The API did not answer within {seconds} s of the installer's end: {error}"
            task.journal.add(Unreached(printable(message)))
            return
    session = task.journal.current(Opened)[0].session
    task.result["leads"] = bool(session and session.host == task.host)


def _take_the_lead(task: Task, settings: Settings) -> None:
    if (opened := task.journal.current(Opened)[0]).after_installer or not (before := opened.session):
        return
    access = find_client(task, settings)
    try:
        cluster_id, found = identify_cluster(task, None, None)
    except InputError:
        if not settings.cluster_version:
            raise
        cluster_id, found = identify_cluster(task, before.upgrade.version, None)
    if cluster_id != before.cluster_id:
        raise RemediationError(f"{access.server} does not answer as the cluster that the run began on.")
    # A server that has just started refuses everyone until it has loaded its policy.
    RecordStore(task.api).newest_first()
    version, target = found.version, before.upgrade.target
    # What precedes an installer is now the next upgrade's concern.
    selected = [rule for rule in before.selected if not before.rules[rule].precedes_installer]
    upgrade = Upgrade(version, version if target.precedes(version) else target)
    session = replace(before, host=task.host, access=access, server=access.server, upgrade=upgrade, selected=selected)
    with task.journal.alone():
        if not task.journal.current(Opened)[0].after_installer:
            open_session(task, opened.name, session, after_installer=True)
            task.progress(f"{access.server} now runs OpenShift {version}.")
