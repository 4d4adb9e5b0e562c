"""The stand-ins at work on a control plane, with a record of what was open at each moment."""

import itertools
import time
from typing import NamedTuple

from .. import faults, gates
from ..api import ApiError
from ..loop import Loop
from ..rollout import layout
from ..rollout.cluster import BUDGETS, Cluster
from ..standins import crds, kubelet_logs
from ..standins.monitoring import Monitoring
from .controller import Delays
from .operators import Operators

START, PATCH, ODD, EVEN = "4.20.8", "4.20.9", "4.21.4", "4.22.1"
EDGES = [(START, PATCH), (START, ODD), (ODD, EVEN)]
ONLY_MASTERS = {"key": f"{layout.ROLE}master", "effect": "NoSchedule"}
PAUSED = "cluster.x-k8s.io/paused"
TICK = 0.08
RESYNC = 0.4
"""Nothing prompts the stand-ins when a test changes one of their settings."""
CONTROLLER, ITS_NAMESPACE = "machine-config-controller", "openshift-machine-config-operator"


class Moment(NamedTuple):
    version: str
    is_updating: bool
    cordoned: frozenset
    relaxed: frozenset
    """The budgets that are at minAvailable: 0."""
    is_health_check_paused: bool


def shop(*extra_nodes, workloads=()):
    """One master, two workers, and a database of one pod whose budget allows no eviction. It starts on worker-1."""
    nodes = [layout.Node("master-1", "master", taints=[ONLY_MASTERS]), layout.Node("worker-1"), layout.Node("worker-2")]
    database = layout.Workload("db", 1, budget={"minAvailable": 1}, pod={"affinity": _database_affinity()})
    pools = dict.fromkeys(node.pool for node in (*nodes, *extra_nodes))
    return layout.Layout([*nodes, *extra_nodes], [database, *workloads], [layout.Pool(name) for name in pools])


def _database_affinity():
    """The scheduler would choose between equal workers at random."""
    no_canary = {"matchExpressions": [{"key": f"{layout.ROLE}canary", "operator": "DoesNotExist"}]}
    first = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["worker-1"]}]}
    return {
        "nodeAffinity": {
            "requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [no_canary]},
            "preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 100, "preference": first}],
        }
    }


class UpdatingCluster:
    def __init__(self, plane, is_monitored=False):
        """With a monitoring stack, each assessment starts one more `oc`."""
        self.plane, self.api = plane, plane.api
        gates.health_check(plane, "Ready")
        self.monitoring = Monitoring(plane, interval="1s") if is_monitored else None
        self.rollout = Cluster(plane)
        self._loop = None
        self._builds = itertools.count()
        plane.own(self)
        if self.monitoring:
            self.monitoring.await_the_watchdog()

    def build(self, shape=None, edges=EDGES, channel="stable-4.20", start=START, delays=None, configs=()):
        """Afresh. `configs` are MachineConfigs that the nodes have already."""
        self.stop()
        shape = shape or shop()
        for workload in shape.workloads:
            # The ReplicaSet controller would take a namesake for the last cluster's, and wait for that one's pods.
            workload.pod["subdomain"] = f"build-{next(self._builds)}"
        self.rollout.build(shape)
        faults.forget_records(self.api)
        self.delays = delays or Delays()
        self.operators = Operators(self.api, time.time, self.delays, edges)
        self.versions, self.machines = self.operators.versions, self.operators.machines
        self.components = self.operators.components
        self.unavailable, self.gates = self.components.unavailable, self.components.gates
        self.moments, self.on_moment, self._log, self._worked_at = [], lambda moment: None, None, 0
        self.operators.install(start, channel, configs)
        self.tick()
        self.go_on()
        return self

    def go_on(self):
        self._loop = Loop(self.tick, TICK)

    def stop(self):
        if self._loop:
            self._loop.stop()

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

    def serve_drain_log(self):
        """As the log of the controller's pod, on one more node that is in no pool."""
        kubelet_logs.start(self.plane)
        ready = {"status": {"conditions": [gates.condition("Ready", True)]}}
        self.api.patch(f"/api/v1/nodes/{kubelet_logs.NODE}/status", ready)
        fields = {"container": {"name": CONTROLLER}, "pod": {"nodeName": kubelet_logs.NODE}}
        workload = layout.Workload(CONTROLLER, 1, namespace=ITS_NAMESPACE, **fields)
        self.rollout.layout.workloads.append(workload)
        pod, name = workload.body()["spec"]["template"], f"{CONTROLLER}-1"
        gates.afresh(self.api, f"/api/v1/namespaces/{ITS_NAMESPACE}/pods/{name}", **pod)
        self._log = kubelet_logs.file_of(self.plane, ITS_NAMESPACE, name, False)

    def tick(self):
        with self.api.informed() as has_changed:
            due = min(self._worked_at + RESYNC, *(controller.wakes_at for controller in self.operators.controllers))
            if not has_changed and time.time() < due:
                return
            self._worked_at = time.time()
            self._work()
            moment = self._moment()
        if moment not in self.moments[-1:]:
            self.moments.append(moment)
            self.on_moment(moment)

    def _work(self):
        for controller in self.operators.controllers:
            try:
                controller.step()
            except ApiError as error:
                # As the real ones do, it tries again after a conflict.
                if error.code != 409:
                    raise
        self.rollout.act_as_kubelets()
        if self._log:
            draft = self._log.with_suffix(".draft")
            draft.write_text("".join(f"{line}\n" for line in self.machines.log))
            draft.replace(self._log)

    def _moment(self):
        status = self.version["status"]
        version, is_updating = status["desired"]["version"], status["history"][0]["state"] == "Partial"
        cordoned = (
            node["metadata"]["name"] for node in self.api.items("/api/v1/nodes") if node["spec"].get("unschedulable")
        )
        budgets, annotations = self.originals()
        relaxed = frozenset(name for name, spec in budgets.items() if spec.get("minAvailable") == 0)
        return Moment(version, is_updating, frozenset(cordoned), relaxed, PAUSED in annotations)
