"""From a run's events to each cluster's verdict, the data of report.json and the plan."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from ..base.command_lines import Aim, command_line
from ..base.names import escaped_pattern
from ..base.objects import Json
from ..base.text import now
from ..cluster import managed
from ..cluster.rollout.standing import Standing
from ..journal.events import (
    Compared,
    Decided,
    Described,
    Event,
    Failed,
    Happened,
    InstallerRun,
    Logged,
    Noted,
    Opened,
    Owned,
    Previewed,
    Recalled,
    RecordChanged,
    RecordsListed,
    Routed,
    Scheduled,
    Undone,
    Unreached,
    UpdateRun,
    UpdateSeen,
)
from ..journal.session import Session, aim_of
from ..model import vaulted
from ..model.course import OWN_CHANGES, ROUTE
from ..model.details import Receipt
from ..model.findings import Manifest
from ..model.plans import Allowance, Plan, PlannedChange, PlannedHop, PlanPart
from ..model.playbooks import USERS_OWN, Playbook
from ..model.records import Record
from ..model.snapshot import APPROVE
from ..model.waivers import Waiver
from ..update.preview import Foreseen
from . import comparison, coverage, handovers, hops, not_checked, unstudied, unused_approvals
from .entries import (
    SCHEMA,
    ClusterEntry,
    FindingEntry,
    NextStep,
    PlanEntry,
    RecordEntry,
    Report,
    RestoredEntry,
    RuleState,
    Verdict,
    WaiverEntry,
)
from .outcome import Outcome
from .procedures import procedure_of

E = TypeVar("E", bound=Event)
History = list[Event]


def _all(kind: type[E], events: History) -> list[E]:
    return [event for event in events if isinstance(event, kind)]


def _session(events: History) -> Session | None:
    return next((opened.session for opened in reversed(_all(Opened, events)) if opened.session), None)


def is_opened(events: History) -> bool:
    return bool(_all(Opened, events))


def report(histories: Collection[History], playbook: Playbook, check_mode: bool) -> Report:
    clusters = [cluster(events, playbook) for events in histories if is_opened(events)]
    return of_clusters(clusters, histories, playbook, check_mode)


def of_clusters(
    clusters: list[ClusterEntry], histories: Iterable[History], playbook: Playbook, check_mode: bool
) -> Report:
    followed = (Allowance.of(session.options) for session in map(_session, histories) if session)
    plan = next((PlanEntry(allowed.id) for allowed in followed if allowed), None)
    in_order = sorted(clusters, key=lambda entry: (entry.name, entry.server or ""))
    return Report(SCHEMA, now(), playbook.name or None, check_mode, plan, in_order)


def plan(histories: Iterable[History]) -> Plan:
    """Of the clusters that were assessed."""
    parts = []
    for events in histories:
        if (decided := _all(Decided, events)) and (session := _session(events)):
            findings = [finding for decision in decided[-1].decisions for finding in decision.findings]
            changes = [PlannedChange.of(f.rule, f.object, change) for f in findings for change in f.changes]
            where = (_all(Opened, events)[-1].name, session.cluster_id, session.server)
            versions = (str(session.upgrade.version), str(session.upgrade.target))
            given = session.options.get(APPROVE, [])
            shown = {escaped_pattern(entry): escaped_pattern(vaulted.shown(entry, session.options)) for entry in given}
            idle = unused_approvals.unmatched(shown, (f for f in findings if f.changes and not f.later_fixes))
            approved, ahead = [shown[escaped_pattern(entry)] for entry in given], [shown[entry] for entry in idle]
            way, steps = _planned_route(events, session), [step.text for step in _steps(events)]
            parts.append(PlanPart(*where, *versions, approved, changes, way, ahead, steps))
    return Plan(time=now(), clusters=sorted(parts, key=lambda part: part.name))


def _steps(events: History) -> list[Foreseen]:
    return next((previewed.steps for previewed in reversed(_all(Previewed, events))), [])


def _planned_route(events: History, session: Session) -> list[PlannedHop]:
    way = next((event.route for event in reversed(_all(Routed, events))), None)
    is_exact = way and (
        session.options.get(ROUTE) or (way.is_known and not way.to_previews([str(session.upgrade.target)]))
    )
    return [PlannedHop(hop.end, hop.channel) for hop in way.hops] if way and is_exact else []


def cluster(events: History, playbook: Playbook = USERS_OWN) -> ClusterEntry:
    opened, session, outcome = _all(Opened, events)[-1], _session(events), Outcome(events)
    aim = aim_of(session) if session else Aim()
    findings, options = outcome.findings(aim), session.options if session else {}
    owners = {namespace: owner for event in _all(Owned, events) for namespace, owner in event.owners.items()}
    for finding in findings:
        finding.owners = sorted({owners[namespace] for namespace in finding.namespaces if namespace in owners})
        if session:
            hop_end = finding.hop.end.release if finding.hop else None
            finding.procedure = procedure_of(finding.rule, finding.source, session.upgrade, hop_end)
    errors = [failure.message for failure in _all(Failed, events)]
    if not opened.after_installer:
        errors += [silence.message for silence in _all(Unreached, events)[-1:]]
    too_new = unstudied.among(session.upgrade, options.get(ROUTE) or ()) if session else []
    # First, because a short summary shows only the first notes.
    notes = [unstudied.note(too_new)] if too_new else []
    notes += [note.text for note in _all(Noted, events)]
    before_hops = [said for decision in outcome.decisions.values() for said in decision.before_hops]
    for_later = {text for _, text in before_hops}
    notes += sorted((note for one in outcome.decisions.values() for note in one.notes), key=for_later.__contains__)
    if unlisted := "".join(listed.error for listed in _all(RecordsListed, events)[-1:]):
        notes.append(
            f"The undo records could not be read, so temporary changes of earlier runs are not listed: {unlisted}"
        )
    installer = next(reversed(_all(InstallerRun, events)), None)
    # Once the installer has started, what was read before it says nothing.
    is_in_doubt = bool(errors or unlisted or (installer and installer.started and not opened.after_installer))
    undone = {(event.rule, event.object, event.change.description): event for event in _all(Undone, events)}
    records = _records(events)
    uninspected = [d.rule for d in outcome.decisions.values() if any(m.cause == "not_inspected" for m in d.missing)]
    hindered = dict.fromkeys([*(finding.rule for finding in findings if finding.not_checked), *uninspected])
    unread = [outcome.decisions[rule] for rule in hindered]
    way = next((event.route for event in reversed(_all(Routed, events))), None)
    entry = ClusterEntry(
        name=opened.name,
        id=session.cluster_id if session else None,
        server=session.server if session else None,
        version=str(session.upgrade.version) if session else None,
        target_version=str(session.upgrade.target) if session else None,
        gathered=session.gathered if session else None,
        verdict=verdict(outcome.states, findings, is_in_doubt, uninspected),
        rules=outcome.states,
        findings=findings,
        approved=options.get(APPROVE, []),
        waivers=[_waiver(waiver, findings) for waiver in Waiver.all_in(options)],
        notes=list(dict.fromkeys(notes)),
        restored=[RestoredEntry(*key, event.change.status) for key, event in undone.items()],
        unrestored=[RecordEntry.of(record) for record in records if record.temporary],
        lasting=[RecordEntry.of(record) for record in records if not (record.temporary or _is_a_receipt(record))],
        errors=errors,
        installer=installer,
        not_checked=not_checked.by_cause(unread, session, playbook) if session else [],
        update=_update(events, session),
        schedule=next((event.schedule for event in reversed(_all(Scheduled, events))), None),
        route=hops.entries(way, findings, before_hops),
        route_advice=hops.remarks(way, str(session.upgrade.target)) if session else [],
        host=opened.host,
        time=now(),
        oc=command_line(["oc"], aim),
        owners=owners,
        unused_approvals=unused_approvals.of(options.get(APPROVE, []), outcome, playbook, records),
        update_run=next(reversed(_all(UpdateRun, events)), None),
        steps=_steps(events),
        timeline=_all(Happened, events),
        since_baseline=next(reversed(_all(Compared, events)), None),
        unstudied=too_new,
        skip=session.skip if session else [],
        update_record=next((event.log for event in reversed(_all(Logged, events))), None),
        provider=outcome.service.provider,
        hosted=outcome.service.is_hosted,
        overview=next((event.overview for event in reversed(_all(Described, events))), None),
    )
    entry.coverage = coverage.of(entry, outcome.decisions)
    entry.not_checked += not_checked.of_control_plane(outcome.service)
    left_to_git = handovers.tracked(events, handovers.asked(events, outcome, findings), entry.version or "")
    entry.gitops = list(handovers.entries(left_to_git, findings))
    if entry.verdict == "ready" and not (entry.update_run or entry.running_update):
        commands = (command for decision in outcome.decisions.values() for command in decision.commands)
        entry.next = [
            NextStep(f"{command.purpose}:", command_line(command.arguments, aim))
            for command in commands
            if managed.can_run(entry.service, command)
        ]
        entry.next += [NextStep(how)] if (how := entry.service.how_to_start) and not entry.is_there else []
    for recalled in _all(Recalled, events)[:1]:
        comparison.mark(entry, recalled)
    return concealed(entry, options)


def verdict(
    states: dict[str, RuleState], findings: list[FindingEntry], is_in_doubt: bool, uninspected: Iterable[str] = ()
) -> Verdict:
    if any(finding.blocking for finding in findings):
        return "blocked"
    excused = {finding.rule for finding in findings if finding.only_advice}.union(uninspected)
    is_in_doubt |= any(state == "unknown" and rule not in excused for rule, state in states.items())
    return "unknown" if is_in_doubt or any(finding.is_in_doubt for finding in findings) else "ready"


def _update(events: History, session: Session | None) -> Standing | None:
    for event in reversed(events):
        if isinstance(event, UpdateSeen):
            return event.standing
        # A driven update goes by the nodes, and the pools' status that was last seen lags behind them.
        if isinstance(event, UpdateRun) and event.status == "updated":
            return None
    return Standing(str(session.upgrade.in_progress)) if session and session.upgrade.in_progress else None


def _records(events: History) -> list[Record]:
    """As last listed, and as this run has left them since."""
    records: dict[str, Record] = {}
    for event in events:
        if isinstance(event, RecordsListed) and not event.error:
            records = {record.name: record for record in sorted(event.records, key=lambda record: record.sequence)}
        elif isinstance(event, RecordChanged) and event.is_there:
            records[event.record.name] = event.record
        elif isinstance(event, RecordChanged):
            records.pop(event.record.name, None)
    return list(records.values())


def _is_a_receipt(record: Record) -> bool:
    """An update's note to its later runs has changed nothing."""
    return record.rule == OWN_CHANGES and isinstance(record.details, Receipt)


