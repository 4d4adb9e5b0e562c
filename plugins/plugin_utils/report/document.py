"""From a run's events to report.json, described in docs/report.md."""

from ..base.objects import Json, dig, name_of
from ..base.text import now
from ..journal.session import Session
from ..model import plans, waivers
from ..model.approvals import APPROVE
from ..model.records import Record
from ..rules import RULES
from .root_causes import by_root_cause

SCHEMA = 1
CHANGE_FIELDS = ("step", "description", "before", "after", "temporary")
FINDING_FIELDS = ("rule", "object", "status", "effect", "summary", "impact", "evidence", "remedy", "source")
Key = tuple[str, str]


def report(histories: list[list[Json]], playbook: str, check_mode: bool) -> Json:
    clusters = [cluster(events) for events in histories if any(event["kind"] == "opened" for event in events)]
    followed = (dig(event, "session", "options", plans.PLAN) for events in histories for event in events)
    clusters.sort(key=lambda entry: (entry["name"], entry["server"] or ""))
    return {
        "schema": SCHEMA,
        "time": now(),
        "playbook": playbook or None,
        "check_mode": check_mode,
        "plan": next(({"id": allowed["id"], "path": None} for allowed in followed if allowed), None),
        "clusters": clusters,
    }


def plan(histories: list[list[Json]]) -> Json:
    """Of the clusters that were assessed."""
    parts = []
    for events in histories:
        if decided := [event["decisions"] for event in events if event["kind"] == "decided"]:
            parts.append(plans.for_cluster(cluster(events), decided[-1]))
    return plans.document(sorted(parts, key=lambda part: part["name"]))


def cluster(events: list[Json]) -> Json:
    openings = [event for event in events if event["kind"] == "opened"]
    sessions = [Session.from_json(event["session"]) for event in openings if event["session"]]
    session = sessions[-1] if sessions else None
    states, decisions, findings = _fold(events)
    errors = [event["message"] for event in events if event["kind"] == "error"]
    has_reconnected = openings[-1].get("after_installer")
    # One master's silence is no error if another has answered.
    if not has_reconnected:
        errors += [event["message"] for event in events if event["kind"] == "unreached"][-1:]
    stored = next((event for event in reversed(events) if event["kind"] == "records"), {})
    records = _records(events)
    options = session.options if session else {}
    notes = [event["text"] for event in events if event["kind"] == "note"]
    notes += [note for decision in decisions.values() for note in decision["notes"]]
    if "error" in stored:
        notes.append(f"The undo records could not be read, so a change may be unrestored: {stored['error']}")

    installer = next((event["run"] for event in reversed(events) if event["kind"] == "installer"), None)
    # Once the installer has started, what was read before it says nothing.
    is_in_doubt = bool(errors or "error" in stored or (dig(installer, "started") and not has_reconnected))
    return {
        "name": openings[-1]["name"],
        "id": session and session.cluster_id,
        "server": session and session.server,
        "version": session and str(session.upgrade.version),
        "target_version": session and str(session.upgrade.target),
        "gathered": session.gathered if session else None,
        "verdict": verdict(states, findings, is_in_doubt),
        "rules": states,
        "findings": findings,
        "approved": options.get(APPROVE, []),
        "waivers": waivers.account(options.get(waivers.WAIVERS, []), findings),
        "notes": list(dict.fromkeys(notes)),
        "restored": _restored(events),
        "unrestored": [_record(record) for record in records if record.temporary],
        "lasting": [_record(record) for record in records if not record.temporary],
        "errors": errors,
        "installer": installer,
        "next": [],
    }


def _records(events: list[Json]) -> list[Record]:
    """As last listed, and as this run has left them since."""
    items: dict[str, Json] = {}
    for event in events:
        if event["kind"] == "records" and "items" in event:
            items = {name_of(item): item for item in event["items"]}
        elif event["kind"] == "record" and event["is_there"]:
            items[name_of(event["item"])] = event["item"]
        elif event["kind"] == "record":
            items.pop(name_of(event["item"]), None)
    return sorted(map(Record.from_config_map, items.values()), key=lambda record: record.sequence)


def verdict(states: dict[str, str], findings: list[Json], is_in_doubt: bool) -> str:
    if any(finding["blocking"] for finding in findings):
        return "blocked"
    return "unknown" if is_in_doubt or "unknown" in (*states.values(), *(f["status"] for f in findings)) else "ready"


def _fold(events: list[Json]) -> tuple[dict[str, str], dict[str, Json], list[Json]]:
    states = dict.fromkeys(RULES, "skipped")
    decisions: dict[str, Json] = {}
    worked_on: dict[Key, Json] = {}
    attempts: dict[Key, list[Json]] = {}
    unverified: set[Key] = set()
    unread_before: dict[Key, list[str]] = {}
    for event in events:
        if event["kind"] == "opened":
            states.update(event["states"])
        elif event["kind"] == "decided":
            for decision in event["decisions"]:
                decisions[decision["rule"]] = decision
                states[decision["rule"]] = decision["state"]
                unverified = {key for key in unverified if key[0] != decision["rule"]}
        elif event["kind"] in ("changed", "undone") and event["change"]["status"] != "planned":
            key = (event["rule"], event["object"])
            if event["kind"] == "changed":
                worked_on[key] = event["finding"]
                unverified.add(key)
                unread_before[key] = event.get("unread", [])
            if key in worked_on:
                attempts.setdefault(key, []).append(event["change"])

    findings = []
    for finding in by_root_cause([finding for decision in decisions.values() for finding in decision["findings"]]):
        key = (finding["rule"], finding["object"])
        made = attempts.pop(key, [])
        failed = {attempt["description"] for attempt in made if attempt["status"] == "failed"}
        planned = [change(c, "planned") for c in finding["changes"] if c["description"] not in failed]
        proposed = [change(c, "proposed") for c in finding.get("proposed", ())]
        findings.append(_finding(finding, finding["status"], made + planned + proposed))
    for key, made in attempts.items():
        # Fixed only on the word of a later read that could see the object.
        last = decisions.get(key[0], {"complete": False, "findings": []})
        unseen = any(key[1].startswith(f"{finding['object']}/") for finding in last["findings"])
        # A finding also vanishes when what showed it can no longer be read.
        unseen |= not set(last.get("unread", ())) <= set(unread_before[key])
        confirmed = last["complete"] and key not in unverified and not unseen and made[-1]["status"] == "applied"
        findings.append(_finding(worked_on[key], "fixed" if confirmed else "unknown", made))
    return states, decisions, sorted(findings, key=lambda finding: finding["rule"])


def change(fields: Json, status: str) -> Json:
    return {**{key: fields.get(key) for key in CHANGE_FIELDS}, "status": status}


def _finding(finding: Json, status: str, changes: list[Json]) -> Json:
    return {
        **{key: finding[key] for key in FINDING_FIELDS},
        "status": status,
        "changes": changes,
        "blocking": status == "open" and finding["blocking"],
        "hop": finding.get("hop"),
        "approvals": finding.get("approvals", []),
        "manifest": finding.get("manifest"),
        "command": None,
    }


def _restored(events: list[Json]) -> list[Json]:
    undone = {
        (e["rule"], e["object"], e["change"]["description"]): e["change"] for e in events if e["kind"] == "undone"
    }
    return [
        {"rule": rule, "object": subject, "description": description, "status": made["status"]}
        for (rule, subject, description), made in undone.items()
    ]


def _record(record: Record) -> Json:
    told = {"rule": record.rule, "object": record.object, "description": record.description, "since": record.since}
    return {**told, "until_upgraded": bool(record.upgrade)}
