"""Where the reports and the plan go."""

import json
import os
from pathlib import Path

from ..access.files.atomic import write_atomically
from ..base.codec import encode
from ..base.errors import InputError
from ..base.names import without_templates
from ..model.plans import Plan
from ..model.variables import Variables, text
from . import junit, markdown, page
from .entries import Report

SCHEMA = Path(__file__).with_name("report.schema.json")
RENDERERS = {"report.html": page.render, "report.md": markdown.render, "report.xml": junit.render}


def directory(variables: Variables) -> Path:
    """Made and checked before the first write, so that no change goes unreported."""
    path = Path(os.path.expanduser(variables.get("remediation_report_dir", text, "upgrade-report"))).absolute()
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"remediation_report_dir: {path} cannot be created: {error.strerror}.") from None
    if not os.access(path, os.W_OK | os.X_OK):
        raise InputError(f"remediation_report_dir: {path} is not writable.")
    return path


def save_provisional(report: Report, variables: Variables) -> None:
    """Should the run be killed, no earlier run's report is left to say ready."""
    root = directory(variables)
    for name in RENDERERS:
        _write(root / name, None)
    _write(root / "report.json", json.dumps(encode(report), indent=2) + "\n")


def save(report: Report, variables: Variables) -> Path:
    root = directory(variables)
    save_provisional(report, variables)
    _write(root / SCHEMA.name, SCHEMA.read_text(encoding="utf-8"))
    for name, render in RENDERERS.items():
        _write(root / name, render(report))
    for manifest in (f.manifest for cluster in report.clusters for f in cluster.findings if f.manifest):
        _write(root / manifest.path, manifest.text)
    return root / "report.json"


def save_plan(plan: Plan, variables: Variables) -> Path:
    """The copy under its id is the one to review: a later assessment replaces plan.json."""
    root, content = directory(variables), without_templates(json.dumps(encode(plan), indent=2)) + "\n"
    _write(latest := root / "plan.json", content)
    if not any(cluster.changes for cluster in plan.clusters):
        return latest
    # One that is there may have had changes struck out.
    if not (kept := root / "plans" / f"{plan.id}.json").exists():
        _write(kept, content)
    return kept


def _write(path: Path, content: str | None) -> None:
    """None removes the file."""
    try:
        if content is None:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, content)
    except OSError as error:
        raise InputError(f"remediation_report_dir: {path} cannot be written: {error.strerror}.") from None
