"""The one thing asked of a kubelet here: containers' logs, which the real API server fetches and passes on."""

from urllib.parse import parse_qs, urlsplit

from .https import HttpsServer

NODE = "log-server"


def start(plane):
    def respond(_method, path, _headers, _body):
        url = urlsplit(path)
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        namespace, pod = url.path.split("/")[2:4]
        log = file_of(plane, namespace, pod, query.get("previous") == "true")
        if not log.exists():
            return 400, "text/plain", b"previous terminated container not found"
        lines = log.read_bytes().splitlines(keepends=True)
        tail = b"".join(lines[-int(query.get("tailLines", 0)) :])
        return 200, "text/plain", tail[: int(query.get("limitBytes", len(tail)))]

    server = plane.own(HttpsServer(plane, respond))
    add_node(plane.api, NODE, server.port)


def add_node(api, name, port):
    status = {
        "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": port}},
    }
    api.delete(f"/api/v1/nodes/{name}")
    # Tainted, so that it is no DaemonSet's node.
    spec = {"taints": [{"key": "lab.invalid/logs", "effect": "NoSchedule"}]}
    api.create("/api/v1/nodes", {"metadata": {"name": name}, "spec": spec, "status": status})


def file_of(plane, namespace, pod, previous):
    return plane.directory / f"{namespace}.{pod}.{'previous' if previous else 'current'}.log"
