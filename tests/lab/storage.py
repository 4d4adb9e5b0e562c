"""Putting a control plane's objects back in etcd itself, which no finalizer, webhook or forgotten kind can prevent."""

import base64
import http.client
import json
import threading

# Every key that starts with /registry/.
OBJECTS = {"key": base64.b64encode(b"/registry/").decode(), "range_end": base64.b64encode(b"/registry0").decode()}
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
    is_custom = "." in group and not group.endswith(".k8s.io")
    return "/".join(["/registry", *([group] if is_custom else []), *words])


def _path_of(definition):
    spec = json.loads(base64.b64decode(definition))["spec"]
    version = spec.get("version") or spec["versions"][0]["name"]
    return f"/apis/{spec['group']}/{version}/{spec['names']['plural']}"


class Storage:
    def __init__(self, port, prefix):
        self._prefix, self._turn = prefix, threading.Lock()
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)

    def __del__(self):
        self._connection.close()

    def put(self, path, item):
        """As a backup is restored: the object keeps the UID and the times that the API server would replace."""
        self._call("put", {"key": _encoded(_key_of(path)), "value": _encoded(json.dumps(item))})

    def put_raw(self, values):
        """By key, as read() returns them."""
        self._call("txn", {"success": [{"request_put": {"key": key, "value": value}} for key, value in values.items()]})

    def restore(self, values):
        """Back to what read() returned. Returns the paths of the custom resource types that this has removed."""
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
        """A new mark, and the plurals that have been written since this one. None stands for any of them."""
        revision, count = mark or (0, 0)
        if int(self._call("range", {"key": OBJECTS["key"], **NO_QUORUM})["header"]["revision"]) == revision:
            return mark, set()
        reply = self._call("range", {**OBJECTS, **NO_QUORUM, "keys_only": True, "min_mod_revision": revision + 1})
        written, new = reply.get("kvs", ()), (int(reply["header"]["revision"]), int(reply["count"]))
        # A deletion shows only in the count.
        if new[1] != count + sum(int(pair["create_revision"]) > revision for pair in written):
            return new, None
        keys = (base64.b64decode(pair["key"]).decode().replace("/minions/", "/nodes/").split("/") for pair in written)
        plurals = {words[3] if "." in words[2] else words[2] for words in keys}
        return new, None if "customresourcedefinitions" in plurals else plurals

    def read(self):
        pairs = self._call("range", OBJECTS)["kvs"]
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
