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
    path = directory(variables) / "report.json"
    try:
        write_atomically(path, json.dumps(report, indent=2) + "\n")
    except OSError as error:
        raise InputError(f"remediation_report_dir: {path} cannot be written: {error.strerror}.") from None
    return path
