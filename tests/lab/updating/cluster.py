"""The two stand-ins at work on a control plane, with a record of what was open at each moment."""

import itertools
import threading
from typing import NamedTuple

from .. import faults, gates
from ..rollout import layout
from ..rollout.cluster import BUDGETS, Cluster
from ..standins import crds
from ..standins.monitoring import WATCHDOG, Monitoring
from .config_operator import ConfigOperator, node_info
from .version_operator import OPERATORS, OVERRIDDEN, VersionOperator, minor

START, PATCH, ODD, EVEN = "4.20.8", "4.20.9", "4.21.4", "4.22.1"
EDGES = [(START, PATCH), (START, ODD), (ODD, EVEN)]
ONLY_MASTERS = {"key": f"{layout.ROLE}master", "effect": "NoSchedule"}
PAUSED = "cluster.x-k8s.io/paused"
TICK = 0.08


class Moment(NamedTuple):
    version: str
    is_updating: bool
    cordoned: frozenset
    relaxed: frozenset
    """The budgets that are at minAvailable: 0."""
    is_health_check_paused: bool


def shop(*extra_nodes, workloads=()):
    """One master, two workers, and a database of one pod whose budget allows no eviction."""
    nodes = [layout.Node("master-1", "master", taints=[ONLY_MASTERS]), layout.Node("worker-1"), layout.Node("worker-2")]
    database = layout.Workload("db", 1, budget={"minAvailable": 1}, pod={"affinity": _off("canary")})
    pools = dict.fromkeys(node.pool for node in (*nodes, *extra_nodes))
    return layout.Layout([*nodes, *extra_nodes], [database, *workloads], [layout.Pool(name) for name in pools])


def _off(pool):
    terms = {"nodeSelectorTerms": [{"matchExpressions": [{"key": layout.ROLE + pool, "operator": "DoesNotExist"}]}]}
    return {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}


class UpdatingCluster:
    def __init__(self, plane):
        self.plane, self.api = plane, plane.api
        gates.health_check(plane, "Ready")
        self.monitoring = Monitoring(plane)
        self.monitoring.expose([WATCHDOG])
        self.rollout = Cluster(plane)
        self._thread, self._stopping = None, threading.Event()
        self._builds = itertools.count()
        plane.own(self)

    def build(self, shape=None, edges=EDGES, channel="stable-4.20"):
        """Afresh, at START."""
        self.stop()
        shape = shape or shop()
        for workload in shape.workloads:
            # The ReplicaSet controller would take a namesake for the last cluster's, and wait for that one's pods.
            workload.pod["subdomain"] = f"build-{next(self._builds)}"
        self.rollout.build(shape)
        faults.forget_records(self.api)
        self.versions, self.machines = VersionOperator(edges), ConfigOperator(self.api)
        self.moments, self.unavailable, self.gates = [], set(), {}
        self.on_moment = lambda moment: None
        self._rendered = START
        for node in self.rollout.layout.nodes:
            config = f"rendered-{node.pool}-{START.replace('.', '')}"
            notes = {layout.CONFIG + key: config for key in ("currentConfig", "desiredConfig")}
            self.api.patch(f"/api/v1/nodes/{node.name}", {"metadata": {"annotations": notes}})
            self.api.patch(f"/api/v1/nodes/{node.name}/status", {"status": {"nodeInfo": node_info(START)}})
        spec = {"clusterID": "0b1c5e52-6c0e-4d0f-9d57-1ab000000001", "channel": channel}
        crds.replace(self.api, crds.CLUSTER_VERSIONS, "version", spec=spec, status=self.versions.installed(START))
        for name in OPERATORS:
            crds.replace(self.api, crds.CLUSTER_OPERATORS, name, status=self._operator_status(name, START))
        self.tick()
        self._stopping.clear()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        return self

    def stop(self):
        self._stopping.set()
        if self._thread:
            self._thread.join()

    @property
    def version(self):
        return self.api.get(gates.VERSION)

    @property
    def history(self):
        return [(entry["version"], entry["state"]) for entry in self.version["status"]["history"]]

    @property
    def paused(self):
        return {pool["metadata"]["name"] for pool in self.api.items(crds.POOLS) if pool["spec"].get("paused")}

    def originals(self):
        """What a temporary fix changes."""
        budgets = {budget["metadata"]["name"]: budget["spec"] for budget in self.api.items(BUDGETS)}
        return budgets, self.api.get(gates.HEALTH_CHECK)["metadata"].get("annotations") or {}

    def _run(self):
        while not self._stopping.wait(TICK):
            self.tick()

    def tick(self):
        item = self.version
        desired = item["status"]["desired"]["version"]
        behind = self._update_operators(desired)
        status = self.versions.step(
            item, self._reasons(item), behind, [name for name in behind[:1] if name in self.unavailable]
        )
        if status != item["status"]:
            self.api.patch(gates.VERSION, {"status": status})
        self.rollout.act_as_kubelets()
        self._note(desired, status["history"][0]["state"] == "Partial")

    def _update_operators(self, desired):
        """One at a time, and the machine config operator last. Returns those that were behind."""
        statuses = {found["metadata"]["name"]: found["status"] for found in self.api.items(crds.CLUSTER_OPERATORS)}
        behind = [name for name in OPERATORS if statuses[name]["versions"][0]["version"] != desired]
        if behind == ["machine-config"]:
            self._rendered = desired
        pools = self.machines.step(self._rendered)
        for name in OPERATORS:
            is_held = name in self.unavailable or (name == "machine-config" and "master" in pools)
            version = desired if behind[:1] == [name] and not is_held else statuses[name]["versions"][0]["version"]
            if (status := self._operator_status(name, version)) != statuses[name]:
                self.api.patch(f"{crds.CLUSTER_OPERATORS}/{name}", {"status": status})
        if self.gates.get(desired) and behind == list(OPERATORS):
            gates.gate(self.api, self.gates[desired])
        return behind

    def _operator_status(self, name, version):
        is_up = name not in self.unavailable
        message = "" if is_up else "No pod of it answers."
        conditions = [gates.condition("Available", is_up, message=message), gates.condition("Degraded", False)]
        return {"versions": [{"name": "operator", "version": version}], "conditions": conditions}

    def _reasons(self, item):
        acknowledged = (self.api.find(gates.ACKS) or {}).get("data", {})
        own = f"ack-4.{minor(item['status']['desired']['version'])}-"
        listed = (self.api.find(gates.GATES) or {}).get("data", {})
        texts = [text for key, text in listed.items() if key.startswith(own) and key not in acknowledged]
        reasons = {"AdminAckRequired": texts[0]} if texts else {}
        is_overridden = any(entry["unmanaged"] for entry in item["spec"].get("overrides", ()))
        return reasons | ({"ClusterVersionOverridesSet": OVERRIDDEN} if is_overridden else {})

    def _note(self, version, is_updating):
        cordoned = (
            node["metadata"]["name"] for node in self.api.items("/api/v1/nodes") if node["spec"].get("unschedulable")
        )
        budgets, annotations = self.originals()
        relaxed = frozenset(name for name, spec in budgets.items() if spec.get("minAvailable") == 0)
        moment = Moment(version, is_updating, frozenset(cordoned), relaxed, PAUSED in annotations)
        if moment not in self.moments[-1:]:
            self.moments.append(moment)
            self.on_moment(moment)
