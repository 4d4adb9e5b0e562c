"""OpenShift's node selector admission: the project's selector, or else the default, is merged into each new pod's."""

from ..api import refusal
from ..processes import wait_for
from .crds import SCHEDULERS
from .webhook import PodWebhook, RefusedError

ANNOTATION = "openshift.io/node-selector"


def start(plane):
    api = plane.api

    def admit(request):
        annotations = api.get(f"/api/v1/namespaces/{request['namespace']}")["metadata"].get("annotations", {})
        default = (api.find(f"{SCHEDULERS}/cluster") or {}).get("spec", {}).get("defaultNodeSelector", "")
        project = dict(term.split("=") for term in annotations.get(ANNOTATION, default).split(",") if term)
        own = request["object"]["spec"].get("nodeSelector", {})
        if any(own.get(key, value) != value for key, value in project.items()):
            raise RefusedError("pod node label selector conflicts with its project node label selector")
        return [{"op": "add", "path": "/spec/nodeSelector", "value": own | project}] if project else []

    webhook = plane.own(PodWebhook(plane, "project-admission", ["CREATE"], admit))
    wait_for(lambda: _is_called(api), "node selector admission")
    return webhook


def _is_called(api):
    api.namespace("probe")
    api.patch("/api/v1/namespaces/probe", {"metadata": {"annotations": {ANNOTATION: "a=b"}}})
    spec = {"nodeSelector": {"a": "c"}, "containers": [{"name": "c", "image": "x"}]}
    probe = {"metadata": {"name": "probe"}, "spec": spec}
    if said := refusal(lambda: api.create("/api/v1/namespaces/probe/pods", probe)):
        return "conflicts" in said
    api.delete("/api/v1/namespaces/probe/pods/probe")
    return False
