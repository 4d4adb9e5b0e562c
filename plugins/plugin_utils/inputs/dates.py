"""Dates as people type them."""

import re
from datetime import date
from typing import Any

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
TIME_OF_DAY = re.compile(r"(?:t|,? +)\d{1,2}:\d\d.*")
WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")


def parse(value: Any) -> date:
    """Raises ValueError, worded to follow the value. A time of day is dropped."""
    text = WEEKDAY.sub("", TIME_OF_DAY.sub("", " ".join(str(value)[:80].lower().split())))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text))
    parts = re.split(r"[-/., ]+", text.strip(". "))
    names = [part for part in parts if not part.isdecimal()]
    numbers = [int(part) for part in parts if part.isdecimal()]
    months = [n for n, month in enumerate(MONTHS, 1) if names and len(names[0]) > 2 and month.startswith(names[0])]
    readings = []
    if len(parts) == 3 and len(months) == len(names) == 1:
        readings = [(max(numbers), months[0], min(numbers))]
    elif len(parts) == len(numbers) == 3:
        first, second, third = numbers
        readings = [(first, second, third)] if first > 999 else [(third, second, first), (third, first, second)]
        # Nobody who writes dots puts the month first.
        readings = readings[:1] if "." in text else readings
    days = {day for reading in readings if (day := _day(*reading))}
    if len(days) > 1:
        raise ValueError(f"may be {' or '.join(sorted(map(str, days)))}. Write it in that form")
    if not days:
        raise ValueError("is not a date with a four-digit year, such as 2027-03-31")
    return days.pop()


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if year > 999 else None
    except (ValueError, OverflowError):
        return None
