"""A stand-in for ACM's cluster proxy and Rancher, which serve a cluster's API below a path."""

import json

from .api import Api
from .fault_proxy import PASSED_HEADERS, status
from .standins.https import HttpsServer


class Gateway:
    def __init__(self, plane, prefix, kubeconfig):
        self._api, self._prefix, self.strays = Api(plane.state["port"], plane.ca_file, ""), prefix, []
        self._server = HttpsServer(plane, self._respond)
        self.kubeconfig = plane.write_kubeconfig(kubeconfig, port=self._server.port)
        config = json.loads(kubeconfig.read_text())
        config["clusters"][0]["cluster"]["server"] += prefix
        kubeconfig.write_text(json.dumps(config))

    def _respond(self, method, path, headers, body):
        if not path.startswith(f"{self._prefix}/"):
            self.strays.append(path)
            return status(404)
        passed = {name: headers[name] for name in PASSED_HEADERS if name in headers}
        return self._api.exchange(method, path.removeprefix(self._prefix), body or None, passed)

    def stop(self):
        self._server.stop()
