"""Namespaces with ten pods and a budget each, on nodes with 25 pods each. One budget in a hundred blocks a drain."""

import http.client
import json
import ssl
from concurrent.futures import ThreadPoolExecutor

from lab.gates import LONG_AGO
from lab.processes import wait_for
from lab.rollout.layout import Node, Pool
from lab.standins import crds

PODS_EACH, PODS_PER_NODE = 10, 25


def _pod(name, node):
    probe = {"httpGet": {"path": "/healthz", "port": 8080}}
    container = {
        "name": "app",
        "image": f"lab.invalid/app@sha256:{'0' * 64}",
        "env": [{"name": f"SETTING_{number}", "value": "a value of ordinary length"} for number in range(8)],
        "ports": [{"containerPort": 8080}],
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}},
        "readinessProbe": probe,
        "livenessProbe": probe,
        "volumeMounts": [{"name": "config", "mountPath": "/etc/app"}, {"name": "scratch", "mountPath": "/tmp"}],
    }
    volumes = [{"name": "config", "configMap": {"name": "app"}}, {"name": "scratch", "emptyDir": {}}]
    metadata = {"name": name, "labels": {"app": "web"}, "annotations": {"openshift.io/scc": "restricted-v2"}}
    # Without an owner nothing would replace an evicted pod, and every budget would stall a drain.
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": "web", "controller": True}
    metadata["ownerReferences"] = [owner]
    return {"metadata": metadata, "spec": {"nodeName": node, "containers": [container], "volumes": volumes}}


def _running():
    kinds = ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
    image = f"lab.invalid/app@sha256:{'0' * 64}"
    container = {"name": "app", "ready": True, "restartCount": 0, "image": image, "imageID": image}
    container |= {"containerID": f"cri-o://{'0' * 64}", "state": {"running": {"startedAt": LONG_AGO}}}
    conditions = [{"type": kind, "status": "True", "lastTransitionTime": LONG_AGO} for kind in kinds]
    return {"status": {"phase": "Running", "conditions": conditions, "containerStatuses": [container]}}


def grow(plane, start, end):
    state, tls = plane.state, ssl.create_default_context(cafile=plane.ca_file)
    nodes = [Node(f"worker-{n}") for n in range(*(size * PODS_EACH // PODS_PER_NODE for size in (start, end)))]
    for node in nodes:
        plane.api.create("/api/v1/nodes", node.body())
    crds.replace(plane.api, crds.POOLS, "worker", **Pool().fields(end * PODS_EACH // PODS_PER_NODE))

    def fill(number):
        connection, name = http.client.HTTPSConnection("127.0.0.1", state["port"], context=tls), f"team-{number}"

        def send(method, path, body):
            kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
            headers = {"Authorization": f"Bearer {state['tokens']['lab']}", "Content-Type": kind}
            connection.request(method, path, json.dumps(body), headers)
            response = connection.getresponse()
            reply = response.read()
            assert response.status < 300, reply

        send("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
        for pod in range(PODS_EACH):
            node = nodes[(number * PODS_EACH + pod) % len(nodes)].name
            send("POST", f"/api/v1/namespaces/{name}/pods", _pod(f"web-{pod}", node))
            send("PATCH", f"/api/v1/namespaces/{name}/pods/web-{pod}/status", _running())
        spec = {"selector": {"matchLabels": {"app": "web"}}, "minAvailable": 1 if number % 100 else PODS_EACH}
        send(
            "POST",
            f"/apis/policy/v1/namespaces/{name}/poddisruptionbudgets",
            {"metadata": {"name": "web"}, "spec": spec},
        )
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill, range(start, end)))
    controller = plane.start_controller_manager("disruption", "--kube-api-qps=500", "--kube-api-burst=500")
    budgets = "/apis/policy/v1/poddisruptionbudgets"
    wait_for(
        lambda: all(b["status"]["currentHealthy"] == PODS_EACH for b in plane.api.items(budgets)), "the budgets", 300
    )
    controller.stop()
