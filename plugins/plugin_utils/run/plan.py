"""What a run may write: the changes of its plan while that holds, and nothing after a failure earlier in the fleet."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..base.codec import encode
from ..base.errors import InputError, PlanError
from ..base.names import escaped, escaped_pattern
from ..base.objects import Json
from ..base.text import first_line, listing
from ..cluster.offers import TARGET
from ..inputs import artifacts, inventory, plan_file, table
from ..journal.events import Failed, Halted, Noted
from ..journal.journal import Journal
from ..model.decisions import WeighedFinding, decision
from ..model.plans import AGAIN, PLAN, Allowance, Plan, PlanExcerpt, PlanPart
from ..model.records import RECORDS, records_of
from ..model.rule import Rule
from ..model.snapshot import APPROVE, Snapshot
from ..model.vaulted import SEAL, VAULTED, seal
from . import slips
from .task import Task


def plan_of(task: Task) -> Plan | None:
    try:
        plan = task.variables.value(table.PLAN)
        return _of_own_slice(task, plan) if plan and task.variables.get(PLAN, plan_file.is_inline, False) else plan
    except InputError as error:
        raise PlanError(str(error)) from None


def _of_own_slice(task: Task, plan: Plan) -> Plan:
    """After a sliced job, the plan is that of the last slice. One that a user has edited has another id, and stands."""
    parts = {name: task.available[name] for name in artifacts.among(task.available, artifacts.PLAN)}
    own = artifacts.name_for(artifacts.PLAN, task.acting_host)
    ids = {name: str(part.get("plan")) for name, part in parts.items() if isinstance(part, Mapping)}
    if own not in parts or plan.id not in ids.values():
        return plan
    try:
        return PlanExcerpt(clusters=plan_file.load(artifacts.unpack(parts[own])).clusters, whole=ids[own])
    except ValueError as error:
        raise InputError(f"The artifact {own} {error}. {AGAIN}") from None


def options_within(task: Task, options: Json, plan: Plan, part: PlanPart, is_begun: bool = False) -> Json:
    slips.require_those_of_plan(part, options)
    part, options = _unsealed(task, part, options)
    reviewed = set(part.approvals)
    beside = [entry for entry in options[APPROVE] if escaped_pattern(entry) not in reviewed]
    # AWX hands the plan to every later job unasked, so such a job keeps the approvals that it was set up with.
    if beside and not task.variables.get(PLAN, plan_file.is_inline, False):
        task.warn(f"This run makes only the changes in {PLAN}, so these approvals do nothing: {listing(beside, 5)}.")
        beside = []
    allowance = replace(plan.allowance(part), is_begun=is_begun, beside=beside)
    return {**options, APPROVE: [*part.consent, *beside], PLAN: encode(allowance)}


def _unsealed(task: Task, part: PlanPart, options: Json) -> tuple[PlanPart, Json]:
    """A vaulted approval is known again if this run has it too, or if it names one of the plan's changes."""
    if not (seals := {entry for entry in part.approvals if entry.startswith(SEAL)}):
        return part, options
    of_changes = (f"{change.rule}:{change.object}" for change in part.changes)
    known = {seal(entry): escaped_pattern(entry) for entry in (*map(escaped, of_changes), *options[APPROVE])}
    if seals - known.keys():
        raise PlanError(f"{PLAN} was made with approvals from a vault. Give this run the same {APPROVE}.")
    approvals, ahead = ([known.get(entry, entry) for entry in listed] for listed in (part.approvals, part.in_advance))
    names = {**options.get(VAULTED, {}), **{known[entry]: APPROVE for entry in seals}}
    return replace(part, approvals=approvals, in_advance=ahead), {**options, VAULTED: names}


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
