"""The base of every action plugin: Ansible's side of variables, connections and results."""

import gc
import time
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from ansible import constants
from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..access.api import Api
from ..access.live.client import Client
from ..access.live.commands import CommandApi
from ..access.live.proxy import ProxyApi
from ..access.offline.gather_api import GatherApi
from ..access.shell import HostShell, LocalShell, Shell
from ..base.errors import InputError, PlanError, RemediationError
from ..base.objects import Json
from ..base.text import first_line, now, printable
from ..inputs import inventory
from ..journal.journal import Journal, Workspace
from ..journal.session import Session
from ..model.records import RECORDS, Record
from ..model.snapshot import Entry, Snapshot
from ..model.variables import Variables
from ..read import reader
from ..report import document, location
from ..rules import RULES
from ..write.writer import Writer
from .lifetime import end_with_the_run
from .transport import Transport

QUIET_SECONDS = 10


def _expected(record: Record) -> Json:
    return {"kind": "record", "item": record.to_config_map(), "is_there": True}


class RemediationAction(ActionBase):
    argument_spec: ClassVar[Json] = {}
    _supports_check_mode = True
    _writer: Writer | None = None

    @abstractmethod
    def perform(self, args: Json, result: Json) -> None:
        """Fill in the result as the work proceeds, so that a failure still reports what was done."""

    def run(self, tmp: Any = None, task_vars: Json | None = None) -> Json:
        result: Json = {**super().run(tmp, task_vars), "changed": False}
        self.task_vars = task_vars or {}
        end_with_the_run()
        # This is a fork of Ansible. Collecting its objects would copy every page that they are on.
        gc.freeze()
        _, args = self.validate_argument_spec(self.argument_spec)  # type: ignore[no-untyped-call]
        try:
            with ExitStack() as self._cleanup:
                try:
                    self.perform(args, result)
                finally:
                    if self._writer:
                        self._writer.rest()
                        self.save_provisional_report()
        except RemediationError as error:
            message = printable(str(error))
            if journal := self.workspace.journal_of(self.host):
                journal.fail(message, isinstance(error, PlanError))
            result.update(failed=True, msg=message)
        return result

    @property
    def host(self) -> str:
        return str(self.task_vars["inventory_hostname"])

    @property
    def acting_host(self) -> str:
        return str(self._task.delegate_to or self.host)

    @property
    def groups(self) -> inventory.Groups:
        return dict(self.task_vars["groups"])

    @property
    def check_mode(self) -> bool:
        return bool(self._task.check_mode)

    @property
    def playbook(self) -> str:
        """Which of the collection's playbooks this is. Empty for a role that is used alone."""
        return str(self.task_vars.get("_remediation_playbook", ""))

    @cached_property
    def variables(self) -> Variables:
        """Those of the host that the task acts on."""
        available = self.task_vars.get("ansible_delegated_vars", {}).get(self.acting_host, self.task_vars)
        templar = self._templar.copy_with_new_env(available_variables=available)

        def lookup(name: str) -> Any:
            try:
                return templar.template(available[name]) if name in available else None
            except AnsibleError as error:
                raise InputError(f"{name}: {first_line(str(error))}") from None

        return Variables(lookup)

    @property
    def workspace(self) -> Workspace:
        # Ansible makes this directory for the run, for its user alone, and removes it afterwards.
        return Workspace(Path(constants.DEFAULT_LOCAL_TMP) / "ocp_upgrade.remediation")  # type: ignore[attr-defined]

    @cached_property
    def journal(self) -> Journal:
        if journal := self.workspace.journal_of(self.host):
            return journal
        raise RemediationError("No cluster is connected. Run ocp_upgrade.remediation.connect first.")

    @cached_property
    def session(self) -> Session:
        if opened := next((event["session"] for event in self.journal.current("opened")), None):
            return Session.from_json(opened)
        raise RemediationError("No cluster is connected: ocp_upgrade.remediation.connect failed.")

    @cached_property
    def host_shell(self) -> Shell:
        return HostShell(Transport(self, self.acting_host).execute)

    @cached_property
    def cluster_shell(self) -> Shell:
        is_local = self._connection.transport == "local"
        # A user or a become in an inventory's `all` group is meant for its hosts, and not for the controller.
        is_controller = self.acting_host == "localhost" and not inventory.is_master("localhost", self.groups)
        if (is_local and (is_controller or not self._connection.become)) or (
            is_controller and not self.groups.get("clusters")
        ):
            environment: dict[str, Any] = {}
            self._compute_environment_string(environment)  # type: ignore[no-untyped-call]
            return LocalShell({name: str(value) for name, value in environment.items()})
        return self.host_shell

    @cached_property
    def client(self) -> Client:
        if self.session.host != self.acting_host:
            raise RemediationError(f"This task must run on, or be delegated to, {self.session.host}.")
        client = Client(self.cluster_shell, self.session.access)
        client.has_new_login()
        return client

    @cached_property
    def api(self) -> Api:
        return GatherApi(Path(self.session.gather)) if self.session.gather else self.live_api()

    def live_api(self) -> Api:
        shell = self.client.shell
        api = ProxyApi(self.client, shell.environment) if isinstance(shell, LocalShell) else CommandApi(self.client)
        self._cleanup.callback(api.close)
        return api

    @cached_property
    def writer(self) -> Writer:
        access = self.session.access
        self._writer = Writer(self, self.check_mode, access.named, self.session.server, access.timeout)
        return self._writer

    def take_snapshot(self, rules: list[str] | None, nodes: list[str] | None) -> Snapshot:
        rules = [rule for rule in self.session.applicable if rules is None or rule in rules]
        hosts = [] if self.session.gather else inventory.node_hosts(self.groups) if nodes is None else nodes
        snapshot = Snapshot(
            self.session.upgrade,
            rules,
            self.session.options,
            {},
            {host: self.journal.node(host) for host in hosts if any(RULES[rule].on_nodes for rule in rules)},
            {event["key"]: event["value"] for event in self.journal.current("observed")},
            self.session.gathered or now(),
        )
        due = time.monotonic() + QUIET_SECONDS

        def now_and_then(message: str) -> None:
            nonlocal due
            if time.monotonic() > due:
                due = time.monotonic() + QUIET_SECONDS
                self.progress(message)

        reader.fill(snapshot, self.api, [RECORDS], now_and_then)
        self.note_records(snapshot.resources[RECORDS.key])
        return snapshot

    def note_records(self, entry: Entry) -> None:
        self.journal.add("records", **({"error": entry.error} if entry.error else {"items": entry.all_items}))

    def note_record(self, record: Record, is_there: bool) -> None:
        self.journal.add("record", item=record.to_config_map(), is_there=is_there)

    def save_provisional_report(self, upcoming: Sequence[Record] = ()) -> None:
        """What a run that is killed leaves behind. It lists the changes that are about to be made as made."""
        histories = [
            [*journal.events(), *(_expected(record) for record in upcoming if journal.directory == own)]
            for own in [self.journal.directory]
            for journal in self.workspace.journals()
        ]
        location.save_provisional(document.report(histories, self.playbook, self.check_mode), self.variables)

    def warn(self, message: str) -> None:
        if not any(event["text"] == message for event in self.journal.current("note")):
            self.journal.add("note", text=message)
            Display().warning(printable(f"{self.acting_host}: {message}"))

    def progress(self, message: str) -> None:
        # Into a pipe, Ansible's standard output is held back until the task ends.
        Display().display(printable(f"{self.acting_host}: {message}"), stderr=True)
