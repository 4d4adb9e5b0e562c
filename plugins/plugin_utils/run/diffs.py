"""What `--diff` shows."""

from collections.abc import Iterable
from typing import Any

from ..base.objects import Json
from ..base.text import printable
from ..model.details import Create, Patch, State
from ..model.findings import Change
from ..model.records import Record


def of_change(subject: str, change: Change) -> Json:
    return _diff(subject, change.description, change.before, change.after)


def of_undo(record: Record, outcome: str) -> Json:
    details = record.details
    changed = _values((edit.path, edit.after) for edit in details.fields) if isinstance(details, Patch) else None
    original = _values((edit.path, edit.before) for edit in getattr(details, "fields", ()))
    return _diff(record.object, outcome, details.body if isinstance(details, Create) else changed, original)


def _values(states: Iterable[tuple[tuple[str, ...], State]]) -> Json:
    return {".".join(path): state["value"] for path, state in states if state}


def _diff(subject: str, description: str, before: Any, after: Any) -> Json:
    if not before and not after:
        return {"prepared": printable(f"{subject}: {description}")}
    headers = {"before_header": printable(subject), "after_header": printable(f"{subject}: {description}")}
    return {**headers, "before": before or "", "after": after or ""}
