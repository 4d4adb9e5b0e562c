"""Requests through one `oc proxy`, on a socket in a private directory.

A client process costs about 0.1 s, which a migration would otherwise pay for every object. This file has the proxy on
the controller, and what it has in common with one on another host.
"""

from __future__ import annotations

import fcntl
import gzip
import http.client
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
import zlib
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ...base.errors import ApiError
from ...base.objects import Json
from ...base.redaction import without_secrets
from ...base.text import first_line
from .. import lifetime
from ..api import FIELD_MANAGER, HEALTH, Api, PodJob, Replies, decode, encode, object_path
from ..waits import wait_until_clear
from . import monitoring, pod_exec
from .ahead import AT_ONCE, ReadAhead
from .client import Client

SOCKET_DIRECTORY_LIMIT = 70  # A socket's whole path must fit in 104 bytes.
JSON, ANYTHING = "application/json", "application/json, */*"
LOG_PREFIX = re.compile(r"^.*?(Error while proxying request|http: proxy error|error): ")
Body = Json | list[Json] | None


@dataclass(frozen=True)
class Sharing:
    """How the tasks of a run come by the same proxy."""

    note: Path
    """The private file that says where it is."""
    surroundings: str
    """A digest of the environment that it is started in. A task with another needs another proxy."""
    lifeline: Callable[[], AbstractContextManager[int]]
    """The run's."""


class Place(NamedTuple):
    directory: str
    process: int
    """On the controller: the proxy, or what keeps it alive on its host."""


class ProxyGoneError(ApiError):
    """Nothing listens on the socket, so nothing was sent."""

    def __init__(self, complaint: str = "") -> None:
        super().__init__(0, f"the client failed: {complaint or '`proxy` is not running'}")


class ThroughProxy(Api):
    """With `sharing`, the proxy lasts for the run. Without, it ends with this object or this process."""

    def __init__(self, client: Client, sharing: Sharing | None) -> None:
        self._client, self._sharing = client, sharing
        self._timeout, self.program = client.access.timeout, client.access.program
        self._owner, self._own = threading.get_ident(), ExitStack()
        self._attach()

    @abstractmethod
    def _start(self, lifeline: int) -> Place: ...

    @abstractmethod
    def _stop(self, place: Place) -> None: ...

    @abstractmethod
    def _forget(self) -> None:
        """Drops the connections and the replies that were read ahead."""

    @abstractmethod
    def _reply(self, method: str, path: str, body: Body, accepted: str) -> bytes: ...

    @abstractmethod
    def _log(self) -> str: ...

    def _attach(self, spent: Place | None = None) -> None:
        if self._sharing:
            self._is_inherited = self._inherit_or_start(self._sharing, spent)
        else:
            with lifetime.lifeline_until_closed(self._own) as lifeline:
                self.place, self._is_inherited = self._start(lifeline), False
        self._has_answered = False

    def _inherit_or_start(self, sharing: Sharing, spent: Place | None) -> bool:
        """True if another task has started it."""
        access = self._client.access
        login = [access.program, access.kubeconfig, access.context, access.checksum, sharing.surroundings]
        with sharing.note.open("a+") as note:
            fcntl.flock(note, fcntl.LOCK_EX)
            note.seek(0)
            if text := note.read():
                its_login, directory, process = json.loads(text)
                self.place = Place(directory, process)
                if its_login == login and self.place != spent:
                    return True
                self._stop(self.place)
                note.truncate(0)
            with sharing.lifeline() as lifeline:
                self.place = self._start(lifeline)
            note.write(json.dumps([login, *self.place]))
        return False

    def close(self) -> None:
        self._forget()
        self._own.close()

    def ask_registry(self, arguments: Sequence[str]) -> str:
        return self._client.output(*arguments)

    def run_in_pods(self, job: PodJob, pods: Sequence[str]) -> dict[str, str | ApiError]:
        return pod_exec.run(self._client, job, pods)

    def ask_the_time(self) -> None:
        self._exchange("GET", "/version", None, ANYTHING)

    def get_once(self, path: str) -> Json:
        return self._request("GET", path)

    def text_once(self, path: str) -> str:
        return self._exchange("GET", path, None, ANYTHING).decode(errors="replace")

    def create(self, collection: str, body: Json) -> Json:
        return self._request("POST", collection, body)

    def replace(self, collection: str, name: str, body: Json) -> Json:
        return self._request("PUT", object_path(collection, name), body)

    def patch(self, collection: str, name: str, operations: list[Json]) -> None:
        self._request("PATCH", f"{object_path(collection, name)}?fieldManager={FIELD_MANAGER}", operations)

    def delete(self, collection: str, name: str, options: Json) -> None:
        self._request("DELETE", object_path(collection, name), options)

    def _request(self, method: str, path: str, body: Body = None) -> Json:
        return decode(self._exchange(method, path, body, JSON))

    def _exchange(self, method: str, path: str, body: Body, accepted: str) -> bytes:
        while True:
            try:
                return self._reply(method, path, body, accepted)
            except ApiError as error:
                if not self._needs_a_new_proxy(error):
                    raise self._client.explained(error) from None
            self.close()
            self._attach(spent=self.place)

    def _needs_a_new_proxy(self, error: ApiError) -> bool:
        """The proxy reads the kubeconfig, and the files that it names, only when it starts."""
        is_gone = isinstance(error, ProxyGoneError)
        if threading.get_ident() != self._owner or not (is_gone or error.code == 401):
            return False
        # First, because it refuses a kubeconfig that has come to name another cluster.
        return self._client.has_new_login() or self._is_inherited or (is_gone and self._has_answered)

    def _content(self, response: http.client.HTTPResponse, reply: bytes, sent: float) -> bytes:
        self._has_answered = True
        if response.status < 500:  # The proxy dates its own failures by its host's clock.
            self.clock.note(response.getheader("Date", ""), sent)
        if response.getheader("Content-Encoding") == "gzip":
            try:
                reply = gzip.decompress(reply)
            except (OSError, EOFError, zlib.error):
                raise ApiError(0, "the server's reply is cut short") from None
        if response.status < 300:
            return reply
        try:
            message = str(decode(reply)["message"])
        except (ApiError, KeyError):
            message = reply.decode(errors="replace").strip()
            if not message and response.status >= 500:
                raise ApiError(0, self._complaint() or response.reason) from None
        wait = response.getheader("Retry-After", "")
        # A webhook's own words are in the server's.
        message = without_secrets(first_line(message))
        raise ApiError(response.status, message or response.reason, int(wait) if wait.isdecimal() else 0)

    def _complaint(self) -> str:
        """Why the proxy itself failed is in its log alone."""
        lines = self._log().strip().splitlines()
        return without_secrets(first_line(LOG_PREFIX.sub("", lines[-1]))) if lines and "XSRF" not in lines[-1] else ""


