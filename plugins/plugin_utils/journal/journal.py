"""A run's memory, in files: each task is a process of its own, and large variables make Ansible slow."""

from __future__ import annotations

import fcntl
import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..access.files.atomic import write_atomically
from ..base.codec import decode, encode
from ..base.objects import Json
from ..model.inspected_node import InspectedNode


def _file_name(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


class Journal:
    """What happened to one cluster, as a list of events."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        directory.mkdir(parents=True, exist_ok=True)

    def add(self, kind: str, **fields: Any) -> None:
        with (self.directory / "events").open("a") as events:
            fcntl.flock(events, fcntl.LOCK_EX)
            events.write(json.dumps({"kind": kind, **fields}) + "\n")

    def events(self) -> list[Json]:
        with (self.directory / "events").open("a+") as events:
            fcntl.flock(events, fcntl.LOCK_SH)
            events.seek(0)
            return [json.loads(line) for line in events]

    def current(self, *kinds: str) -> list[Json]:
        """Events since the cluster was last connected to. Roles that run alone connect once each."""
        events = self.events()
        start = max((index for index, event in enumerate(events) if event["kind"] == "opened"), default=0)
        return [event for event in events[start:] if event["kind"] in kinds]

    @contextmanager
    def alone(self) -> Iterator[None]:
        """For hosts that race to do one thing."""
        with (self.directory / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def fail(self, message: str, refuses_plan: bool = False) -> None:
        if message not in (event["message"] for event in self.current("error")):
            self.add("error", message=message, refuses_plan=refuses_plan)

    def save_node(self, host: str, inspection: InspectedNode) -> None:
        write_atomically(self.directory / f"node-{_file_name(host)}", json.dumps(encode(inspection)))

    def node(self, host: str) -> InspectedNode:
        path = self.directory / f"node-{_file_name(host)}"
        if not path.exists():
            return InspectedNode(error="no play reached it (--limit?)")
        return decode(InspectedNode, json.loads(path.read_text()))

    def save_snapshot(self, text: str) -> str:
        with tempfile.NamedTemporaryFile("w", dir=self.directory, prefix="snapshot-", delete=False) as file:
            file.write(text)
        return file.name


class Workspace:
    """The journals of a run, and which one each host works on."""

    def __init__(self, root: Path) -> None:
        self._root = root
        (root / "hosts").mkdir(parents=True, exist_ok=True)

    def open(self, *identity: str) -> Journal:
        return Journal(self._root / "clusters" / _file_name(*identity))

    def assign(self, host: str, journal: Journal) -> None:
        write_atomically(self._root / "hosts" / _file_name(host), str(journal.directory))

    def journal_of(self, host: str) -> Journal | None:
        link = self._root / "hosts" / _file_name(host)
        return Journal(Path(link.read_text())) if link.exists() else None

    def journals(self) -> list[Journal]:
        return [Journal(directory) for directory in self._root.glob("clusters/*")]

    def histories(self) -> list[list[Json]]:
        return [journal.events() for journal in self.journals()]

    def is_first(self, purpose: str) -> bool:
        """True for one caller in the run."""
        try:
            (self._root / purpose).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    def clear(self) -> None:
        shutil.rmtree(self._root)
