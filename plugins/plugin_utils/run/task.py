"""A task's ways to the run's journal and to its cluster, each opened on first use."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ansible import constants
from ansible.utils.display import Display

from ..access import lifetime
from ..access.api import Api
from ..access.live.client import Client
from ..access.live.commands import CommandApi
from ..access.live.host_proxy import HostProxyApi, NoProxyError
from ..access.live.proxy import ProxyApi, Sharing
from ..access.offline.gather_api import GatherApi
from ..access.shell import LocalShell
from ..base.errors import DISK_FULL, RemediationError
from ..base.text import printable, timestamp
from ..checks.catalogue import RULES
from ..checks.overview import describing
from ..cluster.kinds.namespaces import owners_by
from ..inputs import inventory, table
from ..journal.events import Noted, Observed, RecordChanged, RecordsListed
from ..journal.journal import Journal, Workspace, digest
from ..journal.session import Session
from ..model.reads import Resource
from ..model.records import RECORDS, Record
from ..model.snapshot import Snapshot
from ..read import reader
from ..report import history, storage
from ..verdict import assessment
from .ansible_task import AnsibleTask

if TYPE_CHECKING:  # The write path is loaded where it is used, so that an assessment goes without it.
    from ..write.lease import Lease
    from ..write.writer import Writer

QUIET_SECONDS = 10
MOST_PROXIES = 20
"""That last for the whole run. Each takes about 30 MB."""


class Task(AnsibleTask):
    @cached_property
    def cleanup(self) -> ExitStack:
        return ExitStack()

    @property
    def workspace(self) -> Workspace:
        # Ansible makes this directory for the run, for its user alone, and removes it afterwards.
        return Workspace(Path(constants.DEFAULT_LOCAL_TMP) / "ocp_upgrade.remediation")  # type: ignore[attr-defined]

    def hold_the_lifeline(self) -> None:
        def hold() -> str:
            lifetime.hold_for_the_run(self.workspace.root)
            return ""

        self.workspace.once("lifeline", hold)

    def run_lifeline(self) -> AbstractContextManager[int]:
        self.hold_the_lifeline()
        return lifetime.lifeline_of_the_run(self.workspace.root)

    @cached_property
    def journal(self) -> Journal:
        if journal := self.workspace.journal_of(self.host):
            return journal
        raise RemediationError("No cluster is connected. Run ocp_upgrade.remediation.connect first.")

    @cached_property
    def session(self) -> Session:
        if (opened := self.journal.opened) and opened.session:
            return opened.session
        raise RemediationError("No cluster is connected: ocp_upgrade.remediation.connect failed.")

    @property
    def label(self) -> str:
        if not self.is_unnamed:
            return self.acting_host
        opened = journal.opened if (journal := self.workspace.journal_of(self.host)) else None
        return opened.name if opened else "ocp_upgrade.remediation"

    @property
    def is_unnamed(self) -> bool:
        return self.acting_host == "localhost" and not inventory.is_master("localhost", self.groups)

    @cached_property
    def client(self) -> Client:
        if self.session.host != self.acting_host:
            raise RemediationError(f"This task must run on, or be delegated to, {self.session.host}.")
        client = Client(self.cluster_shell, self.session.access)
        client.has_new_login()
        return client

    @cached_property
    def api(self) -> Api:
        if not self.session.gather:
            return self.live_api()
        own = (rule for rule in self.session.rules.values() if rule.id not in RULES)
        collections = (path for rule in own for resource in rule.all_resources for path in resource.collections)
        return GatherApi(Path(self.session.gather), collections)

    def live_api(self, is_shared: bool = True) -> Api:
        """Without `is_shared` it does not depend on the run's proxy, and so still answers once the run has ended."""
        shell, sharing = self.client.shell, self._sharing() if is_shared else None
        api: Api = CommandApi(self.client)
        if isinstance(shell, LocalShell):
            api = ProxyApi(self.client, shell.environment, sharing)
        elif is_shared and self.can_keep_a_session and not self.journal.recall(no_proxy := f"no-proxy-{self._place}"):
            try:
                api = HostProxyApi(self.client, self.new_host_shell, sharing)
            except NoProxyError:
                self.journal.remember(no_proxy, "tried")
        self.cleanup.callback(api.close)
        return api

    @property
    def _place(self) -> str:
        return digest(self.journal.directory.name, self.acting_host)

    @property
    def is_only_reader(self) -> bool:
        """No other task of the run needs the cluster, and this one writes nothing."""
        return self.playbook.saves_plan and not inventory.node_hosts(self.groups)

    def _sharing(self) -> Sharing | None:
        """None where no later task needs the cluster, and for a large fleet's further clusters."""
        if self.is_only_reader or not lifetime.is_in_a_run():
            return None
        (notes := self.workspace.root / "proxies").mkdir(exist_ok=True)
        if not (note := notes / self._place).exists() and len(list(notes.iterdir())) >= MOST_PROXIES:
            return None
        return Sharing(note, digest(*map(repr, sorted(self.environment.items()))), self.run_lifeline)

    def lease(self, assists: bool = False) -> Lease:
        from ..write.lease import Lease

        patience = self.session.access.timeout
        return Lease(lambda: self.api, patience, self.progress, self.warn, self.journal.leader, assists)

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        from ..write.writer import Writer

        writer = Writer(self, self.session.access, self.check_mode, self.lease(assists=not self.playbook.undoes))
        try:
            yield writer
        finally:
            writer.lease.release()
            if self.result["changed"] or self.journal.current(RecordChanged):
                self.save_provisional_report()

    def take_snapshot(self, rules: list[str] | None = None, nodes: list[str] | None = None) -> Snapshot:
        """None stands for all the rules that apply, and for the inventory's nodes."""
        session = self.session
        is_whole = rules is None and not session.only
        rules = [rule for rule in session.applicable if rules is None or rule in rules]
        hosts = [] if session.gather else inventory.node_hosts(self.groups) if nodes is None else nodes
        snapshot = Snapshot(
            session.upgrade,
            rules,
            session.options,
            nodes={
                host: self.journal.node(host) for host in hosts if any(session.rules[rule].on_nodes for rule in rules)
            },
            observations={seen.key: seen.value for seen in self.journal.current(Observed)},
            time=session.gathered or timestamp(self.api.now()),
        )
        due = time.monotonic() + QUIET_SECONDS

        def now_and_then(message: str) -> None:
            nonlocal due
            if time.monotonic() > due:
                due = time.monotonic() + QUIET_SECONDS
                self.progress(message)

        # Where the namespaces are listed anyway, their owners cost no request.
        owners = [self.owners] if "drain_disrupts" in rules else []
        about = describing.reads(session.upgrade) if is_whole else []
        reader.fill(snapshot, self.api, [RECORDS, *owners, *about], now_and_then)
        failure = snapshot.failure(RECORDS)
        self.journal.add(RecordsListed([] if failure else snapshot.items(RECORDS), failure))
        return snapshot

    @cached_property
    def owners(self) -> Resource[tuple[str, str]]:
        return owners_by(self.variables.value(table.OWNER_LABEL))

    def note_record(self, record: Record, is_there: bool) -> None:
        self.journal.add(RecordChanged(record, is_there))

    def save_provisional_report(self, upcoming: Sequence[Record] = ()) -> None:
        """What a run that is killed leaves behind. It lists the changes that are about to be made as made."""
        histories = self.workspace.histories()
        histories[self.journal.directory] += [RecordChanged(record, is_there=True) for record in upcoming]
        report = assessment.report(histories.values(), self.playbook, self.check_mode)
        for cluster in report.clusters:
            cluster.verdict = "unknown"
        storage.save_provisional(report, self.report_directory, self.report_mode)

    @cached_property
    def report_directory(self) -> Path:
        """Its last report is in the history by the time that anything can be written here."""
        root = storage.directory(self.variables)

        def keep() -> str:
            history.apply_mode(root, self.report_mode)
            if self.variables.value(table.HISTORY):
                history.keep_earlier_report(root, self.report_mode)
            return str(root)

        return Path(self.workspace.once(f"directory {root}", keep))

    @property
    def report_mode(self) -> int:
        return self.variables.value(table.REPORT_MODE)

    def warn(self, message: str) -> None:
        if Noted(message := self.hidden(message)) not in self.journal.current(Noted):
            self.journal.add(Noted(message))
            Display().warning(printable(f"{self.label}: {message}"))


@contextmanager
def room_on_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in DISK_FULL:
            raise
        place = Path(constants.DEFAULT_LOCAL_TMP).parent  # type: ignore[attr-defined]
        raise RemediationError(
            f"The temporary directory {place} has no room left ({error.strerror}). Free some space there, "
            "or set ANSIBLE_LOCAL_TEMP to a directory on a larger disk."
        ) from None
