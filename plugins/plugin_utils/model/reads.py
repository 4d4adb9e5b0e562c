"""What a rule can ask to have read.

Each has a key that follows from the request and from the function that cuts the answer down. Two that differ in
either never share an entry of a snapshot.
"""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from types import FunctionType, GenericAlias
from typing import Any, Generic, Literal, NamedTuple, TypeVar, get_type_hints

from ..base.codec import encode
from ..base.errors import Missing
from ..base.objects import Json

T = TypeVar("T")
Needs = Literal["spec", "usual", "all"]
"""Of an object: just its name and spec, the fields that built-in rules go by, or any field at all."""


def _identity(keep: Callable[..., Any]) -> str:
    """Only a function at a module's top level is the same wherever its name is. It may have data bound to it."""
    if isinstance(keep, partial) and keep.args and not keep.keywords:
        return f"{_identity(keep.func)}{json.dumps(encode(list(keep.args)), sort_keys=True)}"
    if not isinstance(keep, FunctionType) or keep.__closure__ or not keep.__qualname__.isidentifier():
        raise TypeError(f"keep must be a function at the top level of a module, and {keep!r} is not")
    if "return" not in keep.__annotations__:
        raise TypeError(f"{keep.__name__} must declare the type that it returns")
    return f"{keep.__module__}.{keep.__name__}"


@dataclass(frozen=True)
class Read(ABC, Generic[T]):
    label: str
    """For messages."""

    def __post_init__(self) -> None:
        _ = self.key

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(json.dumps([type(self).__name__, *self._question()]).encode()).hexdigest()

    @abstractmethod
    def _question(self) -> tuple[object, ...]:
        """All that the answer depends on."""

    @abstractmethod
    def item_type(self) -> Any: ...


Reads = Iterator[Read[Any]]


@dataclass(frozen=True)
class Resource(Read[T]):
    """API objects of one kind."""

    collections: tuple[str, ...]
    """The API paths that have served them, in order of preference."""
    name: str = ""
    """Read this one object, not the list."""
    keep: Callable[[Json], T | None] = field(kw_only=True)
    """Cuts an object down to what rules need, or drops it. It must leave out whatever can hold a secret."""
    selector: str = ""
    fields: str = ""
    """A field selector. It only saves reading: `keep` must not count on it."""
    signs: tuple[str, ...] = ()
    """`keep` drops an object that has none of these words anywhere, so a gather leaves such objects unparsed."""
    optional: bool = False
    """A cluster that does not serve them has none. Otherwise they count as unread."""
    large: bool = False
    """Read as late as possible, so that one listing serves every rule that wants the kind."""
    within: tuple[str, ...] | None = None
    """Only the objects in these namespaces."""
    usable_in_part: bool = False
    """No finding comes of an object's absence, so the part that a gather has is worth judging."""
    needs: Needs = "usual"
    """An Insights archive has only the spec of some kinds, and masks fields of others."""

    @property
    def request(self) -> tuple[object, ...]:
        return self.collections, self.name, self.selector, self.fields, self.optional, *self.signs

    def only_in(self, namespaces: Iterable[str]) -> "Resource[T]":
        return replace(self, within=tuple(sorted(set(namespaces))))

    def in_part(self) -> "Resource[T]":
        """For a rule that judges each object by itself."""
        return replace(self, usable_in_part=True)

    def in_full(self) -> "Resource[T]":
        """For a rule that draws a conclusion from an object's absence."""
        return replace(self, usable_in_part=False)

    def _question(self) -> tuple[object, ...]:
        return *self.request, _identity(self.keep), self.needs

    def item_type(self) -> Any:
        return get_type_hints(self.keep.func if isinstance(self.keep, partial) else self.keep)["return"]


@dataclass(frozen=True)
class Log(Read[T]):
    """The end of a container's log. It may hold secrets, so only what `keep` makes of it is stored."""

    namespace: str
    pod: str
    container: str
    previous: bool
    keep: Callable[[str, str], T]
    """It is given the text and `argument`."""
    argument: str
    node: str

    def _question(self) -> tuple[object, ...]:
        return self.namespace, self.pod, self.container, self.previous, _identity(self.keep), self.argument

    def item_type(self) -> Any:
        return get_type_hints(self.keep)["return"]


