"""Requests through one `oc proxy` on another host, which `curl` asks there. Many requests take one trip."""

from __future__ import annotations

import http.client
import io
import math
import secrets
import shlex
import string
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import copy_context
from itertools import groupby
from typing import Any, NamedTuple, cast
from urllib.parse import quote

from ...base.errors import ApiError
from ...base.objects import Json
from .. import lifetime
from ..api import Replies, encode
from ..shell import Shell, assignments
from . import batch, monitoring
from .client import Client
from .commands import CommandApi
from .proxy import (
    ANYTHING,
    SOCKET_DIRECTORY_LIMIT,
    Body,
    Place,
    ProxyGoneError,
    Sharing,
    ThroughProxy,
    content_type,
    proxy_command,
)

# --fail-early came with curl 7.52, so RHEL 7 lacks it.
PREPARE = f"""
command -v setsid >/dev/null && curl -q --fail-early --unix-socket none --version >/dev/null || exit
parent=${{TMPDIR:-/tmp}}
[ ${{#parent}} -lt {SOCKET_DIRECTORY_LIMIT} ] || parent=/tmp
mktemp -d "$parent/ocp-upgrade-XXXXXXXXXX"
"""
# A line can be written only while the controller listens, and this loop holds the proxy's lifeline.
KEEP = """
exec 4>&1
while [ -d "$directory" ] && echo >&4; do sleep 0.5; done |
  {{ setsid {proxy} >/dev/null 2>"$directory/log" 4>&-; rm -rf -- "$directory"; }}
"""
AWAIT = """
until [ -S "$directory/api" ]; do
  [ -d "$directory" ] && [ $((tries -= 1)) -gt 0 ] || exit
  sleep 0.03
done
"""
GONE, CURL_TIMED_OUT = 7, 28
# Once a proxy's directory is gone, another user could make one of that name.
# A path can hold a token, so it is no argument. The server indents its replies for a user agent named curl.
# Only the exit code tells of a time-out: by its own count, curl may give up a little before the limit.
ASK = rf"""
[ -O "$directory" ] && [ ! -L "$directory" ] || exit {GONE}
send() {{
  curl -q --silent --raw --include --globoff --path-as-is --fail-early --noproxy '*' --max-time "$seconds" \
    --unix-socket "$directory/api" --header User-Agent: --header Expect: --header 'Accept: {ANYTHING}' \
    --header 'Accept-Encoding: gzip' --write-out "$marker%{{size_request}}$marker" --config - "$@" ||
    {{ printf %s $?; false; }}
}}
urls() {{ printf 'url = "http://localhost%s"\n' "$@"; }}
"""
# HTTP 1.0 has no chunks, so what follows the headers is the page as the server has packed it.
FOLLOW = """
page() {
  echo "$packed" | base64 -d | gzip -dcf | { while read -r header && [ ${#header} -gt 1 ]; do :; done; gzip -dcf; }
}
while [ -n "$token" ]; do
  [ $((pages -= 1)) -ge 0 ] || { echo "$token"; break; }
  packed=$(urls "$listing$token" | send --http1.0 | pack)
  echo "$token $packed"
  previous=$token
  token=$(next_token 2>/dev/null)
  [ "$token" != "$previous" ] || break
done
"""
PAGES_PER_TRIP = 4
"""Those of the next trip are fetched while these are parsed."""
HEAD_START = 0.02
"""The seconds in which a thread gets a trip under way. No other thread runs while a page is being parsed."""
PER_LANE = 12
"""Fewer requests are not worth another `curl`."""
IN_A_URL = string.punctuation.replace('"', "").replace("\\", "")

Request = tuple[str, str, str]
"""The method, the path and the body."""
Answer = tuple["_Transfer", float]
"""With the time at which its request left."""


class NoProxyError(ApiError):
    """The host lacks a tool, or its client cannot be used in this way."""

    def __init__(self) -> None:
        super().__init__(0, "the client failed: `proxy` did not start")


class _Transfer(NamedTuple):
    """A reply as it came from the proxy, with its headers and its chunks."""

    raw: bytes
    was_sent: bool
    is_late: bool

    def makefile(self, _mode: str) -> io.BytesIO:
        """All that `HTTPResponse` asks of a socket."""
        return io.BytesIO(self.raw)


