"""The playbook `report`: one fleet report from the files and the artifacts of earlier runs."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from ansible.utils.display import Display

from ..access.files import user_files
from ..base.errors import InputError
from ..base.objects import Json
from ..base.text import count, listing, now
from ..inputs import artifacts, report_files, table
from ..report import files, fleet, history, short_summary, terminal
from ..verdict import merging
from ..verdict.entries import SCHEMA, Report
from . import reports, slips
from .task import Task


def publish(task: Task) -> None:
    for warning in slips.check_names(task):
        Display().warning(warning)
    is_strict, kept = task.variables.value(table.FAIL_ON_BLOCKERS), task.variables.value(table.HISTORY)
    errors: list[str] = []
    results, notes = merging.newest(_read(task, errors))
    if not results:
        hint = f"There is no report to merge. Set {table.REPORTS} to the report.json files, or their directories."
        raise InputError(" ".join(errors) or hint)
    clusters = [result.cluster for result in results]
    covered = {cluster.host or cluster.name for cluster in clusters}
    expected = set(task.task_vars["ansible_play_hosts_all"]).intersection(task.groups.get("clusters", ()))
    missing = sorted(expected - covered)
    if missing:
        errors.append(f"No report covers {listing(missing)}, of the inventory's clusters. Assess what is missing.")
    is_preview = any(result.report.check_mode for result in results)
    report = Report(SCHEMA, now(), task.playbook.name, is_preview, None, clusters, notes, errors)
    rows = fleet.rows_of([result.report for result in results], missing, report.time)
    root = task.report_directory
    files.save_merged(report, rows, root, task.report_mode)
    if kept:
        history.prune(root, kept)
    where = terminal.path("Report", f"{root / 'report.html'}, and .md, .json and .xml")
    Display().display("\n".join(["", short_summary.of_fleet(report, rows, []), *where, " "]))

    # Worst last, so that it counts where two clusters have one name.
    verdicts = [(row.name, row.cluster.verdict if row.cluster else "unknown") for row in reversed(rows)]
    task.result.update(path=str(root / report_files.NAME), verdicts=dict(verdicts))
    reports.conclude(task, errors, verdicts if is_strict else [])


def _read(task: Task, errors: list[str]) -> Iterator[merging.Result]:
    """One source that cannot be used does not keep the others from the page."""
    for name in artifacts.among(task.available, artifacts.RESULT):
        try:
            yield from merging.results_in(name, report_files.parsed(artifacts.unpack(task.available[name])))
        except ValueError as error:
            errors.append(f"The artifact {name} {error}. Run the job for that cluster again.")
    for entry in task.variables.value(table.REPORTS):
        if not (found := report_files.named_by(entry)):
            errors.append(f"{table.REPORTS} names {entry}, but there is no report there.")
        for path in found:
            yield from _in_file(task, path, errors)


def _in_file(task: Task, path: Path, errors: list[str]) -> list[merging.Result]:
    try:
        text = user_files.read_text(str(path), report_files.MAX_MEGABYTES)
    except ValueError as error:
        errors.append(f"{table.REPORTS} {error}.")
        return []
    try:
        stored = report_files.parsed(text)
        if _is_own_output(task, path, stored):
            return []
        results = merging.results_in(str(path), stored)
        # A merged report that lacked a part passes that on.
        errors += [f"{path} is incomplete: {error}" for error in stored.get("errors") or ()]
        return results
    except ValueError as error:
        errors.append(f"{path} {error}. It is left out, so save it again, or take it out of {table.REPORTS}.")
        return []


def _is_own_output(task: Task, path: Path, stored: Json) -> bool:
    """That of an earlier merge, which a glob or a directory has taken in again."""
    output = Path(os.path.expanduser(task.variables.value(table.REPORT_DIR)), report_files.NAME)
    if path.resolve() != output.resolve():
        return False
    if stored.get("playbook") != task.playbook.name:
        clusters = count(len(stored["clusters"]), "cluster")
        raise InputError(
            f"{path} is one of the reports to merge, with {clusters}, and the merged report would replace it. "
            f"Set {table.REPORT_DIR} to another directory."
        )
    Display().warning(f"{path} is the last merged report, so it is replaced and not merged again.")
    return True
