"""A driver directory as inspection found it, and the record of its wrapping."""

from __future__ import annotations

import json
import posixpath
import re
from dataclasses import dataclass, field
from typing import Any, Literal

from ...base.objects import Json
from ...model.variables import words
from . import reply
from .reply import Reply

RECORD_FORMAT = 1

# superseded: recorded, but the executable is no longer (or not yet) the wrapper.
# tampered: the wrapper, the backup or the record is not as it was written.
State = Literal["untouched", "wrapped", "superseded", "tampered"]
DRIVER_NAME = re.compile(r"[\w-][\w.-]*(/[\w.-]+)*")


@dataclass
class Driver:
    directory: str
    identity: str = ""
    problem: str = ""
    """Why it cannot be started at all."""
    state: State = "untouched"
    obstacle: str = ""
    """Why it cannot be wrapped or unwrapped."""
    record: Json = field(default_factory=dict)
    launch: Json = field(default_factory=dict)
    restart_pending: bool = False
    init: str | None = None
    """What `init` printed, if it was run."""

    @property
    def entry(self) -> str:
        return posixpath.basename(self.directory)

    @property
    def name(self) -> str:
        """As pods name it."""
        return self.entry.replace("~", "/")

    @property
    def file_name(self) -> str:
        return self.entry.rpartition("~")[2]

    @property
    def executable(self) -> str:
        return f"{self.directory}/{self.file_name}"

    @property
    def restart_marker(self) -> str:
        return f"{self.directory}/.{self.file_name}.restart"

    @property
    def hidden(self) -> bool:
        return self.entry.startswith(".")

    @property
    def reply(self) -> Reply | None:
        if self.problem:
            return Reply(self.problem)
        return None if self.init is None else reply.parse(self.init)


def drivers_of(node: Json) -> list[Driver]:
    return [Driver(**fields) for fields in node.get("drivers", ())]


def record_text(original: str, wrapper: str, since: str) -> str:
    return json.dumps({"format": RECORD_FORMAT, "original": original, "wrapper": wrapper, "since": since}) + "\n"


def parse_record(text: str) -> Json:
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
