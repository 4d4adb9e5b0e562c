"""The cluster's network plugin."""

from ...base.objects import Json, dig
from ...model.reads import Resource
from ...model.snapshot import Snapshot


def _plugin(network: Json) -> str:
    return str(dig(network, "spec", "defaultNetwork", "type", default=""))


PLUGIN = Resource(
    "networks.operator", ("/apis/operator.openshift.io/v1/networks",), "cluster", optional=True, keep=_plugin
)


def may_run_ovn(snapshot: Snapshot) -> bool:
    """It is the default, so only a sign of another plugin rules it out."""
    return bool(snapshot.failure(PLUGIN)) or snapshot.one(PLUGIN) in (None, "", "OVNKubernetes")
