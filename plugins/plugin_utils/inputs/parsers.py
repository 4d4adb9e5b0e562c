"""The parsers of single variables. Each raises ValueError, worded to follow the value."""

import difflib
import os
import posixpath
import re
import shlex
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from ..checks.flexvolume.drivers import driver_names
from ..model import variables as parse
from ..model.course import exact_releases
from ..model.rule import OWN_RULES

OWN_RULE_HINT = f"For a rule of your own, name its file in {OWN_RULES}."
MODE = re.compile(r"(?:0o?)?([46][046][04])")
EVERY_HOP = "every_hop"
SHELL_SYNTAX = ("|", "||", "&&", "&", ";", ">", ">>", "<", "2>&1", "cd")


def some_words(value: Any) -> list[str]:
    """An empty list would lift the limit that the variable is there to set."""
    if not (entries := parse.words(value)):
        raise ValueError("has no entry. Give at least one, or remove the variable")
    return entries


def fix_entries(value: Any, known: Collection[str] | None = None) -> list[str]:
    for entry in (entries := some_words(value)):
        rule, colon, _ = entry.partition(":")
        if not colon:
            raise ValueError(f"has the entry {entry!r}, which is not of the form rule:object")
        if known is not None and rule not in known:
            raise ValueError(unknown_rule(rule, known))
    return entries


def rule_ids(value: Any, known: Collection[str] | None = None) -> list[str]:
    ids = [word.lower() for word in parse.words(value)]
    for rule in ids:
        if known is not None and rule not in known:
            raise ValueError(unknown_rule(rule, known))
    return ids


def unknown_rule(rule: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(rule, known, n=1)
    hint = f"Did you mean {close[0]}?" if close else OWN_RULE_HINT
    return f"names an unknown rule id, {rule!r}. {hint} The rules are {', '.join(known)}"


def file_mode(value: Any) -> int:
    """YAML hands 0640 over as the number 416, and 640 as 640. No number is a valid mode in both readings."""
    digits = str(value).strip().strip("\"'").lower()
    readings = [digits, *([f"{int(digits):o}"] if re.fullmatch(r"[1-9][0-9]{2}", digits) else [])]
    for match in filter(None, map(MODE.fullmatch, readings)):
        return int(match[1], 8)
    raise ValueError(
        "is not a mode for the report's files, such as 0600, 0640, 0660 or 0644. "
        "Directories get the matching mode by themselves"
    )


def label_key(value: Any) -> str:
    if not re.fullmatch(r"([\w.-]+/)?[\w.-]+", key := parse.text(value)):
        raise ValueError("is not the key of a label or an annotation, such as example.com/team")
    return key


def backups(value: Any) -> bool | list[str]:
    if str(value).strip().lower() == EVERY_HOP:
        return [EVERY_HOP]
    with suppress(ValueError):
        return parse.boolean(value)
    try:
        return exact_releases(value)
    except ValueError as error:
        raise ValueError(f"takes true, false, {EVERY_HOP} or the releases that are backed up. It {error}") from None


def seconds_or_zero(value: Any) -> int:
    return 0 if str(value).strip() == "0" else parse.seconds(value)


def zoned_time(value: Any) -> datetime | None:
    example = "such as 2027-03-31T05:00+02:00 or 2027-03-31T03:00Z"
    try:
        moment = datetime.fromisoformat(re.sub(r" *(Z|UTC)$", "+00:00", str(value).strip().upper()))
    except ValueError:
        raise ValueError(f"is not an ISO 8601 time with a date and a zone, {example}") from None
    if not moment.tzinfo:
        raise ValueError(f"has no time zone, and the controller's may not be yours. Write it with one, {example}")
    return moment


def cluster_count(value: Any) -> int:
    if not str(value).strip().isdecimal() or not parse.number(value):
        raise ValueError("is not a number of clusters, 1 or more")
    return int(value)


def command(value: Any) -> list[str]:
    if isinstance(value, str) and not value.lstrip().startswith("["):
        try:
            value = shlex.split(value)
        except ValueError:
            raise ValueError("has a quote that is not closed") from None
    arguments = parse.sequence(value)
    for argument in arguments:
        # As a number, 3.10 would reach the installer as 3.1.
        if isinstance(argument, bool) or not isinstance(argument, str | int) or "\0" in str(argument):
            raise ValueError("has an argument that is not text. Put each in quotes")
        if argument in SHELL_SYNTAX:
            raise ValueError(f"has {argument}, but no shell runs it. Put such steps in a script, and name that")
    return [str(argument) for argument in arguments]


def directory(value: Any) -> Path:
    if not (path := Path(os.path.expanduser(parse.text(value))).absolute()).is_dir():
        raise ValueError("is not a directory on the controller")
    return path


def absolute_path(value: Any) -> str:
    if not parse.text(value).startswith("/"):
        raise ValueError("needs absolute paths")
    return posixpath.normpath(parse.text(value))


def absolute_paths(value: Any) -> list[str]:
    return [*map(absolute_path, parse.words(value))]


def boolean_or_drivers(value: Any) -> bool | list[str]:
    try:
        return parse.boolean(value)
    except ValueError:
        return driver_names(value)


def service_name(value: Any) -> str:
    if not re.fullmatch(r"\w[\w.@-]*", parse.text(value)):
        raise ValueError("is not the name of a service")
    return parse.text(value)
