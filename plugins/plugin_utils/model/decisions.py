"""Asking a rule, and weighing its findings against the upgrade, the waivers and the plan."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..base.errors import Missing, UnreadError, describe_defect
from ..base.names import Patterns, escaped
from ..base.objects import NAMESPACE_NAME, is_platform
from ..base.paths import Collection
from ..base.versions import Hop, Upgrade
from .approvals import FIXES
from .findings import NOT_APPLICABLE, Command, Effect, Finding, LeadTime, Note, unread
from .plans import AGAIN, Allowance
from .reads import Log, Read, Resource
from .rule import Rule
from .snapshot import Snapshot
from .waivers import Waiver, waiver_of


@dataclass(frozen=True, kw_only=True)
class WeighedFinding(Finding):
    rule: str
    impact: str
    source: str
    effect: Effect
    blocking: bool
    later: bool = False
    """It stops only a hop beyond the target."""
    lead_time: LeadTime = "hours"
    explains_stalls: bool = False
    """Other findings, which were followed to it, have been folded into it."""

    @classmethod
    def of(cls, rule: Rule, found: Finding, upgrade: Upgrade) -> WeighedFinding:
        effect = found.effect or rule.effect
        gate = found.gate or rule.gate or (upgrade.start if effect == "blocks_minor_update" else None)
        gate = None if effect == "advice" and gate and not upgrade.is_later(gate) else gate
        later = gate is not None and upgrade.is_later(gate)
        hop = found.hop if effect != "advice" or gate else None
        own = {**vars(found), "effect": effect, "gate": gate, "hop": hop or (gate and upgrade.hop(gate))}
        own["lead_time"] = "minutes" if found.changes or found.proposed else rule.lead_time
        own["namespaces"] = tuple(sorted(set(found.namespaces))) or (() if rule.on_nodes else _namespaces(found))
        blocking = effect != "advice" and not later
        return cls(**own, rule=rule.id, impact=rule.impact, source=rule.source, blocking=blocking, later=later)

    def with_evidence(self, *lines: str) -> WeighedFinding:
        return replace(self, evidence=[*self.evidence, *lines])

    def withheld(self, remedy: str) -> WeighedFinding:
        bare = replace(self, changes=[], proposed=[], approvals=[], cautions=[], handover=None, commands=[])
        return replace(bare, remedy=remedy, left_to_user=True)

    def with_its_handover(self) -> WeighedFinding:
        """The remedy so far is the lasting cure. A rule may add to it until the last moment."""
        if not self.handover:
            return self
        handover = replace(self.handover, fault=self.summary, cure=self.remedy)
        return replace(self, handover=handover, remedy=f"{self.remedy} {handover.instruction}".strip())


@dataclass(frozen=True)
class Decision:
    rule: str
    state: Literal["found", "unknown", "clear", "not_applicable"]
    complete: bool
    """Whether the rule got to its end, with all that it needed."""
    findings: list[WeighedFinding]
    notes: list[str]
    missing: list[Missing] = field(default_factory=list)
    """The reads behind its unread findings, and those that it was not allowed to try."""
    only_advises: bool = False
    tested_risks: tuple[str, ...] = ()
    defect: str = ""
    """The exception that the rule raised, and where."""
    commands: list[Command] = field(default_factory=list)
    """Those of its notes."""
    before_hops: list[tuple[Hop, str]] = field(default_factory=list)
    """What its notes and its advice say about a hop."""

    @property
    def unread(self) -> list[str]:
        return sorted({f"{finding.object}: {finding.summary}" for finding in self.findings if finding.is_unread})

    @property
    def steps(self) -> list[str]:
        return sorted({change.step for finding in self.findings for change in finding.changes})


def _namespaces(found: Finding) -> tuple[str, ...]:
    """An object is written `namespace/name`, perhaps after its kind."""
    for subject in (found.object, found.root.rpartition(" ")[2]):
        if len(parts := subject.split("/")) > 1 and NAMESPACE_NAME.fullmatch(parts[-2]):
            return (parts[-2],)
    return ()


def decision(rule: Rule, snapshot: Snapshot) -> Decision:
    """Whatever the rule could not read makes it unknown, never clear."""
    output: list[Finding | Note] = []
    blind_spots: list[Finding] = []
    stopped_at, defect = None, ""
    try:
        for item in rule.decide(snapshot):
            output.append(item)
        blind_spots += _gaps(rule, snapshot)
    except UnreadError as error:
        blind_spots.append(unread("cluster", str(error)))
        stopped_at = error.missing
    except Exception as error:  # One rule's defect must not cost the others' answers.
        defect = describe_defect(error)
    if defect := snapshot.defects.get(rule.id, defect):
        blind_spots = [_defect(defect)]
    output += (_odd(key, fault) for key, fault in snapshot.odd.get(rule.id, {}).items())
    waivers = Waiver.all_in(snapshot.options)
    allowed = Allowance.of(snapshot.options)
    findings = [
        _weighed(rule, item, snapshot.upgrade, waivers, allowed)
        for item in (*output, *blind_spots)
        if isinstance(item, Finding)
    ]
    if entries := snapshot.options.get(FIXES):
        listed = Patterns(entries)
        findings = [_if_listed(finding, listed) for finding in findings]
    statuses = {finding.status for finding in findings}
    notes = [note.text for note in output if isinstance(note, Note) and note.text]
    unchecked = [note.unchecked for note in output if isinstance(note, Note) and note.unchecked]
    unremarkable = "not_applicable" if NOT_APPLICABLE in output else "clear"
    state: Any = "found" if statuses - {"unknown"} else "unknown" if statuses or unchecked else unremarkable
    missing = _missing(rule, snapshot, stopped_at) if any(finding.is_unread for finding in findings) else []
    missing += unchecked
    only_advises = rule.cannot_block(snapshot.upgrade)
    commands = [note.command for note in output if isinstance(note, Note) and note.command]
    decided = Decision(
        rule.id, state, not blind_spots, findings, notes, missing, only_advises, rule.tested_risks, defect, commands
    )
    return replace(decided, before_hops=list(_before_hops(rule, snapshot.upgrade, output, findings)))


def _before_hops(
    rule: Rule, upgrade: Upgrade, output: list[Finding | Note], findings: list[WeighedFinding]
) -> Iterator[tuple[Hop, str]]:
    advice = {finding.object for finding in findings if finding.effect == "advice" and finding.status == "open"}
    for item in output:
        if isinstance(item, Note) and item.gate:
            yield upgrade.hop(item.gate), item.text
        elif isinstance(item, Finding) and item.object in advice and (gate := item.gate or rule.gate):
            subject = "" if item.object == "cluster" else f"{item.object}: "
            yield upgrade.hop(gate), f"{subject}{item.summary} See the advice of the rule {rule.id}."


def _if_listed(finding: WeighedFinding, listed: Patterns) -> WeighedFinding:
    if not finding.changes or listed.covers(f"{finding.rule}:{finding.object}"):
        return finding
    return finding.withheld(f"The fix is not made, because {FIXES} does not list it. Run assess to see the fix.")


def _missing(rule: Rule, snapshot: Snapshot, stopped_at: Missing | None) -> list[Missing]:
    """All that the rule lacks, and not only the first thing that it came to."""
    found = []
    with suppress(Exception):  # The decision already tells of a read that it cannot go on without, and of a defect.
        for read in rule.all_reads(snapshot):
            if missing := snapshot.missing(read):
                kind = Collection.at(read.collections[0]).kind if isinstance(read, Resource) else ""
                namespace = read.namespace if isinstance(read, Log) else ""
                has_stopped = stopped_at is not None and missing.label == stopped_at.label
                spares = not has_stopped and (missing.spares_platform or _is_of_applications(read))
                found.append(replace(missing, kind=kind, namespace=namespace, spares_platform=spares))
    found.sort(key=lambda missing: not stopped_at or missing.label != stopped_at.label)
    if stopped_at and not any(missing.label == stopped_at.label for missing in found):
        found.insert(0, replace(stopped_at, spares_platform=False))
    return list(dict.fromkeys(found))


def _is_of_applications(read: Read[Any]) -> bool:
    """Whether it asks only in namespaces that are not the platform's."""
    if isinstance(read, Resource):
        namespaces = read.within or (Collection.at(read.collections[0]).namespace,)
        return all(name and not is_platform(name) for name in namespaces)
    return isinstance(read, Log) and not is_platform(read.namespace)


