"""The base of the actions that find the client and the server."""

from dataclasses import replace

from ..access.live.client import Client
from ..access.shell import LocalShell
from ..base.errors import ApiError, InputError, RemediationError
from ..base.objects import Json
from ..base.versions import Upgrade, Version
from ..inputs import inventory
from ..inputs.settings import INSTALLERS_PATH, Settings
from ..journal.session import Session
from ..model.records import RECORDS
from ..model.variables import Variables, text
from ..read import reader
from ..read.identity import identify
from ..rules import RULES
from .action import RemediationAction


class OpeningAction(RemediationAction):
    def read_settings(self) -> Settings:
        on_master = inventory.is_master(self.acting_host, self.groups)
        return Settings.read(self.variables, on_master, "" if on_master else self._workers_kubeconfig())

    def _workers_kubeconfig(self) -> str:
        """A 4.x inventory may set it for its workers alone, although it is a path on the controller."""
        is_stated = any(self.variables.get(name, bool, False) for name in ("remediation_kubeconfig", INSTALLERS_PATH))
        if is_stated or self.groups.get("clusters"):
            return ""
        paths = {
            Variables(self.task_vars["hostvars"][host].get).get(INSTALLERS_PATH, text, "")
            for host in inventory.node_hosts(self.groups)
        }
        if len(paths := paths - {""}) > 1:
            raise InputError(f"The workers differ in {INSTALLERS_PATH}. Choose one with remediation_kubeconfig.")
        return next(iter(paths), "")

    def find_client(self, settings: Settings) -> str:
        """Returns the server's address."""
        try:
            self.client = Client.locate(
                self.cluster_shell,
                settings.oc,
                settings.kubeconfig,
                settings.context,
                settings.request_timeout,
                settings.preferred_oc,
            )
            self.api = self.live_api()
            return self.client.pin_server()
        except InputError as error:
            where = "" if isinstance(self.cluster_shell, LocalShell) else f"On {self.acting_host}: "
            raise RemediationError(f"{where}{error}") from None

    def identify(self, server: str, version: Version | None, target: Version | None) -> tuple[str, Upgrade]:
        try:
            return identify(self.api, version, target)
        except ApiError as error:
            raise RemediationError(_explained(error, server, self.client.access.kubeconfig)) from None

    def identify_afterwards(self, server: str, settings: Settings) -> tuple[str, Upgrade]:
        """The cluster may have gone past the target that its settings still name."""
        cluster_id, upgrade = self.identify(server, settings.cluster_version, None)
        target = settings.target_version
        return cluster_id, replace(upgrade, target=target) if target and not target.precedes(
            upgrade.version
        ) else upgrade

    def open(self, name: str, session: Session, rules: list[str] | None, **marks: bool) -> None:
        self.session = session
        wanted = [rule for rule in session.selected if rule in (rules or RULES)]
        states = {rule: "unknown" if rule in session.applicable else "not_applicable" for rule in wanted}
        fields: Json = {"name": name, "playbook": self.playbook, "session": session.to_json(), "states": states}
        self.journal.add("opened", **fields, **marks)
        if self.playbook != "assess":
            self.note_records(reader.read(self.api, RECORDS))
        if not self.playbook or self.workspace.is_first("provisional-report"):
            self.save_provisional_report()


def _explained(error: ApiError, server: str, kubeconfig: str) -> str:
    if error.code == 401:
        return (
            f"{server} refuses the credentials in {kubeconfig}: they are expired or wrong. Log in again with oc login."
        )
    if error.code == 403:
        return f"{server} does not tell this user its version: {error}. Use a cluster administrator's kubeconfig."
    return f"Cannot reach {server}: {error}. Check that it is up, and that {kubeconfig} is right for it."
