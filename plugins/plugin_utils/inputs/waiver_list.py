"""Parsing `remediation_waivers`: a list, or a file that has one."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from ..access.files import yaml_files
from ..base.codec import encode
from ..base.objects import Json
from ..base.text import first_line, now, timestamp
from ..model.variables import sequence, text
from ..model.waivers import WAIVERS, Waiver

FIELDS = ("rule", "object", "reason", "expiry")
OTHER_NAMES = {"expires": "expiry", "until": "expiry"}
MAX_FILE_MEGABYTES = 1
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
TIME_OF_DAY = re.compile(r"(?:t|,? +)\d{1,2}:\d\d.*")
WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")


def parse(value: Any, rules: Collection[str] | None = None) -> list[Json]:
    """A list, or the path of a YAML or JSON file that has one. With None for the rules, any id is taken."""
    if isinstance(value, str) and not value.lstrip().startswith(("[", "{")):
        value = yaml_files.load_yaml(value.strip(), MAX_FILE_MEGABYTES, is_typed=True) or []
    if isinstance(value, Mapping) and [str(key).lower() for key in value] in (["waivers"], [WAIVERS]):
        value = next(iter(value.values())) or []
    waivers = []
    for number, entry in enumerate(sequence(value), 1):
        try:
            waivers.append(_waiver(entry, rules))
        except ValueError as error:
            raise ValueError(f"has a fault in entry {number}: {error}") from None
    return waivers


def as_of(options: Json, moment: datetime) -> Json:
    """The options with each waiver's expiry judged anew, once the server has told the time."""
    today = timestamp(moment)[:10]
    waivers = [encode(replace(waiver, expired=waiver.expiry < today)) for waiver in Waiver.all_in(options)]
    return {**options, WAIVERS: waivers} if waivers else options


def _waiver(entry: Any, rules: Collection[str] | None) -> Json:
    if not isinstance(entry, Mapping):
        raise ValueError(f"it is not a mapping of {', '.join(FIELDS)}")
    fields = {OTHER_NAMES.get(name := str(key).strip().lower(), name): value for key, value in entry.items()}
    if len(fields) < len(entry):
        raise ValueError("it has a key twice")
    if unknown := sorted(fields.keys() - {*FIELDS, "owner"}):
        raise ValueError(f"it has the unknown key {unknown[0]}")
    if lacking := [name for name in FIELDS if fields.get(name) is None or not str(fields[name]).strip()]:
        raise ValueError(f"it lacks {' and '.join(lacking)}")
    waiver: Json = {"owner": None}
    for name, value in fields.items():
        try:
            waiver[name] = str(typed_date(value)) if name == "expiry" else None if value is None else text(value)
        except ValueError as error:
            raise ValueError(f"its {name}, {first_line(str(value), 80)}, {error}") from None
    rule = waiver["rule"].lower()
    if rules is not None and rule not in rules:
        raise ValueError(f"{rule} is no rule's id. For a rule of your own, name its file in remediation_rules")
    reason, expiry = " ".join(waiver["reason"].split()), waiver["expiry"]
    return dict(encode(Waiver(rule, waiver["object"], reason, expiry, waiver["owner"], expired=expiry < now()[:10])))


def typed_date(value: Any) -> date:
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
