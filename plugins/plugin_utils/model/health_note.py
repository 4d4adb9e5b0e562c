"""The health note: what was healthy before an update. It is stored in ConfigMaps, as gzipped JSON."""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..base.codec import decode, encode
from ..base.errors import MALFORMED
from ..base.objects import Json, dig, labels_of, name_of
from .reads import Resource
from .records import COLLECTION, NAMESPACE

FORMAT = 1
LABEL = "remediation.ocp-upgrade/health"
RULE_ID = "workload_regressed"
HEAD, BODY = "note.json", "health.json.gz"
DROPPED = "dropped health note"
"""The observation that holds a note which `restore` has deleted, for the assessment that ends its run."""
PART_BYTES = 700_000
"""A ConfigMap holds a megabyte."""


class Mark(NamedTuple):
    """How one thing stands. What has no pods counts as one."""

    ready: int
    wanted: int
    uid: str = ""
    """Its first characters."""
    generation: int = 0
    revision: str = ""
    """It changes with the pod template, and not with the number of pods."""

    @property
    def is_healthy(self) -> bool:
        return self.ready >= self.wanted


Health = dict[str, dict[str, Mark]]
"""By kind and object. A kind that could not be read is absent, and one with no objects is empty."""


@dataclass(frozen=True)
class Position:
    """How far the cluster has got."""

    version: str = ""
    started: str = ""
    is_complete: bool = False
    """These three are of the newest entry in the ClusterVersion's history."""
    behind: dict[str, int] = field(default_factory=dict)
    """By pool, the number of nodes that have yet to be updated."""


@dataclass(frozen=True)
class HealthNote:
    time: str
    target: str = ""
    position: Position | None = None
    """None where the note is too damaged to say."""
    parts: int = 1
    sha256: str = ""


@dataclass(frozen=True)
class Part:
    name: str
    content: str
    """In base64."""
    note: HealthNote | None = None
    """Only the first part has it. That part is written last and deleted first, so half a note is no note."""
    problem: str = ""


@dataclass(frozen=True)
class Stored:
    name: str
    note: HealthNote
    packed: bytes = b""
    problem: str = ""
    """Why it cannot be used, worded to follow its name."""

    def health(self) -> Health:
        return dict(decode(Health, json.loads(gzip.decompress(self.packed))))


class Count(NamedTuple):
    healthy: int
    total: int


@dataclass(frozen=True)
class Tally:
    kind: str
    """`workloads`, `virtual machines`, `operators`, `nodes` or `alerts`."""
    before: Count | None
    """The healthy number and the total, or null if unread. For alerts the total is the number that are firing."""
    after: Count | None
    """The same after the update."""

    def __str__(self) -> str:
        def said(count: Count | None) -> str:
            if count is None:
                return "an unknown number"
            return str(count.total) if self.kind == "alerts" else f"{count.healthy} of {count.total}"

        subject = "Firing alerts" if self.kind == "alerts" else f"Healthy {self.kind}"
        return f"{subject}: {said(self.before)} before the update, and {said(self.after)} now."


@dataclass(frozen=True)
class BeforeAndAfter:
    noted: str
    """When the health was noted."""
    compared: str
    """When it was compared."""
    tallies: list[Tally]


def to_config_maps(time: str, target: str, position: Position, health: Health) -> list[Json]:
    """In the order in which they are to be created."""
    packed = gzip.compress(json.dumps(health, separators=(",", ":"), sort_keys=True).encode(), mtime=0)
    chunks = [packed[start : start + PART_BYTES] for start in range(0, len(packed), PART_BYTES)]
    note = HealthNote(time, target, position, len(chunks), hashlib.sha256(packed).hexdigest())
    head = json.dumps({"format": FORMAT, **encode(note)}, indent=1)
    stem = f"ocp-upgrade-health-{hashlib.sha256(head.encode()).hexdigest()[:12]}"
    return [
        {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": f"{stem}-{number}", "namespace": NAMESPACE, "labels": {LABEL: str(number)}},
            "data": {HEAD: head} if number == 1 else {},
            "binaryData": {BODY: base64.b64encode(chunk).decode()},
        }
        for number, chunk in reversed(list(enumerate(chunks, 1)))
    ]


def is_first_part(config_map: Json) -> bool:
    return name_of(config_map).endswith("-1")


def _part(config_map: Json) -> Part | None:
    if LABEL not in labels_of(config_map):
        return None
    part = Part(name_of(config_map), str(dig(config_map, "binaryData", BODY, default="")))
    if not is_first_part(config_map):
        return part
    problem = "is damaged"
    try:
        fields = json.loads(head := dig(config_map, "data", HEAD))
        if (found := fields.pop("format")) != FORMAT:
            problem = f"has format {found!r}, and this release reads format {FORMAT}"
        elif hashlib.sha256(head.encode()).hexdigest()[:12] in part.name:
            return replace(part, note=decode(HealthNote, fields))
    except MALFORMED:
        pass
    created = str(dig(config_map, "metadata", "creationTimestamp", default=""))
    return replace(part, note=HealthNote(created), problem=problem)


PARTS = Resource("the health note", (COLLECTION,), selector=LABEL, keep=_part)


def newest(parts: list[Part]) -> Stored | None:
    """A run that was killed while it replaced a note leaves two."""
    if not (heads := [(part.note.time, part.name, part.note, part.problem) for part in parts if part.note]):
        return None
    _, name, note, problem = max(heads, key=lambda head: head[:2])
    if problem:
        return Stored(name, note, problem=problem)
    contents = {part.name: part.content for part in parts}
    names = [f"{name.removesuffix('1')}{number}" for number in range(1, note.parts + 1)]
    if lost := [name for name in names if name not in contents]:
        return Stored(name, note, problem=f"has lost its part {lost[0]}")
    try:
        packed = b"".join(base64.b64decode(contents[name]) for name in names)
    except ValueError:
        packed = b""
    is_whole = hashlib.sha256(packed).hexdigest() == note.sha256
    return Stored(name, note, packed) if is_whole else Stored(name, note, problem="is damaged")
