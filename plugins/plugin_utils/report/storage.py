"""The report directory, and the files in it that a later command reads."""

import hashlib
import json
import os
from pathlib import Path

from ..access.files.atomic import write_atomically
from ..access.files.permissions import PRIVATE, make_directory
from ..base.codec import encode
from ..base.errors import InputError
from ..base.names import without_templates
from ..inputs import table
from ..model.plans import Plan
from ..model.variables import Variables
from ..verdict.entries import Report

RENDERED = ("report.html", "report.md", "report.xml")


def directory(variables: Variables) -> Path:
    """Made and checked before the first write, so that no change goes unreported."""
    path = Path(os.path.expanduser(variables.value(table.REPORT_DIR))).absolute()
    try:
        make_directory(path, variables.value(table.REPORT_MODE))
    except OSError as error:
        raise InputError(f"remediation_report_dir: {path} cannot be created: {error.strerror}.") from None
    if not os.access(path, os.W_OK | os.X_OK):
        raise InputError(f"remediation_report_dir: {path} is not writable.")
    return path


def as_json(report: Report) -> str:
    return json.dumps(encode(report), indent=2) + "\n"


def save_provisional(report: Report, root: Path, mode: int) -> None:
    """Should the run be killed, no earlier run's report is left to say ready."""
    for name in RENDERED:
        write(root / name, None)
    write(root / "report.json", as_json(report), mode)


def plan_text(plan: Plan) -> str:
    return without_templates(json.dumps(encode(plan), indent=2)) + "\n"


def save_plan(plan: Plan, root: Path, mode: int = PRIVATE) -> Path:
    """The copy under its id is the one to review: a later assessment replaces plan.json."""
    write(latest := root / "plan.json", content := plan_text(plan), mode)
    if not any(cluster.changes for cluster in plan.clusters):
        return latest
    # One that is there may have had changes struck out.
    if not (kept := root / "plans" / f"{plan.id}.json").exists():
        write(kept, content, mode)
    return kept


def save_variables(root: Path, content: str, mode: int = PRIVATE) -> str:
    """For `-e @FILE`. It is named for its content, so a command from an earlier run keeps its meaning."""
    write(path := root / "approvals" / f"{hashlib.sha256(content.encode()).hexdigest()[:16]}.json", content, mode)
    return str(path)


def write(path: Path, content: str | None, mode: int = PRIVATE) -> None:
    """None removes the file."""
    try:
        if content is None:
            path.unlink(missing_ok=True)
        else:
            make_directory(path.parent, mode)
            write_atomically(path, content, mode)
    except OSError as error:
        raise InputError(f"remediation_report_dir: {path} cannot be written: {error.strerror}.") from None
