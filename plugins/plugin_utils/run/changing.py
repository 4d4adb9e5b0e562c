"""The base of the actions that write: it hands changes to the writer, and journals what became of each."""

from dataclasses import asdict

from ..base.errors import RemediationError
from ..base.objects import Json
from ..model.findings import Change
from ..report import document
from ..write.writer import record_of
from . import diffs
from .action import RemediationAction


class ChangingAction(RemediationAction):
    def apply_findings(self, kind: str, findings: list[Json], steps: list[str], result: Json) -> list[str]:
        """Returns the failures. One ends the work on its finding, and the other findings go on."""
        failures = []
        shared: list[Change] = []
        owed = [
            record
            for finding in findings
            for fields in finding["changes"]
            if fields["step"] in steps
            and (record := record_of(finding["rule"], finding["object"], Change(**fields))).temporary
        ]
        positions, announced = {record.name: index for index, record in enumerate(owed)}, 0
        for finding in findings:
            rule, subject = finding["rule"], finding["object"]
            for change in (Change(**fields) for fields in finding["changes"]):
                if change.step not in steps or change.node not in ("", self.host):
                    continue
                about = {"rule": rule, "object": subject, "finding": {**finding, "changes": [], "proposed": []}}
                about["unread"] = finding.get("unread", [])
                if change in shared:
                    self._journal_made(kind, about, asdict(change))
                    continue
                position = positions.get(record_of(rule, subject, change).name, -1)
                if position >= announced and not self.check_mode:
                    # In ever larger steps: a report before each of many writes would take ever longer.
                    announced = position + 1 + position // 16
                    self.save_provisional_report(owed[position:announced])
                try:
                    self._refuse_after_failed_restart(change)
                    seen = self.writer.apply(rule, subject, change)
                except RemediationError as error:
                    self.journal.add(kind, **about, change=document.change(asdict(change), "failed"))
                    failures.append(f"{rule} {subject}: {change.description}: {str(error).rstrip('.')}.")
                    break
                if change.shared_as:
                    shared.append(change)
                if change.observation and not self.check_mode:
                    self.journal.add("observed", key=change.observation, value=seen)
                self.made(kind, about, asdict(change), diffs.of_change(subject, change), result)
        return failures

    def made(self, kind: str, about: Json, change: Json, diff: Json, result: Json) -> None:
        self._journal_made(kind, about, change)
        result["changed"] = True
        result.setdefault("changes", []).append(change["description"])
        if self._task.diff:
            result.setdefault("diff", []).append(diff)

    def _journal_made(self, kind: str, about: Json, change: Json) -> None:
        self.journal.add(kind, **about, change=document.change(change, "planned" if self.check_mode else "applied"))

    def _refuse_after_failed_restart(self, change: Change) -> None:
        """Whatever kept one node's service down would take down the next."""
        if change.step == "restart":
            for event in self.journal.current("changed", "undone"):
                if (event["change"]["step"], event["change"]["status"]) == ("restart", "failed"):
                    raise RemediationError(f"not tried, because the restart for {event['object']} failed")
