"""Running a shell script on the controller, or on a host that may have no Python."""

import os
import re
import secrets
import shlex
import subprocess
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from ..base.errors import HostError
from ..base.text import last_line

TIMED_OUT = 124


@dataclass(frozen=True)
class Completed:
    code: int
    stdout: str
    stderr: str


class Shell(Protocol):
    def run(self, script: str) -> Completed: ...


class LocalShell:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = {**os.environ, **environment}

    def run(self, script: str) -> Completed:
        done = subprocess.run(
            ["/bin/sh"], input=_enclosed(script).encode(), env=self.environment, capture_output=True, check=False
        )
        return Completed(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))


class HostShell:
    """Scripts travel on standard input, out of process listings. A marker sets their output apart from banners."""

    def __init__(self, execute: Callable[[bytes], Completed]) -> None:
        self._execute = execute
        self._one_at_a_time = threading.Lock()

    def run(self, script: str) -> Completed:
        marker = secrets.token_hex(16)
        framed = (
            f"script() {_enclosed(script)}\n"
            f"echo {marker}\n"
            "{ errors=$(script 2>&1 >&3 3>&-); } 3>&1\n"
            f"printf '{marker} %s %s{marker}' $? \"$errors\"\n"
        )
        with self._one_at_a_time:
            done = self._execute(framed.encode())
        match = re.search(rf"{marker}\r?\n(.*){marker} (\d+) (.*){marker}", done.stdout, re.S)
        if not match:
            reason = last_line(done.stderr) or f"exit status {done.code}"
            raise HostError(f"The host's shell did not finish the command: {reason}")
        return Completed(int(match[2]), match[1], match[3])


def _enclosed(script: str) -> str:
    # A shell parses the whole group first, so a script that was cut short in transit does not run at all.
    return f"(\n{script}\n) </dev/null"


def assignments(**values: object) -> str:
    return "".join(f"{name}={shlex.quote(str(value))}\n" for name, value in values.items())
