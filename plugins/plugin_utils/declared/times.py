"""The time of the read, as an expression sees it."""

from __future__ import annotations

import operator
import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from jinja2 import Undefined, pass_context
from jinja2.runtime import Context

from .compared_version import Comparison, ExpressionError

TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)?(Z|[+-]\d\d:?\d\d)", re.A | re.I)
UNITS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 7 * 86400}
# Not M, which some mean for months.
SPELLINGS = {spelling: length for unit, length in UNITS.items() for spelling in (unit, unit[:-1], unit[0])}
AMOUNT = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([a-z]+) ?", re.A)
NO_DURATION = "needs one duration in quotes for the test older_than, such as '90m', '36h' or '7d'"


def seconds_in(duration: Any) -> float:
    amounts = AMOUNT.findall(duration) if isinstance(duration, str) and not AMOUNT.sub("", duration) else []
    if not amounts or any(unit not in SPELLINGS for _, unit in amounts):
        raise ExpressionError(NO_DURATION)
    return sum(float(number) * SPELLINGS[unit] for number, unit in amounts)


def _moment(value: Any) -> datetime:
    """A time with no zone could be a day off, so it is refused with all else that is no timestamp."""
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    if match := TIMESTAMP.fullmatch(str(value).strip()):
        with suppress(ValueError):
            return datetime.strptime("{}T{}{}".format(*match.groups()).upper(), "%Y-%m-%dT%H:%M:%S%z")
    found = "null" if value is None else "an empty text" if value == "" else "something else"
    raise ExpressionError(f"needs a timestamp with a time zone, such as 2026-03-01T02:00:00Z, and was given {found}")


def _comparing(comparison: Comparison) -> Comparison:
    return lambda own, other: comparison(_moment(own), _moment(other))


class ReadTime(str):
    """Text that compares with a timestamp as a time, whatever the zone."""

    __eq__, __ne__ = _comparing(operator.eq), _comparing(operator.ne)
    __lt__, __le__ = _comparing(operator.lt), _comparing(operator.le)
    __gt__, __ge__ = _comparing(operator.gt), _comparing(operator.ge)
    __hash__ = str.__hash__


@pass_context
def older_than(context: Context, value: Any, duration: Any = None) -> bool:
    return (_moment(context["now"]) - _moment(value)).total_seconds() > seconds_in(duration)
