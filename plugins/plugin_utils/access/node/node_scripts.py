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


def whole(script: str, arguments: Iterable[str] = (), **given: object) -> str:
    return f"{source('common')}\n{assignments(**given)}set -- {shlex.join(arguments)}\n{script}"


def run(shell: Shell, script: str, arguments: Iterable[str] = (), **given: object) -> Facts:
    done = shell.run(whole(script, arguments, **given))
    if done.code:
        reason = done.stderr.strip().rpartition("\n")[2]
        raise HostError(first_line(reason) or f"a script on the node exited with {done.code}")
    return facts_in(done.stdout)


def facts_in(output: str) -> Facts:
    """Raises ValueError for what no script has printed."""
    lines = (line.partition(" ") for line in output.splitlines())
    return [(key, base64.b64decode(value).decode(errors="replace")) for key, _, value in lines]


def values(facts: Facts, wanted: str) -> list[str]:
    return [value for key, value in facts if key == wanted and value]