def proxy_command(client: Client, directory: str) -> list[str]:
    return client.argv("proxy", f"--unix-socket={directory}/api", "--disable-filter=true")


def content_type(method: str) -> str:
    return "application/json-patch+json" if method == "PATCH" else JSON


class _Socket(socket.socket):
    deadline = 0.0
    """For the whole reply. The socket's own timeout starts anew with every byte."""

    def recv_into(self, *arguments: Any, **keywords: Any) -> int:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        self.settimeout(left)
        return super().recv_into(*arguments, **keywords)


def _connected(directory: str, timeout: float | None = None) -> _Socket | None:
    own = _Socket(socket.AF_UNIX)
    own.settimeout(timeout)
    with suppress(OSError):
        # Once a proxy's directory is gone, another user could make one of that name.
        if os.lstat(directory).st_uid == os.geteuid():
            own.connect(f"{directory}/api")
            return own
    own.close()
    return None


def _is_listening(directory: str) -> bool:
    """The socket's file is there a moment before anything listens on it."""
    if probe := _connected(directory):
        probe.close()
    return bool(probe)


class _Connection(http.client.HTTPConnection):
    sock: _Socket | None
    timeout: int

    def __init__(self, directory: str, timeout: int) -> None:
        super().__init__("localhost", timeout=timeout)
        self._directory = directory

    def connect(self) -> None:
        if not (connected := _connected(self._directory, self.timeout)):
            raise ConnectionRefusedError
        self.sock = connected

    def reply(self) -> tuple[http.client.HTTPResponse, bytes]:
        if not (own := self.sock):
            raise ConnectionResetError  # Another thread has closed it.
        own.deadline = time.monotonic() + self.timeout
        response = self.getresponse()
        content = response.read()
        with suppress(OSError):  # For sending the next request, unless the proxy has hung up.
            own.settimeout(self.timeout)
        return response, content

    def cut(self) -> None:
        """Wakes the thread that waits on it."""
        if connected := self.sock:
            with suppress(OSError):
                connected.shutdown(socket.SHUT_RDWR)


