"""Operators' versions, and the ranges of `skipRange`."""

import operator
import re
from typing import Any

VERSION = r"v?(\d{1,18})(?:\.(\d{1,18}|[xX*]))?(?:\.(\d{1,18}|[xX*]))?(?:-([\w.-]+))?(?:\+[\w.-]+)?"
COMPARISON = re.compile(rf"\s*(>=|<=|!=|==|[<>=!]?)\s*{VERSION}")
TESTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "!=": operator.ne, "!": operator.ne}


def order(text: str) -> tuple[Any, ...]:
    """Empty for text that is no version."""
    match = re.fullmatch(VERSION, text.strip())
    return _order(*match.groups()) if match else ()


def _order(major: str, minor: str | None, patch: str | None, preview: str | None) -> tuple[Any, ...]:
    """It ends at a wildcard. A preview comes before its release, and numbers in it before words."""
    numbers = [major, minor or "0", patch or "0"]
    if wild := [index for index, number in enumerate(numbers) if not number.isdigit()]:
        return tuple(map(int, numbers[: wild[0]]))
    parts = [
        (0, int(part), "") if re.fullmatch(r"\d{1,18}", part) else (1, 0, part) for part in (preview or "").split(".")
    ]
    return *map(int, numbers), (0, *parts) if preview else (1,)


def is_in_range(version: str, ranges: str) -> bool:
    """A range that cannot be read has no version, as for OLM."""
    own, alternatives = order(version), ranges.split("||")
    if not own or not all(part.strip() and not COMPARISON.sub("", part).strip() for part in alternatives):
        return False

    def holds(comparison: re.Match[str]) -> bool:
        bound = _order(*comparison.groups()[1:])
        return bool(TESTS.get(comparison[1], operator.eq)(own[: len(bound)], bound))

    return any(all(map(holds, COMPARISON.finditer(part))) for part in alternatives)
