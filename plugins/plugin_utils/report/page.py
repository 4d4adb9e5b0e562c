"""The HTML pages. Each is one file, with no script and nothing to fetch."""

import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket

from ..base.text import listing, printable
from ..verdict.entries import NextStep, Report
from . import finding_parts, fleet, schedule_chart, schedule_wording, sections, update_record, wording

TEMPLATES = Path(__file__).with_name("templates")


class _Bytecode(jinja2.FileSystemBytecodeCache):
    """Beside Python's own, and on the same terms. Compiling the templates takes longer than rendering them."""

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(f"{jinja2.__version__} {Path(__file__).stat().st_mtime} {source}")

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                super().dump_bytecode(bucket)


def render(report: Report, is_in_fleet: bool = False) -> str:
    """Of one cluster."""
    (cluster,) = report.clusters
    return _templates().get_template("cluster.html.j2").render(report=report, cluster=cluster, is_in_fleet=is_in_fleet)


def of_fleet(report: Report, rows: list[fleet.Row], steps: list[NextStep]) -> str:
    clusters = [row.cluster for row in rows if row.cluster]
    return _templates().get_template("fleet.html.j2").render(report=report, rows=rows, clusters=clusters, steps=steps)


@cache
def _templates() -> jinja2.Environment:
    def shown(value: Any) -> Any:
        return printable(value) if isinstance(value, str) and not hasattr(value, "__html__") else value

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        bytecode_cache=_Bytecode(str(TEMPLATES.with_name("__pycache__"))),
        autoescape=True,
        finalize=shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.globals.update(
        say=wording, sections=sections, finding_parts=finding_parts, fleet=fleet, listing=listing
    )
    environment.globals.update(
        schedule_wording=schedule_wording, schedule_chart=schedule_chart, update_record=update_record
    )
    return environment
