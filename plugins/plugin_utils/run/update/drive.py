"""One task's hold on a driven update: the planner's state, the rules' verdict, and the run's timeline."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ...access.waits import keep_trying
from ...base.codec import decode, encode
from ...base.errors import ApiError, HostError, RemediationError, UnreadError
from ...base.text import timestamp
from ...base.versions import Upgrade, Version
from ...checks.route import known_updates
from ...cluster.rollout import drains
from ...journal.events import Decided, HandedOver, Happened, Opened, Undone, UpdateRun
from ...model.course import ROUTE, Course
from ...model.decisions import Decision, WeighedFinding, decision
from ...model.plans import PLAN, Allowance
from ...model.snapshot import Snapshot
from ...read import reader
from ...update import from_git, observation
from ...update.planner import next_step
from ...update.state import PATIENCE, Aim, Asked, Cluster, Effort, State, Verdict
from ...update.steps import Step
from ...verdict.outcome import Outcome
from .. import handovers
from ..connection import open_session
from ..snapshots import note_owners, note_update
from ..task import Task
from .glance import Glance, glance
from .preconditions import PLANNED_CHANNELS

T = TypeVar("T")
VERDICT_SECONDS = 60
PROGRESS, STATE = "update-progress", "update-state"


@dataclass
class Progress:
    """What one task of the run hands to the next. None of it says where the update is: the cluster does."""

    asked: Asked
    run: UpdateRun
    window_end: float | None = None
    """By the server's clock."""
    effort: Effort = field(default_factory=Effort)
    step: Step | None = None
    """The one that is being taken."""
    has_worked: bool = False
    has_followed: bool = False
    has_noted_health: bool = False
    is_over: bool = False
    interruptions: int = 0
    """The requests and resumptions that an outage has cut short."""
    verdict_expires: float = 0
    told: list[str] = field(default_factory=list)
    """The causes of stalls that the timeline has."""
    cluster: Cluster | None = None
    """As the timeline has last told of it."""
    percents: dict[str, int] = field(default_factory=dict)
    """By release, the most that its update has been seen to have done."""
    shown: str = ""
    """The last line on the update's progress."""


