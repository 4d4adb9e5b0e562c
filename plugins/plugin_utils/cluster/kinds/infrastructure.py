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

    @property
    def is_hosted(self) -> bool:
        return self.topology == "External"


def _infrastructure(item: Json) -> Infrastructure:
    platform = dig(item, "status", "platformStatus", "type") or dig(item, "status", "platform", default="")
    is_azure_stack = dig(item, "status", "platformStatus", "azure", "cloudName") == "AzureStackCloud"
    return Infrastructure(str(platform), str(dig(item, "status", "controlPlaneTopology", default="")), is_azure_stack)


INFRASTRUCTURE = Resource(
    "infrastructures", (f"{CONFIG_API}/infrastructures",), "cluster", optional=True, keep=_infrastructure
)


def is_hosted(snapshot: Snapshot) -> bool:
    return (snapshot.one(INFRASTRUCTURE) or Infrastructure()).is_hosted


def _plugin(network: Json) -> str:
    return str(dig(network, "spec", "defaultNetwork", "type", default=""))


NETWORK_PLUGIN = Resource(
    "networks.operator", ("/apis/operator.openshift.io/v1/networks",), "cluster", optional=True, keep=_plugin
)


def may_run_ovn(snapshot: Snapshot) -> bool:
    """It is the default, so only a sign of another plugin rules it out."""
    return bool(snapshot.failure(NETWORK_PLUGIN)) or snapshot.one(NETWORK_PLUGIN) in (None, "", "OVNKubernetes")
