"""The names of drivers, and the record of a driver's wrapping."""

import json
import re
from typing import Any

from ...model.variables import Variable, words

RECORD_FORMAT = 1

DRIVER_NAME = re.compile(r"[\w-][\w.-]*(/[\w.-]+)*")


def record_text(original: str, wrapper: str, since: str) -> str:
    return json.dumps({"format": RECORD_FORMAT, "original": original, "wrapper": wrapper, "since": since}) + "\n"


def parse_record(text: str) -> dict[str, str]:
    """Raises ValueError with what is wrong."""
    try:
        record = json.loads(text)
        found = record["format"]
        if found == RECORD_FORMAT:
            return {key: str(record[key]) for key in ("original", "wrapper", "since")}
    except (ValueError, TypeError, KeyError):
        raise ValueError("is damaged") from None
    raise ValueError(f"has format {found!r}, and this release reads format {RECORD_FORMAT}")


def driver_names(value: Any) -> list[str]:
    names = [word.replace("~", "/") for word in words(value)]
    if wrong := [name for name in names if not DRIVER_NAME.fullmatch(name)]:
        raise ValueError(f"holds {wrong[0]!r}, which is not a driver's name, such as example.com/nfs")
    return names


DECLARED_DRIVERS: Variable[list[str]] = Variable(
    "flexvolume_drivers",
    driver_names,
    [],
    "The drivers that need the fix, as `vendor/driver`, besides those that mounts or events show",
    "nodes",
    type="list",
    spec={"elements": "str"},
)
