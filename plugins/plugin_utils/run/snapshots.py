"""Reading the cluster and its nodes, and keeping what the rules made of them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from ..base.codec import decode
from ..base.errors import MALFORMED, HostError, InputError, RemediationError, describe_defect
from ..base.objects import Json
from ..base.text import listing, printable
from ..checks.overview.describing import overview_of
from ..checks.route import route
from ..checks.schedule.forecast import forecast
from ..checks.schedule.pace import paced
from ..cluster import managed
from ..cluster.rollout import standing
from ..inputs import inventory
from ..inputs.settings import NodeSettings
from ..journal.events import (
    Changed,
    Decided,
    Described,
    Failed,
    Noted,
    Owned,
    Previewed,
    Recognised,
    RecordsListed,
    Routed,
    Scheduled,
    Undone,
    UpdateSeen,
)
from ..model.decisions import Decision
from ..model.inspected_node import InspectedNode
from ..model.rule import SHARED_ROLE
from ..model.snapshot import Snapshot, shared
from ..read import reader
from ..read.inspection import inspect
from ..update import outlook
from . import handovers, slips
from .task import Task

T = TypeVar("T")
Decide = Callable[[Snapshot], list[Json]]
"""The filter `decide`, which the action plugins hand in."""


def assess(task: Task, decide: Decide) -> None:
    if (opened := task.journal.opened) and opened.session and opened.session.host == task.acting_host:
        snapshot = task.take_snapshot()
        _keep(task, snapshot, from_filter(list[Decision], decide(snapshot)))


def save_snapshot(
    task: Task, rules: list[str] | None, nodes: list[str] | None, if_needed: bool, decide: Decide
) -> None:
    slips.require_known(rules or (), task.session.options)
    snapshot = task.take_snapshot(rules, nodes)
    task.result["roles"] = {rule: task.session.rules[rule].role or SHARED_ROLE for rule in rules or ()}
    records = task.journal.current(RecordsListed)[-1].records
    task.result["leftovers"] = sorted({record.rule for record in records if record.temporary and not record.upgrade})
    if if_needed and not {*(rules or snapshot.rules)} & {
        *task.result["leftovers"],
        *(rule for rule, _ in touched(task)),
    }:
        decisions = from_filter(list[Decision], decide(snapshot))
        if not any(decision.steps for decision in decisions):
            if not task.playbook.concludes:  # Otherwise the playbook reads everything again before it reports.
                task.journal.add(Decided(decisions))
                note_owners(task, snapshot, decisions)
            return
    task.result["snapshot"] = task.journal.save_snapshot(snapshot.dumps())


def touched(task: Task) -> set[tuple[str, str]]:
    """The rules and the objects that this run has changed, or has changed back."""
    attempts = [(event.finding.rule, event.finding.object, event.change) for event in task.journal.current(Changed)]
    attempts += [(event.rule, event.object, event.change) for event in task.journal.current(Undone)]
    return {(rule, subject) for rule, subject, change in attempts if change.status == "applied"}


def _is_wanted_as_a_node(task: Task) -> bool:
    session = opened.session if (opened := task.journal.opened) else None
    if not session or session.gather or task.host not in inventory.node_hosts(task.groups):
        return False
    return any(session.rules[rule].on_nodes for rule in session.applicable)


def inspect_node(task: Task, run_init: bool, if_needed: bool) -> None:
    if if_needed and not _is_wanted_as_a_node(task):
        return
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
        decided, text = from_filter(list[Decision], decisions), task.journal.last_snapshot()
        _keep(task, shared(text) if text else None, decided)
        task.result["decisions"] = decisions
    if error is not None:
        own = task.workspace.journal_of(task.host)
        for journal in [own] if own else task.workspace.journals():
            # A failure in a run_once task reaches the other hosts with no message.
            if error or not journal.current(Failed):
                journal.fail(printable(error) or "A task failed: see above.")


def _keep(task: Task, snapshot: Snapshot | None, decisions: list[Decision]) -> None:
    task.journal.add(Decided(decisions))
    if snapshot:
        note_update(task, snapshot, decisions)
        note_owners(task, snapshot, decisions)


def note_update(task: Task, snapshot: Snapshot, decisions: list[Decision]) -> None:
    """As of the snapshot that was decided on, with what the selected rules had no need to read."""
    if lacking := [read for read in standing.reads(snapshot) if not snapshot.has(read)]:
        with suppress(RemediationError):  # As on a node, which has no client. The standing is then less complete.
            reader.fill(snapshot, task.api, lacking)
    findings = [finding for answer in decisions for finding in answer.findings]
    task.journal.add(UpdateSeen(paced(snapshot, findings)))
    handovers.follow(task, snapshot)
    try:
        task.journal.add(Described(overview_of(snapshot)))
    except Exception as error:  # A description must not cost the verdict.
        task.journal.add(Noted(f"A defect of the collection left the overview out: {describe_defect(error)}"))
    if not task.playbook.undoes:
        try:
            task.journal.add(Routed(way := route.planned(snapshot)))
            task.journal.add(Scheduled(forecast(snapshot, way)))
            if task.playbook.saves_plan:
                task.journal.add(Previewed(outlook.foreseen(snapshot, task.session.rules, findings, way)))
        except Exception as error:  # An estimate must not cost the verdict.
            task.journal.add(
                Noted(f"A defect of the collection left the route or the schedule out: {describe_defect(error)}")
            )


def _note_service(task: Task, snapshot: Snapshot) -> None:
    """A full assessment has read all that this takes."""
    if snapshot.upgrade.version.release < (4, 0) or task.journal.current(Recognised):
        return
    with suppress(RemediationError):  # As on a node, which has no client.
        # Each round may ask for more, once the last has been read.
        while lacking := [read for read in managed.reads(snapshot) if not snapshot.has(read)]:
            reader.fill(replace(snapshot, rules=[], odd={}), task.api, lacking)
        task.journal.add(Recognised(managed.service_of(snapshot)))


def note_owners(task: Task, snapshot: Snapshot, decisions: list[Decision]) -> None:
    """Who runs the cluster, and who has the namespaces of the findings."""
    _note_service(task, snapshot)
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
