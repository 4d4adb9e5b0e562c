"""See the module of this name for the documentation."""

from ansible import constants, context
from ansible.utils.display import Display

from ..plugin_utils import inventory
from ..plugin_utils.approvals import APPROVE
from ..plugin_utils.errors import InputError
from ..plugin_utils.objects import Json, dig
from ..plugin_utils.report import document, location, summary
from ..plugin_utils.report.next_command import next_command
from ..plugin_utils.run.action import RemediationAction
from ..plugin_utils.text import printable
from ..plugin_utils.variables import boolean, words


class ActionModule(RemediationAction):
    argument_spec = {"interim": {"type": "bool", "default": False}}

    def perform(self, args: Json, result: Json) -> None:
        report = document.report(self.workspace.histories(), self.playbook, self.check_mode)
        clusters = report["clusters"]
        if args["interim"]:
            for cluster in (cluster for cluster in clusters if cluster["server"]):
                Display().display(f"\n{summary.render(cluster, None, self.playbook)}\n ")
            return
        errors = [(cluster["name"], error) for cluster in clusters for error in cluster["errors"]]
        inventories = constants.DEFAULT_HOST_LIST  # type: ignore[attr-defined]

        def command_for(playbook: str, *approvals: str) -> str:
            given: list[str] = self.variables.get(APPROVE, words, []) if approvals else []
            return next_command(context.CLIARGS, inventories, self.playbook, playbook, *given, *approvals)

        for cluster in clusters:
            Display().display(f"\n{summary.render(cluster, command_for, self.playbook)}")
        result["verdicts"] = {cluster["name"]: cluster["verdict"] for cluster in clusters}
        gate = True
        try:
            result["path"] = str(location.save(report, self.variables))
            Display().display(printable(f"  Report:     {result['path']}") + "\n ")
            gate = self.variables.get("remediation_fail_on_blockers", boolean, True)
        except InputError as error:
            errors.append(("", str(error)))
        if not self.playbook:
            problems = [error for name, error in errors if not name]
        else:
            self.workspace.clear()
            problems = [f"{name}: {error}" if len(clusters) > 1 and name else error for name, error in errors]
            if not clusters:
                problems.append(
                    f"No cluster was looked at. --limit must include {inventory.cluster_hosts(self.groups)[0]}."
                )
            # Whatever remediation_fail_on_blockers says, an upgrade that did not happen is no success.
            gate |= any(dig(cluster, "installer", "status") == "not_started" for cluster in clusters)
            # Undoing a fix brings its fault back, which is no failure of restore.
            if gate and not problems and self.playbook != "restore":
                unready = [cluster for cluster in clusters if cluster["verdict"] != "ready"]
                problems = [f"The verdict on {c['name']} is {c['verdict']}: see the summary above." for c in unready]
        if problems:
            result.update(failed=True, msg=printable(" ".join(dict.fromkeys(problems))))
