"""A cluster two minor releases from its target, whose newest first hop has a risk that a query decides."""

from . import gates
from .cases import graphs
from .standins.monitoring import WATCHDOG, series

START, SAFE, RISKY, TARGET = "4.20.8", "4.21.4", "4.21.5", "4.22.1"
QUERY = 'group(ovnkube_clustermanager_ipsec_enabled{_id=""} == 1) or 0 * group(cluster_version{_id=""})'
RISK = graphs.risk("IPsecLosesConnections", QUERY)
GRAPH = graphs.graph((START, SAFE), (START, RISKY, RISK), (SAFE, TARGET), (RISKY, TARGET))


def set_version(api, version):
    """The cluster keeps its identity."""
    spec = {**api.get(gates.VERSION).get("spec", {}), **version["spec"]}
    kind = {"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion"}
    gates.afresh(api, gates.VERSION, **kind, spec=spec, status=version["status"])


def metrics(has_ipsec):
    return [
        WATCHDOG,
        series("cluster_version", 1, type="current"),
        series("ovnkube_clustermanager_ipsec_enabled", int(has_ipsec)),
    ]
