"""Reads that are on their way before their answers are wanted."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

AT_ONCE = 6
"""As many as a browser sends. The server's priority and fairness rules count them against the user."""


class ReadAhead:
    def __init__(self, fetch: Callable[[str], bytes]) -> None:
        self._fetch, self._pool = fetch, ThreadPoolExecutor(AT_ONCE)
        self._coming: dict[str, Future[bytes]] = {}

    @contextmanager
    def of(self, paths: Iterable[str]) -> Iterator[None]:
        own = {path: self._pool.submit(self._fetch, path) for path in dict.fromkeys(paths) if path not in self._coming}
        self._coming |= own
        try:
            yield
        finally:
            # What is left over must never answer a later read.
            for path in (path for path, reply in own.items() if self._coming.get(path) is reply):
                self._coming.pop(path).cancel()

    def take(self, path: str) -> bytes:
        """Each reply once. A path that was not announced is read now."""
        return reply.result() if (reply := self._coming.pop(path, None)) else self._fetch(path)

    def drop(self) -> None:
        self._coming.clear()
        self._pool.shutdown(wait=False, cancel_futures=True)