def _defect(description: str) -> Finding:
    summary = "The rule failed. That is a defect of the collection, and no fault of the cluster."
    remedy = "Report it to the collection's maintainers, and check for this rule's fault by hand."
    return Finding(object="cluster", summary=summary, evidence=[description], remedy=remedy, status="unknown")


def _odd(key: str, fault: str) -> Finding:
    return Finding(
        object=key,
        summary="The object could not be understood, so no rule has checked it. All other objects were checked.",
        evidence=[fault],
        remedy="Check by hand that the object cannot hold up the update, and then waive this finding.",
        status="unknown",
        waivable=True,
        is_unread=True,
    )


def _gaps(rule: Rule, snapshot: Snapshot) -> Iterator[Finding]:
    if any(any(entry.scopes.values()) for entry in snapshot.resources.values()):
        gaps = dict.fromkeys(snapshot.gap(read) for read in rule.all_reads(snapshot) if not snapshot.failure(read))
        yield from (unread("cluster", f"Only a part could be checked: {gap}") for gap in gaps if gap)


def _weighed(
    rule: Rule, found: Finding, upgrade: Upgrade, waivers: list[Waiver], allowed: Allowance | None
) -> WeighedFinding:
    finding = WeighedFinding.of(rule, found, upgrade)
    if (spelling := escaped(found.object)) != found.object:
        advice = f"The name has special characters. In a waiver or an approval, write {spelling}"
        finding = finding.with_evidence(advice)
    is_waivable = found.status == "open" if found.waivable is None else found.waivable
    if is_waivable and (waiver := waiver_of(waivers, rule.id, found.object, found.risks)):
        if not waiver.expired:
            remedy = f"Nothing, until its waiver ends on {waiver.expiry}: {waiver.reason}"
            return replace(finding.withheld(remedy), status="waived", blocking=False)
        finding = finding.with_evidence(f"The waiver for this finding ended on {waiver.expiry}: {waiver.reason}")
    # A broad approval must not make a change that only a far release needs.
    if finding.later and finding.gate != upgrade.start and found.has_fix:
        remedy = f"The fix is offered once your target lies past this hop. {found.remedy}".strip()
        return replace(finding.withheld(remedy), commands=found.commands)
    is_a_rescue = rule.rescues and finding.effect == "stalls_update"
    if upgrade.in_progress and found.has_fix and not is_a_rescue:
        again = f"Run again once {upgrade.in_progress} is complete."
        return finding.withheld(f"The fix is not made during an update. {again}")
    if allowed and not allowed.allows(rule, found):
        return finding.withheld(f"The fix is not in the plan. {AGAIN}")
    return finding.with_its_handover()
