"""The changes that are left to Git: those that this run asks for, and what has become of earlier ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..journal.events import Event, FindingName, Followed, HandedOver
from ..model.course import OWN_CHANGES
from ..model.handovers import Handover, Tracked
from .entries import FindingEntry, GitChange
from .outcome import Outcome

Asked = list[tuple[FindingName, Handover]]


def asked(events: list[Event], outcome: Outcome, shown: Iterable[FindingEntry]) -> Asked:
    """A symptom that the report lists under its cause asks for nothing."""
    names = {finding.name for finding in shown}
    findings = (finding for decision in outcome.decisions.values() for finding in decision.findings)
    of_rules = ((FindingName(f.rule, f.object), f.handover) for f in findings if f.handover)
    own = (one for event in events if isinstance(event, HandedOver) for one in event.handovers)
    return [*((FindingName(OWN_CHANGES, one.subject), one) for one in own), *(p for p in of_rules if p[0] in names)]


def tracked(events: list[Event], new: Asked, version: str) -> list[Tracked]:
    earlier = next((event.tracked for event in reversed(events) if isinstance(event, Followed)), [])
    every = [*earlier, *(Tracked.of(name.rule, name.object, one, version) for name, one in reversed(new))]
    return sorted({one.name: one for one in every}.values(), key=lambda one: one.name)


def entries(changes: list[Tracked], shown: Iterable[FindingEntry]) -> Iterator[GitChange]:
    blockers = {finding.name for finding in shown if finding.blocking}
    for one in changes:
        blocks = one.status == "to_commit" and (
            one.rule == OWN_CHANGES or FindingName(one.rule, one.object) in blockers
        )
        what = (one.description, one.path, one.applier, one.origin, bool(one.until_upgraded), one.on_removal)
        yield GitChange(one.rule, one.object, *what, one.status, blocks)
