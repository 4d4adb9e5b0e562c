"""What `--diff` shows."""

from typing import Any

from ..base.objects import Json
from ..base.text import printable
from ..model.findings import Change
from ..model.records import Record


def of_change(subject: str, change: Change) -> Json:
    return _diff(subject, change.description, change.before, change.after)


def of_undo(record: Record, outcome: str) -> Json:
    fields = record.details.get("fields", ())
    changed, original = (
        {".".join(field["path"]): field[side]["value"] for field in fields if field.get(side)}
        for side in ("after", "before")
    )
    return _diff(record.object, outcome, record.details.get("body", changed), original)


def _diff(subject: str, description: str, before: Any, after: Any) -> Json:
    if not before and not after:
        return {"prepared": printable(f"{subject}: {description}")}
    headers = {"before_header": printable(subject), "after_header": printable(f"{subject}: {description}")}
    return {**headers, "before": before or "", "after": after or ""}
