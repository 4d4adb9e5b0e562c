"""Running the scripts in scripts/ on a node, and reading their facts."""

import base64
import shlex
from collections.abc import Iterable
from pathlib import Path

from ...base.errors import HostError
from ...base.text import first_line
from ..shell import Shell, assignments

Facts = list[tuple[str, str]]


def source(name: str) -> str:
    return (Path(__file__).parent / "scripts" / f"{name}.sh").read_text()


def run(shell: Shell, script: str, arguments: Iterable[str] = (), **given: object) -> Facts:
    done = shell.run(f"{source('common')}\n{assignments(**given)}set -- {shlex.join(arguments)}\n{script}")
    if done.code:
        reason = done.stderr.strip().rpartition("\n")[2]
        raise HostError(first_line(reason) or f"a script on the node exited with {done.code}")
    lines = (line.partition(" ") for line in done.stdout.splitlines())
    return [(key, base64.b64decode(value).decode(errors="replace")) for key, _, value in lines]


def values(facts: Facts, wanted: str) -> list[str]:
    return [value for key, value in facts if key == wanted and value]
