"""Reading a saved plan."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from ..access.files import user_files
from ..base.codec import decode
from ..base.errors import MALFORMED
from ..base.objects import Json
from ..base.versions import Version
from ..model.course import exact_releases
from ..model.plans import FORMAT, Plan, PlanPart
from ..model.variables import text

MAX_FILE_MEGABYTES = 64


def is_inline(value: Any) -> bool:
    """The plan itself, as AWX hands on the artifact of an assessment, and not the path of its file."""
    return isinstance(value, dict) or str(value).lstrip().startswith("{")


def load(value: Any) -> Plan:
    """Raises ValueError, worded to follow the variable's value."""
    try:
        given = json.dumps(value, default=str) if isinstance(value, dict) else text(value)
        stored = json.loads(given if is_inline(value) else user_files.read_text(given, MAX_FILE_MEGABYTES))
    except json.JSONDecodeError as error:
        raise ValueError(f"is not valid JSON: {error.msg}, line {error.lineno}") from None
    except RecursionError:
        stored = None
    if not isinstance(stored, dict) or "format" not in stored:
        raise ValueError("is not a plan as assess writes it: it has no key `format`, in lower case")
    if stored["format"] != FORMAT:
        raise ValueError(f"has format {stored['format']!r}, and this release reads format {FORMAT}")
    try:
        plan = Plan(clusters=list(map(_part, stored["clusters"])))
    except MALFORMED:
        raise ValueError("is not a plan as assess writes it: a field is missing, or has been changed") from None
    for change in (change for part in plan.clusters for change in part.changes if change != change.signed()):
        raise ValueError(
            f"has been edited, in its change to {change.rule} {change.object}. "
            "A change may be taken out, but not altered"
        )
    return plan


def _part(stored: Json) -> PlanPart:
    part = decode(PlanPart, {name: stored[name] for name in PlanPart.__annotations__ if name in stored})
    if not isinstance(stored["approvals"], list) or not all(map(str.strip, [part.name, *part.approvals])):
        raise TypeError
    str.strip(part.id), Version.parse(part.version), Version.parse(part.target_version)
    exact_releases([hop.to for hop in part.route])
    # Striking an approval out of the plan withdraws it for the later hops too.
    return replace(part, in_advance=[entry for entry in part.in_advance if entry in part.approvals])
