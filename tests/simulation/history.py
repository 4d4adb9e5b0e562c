"""A history is a cluster, a command and what goes wrong. Its repr is the Python that makes it again."""

import random
from dataclasses import MISSING, dataclass, fields, replace
from typing import NamedTuple

ROUTES = {
    "patch": ("4.20.8", "4.20.9"),
    "minor": ("4.20.8", "4.21.4"),
    "two minors": ("4.20.8", "4.21.4", "4.22.1"),
    "patch and minor": ("4.20.8", "4.20.9", "4.21.4"),
    "from 4.14": ("4.14.50", "4.15.50", "4.16.40"),
}
EDGES = [
    *(("4.20.8", "4.20.9"), ("4.20.8", "4.21.4"), ("4.20.9", "4.21.4"), ("4.21.4", "4.22.1")),
    *(("4.14.50", "4.14.51"), ("4.14.50", "4.15.50"), ("4.14.51", "4.15.50"), ("4.15.50", "4.16.40")),
]
FAULTS = ("budget", "health check", "gate", "later gate", "overrides", "runc", "operator setting")
CUES = (
    *("start", "channel", "workaround", "pause", "back_up", "backed up", "request", "request", "wait", "resume"),
    *("undo", "tidy", "finish", "stop", "refusal", "hop", "hop", "turn", "turn", "completed", "hook"),
)
DELAYS = (0, 0.3, 0.7, 1.5, 4, 8, 20, 45, 100, 300)
DURATIONS = (0, 0, 3, 20, 200, 1000)


class Event(NamedTuple):
    kind: str
    """A method of `Interference`."""
    subject: str = ""
    cue: str = "start"
    """A step that a run is about to take, or something that the cluster does."""
    count: int = 1
    """Which occurrence of the cue."""
    delay: float = 0
    lasts: float = 0
    """0 means until the administrator sees to it."""

    def __repr__(self):
        own = (f"{name}={value!r}" for name, value in self._asdict().items() if value != _DEFAULTS.get(name, value))
        return f"Event({', '.join([repr(self.kind), *own])})"


_DEFAULTS = Event._field_defaults


@dataclass(frozen=True, repr=False)
class History:
    route: str = "patch"
    control_plane_only: bool = False
    resume: str = ""
    """The paused pools are resumed by the "same" command, or by a "later" one."""
    workers: int = 1
    max_unavailable: int = 1
    has_canary: bool = False
    paused: tuple = ()
    """By the administrator, beforehand."""
    faults: tuple = ()
    database_on: str = "worker"
    budget_is: str = "approved"
    """Or "unapproved", or "waived"."""
    from_git: tuple = ()
    """Which of "channel", "request" and "pause" Git sets."""
    has_backup_command: bool = True
    has_hooks: bool = False
    soak: int = 0
    window: int = 0
    """The seconds of the first maintenance window. Each later one is longer."""
    estimate: int = 0
    """The minutes that a hop or a pool is expected to take. It takes at least three."""
    fetch: int = 20
    handover: int = 2
    poll: int = 5
    operator: int = 0
    render: int = 5
    """These five are in seconds. `Delays` has all but the time between a wait's polls."""
    events: tuple = ()

    def __repr__(self):
        return f"History({', '.join(f'{name}={getattr(self, name)!r}' for name, _ in self._unusual())})"

    def _unusual(self):
        return [(f.name, f.default) for f in fields(self) if f.default not in (MISSING, getattr(self, f.name))]

    @property
    def releases(self):
        return ROUTES[self.route]

    @property
    def pools(self):
        return ("master", "canary", "worker") if self.has_canary else ("master", "worker")

    @property
    def nodes(self):
        return [f"{pool}-{n}" for pool in self.pools for n in range(1, 1 + (self.workers if pool == "worker" else 1))]

    def simpler(self):
        for name, default in reversed(self._unusual()):
            value = getattr(self, name)
            if isinstance(value, tuple):
                yield from (replace(self, **{name: value[:at] + value[at + 1 :]}) for at in range(len(value)))
            elif name != "has_canary" or "canary" not in repr(replace(self, has_canary=False)):
                yield replace(self, **{name: default})
        if len(self.releases) > 2:
            yield replace(self, route="minor")
        for at, event in enumerate(self.events):
            for name in ("lasts", "delay", "count"):
                if (plain := event._replace(**{name: _DEFAULTS[name]})) != event:
                    yield replace(self, events=(*self.events[:at], plain, *self.events[at + 1 :]))


