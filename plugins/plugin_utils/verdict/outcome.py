"""What became of each rule and finding, from the decisions and the changes between them."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from ..base.command_lines import Aim
from ..checks.catalogue import RULES
from ..cluster import managed
from ..journal.events import Changed, ChangeOutcome, Decided, Event, Opened, Recognised, Undone
from ..model.decisions import Decision, WeighedFinding
from .entries import FindingEntry, RuleState, Status
from .not_checked import with_its_cure
from .root_causes import by_root_cause, with_their_tests

Key = tuple[str, str]


class Outcome:
    def __init__(self, events: list[Event]) -> None:
        self.states: dict[str, RuleState] = dict.fromkeys(RULES, "skipped")
        self.decisions: dict[str, Decision] = {}
        self.service = managed.Service()
        self._takes_inspections = True
        self._last_changes: dict[Key, Changed] = {}
        self._attempts: dict[Key, list[ChangeOutcome]] = {}
        self._unverified: dict[str, set[str]] = {}
        for event in events:
            self._take(event)

    def _take(self, event: Event) -> None:
        if isinstance(event, Opened):
            known = event.session.rules if event.session else ()
            self._takes_inspections = not (event.session and event.session.is_insights)
            states = dict.fromkeys(known, "skipped") | self.states | event.states
            self.states = cast(dict[str, RuleState], states)
            # After an update, a rule for the old release is not asked again.
            for rule in (rule for rule in self.decisions if event.states.get(rule) == "not_applicable"):
                self.decisions[rule] = replace(self.decisions[rule], findings=[], notes=[], before_hops=[])
        elif isinstance(event, Recognised):
            self.service = event.service
        elif isinstance(event, Decided):
            for decision in event.decisions:
                self.decisions[decision.rule], self.states[decision.rule] = decision, decision.state
                self._unverified.pop(decision.rule, None)
        elif isinstance(event, Changed) and event.change.status != "planned":
            key = (event.finding.rule, event.finding.object)
            self._last_changes[key] = event
            self._unverified.setdefault(key[0], set()).add(key[1])
            self._attempts.setdefault(key, []).append(event.change)
        elif isinstance(event, Undone) and event.change.status != "planned":
            self._attempts.get((event.rule, event.object), []).append(event.change)

    @property
    def changed_findings(self) -> list[WeighedFinding]:
        return [event.finding for event in self._last_changes.values()]

    def findings(self, aim: Aim | None = None) -> list[FindingEntry]:
        entries, attempts = [], dict(self._attempts)
        for finding in (roots := by_root_cause(with_their_tests(self.decisions.values()))):
            made = attempts.pop((finding.rule, finding.object), [])
            failed = {attempt.description for attempt in made if attempt.status == "failed"}
            planned = [ChangeOutcome.of(c, "planned") for c in finding.changes if c.description not in failed]
            proposed = [ChangeOutcome.of(change, "proposed") for change in finding.proposed]
            entries.append(self._entry(finding, made + planned + proposed, aim))
        for key, made in attempts.items():
            is_fixed = made[-1].status == "applied" and self._was_seen_gone(*key)
            status: Status = "fixed" if is_fixed else "unknown"
            entries.append(FindingEntry.of(self._last_changes[key].finding, status, made, aim))
        # What holds a drain at this moment comes before what would hold a later one.
        holding = {(f.rule, f.object) for found in self.decisions.values() for f in found.findings if f.held_nodes}
        # And what is known to cause other findings comes before what may be one more symptom.
        causes = {(f.rule, f.object) for f in roots if f.explains_stalls}
        return sorted(
            entries, key=lambda e: (*((e.rule, e.object) not in first for first in (holding, causes)), e.rule)
        )

    def _entry(self, finding: WeighedFinding, changes: list[ChangeOutcome], aim: Aim | None) -> FindingEntry:
        decision = self.decisions[finding.rule]
        if finding.is_unread and finding.status == "unknown":
            finding = with_its_cure(finding, decision.missing, self._takes_inspections)
        entry = FindingEntry.of(managed.for_owner(self.service, finding), finding.status, changes, aim)
        if finding.status == "unknown" and not changes:
            cannot_block = decision.only_advises or (finding.effect == "advice" and finding.object != "cluster")
            entry.only_advice = finding.later or (finding.is_unread and cannot_block)
        if finding.is_unread and finding.status == "unknown" and not changes:
            # One object that does not answer, such as a pod's log, has a remedy of its own.
            has_one_cure = all(read.cause not in ("unanswered", "unusable") for read in decision.missing)
            entry.not_checked = bool(decision.missing) and (finding.object == "cluster" or has_one_cure)
        return entry

    def _was_seen_gone(self, rule: str, subject: str) -> bool:
        """By a later read that could see the object. A finding also vanishes when its evidence cannot be read."""
        last = self.decisions.get(rule)
        if not last or not last.complete or subject in self._unverified.get(rule, ()):
            return False
        saw_less = not set(last.unread) <= set(self._last_changes[rule, subject].unread)
        return not saw_less and not any(subject.startswith(f"{finding.object}/") for finding in last.findings)
