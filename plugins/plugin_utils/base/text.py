"""Text for people: safe to show, short, and worded alike everywhere."""

import difflib
import re
from collections.abc import Iterable
from datetime import datetime, timezone

TIME_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


def printable(text: str) -> str:
    """Spell out control characters, so that text cannot move the cursor or start a line of its own."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def first_line(text: str, limit: int = 400) -> str:
    """Servers follow some messages with a dump of the object, environment values included."""
    line = text.strip().partition("\n")[0].strip()
    return line if len(line) <= limit else f"{line[:limit]}..."


def last_line(text: str) -> str:
    """What ssh or sudo has to say comes after the login banner."""
    lines = [line for line in text.splitlines() if line.strip() and not re.search(r"onnection to \S+ closed\.", line)]
    return first_line(lines[-1]) if lines else ""


def listing(names: Iterable[str], limit: int = 10) -> str:
    names = list(names)
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """To follow the word in a sentence. Empty if nothing is like it."""
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f" (did you mean {close[0]}?)" if close else ""


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def duration(seconds: int, *, has_days: bool = True) -> str:
    """In its largest unit and the next."""
    parts: list[str] = []
    for unit, length in TIME_UNITS if has_days else TIME_UNITS[1:]:
        number, seconds = divmod(seconds, length)
        if number or parts:
            parts.append(count(number, unit) if number else "")
    return " ".join(filter(None, parts[:2])) or "less than a minute"


def now() -> str:
    return timestamp(datetime.now(timezone.utc))


def timestamp(moment: datetime) -> str:
    """As the API writes one."""
    return moment.astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
