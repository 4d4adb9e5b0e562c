"""The last step of a run: the summary, the reports, and whether the run fails."""

from __future__ import annotations

from ansible import constants, context
from ansible.utils.display import Display

from ..base.errors import InputError
from ..base.text import printable
from ..inputs import inventory
from ..model.variables import boolean
from ..report import document, location, next_steps, summary
from ..report.entries import ClusterEntry, PlanEntry
from ..report.next_command import CommandLine
from .task import Task


def publish(task: Task, interim: bool) -> None:
    playbook, histories = task.playbook, task.workspace.histories().values()
    report = document.report(histories, playbook, task.check_mode)
    if interim:
        for cluster in (cluster for cluster in report.clusters if cluster.server):
            Display().display(f"\n{summary.render(cluster, playbook)}\n ")
        return
    task.result["verdicts"] = {cluster.name: cluster.verdict for cluster in report.clusters}
    is_gate, own_errors, plan_path = True, [], ""
    try:
        if playbook.saves_plan:
            plan = document.plan(histories)
            report.plan = PlanEntry(plan.id, plan_path := str(location.save_plan(plan, task.variables)))
        for cluster in report.clusters:
            next_steps.add(cluster, _command_line(task, cluster, len(report.clusters) > 1), playbook, plan_path)
        task.result["path"] = str(location.save(report, task.variables))
        is_gate = task.variables.get("remediation_fail_on_blockers", boolean, True)
    except InputError as error:
        own_errors.append(str(error))
    Display().display(f"\n{summary.of_run(report, playbook, task.result.get('path', ''))}\n ")
    if playbook.concludes:
        task.workspace.clear()
    if problems := _problems(task, report.clusters, own_errors, is_gate) if playbook.concludes else own_errors:
        task.result.update(failed=True, msg=printable(" ".join(dict.fromkeys(problems))))


def _command_line(task: Task, cluster: ClusterEntry, is_one_of_many: bool) -> CommandLine:
    # An approval on the command line would otherwise hold for every cluster of the fleet.
    limit = cluster.name if is_one_of_many and cluster.name in task.groups.get("clusters", ()) else ""
    default_inventory = constants.DEFAULT_HOST_LIST  # type: ignore[attr-defined]
    own = (cluster.approved, limit, bool(cluster.gathered), cluster.skip)
    return CommandLine(context.CLIARGS, default_inventory, task.playbook, *own)


def _problems(task: Task, clusters: list[ClusterEntry], own_errors: list[str], is_gate: bool) -> list[str]:
    problems = [f"{c.name}: {error}" if len(clusters) > 1 else error for c in clusters for error in c.errors]
    if not clusters:
        problems.append(f"No cluster was looked at. --limit must include {inventory.cluster_hosts(task.groups)[0]}.")
    # Whatever remediation_fail_on_blockers says, an upgrade that did not happen is no success.
    is_gate |= any(cluster.installer and cluster.installer.status == "not_started" for cluster in clusters)
    if problems or own_errors or not is_gate or task.playbook.undoes:
        return problems + own_errors
    # An update reports its own failures. A fault that has come back with its original is none.
    judged = [cluster for cluster in clusters if not cluster.update_run]
    return [f"The verdict on {c.name} is {c.verdict}: see the summary above." for c in judged if c.verdict != "ready"]
