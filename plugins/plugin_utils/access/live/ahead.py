"""Reads that are on their way before their answers are wanted."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from ...base.errors import ApiError
from ..api import following_page

AT_ONCE = 6
"""As many as a browser sends. The server's priority and fairness rules count them against the user."""
HEAD_START = 0.003
"""The seconds in which a thread gets its request out. No other thread runs while a page is being parsed."""


class ReadAhead:
    def __init__(self, fetch: Callable[[str], bytes]) -> None:
        self._fetch, self._pool = fetch, ThreadPoolExecutor(AT_ONCE)
        self._coming: dict[str, Future[bytes | None]] = {}
        self._is_failing = False

    @contextmanager
    def of(self, paths: Iterable[str]) -> Iterator[None]:
        own = {path: self._pool.submit(self._try, path) for path in dict.fromkeys(paths) if path not in self._coming}
        self._coming |= own
        try:
            yield
        finally:
            # What is left over must never answer a later read.
            for path in (path for path, reply in own.items() if self._coming.get(path) is reply):
                self._coming.pop(path).cancel()

    def _try(self, path: str) -> bytes | None:
        """A server in trouble is asked for one thing at a time, until it answers again."""
        try:
            return None if self._is_failing else self._fetch(path)
        except ApiError as error:
            self._is_failing |= error.transient
            raise

    def take(self, path: str) -> bytes:
        """Each reply once. A path that was not announced is read now."""
        if not (coming := self._coming.pop(path, None)) or (reply := coming.result()) is None:
            reply, self._is_failing = self._fetch(path), False
        # A token names one state of the list, so a page that is left over can answer no other read.
        if (following := following_page(path, reply)) and following not in self._coming:
            self._coming[following] = self._pool.submit(self._try, following)
            time.sleep(HEAD_START)
        return reply

    def drop(self) -> None:
        self._coming.clear()
        self._pool.shutdown(wait=False, cancel_futures=True)
