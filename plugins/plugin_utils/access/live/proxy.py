"""Requests through one `oc proxy` on a private socket, for a client on the controller.

A client process costs about 0.1 s, which a migration would otherwise pay for every object.
"""

import http.client
import re
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from ...base.errors import ApiError
from ...base.objects import Json
from ...base.redaction import without_secrets
from ...base.text import first_line
from .. import lifetime
from ..api import HEALTH, Api, Replies, decode, encode, object_path
from ..waits import wait_until_clear
from . import monitoring
from .ahead import ReadAhead
from .client import Client

SOCKET_DIRECTORY_LIMIT = 70  # A socket's whole path must fit in 104 bytes.
JSON = "application/json"
LOG_PREFIX = re.compile(r"^.*?(Error while proxying request|http: proxy error|error): ")


class _Connection(http.client.HTTPConnection):
    def __init__(self, path: Path, timeout: int) -> None:
        super().__init__("localhost", timeout=timeout)
        self._path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(self.timeout)
        self.sock.connect(str(self._path))

    def putrequest(self, method: str, url: str, skip_host: bool = False, skip_accept_encoding: bool = False) -> None:
        # With no encoding named, the proxy asks the server for gzip, and unpacks the reply itself.
        super().putrequest(method, url, skip_host, skip_accept_encoding=True)

    def reply(self) -> tuple[http.client.HTTPResponse, bytes]:
        """Within the timeout as a whole. The socket's own starts anew with every byte."""
        own, is_late = self.sock, threading.Event()

        def cut() -> None:
            is_late.set()
            with suppress(OSError):
                own.shutdown(socket.SHUT_RDWR)

        limit = threading.Timer(self.timeout or 0, cut)
        limit.start()
        try:
            response = self.getresponse()
            return response, response.read()
        finally:
            limit.cancel()
            if is_late.is_set():
                raise TimeoutError


class ProxyApi(Api):
    def __init__(self, client: Client, environment: Mapping[str, str]) -> None:
        self._client, self._environment = client, environment
        self._timeout, self.program = client.access.timeout, client.access.program
        self._connections: dict[int, _Connection] = {}
        self._owner, self._starting = threading.get_ident(), threading.Lock()
        self._start()

    def _start(self) -> None:
        parent = None if len(tempfile.gettempdir()) < SOCKET_DIRECTORY_LIMIT else "/tmp"
        self._directory = Path(tempfile.mkdtemp(prefix="ocp-upgrade-", dir=parent))
        self._log = self._directory / "log"
        self._socket = path = self._directory / "api"
        self._is_listening = False
        self._ahead = ReadAhead(lambda path: self._send("GET", path, None, JSON))
        argv = self._client.argv("proxy", f"--unix-socket={path}", "--disable-filter=true")
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                lifetime.tied(argv, str(self._directory)),
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=log,
                env=self._environment,
                start_new_session=True,
            )

    @property
    def _connection(self) -> _Connection:
        """Each thread's own, so that a slow request does not hold up the Lease's renewal."""
        return self._connections.setdefault(threading.get_ident(), _Connection(self._socket, self._timeout))

    def _await_start(self) -> None:
        """Not before the first request, so that the caller can do other work while the client starts."""

        def is_starting() -> str:
            # The socket's file is there a moment before anything listens on it.
            with socket.socket(socket.AF_UNIX) as probe:
                self._is_listening = probe.connect_ex(str(self._socket)) == 0
            return "" if self._is_listening or self._process.poll() is not None else "It is starting."

        with self._starting:
            if not (self._is_listening and self._socket.exists()):
                wait_until_clear(is_starting, max(self._timeout, 10), longest_pause=0.005)
            if not self._is_listening:
                raise ApiError(0, f"the client failed: {self._complaint() or '`proxy` did not start'}")

    def close(self) -> None:
        self._ahead.drop()
        # First, because a connection cannot be closed while another thread waits on it.
        self._process.communicate()
        while self._connections:
            self._connections.popitem()[1].close()
        shutil.rmtree(self._directory, ignore_errors=True)

    def prefetch(self, paths: Iterable[str], reviews: Iterable[tuple[str, Json]] = ()) -> AbstractContextManager[None]:
        """Health counts as of the moment when it is asked for, and a failed log spares its node the other requests."""
        return self._ahead.of(path for path in paths if path != HEALTH and "/log?" not in path)

    def next_page(self, path: str) -> AbstractContextManager[None]:
        return self._ahead.of([path])

    def ask_registry(self, arguments: Sequence[str]) -> str:
        return self._client.output(*arguments)

    def ask_monitoring(self, urls: Sequence[str], authority: str, paths: Sequence[str]) -> Replies:
        return monitoring.ask(self._client, lambda aimed: ProxyApi(aimed, self._environment), urls, authority, paths)

    def ask_the_time(self) -> None:
        self._send("GET", "/version", None, JSON)

    def get_once(self, path: str) -> Json:
        return self._request("GET", path)

    def text_once(self, path: str) -> str:
        return self._exchange("GET", path, None, "application/json, */*").decode(errors="replace")

    def create(self, collection: str, body: Json) -> Json:
        return self._request("POST", collection, body)

    def replace(self, collection: str, name: str, body: Json) -> Json:
        return self._request("PUT", object_path(collection, name), body)

    def patch(self, collection: str, name: str, operations: list[Json]) -> None:
        self._request("PATCH", object_path(collection, name), operations)

    def delete(self, collection: str, name: str, options: Json) -> None:
        self._request("DELETE", object_path(collection, name), options)

    def _request(self, method: str, path: str, body: Json | list[Json] | None = None) -> Json:
        return decode(self._exchange(method, path, body, JSON))

    def _exchange(self, method: str, path: str, body: Json | list[Json] | None, accepted: str) -> bytes:
        try:
            if (method, accepted, threading.get_ident()) == ("GET", JSON, self._owner):
                return self._ahead.take(path)
            return self._send(method, path, body, accepted)
        except ApiError as error:
            if error.code != 401 or not self._take_up_a_new_login():
                raise self._client.explained(error) from None
        return self._exchange(method, path, body, accepted)

    def _take_up_a_new_login(self) -> bool:
        """The proxy reads the kubeconfig only when it starts."""
        if threading.get_ident() != self._owner or not self._client.has_new_login():
            return False
        self.close()
        self._start()
        return True

    def _send(self, method: str, path: str, body: Json | list[Json] | None, accepted: str) -> bytes:
        self._await_start()
        kind = "application/json-patch+json" if method == "PATCH" else JSON
        sent = time.time()
        try:
            headers = {"Accept": accepted, "Content-Type": kind}
            content = None if body is None else encode(body).encode()
            self._connection.request(method, self._client.access.prefix + path, content, headers)
            response, reply = self._connection.reply()
        except (OSError, http.client.HTTPException) as error:
            self._connection.close()
            reason = f"no reply within {self._timeout} s" if isinstance(error, TimeoutError) else repr(error)
            raise ApiError(0, reason) from None
        if response.status < 500:  # The proxy dates its own failures by the controller's clock.
            self.clock.note(response.getheader("Date", ""), sent)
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
        lines = self._log.read_text(errors="replace").strip().splitlines() if self._log.exists() else []
        return without_secrets(first_line(LOG_PREFIX.sub("", lines[-1]))) if lines and "XSRF" not in lines[-1] else ""
