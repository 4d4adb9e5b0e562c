"""What was read from a cluster and its nodes: all that a rule may look at."""

from __future__ import annotations

import gc
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from operator import is_not
from typing import Any, TypeVar, cast

from ..base.codec import decode, encode
from ..base.errors import MALFORMED, Cause, Missing, RemediationError, UnreadError
from ..base.names import Patterns
from ..base.objects import Json
from ..base.text import now
from ..base.versions import Upgrade
from .inspected_node import InspectedNode
from .reads import Metrics, Read, Resource

T = TypeVar("T")
APPROVE = "remediation_approve"
EVERYWHERE = ""
"""In place of a namespace: the whole cluster."""


@dataclass
class Entry:
    """The answer to one read."""

    scopes: dict[str, str]
    """The namespaces that were asked for, or EVERYWHERE. With each, why its items may not be all, if they may not."""
    items: dict[str, list[Any]] = field(default_factory=dict)
    """By namespace."""
    collection: str = ""
    error: str = ""
    cause: Cause = "unusable"
    """Of the error."""
    is_served: bool = True
    has_platform: bool = False
    """The items may not be all, but those in the platform's own namespaces are."""
    odd: dict[str, dict[str, str]] = field(default_factory=dict)
    """By namespace and key: what is wrong with the tenants' objects that are left out of the items."""
    is_encoded: bool = False
    """The items are still plain JSON. Only the read knows their type."""
    is_for_fixes: bool = False
    """It was read only to weigh a fix, so nothing that is `derived` rests on it."""


@contextmanager
def _collector_paused() -> Iterator[None]:
    """While 15,000 pods are converted, looking for garbage among them takes as long again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def scopes_of(read: Read[Any]) -> tuple[str, ...]:
    return read.within if isinstance(read, Resource) and read.within is not None else (EVERYWHERE,)


@dataclass
class Snapshot:
    upgrade: Upgrade
    rules: list[str]
    options: Json = field(default_factory=dict)
    resources: dict[str, Entry] = field(default_factory=dict)
    """By the key of the read."""
    nodes: dict[str, InspectedNode] = field(default_factory=dict)
    """By inventory host."""
    observations: dict[str, Json] = field(default_factory=dict)
    """What earlier steps of this run saw, such as the failures of a migration."""
    time: str = field(default_factory=now)
    defects: dict[str, str] = field(default_factory=dict)
    """By rule: the exception that its `reads` raised."""
    odd: dict[str, dict[str, str]] = field(default_factory=dict)
    """By rule: the odd objects that it reports, on behalf of all the rules that read their kind."""

    def derived(self, make: Callable[[Snapshot], T]) -> T:
        """Worked out once for all the rules, and again after any new read."""
        basis = [entry for entry in self.resources.values() if not entry.is_for_fixes]
        known = vars(self).setdefault("_derived", {})
        earlier = known.get(make, ((), None))[0]
        if make not in known or len(earlier) != len(basis) or any(map(is_not, earlier, basis)):
            known[make] = basis, make(self)
        return cast(T, known[make][1])

    @cached_property
    def approved(self) -> Patterns:
        return Patterns(self.options.get(APPROVE, ()))

    def items(self, read: Read[T]) -> list[T]:
        groups, scopes = self._usable(read).items, scopes_of(read)
        return [item for name in (groups if EVERYWHERE in scopes else scopes) for item in groups.get(name, ())]

    def one(self, read: Read[T]) -> T | None:
        return next(iter(self.items(read)), None)

    def is_served(self, resource: Read[Any]) -> bool:
        """False for an optional kind that the cluster does not have."""
        return self._usable(resource).is_served

    def collection(self, resource: Resource[Any]) -> str:
        """The path at which this cluster serves the resource."""
        return self._usable(resource).collection

    def failure(self, read: Read[Any]) -> str:
        """Why it could not be read, for a rule that reports that itself and goes on. Empty if it was read."""
        if not self.has(read):
            return "not in the snapshot"
        is_usable_in_part = read.usable_in_part if isinstance(read, Resource) else isinstance(read, Metrics)
        return self.resources[read.key].error or ("" if is_usable_in_part else self.gap(read))

    def gap(self, read: Read[Any]) -> str:
        """Why a gather may hold only a part of what this read asks for."""
        entry = self.resources.get(read.key)
        if not entry or entry.error or entry.scopes.get(EVERYWHERE) == "":
            return ""
        return next(filter(None, map(entry.scopes.get, scopes_of(read))), "")

    def missing(self, read: Read[Any]) -> Missing | None:
        """What was asked for and is not all there, with the cause."""
        if (entry := self.resources.get(read.key)) and entry.error:
            return Missing(read.label, entry.cause, entry.error)
        if entry and (gap := self.gap(read)):
            return Missing(read.label, "not_gathered", gap, spares_platform=entry.has_platform)
        return None

    def is_ungathered(self, read: Read[Any]) -> bool:
        """Whether it failed only because a gather lacks it."""
        missing = self.missing(read) if self.failure(read) else None
        return missing is not None and missing.cause == "not_gathered"

    def has(self, read: Read[Any]) -> bool:
        """Whether it has been asked in all its namespaces, with whatever outcome."""
        entry = self.resources.get(read.key)
        if not entry:
            return False
        return bool(entry.error) or entry.scopes.get(EVERYWHERE) == "" or entry.scopes.keys() >= set(scopes_of(read))

    def entry(self, read: Read[Any]) -> Entry | None:
        if (entry := self.resources.get(read.key)) and entry.is_encoded:
            hint = read.item_type()
            with _collector_paused():
                entry.items = {name: [decode(hint, item) for item in items] for name, items in entry.items.items()}
            entry.is_encoded = False
        return entry

    def _usable(self, read: Read[Any]) -> Entry:
        if (failure := self.failure(read)) or not (entry := self.entry(read)):
            raise UnreadError(f"Could not read {read.label}: {failure}", self.missing(read))
        return entry

    @_collector_paused()
    def dumps(self) -> str:
        return json.dumps({**encode(self, omit_defaults=True), "time": self.time}, separators=(",", ":"))

    @classmethod
    @_collector_paused()
    def loads(cls, text: str) -> Snapshot:
        try:
            snapshot = decode(cls, json.loads(text))
        except MALFORMED:
            raise RemediationError("This is not a snapshot, as the `snapshot` action writes it.") from None
        for entry in snapshot.resources.values():
            entry.is_encoded = True
        return snapshot


@lru_cache(maxsize=1)
def shared(text: str) -> Snapshot:
    """The filter that decides and the task that records its decisions run in one process."""
    return Snapshot.loads(text)
