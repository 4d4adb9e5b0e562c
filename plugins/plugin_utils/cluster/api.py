"""The requests that the collection makes, whichever way they reach the server."""

import json
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import TypeVar
from urllib.parse import quote, urlencode

from ..errors import ApiError
from ..objects import Json, dig

PAGE_SIZE = 500
RETRY_PAUSES = (0.5, 1.5)
GO_ESCAPES = {ord(char): f"\\u{ord(char):04x}" for char in "<>&\u2028\u2029"}
T = TypeVar("T")


def object_path(collection: str, name: str) -> str:
    return f"{collection}/{quote(name, safe=':@')}"


def encode(body: Json | list[Json]) -> str:
    """On one line, as Go writes it: old servers compare a ControllerRevision's data byte for byte."""
    text = json.dumps(body, separators=(",", ":"), ensure_ascii=False).encode(errors="backslashreplace").decode()
    return text.translate(GO_ESCAPES)


def decode(reply: str | bytes) -> Json:
    try:
        decoded = json.loads(reply)
    except ValueError:
        decoded = None
    if not isinstance(decoded, dict):
        raise ApiError(0, "the server's reply is cut short, or is not JSON")
    return decoded


def retried(request: Callable[[], T]) -> T:
    """For requests that change nothing."""
    for pause in RETRY_PAUSES:
        try:
            return request()
        except ApiError as error:
            if not error.transient:
                raise
            time.sleep(pause)
    return request()


class Api(ABC):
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

    def get(self, path: str) -> Json:
        return retried(lambda: self.get_once(path))

    def find(self, path: str) -> Json | None:
        try:
            return self.get(path)
        except ApiError as error:
            if error.code != 404:
                raise
            return None

    def pages(self, collection: str, selector: str = "") -> Iterator[Json]:
        """Servers before 1.9 ignore the limit and send one page."""
        query = {"limit": str(PAGE_SIZE)} | ({"labelSelector": selector} if selector else {})
        while True:
            page = self.get(f"{collection}?{urlencode(query)}")
            if "items" not in page:
                # A 3.x master answers some paths that it does not serve with its index, and status 200.
                raise ApiError(404, f"the server does not serve {collection}")
            yield page
            if not (token := dig(page, "metadata", "continue")):
                return
            query["continue"] = token

    def items(self, collection: str, selector: str = "") -> Iterator[Json]:
        for page in self.pages(collection, selector):
            yield from page["items"] or ()
