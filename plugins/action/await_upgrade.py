"""See the module of this name for the documentation."""

import time
from dataclasses import replace

from ..plugin_utils.analysis.update import progress
from ..plugin_utils.base.errors import InputError, RemediationError, UnreadError
from ..plugin_utils.base.objects import Json
from ..plugin_utils.model.records import Record
from ..plugin_utils.model.snapshot import Snapshot
from ..plugin_utils.read import reader
from ..plugin_utils.run.opening import OpeningAction
from ..plugin_utils.write.record_store import RecordStore

POLL_SECONDS = 5
PROGRESS_SECONDS = 60
OVERRIDE = "To put the changes back now, add -e remediation_restore_now=true"


class ActionModule(OpeningAction):
    def perform(self, args: Json, result: Json) -> None:
        result["held"] = 0
        if self.session.upgrade.version.release < (4, 0):
            return
        held = [
            record
            for record in RecordStore(self.api).newest_first()
            if record.upgrade and self.session.restores(record)
        ]
        result["held"] = len(held)
        settings = self.read_settings()
        if held and not settings.restore_now and self._wait(held, settings.restore_timeout):
            _, upgrade = self.identify_afterwards(self.session.server, settings)
            self.open(self.journal.current("opened")[0]["name"], replace(self.session, upgrade=upgrade), None)

    def _wait(self, held: list[Record], timeout: int) -> bool:
        """Whether there was something to wait for."""
        started = next_progress = time.monotonic()
        has_waited, shown = False, ""
        self.save_provisional_report()
        while pending := self._pending(held):
            if self.check_mode:
                self.progress(f"A real run would first wait for the upgrade. {pending}")
                return False
            if time.monotonic() >= started + timeout:
                raise RemediationError(
                    f"The upgrade has not finished within {timeout} s. {pending} Run restore again. {OVERRIDE}"
                )
            if time.monotonic() >= next_progress or pending != shown:
                next_progress, shown = time.monotonic() + PROGRESS_SECONDS, pending
                self.progress(f"Waiting up to {timeout} s for the upgrade to finish. {pending}")
            time.sleep(min(POLL_SECONDS, timeout))
            has_waited = True
        return has_waited

    def _pending(self, held: list[Record]) -> str:
        try:
            entries = {resource.key: reader.read(self.api, resource) for resource in progress.READS}
        except InputError as error:
            return f"{error}."
        snapshot = Snapshot(self.session.upgrade, [], resources=entries)
        try:
            if refusal := progress.why_not_wait(snapshot, held):
                raise RemediationError(f"{refusal} {OVERRIDE}")
            return " ".join(progress.unfinished(snapshot))
        except UnreadError as error:
            # The API servers restart in the course of an upgrade.
            return f"{error}."
