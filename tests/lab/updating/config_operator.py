"""The machine config operator. It cordons, and drains through the eviction API. A reboot is only a pause."""

from ..api import ApiError
from ..rollout.cluster import node_of, path_of
from ..rollout.layout import CONFIG, ROLE
from ..standins import crds
from .version_operator import minor, set_condition


def noted(node, key):
    return node["metadata"]["annotations"].get(CONFIG + key)


def kubelet_of(version):
    return f"v1.{minor(version) + 13}.0"


class ConfigOperator:
    def __init__(self, api):
        self.api = api
        self.reboots = []
        """The name of each node that it has rebooted, in order."""
        self.refused = set()
        """The pods whose eviction a budget has refused."""

    def step(self, version):
        """Renders for this release and moves each pool on. Returns the pools that are behind."""
        nodes, behind = self.api.items("/api/v1/nodes"), []
        for pool in self.api.items(crds.POOLS):
            name = pool["metadata"]["name"]
            wanted = f"rendered-{name}-{version.replace('.', '')}"
            own = [node for node in nodes if _pool_of(node) == name]
            left = [node for node in own if noted(node, "currentConfig") != wanted]
            working = [node for node in left if noted(node, "state") == "Working"]
            behind += [name] if left else []
            if self._report(pool, wanted, len(own), len(left)):
                continue
            if working:
                self._drain(working[0], version)
            elif left and not pool["spec"].get("paused"):
                turn = {"desiredConfig": wanted, "state": "Working", "desiredDrain": f"drain-{wanted}"}
                self._patch(left[0], turn, spec={"unschedulable": True})
        return behind

    def _report(self, pool, wanted, size, left):
        status = {**pool["status"], "updatedMachineCount": size - left, "readyMachineCount": size - left}
        status["configuration"] = pool["status"]["configuration"] if left else {"name": wanted}
        set_condition(status, "Updated", not left)
        set_condition(status, "Updating", bool(left) and not pool["spec"].get("paused"))
        if is_news := status != pool["status"] or pool["spec"]["configuration"]["name"] != wanted:
            patch = {"spec": {"configuration": {"name": wanted}}, "status": status}
            self.api.patch(f"{crds.POOLS}/{pool['metadata']['name']}", patch)
        return is_news

    def _drain(self, node, version):
        name, wanted = node["metadata"]["name"], noted(node, "desiredConfig")
        pods = [pod for pod in self.api.items("/api/v1/pods") if node_of(pod) == name]
        for pod in (pod for pod in pods if "deletionTimestamp" not in pod["metadata"]):
            self._evict(pod)
        if not pods:
            self.reboots.append(name)
            done = {"currentConfig": wanted, "state": "Done", "lastAppliedDrain": noted(node, "desiredDrain")}
            self.api.patch(f"/api/v1/nodes/{name}/status", {"status": {"nodeInfo": node_info(version)}})
            self._patch(node, done, spec={"unschedulable": None})

    def _evict(self, pod):
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod["metadata"]["name"]}}
        try:
            self.api.create(f"{path_of(pod)}/eviction", eviction)
        except ApiError as error:
            if error.code not in (404, 409, 429):
                raise
            self.refused |= {pod["metadata"]["labels"]["app"]} if error.code == 429 else set()

    def _patch(self, node, notes, spec):
        annotations = {CONFIG + key: value for key, value in notes.items()}
        self.api.patch(
            f"/api/v1/nodes/{node['metadata']['name']}", {"metadata": {"annotations": annotations}, "spec": spec}
        )


def node_info(version):
    return {"kubeletVersion": kubelet_of(version), "osImage": f"Red Hat Enterprise Linux CoreOS {version}"}


def _pool_of(node):
    roles = {label.removeprefix(ROLE) for label in node["metadata"]["labels"] if label.startswith(ROLE)}
    return next(iter(roles - {"worker"}), "worker")
