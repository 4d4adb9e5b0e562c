"""The log of a driven update, over all its runs. It is stored as a ConfigMap, and ends up in report.json."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Literal

from ..base.codec import decode, encode
from ..base.errors import MALFORMED
from ..base.objects import Json, dig, labels_of, name_of
from .health_note import BeforeAndAfter
from .reads import Resource
from .records import COLLECTION, NAMESPACE

FORMAT = 1
LABEL = "remediation.ocp-upgrade/log"
KEY = "log.json"
MOST_BYTES = 500_000
"""A ConfigMap holds a megabyte."""


@dataclass
class Run:
    started: str
    finished: str
    """For a run that was cut short, the last time that it noted something."""
    user: str | None
    """The cluster's name for the user, or null."""
    machine: str
    status: Literal["running", "cut_short", "stopped", "finished"] = "running"
    """`running`, `finished`, `stopped`, or `cut_short` if the run was killed or lost the cluster."""
    error: str = ""


@dataclass
class Stage:
    """A hop with the pools that follow it, or a pool that was resumed."""

    kind: Literal["hop", "pool"]
    name: str
    started: str
    status: Literal["requested", "running", "interrupted", "finished"]
    finished: str | None = None
    estimated_minutes: int | None = None
    """The schedule's estimate from just before the step. Null for a step that
    someone else began."""


@dataclass(frozen=True)
class Backup:
    version: str
    time: str
    by: str
    """Whether the backup was taken by the `command` or confirmed by the `user`."""


@dataclass
class MadeChange:
    rule: str
    object: str
    description: str
    temporary: bool
    time: str
    undone: str | None = None
    """The time by which the change was put back, or null."""
    undoing: str = ""
    """How it was put back. Empty if no run of this update did it, and its undo record was seen to have gone."""


@dataclass(frozen=True)
class Stall:
    time: str
    during: str
    """The release that the cluster was taking."""
    rule: str
    object: str
    text: str


@dataclass
class UpdateLog:
    from_version: str
    """The release at the update's start."""
    to_version: str
    """The release at its end."""
    started: str
    """When the update began."""
    finished: str | None = None
    """Null until the update is complete or called off."""
    status: Literal["unfinished", "pools_paused", "complete", "called_off"] = "unfinished"
    """`unfinished`, `pools_paused` (only paused pools are left), `complete` or `called_off` (before the cluster
    moved)."""
    runs: list[Run] = field(default_factory=list)
    """Each run that had work, and this one."""
    stages: list[Stage] = field(default_factory=list)
    """Each hop and each resumed pool. A hop lasts until the last node of the pools that are not paused."""
    backups: list[Backup] = field(default_factory=list)
    """The backups."""
    changes: list[MadeChange] = field(default_factory=list)
    """The changes to the cluster. A change with no undo record, such as an operator's update, is missing if the run was
    killed during that fix."""
    stalls: list[Stall] = field(default_factory=list)
    """Each cause of a stall that the rules found."""
    health: BeforeAndAfter | None = None
    """Null, or the cluster's health before and after the update."""
    lacks_earlier_runs: bool = False
    """The update was begun by release 0.3.0, or its log was deleted or damaged. The hops, the backups and the changes
    that are still in place are then taken from the cluster."""
    is_abridged: bool = False
    """The log was over 500,000 bytes, so entries of earlier runs are missing."""


@dataclass(frozen=True)
class StoredLog:
    revision: int
    log: UpdateLog | None
    """None if it is damaged, or of another format."""


def to_config_map(log: UpdateLog, revision: int) -> Json:
    while len(text := json.dumps({"format": FORMAT, "revision": revision, **encode(log)}, indent=1)) > MOST_BYTES:
        log = _abridged(log)
    return {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": _name(text), "namespace": NAMESPACE, "labels": {LABEL: str(revision)}},
        "data": {KEY: text},
    }


def _abridged(log: UpdateLog) -> UpdateLog:
    """The largest list loses its middle third."""
    lists = ("runs", "stages", "backups", "changes", "stalls")
    entries = getattr(log, name := max(lists, key=lambda name: len(json.dumps(encode(getattr(log, name))))))
    third = len(entries) // 3
    shorter = replace(log, is_abridged=True)
    setattr(shorter, name, entries[:third] + entries[len(entries) - third :])
    return shorter


def _name(text: str) -> str:
    return f"ocp-upgrade-log-{hashlib.sha256(text.encode()).hexdigest()[:12]}"


def _stored(config_map: Json) -> StoredLog | None:
    if LABEL not in labels_of(config_map):
        return None
    try:
        fields = json.loads(text := dig(config_map, "data", KEY))
        if fields.pop("format") == FORMAT and _name(text) == name_of(config_map):
            return StoredLog(fields.pop("revision"), decode(UpdateLog, fields))
    except MALFORMED:
        pass
    return StoredLog(0, None)


LOGS = Resource("the update's log", (COLLECTION,), selector=LABEL, keep=_stored)


def newest(stored: list[StoredLog]) -> StoredLog | None:
    """A run that was killed while it replaced the log leaves two."""
    return max(stored, key=lambda found: found.revision, default=None)
