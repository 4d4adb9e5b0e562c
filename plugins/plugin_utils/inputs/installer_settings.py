"""The `remediation_installer_*` variables."""

from __future__ import annotations

import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..model import variables as parse
from ..model.playbooks import UPGRADE
from ..model.variables import Variables

COMMAND = "remediation_installer_command"
SHELL_SYNTAX = ("|", "||", "&&", "&", ";", ">", ">>", "<", "2>&1", "cd")


@dataclass(frozen=True)
class InstallerSettings:
    command: list[str]
    directory: Path
    hold_priority: bool

    @classmethod
    def read(cls, variables: Variables) -> InstallerSettings:
        command: list[str] = variables.get(COMMAND, _arguments, [], secret=True)
        if not command:
            raise InputError(f"{UPGRADE.name} needs {COMMAND}: the installer's command, as a list of arguments.")
        directory = variables.get("remediation_installer_directory", _directory, Path.cwd())
        program = os.path.expanduser(command[0])
        if not (found := shutil.which(str(directory / program) if "/" in program else program)):
            raise InputError(f"{COMMAND}: {program} is not an executable on the controller.")
        api_timeout(variables)
        return cls(
            [os.path.abspath(found), *command[1:]],
            directory,
            variables.get("remediation_installer_hold_priority", parse.boolean, False),
        )


def api_timeout(variables: Variables) -> int:
    return variables.get("remediation_installer_api_timeout", parse.seconds, 600)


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
            raise ValueError(f"has {argument}, but no shell runs it. See remediation_installer_directory")
    return [str(argument) for argument in arguments]


def _directory(value: Any) -> Path:
    if not (path := Path(os.path.expanduser(parse.text(value))).absolute()).is_dir():
        raise ValueError("is not a directory on the controller")
    return path
