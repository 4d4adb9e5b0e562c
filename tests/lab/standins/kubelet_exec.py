"""A kubelet's side of `oc exec`, which the real API server connects to over SPDY. It serves the daemons' logs too."""

import json
import struct
import zlib
from functools import partial
from urllib.parse import parse_qs, urlsplit

from .. import coreos
from .https import HttpsServer

SYN_STREAM, SYN_REPLY, PING, GO_AWAY = 1, 2, 6, 7
CONTROL, FIN = 0x80030000, 1
STREAMS = ("error", "stdin", "stdout", "stderr")
"""In the order in which a client opens them. Their headers say the same, compressed with SPDY's own dictionary."""
UPGRADE = {"Connection": "Upgrade", "Upgrade": "SPDY/3.1", "X-Stream-Protocol-Version": "v4.channel.k8s.io"}


class Kubelets:
    def __init__(self, plane):
        self._api, self._server = plane.api, plane.own(HttpsServer(plane, self._respond))
        self._insides, self._logs = {}, {}
        self.commands = []

    def put(self, name, inside, log="", port=None, **about):
        """A node and its daemon's pod, in place of any of that name."""
        node, pod = coreos.node_object(name, **about), coreos.daemon_pod(name)
        node["status"]["addresses"] = [{"type": "InternalIP", "address": "127.0.0.1"}]
        node["status"]["daemonEndpoints"] = {"kubeletEndpoint": {"Port": port or self._server.port}}
        self._insides[pod["metadata"]["name"]], self._logs[pod["metadata"]["name"]] = inside, log
        self._api.delete(f"/api/v1/nodes/{name}")
        self._api.create("/api/v1/nodes", node)
        self._api.namespace(coreos.NAMESPACE)
        pods = f"/api/v1/namespaces/{coreos.NAMESPACE}/pods"
        if not self._api.find(f"{pods}/{pod['metadata']['name']}"):
            self._api.create(pods, pod)

    def _respond(self, _method, path, _headers, _body):
        url = urlsplit(path)
        _, action, _, pod, container = url.path.split("/")
        query = parse_qs(url.query)
        assert container == coreos.DAEMON
        if action == "containerLogs":
            return 200, "text/plain", self._logs[pod].encode()[: int(query["limitBytes"][0])]
        self.commands.append(query["command"])
        return 101, "", partial(_converse, partial(self._insides[pod].run, query["command"])), UPGRADE


def _converse(run, incoming, outgoing):
    def send(first, flags, payload):
        outgoing.write(struct.pack(">II", first, flags << 24 | len(payload)) + payload)

    streams, stdin, has_all, packer = [], b"", False, zlib.compressobj()
    while not has_all or len(streams) < len(STREAMS):
        first, second = struct.unpack(">II", incoming.read(8))
        payload = incoming.read(second & 0xFFFFFF)
        if first == CONTROL | SYN_STREAM:
            streams.append(int.from_bytes(payload[:4], "big"))
            no_headers = packer.compress(bytes(4)) + packer.flush(zlib.Z_SYNC_FLUSH)
            send(CONTROL | SYN_REPLY, 0, payload[:4] + no_headers)
        elif first == CONTROL | PING:
            send(first, 0, payload)
        elif [first] == streams[1:2]:
            stdin, has_all = stdin + payload, bool(second >> 24 & FIN)
    done, named = run(stdin), dict(zip(STREAMS, streams, strict=True))
    cause = {"reason": "ExitCode", "message": str(done.returncode)}
    failure = {"status": "Failure", "reason": "NonZeroExitCode", "details": {"causes": [cause]}}
    status = json.dumps(failure if done.returncode else {"status": "Success"}).encode()
    for stream, content in (("stdout", done.stdout), ("stderr", done.stderr), ("error", status)):
        if content:
            send(named[stream], 0, content)
        send(named[stream], FIN, b"")
    # Closing with frames unread would reset the connection, and could lose the output.
    while (head := incoming.read(8)) and head[:4] != struct.pack(">I", CONTROL | GO_AWAY):
        incoming.read(int.from_bytes(head[5:], "big"))
