"""A mutating webhook on pods, through which a stand-in for one of OpenShift's admission plugins is called."""

import base64
import json

from .https import HttpsServer


class RefusedError(Exception):
    pass


class PodWebhook:
    def __init__(self, plane, name, operations, admit):
        """admit(request) returns a JSON patch, or raises RefusedError."""
        version = "v1" if plane.minor >= 16 else "v1beta1"

        def respond(_method, _path, _headers, body):
            request = json.loads(body)["request"]
            response = {"uid": request["uid"], "allowed": True}
            try:
                if patch := admit(request):
                    response |= {
                        "patchType": "JSONPatch",
                        "patch": base64.b64encode(json.dumps(patch).encode()).decode(),
                    }
            except RefusedError as error:
                response |= {"allowed": False, "status": {"code": 403, "message": str(error)}}
            reply = {"apiVersion": f"admission.k8s.io/{version}", "kind": "AdmissionReview", "response": response}
            return 200, "application/json", json.dumps(reply).encode()

        self._server = HttpsServer(plane, respond)
        hook = {
            "name": f"{name}.lab.invalid",
            "failurePolicy": "Fail",
            "sideEffects": "None",
            "admissionReviewVersions": [version],
            "clientConfig": {
                "url": f"https://127.0.0.1:{self._server.port}/",
                "caBundle": base64.b64encode(plane.ca_file.read_bytes()).decode(),
            },
            "rules": [{"operations": operations, "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}],
        }
        collection = f"/apis/admissionregistration.k8s.io/{version}/mutatingwebhookconfigurations"
        plane.api.create(collection, {"metadata": {"name": name}, "webhooks": [hook]})
        self.path = f"{collection}/{name}"

    def stop(self):
        self._server.stop()
