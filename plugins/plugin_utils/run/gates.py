"""What can stop a run before it writes: a stale plan, and a failure earlier in the fleet."""

from __future__ import annotations

import json
from collections.abc import Iterator

from ..base.errors import PlanError
from ..base.text import first_line
from ..cluster.pending_request import TARGET
from ..inputs import inventory
from ..journal.events import Failed, Halted, Noted
from ..journal.journal import Journal
from ..model.decisions import WeighedFinding, decision
from ..model.plans import AGAIN, PLAN, Allowance
from ..model.records import RECORDS, records_of
from ..model.rule import Rule
from ..model.snapshot import Snapshot
from .task import Task


def check_plan(task: Task) -> None:
    if not (allowed := Allowance.of(task.session.options)) or allowed.is_begun:
        return
    snapshot = task.take_snapshot(list(allowed.acts))
    # The rules are asked as if there were no plan, by someone who wants the update that the plan has shown.
    snapshot.options = {**snapshot.options, PLAN: None, TARGET: [allowed.sets_off]}
    rules = [task.session.rules[rule] for rule in snapshot.rules]
    if stale := [line for rule in rules for line in _differences(task, rule, allowed, snapshot)]:
        raise PlanError(f"{PLAN} is stale, so nothing was written. {' '.join(stale)} {AGAIN}")


def _differences(task: Task, rule: Rule, allowed: Allowance, snapshot: Snapshot) -> Iterator[str]:
    answer = decision(rule, snapshot)
    if failure := snapshot.failure(RECORDS) or ("" if answer.complete else answer.findings[-1].summary):
        yield f"{rule.id} could not be checked: {failure}."
        return
    # A run that was interrupted has made a part of the plan already.
    begun = {record.object for record in records_of(rule.id, snapshot)}
    by_object: dict[str, list[WeighedFinding]] = {}
    for finding in (finding for finding in answer.findings if finding.status != "waived"):
        by_object.setdefault(finding.object, []).append(finding)
    for subject in allowed.acts[rule.id]:
        findings = by_object.get(subject, [])
        changes = [change for finding in findings for change in finding.changes]
        if others := allowed.unplanned(rule, subject, changes):
            was = f", from {first_line(json.dumps(others[0].before), 200)}" if others[0].before else ""
            yield f"{rule.id} {subject} has changed or been made anew, and now needs: {others[0].description}{was}."
        elif findings and not changes and subject not in begun:
            yield f"{rule.id} {subject} can no longer be fixed as planned: {findings[0].remedy}"
        elif not changes:
            task.journal.add(Noted(f"The plan's change for {rule.id} {subject} is not called for now."))


def take_turn(task: Task) -> None:
    hosts = inventory.cluster_hosts(task.groups)
    journals = {host: journal for host in hosts if (journal := task.workspace.journal_of(host))}
    earlier = hosts[: hosts.index(task.host) + 1]

    def has_failed(host: str, journal: Journal) -> bool:
        # A plan is reviewed as a whole, so its refusal for any cluster stops them all.
        return any(host in earlier or failure.refuses_plan for failure in journal.current(Failed))

    failed = next((host for host, journal in journals.items() if has_failed(host, journal)), "")
    task.result["go"] = not failed
    if failed:
        task.journal.add(Halted())
        if journals[failed].directory != task.journal.directory:
            task.journal.add(Noted(f"Nothing was written here: the run stopped at the failure on {failed}."))
