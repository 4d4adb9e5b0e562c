"""report.html: one file, with no script and nothing to fetch."""

from pathlib import Path
from typing import Any

import jinja2

from ..base.text import printable
from . import counted, route, schedule_wording, timeline, wording
from .entries import Report

HERE = Path(__file__).parent
COLUMNS = 6
"""Of the grid, so that a fleet's still fits a sheet of paper."""


def render(report: Report) -> str:
    def shown(value: Any) -> Any:
        return printable(value) if isinstance(value, str) else value

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE),
        autoescape=True,
        finalize=shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rows, clusters = wording.grid(report), list(enumerate(report.clusters))
    grids = [
        (clusters[start : start + COLUMNS], {rule: row[start : start + COLUMNS] for rule, row in rows.items()})
        for start in range(0, len(clusters), COLUMNS)
    ]
    helpers = {"say": wording, "counted": counted, "route": route}
    helpers |= {"schedule_wording": schedule_wording, "timeline": timeline}
    return environment.get_template("page.html.j2").render(report=report, grids=grids, **helpers)
