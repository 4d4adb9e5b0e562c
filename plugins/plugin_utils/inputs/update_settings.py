"""The variables with which `upgrade_control_plane` updates OpenShift 4."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..model import variables as parse
from ..model.course import CONTROL_PLANE_ONLY, RESUME_POOLS
from ..model.variables import Variables
from . import commands

BACKUP_COMMAND, BACKUP_TAKEN = "remediation_backup_command", "remediation_backup_taken"
TIMEOUT, BATCH = "remediation_upgrade_timeout", "remediation_batch"


@dataclass(frozen=True)
class UpdateSettings:
    backup_command: list[str]
    backup_taken: bool
    control_plane_only: bool
    resume_pools: list[str]
    timeout: int
    batch: int

    @classmethod
    def read(cls, variables: Variables) -> UpdateSettings:
        return cls(
            commands.read(variables, BACKUP_COMMAND, Path.cwd()),
            variables.get(BACKUP_TAKEN, parse.boolean, False),
            variables.get(CONTROL_PLANE_ONLY, parse.boolean, False),
            list(dict.fromkeys(variables.get(RESUME_POOLS, parse.words, list[str]()))),
            variables.get(TIMEOUT, parse.seconds, 14400),
            variables.get(BATCH, _batch, 1),
        )

    def require_backup(self) -> None:
        if not (self.backup_command or self.backup_taken):
            raise InputError(
                f"An update cannot be rolled back without an etcd backup. Set {BACKUP_COMMAND} to a command that "
                f"takes one. If you have just taken one yourself, add -e {BACKUP_TAKEN}=true."
            )


def _batch(value: Any) -> int:
    if not str(value).strip().isdecimal() or not parse.number(value):
        raise ValueError("is not a number of clusters, 1 or more")
    return int(value)