class HostProxyApi(ThroughProxy):
    few_namespaces = CommandApi.few_namespaces

    def __init__(self, client: Client, new_shell: Callable[[], Shell], sharing: Sharing | None = None) -> None:
        """Raises NoProxyError. `new_shell` gives a copy of this process a way of its own to the host."""
        self._new_shell, self._marker = new_shell, secrets.token_hex(16)
        self._ahead: list[dict[Request, Answer]] = []
        self._pages: dict[str, tuple[str, float]] = {}
        """Those after a listing's first, by path. They stay compressed until they are wanted."""
        self._trips: dict[str, Future[tuple[float, list[str]]]] = {}
        """Those that are under way, by the path of their first page."""
        self._traveller = ThreadPoolExecutor(1)
        super().__init__(client, sharing)

    def _start(self, lifeline: int) -> Place:
        if not (directory := self._client.shell.run(PREPARE).stdout.strip()):
            raise NoProxyError
        proxy = shlex.join(lifetime.tied(proxy_command(self._client, directory), directory))
        script = assignments(directory=directory) + KEEP.format(proxy=proxy)

        def keep_a_session_open() -> None:
            lifetime.exit_with(lifeline)
            self._new_shell().run(script)

        place = Place(directory, lifetime.detach(keep_a_session_open, lifeline))
        tries = 30 * self._client.access.start_timeout
        if self._client.shell.run(assignments(directory=directory, tries=tries) + AWAIT).code:
            self._stop(place)
            raise NoProxyError
        return place

    def _stop(self, place: Place) -> None:
        self._client.shell.run(f"rm -rf -- {shlex.quote(place.directory)}")

    def _forget(self) -> None:
        wait(self._trips.values())  # Ansible needs its connection back.
        self._trips.clear()
        self._pages.clear()
        for answers in self._ahead:
            answers.clear()

    def ask_monitoring(self, urls: Sequence[str], authority: str, paths: Sequence[str]) -> Replies:
        return monitoring.ask(self._client, CommandApi, urls, authority, paths)

    @contextmanager
    def prefetch(self, paths: Iterable[str], reviews: Iterable[tuple[str, Json]] = ()) -> Iterator[None]:
        wanted = [("GET", path, "") for path in paths] + [("POST", path, encode(body)) for path, body in reviews]
        self._ahead.append(self._fetch([request for request in dict.fromkeys(wanted) if not self._holder(request)]))
        try:
            yield
        finally:
            # What is left over must never answer a later read.
            self._ahead.pop()

    def next_page(self, path: str) -> AbstractContextManager[None]:
        """With the pages after it. A token stands for one state of its listing, so such a page cannot go stale."""
        if path not in self._pages and path not in self._trips:
            first, joint, token = path.rpartition("&continue=")
            script = assignments(listing=self._url(first + joint), token=token, pages=PAGES_PER_TRIP) + FOLLOW
            self._trips[path] = trip = self._traveller.submit(copy_context().run, self._timed_run, script)
            wait([trip], HEAD_START)
        return nullcontext()

    def _timed_run(self, script: str) -> tuple[float, list[str]]:
        return time.time(), self._run(script)

    def _await_trip(self, path: str) -> None:
        """Its last line may be only a token, at which the next trip starts."""
        sent, lines = self._trips.pop(path).result()
        for token, separator, packed in (line.partition(" ") for line in lines):
            own = "".join((*path.rpartition("&continue=")[:2], token))
            if separator:
                self._pages[own] = packed, sent
            else:
                self.next_page(own)

    def _holder(self, request: Request) -> dict[Request, Answer] | None:
        return next((answers for answers in self._ahead if request in answers), None)

    def _reply(self, method: str, path: str, body: Body, accepted: str) -> bytes:
        request = (method, path, "" if body is None else encode(body))
        if path in self._trips:
            self._await_trip(path)
        if page := self._pages.pop(path, None):
            answer = next(((transfer, page[1]) for transfer in self._transfers(page[0])), None)
        else:
            answer = (self._holder(request) or self._fetch([request], is_needed=True)).pop(request, None)
        if not answer:
            raise ApiError(0, "curl did not finish the request")
        transfer, sent = answer
        if not transfer.was_sent and not transfer.is_late:
            raise ProxyGoneError
        response = http.client.HTTPResponse(cast(Any, transfer), method=method)
        try:
            response.begin()
            reply = response.read()
        except (OSError, http.client.HTTPException) as error:
            raise ApiError(0, f"no reply within {self._timeout} s" if transfer.is_late else repr(error)) from None
        return self._content(response, reply, sent)

    def _fetch(self, requests: list[Request], is_needed: bool = False) -> dict[Request, Answer]:
        """In one trip. A lane ends at a request that gets no reply, because the next would wait as long again."""
        count = min(batch.LANES, math.ceil(len(requests) / PER_LANE))
        lanes = [requests[index::count] for index in range(count)]
        script = "".join(
            f"lane_{index}() {{\nprintf '{index} '\n{{\n{self._commands(lane)}}} | pack\n}}\n"
            for index, lane in enumerate(lanes)
        )
        script += " | ".join(f"lane lane_{index}" for index in range(count))
        sent, answers = time.time(), {}
        for line in self._run(script, is_needed) if requests else ():
            index, packed = line.split(" ")
            for request, transfer in zip(lanes[int(index)], self._transfers(packed), strict=False):
                answers[request] = transfer, sent
        return answers

    def _commands(self, requests: list[Request]) -> str:
        commands = []
        for (method, body), alike in groupby(requests, lambda request: (request[0], request[2])):
            command = f"urls {shlex.join(self._url(path) for _, path, _ in alike)} | send --request {method}"
            if body:  # It is one line, so nothing in it can end the here-document.
                kind = f"--header 'Content-Type: {content_type(method)}'"
                commands.append(f"{command} {kind} --data-binary @/dev/fd/4 4<<'BODY' || exit\n{body}\nBODY\n")
            else:
                commands.append(f"{command} || exit\n")
        return "".join(commands)

    def _url(self, path: str) -> str:
        return quote(self._client.access.prefix + path, safe=IN_A_URL)

    def _run(self, script: str, is_needed: bool = False) -> list[str]:
        settings = assignments(directory=self.place.directory, marker=self._marker, seconds=self._timeout)
        done = self._client.shell.run(settings + batch.FUNCTIONS + ASK + script)
        if done.code == GONE and is_needed:
            raise ProxyGoneError
        return done.stdout.splitlines()

    def _transfers(self, packed: str) -> Iterator[_Transfer]:
        """Only the last can have failed, and then curl's exit code follows it."""
        *parts, code = batch.unpacked(packed).split(self._marker.encode())
        for index, (raw, size) in enumerate(zip(parts[::2], parts[1::2], strict=False), 1):
            yield _Transfer(raw, size != b"0", 2 * index == len(parts) and code == b"%d" % CURL_TIMED_OUT)

    def _log(self) -> str:
        return self._client.shell.run(f"tail -n 1 {shlex.quote(self.place.directory)}/log").stdout
