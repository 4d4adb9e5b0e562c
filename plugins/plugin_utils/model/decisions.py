"""Asking a rule, and weighing its findings against the upgrade, the waivers and the plan."""

from collections.abc import Iterator
from dataclasses import asdict

from ..base.errors import MALFORMED, UnreadError
from ..base.names import escaped
from ..base.objects import Json
from . import plans, waivers
from .findings import Finding, Note, unread
from .rule import Rule
from .snapshot import Snapshot


def decision(rule: Rule, snapshot: Snapshot) -> Json:
    """The rule's answer as plain data. Whatever it could not read makes it unknown, never clear."""
    said: list[Finding | Note] = []
    blind_spots: list[Finding] = []
    try:
        for item in rule.decide(snapshot):
            said.append(item)
        blind_spots += _gaps(rule, snapshot)
    except UnreadError as error:
        blind_spots.append(unread("cluster", str(error)))
    except MALFORMED as error:
        summary = f"The rule met an object that it does not understand ({type(error).__name__})."
        blind_spots.append(Finding("cluster", summary, remedy="See to this rule's fault by hand.", status="unknown"))
    if defect := snapshot.defects.get(rule.id):
        summary = f"The rule failed, which is a defect of the collection ({defect})."
        blind_spots = [
            Finding("cluster", summary, remedy="Report it, and check for this fault by hand.", status="unknown")
        ]
    findings = [_weighed(rule, snapshot, item) for item in (*said, *blind_spots) if isinstance(item, Finding)]
    statuses = {finding["status"] for finding in findings}
    return {
        "rule": rule.id,
        "state": "found" if statuses - {"unknown"} else "unknown" if statuses else "clear",
        "complete": not blind_spots,
        "unread": sorted({"{object}: {summary}".format(**finding) for finding in findings if finding["is_unread"]}),
        "findings": findings,
        "notes": [note.text for note in said if isinstance(note, Note)],
    }


def _gaps(rule: Rule, snapshot: Snapshot) -> Iterator[Finding]:
    if any(any(entry.scopes.values()) for entry in snapshot.resources.values()):
        gaps = dict.fromkeys(snapshot.gap(read) for read in rule.reads(snapshot) if not snapshot.failure(read))
        yield from (unread("cluster", f"Only a part was judged: {gap}") for gap in gaps if gap)


def _weighed(rule: Rule, snapshot: Snapshot, found: Finding) -> Json:
    upgrade, effect = snapshot.upgrade, found.effect or rule.effect
    is_gate = effect == "blocks_minor_update"
    finding = {"rule": rule.id, "impact": rule.impact, "source": rule.source, **asdict(found), "effect": effect}
    finding["hop"] = (found.hop or upgrade.hop(upgrade.start)) if is_gate else None
    finding["blocking"] = upgrade.is_minor if is_gate else effect != "advice"

    if (spelling := escaped(found.object)) != found.object:
        finding["evidence"].append(f"Its name has special characters. In a waiver or an approval, write {spelling}")
    can_be_waived = found.status == "open" if found.waivable is None else found.waivable
    for waiver in waivers.matching(snapshot.options.get(waivers.WAIVERS, []), rule.id, found.object)[:can_be_waived]:
        if not waiver["expired"]:
            remedy = f"Nothing, until its waiver ends on {waiver['expiry']}: {waiver['reason']}"
            return {**_withheld(finding, remedy), "status": "waived", "blocking": False}
        finding["evidence"].append(f"Its waiver ended on {waiver['expiry']}: {waiver['reason']}")
    if upgrade.in_progress and (found.changes or found.proposed) and not (rule.rescues and effect == "stalls_update"):
        again = f"Run again once {upgrade.in_progress} is complete."
        return _withheld(finding, f"Its fix is not one for an update that is under way. {again}")
    if (allowed := snapshot.options.get(plans.PLAN)) and plans.unplanned(allowed, finding, rule.follow_ups):
        return _withheld(finding, f"Its fix is not in the plan. {plans.AGAIN}")
    return finding


def _withheld(finding: Json, remedy: str) -> Json:
    return {**finding, "changes": [], "proposed": [], "approvals": [], "remedy": remedy, "left_to_user": True}
