"""Timing a command, and a row of the table."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from lab import playbooks


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """Of the largest process."""


class Row(NamedTuple):
    name: str
    figure: float | None
    """None if it was not measured."""
    target: float
    basis: str
    is_floor: bool = False
    """More is better."""
    unit: str = ""
    noise: float = 1.5
    """By this factor a figure may miss its target on a busy machine."""

    @property
    def is_clearly_past(self):
        if self.figure is None:
            return False
        return (self.target / self.figure if self.is_floor else self.figure / self.target) > self.noise

    def __str__(self):
        figure = "Skipped" if self.figure is None else f"{self.figure:.{0 if self.unit else 1}f}{self.unit}"
        target = f"At {'least' if self.is_floor else 'most'} {self.target:g}{self.unit}"
        return f"| {self.name} | {figure} | {target} | {self.basis} |"


def ratio(name, seconds, against, target, **keywords):
    return Row(name, seconds / against, target, f"{seconds:.2f} s and {against:.2f} s", **keywords)


def once(command):
    started = time.monotonic()
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(**command, stdout=subprocess.DEVNULL, stderr=errors)
        _, code, usage = os.wait4(child.pid, 0)
        errors.seek(0)
        assert code == 0, errors.read()
    return Cost(time.monotonic() - started, usage.ru_maxrss / 1024)


def in_turns(runs, *commands):
    """The median cost of each. They take turns, so that a slow minute of the machine hits all alike."""
    rounds = [list(map(once, commands)) for _ in range(runs)]
    return [Cost(*map(statistics.median, zip(*own, strict=True))) for own in zip(*rounds, strict=True)]


def empty_playbook(directory):
    (directory / "empty.yml").write_text('[{"hosts": "localhost", "gather_facts": false, "tasks": [{"debug": {}}]}]')
    return playbooks.command("empty.yml", directory)


def assess(directory, *options, **keywords):
    own = Path(tempfile.mkdtemp(dir=directory))
    return playbooks.command("assess", own, *options, remediation_fail_on_blockers="false", **keywords)