def _waiver(waiver: Waiver, findings: list[FindingEntry]) -> WaiverEntry:
    waived = ((f.rule, name) for f in findings if f.status == "waived" for name in (f.object, *f.risk_names))
    is_used = any(waiver.covers(rule, name) for rule, name in waived)
    fields = (waiver.rule, waiver.object, waiver.reason, waiver.expiry, waiver.owner)
    return WaiverEntry(*fields, "expired" if waiver.expired else "used" if is_used else "unused")


T = TypeVar("T")
PROSE = {"summary", "evidence", "remedy", "instructions", "notes", "errors", "error", "reason", "owner", "text"}
"""Other fields are read by programs, or show what a value has decided, such as the target release."""


def concealed(cluster: ClusterEntry, options: Json) -> ClusterEntry:
    """Without the values that came from a vault."""
    if not (names := options.get(vaulted.VAULTED)):
        return cluster
    approved = [vaulted.shown(entry, options) for entry in cluster.approved]
    unused = [replace(idle, entry=vaulted.shown(idle.entry, options)) for idle in cluster.unused_approvals]
    return _hidden(replace(cluster, approved=approved, unused_approvals=unused), names, is_prose=False)


def _hidden(value: T, names: dict[str, str], is_prose: bool) -> T:
    result: Any = value
    if isinstance(value, str) and is_prose:
        result = vaulted.hidden(value, names)
    elif isinstance(value, list):
        result = [_hidden(part, names, is_prose) for part in value]
    elif is_dataclass(value) and not isinstance(value, type | Manifest):
        parts = {f.name: _hidden(getattr(value, f.name), names, f.name in PROSE) for f in fields(value) if f.init}
        result = replace(value, **parts)
    return cast(T, result)
