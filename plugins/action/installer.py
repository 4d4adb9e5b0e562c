"""See the module of this name for the documentation."""

from ..plugin_utils.base.errors import RemediationError
from ..plugin_utils.base.objects import Json
from ..plugin_utils.base.text import now
from ..plugin_utils.inputs.installer_settings import InstallerSettings
from ..plugin_utils.model.snapshot import Snapshot
from ..plugin_utils.report import document, location
from ..plugin_utils.rules import scc_priority
from ..plugin_utils.run import diffs
from ..plugin_utils.run.action import RemediationAction
from ..plugin_utils.write import installer

MIGRATION_RULE = scc_priority.RULE.id


class ActionModule(RemediationAction):
    argument_spec = {"gate_only": {"type": "bool", "default": False}}

    def perform(self, args: Json, result: Json) -> None:
        cluster = document.cluster(self.journal.events())
        if args["gate_only"]:
            states = {rule: state for rule, state in cluster["rules"].items() if rule != MIGRATION_RULE}
            findings = [finding for finding in cluster["findings"] if finding["rule"] != MIGRATION_RULE]
            is_next = self.check_mode or document.verdict(states, findings, bool(cluster["errors"])) == "ready"
            result["migrate"] = is_next and MIGRATION_RULE in self.session.applicable
            return

        settings = InstallerSettings.read(self.variables)
        self._run: Json = {
            **dict.fromkeys(("exit_code", "signal", "log", "started", "finished")),
            "from_version": cluster["version"],
            "added_arguments": [],
            "held_priority": False,
            "exposure": [],
        }
        if cluster["verdict"] != "ready" and not self.check_mode:
            self._tell(result, status="not_started")
            return
        with installer.sole_run(location.directory(self.variables)):
            self._prepare(settings, self.take_snapshot([MIGRATION_RULE], []), result)
            result["changed"] = True
            if self.check_mode:
                self._tell(result, status="planned")
            else:
                self._start(settings, result)

    def _prepare(self, settings: InstallerSettings, snapshot: Snapshot, result: Json) -> None:
        if not settings.hold_priority:
            self._run["added_arguments"] = (
                scc_priority.SKIP_MIGRATION if scc_priority.migrated_cleanly(snapshot) else []
            )
            return
        changes, exposure = scc_priority.hold(snapshot) if snapshot.rules else ([], [])
        for change in changes:
            self.progress(f"{change.description}. {'. '.join(exposure)}")
            self._run.update(held_priority=True, exposure=exposure)
            try:
                self.writer.apply(MIGRATION_RULE, scc_priority.PRIVILEGED, change)
            finally:
                self.writer.rest()
                # The report must list it as unrestored, even if the server never answers again.
                self.take_snapshot([], [])
            if self._task.diff:
                result["diff"] = diffs.of_change(scc_priority.PRIVILEGED, change)

    def _start(self, settings: InstallerSettings, result: Json) -> None:
        log = installer.new_log(location.directory(self.variables))
        self._tell(result, status="running", log=str(log), started=now())
        self.progress(f"Starting the installer. To follow it: tail -f {log}")
        try:
            code = installer.run(
                [*settings.command, *self._run["added_arguments"]], settings.directory, log, self.progress
            )
        except RemediationError:
            self._tell(result, status="not_started")
            raise
        ending: Json = {"status": "killed", "signal": -code}
        if code >= 0:
            ending = {"status": "failed" if code else "succeeded", "exit_code": code}
        self._tell(result, **ending, finished=now())
        if code:
            how = f"failed with exit status {code}" if code > 0 else f"was killed by signal {-code}"
            raise RemediationError(f"The installer {how}.{installer.last_task(log)} Its output is in {log}")

    def _tell(self, result: Json, **fields: object) -> None:
        self._run.update(fields)
        self.journal.add("installer", run=self._run)
        result["installer"] = self._run
        location.save_provisional(
            document.report(self.workspace.histories(), self.playbook, self.check_mode), self.variables
        )
