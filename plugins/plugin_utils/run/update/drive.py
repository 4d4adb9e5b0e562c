"""What every part of a driven update works with: its settings, its view of the cluster, and its timeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ...access.waiting import keep_trying, wait_until_clear
from ...analysis.kinds.cluster_version import VERSION, ClusterVersion, cluster_version
from ...base.codec import encode
from ...base.errors import ApiError, HostError, RemediationError, UnreadError
from ...base.text import now
from ...base.versions import Upgrade, Version
from ...inputs.update_settings import UpdateSettings
from ...journal.events import Decided, Happened, Opened, UpdateRun
from ...model.course import OWN_CHANGES, ROUTE, Course
from ...model.decisions import WeighedFinding, decision
from ...model.findings import Change
from ...model.plans import PLAN, Allowance
from ...model.reads import Read
from ...model.records import Record
from ...model.snapshot import Snapshot
from ...read import reader
from ...report.entries import FindingEntry
from ...report.outcome import Outcome
from ...write.record_store import RecordStore
from .. import diffs
from ..changing import show_change
from ..opening import open_session
from ..reading import note_owners, note_update
from ..task import Task

T = TypeVar("T")
SETTLING_SECONDS = 600
"""For what passes by itself: an outage, a late offer, or operators that have just restarted."""


@dataclass(frozen=True)
class Assessment:
    snapshot: Snapshot
    findings: list[WeighedFinding]
    """As the rules gave them, with their changes."""
    entries: list[FindingEntry]
    """As a report has them, with each symptom under its cause."""


class Drive:
    def __init__(self, task: Task) -> None:
        self.task, self.settings = task, UpdateSettings.read(task.variables)
        self.route: list[str] = task.session.options[ROUTE]
        self.end = task.session.upgrade.target
        self.run = UpdateRun(str(task.session.upgrade.version), self.route)
        self.patience = min(self.settings.timeout, SETTLING_SECONDS)
        self.has_followed = False
        """Whether this run has seen the cluster update, so that some trouble is to be expected for a while."""

    def note(self, text: str) -> None:
        self.task.journal.add(Happened(time := now(), text, planned=self.task.check_mode))
        self.task.progress(text if self.task.check_mode else f"{time[11:19]} {text}")

    def set_status(self, **changed: Any) -> None:
        self.run = replace(self.run, **changed)
        self.task.journal.add(self.run)
        self.task.save_provisional_report()

    def aim(self, upgrade: Upgrade, about_to_drain: Sequence[str] = ()) -> None:
        """From now on the rules judge this step of the update."""
        session, first = self.task.session, Version.find(next(iter(self.route), ""))
        is_later_hop = bool(first and first.release <= upgrade.version.release)
        options = session.options | Course(str(self.end), is_later_hop, list(about_to_drain)).as_option()
        if (allowed := Allowance.of(options)) and upgrade.in_progress:
            options[PLAN] = encode(replace(allowed, is_begun=True))
        open_session(
            self.task, self.task.journal.current(Opened)[0].name, replace(session, upgrade=upgrade, options=options)
        )

    def patiently(self, attempt: Callable[[], T]) -> T:
        """The API servers restart in the course of an update."""
        return keep_trying(attempt, is_an_outage, self.patience, self.task.progress)

    def wait(self, obstacle: Callable[[], str], seconds: int | None = None) -> str:
        return wait_until_clear(obstacle, min(seconds or self.patience, self.settings.timeout), self.task.progress)

    def glance(self, reads: Iterable[Read[Any]]) -> Snapshot:
        """Raises UnreadError unless all of it could be read."""
        wanted, session = list(reads), self.task.session
        snapshot = reader.fill(Snapshot(session.upgrade, [], session.options), self.task.api, wanted)
        for read in wanted:
            snapshot.items(read)
        return snapshot

    def look(self, *reads: Read[Any]) -> Snapshot:
        return self.patiently(lambda: self.glance(reads))

    def version(self) -> ClusterVersion:
        return cluster_version(self.look(VERSION))

    def records(self) -> list[Record]:
        return self.patiently(RecordStore(self.task.api).newest_first)

    def assess(self, rules: list[str] | None = None) -> Assessment:
        task = self.task
        snapshot = task.take_snapshot(rules)
        decided = Decided([decision(task.session.rules[rule], snapshot) for rule in snapshot.rules])
        task.journal.add(decided)
        if rules is None:
            note_update(task, snapshot)
            note_owners(task, snapshot, decided.decisions)
        findings = [finding for answer in decided.decisions for finding in answer.findings]
        return Assessment(snapshot, findings, Outcome([decided]).findings())

    def write(self, subject: str, change: Change, is_shown: bool = True) -> Record:
        """A change of the playbook's own, which no rule has asked for."""

        def attempt() -> None:
            with self.task.writing() as writer:
                writer.apply(OWN_CHANGES, subject, change)

        self.patiently(attempt)
        if is_shown:
            show_change(self.task, change.description, diffs.of_change(subject, change))
            self.note(f"{change.description}.")
        return Record.of(OWN_CHANGES, subject, change)

    def forget(self, record: Record) -> None:
        """Drops a record whose change is to stay."""
        self.patiently(lambda: RecordStore(self.task.api, self.task.note_record).remove(record))


def is_an_outage(error: RemediationError) -> bool:
    if isinstance(error, UnreadError):
        return bool(error.missing and error.missing.cause in ("unanswered", "logged_out"))
    return error.transient or error.code == 401 if isinstance(error, ApiError) else isinstance(error, HostError)
