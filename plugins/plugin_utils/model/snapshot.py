"""What was read from a cluster and its nodes: all that a rule may look at."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property

from ..base.errors import RemediationError, UnreadError
from ..base.names import Patterns
from ..base.objects import Json
from ..base.text import now
from ..base.versions import Upgrade

APPROVE = "remediation_approve"
UNREAD: Json = {"error": "not in the snapshot"}
FLEX_VOLUME, CRASHED = "has an inline FlexVolume", "has a container that has crashed"


@dataclass(frozen=True)
class Resource:
    """Objects that a rule reads."""

    key: str
    collections: tuple[str, ...]
    """The API paths that have served them, in order of preference."""
    name: str = ""
    """Read this one object, not the list."""
    selector: str = ""
    optional: bool = False
    """A cluster that does not serve them has none. Otherwise they count as unread."""
    keep: Callable[[Json], Json | None] | None = None
    """Cuts an object down to what rules need, or drops it. Required for kinds that can hold secrets."""
    large: bool = False
    """Read as late as possible, so that one listing serves every rule that wants the kind."""
    fields: str = ""
    """A field selector. It only saves reading: `keep` must not count on it."""
    within: tuple[str, ...] | None = None
    """The namespaces that matter. `keep` may be shown others too."""
    sign: str = ""
    """With `within`, for pods: those that show it matter too, wherever they are."""
    is_suspected: bool = True
    """If not, the sign is looked for only in a cluster with few pods, where that costs little."""
    piecemeal: bool = False
    """No finding comes of an object's absence, so the part that a gather has is worth judging."""


def warnings(key: str, keep: Callable[[Json], Json | None]) -> Resource:
    """Events, but for the many that tell of no trouble."""
    return Resource(key, ("/api/v1/events",), keep=keep, fields="type!=Normal", piecemeal=True)


@dataclass(frozen=True)
class Log:
    """The end of a container's log. It may hold secrets, so only what `keep` makes of it is stored."""

    namespace: str
    pod: str
    container: str
    previous: bool
    keep: Callable[[str], list[Json]]
    node: str = ""

    @property
    def key(self) -> str:
        return f"the {'previous ' if self.previous else ''}log of {self.namespace}/{self.pod} ({self.container})"


@dataclass(frozen=True)
class Review:
    """The server's own word on a subject's permissions. Its items are those that it denies."""

    key: str
    details: Json


@dataclass(frozen=True)
class Loaded:
    """Data on the controller. `load` gives its entry in the snapshot."""

    key: str
    load: Callable[[], Json]


Read = Resource | Log | Review | Loaded


@dataclass
class Snapshot:
    upgrade: Upgrade
    rules: list[str]
    options: Json = field(default_factory=dict)
    resources: dict[str, Json] = field(default_factory=dict)
    """By key: {"collection": path, "items": [...]}, with a "gap" if they may not be all, or {"error": text}."""
    nodes: dict[str, Json] = field(default_factory=dict)
    """By inventory host: what inspecting it showed, or {"error": text}."""
    observations: dict[str, Json] = field(default_factory=dict)
    """What earlier steps of this run saw, such as the failures of a migration."""
    time: str = field(default_factory=now)

    @cached_property
    def approved(self) -> Patterns:
        return Patterns(self.options.get(APPROVE, ()))

    def failure(self, resource: Read) -> str:
        """Why it could not be read, for a rule that reports that itself and goes on. Empty if it was read."""
        return str(self.resources.get(resource.key, UNREAD).get("error", ""))

    def items(self, resource: Read) -> list[Json]:
        return list(self._entry(resource)["items"])

    def one(self, resource: Resource) -> Json | None:
        return next(iter(self.items(resource)), None)

    def is_served(self, resource: Resource) -> bool:
        """False for an optional kind that the cluster does not have."""
        return not self._entry(resource).get("absent")

    def collection(self, resource: Resource) -> str:
        """The path at which this cluster serves the resource."""
        return str(self._entry(resource)["collection"])

    def _entry(self, resource: Read) -> Json:
        entry = self.resources.get(resource.key, UNREAD)
        if "error" in entry:
            raise UnreadError(f"Could not read {resource.key}: {entry['error']}")
        return entry

    def dumps(self) -> str:
        stored = {part.name: getattr(self, part.name) for part in fields(self)}
        return json.dumps({**stored, "upgrade": self.upgrade.to_json()})

    @classmethod
    def loads(cls, text: str) -> Snapshot:
        try:
            stored = json.loads(text)
            return cls(**{**stored, "upgrade": Upgrade.from_json(stored["upgrade"])})
        except (ValueError, TypeError, KeyError):
            raise RemediationError("This is not a snapshot, as the `snapshot` action writes it.") from None
