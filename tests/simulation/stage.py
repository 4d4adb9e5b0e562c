"""Plays one history: the clock, the runs, the interference, and an administrator who tries again after a failure."""

import collections
import heapq
import itertools

from lab.updating.controller import numbers
from lab.updating.memory import EPOCH, MemoryApi

from .faults import FIXABLE
from .history import shrunk
from .interference import Interference
from .properties import TAKEOVER, Judge, Violation, require
from .run import Poll, Run
from .sight import Sight
from .world import World

SEEN = ("clusterversions", "machineconfigpools", "nodes", "clusteroperators")
STORMY_TRIES, CALM_TRIES = 3, 5
BEFORE_TRYING_AGAIN = 600


class Stage:
    def __init__(self, history, make_api=MemoryApi):
        self.world = world = World(history, make_api)
        self.budget_is = history.budget_is
        self.sight, self.judge, self._interference = Sight(world), Judge(self), Interference(self)
        self.story, self.runs, self.happened = [], [], collections.Counter()
        self.mishaps, self.hook_troubles, self.failing_backups = [], [], 0
        self.window_end, self._windows = None, 0
        self._agenda, self._order = [], itertools.count()
        self._lives, self._polling, self._turns = {}, {}, {}
        self._cues, self._events, self._repairs = collections.Counter(), list(history.events), []
        self._silenced, self._unlucky = set(), set()
        self._commands, self._tries, self._is_over = _commands(history), 0, False
        self._was_refusing, self._version, self._running = False, world.version, None

    def play(self):
        world, clock = self.world, self.world.clock
        self._after(200, self.start_run)
        seen = revision = None
        while not self._is_over:
            wakes_at = world.runner.wakes_at
            if wakes_at <= clock.now or revision != world.api.revision:
                while world.runner.step():
                    pass
                wakes_at, revision = world.runner.wakes_at, world.api.revision
                self.at_rest()
                if seen != (now := [world.api.revisions[plural] for plural in SEEN]):
                    seen = now
                    self._notice()
            self.judge.after_event()
            if wakes_at < self._agenda[0][0]:
                clock.now = wakes_at
            else:
                clock.now, _, action = heapq.heappop(self._agenda)
                action()
        return self

    def at_rest(self):
        """After each event, once the controllers have done all that they do at once."""

    def _after(self, seconds, action):
        heapq.heappush(self._agenda, (self.world.clock.now + seconds, next(self._order), action))

    def tell(self, text):
        self.story.append((self.world.clock.now - EPOCH, text))

    def _notice(self):
        world = self.world
        if world.is_refusing and not self._was_refusing:
            self.tell("the cluster refuses")
            self.cue("refusal")
        if world.version != self._version:
            self.tell(f"the cluster completes {world.version}")
            self.cue("completed")
        self._was_refusing, self._version = world.is_refusing, world.version
        self.prompt_polls()

    def prompt_polls(self):
        world = self.world
        while self._polling:
            run, due = self._polling.popitem()
            if world.clock.now + world.history.poll < due:
                self._resume_after(world.history.poll, run)

    def cue(self, name):
        self._cues[name] += 1
        for event in self._events:
            if event.cue == name and event.count == self._cues[name]:
                self._after(event.delay, lambda event=event: self._interfere(event))

    def _interfere(self, event):
        if event not in self._events:
            return
        self.tell(f"!! {event.kind} {event.subject}")
        self.happened[event.kind] += 1
        if repair := getattr(self._interference, event.kind)(event):
            self._repairs.append(repair)
            if event.lasts:
                self._after(event.lasts, lambda: self._repair(repair))

    def _repair(self, repair):
        if repair in self._repairs:
            self.tell("!! that is over")
            self._repairs.remove(repair)
            repair()

    def start_run(self):
        if not self._commands:
            return
        now, window = self.world.clock.now, self.world.history.window
        if window and (not self.window_end or self.window_end <= now):
            self.window_end, self._windows = now + window + 1500 * self._windows**2, self._windows + 1
            self.tell(f"a window opens until {self.window_end - EPOCH:.1f}")
        run = Run(self, self._commands[0])
        run.began, run.rival = self.world.clock.now, self.world.lease
        self.runs.append(run)
        self.tell(f"run {len(self.runs)} starts")
        self.judge.claims(run)
        self._lives[run] = run.life()
        self._resume_after(0, run)
        self.cue("start")

    def _resume_after(self, seconds, run):
        self._turns[run] = turn = object()
        self._after(seconds, lambda: self._turns.get(run) is turn and self._resume(run))

    def _resume(self, run):
        self._polling.pop(run, None)
        self._running, run.silent_since = run, None
        pause = next(self._lives[run], None)
        self.judge.after_step(run)
        if run.rival and run.rival.silent_since is not None and self.world.lease is run.rival and pause:
            require(self.world.clock.now < max(run.began, run.rival.silent_since) + TAKEOVER, 4, "no takeover")
        if pause is None:
            self._end(run)
        elif isinstance(pause, Poll):
            self._polling[run] = self.world.clock.now + pause.seconds
            self._resume_after(pause.seconds, run)
        else:
            self._resume_after(pause, run)

    def kill(self, seconds):
        for run in list(self._lives)[:1]:
            self._silence(run)
            del self._lives[run], self._turns[run]
            self._try_again(seconds, repairs=False)

    def freeze(self, seconds):
        """As when a laptop sleeps during a wait, and a colleague steps in."""
        for run in [run for run in self._lives if run in self._polling][:1]:
            self._silence(run)
            self._resume_after(seconds, run)
            self._after(seconds / 2, self.start_run)

    def _silence(self, run):
        run.silent_since = run.silent_since or self.world.clock.now
        self._silenced.add(run)
        self._polling.pop(run, None)

    def was_silenced(self, run):
        return run in self._silenced

    def take_mishap(self):
        if not self.mishaps:
            return ""
        self._unlucky.add(self._running)
        return self.mishaps.pop(0)

    def had_mishap(self, run):
        """Its last writes may have failed, or have been another run's to make."""
        return run in self._unlucky or any(
            "Lease" in said or "Another run" in said or "past the" in said for said in run.said
        )

    def take_failing_backup(self):
        is_failing, self.failing_backups = self.failing_backups > 0, max(0, self.failing_backups - 1)
        return is_failing

    def _end(self, run):
        del self._lives[run], self._turns[run]
        self.tell(f"run {self.runs.index(run) + 1} exits {run.code}")
        self.judge.ended(run)
        if run.code and "Git would undo" in run.said[0]:
            self.world.commit(run.said[0])
            self._tries -= 1
        elif run.code == 0 and self._commands[:1] == [run.asked.resume_pools]:
            del self._commands[0]
        elif run.code and not self.happened and self.budget_is == "approved":
            is_expected = "needs an etcd backup" in run.said[0] or "maintenance window" in run.said[0]
            require(is_expected, 7, "a run fails although nothing has interfered")
        if run.code and "maintenance window" in run.said[0]:
            self.window_end = None
        self._try_again(BEFORE_TRYING_AGAIN, repairs=bool(run.code))

    def _try_again(self, seconds, repairs):
        world = self.world
        if self._lives:
            return
        if not self._commands or numbers(world.updating_to or world.version) > numbers(world.history.releases[-1]):
            self._is_over = True
            return
        if repairs:
            self._tries += 1
            require(self._tries <= STORMY_TRIES + CALM_TRIES, 7, "the same command keeps failing in a calm world")
            if self._tries >= STORMY_TRIES:
                self._events.clear()
                self.hook_troubles.clear()
            self.budget_is = "approved"
            if world.updating_to and world.updating_to not in world.ahead:
                # That update is someone else's, and so are its fixes.
                FIXABLE["budget"].fix(world)
            self._interference.clear_a_refused_request()
            for repair in self._repairs[:]:
                self._repair(repair)
        self._after(seconds, lambda: self._lives or self.start_run())


def _commands(history):
    """The pools that each is to resume."""
    paused = history.pools[1:] if history.control_plane_only else history.paused
    return {"": [()], "same": [paused], "later": [(), paused]}[history.resume]


def violation_in(history):
    try:
        Stage(history).play()
    except Violation as violation:
        return violation
    return None


def shortest(history, violation):
    """With the same violation."""
    return shrunk(history, lambda simpler: str(violation_in(simpler)) == str(violation))


def story_of(history):
    stage, ending = Stage(history), "No property is violated."
    try:
        stage.play()
    except Violation as violation:
        ending = str(violation)
    return "\n".join([repr(history), *(f"{seconds:8.1f}  {text}" for seconds, text in stage.story), ending])
