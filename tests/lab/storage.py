"""Putting a control plane's objects back in etcd itself, which no finalizer, webhook or forgotten kind can prevent."""

import base64
import http.client
import json

# Every key that starts with /registry/.
OBJECTS = {"key": base64.b64encode(b"/registry/").decode(), "range_end": base64.b64encode(b"/registry0").decode()}
# The API server keeps these up by itself.
SERVERS_OWN = (
    b"/registry/leases/kube-system/apiserver-",
    b"/registry/flowschemas/",
    b"/registry/prioritylevelconfigurations/",
)
# etcd allows 128 operations in a transaction.
BATCH = 100


class Checkpoint:
    def __init__(self, port, prefix):
        self._port, self._prefix = port, prefix
        self._values = self._read()

    def restore(self):
        found = self._read()
        operations = [{"request_delete_range": {"key": key}} for key in found.keys() - self._values.keys()]
        operations += [
            {"request_put": {"key": key, "value": value}}
            for key, value in self._values.items()
            if found.get(key) != value
        ]
        for start in range(0, len(operations), BATCH):
            self._call("txn", {"success": operations[start : start + BATCH]})

    def _read(self):
        pairs = self._call("range", OBJECTS)["kvs"]
        return {
            pair["key"]: pair["value"] for pair in pairs if not base64.b64decode(pair["key"]).startswith(SERVERS_OWN)
        }

    def _call(self, method, body):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=30)
        try:
            connection.request("POST", f"/{self._prefix}/kv/{method}", json.dumps(body))
            response = connection.getresponse()
            reply = response.read()
        finally:
            connection.close()
        if response.status != 200:
            raise RuntimeError(f"etcd answered {response.status}: {reply[:500]}")
        return json.loads(reply)
