"""Where the report goes."""

import json
import os
from pathlib import Path

from ..errors import InputError
from ..objects import Json
from ..run.journal import write_atomically
from ..variables import Variables, text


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


def save(report: Json, variables: Variables) -> Path:
    root = directory(variables)
    manifests = [f["manifest"] for cluster in report["clusters"] for f in cluster["findings"] if f["manifest"]]
    _write(root / "report.json", json.dumps(report, indent=2) + "\n")
    for manifest in manifests:
        _write(root / manifest["path"], manifest["text"])
    return root / "report.json"


def _write(path: Path, content: str) -> None:
    try:
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, content)
    except OSError as error:
        raise InputError(f"remediation_report_dir: {path} cannot be written: {error.strerror}.") from None
