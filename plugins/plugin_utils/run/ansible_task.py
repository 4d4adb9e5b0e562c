"""Ansible's side of a task: its hosts, variables, connection and display."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cached_property
from typing import Any, cast

from ansible.errors import AnsibleError
from ansible.utils.display import Display

from ..access.shell import HostShell, LocalShell, Shell
from ..base.errors import InputError
from ..base.objects import Json
from ..base.text import first_line, printable
from ..inputs import inventory
from ..model.approvals import APPROVE, APPROVE_ALSO
from ..model.playbooks import PLAYBOOKS
from ..model.variables import Variables, words
from ..model.vaulted import hidden
from .ansible_internals import Internals, decrypted, file_of, secrets_in
from .transport import Transport

SHOWN_ANYWAY = {f"remediation_{name}" for name in ("target_version", "cluster_version", "route", "only", "skip")}
"""A report has the releases and the rules in its own fields, and a message without them would be of no use."""


class AnsibleTask:
    def __init__(self, action: Any, task_vars: Json) -> None:
        self._ansible, self.task_vars = Internals(action), task_vars
        self.result: Json = {}
        self.host = str(task_vars["inventory_hostname"])
        self.is_delegated = bool(self._ansible.delegate_to)
        self.acting_host = self._ansible.delegate_to or self.host
        self.groups: inventory.Groups = dict(task_vars["groups"])
        self.check_mode, self.shows_diffs = self._ansible.check_mode, self._ansible.shows_diffs
        self.playbook = PLAYBOOKS[str(task_vars.get("_remediation_playbook", ""))]

    @property
    def available(self) -> Json:
        """The variables of the host that the task acts on, as they were written."""
        return cast(Json, self.task_vars.get("ansible_delegated_vars", {}).get(self.acting_host, self.task_vars))

    @cached_property
    def variables(self) -> Variables:
        available = self.available
        templar = self._ansible.templar(available)

        def lookup(name: str) -> Any:
            try:
                return decrypted(templar.template(available[name])) if name in available else None
            except AnsibleError as error:
                raise InputError(f"{name}: {first_line(str(error))}") from None

        return Variables(lookup, lambda name: bool(self._secrets_of(name)))

    def _secrets_of(self, name: str, depth: int = 3) -> list[str]:
        """Also those of the variables that its template names."""
        value = self.available.get(name)
        try:
            own = list(secrets_in(value))
        except AnsibleError:
            return []  # With no password nothing is decrypted.
        named = re.findall(r"\w+", value) if depth and isinstance(value, str) and "{{" in value else []
        return [*own, *(secret for other in named for secret in self._secrets_of(other, depth - 1))]

    @cached_property
    def vaulted_values(self) -> dict[str, str]:
        """Each with the name of its variable. Approvals count one by one, also where they are given as one text."""
        names = {}
        for name in [name for name in self.available if name.startswith("remediation_") and name not in SHOWN_ANYWAY]:
            for secret in (secrets := self._secrets_of(name)):
                names[secret] = name
            if secrets and name in (APPROVE, APPROVE_ALSO):
                with suppress(InputError):
                    names |= dict.fromkeys(self.variables.get(name, words, list[str]()), name)
        return names

    def hidden(self, text: str) -> str:
        """With no value from a vault in it."""
        return hidden(text, self.vaulted_values)

    def file_of(self, name: str) -> str:
        """The file that sets a list."""
        return file_of(self.available.get(name))

    @property
    def parsed_sources(self) -> list[str]:
        """Ansible only warns of an inventory that it cannot read, and keeps the hosts that came before the fault."""
        return self._ansible.parsed_sources

    @property
    def inherited_tags(self) -> set[str]:
        """Those that a user has put on the import of the playbook."""
        return self._ansible.play_tags

    @property
    def waits_for_other_hosts(self) -> bool:
        """Whether its play begins no task until every host of the batch has finished the one before."""
        is_linear = self._ansible.strategy not in ("free", "host_pinned")
        return is_linear and len(self.task_vars["ansible_play_batch"]) > 1

    def forget_remote_directory(self) -> None:
        self._ansible.forget_remote_directory()

    @cached_property
    def host_shell(self) -> Shell:
        return self.new_host_shell()

    def new_host_shell(self) -> Shell:
        return HostShell(Transport(self._ansible, self.acting_host).execute)

    @property
    def can_keep_a_session(self) -> bool:
        """Whether a copy of this process can use the connection, as it can where each command is a program."""
        return self._ansible.is_local or self._ansible.is_openssh

    @cached_property
    def cluster_shell(self) -> Shell:
        # A user or a become in an inventory's `all` group is meant for its hosts, and not for the controller.
        is_controller = self.acting_host == "localhost" and not inventory.is_master("localhost", self.groups)
        is_plainly_local = self._ansible.is_local and (is_controller or not self._ansible.becomes)
        if is_plainly_local or (is_controller and not self.groups.get("clusters")):
            return LocalShell(self.environment)
        return self.host_shell

    @cached_property
    def environment(self) -> dict[str, str]:
        """The controller's, with what the play's keyword `environment` adds."""
        return {**os.environ, **self._ansible.environment}

    @property
    def label(self) -> str:
        """What the task's lines begin with."""
        return self.acting_host

    def progress(self, message: str) -> None:
        # Into a pipe, Ansible's standard output is held back until the task ends.
        Display().display(printable(self.hidden(f"{self.label}: {message}")), stderr=True)
