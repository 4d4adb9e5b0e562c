"""Reading the plan that `remediation_plan` names, and refusing one that has been edited."""

import json
from collections.abc import Iterator
from typing import Any

from ..access.files import user_files
from ..base.errors import MALFORMED
from ..base.objects import Json
from ..base.versions import Version
from ..model.plans import CLUSTER_FIELDS, FORMAT, digest
from ..model.variables import text

MAX_FILE_MEGABYTES = 64


def load(value: Any) -> Json:
    """Raises ValueError, worded to follow the variable's value."""
    try:
        plan = json.loads(user_files.read_text(text(value), MAX_FILE_MEGABYTES))
    except json.JSONDecodeError as error:
        raise ValueError(f"is not valid JSON: {error.msg}, line {error.lineno}") from None
    except RecursionError:
        plan = None
    if not isinstance(plan, dict) or "format" not in plan:
        raise ValueError("is not a plan as assess writes it: it has no key `format`, in lower case")
    if plan["format"] != FORMAT:
        raise ValueError(f"has format {plan['format']!r}, and this release reads format {FORMAT}")
    try:
        edited = [change for cluster in plan["clusters"] for change in _edited(cluster)]
    except MALFORMED:
        raise ValueError("is not a plan as assess writes it: a field is missing, or has been changed") from None
    if edited:
        raise ValueError(f"has been edited, in its change to {edited[0]}. A change may be taken out, but not altered")
    return plan


def _edited(cluster: Json) -> Iterator[str]:
    for key in CLUSTER_FIELDS:
        (Version.parse if key.endswith("version") else str.strip)(cluster[key])
    if not isinstance(cluster["approvals"], list) or not all(map(str.strip, cluster["approvals"])):
        raise TypeError
    for change in cluster["changes"]:
        if change["digest"] != digest({key: value for key, value in change.items() if key != "digest"}):
            yield f"{change['rule']} {change['object']}"
