"""Nodes."""

from dataclasses import dataclass, field

from ...base.objects import Json, annotations_of, dig
from ...base.text import first_line
from ...model.reads import Resource
from ..scheduling import Taint
from .common import MACHINE_CONFIG_GROUP, ApiObject, common_fields


@dataclass(frozen=True, kw_only=True)
class Node(ApiObject):
    is_cordoned: bool = False
    taints: tuple[Taint, ...] = ()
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
        return noted("currentConfig") != noted("desiredConfig") or noted("state") == "Working"

    @property
    def is_never_drained(self) -> bool:
        return self.machine_config.get("controlPlaneTopology") == "SingleReplica"


def _node(item: Json) -> Node:
    info, prefix = dig(item, "status", "nodeInfo", default={}), f"{MACHINE_CONFIG_GROUP}/"
    return Node(
        **common_fields(item),
        is_cordoned=bool(dig(item, "spec", "unschedulable")),
        taints=tuple(
            Taint(taint["key"], taint["effect"], taint.get("value") or "")
            for taint in dig(item, "spec", "taints", default=())
        ),
        addresses=tuple(entry["address"] for entry in dig(item, "status", "addresses", default=())),
        os_image=str(info.get("osImage") or ""),
        architecture=str(info.get("architecture") or ""),
        kubelet_version=str(info.get("kubeletVersion") or ""),
        # What follows the first line of a reason can be the content of a file on the node.
        machine_config={
            key.removeprefix(prefix): first_line(value, 300)
            for key, value in annotations_of(item).items()
            if key.startswith(prefix)
        },
    )


NODES = Resource("nodes", ("/api/v1/nodes",), keep=_node)
