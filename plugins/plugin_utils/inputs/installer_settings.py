"""The `remediation_installer_*` variables."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..model import variables as parse
from ..model.playbooks import UPGRADE
from ..model.variables import Variables
from . import commands

COMMAND = "remediation_installer_command"


@dataclass(frozen=True)
class InstallerSettings:
    command: list[str]
    directory: Path
    hold_priority: bool

    @classmethod
    def read(cls, variables: Variables) -> InstallerSettings:
        directory = variables.get("remediation_installer_directory", _directory, Path.cwd())
        if not (command := commands.read(variables, COMMAND, directory)):
            raise InputError(f"{UPGRADE.name} needs {COMMAND}: the installer's command, as a list of arguments.")
        api_timeout(variables)
        return cls(command, directory, variables.get("remediation_installer_hold_priority", parse.boolean, False))


def api_timeout(variables: Variables) -> int:
    return variables.get("remediation_installer_api_timeout", parse.seconds, 600)


def _directory(value: Any) -> Path:
    if not (path := Path(os.path.expanduser(parse.text(value))).absolute()).is_dir():
        raise ValueError("is not a directory on the controller")
    return path
