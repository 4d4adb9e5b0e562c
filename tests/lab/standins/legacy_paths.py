"""The paths of an OpenShift 3 master, in front of the real API server, which still authenticates and stores.

Every release gets /version/openshift. Up to 3.5 the SCCs are under /api/v1 alone. Up to 3.6 policy is under /oapi.
"""

import json
import re
import time

from ..control_plane import RBAC
from .crds import SCCS
from .https import HttpsServer

LEGACY_SCCS = "/api/v1/securitycontextconstraints"
POLICY = re.compile(r"/oapi/v1/(namespaces/[^/]+/)?(cluster)?role(binding)?s\b")
PASSED_HEADERS = ("Accept", "Authorization", "Content-Type", "Impersonate-User")
RBAC_GROUP = "rbac.authorization.k8s.io"


def set_release(plane, version):
    (plane.directory / "openshift-version").write_text(version)


def go_down(plane, seconds):
    (plane.directory / "down-until").write_text(str(time.time() + seconds))


def start(plane, version):
    set_release(plane, version)
    go_down(plane, 0)
    server = plane.own(HttpsServer(plane, _Master(plane).respond))
    plane.write_kubeconfig(plane.kubeconfig, port=server.port)


class _Master:
    def __init__(self, plane):
        self._api = plane.api
        self._release = plane.directory / "openshift-version"
        self._down_until = plane.directory / "down-until"

    def respond(self, method, path, headers, body):
        if time.time() < float(self._down_until.read_text() or "inf"):
            raise ConnectionResetError
        version = self._release.read_text()
        minor = int(version.split(".")[1])
        bare = path.split("?")[0]
        passed = {name: headers[name] for name in PASSED_HEADERS if name in headers}

        def forward(target, outgoing=None, incoming=None):
            sent = body
            if outgoing and method in ("POST", "PUT"):
                sent = json.dumps(outgoing(json.loads(body))).encode()
            code, kind, reply = self._api.exchange(method, target, sent or None, passed)
            if incoming and code < 300 and (decoded := json.loads(reply)).get("kind") != "Status":
                if "items" in decoded:
                    decoded |= {"apiVersion": "v1", "items": [incoming(item) for item in decoded["items"] or []]}
                else:
                    decoded = incoming(decoded)
                reply = json.dumps(decoded).encode()
            return code, kind, reply

        if bare == "/version/openshift":
            return forward("/version", incoming=lambda _: {"major": "3", "minor": f"{minor}+", "gitVersion": version})
        if minor <= 5:
            if bare.startswith("/apis/security.openshift.io"):
                return forward("/apis/absent.lab.invalid/v1")
            if bare == "/apis":
                return forward(path, incoming=_without_security_group)
            if bare == "/api/v1":
                return forward(path, incoming=_with_sccs)
            if bare.startswith(LEGACY_SCCS):
                return forward(path.replace(LEGACY_SCCS, SCCS), _as("security.openshift.io/v1"), _as("v1"))
        if minor <= 6:
            if bare == "/oapi/v1/subjectaccessreviews":
                return forward("/apis/authorization.k8s.io/v1/subjectaccessreviews", _to_review, lambda r: r["status"])
            if POLICY.match(bare):
                return forward(path.replace("/oapi/v1", RBAC), _to_rbac, _to_policy)
        return forward(path)


def _as(api_version):
    return lambda body: {**body, "apiVersion": api_version}


def _without_security_group(body):
    return {**body, "groups": [group for group in body["groups"] if group["name"] != "security.openshift.io"]}


def _with_sccs(body):
    verbs = ["create", "delete", "get", "list", "patch", "update"]
    entry = {"name": "securitycontextconstraints", "namespaced": False, "kind": "SecurityContextConstraints"}
    return {**body, "resources": [*body["resources"], {**entry, "verbs": verbs}]}


def _to_policy(body):
    body = {**body, "apiVersion": "v1"}
    if "roleRef" in body:
        local = {"namespace": body["metadata"]["namespace"]} if body["roleRef"]["kind"] == "Role" else {}
        body["roleRef"] = {"name": body["roleRef"]["name"], **local}
        for subject in body.get("subjects") or []:
            subject.pop("apiGroup", None)
            if subject["kind"] != "ServiceAccount" and subject["name"].startswith("system:"):
                subject["kind"] = "System" + subject["kind"]
    for rule in body.get("rules") or []:
        # The old types keep these as sets, and have no omitempty.
        rule.update(
            {"attributeRestrictions": None, **{key: sorted(rule.get(key, [])) for key in ("verbs", "resources")}}
        )
    return body


def _to_rbac(body):
    body = {**body, "apiVersion": f"{RBAC_GROUP}/v1"}
    if "roleRef" in body:
        body["roleRef"] = {"apiGroup": RBAC_GROUP, "kind": "ClusterRole", "name": body["roleRef"]["name"]}
        for subject in body["subjects"]:
            subject["kind"] = subject["kind"].removeprefix("System")
    return body


def _to_review(body):
    spec = {"user": body.get("user", ""), "groups": body["groups"]}
    if body.get("isNonResourceURL"):
        spec["nonResourceAttributes"] = {"verb": body["verb"], "path": body["path"]}
    else:
        resource, _, subresource = body["resource"].partition("/")
        attributes = {"verb": body["verb"], "group": body["resourceAPIGroup"], "name": body["resourceName"]}
        attributes["namespace"] = body["namespace"]
        spec["resourceAttributes"] = {**attributes, "resource": resource, "subresource": subresource}
    return {"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": spec}
