"""Status conditions."""

from .objects import Json, dig
from .text import first_line

MESSAGE_LINES = 4


def condition(item: Json | None, kind: str) -> Json:
    """Empty where the object has none of that type."""
    return next((found for found in dig(item, "status", "conditions", default=[]) if found.get("type") == kind), {})


def is_true(item: Json | None, kind: str) -> bool:
    return condition(item, kind).get("status") == "True"


def told(found: Json) -> list[str]:
    """A condition as evidence."""
    head = f"{found.get('type')}={found.get('status')}"
    head += f" ({found['reason']})" if found.get("reason") else ""
    head += f" since {found['lastTransitionTime']}" if found.get("lastTransitionTime") else ""
    lines = [first_line(line) for line in str(found.get("message") or "").splitlines() if line.strip()]
    return [f"{head}: {lines[0]}", *lines[1:MESSAGE_LINES]] if lines else [head]
