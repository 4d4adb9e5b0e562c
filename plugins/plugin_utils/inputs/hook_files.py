"""The variable `remediation_hooks`: a task file for each event of an update."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from ansible.errors import AnsibleError
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.mod_args import ModuleArgsParser

from ..base.text import did_you_mean, first_line, listing
from ..update.state import Event

EVENTS: tuple[Event, ...] = get_args(Event)
EXAMPLE = "{before_hop: hooks/announce.yml}"


def paths(value: Any) -> dict[Event, str]:
    """By event, the file's full path. Raises ValueError, worded to follow the variable's value."""
    if not isinstance(value, Mapping):
        raise ValueError(f"is not a mapping from events to task files, such as {EXAMPLE}")
    for event, path in value.items():
        if event not in EVENTS:
            raise ValueError(
                f"has the event {event}{did_you_mean(str(event), EVENTS)}, but there are {listing(EVENTS)}"
            )
        if not isinstance(path, str) or not path.strip():
            raise ValueError(f"needs the path of one task file for {event}. That file can include others")
    return {event: os.path.abspath(os.path.expanduser(path.strip())) for event, path in value.items()}


def checked(value: Any) -> dict[Event, str]:
    """Ansible ends the whole run at an included file that it cannot parse, and no `rescue` or `always` follows."""
    for event, path in (found := paths(value)).items():
        if not os.path.isfile(path):
            raise ValueError(f"names {path} for {event}, which is not a file")
        try:
            for task in _tasks(DataLoader().load_from_file(path) or []):  # type: ignore[no-untyped-call]
                ModuleArgsParser(task_ds=task).parse()  # type: ignore[no-untyped-call]
        except (AnsibleError, TypeError) as error:
            raise ValueError(f"names {path} for {event}, which is no task file: {first_line(str(error))}") from None
    return found


def _tasks(listed: Any) -> Iterator[Any]:
    if not isinstance(listed, list) or not all(isinstance(task, Mapping) and "hosts" not in task for task in listed):
        raise TypeError("it has to be a list of tasks, with no play around them")
    for task in listed:
        parts = [task[key] for key in ("block", "rescue", "always") if key in task]
        yield from (inner for part in parts for inner in _tasks(part)) if parts else [task]
