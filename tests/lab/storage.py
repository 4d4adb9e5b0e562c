"""A control plane's objects in etcd itself, where no finalizer, webhook or forgotten kind can hide or keep one."""

import base64
import contextlib
import http.client
import json
import threading

ROOT = "/registry/"
# The API server keeps these up by itself.
SERVERS_OWN = (
    b"/registry/leases/kube-system/apiserver-",
    b"/registry/flowschemas/",
    b"/registry/prioritylevelconfigurations/",
)
DEFINITIONS = b"/registry/apiextensions.k8s.io/customresourcedefinitions/"
# A single member has nobody to ask whether it is up to date.
NO_QUORUM = {"serializable": True}
# etcd allows 128 operations in a transaction.
BATCH = 100


def _encoded(text):
    return base64.b64encode(text.encode()).decode()


def _key_of(path):
    root, *words = path.strip("/").split("/")
    group, words = ("", words[1:]) if root == "api" else (words[0], words[2:])
    if len(words) == 4:
        _, namespace, plural, name = words
        words = [plural, namespace, name]
    has_group = group == "apiextensions.k8s.io" or ("." in group and not group.endswith(".k8s.io"))
    return "/".join(["/registry", *([group] if has_group else []), *words])


def _place_of(key):
    words = key.replace("/minions/", "/nodes/").split("/")[2:]
    plural, *rest = words[1:] if "." in words[0] else words
    return plural, rest[0] if len(rest) == 2 else ""


def _path_of(definition):
    spec = json.loads(base64.b64decode(definition))["spec"]
    version = spec.get("version") or spec["versions"][0]["name"]
    return f"/apis/{spec['group']}/{version}/{spec['names']['plural']}"


def _messages(stream):
    """Before 3.4, etcd puts no newline between them."""
    unread = ""
    while more := stream.read1().decode():
        unread += more
        with contextlib.suppress(json.JSONDecodeError):
            while True:
                message, end = json.JSONDecoder().raw_decode(unread := unread.lstrip())
                unread = unread[end:]
                yield message


class _Watch:
    """etcd's stream of the writes after a revision. It is read only as far as someone asks."""

    def __init__(self, port, prefix, revision):
        self._began = self._reached = revision
        self._last_writes = {}
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        request = {"key": _encoded("\0"), "range_end": _encoded("\0"), "start_revision": revision + 1}
        self._connection.request("POST", f"/{prefix}/watch", json.dumps({"create_request": request}))
        self._messages = _messages(self._connection.getresponse())

    def written(self, since, until):
        while self._reached < until:
            for event in next(self._messages)["result"].get("events", ()):
                self._reached = int(event["kv"]["mod_revision"])
                if (key := base64.b64decode(event["kv"]["key"]).decode()).startswith(ROOT):
                    self._last_writes[_place_of(key)] = self._reached
        if since is None or since < self._began:
            return None
        places = {place for place, revision in self._last_writes.items() if revision > since}
        return None if ("customresourcedefinitions", "") in places else places

    def close(self):
        self._connection.close()


class Storage:
    def __init__(self, port, prefix):
        self._prefix, self._turn, self._watch = prefix, threading.RLock(), None
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)

    def __del__(self):
        self._stop_watching()
        self._connection.close()

    def put(self, path, item):
        """As a backup is restored: the object keeps the UID and the times that the API server would replace."""
        self._call("put", {"key": _encoded(_key_of(path)), "value": _encoded(json.dumps(item))})

    def put_raw(self, values):
        """By key, as read() returns them."""
        self._call("txn", {"success": [{"request_put": {"key": key, "value": value}} for key, value in values.items()]})

    def restore(self, values):
        """Back to what read() returned. Returns the paths of the custom resource types that this has removed."""
        self._stop_watching()  # The next test may have no stand-in to read it.
        found = self.read()
        added = found.keys() - values.keys()
        operations = [{"request_delete_range": {"key": key}} for key in added]
        operations += [
            {"request_put": {"key": key, "value": value}} for key, value in values.items() if found.get(key) != value
        ]
        for start in range(0, len(operations), BATCH):
            self._call("txn", {"success": operations[start : start + BATCH]})
        return [_path_of(found[key]) for key in added if base64.b64decode(key).startswith(DEFINITIONS)]

    def changes(self, mark):
        """A new mark, and each (plural, namespace or "") that has been written since this one. None stands for any."""
        with self._turn:
            revision = int(self._call("range", {"key": _encoded(ROOT), **NO_QUORUM})["header"]["revision"])
            self._watch = self._watch or _Watch(self._connection.port, self._prefix, revision)
            return revision, self._watch.written(mark, revision)

    def _stop_watching(self):
        with self._turn:
            if self._watch:
                self._watch.close()
            self._watch = None

    def read(self):
        pairs = self._call("range", {"key": _encoded(ROOT), "range_end": _encoded("/registry0")})["kvs"]
        return {
            pair["key"]: pair["value"] for pair in pairs if not base64.b64decode(pair["key"]).startswith(SERVERS_OWN)
        }

    def _call(self, method, body):
        with self._turn:
            try:
                self._connection.request("POST", f"/{self._prefix}/kv/{method}", json.dumps(body))
                response = self._connection.getresponse()
                reply = response.read()
            except BaseException:
                self._connection.close()  # The next call opens it again.
                raise
        if response.status != 200:
            raise RuntimeError(f"etcd answered {response.status}: {reply[:500]}")
        return json.loads(reply)
