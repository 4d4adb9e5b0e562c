"""SCC admission up to 3.7, as a mutating webhook: the first usable SCC fills in the pod, on updates too.

Of all that an SCC fills in, this applies requiredDropCapabilities alone. The refusal that follows is the API server's.
"""

from .crds import SCCS
from .webhook import PodWebhook


def start(plane):
    api = plane.api

    def admit(request):
        return _defaults(request["object"], request["userInfo"], api.items(SCCS))

    plane.own(PodWebhook(plane, "scc-admission", ["CREATE", "UPDATE"], admit))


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
