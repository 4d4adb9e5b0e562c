"""Diagnosing an update that has stopped moving, and making the approved fixes that rescue it."""

from __future__ import annotations

import time
from contextlib import suppress

from ...analysis.diagnosis.traced_rule import Traced
from ...analysis.kinds.nodes import NODES
from ...analysis.update import needs
from ...analysis.update.standing import Standing
from ...base.errors import RemediationError
from ...model.snapshot import APPROVE, Snapshot
from ...report.entries import FindingEntry
from ...report.update_wording import is_held_up, step
from . import fixing
from .drive import Assessment, Drive

DRAIN_RULES = ("pdb_blocks_drain", "vm_blocks_drain", "webhook_unreachable")
"""They read little, so they are asked as soon as a drain pauses. The cluster itself says nothing for ten minutes."""
DRAIN_SECONDS, QUIET_SECONDS = 10, 300


class Rescuer:
    def __init__(self, drive: Drive) -> None:
        self._drive = drive
        self._picture: object = None
        self._drain_due = self._full_due = 0.0
        self._drain_pause = 0.0
        self._told: set[tuple[str, str]] = set()
        self._causes: list[FindingEntry] = []

    def watch(self, snapshot: Snapshot, update: Standing) -> None:
        moment, share = time.monotonic(), self._drive.settings.timeout / 10
        cordoned = [node.name for node in snapshot.items(NODES) if node.is_cordoned]
        if (picture := (step(update), cordoned)) != self._picture:
            self._picture, self._drain_pause = picture, min(DRAIN_SECONDS, share / 2)
            self._drain_due = moment + self._drain_pause
            self._full_due = moment if is_held_up(update) else moment + min(QUIET_SECONDS, share)
        if moment >= self._full_due:
            self._rescue(self._diagnose())
            self._full_due = time.monotonic() + min(QUIET_SECONDS, share)
        elif cordoned and moment >= self._drain_due:
            self._rescue(self._drive.assess(list(DRAIN_RULES)))
            self._drain_pause *= 2
            self._drain_due = time.monotonic() + self._drain_pause

    def last_word(self) -> str:
        with suppress(RemediationError):
            self._causes = self._in_the_way(self._diagnose())
        return "".join(f"{_cause(entry)} " for entry in self._causes[:3])

    def _diagnose(self) -> Assessment:
        rules = self._drive.task.session.rules
        return self._drive.assess([name for name, rule in rules.items() if rule.rescues or isinstance(rule, Traced)])

    def _rescue(self, assessment: Assessment) -> None:
        drive, rules = self._drive, self._drive.task.session.rules
        rescues = [f for f in assessment.findings if rules[f.rule].rescues and f.effect == "stalls_update"]
        due = fixing.split(drive, rescues, ())[0]
        self._causes = self._in_the_way(assessment)
        for entry in (entry for entry in self._causes if (entry.rule, entry.object) not in self._told):
            self._told.add((entry.rule, entry.object))
            drive.note(_cause(entry) + ("" if any(f.object == entry.object for f in due) else f" {_advice(entry)}"))
            drive.task.save_provisional_report()
        try:
            fixing.make(drive, due)
        except RemediationError as error:
            drive.note(f"The fix has not worked: {error}")

    def _in_the_way(self, assessment: Assessment) -> list[FindingEntry]:
        """A budget whose pods are all in paused or finished pools is not."""
        budgets = {
            f.object: c.details
            for f in assessment.findings
            for c in (*f.changes, *f.proposed)
            if needs.budget_of(c.details)
        }
        is_needed = needs.Needs(self._drive.glance(needs.reads(budgets.values())))
        return [
            e for e in assessment.entries if e.blocking and (e.object not in budgets or is_needed(budgets[e.object]))
        ]


def _cause(entry: FindingEntry) -> str:
    return f"The update is held up by {entry.object}: {entry.summary}"


def _advice(entry: FindingEntry) -> str:
    entries = ",".join(approval.entry for approval in entry.approvals)
    command = f"The fix is not approved. To make it, run remediate in another terminal, with {APPROVE}={entries}"
    return f"This run keeps waiting. {command if entries else entry.remedy}".strip()
