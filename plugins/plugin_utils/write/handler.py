"""What makes one kind of change. A file in handlers/ is found by the details that its class names."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from ..access.api import Api
from ..access.live.client import Client
from ..access.shell import Shell
from ..access.waits import wait_until_clear
from ..base.objects import Json
from ..model.details import Details
from ..model.records import Record
from .lease import Lease

D = TypeVar("D", bound=Details)


class Surroundings(Protocol):
    """The ways to the cluster and the host, each opened on first use, and to the user."""

    @property
    def api(self) -> Api: ...

    @property
    def client(self) -> Client: ...

    @property
    def host_shell(self) -> Shell: ...

    def progress(self, message: str) -> None: ...

    def warn(self, message: str) -> None: ...

    def note_record(self, record: Record, is_there: bool) -> None: ...


class Handler(ABC, Generic[D]):
    by_details: ClassVar[dict[type[Details], type[Handler[Any]]]] = {}

    def __init_subclass__(cls, of: type[Details] | None = None) -> None:
        super().__init_subclass__()
        if of:
            Handler.by_details[of] = cls

    def __init__(self, details: D, surroundings: Surroundings, lease: Lease) -> None:
        self.details, self.surroundings, self.lease = details, surroundings, lease

    @abstractmethod
    def make(self) -> Json | None:
        """Returns what the change showed, if its rule is to know."""

    def wait(self, obstacle: Callable[[], str], seconds: int) -> str:
        def make_way(message: str) -> None:
            self.lease.release()
            self.surroundings.progress(message)

        return wait_until_clear(obstacle, seconds, make_way, longest_pause=1)


class Undoable(Handler[D]):
    """Its change has a record on the cluster."""

    may_be_written = False

    @abstractmethod
    def undo(self, record: Record) -> str:
        """Returns what was done."""

    @abstractmethod
    def is_made(self) -> bool: ...

    def to_first_record(self) -> Details | None:
        """Before it is made: the details that the record is to hold. None if there is nothing left to do."""
        return self.details

    def to_record(self) -> Details | None:
        """Once it is made: the details that the record is to keep. None if there is nothing to undo."""
        return self.details
