"""What stops a drain: budgets under the real disruption controller, and webhooks that the real server cannot call."""

from . import faults
from .api import refusal
from .gates import condition
from .processes import wait_for

BUDGETS = "/apis/policy/v1/namespaces/shop/poddisruptionbudgets"
REPLICA_SETS = "/apis/apps/v1/namespaces/shop/replicasets"
HOOKS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
POLICY = f"{HOOKS}/policy"


def start_controller(plane):
    manager = plane.start_controller_manager("disruption")
    manager.wait_for(lambda: "Starting disruption controller" in manager.output(), "the disruption controller")
    return manager


def running_pod(api, name, app="db", ready=True):
    """It belongs to the app's ReplicaSet, if there is one."""
    api.delete(f"{faults.PODS}/{name}")
    faults.pod(api, name, nodeName="worker-1")
    metadata = {"labels": {"app": app}}
    if owner := api.find(f"{REPLICA_SETS}/{app}"):
        identity = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": app, "uid": owner["metadata"]["uid"]}
        metadata["ownerReferences"] = [{**identity, "controller": True}]
    api.patch(f"{faults.PODS}/{name}", {"metadata": metadata})
    conditions = [condition("Ready", ready)]
    api.patch(f"{faults.PODS}/{name}/status", {"status": {"phase": "Running", "conditions": conditions}})


def workload(api, ready=(True,), controlled=True, app="db"):
    api.namespace("shop")
    api.delete(f"{REPLICA_SETS}/{app}")
    if controlled:
        template = {"metadata": {"labels": {"app": app}}, "spec": {"containers": [{"name": "c", "image": "i"}]}}
        spec = {"replicas": len(ready), "selector": {"matchLabels": {"app": app}}, "template": template}
        api.create(REPLICA_SETS, {"metadata": {"name": app}, "spec": spec})
    for number, is_ready in enumerate(ready, 1):
        running_pod(api, f"{app}-{number}", app, is_ready)


def budget(api, name="db", app="db", metadata=None, **spec):
    api.delete(f"{BUDGETS}/{name}")
    selector = {"matchLabels": {"app": app}}
    api.create(BUDGETS, {"metadata": {"name": name, **(metadata or {})}, "spec": {"selector": selector, **spec}})
    return settled(api, name)


def settled(api, name="db"):
    """The budget, once the controller has worked it out, or has failed to."""

    def worked_out():
        item = api.get(f"{BUDGETS}/{name}")
        status = item.get("status", {})
        if any(condition["reason"] == "SyncFailed" for condition in status.get("conditions", ())):
            return item
        pods = api.items(f"{faults.PODS}?labelSelector=app%3D{item['spec']['selector']['matchLabels']['app']}")
        healthy = sum(pod["status"]["conditions"][0]["status"] == "True" for pod in pods)
        is_current = status.get("observedGeneration") == item["metadata"]["generation"]
        return is_current and status["currentHealthy"] == healthy and not status.get("disruptedPods") and item

    return wait_for(worked_out, f"the status of {name}")


def eviction_refusal(api, name="db-1"):
    """Empty if the pod was evicted. It then comes back, as its controller would bring it back."""
    pod = api.get(f"{faults.PODS}/{name}")
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
    eviction["deleteOptions"] = {"gracePeriodSeconds": 0}
    if said := refusal(lambda: api.create(f"{faults.PODS}/{name}/eviction", eviction)):
        return said
    assert api.find(f"{faults.PODS}/{name}") is None
    app = pod["metadata"]["labels"]["app"]
    wait_for(lambda: not any(b["status"].get("disruptedPods") for b in api.items(BUDGETS)), "the controller")
    running_pod(api, name, app, pod["status"]["conditions"][0]["status"] == "True")
    return ""


def hook(name, service, resources=("pods",), group="", **fields):
    return {
        "name": f"{name}.lab.invalid",
        "failurePolicy": "Fail",
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
        "clientConfig": {"service": {"namespace": "policy", "name": service}},
        "rules": [{"operations": ["CREATE"], "apiGroups": [group], "apiVersions": ["v1"], "resources": resources}],
        **fields,
    }


def live_service(api, name):
    """It has a ready endpoint. No hook that points at it covers a request that a test sends."""
    api.namespace("policy")
    services = "/api/v1/namespaces/policy/services"
    if not api.find(f"{services}/{name}"):
        api.create(services, {"metadata": {"name": name}, "spec": {"ports": [{"port": 443}]}})
        metadata = {"name": name, "labels": {"kubernetes.io/service-name": name}}
        # The server refuses loopback here. This range is for documentation, and is never routed.
        endpoints = [{"addresses": ["192.0.2.1"], "conditions": {"ready": True}}]
        slices = "/apis/discovery.k8s.io/v1/namespaces/policy/endpointslices"
        api.create(slices, {"metadata": metadata, "addressType": "IPv4", "endpoints": endpoints})


def dead_webhook(api, **metadata):
    """One hook's Service is gone, and the other's is alive."""
    live_service(api, "alive")
    api.delete(POLICY)
    hooks = [hook("widgets", "alive", ["widgets"], "lab.invalid"), hook("pods", "gone")]
    return api.create(HOOKS, {"metadata": {"name": "policy", **metadata}, "webhooks": hooks})


def pod_refusal(api):
    if said := refusal(lambda: faults.pod(api, "probe")):
        return said
    api.delete(f"{faults.PODS}/probe")
    return ""


def clear(api):
    api.delete(POLICY)
    api.namespace("shop")
    for collection in (BUDGETS, REPLICA_SETS):
        api.request("DELETE", collection)
    wait_for(lambda: not pod_refusal(api), "the webhook to go")