@dataclass(frozen=True)
class OfNodes(Read[tuple[str, T | None, Missing | None]]):
    """One question to many nodes. Each item has a node's name, and either its answer or why there is none."""

    keep: Callable[[Any], T]
    """What it is given may hold secrets."""

    def _question(self) -> tuple[object, ...]:
        return _identity(self.keep), {part.name: getattr(self, part.name) for part in fields(self)[2:]}

    def item_type(self) -> Any:
        return GenericAlias(tuple, (str, get_type_hints(self.keep)["return"] | None, Missing | None))


@dataclass(frozen=True)
class OfDaemons(OfNodes[T]):
    """Through a container that runs on each node."""

    namespace: str
    container: str
    pods: dict[str, str]
    """By node."""


@dataclass(frozen=True)
class LogHeads(OfDaemons[T]):
    """The start of each one's log, in whole lines."""

    size: int


@dataclass(frozen=True)
class Script(OfDaemons[T]):
    """What one of the scripts for nodes prints, by key. A gather does not serve it."""

    name: str
    arguments: tuple[str, ...]
    prefix: tuple[str, ...]
    """The words that lead from the container to the node."""


@dataclass(frozen=True)
class Gathered(OfNodes[T]):
    """The start of a file that a must-gather has of each node. A node with no such file has no item."""

    nodes: tuple[str, ...]
    pattern: str
    """A glob, with `{node}` for the node's name."""
    member: str = ""
    """The file to take out of it, if it is an archive."""


@dataclass(frozen=True)
class Review(Read[list[str]]):
    """The server's own word on a subject's permissions. Its items are the fields of those that it denies."""

    details: Json

    def _question(self) -> tuple[object, ...]:
        return (self.details,)

    def item_type(self) -> Any:
        return list[str]


@dataclass(frozen=True)
class Provided(Read[T]):
    """What a variable names outside the cluster, such as a file on the controller."""

    variable: str
    arguments: Json
    """For the variable's loader."""
    view: type[T]

    def _question(self) -> tuple[object, ...]:
        return self.variable, self.arguments, repr(self.view)

    def item_type(self) -> Any:
        return self.view


@dataclass(frozen=True)
class Pulled:
    """A registry's answer for one image."""

    name: str
    failure: str = ""
    is_absent: bool = False
    """The failure is the registry's word that it does not have the image."""
    digest: str = ""
    components: dict[str, str] = field(default_factory=dict)
    """With `digest`, only for a release: each component's image."""


@dataclass(frozen=True)
class Images(Read[Pulled]):
    """Whether a registry has these images."""

    names: tuple[str, ...]
    platform: str
    pull_secret: str
    are_releases: bool

    def _question(self) -> tuple[object, ...]:
        return self.names, self.platform, self.pull_secret, self.are_releases

    def item_type(self) -> Any:
        return Pulled


class Endpoint(NamedTuple):
    """Where the cluster's monitoring answers. The empty one stands for a cluster that has none."""

    urls: tuple[str, ...] = ()
    authority: str = ""
    """The certificates that they are verified against."""
    obstacle: str = ""
    """Why it has no URL."""


@dataclass(frozen=True)
class Metrics(Read[T]):
    """One request to the cluster's monitoring."""

    endpoint: Endpoint
    path: str
    keep: Callable[[Any], T]
    saved: tuple[str, ...] = ()
    """The files in which a gather may have the answer."""

    def _question(self) -> tuple[object, ...]:
        return self.endpoint, self.path, _identity(self.keep)

    def item_type(self) -> Any:
        return get_type_hints(self.keep)["return"]


def warning_events(keep: Callable[[Json], T | None]) -> Resource[T]:
    """Events, but for the many that tell of no trouble."""
    return Resource("events", ("/api/v1/events",), keep=keep, fields="type!=Normal", usable_in_part=True)


def whole_object(item: Json) -> Json:
    """As `keep`, for a kind that holds no secret."""
    metadata = {key: value for key, value in item.get("metadata", {}).items() if key != "managedFields"}
    return {**item, "metadata": metadata}


def existence(_: Json) -> bool:
    """As `keep`, where it matters only that the object is there."""
    return True
