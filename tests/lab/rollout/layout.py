"""What a cluster is made of, and the API objects for it."""

import uuid
from dataclasses import dataclass, field

from ..gates import condition

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
ROLE = "node-role.kubernetes.io/"
CONFIG = "machineconfiguration.openshift.io/"


@dataclass
class Node:
    name: str
    pool: str = "worker"
    cpus: int = 8
    gibibytes: int = 32
    zone: str = ""
    born: int = 1
    """The day of the month."""
    labels: dict = field(default_factory=dict)
    taints: list = field(default_factory=list)

    def body(self):
        roles = {self.pool} if self.pool == "master" else {self.pool, "worker"}
        labels = {HOST: self.name, "kubernetes.io/os": "linux", **{ROLE + role: "" for role in roles}, **self.labels}
        noted = {"currentConfig": f"rendered-{self.pool}", "desiredConfig": f"rendered-{self.pool}", "state": "Done"}
        room = {"cpu": str(self.cpus), "memory": f"{self.gibibytes}Gi", "pods": "250"}
        metadata = {
            "name": self.name,
            "uid": str(uuid.uuid4()),
            "creationTimestamp": f"2025-01-{self.born:02}T00:00:00Z",
            "labels": labels | ({ZONE: self.zone} if self.zone else {}),
            "annotations": {CONFIG + key: value for key, value in noted.items()},
        }
        status = {"capacity": room, "allocatable": room, "conditions": [condition("Ready", True)]}
        spec = {"taints": self.taints}
        return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": spec, "status": status}


@dataclass
class Pool:
    name: str = "worker"
    max_unavailable: int | str | None = None
    is_paused: bool = False

    def fields(self, size):
        configuration = {"configuration": {"name": f"rendered-{self.name}"}}
        spec = {"nodeSelector": {"matchLabels": {ROLE + self.name: ""}}, "paused": self.is_paused, **configuration}
        if self.max_unavailable:
            spec["maxUnavailable"] = self.max_unavailable
        counts = dict.fromkeys(("machineCount", "updatedMachineCount", "readyMachineCount"), size)
        return {"spec": spec, "status": {**counts, **configuration, "conditions": [condition("Updated", True)]}}


@dataclass
class Workload:
    name: str
    replicas: int
    kind: str = "Deployment"
    namespace: str = "shop"
    container: dict = field(default_factory=dict)
    pod: dict = field(default_factory=dict)
    budget: dict | None = None
    is_ordered: bool = False
    """A StatefulSet that starts a pod only when those before it are ready."""
    disks: list = field(default_factory=list)
    """For each pod of a StatefulSet, the label and the value of the nodes that reach its volume."""
    traits: list = field(default_factory=list)

    @property
    def collection(self):
        return f"/apis/apps/v1/namespaces/{self.namespace}/{self.kind.lower()}s"

    @property
    def budgets(self):
        return f"/apis/policy/v1/namespaces/{self.namespace}/poddisruptionbudgets"

    @property
    def selector(self):
        return {"matchLabels": {"app": self.name}}

    def body(self):
        pod = {"containers": [{"name": "app", "image": "lab.invalid/app", **self.container}], **self.pod}
        spec = {"selector": self.selector, "template": {"metadata": {"labels": {"app": self.name}}, "spec": pod}}
        if self.kind != "DaemonSet":
            spec["replicas"] = self.replicas
        if self.kind == "StatefulSet":
            spec["podManagementPolicy"] = "OrderedReady" if self.is_ordered else "Parallel"
        if self.disks:
            spec["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": _CLAIM}]
        return {"metadata": {"name": self.name}, "spec": spec}

    def volumes(self):
        """Each pod's volume and its claim, bound to each other, with the collections that they go in."""
        for ordinal, (label, value) in enumerate(self.disks):
            claim = f"data-{self.name}-{ordinal}"
            volume = f"{self.namespace}-{claim}"
            spec = {
                "accessModes": ["ReadWriteOnce"],
                "capacity": {"storage": "1Gi"},
                "local": {"path": "/mnt/data"},
                "claimRef": {"namespace": self.namespace, "name": claim},
                "nodeAffinity": {"required": node_terms(label, "In", [value])},
            }
            yield "/api/v1/persistentvolumes", {"metadata": {"name": volume}, "spec": spec}
            yield (
                f"/api/v1/namespaces/{self.namespace}/persistentvolumeclaims",
                {
                    "metadata": {"name": claim, "annotations": {"pv.kubernetes.io/bind-completed": "yes"}},
                    "spec": {**_CLAIM, "volumeName": volume},
                },
            )


_CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}


def node_terms(label, operator, values):
    return {"nodeSelectorTerms": [{"matchExpressions": [{"key": label, "operator": operator, "values": values}]}]}


@dataclass
class Layout:
    nodes: list
    workloads: list
    pools: list = field(default_factory=lambda: [Pool()])

    def nodes_of(self, pool):
        return [node for node in self.nodes if node.pool == pool.name]


def too_big_to_move():
    """Four pods of 3 CPUs on two nodes of 8: the first that is evicted fits nowhere."""
    requests = {"resources": {"requests": {"cpu": "3"}}}
    return _on_two_nodes(Workload("api", 4, container=requests, budget={"maxUnavailable": 1}))


def pinned_to_one_node():
    return _on_two_nodes(Workload("api", 2, pod={"nodeSelector": {HOST: "worker-1"}}, budget={"maxUnavailable": 1}))


def _on_two_nodes(workload):
    return Layout([Node("worker-1"), Node("worker-2", born=2)], [workload])
