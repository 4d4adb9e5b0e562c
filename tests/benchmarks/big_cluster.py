"""A cluster with the platform's objects, and a tenth as many tenants' namespaces as pods.

Each tenant has a Deployment of nine pods with a Service and a budget, and a copy of each operator's CSV. Each node has
36 of those pods and four of the platform's DaemonSets. One budget in a hundred blocks a drain.
"""

import http.client
import json
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor

from lab import clusters
from lab.processes import wait_for
from lab.rollout.layout import Node, Pool
from lab.standins import crds

from . import objects

PODS_EACH, REPLICAS, TENANTS_PER_NODE = 10, 9, 4
AGENTS = ("dns", "multus", "ovn-kubernetes", "monitoring")
PLATFORM = (*AGENTS, "operators", *(f"component-{number}" for number in range(60)))
ACCOUNTS = ("builder", "deployer", "pipeline")


class _Sender(threading.local):
    """With a connection for each thread that stays open."""

    def __init__(self, plane):
        tls = ssl.create_default_context(cafile=plane.ca_file)
        self._connection = http.client.HTTPSConnection("127.0.0.1", plane.state["port"], context=tls)
        self._token = plane.state["tokens"]["lab"]

    def __call__(self, namespace, group, plural, body, method="POST"):
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        path = f"/{'apis/' if '/' in group else 'api/'}{group}/namespaces/{namespace}/{plural}"
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": kind}
        self._connection.request(method, path, json.dumps(body), headers)
        response = self._connection.getresponse()
        reply = response.read()
        assert response.status < 300, reply
        return json.loads(reply)

    def pod(self, namespace, name, node, owner):
        self(namespace, "v1", "pods", objects.pod(name, node, owner))
        self(namespace, "v1", f"pods/{name}/status", objects.running(), "PATCH")

    def service_versions(self, namespace):
        for operator in objects.OPERATORS:
            body = objects.service_version(operator, is_copy=namespace != "openshift-operators")
            self(namespace, "operators.coreos.com/v1alpha1", "clusterserviceversions", body)


def _platform(api, send):
    for name in PLATFORM:
        api.namespace(f"openshift-{name}")
        send.service_versions(f"openshift-{name}")
    for name in AGENTS:
        send(f"openshift-{name}", "v1", "configmaps", {"metadata": {"name": "app"}})
        send(f"openshift-{name}", "apps/v1", "daemonsets", objects.workload("agent"))
    for name in PLATFORM[:33]:
        crds.replace(api, crds.CLUSTER_OPERATORS, name, status=objects.operator_status(clusters.VERSIONS["4.21"]))
    for pool in ("master", "worker"):
        role = {"labels": {"machineconfiguration.openshift.io/role": pool}}
        for number in range(8):
            crds.replace(api, crds.MACHINE_CONFIGS, f"9{number}-{pool}", role, spec=objects.machine_config(1))
        for suffix in ("", *(f"-{number}" for number in range(6))):
            crds.replace(api, crds.MACHINE_CONFIGS, f"rendered-{pool}{suffix}", spec=objects.machine_config(40))
    for number in range(3):
        taint = {"key": "node-role.kubernetes.io/master", "effect": "NoSchedule"}
        api.create("/api/v1/nodes", Node(f"master-{number}", "master", taints=[taint]).body())
    crds.replace(api, crds.POOLS, "master", **Pool("master").fields(3))


def _tenant(api, send, number, nodes):
    api.namespace(name := f"team-{number}")
    deployment = send(name, "apps/v1", "deployments", objects.workload("web", replicas=REPLICAS))
    replicas = send(name, "apps/v1", "replicasets", objects.workload("web", deployment, replicas=REPLICAS))
    for pod in range(REPLICAS):
        send.pod(name, f"web-5d8f7c-{pod}", nodes[(number * REPLICAS + pod) % len(nodes)], replicas)
    named, selector = {"metadata": {"name": "web"}}, {"app": "web"}
    budget = {"selector": {"matchLabels": selector}, "minAvailable": 1 if number % 100 else REPLICAS}
    send(name, "policy/v1", "poddisruptionbudgets", {**named, "spec": budget})
    send(name, "v1", "services", {**named, "spec": {"clusterIP": "None", "selector": selector}})
    for account in ACCOUNTS:
        send(name, "v1", "serviceaccounts", named := {"metadata": {"name": account}})
        binding = {
            "roleRef": {"kind": "ClusterRole", "name": "view"},
            "subjects": [{"kind": "ServiceAccount", "name": account}],
        }
        send(name, "rbac.authorization.k8s.io/v1", "rolebindings", named | binding)
    send.service_versions(name)


def grow(plane, start, end):
    api, send, size = plane.api, _Sender(plane), end // TENANTS_PER_NODE
    if not start:
        _platform(api, send)
    nodes = [f"worker-{number}" for number in range(start // TENANTS_PER_NODE, size)]
    for number, node in enumerate(nodes):
        api.create("/api/v1/nodes", Node(node, zone=f"zone-{number % 3}").body())
    crds.replace(api, crds.POOLS, "worker", **Pool().fields(size))
    for namespace in (f"openshift-{name}" for name in AGENTS):
        counts = ("desiredNumberScheduled", "currentNumberScheduled", "updatedNumberScheduled", "numberReady")
        status = {**dict.fromkeys((*counts, "numberAvailable"), size), "observedGeneration": 1}
        agent = send(namespace, "apps/v1", "daemonsets/agent/status", {"status": status}, "PATCH")
        for node in nodes:
            send.pod(namespace, f"agent-{node}", node, agent)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: _tenant(api, send, number, nodes), range(start, end)))
    controller = plane.start_controller_manager("disruption", "--kube-api-qps=500", "--kube-api-burst=500")
    budgets = "/apis/policy/v1/poddisruptionbudgets"
    wait_for(lambda: all(b["status"]["currentHealthy"] == REPLICAS for b in api.items(budgets)), "the budgets", 300)
    controller.stop()
