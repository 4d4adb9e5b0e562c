"""The time limit of a request through the proxy."""

import contextlib
import socketserver
import tempfile
import threading
import time

import pytest

from plugins.plugin_utils.access.live.proxy import _Connection

LIMIT = 0.5
REPLY = b"HTTP/1.1 200 OK\r\nContent-Length: 40\r\n\r\n" + 40 * b"x"


class Dripping(socketserver.StreamRequestHandler):
    """The path is the number of bytes that come at once. Each of the others takes a fifth of the limit."""

    def handle(self):
        with contextlib.suppress(OSError):
            while request := self.rfile.readline():
                while self.rfile.readline().strip():
                    pass
                at_once = int(request.split()[1][1:])
                self.wfile.write(REPLY[:at_once])
                for byte in REPLY[at_once:]:
                    time.sleep(LIMIT / 5)
                    self.wfile.write(bytes([byte]))


@pytest.fixture
def connection():
    # A socket's whole path must fit in 104 bytes.
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as directory,
        socketserver.UnixStreamServer(f"{directory}/api", Dripping) as server,
        contextlib.closing(_Connection(directory, LIMIT)) as opened,
    ):
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield opened


@pytest.mark.parametrize("at_once", [0, len(REPLY) - 40], ids=["headers", "body"])
def test_a_reply_that_keeps_dripping_is_cut_off(connection, at_once):
    connection.request("GET", f"/{at_once}")
    with pytest.raises(TimeoutError):
        connection.reply()


def test_each_request_has_the_whole_limit(connection):
    for _ in range(2):
        connection.request("GET", f"/{len(REPLY)}")
        assert (connection.reply()[1], connection.sock.gettimeout()) == (40 * b"x", LIMIT)
        time.sleep(LIMIT)


def test_a_connection_that_another_thread_has_closed_fails_as_a_lost_one_does(connection):
    connection.request("GET", f"/{len(REPLY)}")
    connection.close()
    with pytest.raises(ConnectionError):
        connection.reply()
