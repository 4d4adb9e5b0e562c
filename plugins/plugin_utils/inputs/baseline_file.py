"""Reading the earlier report that `remediation_baseline` names."""

import json
from typing import Any

from ..access.files import user_files
from ..base.errors import MALFORMED
from ..base.objects import Json
from ..model import variables as parse

MAX_MEGABYTES = 200


def earlier_report(value: Any) -> Json:
    """Raises ValueError, worded to follow the variable's value."""
    text = user_files.read_text(parse.text(value), MAX_MEGABYTES)
    try:
        report: Json = json.loads(text)
        list(report["clusters"])
    except (*MALFORMED, RecursionError):
        raise ValueError("is not a report.json of this collection") from None
    if report.get("schema") != 1:
        raise ValueError(f"has the schema {report.get('schema')!r}, and this release reads schema 1")
    return report
