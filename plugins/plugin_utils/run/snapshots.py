"""Reading the cluster and its nodes, and keeping what the rules made of them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from ..base.codec import decode
from ..base.errors import MALFORMED, HostError, InputError, RemediationError, describe_defect
from ..base.objects import Json
from ..base.text import listing, printable
from ..checks.route import route
from ..checks.schedule.forecast import forecast
from ..cluster.rollout import standing
from ..inputs.settings import NodeSettings
from ..journal.events import Decided, Failed, Noted, Owned, Previewed, RecordsListed, Routed, Scheduled, UpdateSeen
from ..model.decisions import Decision
from ..model.inspected_node import InspectedNode
from ..model.rule import SHARED_ROLE
from ..model.snapshot import Snapshot, shared
from ..read import reader
from ..read.inspection import inspect
from ..update import outlook
from . import slips
from .task import Task

T = TypeVar("T")


def save_snapshot(task: Task, rules: list[str] | None, nodes: list[str] | None) -> None:
    slips.require_known(rules or (), task.session.options)
    task.result["snapshot"] = task.journal.save_snapshot(task.take_snapshot(rules, nodes).dumps())
    task.result["roles"] = {rule: task.session.rules[rule].role or SHARED_ROLE for rule in rules or ()}
    records = task.journal.current(RecordsListed)[-1].records
    task.result["leftovers"] = sorted({record.rule for record in records if record.temporary and not record.upgrade})


def inspect_node(task: Task, run_init: bool) -> None:
    settings = NodeSettings.read(task.variables)
    try:
        inspection = inspect(task.host_shell, settings, init_by_default=run_init and not task.check_mode)
    except HostError as error:
        # The rules report the node as unknown, and the other nodes go on.
        inspection = InspectedNode(str(error))
    task.journal.save_node(task.acting_host, replace(inspection, is_preview=not task.playbook.undoes))
    drivers = inspection.drivers
    task.result["drivers"] = [driver.directory for driver in drivers]
    if called := [driver.name for driver in drivers if driver.init is not None]:
        task.progress(f"Ran the init of {listing(called)}")


def record(task: Task, decisions: list[Json] | None, error: str | None) -> None:
    if decisions is not None:
        task.journal.add(Decided(decided := from_filter(list[Decision], decisions)))
        task.result["decisions"] = decisions
        if text := task.journal.last_snapshot():
            note_update(task, snapshot := shared(text), decided)
            note_owners(task, snapshot, decided)
    if error is not None:
        own = task.workspace.journal_of(task.host)
        for journal in [own] if own else task.workspace.journals():
            # A failure in a run_once task reaches the other hosts with no message.
            if error or not journal.current(Failed):
                journal.fail(printable(error) or "A task failed: see above.")


def note_update(task: Task, snapshot: Snapshot, decisions: list[Decision]) -> None:
    """As of the snapshot that was decided on, with what the selected rules had no need to read."""
    if lacking := [read for read in standing.reads(snapshot) if not snapshot.has(read)]:
        with suppress(RemediationError):  # As on a node, which has no client. The standing is then less complete.
            reader.fill(snapshot, task.api, lacking)
    task.journal.add(UpdateSeen(standing.standing(snapshot)))
    if not task.playbook.undoes:
        try:
            task.journal.add(Routed(way := route.planned(snapshot)))
            task.journal.add(Scheduled(forecast(snapshot, way)))
            if task.playbook.saves_plan:
                findings = [finding for answer in decisions for finding in answer.findings]
                task.journal.add(Previewed(outlook.foreseen(snapshot, task.session.rules, findings, way)))
        except Exception as error:  # An estimate must not cost the verdict.
            task.journal.add(
                Noted(f"A defect of the collection left the route or the schedule out: {describe_defect(error)}")
            )


def note_owners(task: Task, snapshot: Snapshot, decisions: list[Decision]) -> None:
    if not (wanted := {name for answer in decisions for finding in answer.findings for name in finding.namespaces}):
        return
    with suppress(RemediationError):  # As on a node, which has no client.
        listed = (
            reader.fill(replace(snapshot, rules=[]), task.api, [task.owners])
            if not snapshot.has(task.owners)
            else snapshot
        )
        task.journal.add(Owned({name: owner for name, owner in listed.items(task.owners) if name in wanted}))


def from_filter(hint: type[list[T]], value: list[Json]) -> list[T]:
    try:
        return decode(hint, value)
    except MALFORMED:
        raise InputError("This task takes the result of the filter decide or undo_plan, as it is.") from None
