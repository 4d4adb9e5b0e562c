"""What the planner answers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from ..base.objects import Json
from ..base.text import listing
from .state import Aim, Fault, NoteKind, State

Action = Literal[
    "assess",
    "hook",
    "channel",
    "workaround",
    "pause",
    "back_up",
    "request",
    "wait",
    "resume",
    "undo",
    "tidy",
    "stop",
    "finish",
]
STARTS: tuple[Action, ...] = ("channel", "workaround", "pause", "back_up", "request", "resume")
"""The actions that take an update forward."""
ROUNDS = 3
"""One fix can uncover another fault, but a fault that keeps coming back must end the run."""


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    subject: str
    description: str
    facts: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    action: Action
    why: str
    key: str = ""
    """The same for as long as the answer is, whatever its words. A run counts its tries and its waiting by it."""
    subject: str = ""
    """The channel, rule, pool, release or event."""
    objects: tuple[str, ...] = ()
    """What a workaround fixes, the pools to pause, the records to undo, a hook's subject, or what is left to Git."""
    image: str = ""
    aim: Aim | None = None
    """What the rules judge: for this step, or for a stall during this wait."""
    notes: tuple[Note, ...] = ()
    """To put on record first."""
    forgets: tuple[str, ...] = ()
    """The records to drop next, with nothing undone."""
    keeps: tuple[str, ...] = ()
    """The records of temporary changes that are to stay for good."""
    seconds: float = 0
    """The longest that a wait may still take."""
    follows: bool = False
    """The wait is for the control plane or for nodes, so it reports their progress and looks for stalls."""
    may_fail: bool = False
    """The run goes on if it does."""
    is_last: bool = False
    command: list[str] = field(default_factory=list)
    """For the user to run. The words of a stop lead up to it, and the run aims it at the cluster."""

    def noting(self, *notes: Note | None) -> Step:
        return replace(self, notes=(*filter(None, notes), *self.notes))


def assess(aim: Aim) -> Step:
    return Step("assess", "Assess the cluster as it is now.", "assess", aim=aim)


def stop(why: str, key: str = "stop") -> Step:
    return Step("stop", why, key)


def wait(state: State, key: str, why: str, limit: float, aim: Aim | None = None) -> Step | None:
    """None once the run has waited that long."""
    left = limit - state.effort.waited.get(key, 0)
    return Step("wait", why, key, aim=aim, seconds=left) if left > 0 else None


def named(faults: Iterable[Fault]) -> str:
    return listing(dict.fromkeys(fault.text.rstrip(".") for fault in faults), 3) + "."