def shrunk(history, still_fails):
    """One in which nothing more can be left out."""
    while simpler := next(filter(still_fails, history.simpler()), None):
        history = simpler
    return history


def drawn(seed):
    dice = random.Random(seed)
    has_canary, is_held = dice.random() < 0.25, dice.random() < 0.45
    paused = ("canary" if has_canary else "worker",) if dice.random() < 0.12 else ()
    history = History(
        route=dice.choice(list(ROUTES)),
        control_plane_only=is_held,
        resume=dice.choice(("", "same", "later")) if is_held or paused else "",
        workers=dice.choice((1, 2)),
        max_unavailable=dice.choice((1, 1, 2)),
        has_canary=has_canary,
        paused=paused,
        faults=tuple(fault for fault in FAULTS if dice.random() < (0.7 if fault == "budget" else 0.25)),
        database_on=dice.choice(("worker", "worker", "master", "canary" if has_canary else "worker")),
        budget_is=dice.choice(("approved",) * 10 + ("unapproved", "waived")),
        has_backup_command=dice.random() < 0.8,
        has_hooks=dice.random() < 0.3,
        soak=dice.choice((0, 0, 0, 200)),
        window=dice.randrange(20, 1200) if dice.random() < 0.25 else 0,
        estimate=dice.choice((0, 0, 4)),
        fetch=dice.choice((2, 20, 100)),
        handover=dice.choice((0, 2)),
        poll=dice.choice((5, 15, 40)),
        render=dice.choice((5, 20)),
        operator=dice.choice((0, 0, 60)),
    )
    events = [_event(dice, history) for _ in range(dice.choice((1, 2, 3, 3, 4, 5, 7)))]
    # The worst comes of two things at once, so some events follow hard on another's cue.
    for at in range(1, len(events)):
        if dice.random() < 0.35:
            events[at] = events[at]._replace(cue=events[at - 1].cue, count=events[at - 1].count)
    from_git = tuple(field for field in ("channel", "request", "pause") if dice.random() < 0.1)
    return replace(history, events=tuple(events), from_git=from_git)


def _event(dice, history):
    subjects = {
        "pause": history.pools,
        "unpause": history.pools[1:],
        "cordon": history.nodes,
        "fail_node": history.nodes,
        "request": ("next", "next", "after next", "aside"),
        "clear_request": (),
        "plant": ("budget", "budget", "health check", "gate", "overrides", "operator setting"),
        "edit_machine_config": ("worker", "master"),
        "change_channel": (),
        "fail_operator": (),
        "roll_out": (),
        "second_run": (),
        "kill": (),
        "freeze": (),
        "lose_reply": (),
        "lose_write": (),
        "fail_backup": (),
        "fail_download": ("once", "thrice", "thrice", "unverified"),
        "fail_etcd_backup": (),
        "break_workload": (),
        **({"fail_hook": (), "slow_hook": ()} if history.has_hooks else {}),
        "delay_status": ("pools", "render", "versions"),
    }
    kind = dice.choice(
        [
            *subjects,
            "kill",
            "kill",
            "unpause",
            "unpause",
            "request",
            "clear_request",
            "plant",
            "fail_download",
            "fail_download",
        ]
    )
    subject = dice.choice(subjects[kind] or [""])
    if kind in ("fail_download", "fail_etcd_backup"):
        return Event(kind, subject, dice.choice(("start", "completed")), lasts=dice.choice(DURATIONS))
    count = dice.choice((1, 1, 1, 1, 2, 2, 3))
    return Event(kind, subject, dice.choice(CUES), count, dice.choice(DELAYS), dice.choice(DURATIONS))
