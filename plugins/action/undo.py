"""See the module of this name for the documentation."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ..plugin_utils.base.errors import ApiError, HostError, RemediationError
from ..plugin_utils.base.objects import Json
from ..plugin_utils.inputs.installer_settings import api_timeout
from ..plugin_utils.model.records import Record
from ..plugin_utils.report import document
from ..plugin_utils.run import diffs
from ..plugin_utils.run.changing import ChangingAction
from ..plugin_utils.write.record_store import RecordStore

T = TypeVar("T")


class ActionModule(ChangingAction):
    argument_spec = {
        "rule": {"type": "str"},
        "plan": {"type": "list", "elements": "dict"},
        "steps": {"type": "list", "elements": "str", "default": []},
        "after_installer": {"type": "bool", "default": False},
        "after_upgrade": {"type": "bool", "default": False},
    }

    def perform(self, args: Json, result: Json) -> None:
        self._after_installer, self._after_upgrade = args["after_installer"], args["after_upgrade"]
        if args["plan"] is None:
            failures = self._on_cluster(args["rule"], result)
        else:
            failures = self.apply_findings("undone", args["plan"], args["steps"], result)
            failures += [self._failed(f["rule"], f["object"], f["summary"]) for f in args["plan"] if not f["changes"]]
        if failures:
            raise RemediationError(" ".join(failures))

    def _on_cluster(self, rule: str | None, result: Json) -> list[str]:
        failures = []
        stuck = set()
        for record in self._patiently(RecordStore(self.api).newest_first):
            # What lies under a change that could not be undone must stay too.
            if not self._is_due(record, rule) or (record.rule, record.object) in stuck:
                continue
            try:
                outcome = self._patiently(partial(self.writer.undo, record))
            except RemediationError as error:
                stuck.add((record.rule, record.object))
                failures.append(
                    self._failed(record.rule, record.object, f"Could not undo '{record.description}': {error}")
                )
            else:
                change = {"step": "undo", "description": outcome, "temporary": False}
                self.made(
                    "undone",
                    {"rule": record.rule, "object": record.object},
                    change,
                    diffs.of_undo(record, outcome),
                    result,
                )
        return failures

    def _is_due(self, record: Record, rule: str | None) -> bool:
        if rule:
            return record.temporary and record.rule == rule
        if self._after_installer:
            # Here remediation_only chooses what to fix, and must not take those fixes back.
            return record.temporary and record.rule not in self.session.skip
        return self.session.restores(record) and bool(record.upgrade) == self._after_upgrade

    def _patiently(self, attempt: Callable[[], T]) -> T:
        """Giving up leaves a temporary change in place, so a server that is briefly away is waited for."""
        wait = api_timeout(self.variables) if self._after_installer else self.session.access.timeout
        deadline = time.monotonic() + wait
        while True:
            try:
                return attempt()
            except (ApiError, HostError) as error:
                if (isinstance(error, ApiError) and not error.transient) or time.monotonic() > deadline:
                    raise
                self.progress(f"Waiting for the API server: {error}")
                self.writer.rest()
                time.sleep(2)

    def _failed(self, rule: str, subject: str, reason: str) -> str:
        change = document.change({"step": "undo", "description": reason, "temporary": False}, "failed")
        self.journal.add("undone", rule=rule, object=subject, change=change)
        return f"{rule} {subject}: {reason}"