class ProxyApi(ThroughProxy):
    """For a client on the controller."""

    logs_at_once = AT_ONCE

    def __init__(self, client: Client, environment: Mapping[str, str], sharing: Sharing | None = None) -> None:
        self._environment = environment
        self._connections: dict[int, _Connection] = {}
        self._process: subprocess.Popen[bytes] | None = None
        self._is_starting, self._starting = False, threading.Lock()
        self._ahead = ReadAhead(self._get)
        super().__init__(client, sharing)

    def _start(self, lifeline: int) -> Place:
        parent = None if len(tempfile.gettempdir()) < SOCKET_DIRECTORY_LIMIT else "/tmp"
        directory = tempfile.mkdtemp(prefix="ocp-upgrade-", dir=parent)
        with Path(directory, "log").open("wb") as log:
            self._process = subprocess.Popen(
                lifetime.tied(proxy_command(self._client, directory), directory),
                stdin=lifeline,
                stdout=subprocess.DEVNULL,
                stderr=log,
                env=self._environment,
                start_new_session=True,
            )
        place, self._is_starting = Place(directory, self._process.pid), True
        if self._sharing:  # Another task would take it for gone.
            self._await_start(directory)
        else:
            self._own.callback(self._stop, place)
        return place

    def _await_start(self, directory: str) -> None:
        """If it can be, not before the first request, so that the caller does other work while the client starts."""

        def is_starting() -> str:
            has_failed = not self._process or self._process.poll() is not None
            return "" if has_failed or _is_listening(directory) else "It is starting."

        with self._starting:
            if self._is_starting:
                wait_until_clear(is_starting, self._client.access.start_timeout, longest_pause=0.005)
                self._is_starting = False

    def _stop(self, place: Place) -> None:
        child = self._process if self._process and self._process.pid == place.process else None
        # The id of a proxy that has ended may be another process's by now.
        if (child and child.poll() is None) or _is_listening(place.directory):
            with suppress(ProcessLookupError):
                os.killpg(place.process, signal.SIGKILL)
        if child:
            child.wait()
        shutil.rmtree(place.directory, ignore_errors=True)

    def _forget(self) -> None:
        self._ahead.drop()
        self._ahead = ReadAhead(self._get)
        while self._connections:
            connection = self._connections.popitem()[1]
            # First, because a connection cannot be closed while another thread waits on it.
            connection.cut()
            connection.close()

    def prefetch(self, paths: Iterable[str], reviews: Iterable[tuple[str, Json]] = ()) -> AbstractContextManager[None]:
        """Health counts as of the moment when it is asked for, and a failed log spares its node the other requests."""
        return self._ahead.of(path for path in paths if path != HEALTH and "/log?" not in path)

    def next_page(self, path: str) -> AbstractContextManager[None]:
        return self._ahead.of([path])

    def ask_monitoring(self, urls: Sequence[str], authority: str, paths: Sequence[str]) -> Replies:
        return monitoring.ask(self._client, lambda aimed: ProxyApi(aimed, self._environment), urls, authority, paths)

    def _reply(self, method: str, path: str, body: Body, accepted: str) -> bytes:
        if (method, accepted, threading.get_ident()) == ("GET", JSON, self._owner):
            return self._ahead.take(path)
        return self._send(method, path, body, accepted)

    def _get(self, path: str) -> bytes:
        return self._send("GET", path, None, JSON)

    def _send(self, method: str, path: str, body: Body, accepted: str) -> bytes:
        self._await_start(self.place.directory)
        # Each thread's own, so that a slow request does not hold up the Lease's renewal.
        connection = self._connections.setdefault(
            threading.get_ident(), _Connection(self.place.directory, self._timeout)
        )
        sent = time.time()
        try:
            headers = {"Accept": accepted, "Accept-Encoding": "gzip", "Content-Type": content_type(method)}
            content = None if body is None else encode(body).encode()
            connection.request(method, self._client.access.prefix + path, content, headers)
            response, reply = connection.reply()
        except (OSError, http.client.HTTPException) as error:
            connection.close()
            if isinstance(error, ConnectionRefusedError):
                raise ProxyGoneError("" if self._has_answered else self._complaint()) from None
            reason = f"no reply within {self._timeout} s" if isinstance(error, TimeoutError) else repr(error)
            raise ApiError(0, reason) from None
        return self._content(response, reply, sent)

    def _log(self) -> str:
        with suppress(OSError):
            return Path(self.place.directory, "log").read_text(errors="replace")
        return ""
