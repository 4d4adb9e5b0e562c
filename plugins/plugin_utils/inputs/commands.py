"""Variables that hold a command for the controller to run."""

import os
import shlex
import shutil
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..model import variables as parse
from ..model.variables import Variables

SHELL_SYNTAX = ("|", "||", "&&", "&", ";", ">", ">>", "<", "2>&1", "cd")


def read(variables: Variables, name: str, directory: Path) -> list[str]:
    """With the program's full path. Empty if the variable is unset."""
    if not (command := variables.get(name, _arguments, list[str](), secret=True)):
        return []
    program = os.path.expanduser(command[0])
    if not (found := shutil.which(str(directory / program) if "/" in program else program)):
        raise InputError(f"{name}: {program} is not an executable on the controller.")
    return [os.path.abspath(found), *command[1:]]


def _arguments(value: Any) -> list[str]:
    if isinstance(value, str) and not value.lstrip().startswith("["):
        try:
            value = shlex.split(value)
        except ValueError:
            raise ValueError("has a quote that is not closed") from None
    arguments = parse.sequence(value)
    for argument in arguments:
        # As a number, 3.10 would reach the installer as 3.1.
        if isinstance(argument, bool) or not isinstance(argument, str | int) or "\0" in str(argument):
            raise ValueError("has an argument that is not text. Put each in quotes")
        if argument in SHELL_SYNTAX:
            raise ValueError(f"has {argument}, but no shell runs it. Put such steps in a script, and name that")
    return [str(argument) for argument in arguments]
