"""The cluster's platform, topology and network plugin."""

from typing import NamedTuple

from ...base.objects import Json, dig
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from .common import CONFIG_API


class Infrastructure(NamedTuple):
    platform: str = ""
    topology: str = ""
    """Of the control plane."""
    is_azure_stack: bool = False
    managed_as: str = ""
    """`rosa` or `osd`, where Red Hat has tagged the cluster's AWS resources."""

    @property
    def is_hosted(self) -> bool:
        return self.topology == "External"


def _infrastructure(item: Json) -> Infrastructure:
    platform = dig(item, "status", "platformStatus", "type") or dig(item, "status", "platform", default="")
    is_azure_stack = dig(item, "status", "platformStatus", "azure", "cloudName") == "AzureStackCloud"
    listed = dig(item, "status", "platformStatus", "aws", "resourceTags", default=())
    tags = {str(tag.get("key")): str(tag.get("value")) for tag in listed}
    managed_as = tags.get("red-hat-clustertype", "") if tags.get("red-hat-managed") == "true" else ""
    topology = str(dig(item, "status", "controlPlaneTopology", default=""))
    return Infrastructure(str(platform), topology, is_azure_stack, managed_as)


INFRASTRUCTURE = Resource(
    "infrastructures", (f"{CONFIG_API}/infrastructures",), "cluster", optional=True, keep=_infrastructure
)


def is_hosted(snapshot: Snapshot) -> bool:
    return (snapshot.one(INFRASTRUCTURE) or Infrastructure()).is_hosted


def _plugin(network: Json) -> str:
    return str(dig(network, "spec", "defaultNetwork", "type", default=""))


NETWORK_PLUGIN = Resource(
    "networks.operator",
    ("/apis/operator.openshift.io/v1/networks",),
    "cluster",
    optional=True,
    keep=_plugin,
    needs="spec",
)


def may_run_ovn(snapshot: Snapshot) -> bool:
    """It is the default, so only a sign of another plugin rules it out."""
    return bool(snapshot.failure(NETWORK_PLUGIN)) or snapshot.one(NETWORK_PLUGIN) in (None, "", "OVNKubernetes")
