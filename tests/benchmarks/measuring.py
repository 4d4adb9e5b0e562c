"""Timing a command."""

import os
import statistics
import subprocess
import tempfile
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """Of the largest process."""

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def once(command):
    started = time.monotonic()
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(**command, stdout=subprocess.DEVNULL, stderr=errors)
        _, code, usage = os.wait4(child.pid, 0)
        errors.seek(0)
        assert code == 0, errors.read()
    return Cost(time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def in_turns(commands, runs):
    """The medians, by name. They take turns, so that a slow minute of the machine hits all alike."""
    rounds = [[once(command) for command in commands.values()] for _ in range(runs)]
    costs = (Cost(*map(statistics.median, zip(*own, strict=True))) for own in zip(*rounds, strict=True))
    return dict(zip(commands, costs, strict=True))
