"""Finding and reading the saved reports that `remediation_baseline` and `remediation_reports` name."""

import glob
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..access.files import user_files
from ..base.errors import MALFORMED
from ..base.objects import Json
from ..model import variables as parse

MAX_MEGABYTES = 200
NAME = "report.json"


def earlier_report(value: Any) -> Json:
    """Raises ValueError, worded to follow the variable's value."""
    return parsed(user_files.read_text(parse.text(value), MAX_MEGABYTES))


def parsed(text: str) -> Json:
    """Raises ValueError, worded to follow the name of its source."""
    try:
        report: Json = json.loads(text)
        schema, _ = report["schema"], list(report["clusters"])
    except json.JSONDecodeError as error:
        raise ValueError(f"is not a report.json of this collection: its JSON breaks in line {error.lineno}") from None
    except (*MALFORMED, RecursionError):
        raise ValueError("is not a report.json of this collection") from None
    if schema != 1:
        raise ValueError(f"has the schema {schema!r}, and this release reads schema 1")
    return report


def named_by(entry: str) -> list[Path]:
    """The files that a path, a directory or a glob stands for."""
    path = os.path.expanduser(entry)
    matches = [path] if os.path.lexists(path) else sorted(glob.glob(path, recursive=True))
    return [file for match in matches for file in _within(Path(match))]


def _within(path: Path) -> Iterator[Path]:
    """A report directory stands for its report.json alone, and not for its history or its plans."""
    if not os.path.isdir(path) or not os.access(path, os.R_OK | os.X_OK):
        yield path
    elif os.path.lexists(path / NAME):
        yield path / NAME
    else:
        for child in sorted(child for child in path.iterdir() if not child.name.startswith(".")):
            # A link to a directory can lead in a circle, so it is followed only to a report directory.
            is_folder = os.path.isdir(child) and (not child.is_symlink() or os.path.lexists(child / NAME))
            if is_folder or child.name.lower().endswith((".json", ".json.gz")):
                yield from _within(child)
