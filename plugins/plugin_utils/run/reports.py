"""The last step of a run: the summary, the reports and their history, and whether the run fails."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ansible import constants, context
from ansible.utils.display import Display

from ..access.files.permissions import PRIVATE
from ..base.codec import decode, encode
from ..base.errors import InputError
from ..base.objects import Json
from ..base.text import listing, printable
from ..inputs import artifacts, inventory, table
from ..inputs.report_files import earlier_report
from ..journal.events import Opened, Recalled, Seen
from ..journal.session import NO_ID
from ..model.plans import PLAN
from ..report import files, fleet, full_summary, history, next_command, next_steps, short_summary, storage, terminal
from ..report.next_command import CommandLine
from ..verdict import assessment, comparison
from ..verdict.entries import ClusterEntry, NextStep, PlanEntry, Report
from . import carried_variables, handovers
from .task import Task

RESULT = "result.json"
Results = list[tuple[Path, assessment.History, ClusterEntry]]


def publish(task: Task, interim: bool) -> None:
    playbook, histories = task.playbook, task.workspace.histories()
    results = [
        (place, events, assessment.cluster(events, playbook))
        for place, events in histories.items()
        if assessment.is_opened(events)
    ]
    report = assessment.of_clusters([cluster for *_, cluster in results], histories.values(), playbook, task.check_mode)
    if interim:
        for cluster in (cluster for cluster in report.clusters if cluster.server):
            Display().display(f"\n{_of_cluster(task, cluster)}\n ")
        return
    task.result["verdicts"] = {cluster.host: cluster.verdict for cluster in report.clusters}
    twins = fleet.twins(report.clusters)
    for cluster in (cluster for cluster in report.clusters if cluster.id in twins):
        cluster.notes.append(twins[cluster.id or ""])
    is_strict, own_errors, steps = True, [], []
    try:
        steps = _save(task, report, results)
        is_strict = task.variables.value(table.FAIL_ON_BLOCKERS)
    except InputError as error:
        own_errors.append(str(error))
    Display().display(f"\n{_summary(task, report, steps)}\n ")
    if playbook.concludes:
        task.workspace.clear()
        for cluster in report.clusters:
            alone = json.dumps(encode(replace(report, clusters=[cluster])))
            name = artifacts.name_for(artifacts.RESULT, cluster.name)
            _add_artifact(task, name, artifacts.pack(alone, verdict=cluster.verdict))
        conclude(task, [*_problems(task, report.clusters), *own_errors], _judged(task, report.clusters, is_strict))
    elif own_errors:
        task.result.update(failed=True, msg=printable(own_errors[0]))


def conclude(task: Task, problems: list[str], judged: Sequence[tuple[str, str]]) -> None:
    """Says why the run is to fail, if it is. `judged` names each cluster that must be ready, with its verdict."""
    _add_artifact(task, "remediation_verdicts", task.result["verdicts"])
    names = {verdict: [name for name, own in judged if own == verdict] for verdict in ("blocked", "unknown")}
    said = [f"The verdict is {verdict} for {listing(those, 5)}." for verdict, those in names.items() if those]
    said += ["The run itself went well, and the summary above says what to do."] * bool(said)
    failure = printable(" ".join(dict.fromkeys(problems or said)))
    task.result.update(failure=failure, is_only_verdict=bool(said and not problems))


def _add_artifact(task: Task, name: str, value: object) -> None:
    """As the module set_stats does."""
    task.result.setdefault("ansible_stats", {"data": {}, "aggregate": False, "per_host": False})["data"][name] = value


def hand_over(task: Task) -> None:
    """A role's result, for the host's next task."""
    saved = task.journal.directory / RESULT
    task.result.update(json.loads(saved.read_text()) if saved.exists() else {"verdict": "unknown", "findings": []})


def _save(task: Task, report: Report, results: Results) -> list[NextStep]:
    root, kept = task.report_directory, task.variables.value(table.HISTORY)
    # The roles of one playbook each report, and are one run.
    copy = (
        Path(task.workspace.once(f"copy in {root}", lambda: str(history.new_run(root, report.time)))) if kept else None
    )
    plan_path, mode = "", task.report_mode
    if task.playbook.saves_plan:
        plan = assessment.plan(events for _, events, _ in results)
        report.plan = PlanEntry(plan.id, plan_path := str(storage.save_plan(plan, root, mode)))
        # As text, because AWX hands an artifact to the next job as a variable, in which Ansible would find templates.
        _add_artifact(task, PLAN, storage.plan_text(plan))
        for cluster in report.clusters:
            alone = replace(plan, clusters=[part for part in plan.clusters if part.name == cluster.name])
            name = artifacts.name_for(artifacts.PLAN, cluster.name)
            _add_artifact(task, name, artifacts.pack(json.dumps(encode(alone)), plan=report.plan.id))
        if copy:
            storage.write(copy / "plan.json", storage.plan_text(plan), mode)
    steps = _add_next_steps(task, results, plan_path)
    files.save(report, steps, task.groups.get("clusters", ()), root, copy, mode)
    task.result["path"] = str(root / "report.json")
    for place, events, cluster in results:
        remember(root, cluster, [event for event in events if isinstance(event, Recalled)], mode)
        handovers.save(root, cluster, events, mode)
        if not task.playbook.concludes:
            storage.write(place / RESULT, json.dumps(encode(cluster)))
    if kept:
        history.prune(root, kept)
    return steps


def _add_next_steps(task: Task, results: Results, plan: str) -> list[NextStep]:
    """Returns those of the fleet as a whole."""
    default_inventory = constants.DEFAULT_HOST_LIST  # type: ignore[attr-defined]
    save = partial(storage.save_variables, task.report_directory, mode=task.report_mode)
    common, accesses, lines = CommandLine(context.CLIARGS, default_inventory, task.playbook, save=save), [], []
    hosts = task.groups.get("clusters", ())
    shared: Json | None = None
    for place, events, cluster in results:
        carried = carried_variables.of(place)
        line = replace(
            common,
            approved=cluster.approved,
            # An approval on the command line would otherwise hold for every cluster of the fleet.
            limit=cluster.host if len(hosts) > 1 and cluster.host in hosts else "",
            is_offline=bool(cluster.gathered),
            skipped=cluster.skip,
            variables=carried.variables,
            cluster_ids=[cluster.id] if cluster.id else [NO_ID] * bool(cluster.gathered),
            is_vague=carried.is_partial,
            defined=carried.defined,
            has_plan=carried.has_plan,
        )
        for session in [event.session for event in events if isinstance(event, Opened) and event.session][-1:]:
            environment, variables = next_command.naming_the_cluster(session.access)
            line = replace(line, environment=environment, variables={**line.variables, **variables})
            accesses.append(session.access)
        next_steps.add(cluster, line, task.playbook, plan)
        lines.append(line)
        # A variable on the fleet's command line holds for every cluster.
        shared = {n: v for n, v in carried.variables.items() if shared is None or shared.get(n) == v}
    clusters = [cluster for *_, cluster in results]
    whole = replace(
        common,
        environment=next_command.naming_the_fleet(accesses),
        is_offline=any(line.is_offline for line in lines),
        variables=shared or {},
        cluster_ids=list(dict.fromkeys(each for line in lines for each in line.cluster_ids)),
        defined={name for line in lines for name in line.defined},
        has_plan=all(line.has_plan for line in lines),
    )
    return next_steps.of_fleet(clusters, whole, plan)


def _of_cluster(task: Task, cluster: ClusterEntry) -> str:
    render = full_summary.render if Display().verbosity else short_summary.render
    return render(cluster, task.playbook)


def _summary(task: Task, report: Report, steps: list[NextStep]) -> str:
    is_fleet = len(report.clusters) > 1
    parts = [_of_cluster(task, cluster) for cluster in report.clusters if not is_fleet or Display().verbosity]
    parts += [short_summary.of_fleet(report, fleet.rows(report, (), lambda _: None), steps)] if is_fleet else []
    lines = ["\n\n".join(parts)]
    if path := task.result.get("path"):
        hint = "" if Display().verbosity else ". Add -v to see it all here."
        lines += terminal.path("Report", f"{path.removesuffix('.json')}.html, and .md, .json and .xml{hint}")
    if (
        report.plan
        and report.plan.path
        and any(c.status == "planned" for e in report.clusters for f in e.findings for c in f.changes)
    ):
        lines += terminal.path("Plan", f"{report.plan.path}, with the changes that need no further approval")
    return "\n".join(lines)


def _problems(task: Task, clusters: list[ClusterEntry]) -> list[str]:
    if not clusters:
        return [f"No cluster was looked at. --limit must include {inventory.cluster_hosts(task.groups)[0]}."]
    return [f"{c.name}: {error}" if len(clusters) > 1 else error for c in clusters for error in c.errors]


def _judged(task: Task, clusters: list[ClusterEntry], is_strict: bool) -> list[tuple[str, str]]:
    # Whatever remediation_fail_on_blockers says, an upgrade that did not happen is no success.
    is_strict |= any(cluster.installer and cluster.installer.status == "not_started" for cluster in clusters)
    # An update reports its own failures. A fault that has come back with its original is none.
    counted = clusters if is_strict and not task.playbook.undoes else []
    return [(cluster.name, cluster.verdict) for cluster in counted if not cluster.update_run]


def baseline(task: Task) -> dict[str, Seen] | None:
    """By cluster. It is read once in a run, because it may be the very report that the run replaces."""

    def read(value: object) -> str:
        try:
            return json.dumps(encode(comparison.in_report(earlier_report(value)), dict[str, Seen]))
        except (KeyError, TypeError, AttributeError):
            raise ValueError("is not a report.json of this collection") from None

    if not (path := task.variables.value(table.BASELINE)):
        return None
    stored = task.workspace.once(f"baseline {path}", lambda: task.variables.get(table.BASELINE.name, read, ""))
    return decode(dict[str, Seen], json.loads(stored))


def recall(task: Task, root: Path, earlier: dict[str, Seen] | None) -> None:
    key = comparison.key_of(task.session.cluster_id, task.journal.current(Opened)[0].name)
    try:
        last = history.recall(root, key)
    except ValueError as error:
        last = Seen()
        task.warn(str(error))
    if earlier is not None and key not in earlier:
        task.warn(f"{table.BASELINE} has no result for this cluster, so there is nothing to compare it with.")
    task.journal.add(Recalled(last, None if earlier is None else earlier.get(key, Seen())))
    handovers.recall(task, root, key)


def remember(root: Path, cluster: ClusterEntry, recalled: list[Recalled], mode: int = PRIVATE) -> None:
    if recalled and any(state not in ("unknown", "skipped") for state in cluster.rules.values()):
        seen = comparison.to_remember(cluster, recalled[0].last)
        history.remember(root, comparison.key_of(cluster.id, cluster.name), seen, mode)
