"""A layout under the real scheduler and controllers, with a stand-in for the kubelets."""

import contextlib
import itertools
import subprocess
import time

from .. import binaries
from ..api import ApiError
from ..gates import condition
from ..processes import wait_for
from ..standins import crds

CONTROLLERS = "deployment,replicaset,statefulset,daemonset,disruption,nodelifecycle"
UNTHROTTLED = ("--kube-api-qps=1000", "--kube-api-burst=1000")
BUDGETS = "/apis/policy/v1/poddisruptionbudgets"
CORDON = "node.kubernetes.io/unschedulable"
AT_ONCE = {"apiVersion": "v1", "kind": "DeleteOptions", "gracePeriodSeconds": 0}
PAUSE = 0.03


def path_of(pod):
    return "/api/v1/namespaces/{namespace}/pods/{name}".format(**pod["metadata"])


def node_of(pod):
    return pod["spec"].get("nodeName")


def why_unschedulable(pod):
    conditions = pod["status"].get("conditions", ())
    return next((found["message"] for found in conditions if found.get("reason") == "Unschedulable"), "")


def _is_running(pod):
    return pod["status"]["phase"] == "Running"


def _pods_of(workload, pods):
    its = (workload.namespace, workload.name)
    return [pod for pod in pods if (pod["metadata"]["namespace"], pod["metadata"]["labels"]["app"]) == its]


def _lacks_no_pod(workload, pods):
    if workload.is_ordered:
        by_name = {pod["metadata"]["name"]: pod for pod in pods}
        for pod in (by_name.get(f"{workload.name}-{ordinal}") for ordinal in range(workload.replicas)):
            if not (pod and _is_running(pod)):
                return pod is not None
    return len(pods) == workload.replicas


def _is_current(budget, pods):
    status = budget["status"]
    is_seen = status.get("observedGeneration") == budget["metadata"]["generation"]
    return is_seen and not status.get("disruptedPods") and status["currentHealthy"] == sum(map(_is_running, pods))


