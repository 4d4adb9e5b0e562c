"""A run's memory, in files: each task is a process of its own, and large variables make Ansible slow."""

from __future__ import annotations

import fcntl
import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from ..access.files.atomic import write_atomically
from ..base.codec import decode, encode
from ..model.inspected_node import InspectedNode
from .events import Attempting, Decided, Event, Failed, Opened, Setback

E = TypeVar("E", bound=Event)
KINDS = {kind.__name__: kind for kind in Event.__subclasses__()}


def digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


@lru_cache(128)
def _decided(text: str) -> Decided:
    """Assessments are most of a journal, and a task reads it again for each provisional report."""
    return decode(Decided, json.loads(text))


class Journal:
    """What happened to one cluster. Each line is an event's kind and its JSON."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        directory.mkdir(parents=True, exist_ok=True)

    def add(self, event: Event) -> None:
        with (self.directory / "events").open("a") as events:
            fcntl.flock(events, fcntl.LOCK_EX)
            events.write(f"{type(event).__name__} {json.dumps(encode(event))}\n")

    def _lines(self) -> list[list[str]]:
        with (self.directory / "events").open("a+") as events:
            fcntl.flock(events, fcntl.LOCK_SH)
            events.seek(0)
            return [line.split(" ", 1) for line in events]

    def events(self) -> list[Event]:
        return [
            _decided(text) if name == Decided.__name__ else decode(KINDS[name], json.loads(text))
            for name, text in self._lines()
        ]

    def every(self, kind: type[E]) -> list[E]:
        """However often the cluster has been opened since."""
        return [decode(kind, json.loads(text)) for name, text in self._lines() if name == kind.__name__]

    def current(self, kind: type[E]) -> list[E]:
        """Since the cluster was last opened."""
        return self.since(Opened, kind)

    def last(self, kind: type[E]) -> E | None:
        """However often the cluster has been opened since."""
        texts = [text for name, text in self._lines() if name == kind.__name__]
        return decode(kind, json.loads(texts[-1])) if texts else None

    def since(self, last: type[Event], kind: type[E]) -> list[E]:
        lines = self._lines()
        start = max((index for index, (name, _) in enumerate(lines) if name == last.__name__), default=0)
        return [decode(kind, json.loads(text)) for name, text in lines[start:] if name == kind.__name__]

    @property
    def opened(self) -> Opened | None:
        return next(iter(self.current(Opened)), None)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """For hosts that race to do one thing."""
        with (self.directory / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def fail(self, message: str, refuses_plan: bool = False) -> None:
        if any(attempt.may_fail for attempt in self.current(Attempting)[-1:]):
            if message not in (setback.message for setback in self.since(Attempting, Setback)):
                self.add(Setback(message))
        elif message not in (failure.message for failure in self.current(Failed)):
            self.add(Failed(message, refuses_plan))

    @property
    def leader(self) -> str:
        """The identity under which this run holds the cluster's Lease from task to task. Empty if it does not."""
        return self.recall("leader")

    def remember(self, name: str, text: str) -> None:
        """For what is replaced, and so is no event."""
        write_atomically(self.directory / name, text)

    def recall(self, name: str) -> str:
        with suppress(FileNotFoundError):
            return (self.directory / name).read_text(encoding="utf-8")
        return ""

    def save_node(self, host: str, inspection: InspectedNode) -> None:
        write_atomically(self.directory / f"node-{digest(host)}", json.dumps(encode(inspection)))

    def node(self, host: str) -> InspectedNode:
        path = self.directory / f"node-{digest(host)}"
        if not path.exists():
            return InspectedNode("no play reached it (--limit?)")
        return decode(InspectedNode, json.loads(path.read_text()))

    def save_snapshot(self, text: str) -> str:
        with tempfile.NamedTemporaryFile("w", dir=self.directory, prefix="snapshot-", delete=False) as file:
            file.write(text)
        write_atomically(self.directory / "last-snapshot", file.name)
        return file.name

    def last_snapshot(self) -> str | None:
        link = self.directory / "last-snapshot"
        return Path(link.read_text()).read_text() if link.exists() else None


class Workspace:
    """The journals of a run, and which one each host works on."""

    def __init__(self, root: Path) -> None:
        self.root = root
        (root / "hosts").mkdir(parents=True, exist_ok=True)

    def open(self, *identity: str) -> Journal:
        return Journal(self.root / "clusters" / digest(*identity))

    def assign(self, host: str, journal: Journal) -> None:
        write_atomically(self.root / "hosts" / digest(host), str(journal.directory))

    def journal_of(self, host: str) -> Journal | None:
        link = self.root / "hosts" / digest(host)
        return Journal(Path(link.read_text())) if link.exists() else None

    def journals(self) -> list[Journal]:
        return [Journal(directory) for directory in self.root.glob("clusters/*")]

    def histories(self) -> dict[Path, list[Event]]:
        return {journal.directory: journal.events() for journal in self.journals()}

    def is_first(self, purpose: str) -> bool:
        """True for one caller in the run."""
        try:
            (self.root / purpose).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    def once(self, purpose: str, make: Callable[[], str]) -> str:
        """What the first caller in the run has made. The others wait for it."""
        path = self.root / digest(purpose)
        with path.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.exists():
                write_atomically(path, make())
        return path.read_text(encoding="utf-8")

    def clear(self) -> None:
        shutil.rmtree(self.root)
