"""See the module of this name for the documentation."""

import time
from dataclasses import replace

from ..plugin_utils.base.errors import InputError, RemediationError
from ..plugin_utils.base.objects import Json
from ..plugin_utils.base.text import printable
from ..plugin_utils.base.versions import Upgrade
from ..plugin_utils.inputs.installer_settings import api_timeout
from ..plugin_utils.inputs.settings import Settings
from ..plugin_utils.journal.session import Session
from ..plugin_utils.rules import scc_priority
from ..plugin_utils.run.opening import OpeningAction
from ..plugin_utils.write.record_store import RecordStore

PAUSE_SECONDS = 2
PROGRESS_SECONDS = 30


class ActionModule(OpeningAction):
    def perform(self, args: Json, result: Json) -> None:
        result["leads"] = False
        runs = [event["run"] for event in self.journal.events() if event["kind"] == "installer"]
        if not any(run["finished"] for run in runs) or self._wait():
            session = self._opened["session"]
            result["leads"] = bool(session) and session["host"] == self.host

    @property
    def _opened(self) -> Json:
        return self.journal.current("opened")[0]

    def _wait(self) -> bool:
        """Every master tries at once, and the first to get through speaks for the cluster."""
        wait, settings = api_timeout(self.variables), self.read_settings()
        started = time.monotonic()
        next_progress = started + PAUSE_SECONDS
        while not self._opened.get("after_installer"):
            try:
                self._take_the_lead(self._session(settings))
            except RemediationError as error:
                if time.monotonic() > started + wait:
                    message = f"The API did not answer within {wait} s of the installer's end: {error}"
                    self.journal.add("unreached", message=printable(message))
                    return False
                if time.monotonic() > next_progress:
                    next_progress += PROGRESS_SECONDS
                    self.progress(f"Waiting up to {wait} s for the API. {error}")
                time.sleep(PAUSE_SECONDS)
        return True

    def _session(self, settings: Settings) -> Session:
        before = Session.from_json(self._opened["session"])
        server = self.find_client(settings)
        try:
            cluster_id, found = self.identify(server, None, None)
        except InputError:
            if not settings.cluster_version:
                raise
            cluster_id, found = self.identify(server, before.upgrade.version, None)
        if cluster_id != before.cluster_id:
            raise RemediationError(f"{server} does not answer as the cluster that the run began on.")
        # A server that has just started refuses everyone until it has loaded its policy.
        RecordStore(self.api).newest_first()
        version, target = found.version, before.upgrade.target
        # The migration that this rule speaks of is now the next upgrade's.
        selected = [rule for rule in before.selected if rule != scc_priority.RULE.id]
        upgrade = Upgrade(version, version if target.precedes(version) else target)
        return replace(
            before, host=self.host, access=self.client.access, server=server, upgrade=upgrade, selected=selected
        )

    def _take_the_lead(self, session: Session) -> None:
        with self.journal.alone():
            if not self._opened.get("after_installer"):
                self.open(self._opened["name"], session, None, after_installer=True)
                self.progress(f"{session.server} now runs OpenShift {session.upgrade.version}.")
