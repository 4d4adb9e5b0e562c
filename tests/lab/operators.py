"""Operators that lack permissions. Their logs hold what the real API server told their service accounts."""

import json

from . import faults
from .standins import crds, kubelet_logs

AGENT, TENANT = "system:serviceaccount:backup:agent", "system:serviceaccount:tenant:app"
INFORMER = "E0126 22:56:46.210237 1 reflector.go:138] Failed to watch *v1.Thing: failed to list *v1.Thing: "


def refusal(plane, user, path, method="GET", body=None):
    """The server's message to this user. Empty if the request is authorized."""
    headers = {
        "Authorization": f"Bearer {plane.state['tokens']['lab']}",
        "Impersonate-User": user,
        "Content-Type": "application/json",
    }
    code, _, reply = plane.api.exchange(method, path, body and json.dumps(body), headers)
    return json.loads(reply)["message"] if code == 403 else ""


def as_zap(message):
    return json.dumps({"level": "error", "msg": "Reconciler error", "error": message})


def crash_looping(plane, subject, name, previous=(), current=None, node=kubelet_logs.NODE):
    api, namespace = plane.api, subject["namespace"]
    path = f"/api/v1/namespaces/{namespace}/pods/{name}"
    api.delete(path)
    faults.pod(api, name, namespace, serviceAccountName=subject["name"], nodeName=node)
    container = {
        "name": "app",
        "ready": False,
        "restartCount": 5,
        "image": "lab.invalid/app",
        "imageID": "",
        "state": {"waiting": {"reason": "CrashLoopBackOff"}},
        "lastState": {"terminated": {"exitCode": 1, "containerID": "lab://1"}},
    }
    api.patch(f"{path}/status", {"status": {"phase": "Running", "containerStatuses": [container]}})
    for is_previous, lines in ((True, previous), (False, current)):
        log = kubelet_logs.file_of(plane, namespace, name, is_previous)
        log.unlink(missing_ok=True)
        if lines is not None:
            log.write_text("".join(f"{line}\n" for line in (f"starting with {faults.SECRET_VALUE}", *lines)))


def csv(name, account, cluster_rules=(), rules=(), **metadata):
    install = {
        "clusterPermissions": [{"serviceAccountName": account, "rules": list(cluster_rules)}],
        "permissions": [{"serviceAccountName": account, "rules": list(rules)}],
    }
    return {
        "apiVersion": "operators.coreos.com/v1alpha1",
        "kind": crds.KINDS[crds.CSVS],
        "metadata": {"name": name, **metadata},
        "spec": {"install": {"strategy": "deployment", "spec": install}},
    }


def denied_agent(plane):
    denied = refusal(plane, AGENT, "/api/v1/persistentvolumes")
    crash_looping(plane, faults.account(plane.api, "backup", "agent"), "agent-1", [INFORMER + denied])


def forger(plane, *users):
    """A tenant's pod, which says that these users need every Secret."""
    forged = [refusal(plane, user, "/api/v1/secrets") for user in users]
    crash_looping(plane, faults.account(plane.api, "tenant", "app"), "forger", forged)