class Drive:
    def __init__(self, task: Task, progress: Progress) -> None:
        self.task, self.progress = task, progress
        self.verdict: Verdict | None = None
        self.findings: list[WeighedFinding] = []
        """Those of the last assessment, with their changes."""
        self.is_patient = True
        self.is_fresh = False
        """Nothing has been done since the planner was last asked."""
        self._seen: Glance | None = None
        task.cleanup.callback(lambda: task.journal.remember(PROGRESS, json.dumps(encode(self.progress))))

    @classmethod
    def resumed(cls, task: Task) -> Drive | None:
        """None before the update's first task."""
        text = task.journal.recall(PROGRESS)
        return cls(task, decode(Progress, json.loads(text))) if text else None

    @property
    def seen(self) -> Glance:
        return self._seen or self.read()

    @property
    def state(self) -> State:
        progress, seen = self.progress, self.seen
        left = progress.window_end and progress.window_end - self.task.api.clock.now().timestamp()
        return State(progress.asked, seen.cluster, seen.kept, self.verdict, progress.effort, left)

    def read(self) -> Glance:
        """A verdict holds only for a moment, and for the pauses that it was made with."""
        last, self._seen = self._seen, glance(self.task, self._seen)
        if (last and _pauses(last) != _pauses(self._seen)) or time.time() > self.progress.verdict_expires:
            self.verdict = None
        before, self.progress.cluster = self.progress.cluster, self._seen.cluster
        for text in _milestones(before, self._seen.cluster) if before else ():
            self.note(text)
        return self._seen

    def ask(self, is_polling: bool = False) -> Step:
        """The planner's answer on what was last read, with any verdict that it wants."""
        while (step := next_step(self.state)).action == "assess" and step.aim:
            self.verdict = self.assess(step.aim, is_polling=is_polling)
            self.read()
        return step

    def look(self) -> Step:
        def attempt() -> Step:
            self.read()
            return self.ask()

        return self.patiently(attempt)

    def save_state(self) -> str:
        self.task.journal.remember(STATE, json.dumps(encode(self.state, omit_defaults=True)))
        return str(self.task.journal.directory / STATE)

    def take_up_the_verdict(self) -> None:
        """That of the task before, if the pools are still paused as they were then."""
        then = decode(State, json.loads(self.task.journal.recall(STATE)))
        is_alike = [pool.is_paused for pool in then.cluster.pools] == _pauses(self.patiently(self.read))
        if is_alike and time.time() <= self.progress.verdict_expires:
            self.verdict = then.verdict

    def patiently(self, attempt: Callable[[], T]) -> T:
        """The API servers restart in the course of an update."""
        return keep_trying(attempt, is_an_outage, self.patience, self.task.progress)

    @property
    def patience(self) -> int:
        usual = min(PATIENCE, self.progress.asked.timeout) if self.is_patient else 0
        return min(usual, self.task.session.access.timeout) if self.progress.effort.stopped_by else usual

    def note(self, text: str) -> None:
        task = self.task
        moment = timestamp(task.api.clock.now())
        task.journal.add(Happened(moment, task.hidden(text), planned=task.check_mode))
        task.progress(text if task.check_mode else f"{moment[11:19]} {text}")

    def set_status(self, run: UpdateRun) -> None:
        self.progress.run = run
        self.task.journal.add(run)
        self.task.save_provisional_report()

    def aim(self, aim: Aim, fixing: Sequence[str] = ()) -> None:
        """From now on the rules, and the roles that ask them, judge this step of the update."""
        session, route = self.task.session, self.task.session.options[ROUTE]
        version, target = Version.parse(aim.version), Version.parse(aim.target)
        course = Course(self.state.end, [aim.pool] * bool(aim.pool), list(fixing))
        options = session.options | course.as_option()
        if (allowed := Allowance.of(options)) and (aim.is_in_progress or aim.version in route):
            options[PLAN] = encode(replace(allowed, is_begun=True))
        aimed = replace(session, upgrade=Upgrade(version, target, target if aim.is_in_progress else None))
        if fixing or replace(aimed, options=options) != session:
            open_session(self.task, self.task.journal.current(Opened)[0].name, replace(aimed, options=options))

    def decide(self, aim: Aim, rules: list[str] | None = None) -> tuple[Snapshot, list[Decision]]:
        self.aim(aim)
        snapshot = self.task.take_snapshot(rules)
        return snapshot, [decision(self.task.session.rules[rule], snapshot) for rule in snapshot.rules]

    def assess(self, aim: Aim, rules: list[str] | None = None, is_polling: bool = False) -> Verdict:
        began = time.time()
        task, (snapshot, decisions) = self.task, self.decide(aim, rules)
        # On a slow connection, the reads that follow take longer too.
        self.progress.verdict_expires = time.time() + VERDICT_SECONDS + 3 * (time.time() - began)
        task.journal.add(Decided(decisions))
        self.findings = [finding for answer in decisions for finding in answer.findings]
        if rules is None and not is_polling:
            note_update(task, snapshot, decisions)
            note_owners(task, snapshot, decisions)
        elif rules is None and not self.state.ahead and not aim.is_in_progress:
            handovers.follow(task, snapshot)  # This may be the run's last verdict.
        verdict = verdict_of(task, aim, snapshot, decisions, self._known_before())
        if not aim.is_in_progress:
            verdict = replace(
                verdict, minutes=observation.minutes_for(aim, reader.fill(snapshot, task.api, drains.READS))
            )
        if aim.is_in_progress or (aim.target == aim.version and not aim.pool):
            return verdict
        if not aim.pool:
            _read_the_offers(task, snapshot)
            planned = snapshot.options.get(PLANNED_CHANNELS, {}).get(aim.target, "")
            verdict = observation.with_the_offer(verdict, snapshot, planned)
        reader.fill_appliers(snapshot, task.api, from_git.tools(snapshot))
        return replace(verdict, left_to_git=from_git.left_to_git(snapshot, verdict))

    def hand_over(self, stop: Step, verdict: Verdict | None) -> None:
        """The report then has the components that the stop names."""
        if stop.key == from_git.KEY and verdict:
            self.task.journal.add(HandedOver([verdict.left_to_git[change] for change in stop.objects]))

    def _known_before(self) -> set[str] | None:
        """A fault that has come back with its original is not new."""
        if self.state.ahead or not (opening := self.state.opening):
            return None
        restored = (f"{e.rule}:{e.object}" for e in self.task.journal.every(Undone))
        return {*map(str, opening.facts.get("findings", ())), *restored}


def verdict_of(
    task: Task, aim: Aim, snapshot: Snapshot, decisions: list[Decision], known_before: set[str] | None = None
) -> Verdict:
    entries = Outcome([Decided(decisions)]).findings()
    in_the_way = {(entry.rule, entry.object) for entry in entries if entry.blocking or entry.is_in_doubt}
    findings = [finding for answer in decisions for finding in answer.findings]
    # The report may show one under a cause that does not stop a pool, or that was there before.
    in_the_way |= {(f.rule, f.object) for f in findings if f.blocking and task.session.rules[f.rule].compares}
    return observation.verdict_of(aim, snapshot, task.session.rules, findings, in_the_way, known_before)


def _read_the_offers(task: Task, snapshot: Snapshot) -> None:
    """Whichever rules are selected. Each read may depend on the one before."""
    for read in known_updates.reads(snapshot):
        if not snapshot.has(read):
            reader.fill(snapshot, task.api, [read])


def _milestones(before: Cluster, after: Cluster) -> Iterator[str]:
    if after.history[:1] != before.history[:1]:
        yield f"The cluster has accepted the update to {after.history[0]}."
    if after.version != before.version:
        yield f"The control plane runs {after.version}."
    for pool in after.pools:
        was = before.pool(pool.name)
        if was and (was.is_behind or was.configuration != pool.configuration) and not pool.is_behind and pool.nodes:
            yield f"The pool {pool.name} is up to date."


def _pauses(seen: Glance) -> list[bool]:
    return [pool.is_paused for pool in seen.cluster.pools]


def is_an_outage(error: RemediationError) -> bool:
    if isinstance(error, UnreadError):
        return bool(error.missing and error.missing.cause in ("unanswered", "logged_out"))
    return error.transient or error.code == 401 if isinstance(error, ApiError) else isinstance(error, HostError)
