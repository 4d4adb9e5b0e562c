"""Nodes, how far their kubelets may fall behind, and their certificate requests that have not been decided."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ...base.conditions import Condition
from ...base.excerpts import of_message
from ...base.objects import Json, annotations_of, dig, name_of
from ...base.releases import facts
from ...base.versions import Release, Upgrade, kubernetes_minor
from ...model.reads import Resource
from ..placement import Taint
from .common import MACHINE_CONFIG_GROUP, ApiObject, common_fields
from .demands import CORDON, amounts

ERRORS = ("/reason", "/ostree-finalize-staged-failure")
"""The annotations in which the machine config daemon quotes an error, which can have several lines."""


@dataclass(frozen=True, kw_only=True)
class Node(ApiObject):
    is_cordoned: bool = False
    cordoned_since: str = ""
    taints: tuple[Taint, ...] = ()
    allocatable: dict[str, int] = field(default_factory=dict)
    addresses: tuple[str, ...] = ()
    os_image: str = ""
    architecture: str = ""
    kubelet_version: str = ""
    machine_config: dict[str, str] = field(default_factory=dict)
    """The machine config daemon's annotations without their prefix: state, reason, desiredConfig and the others."""

    @property
    def is_updating(self) -> bool:
        """The machine config operator cordons and reboots the node whose turn it is."""
        noted = self.machine_config.get
        return not self.has_arrived or noted("state") == "Working" or noted("desiredDrain") != noted("lastAppliedDrain")

    @property
    def has_arrived(self) -> bool:
        """With on-cluster layering, a node can have a new image to take under the same configuration."""
        noted = self.machine_config.get
        has_image = noted("currentImage", "") == noted("desiredImage", "")
        return has_image and noted("currentConfig") == noted("desiredConfig")

    @property
    def is_layered(self) -> bool:
        """Its configuration does not tell whether it is up to date."""
        return bool(self.machine_config.get("currentImage"))

    @property
    def is_being_drained(self) -> bool:
        """The daemon asks for the drain, and the controller notes when it is done."""
        asked, done = map(self.machine_config.get, ("desiredDrain", "lastAppliedDrain"))
        if asked is None:
            return self.is_cordoned and self.is_updating
        return asked.startswith("drain") and asked != done

    @property
    def is_degraded(self) -> bool:
        return self.machine_config.get("state") in ("Degraded", "Unreconcilable")

    @property
    def faults(self) -> list[Condition]:
        """The conditions for which the machine config operator counts it as unavailable."""
        if (ready := self.condition("Ready")) and not ready.is_true:
            return [ready]
        others = map(self.condition, ("DiskPressure", "NetworkUnavailable"))
        return [found for found in others if found and not found.is_false]

    @property
    def is_being_scaled_down(self) -> bool:
        return any(taint.key == "ToBeDeletedByClusterAutoscaler" for taint in self.taints)

    @property
    def is_never_drained(self) -> bool:
        return self.machine_config.get("controlPlaneTopology") == "SingleReplica"


def _node(item: Json) -> Node:
    info, prefix = dig(item, "status", "nodeInfo", default={}), f"{MACHINE_CONFIG_GROUP}/"
    taints = dig(item, "spec", "taints", default=())
    return Node(
        **common_fields(item),
        is_cordoned=bool(dig(item, "spec", "unschedulable")),
        cordoned_since=next((str(t.get("timeAdded") or "") for t in taints if t["key"] == CORDON), ""),
        taints=tuple(Taint(str(taint["key"]), taint["effect"], taint.get("value") or "") for taint in taints),
        allocatable=amounts(dig(item, "status", "allocatable")),
        addresses=tuple(entry["address"] for entry in dig(item, "status", "addresses", default=())),
        os_image=str(info.get("osImage") or ""),
        architecture=str(info.get("architecture") or ""),
        kubelet_version=str(info.get("kubeletVersion") or ""),
        machine_config={
            key.removeprefix(prefix): "\n".join(of_message(value)) if key.endswith(ERRORS) else str(value)[:300]
            for key, value in annotations_of(item).items()
            if key.startswith(prefix)
        },
    )


NODES = Resource("nodes", ("/api/v1/nodes",), keep=_node)


ROOT = "/apis/certificates.k8s.io"
SIGNERS = ("kubernetes.io/kube-apiserver-client-kubelet", "kubernetes.io/kubelet-serving")
BOOTSTRAPPER = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"


class Request(NamedTuple):
    name: str
    user: str
    since: str


def _pending(item: Json) -> Request | None:
    signer, user = dig(item, "spec", "signerName"), str(dig(item, "spec", "username"))
    # Before OpenShift 4.5 a request names no signer.
    is_a_kubelets = signer in SIGNERS if signer else user == BOOTSTRAPPER or user.startswith("system:node:")
    if not is_a_kubelets or dig(item, "status", "conditions"):
        return None
    return Request(name_of(item), user, item["metadata"]["creationTimestamp"])


REQUESTS = Resource(
    "certificatesigningrequests",
    (f"{ROOT}/v1/certificatesigningrequests", f"{ROOT}/v1beta1/certificatesigningrequests"),
    keep=_pending,
)


def kubelet_minor(node: Node) -> int | None:
    """The N of its Kubernetes 1.N."""
    match = re.match(r"v?1\.(\d{1,3})\b", node.kubelet_version)
    return int(match[1]) if match else None


def last_release_for(kubelet: int, upgrade: Upgrade) -> Release | None:
    """The release on the path that a cluster with this kubelet cannot leave."""
    hops = ((release, upgrade.after(release)) for release in upgrade.path)
    return next((start for start, end in hops if kubernetes_minor(end) - kubelet > facts(end).skew), None)
