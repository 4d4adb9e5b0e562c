"""The requests that the collection makes, whichever way they reach the server."""

import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote, urlencode

from ..base.errors import ApiError
from ..base.objects import Json, dig
from ..model.reads import Needs
from .clock import ServerClock
from .waits import retried

PAGE_SIZE = 500
HEALTH = "/healthz"
FIELD_MANAGER = "ocp-upgrade-remediation"
"""Of a patch. Flux takes away the fields of any manager whose name starts with kubectl."""
TOKEN_EXPIRED = 410
"""The status of a listing's next page, once it has to be begun again."""
QUICK_FAILURE_SECONDS = 1
GO_ESCAPES = {ord(char): f"\\u{ord(char):04x}" for char in "<>&\u2028\u2029"}
DEEPEST = 100
EARLY_TOKEN = re.compile(rb'[^\[]{0,300}"continue":"([\w=-]+)"')
TEXT_OR_BRACKET = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]')
Replies = dict[str, Json | ApiError]
"""By path."""
Signs = tuple[str, ...]
"""Words of which each wanted object has one in its text. A gather need not parse the others."""


class PodJob(NamedTuple):
    namespace: str
    container: str
    prefix: Sequence[str]
    """The words before the shell that runs the script."""
    script: str
    """It finds the seconds that it has in the variable `seconds`."""


def object_path(collection: str, name: str) -> str:
    return f"{collection}/{quote(name, safe=':@')}"


def page_path(collection: str, selector: str = "", fields: str = "", token: str = "") -> str:
    query = {"limit": PAGE_SIZE, "labelSelector": selector, "fieldSelector": fields, "continue": token}
    return f"{collection}?{urlencode({key: value for key, value in query.items() if value})}"


def following_page(path: str, reply: bytes) -> str:
    """Its path, if the reply says so ahead of its items, as those of the built-in kinds do. Otherwise empty."""
    if f"?limit={PAGE_SIZE}" not in path or not (token := EARLY_TOKEN.match(reply)):
        return ""
    return f"{path.partition('&continue=')[0]}&{urlencode({'continue': token[1]})}"


def encode(body: Json | list[Json]) -> str:
    """On one line, as Go writes it: old servers compare a ControllerRevision's data byte for byte."""
    text = json.dumps(body, separators=(",", ":"), ensure_ascii=False).encode(errors="backslashreplace").decode()
    return text.translate(GO_ESCAPES)


def decode(reply: str | bytes) -> Json:
    try:
        decoded = json.loads(reply)
    except RecursionError:
        decoded = decode(_flattened(reply if isinstance(reply, bytes) else reply.encode()))
        # An object that is read by its name may be written back, and must be whole.
        if not str(decoded.get("kind")).endswith("List"):
            raise ApiError(422, "the object's fields are nested too deeply to be read") from None
    except ValueError:
        decoded = None
    if not isinstance(decoded, dict):
        raise ApiError(0, "the server's reply is cut short, or is not JSON")
    return decoded


def _flattened(reply: bytes) -> bytes:
    """A tenant can nest `managedFields` deeper than Python reads. No rule looks so far, so those parts are emptied."""
    parts, start, depth = [], 0, 0
    for token in TEXT_OR_BRACKET.finditer(reply):
        if token[0] in b"[{" and (depth := depth + 1) == DEEPEST:
            parts.append(reply[start : token.end()])
        elif token[0] in b"]}" and (depth := depth - 1) == DEEPEST - 1:
            start = token.start()
    return b"".join([*parts, reply[start:]]) if depth < DEEPEST else b""


