"""Alertmanager's silences, behind a stand-in for the router and for the proxy that checks tokens.

conda-forge has no Alertmanager, so they follow its api/v2/openapi.yaml and silence/silence.go. With LAB_ALERTMANAGER
set to the real program, that answers in their place.
"""

import contextlib
import http.client
import json
import os
import re
import uuid
from datetime import UTC, datetime

from ..processes import Process, accepts, reserved_port
from . import crds
from .https import HttpsServer
from .monitoring import INGRESS_CA, NAMESPACE, ROUTES

JSON = "application/json"
SILENCES = "/api/v2/silences"
REQUIRED = {"matchers", "startsAt", "endsAt", "createdBy", "comment"}
PERMISSION = {"group": "monitoring.coreos.com", "resource": "alertmanagers", "subresource": "api", "name": "main"}
VERBS = {"GET": "get", "POST": "create", "DELETE": "delete"}


class Alertmanager:
    def __init__(self, plane):
        self._plane, self._silences, self.tokens = plane, {}, set()
        self._port = self._start(program) if (program := os.environ.get("LAB_ALERTMANAGER")) else None
        self._publish(f"127.0.0.1:{plane.own(HttpsServer(plane, self._guard)).port}")

    def _start(self, program):
        (directory := self._plane.directory / "alertmanager").mkdir()
        (directory / "config.yml").write_text("{route: {receiver: nobody}, receivers: [{name: nobody}]}")
        flags = ["--config.file=config.yml", "--storage.path=.", "--cluster.listen-address="]
        address = f"--web.listen-address=127.0.0.1:{(port := reserved_port())}"
        process = self._plane.own(Process([program, *flags, address], directory / "log"))
        process.wait_for(lambda: accepts(port), "Alertmanager")
        return port

    def _publish(self, host):
        api = self._plane.api
        if not api.find(ROUTES):
            crds.install(self._plane, ROUTES, kinds={ROUTES: "Route"}, namespaced=True)
        for namespace in (NAMESPACE, "openshift-config-managed"):
            api.namespace(namespace)
        route = {"apiVersion": "route.openshift.io/v1", "kind": "Route", "status": {"ingress": [{"host": host}]}}
        routes = f"/apis/route.openshift.io/v1/namespaces/{NAMESPACE}/routes"
        api.create(routes, {"metadata": {"name": "alertmanager-main"}, **route})
        collection, _, name = INGRESS_CA.rpartition("/")
        api.create(collection, {"metadata": {"name": name}, "data": {"ca-bundle.crt": self._plane.ca_file.read_text()}})

    def _guard(self, method, path, headers, body):
        token, api = headers.get("Authorization", "").removeprefix("Bearer "), self._plane.api
        self.tokens.add(token)
        review = token and api.create("/apis/authentication.k8s.io/v1/tokenreviews", {"spec": {"token": token}})
        if not review or not review["status"].get("authenticated"):
            return 401, "text/plain", b"Unauthorized"
        user, wanted = review["status"]["user"], {**PERMISSION, "verb": VERBS[method], "namespace": NAMESPACE}
        access = {"spec": {"user": user["username"], "groups": user["groups"], "resourceAttributes": wanted}}
        if not api.create("/apis/authorization.k8s.io/v1/subjectaccessreviews", access)["status"]["allowed"]:
            return 403, "text/plain", b"Forbidden"
        return self.exchange(method, path, body, headers.get("Content-Type", ""))

    def exchange(self, method, path, body=b"", kind=JSON):
        if self._port:
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=30)) as connection:
                connection.request(method, path, body or None, {"Content-Type": kind} if kind else {})
                response = connection.getresponse()
                return response.status, response.getheader("Content-Type", JSON), response.read()
        code, reply = self._answer(method, path, body, kind)
        return code, JSON, json.dumps(reply).encode()

    def _answer(self, method, path, body, kind):
        if (method, path) == ("GET", SILENCES):
            return 200, list(self._silences.values())
        if (method, path) == ("POST", SILENCES):
            return self._set(json.loads(body)) if kind == JSON else (415, "unsupported media type")
        if method == "DELETE" and (silence := self._silences.get(path.removeprefix("/api/v2/silence/"))):
            silence["status"] = {"state": "expired"}
            return 200, None
        return 404, "not found"

    def _set(self, new):
        if REQUIRED - new.keys() or any({"name", "value", "isRegex"} - given.keys() for given in new["matchers"]):
            return 422, "a required field is missing"
        starts, ends = (datetime.fromisoformat(new[key]) for key in ("startsAt", "endsAt"))
        if ends <= max(starts, datetime.now(UTC)) or all(re.fullmatch(m["value"], "") for m in new["matchers"]):
            return 400, "the silence is invalid"
        if new.get("id") and new["id"] not in self._silences:
            return 404, "silence not found"
        old = self._silences.get(new.get("id"))
        is_kept = old and old["status"]["state"] == "active" and all(old[k] == new[k] for k in ("matchers", "startsAt"))
        if old and not is_kept:
            old["status"] = {"state": "expired"}
        name = old["id"] if is_kept else str(uuid.uuid4())
        self._silences[name] = {**new, "id": name, "status": {"state": "active"}}
        return 200, {"silenceID": name}

    def active(self):
        listed = json.loads(self.exchange("GET", SILENCES)[2])
        return [silence for silence in listed if silence["status"]["state"] == "active"]
