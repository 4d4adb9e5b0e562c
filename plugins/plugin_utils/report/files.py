"""All the files of one run's report."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..access.files.permissions import PRIVATE
from ..base.codec import decode
from ..base.errors import MALFORMED
from ..base.names import file_name
from ..verdict.entries import SCHEMA, NextStep, Report
from . import fleet, junit, markdown, page, teams
from .storage import as_json, write

SCHEMA_FILE = Path(__file__).with_name("report.schema.json")


def save(
    report: Report, steps: list[NextStep], hosts: Sequence[str], root: Path, copy: Path | None, mode: int = PRIVATE
) -> None:
    """`hosts` are the inventory's clusters. Those that this run left out keep their last result."""
    rows = fleet.rows(report, hosts, lambda host: _last_result(root, host))
    is_alone = len(rows) == 1 and report.clusters
    manifests = (finding.manifest for cluster in report.clusters for finding in cluster.findings)
    files = dict(_of_one(report) if is_alone else _of_fleet(report, rows, steps))
    _write_all(report, rows, files | {each.path: each.text for each in manifests if each}, root, copy, mode)


def save_merged(report: Report, rows: list[fleet.Row], root: Path, mode: int = PRIVATE) -> None:
    """With no manifests: a file from elsewhere must not choose a path to write to."""
    _write_all(report, rows, dict(_of_fleet(report, rows, [])), root, None, mode)


def _write_all(
    report: Report, rows: list[fleet.Row], own: dict[str, str], root: Path, copy: Path | None, mode: int
) -> None:
    of_teams = dict(teams.pages([row.cluster for row in rows if row.cluster]))
    files = {"report.json": as_json(report), "report.xml": junit.render(report), **own, **of_teams}
    for name, content in files.items():
        for directory in filter(None, (root, copy)):
            write(directory / name, content, mode)
    write(root / SCHEMA_FILE.name, SCHEMA_FILE.read_text(encoding="utf-8"), mode)
    for earlier in root.glob("teams/*.md"):
        if f"teams/{earlier.name}" not in files and earlier.read_bytes().endswith(teams.MARK.encode()):
            write(earlier, None)


def _of_one(report: Report) -> Iterator[tuple[str, str]]:
    yield from (("report.html", page.render(report)), ("report.md", markdown.render(report)))


def _of_fleet(report: Report, rows: list[fleet.Row], steps: list[NextStep]) -> Iterator[tuple[str, str]]:
    yield "report.html", page.of_fleet(report, rows, steps)
    yield "report.md", markdown.of_fleet(report, rows, steps)
    yield from (file for row in rows for file in _pages(row))


def _pages(row: fleet.Row) -> Iterator[tuple[str, str]]:
    if row.report:
        yield f"clusters/{row.file}.json", as_json(row.report)
        yield f"clusters/{row.file}.html", page.render(row.report, is_in_fleet=True)
        yield f"clusters/{row.file}.md", markdown.render(row.report)


def _last_result(root: Path, host: str) -> Report | None:
    try:
        stored = decode(Report, json.loads((root / "clusters" / f"{file_name(host)}.json").read_bytes()))
        return stored if len(stored.clusters) == 1 and stored.schema == SCHEMA else None
    except (OSError, *MALFORMED):
        return None