class Api(ABC):
    few_namespaces: ClassVar[float] = 200
    """Beyond so many, one listing of the whole cluster is cheaper than one for each."""
    logs_at_once: ClassVar[int] = 1
    """More only where threads may ask at the same time."""
    is_live: ClassVar[bool] = True
    program = ""
    """The client, whose name the server notes on what it writes."""

    @abstractmethod
    def get_once(self, path: str) -> Json: ...

    @abstractmethod
    def text_once(self, path: str) -> str: ...

    @abstractmethod
    def create(self, collection: str, body: Json) -> Json: ...

    @abstractmethod
    def replace(self, collection: str, name: str, body: Json) -> Json: ...

    @abstractmethod
    def patch(self, collection: str, name: str, operations: list[Json]) -> None: ...

    @abstractmethod
    def delete(self, collection: str, name: str, options: Json) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def prefetch(self, paths: Iterable[str], reviews: Iterable[tuple[str, Json]] = ()) -> AbstractContextManager[None]:
        """Announces the reads of a block, for a way to the server on which each trip is slow."""
        return nullcontext()

    def next_page(self, path: str) -> AbstractContextManager[None]:
        """Announces the page that follows the one in hand."""
        return nullcontext()

    def ask_monitoring(self, urls: Sequence[str], authority: str, paths: Sequence[str]) -> Replies:
        """For a live cluster. Raises ApiError if none of the URLs answers."""
        raise NotImplementedError

    def ask_registry(self, arguments: Sequence[str]) -> str:
        """The output of a client command that talks to an image registry. Raises ApiError with its complaint."""
        raise ApiError(0, "an assessment of a gather runs no oc, so assess the live cluster for this")

    def run_in_pods(self, job: PodJob, pods: Sequence[str]) -> dict[str, str | ApiError]:
        """For a live cluster. By pod: what the job printed, or why it failed."""
        raise NotImplementedError

    def gathered(self, pattern: str, member: str, size: int) -> str | None:
        """For a gather: the start of the last file that matches. None if it has none that can be used."""
        return None

    def saved(self, names: Sequence[str]) -> Any:
        """For a gather: the first of these JSON files that it has."""
        raise NotImplementedError

    def gap(self, collection: str, namespace: str) -> str:
        """Why a listing of this namespace (if empty, of the cluster) may be incomplete. A server's never is."""
        return ""

    def gap_of_saved(self) -> str:
        """For a gather: why a reply that it has saved may be incomplete."""
        return ""

    def why_unusable(self, collection: str, needs: Needs) -> str:
        """For a gather that has altered the objects: why they would mislead a rule with these needs."""
        return ""

    def has_platform(self, collection: str) -> bool:
        """For a gather that has a gap: whether that leaves the platform's own namespaces whole."""
        return False

    @cached_property
    def clock(self) -> ServerClock:
        return ServerClock()

    def ask_the_time(self) -> None:  # noqa: B027
        """Sets the clock from a reply. Raises ApiError if there is none."""

    def now(self) -> datetime:
        """By the server's clock, which stamped the objects. While the server is away, its last known lead holds."""
        if self.clock.is_due():
            with suppress(ApiError):
                retried(self._ask_the_time_unless_slow)
        return self.clock.now()

    def _ask_the_time_unless_slow(self) -> None:
        """A server that hangs is waited for once, since the reads that follow will wait as long again."""
        started = time.monotonic()
        try:
            self.ask_the_time()
        except ApiError:
            if time.monotonic() - started < QUICK_FAILURE_SECONDS:
                raise

    def get(self, path: str) -> Json:
        return retried(lambda: self.get_once(path))

    def delete_as_read(self, collection: str, item: Json, **options: str) -> None:
        known = {key: item["metadata"][key] for key in ("uid", "resourceVersion")}
        body = {"apiVersion": "v1", "kind": "DeleteOptions", "preconditions": known, **options}
        self.delete(collection, item["metadata"]["name"], body)

    def is_healthy(self) -> bool:
        """A server that is only busy says 429, and is asked again."""
        try:
            retried(lambda: self.text_once(HEALTH), only=429)
        except ApiError as error:
            return not error.transient
        return True

    def find(self, path: str) -> Json | None:
        try:
            return self.get(path)
        except ApiError as error:
            if error.code != 404:
                raise
            return None

    def pages(self, collection: str, selector: str = "", fields: str = "") -> Iterator[Json]:
        """Servers before 1.9 ignore the limit and send one page."""
        page = self.get(page_path(collection, selector, fields))
        while True:
            if "items" not in page:
                # A 3.x master answers some paths that it does not serve with its index, and status 200.
                raise ApiError(404, f"the server does not serve {collection}")
            if not (token := dig(page, "metadata", "continue")):
                yield page
                return
            with self.next_page(following := page_path(collection, selector, fields, token)):
                yield page
                del page  # Parsed, it is 20 MB.
                page = self.get(following)

    def items(self, collection: str, selector: str = "", fields: str = "", signs: Signs = ()) -> Iterator[Json]:
        for page in self.pages(collection, selector, fields):
            yield from page["items"] or ()
            del page
