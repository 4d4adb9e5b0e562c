"""Replies cross the network compressed."""

import gzip
import json
from contextlib import closing

from lab import binaries
from lab.standins.https import HttpsServer
from plugins.plugin_utils.access.live.client import Client
from plugins.plugin_utils.access.live.proxy import ProxyApi
from plugins.plugin_utils.access.shell import LocalShell

RELEASE = "4.21"


def test_the_server_is_asked_for_gzip_and_the_reply_arrives_unpacked(plane, tmp_path, request):
    def respond(method, path, headers, body):
        reply = json.dumps({"asked_for": headers["Accept-Encoding"]}).encode()
        return 200, "application/json", gzip.compress(reply), {"Content-Encoding": "gzip"}

    server = HttpsServer(plane, respond)
    request.addfinalizer(server.stop)
    kubeconfig = plane.write_kubeconfig(tmp_path / "kubeconfig", port=server.port)
    client = Client.locate(LocalShell({"HOME": str(tmp_path)}), str(binaries.oc()), str(kubeconfig), "lab", 30)
    with closing(ProxyApi(client, client.shell.environment)) as api:
        assert api.get("/api/v1/pods") == {"asked_for": "gzip"}
