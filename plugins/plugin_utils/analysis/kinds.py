"""The kinds that several rules read."""

from ..base.conditions import condition
from ..base.objects import Json, annotations_of, dig, labels_of, name_of
from ..base.text import first_line
from ..model.snapshot import Resource
from .ownership import marked

CONFIG = "/apis/config.openshift.io/v1"
MACHINE_CONFIG = "machineconfiguration.openshift.io"


def _operator(item: Json) -> Json:
    return {"metadata": {"name": name_of(item)}, "status": {"conditions": dig(item, "status", "conditions")}}


def _pool(item: Json) -> Json:
    brief = marked(item)
    for side in ("spec", "status"):
        brief[side] = {**dig(item, side, default={}), "configuration": dig(item, side, "configuration", "name")}
    return brief


def _node(item: Json) -> Json:
    marks = {key.removeprefix(f"{MACHINE_CONFIG}/"): value for key, value in annotations_of(item).items()}
    return {
        "name": name_of(item),
        "labels": labels_of(item),
        "ready": condition(item, "Ready"),
        "cordoned": bool(dig(item, "spec", "unschedulable")),
        "os": dig(item, "status", "nodeInfo", "osImage", default=""),
        "architecture": dig(item, "status", "nodeInfo", "architecture", default=""),
        "state": marks.get("state", ""),
        # What follows the first line can be the content of a file on the node.
        "reason": first_line(marks.get("reason", ""), 300),
        "is_updating": marks.get("currentConfig") != marks.get("desiredConfig"),
        "is_never_drained": marks.get("controlPlaneTopology") == "SingleReplica",
    }


def _namespace(item: Json) -> Json:
    metadata = {key: item["metadata"].get(key) for key in ("name", "labels", "deletionTimestamp")}
    return {"metadata": metadata, "status": item.get("status")}


VERSION = Resource("the cluster version", (f"{CONFIG}/clusterversions",), "version", optional=True, keep=marked)
OPERATORS = Resource("clusteroperators", (f"{CONFIG}/clusteroperators",), optional=True, keep=_operator)
# A cluster with a hosted control plane has none.
POOLS = Resource("machineconfigpools", (f"/apis/{MACHINE_CONFIG}/v1/machineconfigpools",), optional=True, keep=_pool)
NODES = Resource("nodes with their state", ("/api/v1/nodes",), keep=_node)
NAMESPACES = Resource("namespaces with their labels", ("/api/v1/namespaces",), keep=_namespace, piecemeal=True)
