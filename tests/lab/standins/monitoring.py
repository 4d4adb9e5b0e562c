"""A real Prometheus, behind a stand-in for the router and for the proxy that checks tokens."""

import contextlib
import http.client
import json
import time
from urllib.parse import urlencode

from .. import binaries
from ..control_plane import RBAC
from ..processes import Process, reserved_port
from . import crds
from .https import HttpsServer

NAMESPACE, ACCOUNT = "openshift-monitoring", "prometheus-k8s"
ROUTES = "/apis/route.openshift.io/v1/routes"
ROUTE = f"/apis/route.openshift.io/v1/namespaces/{NAMESPACE}/routes/thanos-querier"
INGRESS_CA = "/api/v1/namespaces/openshift-config-managed/configmaps/default-ingress-cert"
PERMISSION = {"verb": "get", "group": "monitoring.coreos.com", "resource": "prometheuses", "subresource": "api"}
# An alert fires while the series lab_alert has its name as the label `fires`.
ALERTS = {
    "Watchdog": "none",
    "KubeAPIDown": "critical",
    "ShopIsDown": "critical",
    "PodDisruptionBudgetAtLimit": "warning",
    "AlertmanagerReceiversNotConfigured": "warning",
}


def firing(name, **labels):
    return series("lab_alert", 1, fires=name, **labels)


def series(metric, value, **labels):
    return metric + "{" + ",".join(f"{label}={json.dumps(text)}" for label, text in labels.items()) + f"}} {value}"


WATCHDOG = firing("Watchdog", namespace=NAMESPACE)


class Monitoring:
    def __init__(self, plane, interval="200ms"):
        self._plane, self._lines = plane, [WATCHDOG]
        self.requests = []
        """The path and the token of each request to the route."""
        self.fault = None
        """A reply that the route gives, in Prometheus's place, to a user who is let in."""
        self._exporter = plane.own(HttpsServer(plane, self._export))
        self.port = reserved_port()
        self._prometheus = plane.own(self._start(interval))
        self.front = plane.own(HttpsServer(plane, self._guard))
        self.host = f"127.0.0.1:{self.front.port}"
        self._publish()

    def _start(self, interval):
        directory = self._plane.directory / "prometheus"
        directory.mkdir()
        rules = [
            {
                "alert": name,
                "expr": f'lab_alert{{fires="{name}"}}',
                "labels": {"severity": severity},
                "annotations": {"description": "It fires in {{ $labels.namespace }}."},
            }
            for name, severity in ALERTS.items()
        ]
        scrape = {"job_name": "lab", "scheme": "https", "tls_config": {"ca_file": str(self._plane.ca_file)}}
        scrape |= {"honor_labels": True, "static_configs": [{"targets": [f"127.0.0.1:{self._exporter.port}"]}]}
        config = {
            "global": {"scrape_interval": interval, "evaluation_interval": interval},
            "rule_files": ["rules.json"],
        }
        (directory / "rules.json").write_text(json.dumps({"groups": [{"name": "lab", "rules": rules}]}))
        (directory / "config.json").write_text(json.dumps({**config, "scrape_configs": [scrape]}))
        flags = ["--config.file=config.json", f"--web.listen-address=127.0.0.1:{self.port}", "--web.enable-admin-api"]
        return Process([binaries.program("prometheus", "prometheus"), *flags], directory / "log")

    def _publish(self):
        api = self._plane.api
        if not api.find(ROUTES):
            crds.install(self._plane, ROUTES, kinds={ROUTES: "Route"}, namespaced=True)
        for namespace in (NAMESPACE, "openshift-config-managed"):
            api.namespace(namespace)
        admitted = {"host": self.host, "conditions": [{"type": "Admitted", "status": "True"}]}
        route = {"apiVersion": "route.openshift.io/v1", "kind": "Route", "status": {"ingress": [admitted]}}
        for path, body in ((ROUTE, route), (INGRESS_CA, {"data": {"ca-bundle.crt": self._plane.ca_file.read_text()}})):
            collection, _, name = path.rpartition("/")
            api.create(collection, {"metadata": {"name": name}, **body})
        api.create(f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts", {"metadata": {"name": ACCOUNT}})
        rule = {"verbs": ["get"], "apiGroups": [PERMISSION["group"]], "resources": ["prometheuses/api"]}
        api.create(f"{RBAC}/namespaces/{NAMESPACE}/roles", {"metadata": {"name": ACCOUNT}, "rules": [rule]})
        binding = {"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": ACCOUNT}}
        binding["subjects"] = [{"kind": "ServiceAccount", "name": ACCOUNT, "namespace": NAMESPACE}]
        api.create(f"{RBAC}/namespaces/{NAMESPACE}/rolebindings", {"metadata": {"name": ACCOUNT}, **binding})

    def _export(self, *_):
        """A sample with a time of its own does not go stale when a busy machine lets one scrape time out."""
        lines = [*(self._lines() if callable(self._lines) else self._lines), f"lab_time {time.time()}"]
        now = int(time.time() * 1000)
        return 200, "text/plain", "".join(f"{line} {now}\n" for line in lines).encode()

    def _guard(self, method, path, headers, _body):
        """The real API server judges the token, as it does for OpenShift's proxy."""
        token, api = headers.get("Authorization", "").removeprefix("Bearer "), self._plane.api
        self.requests.append((path, token))
        if headers["Host"] != self.host or method != "GET":
            return 503, "text/html", b"<html>Application is not available</html>"
        review = token and api.create("/apis/authentication.k8s.io/v1/tokenreviews", {"spec": {"token": token}})
        if not review or not review["status"].get("authenticated"):
            return 401, "text/plain", b"Unauthorized"
        user, wanted = review["status"]["user"], {**PERMISSION, "name": "k8s", "namespace": NAMESPACE}
        access = {"spec": {"user": user["username"], "groups": user["groups"], "resourceAttributes": wanted}}
        if not api.create("/apis/authorization.k8s.io/v1/subjectaccessreviews", access)["status"]["allowed"]:
            return 403, "text/plain", b"Forbidden"
        return self.fault or self.exchange(path)

    def exchange(self, path, method="GET"):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request(method, path)
            response = connection.getresponse()
            return response.status, response.getheader("Content-Type", "text/plain"), response.read()

    def query(self, promql):
        return json.loads(self.exchange(f"/api/v1/query?{urlencode({'query': promql})}")[2])

    def expose(self, lines):
        """These series, or those that a function gives at each scrape, take the place of all that were there."""
        self._lines = lines
        self._await_scrape()
        everything = urlencode({"match[]": '{__name__=~".+"}', "end": time.time()})
        assert self.exchange(f"/api/v1/admin/tsdb/delete_series?{everything}", "POST")[0] == 204
        # A rate needs two samples, and an alert an evaluation after them.
        for _ in range(3):
            self._await_scrape()

    def await_the_watchdog(self):
        def fires():
            with contextlib.suppress(OSError):
                return b'"firing"' in self.exchange("/api/v1/alerts")[2]
            return False

        self._prometheus.wait_for(fires, "the first alert")

    def _await_scrape(self):
        def has_scraped():
            with contextlib.suppress(OSError, ValueError):
                return self.query(f"lab_time > {since}")["data"]["result"]
            return False

        since = time.time()
        self._prometheus.wait_for(has_scraped, "a scrape")
