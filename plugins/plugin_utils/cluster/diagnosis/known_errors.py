"""The errors whose causes and cures are known. They are data, in the files of errors/.

Files and entries are tried in order, so an exact entry goes before a general one. A cause that takes a read to find is
a function in `CLUES` of clues.py.
"""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from string import Template
from typing import Literal

from ...base import yaml_parser
from ...base.codec import decode
from ...base.excerpts import ERROR
from ...model.findings import Command
from .. import node_commands
from .inquiry import Inquiry
from .trace import Scene, Trace

TABLES = Path(__file__).parent / "errors"
NAME = "[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?"
EACH_WORD = re.compile(r"\$(\w+)\.\.\.")
NO_CURE = (
    "No cure is known for this. Search Red Hat's knowledge base for the message above, and if that finds "
    "nothing, open a support case."
)
MUST_GATHER = Command.oc("To collect the data for a support case, run", "adm must-gather")
Values = dict[str, str]


@dataclass(frozen=True)
class Step:
    """One command of a cure. It has one of `oc`, `look`, `change` and `drain_and_reboot`."""

    to: str = ""
    """Its purpose, such as `To remove the packages`."""
    oc: str = ""
    look: str = ""
    """Run on the node, where it changes nothing."""
    change: str = ""
    """Run on the node. It goes with the next three, as in `NodeCommand`."""
    reboot: node_commands.Reboot = "no"
    undo: str = ""
    without_undo: str = node_commands.NodeCommand.without_undo
    drain_and_reboot: bool = False

    def commands(self, inquiry: Inquiry, values: Values) -> list[Command]:
        purpose = _text(self.to, values)
        if self.oc:
            return [Command(f"{purpose}, run", ["oc", *_arguments(self.oc, values)])]
        if self.look:
            return [node_commands.look(purpose, values["node"], *_arguments(self.look, values))]
        if self.drain_and_reboot:
            return node_commands.reboot(node) if (node := inquiry.node(values["node"])) else []
        arguments, undo = _arguments(self.change, values), _arguments(self.undo, values)
        return node_commands.NodeCommand(purpose, arguments, self.reboot, undo, self.without_undo).on(values["node"])


@dataclass(frozen=True, kw_only=True)
class KnownError:
    """In its texts, `$name` is a group of `match` or `also`, one of `Scene.values`, or `$now`."""

    match: str
    """A regular expression for one line. Case and line breaks are ignored, and `<name>` stands for an object's name."""
    also: str = ""
    """It must match too, anywhere in the same link of the chain."""
    unless: str = ""
    about: Literal["any", "pod", "node", "platform"] = "any"
    """Whose message it has to be. `platform` is an operator, or a pod in a namespace that no tenant can write to."""
    example: str
    """A message that a test must trace to this entry."""
    evidence: str = ""
    cause: str = ""
    root: str = ""
    """The object at fault, such as `Secret openshift-config/pull-secret`. By default the chain's end stays."""
    cure: str
    steps: list[Step] = field(default_factory=list)
    """One that needs a value which is not known is left out."""
    rules: list[str] = field(default_factory=list)
    """The findings that foresee it, and have the better cure if they exist. As `Trace.cured_by`."""
    is_vague: bool = False
    """Many faults give this message, so any other clue comes first. Of these entries, only the first match counts."""

    def trace(self, inquiry: Inquiry, scene: Scene) -> Trace | None:
        if self.about not in scene.speakers or not (found := _last(self.match, scene.text)):
            return None
        if not (also := _last(self.also or self.match, scene.text)) or (self.unless and _last(self.unless, scene.text)):
            return None
        groups = also[1].groupdict() | {name: value for name, value in found[1].groupdict().items() if value}
        values = (
            scene.values | {"now": inquiry.snapshot.time} | {name: value for name, value in groups.items() if value}
        )
        try:
            evidence, cause, cure, root = (_text(t, values) for t in (self.evidence, self.cause, self.cure, self.root))
        except KeyError:
            return None
        rules = tuple(Template(entry).safe_substitute(values) for entry in self.rules)
        commands = [command for step in self.steps for command in _if_complete(step, inquiry, values)]
        lines = [evidence] * bool(evidence)
        return Trace(lines, cause, cure, root, rules, commands=commands, decisive=found[0], is_vague=self.is_vague)


@cache
def table(files: str = "*.yml") -> tuple[KnownError, ...]:
    """Read only once there is a fault to explain."""
    documents = (yaml_parser.load(file.read_text("utf-8"), allows_aliases=True) for file in sorted(TABLES.glob(files)))
    return tuple(error for document in documents for error in decode(list[KnownError], document))


def certain(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    yield from filter(None, (error.trace(inquiry, scene) for error in table() if not error.is_vague))


def vague(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    yield from islice(filter(None, (error.trace(inquiry, scene) for error in table() if error.is_vague)), 1)


def concluded(trace: Trace) -> Trace:
    """The end of every diagnosis. One without a cure says so, and its evidence ends with the decisive message."""
    if trace.has_cure:
        return trace
    decisive = trace.decisive or last_error(trace.evidence)
    evidence = [*(line for line in trace.evidence if line != decisive), *[decisive] * bool(decisive)]
    cure = Trace(remedy=NO_CURE, commands=[MUST_GATHER])
    return replace(trace, evidence=evidence, decisive=decisive).with_cure_from(cure)


def last_error(evidence: list[str]) -> str:
    """Where no line is known to be the decisive one."""
    return "".join(([line for line in evidence if ERROR.search(line)] or evidence)[-1:])


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"(?<!\?P)<name>", NAME, pattern.replace("\n", "")), re.IGNORECASE)


@lru_cache(16384)
def _last(pattern: str, text: str) -> tuple[str, re.Match[str]] | None:
    """The line as it is shown, and the match. Messages quote each other, so quotes may be escaped."""
    searched = ((line, _compiled(pattern).search(line.replace("\\", ""))) for line in reversed(text.split("\n")))
    return next(((line, found) for line, found in searched if found), None)


def _text(template: str, values: Values) -> str:
    return Template(template).substitute(values)


def _arguments(template: str, values: Values) -> list[str]:
    """The template is split before it is filled in, so a value stays one argument. `$name...` is one for each word."""
    plain = {name: value for name, value in values.items() if not re.search(r"(?:^|[\s,])-", value)}
    arguments: list[str] = []
    for word in shlex.split(template):
        each = EACH_WORD.fullmatch(word)
        arguments += re.findall(r"[^\s,]+", plain[each[1]]) if each else [_text(word, plain)]
    return arguments


def _if_complete(step: Step, inquiry: Inquiry, values: Values) -> list[Command]:
    try:
        return step.commands(inquiry, values)
    except KeyError:
        return []
