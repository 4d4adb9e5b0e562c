"""SCC admission up to 3.7, as a mutating webhook: the first usable SCC fills in the pod, on updates too.

Of all that an SCC fills in, this applies requiredDropCapabilities alone. The refusal that follows is the API server's.
"""

import base64
import json

from .crds import SCCS
from .https import HttpsServer


def start(plane):
    api = plane.api

    def admit(_method, _path, _headers, body):
        review = json.loads(body)
        request = review["request"]
        patch = _defaults(request["object"], request["userInfo"], api.items(SCCS))
        response = {"uid": request["uid"], "allowed": True}
        if patch:
            response |= {"patchType": "JSONPatch", "patch": base64.b64encode(json.dumps(patch).encode()).decode()}
        reply = {"apiVersion": "admission.k8s.io/v1beta1", "kind": "AdmissionReview", "response": response}
        return 200, "application/json", json.dumps(reply).encode()

    server = plane.own(HttpsServer(plane, admit))
    hook = {
        "name": "scc.lab.invalid",
        "failurePolicy": "Fail",
        "clientConfig": {
            "url": f"https://127.0.0.1:{server.port}/",
            "caBundle": base64.b64encode(plane.ca_file.read_bytes()).decode(),
        },
        "rules": [
            {"operations": ["CREATE", "UPDATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}
        ],
    }
    api.create(
        "/apis/admissionregistration.k8s.io/v1beta1/mutatingwebhookconfigurations",
        {"metadata": {"name": "scc-admission"}, "webhooks": [hook]},
    )


def _defaults(pod, user, sccs):
    groups = {"system:authenticated", *user.get("groups", [])}
    usable = [scc for scc in sccs if user["username"] in scc.get("users", []) or groups & set(scc.get("groups", []))]
    if not usable:
        return []
    winner = min(
        usable, key=lambda s: (-(s.get("priority") or 0), s["allowPrivilegedContainer"], s["metadata"]["name"])
    )
    annotations = {**pod["metadata"].get("annotations", {}), "openshift.io/scc": winner["metadata"]["name"]}
    patch = [{"op": "add", "path": "/metadata/annotations", "value": annotations}]
    for index, container in enumerate(pod["spec"]["containers"]):
        context = container.get("securityContext", {})
        dropped = {*context.get("capabilities", {}).get("drop", []), *winner.get("requiredDropCapabilities", [])}
        if dropped:
            value = {**context, "capabilities": {"drop": sorted(dropped)}}
            patch.append({"op": "add", "path": f"/spec/containers/{index}/securityContext", "value": value})
    return patch