class Cluster:
    def __init__(self, plane):
        self.plane, self.api = plane, plane.api
        self.layout = None
        self._empty = plane.storage.read()
        self._marks = itertools.count()
        # No kubelet sends heartbeats.
        manager = plane.start_controller_manager(CONTROLLERS, "--node-monitor-grace-period=24h", *UNTHROTTLED)
        self._servers = [manager, plane.start_scheduler(*UNTHROTTLED)]

    def stop(self):
        for server in self._servers:
            server.stop()
        self.clear()

    def clear(self):
        for workload in self.layout.workloads if self.layout else ():
            self.api.delete(f"{workload.collection}/{workload.name}")
        self.plane.storage.restore(self._empty)
        self.layout = None

    def build(self, layout):
        """Every pod runs afterwards: a workload is cut down to the replicas that find a place."""
        self.clear()
        self.layout = layout
        for node in layout.nodes:
            # Nodes are updated by age, which the API server would not let us choose. "Minions" is their key in etcd.
            self.plane.storage.put(f"/api/v1/minions/{node.name}", node.body())
        for pool in layout.pools:
            crds.replace(self.api, crds.POOLS, pool.name, **pool.fields(len(layout.nodes_of(pool))))
        self.await_nodes()
        for workload in layout.workloads:
            self.api.namespace(workload.namespace)
            for collection, body in workload.volumes():
                self.api.create(collection, body)
                self.api.patch(f"{collection}/{body['metadata']['name']}/status", {"status": {"phase": "Bound"}})
            self.api.create(workload.collection, workload.body())
        while waiting := [pod for pod in self.settle() if not node_of(pod)]:
            self._cut_down(waiting)
        for workload in layout.workloads:
            if workload.budget and workload.replicas:
                spec = {"selector": workload.selector, **workload.budget}
                self.api.create(workload.budgets, {"metadata": {"name": workload.name}, "spec": spec})
        self.settle()

    def _cut_down(self, waiting):
        for workload in self.layout.workloads:
            if its := _pods_of(workload, waiting):
                workload.replicas -= len(its)
                if isinstance(floor := (workload.budget or {}).get("minAvailable"), int):
                    workload.budget = {"minAvailable": max(0, floor - len(its))}
                self.api.patch(f"{workload.collection}/{workload.name}", {"spec": {"replicas": workload.replicas}})

    def await_nodes(self):
        """Until cordons have their taints and the scheduler has seen it all, as it has once it sees a later label."""

        def is_tainted_as_cordoned(node):
            spec = node["spec"]
            return any(taint["key"] == CORDON for taint in spec.get("taints", ())) == spec.get("unschedulable", False)

        self._until(lambda: all(map(is_tainted_as_cordoned, self.api.items("/api/v1/nodes"))), "the cordons' taints")
        mark = {"lab.invalid/mark": str(next(self._marks))}
        self.api.patch(f"/api/v1/nodes/{self.layout.nodes[0].name}", {"metadata": {"labels": mark}})
        spec = {
            "containers": [{"name": "probe", "image": "lab.invalid/probe"}],
            "nodeSelector": mark,
            "tolerations": [{"operator": "Exists"}],
        }
        body = {"metadata": {"name": "probe"}, "spec": spec}
        probe = path_of(self.api.create("/api/v1/namespaces/default/pods", body))
        self._until(lambda: node_of(self.api.get(probe)), "the scheduler")
        self.api.request("DELETE", probe, AT_ONCE)

    def settle(self):
        """The pods, once nothing more will happen by itself.

        A pod's "Unschedulable" may be older than the last change. So waiting pods are deleted, and the state is final
        only if the scheduler finds no place for any of their successors either.
        """
        pods = self._until(self._at_rest, "the cluster to come to rest")["items"]
        while waiting := [pod for pod in pods if not node_of(pod)]:
            for pod in waiting:
                self._delete(pod, "resourceVersion")
            before, pods = pods, self._until(self._at_rest, "the scheduler to try again")["items"]
            tried = {pod["metadata"]["uid"] for pod in waiting}
            is_fresh = tried.isdisjoint(pod["metadata"]["uid"] for pod in pods)
            if is_fresh and sum(map(_is_running, pods)) == sum(map(_is_running, before)):
                break
        return pods

    def _at_rest(self):
        listing, budgets = self.api.get("/api/v1/pods"), self.api.items(BUDGETS)
        pods = listing["items"]
        if self._act_as_kubelets(pods, budgets) or not all(node_of(pod) or why_unschedulable(pod) for pod in pods):
            return None
        by_name = {(budget["metadata"]["namespace"], budget["metadata"]["name"]): budget for budget in budgets}
        for workload in self.layout.workloads:
            its, budget = _pods_of(workload, pods), by_name.get((workload.namespace, workload.name))
            if not _lacks_no_pod(workload, its) or (budget and not _is_current(budget, its)):
                return None
        return listing

    def act_as_kubelets(self):
        self._act_as_kubelets(self.api.items("/api/v1/pods"), self.api.items(BUDGETS))

    def _act_as_kubelets(self, pods, budgets):
        """Starts the pods that have a node, and ends those that are deleted. Says whether there were any."""
        current = {(workload.namespace, workload.pod.get("subdomain")) for workload in self.layout.workloads}
        # A StatefulSet's pod that came back before its budget saw it go would count as evicted for two minutes.
        unseen = {name for budget in budgets for name in budget["status"].get("disruptedPods", ())}
        is_busy = False
        for pod in pods:
            # A controller may make one more pod while the last cluster is cleared away.
            is_stray = (pod["metadata"]["namespace"], pod["spec"].get("subdomain")) not in current
            if "deletionTimestamp" in pod["metadata"] or is_stray:
                if pod["metadata"]["name"] not in unseen:
                    self._delete(pod, "uid")
            elif node_of(pod) and not _is_running(pod):
                status = {"phase": "Running", "conditions": [condition("PodScheduled", True), condition("Ready", True)]}
                as_read = {"resourceVersion": pod["metadata"]["resourceVersion"]}
                with _unless_changed():
                    self.api.patch(f"{path_of(pod)}/status", {"metadata": as_read, "status": status})
            else:
                continue
            is_busy = True
        return is_busy

    def _delete(self, pod, same):
        with _unless_changed():
            self.api.request("DELETE", path_of(pod), {**AT_ONCE, "preconditions": {same: pod["metadata"][same]}})

    def _until(self, condition, what):
        def checked():
            assert all(server.running() for server in self._servers), [s.output()[-2000:] for s in self._servers]
            with self.api.informed():
                return condition()

        return wait_for(checked, what, pause=PAUSE)

    def oc_drain(self, node, seconds):
        """The exit code and output of `oc adm drain`, with the machine config operator's options."""
        options = ["--ignore-daemonsets", "--delete-emptydir-data", "--force", f"--timeout={seconds}s"]
        with subprocess.Popen(
            [binaries.oc(), "adm", "drain", node, *options],
            env={"HOME": str(self.plane.directory), "KUBECONFIG": str(self.plane.kubeconfig)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as drain:
            while drain.poll() is None:
                self._at_rest()
                time.sleep(0.2)
            return drain.returncode, drain.stdout.read()

    def uncordon(self, node):
        self.api.patch(f"/api/v1/nodes/{node}", {"spec": {"unschedulable": None}})
        self.await_nodes()
        return self.settle()


@contextlib.contextmanager
def _unless_changed():
    try:
        yield
    except ApiError as error:
        if error.code not in (404, 409):
            raise
