"""The variables that a printed command has to repeat, because they came from the user's own playbook."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ansible import context
from ansible.parsing.dataloader import DataLoader
from ansible.utils.vars import load_extra_vars

from ..base.codec import decode
from ..base.errors import InputError
from ..base.objects import Json
from ..base.redaction import without_secrets
from ..checks.catalogue import RULES
from ..inputs.settings import INSTALLERS_PATH
from ..inputs.table import NODE_PREFIX
from ..inputs.variable_names import INPUTS
from ..model.plans import PLAN
from ..report.next_command import OPTIONS, OWN_VARIABLE
from .task import Task

FILE = "carried.json"
OF_THE_CLUSTER = {*INPUTS, *OPTIONS, INSTALLERS_PATH}


@dataclass(frozen=True)
class Carried:
    defined: list[str] = field(default_factory=list)
    """The collection's variables that are set, by any source."""
    has_plan: bool = False
    variables: Json = field(default_factory=dict)
    is_partial: bool = False
    """A value was left out, because it may be secret."""


def note(task: Task) -> None:
    """While the task has the variables of the cluster's own host."""
    values: Json = {}
    for name in sorted(name for name in task.available if name in OF_THE_CLUSTER or _is_for_every_node(task, name)):
        with suppress(InputError):  # Whatever needs the variable reports that.
            if OWN_VARIABLE.fullmatch(name) and (value := task.variables.get(name, _plain, None)) is not None:
                values[name] = value
    # Ansible has read them already, and answers from its cache.
    given = load_extra_vars(DataLoader())  # type: ignore[no-untyped-call]
    wanted = {} if _is_direct(task) else {name: value for name, value in values.items() if name not in given}
    shown = {name: value for name, value in wanted.items() if not _may_be_secret(task, name, value)}
    carried = Carried(sorted(INPUTS.intersection(task.available)), PLAN in values, shown, shown != wanted)
    (task.journal.directory / FILE).write_text(json.dumps(vars(carried)))


def of(journal_directory: Path) -> Carried:
    file = journal_directory / FILE
    return decode(Carried, json.loads(file.read_text())) if file.exists() else Carried()


def _plain(value: Any) -> Any:
    """A waiver's expiry can be a date."""
    return json.loads(json.dumps(value, default=str))


def _is_direct(task: Task) -> bool:
    endings = (f"remediation.{task.playbook.name}", f"playbooks/{task.playbook.name}.yml")
    return all(str(given).endswith(endings) for given in context.CLIARGS.get("args") or ())


def _is_for_every_node(task: Task, name: str) -> bool:
    """One from the inventory can differ from node to node, and the next run finds it there."""
    is_a_setting = name.startswith(f"{NODE_PREFIX}_") and not name.startswith(tuple(RULES))
    return is_a_setting and name not in task.task_vars["hostvars"][task.acting_host]


def _may_be_secret(task: Task, name: str, value: Any) -> bool:
    text = json.dumps(value)
    return task.variables.is_secret(name) or ("://" in text and without_secrets(text) != text)
