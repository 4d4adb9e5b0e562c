"""The benchmark's clusters. Each has a tenth as many tenants' namespaces as pods.

The usual one has 65 platform namespaces, 33 ClusterOperators, 30 MachineConfigs and four DaemonSets. Each tenant has a
Deployment of nine pods, a Service, a budget and three copied ClusterServiceVersions. Each node has 40 pods, and one
budget in a hundred blocks. In the other, each namespace has a budget and ten ownerless pods, so every budget stalls.

The real server and disruption controller make two tenants, which are then copied in etcd. Making each of a thousand
through the API would take minutes.
"""

import re
import uuid
from base64 import b64decode, b64encode

from lab import clusters
from lab.processes import wait_for
from lab.rollout.layout import Node, Pool
from lab.standins import crds

from . import objects

PODS_EACH, REPLICAS, TENANTS_PER_NODE = 10, 9, 4
AGENTS = ("dns", "multus", "ovn-kubernetes", "monitoring")
PLATFORM = (*AGENTS, "operators", *(f"component-{number}" for number in range(60)))
ACCOUNTS = ("builder", "deployer", "pipeline")
# The stored form has the length of each text before it, so a copy's names are as long as these.
FREE, HELD, NODE = "team-free", "team-held", "worker-xx"
NODE_OR_UID = re.compile(rf"{NODE}(\d)|[0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}".encode())


class _Sender:
    def __init__(self, api):
        self._api = api

    def __call__(self, namespace, group, plural, body):
        send = self._api.patch if plural.endswith("/status") else self._api.create
        return send(f"/{'apis' if '/' in group else 'api'}/{group}/namespaces/{namespace}/{plural}", body)

    def pod(self, namespace, name, node, owner):
        self(namespace, "v1", "pods", objects.pod(name, node, owner))
        self(namespace, "v1", f"pods/{name}/status", objects.running())

    def budget(self, namespace, minimum):
        spec = {"selector": {"matchLabels": {"app": "web"}}, "minAvailable": minimum}
        self(namespace, "policy/v1", "poddisruptionbudgets", {"metadata": {"name": "web"}, "spec": spec})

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


class _Tenants:
    """One in a hundred has a budget that allows no eviction."""

    def __init__(self, plane, make, pods):
        self._storage, self._pods = plane.storage, pods
        send, before = _Sender(plane.api), plane.storage.read()
        for name, minimum in ((FREE, 1), (HELD, pods)):
            plane.api.namespace(name)
            make(send, name)
            send.budget(name, minimum)
        controller = plane.start_controller_manager("disruption")
        budgets = "/apis/policy/v1/poddisruptionbudgets"
        wait_for(lambda: all(b["status"]["currentHealthy"] == pods for b in plane.api.items(budgets)), "budgets", 120)
        controller.stop()
        stored = [(b64decode(key), b64decode(value)) for key, value in plane.storage.read().items()]
        self._models = {name: [pair for pair in stored if name.encode() in pair[0]] for name in (FREE, HELD)}
        plane.storage.restore(before)

    def copy(self, number, nodes):
        model, name = FREE if number % 100 else HELD, f"team-{number:04}"

        def own(found):
            if found[1]:
                return nodes[(number * self._pods + int(found[1])) % len(nodes)].encode()
            return str(uuid.uuid5(uuid.UUID(found[0].decode()), name)).encode()

        def copied(stored):
            return b64encode(NODE_OR_UID.sub(own, stored.replace(model.encode(), name.encode()))).decode()

        self._storage.put_raw({copied(key): copied(value) for key, value in self._models[model]})


def _deployment(send, name):
    deployment = send(name, "apps/v1", "deployments", objects.workload("web", replicas=REPLICAS))
    replicas = send(name, "apps/v1", "replicasets", objects.workload("web", deployment, replicas=REPLICAS))
    for pod in range(REPLICAS):
        send.pod(name, f"web-5d8f7c-{pod}", f"{NODE}{pod}", replicas)
    send(
        name, "v1", "services", {"metadata": {"name": "web"}, "spec": {"clusterIP": "None", "selector": {"app": "web"}}}
    )
    for account in ACCOUNTS:
        send(name, "v1", "serviceaccounts", named := {"metadata": {"name": account}})
        binding = {
            "roleRef": {"kind": "ClusterRole", "name": "view"},
            "subjects": [{"kind": "ServiceAccount", "name": account}],
        }
        send(name, "rbac.authorization.k8s.io/v1", "rolebindings", named | binding)
    send.service_versions(name)


def _ownerless_pods(send, name):
    for pod in range(PODS_EACH):
        send.pod(name, f"web-{pod}", f"{NODE}{pod}", None)


def _add_workers(api, start, end, **keywords):
    nodes = [Node(f"worker-{number:03}", zone=f"zone-{number % 3}", **keywords) for number in range(start, end)]
    for node in nodes:
        api.create("/api/v1/nodes", node.body())
    crds.replace(api, crds.POOLS, "worker", **Pool().fields(end))
    return [node.name for node in nodes]


class Usual:
    """With the platform's objects. Each tenant has a Deployment of nine pods with a Service and a budget, and a copy of
    each operator's CSV. Each node has 36 of those pods and four of the platform's DaemonSets.
    """

    def __init__(self, plane):
        self._api, self._send, self._size = plane.api, _Sender(plane.api), 0
        self._tenants = _Tenants(plane, _deployment, REPLICAS)
        _platform(self._api, self._send)

    def grow(self, pods):
        start, self._size = self._size, pods // PODS_EACH
        workers = self._size // TENANTS_PER_NODE
        nodes = _add_workers(self._api, start // TENANTS_PER_NODE, workers)
        for namespace in (f"openshift-{name}" for name in AGENTS):
            counts = ("desiredNumberScheduled", "currentNumberScheduled", "updatedNumberScheduled", "numberReady")
            status = {**dict.fromkeys((*counts, "numberAvailable"), workers), "observedGeneration": 1}
            agent = self._send(namespace, "apps/v1", "daemonsets/agent/status", {"status": status})
            for node in nodes:
                self._send.pod(namespace, f"agent-{node}", node, agent)
        for number in range(start, self._size):
            self._tenants.copy(number, nodes)


def fill_with_ownerless_pods(plane, pods, workers):
    """No platform, and a budget in each namespace. Nothing replaces an evicted pod, so every budget stalls a drain."""
    tenants, nodes = _Tenants(plane, _ownerless_pods, PODS_EACH), _add_workers(plane.api, 0, workers, cpus=16)
    for number in range(pods // PODS_EACH):
        tenants.copy(number, nodes)
