"""Putting a control plane's objects back in etcd itself, which no finalizer, webhook or forgotten kind can prevent."""

import base64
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
# A pod that is evicted, an undo record and the Lease. Any other deletion makes a stand-in read everything again.
OFTEN_DELETED = ("/registry/pods/", "/registry/configmaps/kube-system/", "/registry/leases/")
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


def _below(prefix):
    return {"key": _encoded(prefix), "range_end": _encoded(f"{prefix.removesuffix('/')}0")}


def _place_of(key):
    words = key.replace("/minions/", "/nodes/").split("/")[2:]
    plural, *rest = words[1:] if "." in words[0] else words
    return plural, rest[0] if len(rest) == 2 else ""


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
        """A new mark, and each (plural, namespace or "") that has been written since this one. None stands for any."""
        revision, counts = mark or (0, None)
        if int(self._call("range", {"key": _encoded(ROOT), **NO_QUORUM})["header"]["revision"]) == revision:
            return mark, set()
        ranges = [{**_below(ROOT), "keys_only": True, "min_mod_revision": revision + 1}]
        ranges += [{**_below(prefix), "count_only": True} for prefix in OFTEN_DELETED]
        reply = self._call("txn", {"success": [{"request_range": {**one, **NO_QUORUM}} for one in ranges]})
        answers = [answer["response_range"] for answer in reply["responses"]]
        now = dict(zip((ROOT, *OFTEN_DELETED), (int(answer.get("count", 0)) for answer in answers), strict=True))
        new, pairs = (int(reply["header"]["revision"]), now), answers[0].get("kvs", ())
        if not counts:
            return new, None
        written = {base64.b64decode(pair["key"]).decode(): int(pair["create_revision"]) > revision for pair in pairs}
        # A deletion shows only in a count.
        deleted = {
            prefix: counts[prefix] - count + sum(is_new for key, is_new in written.items() if key.startswith(prefix))
            for prefix, count in now.items()
        }
        if deleted.pop(ROOT) != sum(deleted.values()) or any(key.startswith(DEFINITIONS.decode()) for key in written):
            return new, None
        return new, {*map(_place_of, [*written, *filter(deleted.get, deleted)])}

    def read(self):
        pairs = self._call("range", _below(ROOT))["kvs"]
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
