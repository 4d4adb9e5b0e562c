"""Ansible's side of a task: its hosts, variables, connection and display."""

from __future__ import annotations

import os
from functools import cached_property
from typing import Any

from ansible.errors import AnsibleError
from ansible.utils.display import Display

from ..access.shell import HostShell, LocalShell, Shell
from ..base.errors import InputError
from ..base.objects import Json
from ..base.text import first_line, printable
from ..inputs import inventory
from ..model.playbooks import PLAYBOOKS
from ..model.variables import Variables
from .transport import Transport


class AnsibleTask:
    def __init__(self, action: Any, task_vars: Json) -> None:
        self._action, self.task_vars = action, task_vars
        self.result: Json = {}
        self.host = str(task_vars["inventory_hostname"])
        self.is_delegated = bool(action._task.delegate_to)
        self.acting_host = str(action._task.delegate_to or self.host)
        self.groups: inventory.Groups = dict(task_vars["groups"])
        self.check_mode, self.shows_diffs = bool(action._task.check_mode), bool(action._task.diff)
        self.playbook = PLAYBOOKS[str(task_vars.get("_remediation_playbook", ""))]

    @cached_property
    def variables(self) -> Variables:
        """Those of the host that the task acts on."""
        available = self.task_vars.get("ansible_delegated_vars", {}).get(self.acting_host, self.task_vars)
        templar = self._action._templar.copy_with_new_env(available_variables=available)

        def lookup(name: str) -> Any:
            try:
                return templar.template(available[name]) if name in available else None
            except AnsibleError as error:
                raise InputError(f"{name}: {first_line(str(error))}") from None

        return Variables(lookup)

    @cached_property
    def host_shell(self) -> Shell:
        return HostShell(Transport(self._action, self.acting_host).execute)

    @cached_property
    def cluster_shell(self) -> Shell:
        connection = self._action._connection
        # A user or a become in an inventory's `all` group is meant for its hosts, and not for the controller.
        is_controller = self.acting_host == "localhost" and not inventory.is_master("localhost", self.groups)
        is_plainly_local = connection.transport == "local" and (is_controller or not connection.become)
        if is_plainly_local or (is_controller and not self.groups.get("clusters")):
            return LocalShell(self.environment)
        return self.host_shell

    @cached_property
    def environment(self) -> dict[str, str]:
        """The controller's, with what the play's keyword `environment` adds."""
        added: dict[str, Any] = {}
        self._action._compute_environment_string(added)
        return {**os.environ, **{name: str(value) for name, value in added.items()}}

    @property
    def label(self) -> str:
        """What the task's lines begin with."""
        return self.acting_host

    def progress(self, message: str) -> None:
        # Into a pipe, Ansible's standard output is held back until the task ends.
        Display().display(printable(f"{self.label}: {message}"), stderr=True)
