"""The lab's own way to the API server, independent of the collection's."""

import collections
import contextlib
import functools
import http.client
import json
import selectors
import ssl
import threading


class ApiError(Exception):
    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")
        self.code = code


def refusal(action):
    try:
        action()
    except ApiError as error:
        return str(error)
    return ""


@functools.lru_cache(1024)
def _place_of(path):
    """The plural, and the namespace or "" for all of them."""
    words = path.partition("?")[0].split("/")[3 if path.startswith("/api/") else 4 :] or [""]
    return (words[2], words[1]) if words[0] == "namespaces" and len(words) > 2 else (words[0], "")


def _overlap(one, other):
    return one[0] == other[0] and (one[1] == other[1] or not (one[1] and other[1]))


class _Informer(threading.local):
    def __init__(self):
        self.is_on, self.mark, self.replies = False, None, collections.defaultdict(dict)

    def forget(self, places):
        """None stands for all. Says whether the stand-in has ever read from any of them."""
        stale = [own for own in self.replies if places is None or any(_overlap(own, place) for place in places)]
        for place in stale:
            self.replies[place].clear()
        return places is None or bool(stale)


class Api:
    def __init__(self, port, ca_file, token, changes=None):
        """`changes` is `Storage.changes`, for a stand-in."""
        self._changes, self._informer = changes, _Informer()
        self._idle = collections.deque()
        self._port = port
        self._tls = ssl.create_default_context(cafile=ca_file)
        self._token = token

    def _connection(self):
        """A handshake costs more than most requests, so connections are used again."""
        with contextlib.suppress(IndexError):
            while True:
                connection = self._idle.pop()
                with selectors.DefaultSelector() as selector:
                    selector.register(connection.sock, selectors.EVENT_READ)
                    # An idle connection is readable only once the server has closed it.
                    if not selector.select(0):
                        return connection
                connection.close()
        return http.client.HTTPSConnection("127.0.0.1", self._port, context=self._tls, timeout=30)

    def __del__(self):
        for connection in self._idle:
            connection.close()

    def exchange(self, method, path, body=None, headers=None):
        connection = self._connection()
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            reply = response.status, response.getheader("Content-Type", "text/plain"), response.read()
        except BaseException:
            connection.close()
            raise
        if connection.sock:
            self._idle.append(connection)
        return reply

    @contextlib.contextmanager
    def informed(self):
        """For one pass of a stand-in, which as a real controller does asks nothing again until there is a change.

        Gives whether anything that this thread reads has been written since its last pass.
        """
        informer = self._informer
        informer.mark, places = self._changes(informer.mark)
        informer.is_on = True
        try:
            yield informer.forget(places)
        finally:
            informer.is_on = False

    def request(self, method, path, body=None, content_type="application/json"):
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": content_type}
        if method != "GET":
            also = [("poddisruptionbudgets", "")] if path.endswith("/eviction") else []
            self._informer.forget([_place_of(path), *also])
        known = self._informer.replies[_place_of(path)] if self._informer.is_on and method == "GET" else {}
        if path not in known:
            known[path] = self.exchange(method, path, None if body is None else json.dumps(body), headers)
        # A failure may pass with no write.
        code, kind, reply = known[path] if known[path][0] in (200, 404) else known.pop(path)
        decoded = json.loads(reply) if "json" in kind else {"message": reply.decode()}
        if code >= 300:
            raise ApiError(code, decoded.get("message"))
        return decoded

    def get(self, path):
        return self.request("GET", path)

    def find(self, path):
        try:
            return self.get(path)
        except ApiError as error:
            if error.code != 404:
                raise
            return None

    def items(self, path):
        return self.get(path)["items"] or []

    def columns(self, path):
        """Those that `oc get` would print. None while the server is not ready to list the kind."""
        accept = "application/json;as=Table;g=meta.k8s.io;v=v1"
        reply = self.exchange("GET", path, headers={"Authorization": f"Bearer {self._token}", "Accept": accept})[2]
        return [column["name"] for column in json.loads(reply).get("columnDefinitions", ())]

    def create(self, path, body):
        return self.request("POST", path, body)

    def put(self, path, body):
        return self.request("PUT", path, body)

    def patch(self, path, body):
        return self.request("PATCH", path, body, "application/merge-patch+json")

    def delete(self, path):
        if self.find(path):
            self.request("DELETE", path, {"kind": "DeleteOptions", "apiVersion": "v1", "gracePeriodSeconds": 0})

    def namespace(self, name):
        return self.find(f"/api/v1/namespaces/{name}") or self.create(
            "/api/v1/namespaces", {"metadata": {"name": name}}
        )
