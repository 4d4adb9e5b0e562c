"""See the module of this name for the documentation."""

from functools import partial

from ansible import constants, context
from ansible.utils.display import Display

from ..plugin_utils.base.errors import InputError
from ..plugin_utils.base.objects import Json, dig
from ..plugin_utils.base.text import printable
from ..plugin_utils.inputs import inventory
from ..plugin_utils.model import plans
from ..plugin_utils.model.variables import boolean
from ..plugin_utils.report import document, location, next_steps, summary
from ..plugin_utils.report.next_command import next_command
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {"interim": {"type": "bool", "default": False}}

    def perform(self, args: Json, result: Json) -> None:
        histories = self.workspace.histories()
        report = document.report(histories, self.playbook, self.check_mode)
        clusters = report["clusters"]
        if args["interim"]:
            for cluster in (cluster for cluster in clusters if cluster["server"]):
                Display().display(f"\n{summary.render(cluster, self.playbook)}\n ")
            return
        result["verdicts"] = {cluster["name"]: cluster["verdict"] for cluster in clusters}
        gate, own_errors = True, []
        try:
            if self.playbook == "assess":
                plan = document.plan(histories)
                report["plan"] = {"id": plans.id_of(plan), "path": str(location.save_plan(plan, self.variables))}
            for cluster in clusters:
                command = partial(self._command, cluster, len(clusters) > 1)
                next_steps.add(cluster, command, self.playbook, dig(report, "plan", "path", default=""))
            result["path"] = str(location.save(report, self.variables))
            gate = self.variables.get("remediation_fail_on_blockers", boolean, True)
        except InputError as error:
            own_errors.append(str(error))
        Display().display(f"\n{summary.of_run(report, result.get('path', ''))}\n ")
        if self.playbook:
            self.workspace.clear()
        if problems := self._problems(clusters, own_errors, gate) if self.playbook else own_errors:
            result.update(failed=True, msg=printable(" ".join(dict.fromkeys(problems))))

    def _command(self, cluster: Json, is_one_of_many: bool, playbook: str, *approvals: str, plan: str = "") -> str:
        # An approval on the command line would otherwise hold for every cluster of the fleet.
        host = cluster["name"] if is_one_of_many and cluster["name"] in self.groups.get("clusters", ()) else ""
        return next_command(
            context.CLIARGS,
            constants.DEFAULT_HOST_LIST,  # type: ignore[attr-defined]
            self.playbook,
            playbook,
            *([*cluster["approved"], *approvals] if approvals else ()),
            plan=plan,
            cluster=host,
            is_offline=bool(cluster["gathered"]),
        )

    def _problems(self, clusters: list[Json], own_errors: list[str], gate: bool) -> list[str]:
        named = "{name}: {0}" if len(clusters) > 1 else "{0}"
        problems = [named.format(error, **c) for c in clusters for error in c["errors"]] + own_errors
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
        return problems
