"""A network of the cluster overlaps the subnet that OVN-Kubernetes takes for itself in 4.14."""

from collections.abc import Iterator
from contextlib import suppress
from ipaddress import ip_network

from ..toolkit import Explained, Finding, Json, Reads, Resource, Snapshot, dig, listing
from ..views import NODES

TRANSIT = (ip_network("100.88.0.0/16"), ip_network("fd97::/64"))


def _ranges(network: Json) -> dict[str, str] | None:
    """By CIDR, what the cluster uses it for. None with another network plugin."""
    spec = network.get("spec") or {}
    if dig(spec, "defaultNetwork", "type") != "OVNKubernetes":
        return None
    joins = (dig(spec, "defaultNetwork", "ovnKubernetesConfig", f"v{family}InternalSubnet") for family in (4, 6))
    return {
        **{str(entry["cidr"]): "cluster network" for entry in spec.get("clusterNetwork") or ()},
        **{str(cidr): "service network" for cidr in spec.get("serviceNetwork") or ()},
        **{str(cidr): "join subnet" for cidr in joins if cidr},
    }


NETWORK = Resource(
    "networks.operator",
    ("/apis/operator.openshift.io/v1/networks",),
    "cluster",
    optional=True,
    keep=_ranges,
    needs="spec",
)


class OvnTransitSubnet(Explained):
    id = "ovn_transit_subnet"
    source = "https://github.com/openshift/api/pull/2144"
    effect = "stalls_update"
    impact = (
        "From 4.14 OVN-Kubernetes connects the nodes over its transit subnet, and does not work if another network "
        "overlaps that subnet."
    )
    gate = (4, 13)
    resources = (NETWORK, NODES)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield NETWORK
        if snapshot.items(NETWORK):
            yield NODES

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if (ranges := snapshot.one(NETWORK)) is None:
            return
        evidence = [f"The {use} {cidr} overlaps {taken}." for cidr, use in ranges.items() if (taken := _overlap(cidr))]
        addresses = ((node.name, address) for node in snapshot.items(NODES) for address in node.addresses)
        if nodes := [f"{name} ({address})" for name, address in addresses if _overlap(address)]:
            evidence.append(f"These nodes have an address in {' or '.join(map(str, TRANSIT))}: {listing(nodes)}.")
        if evidence:
            yield Finding(
                object="cluster",
                summary="The cluster uses addresses that OVN-Kubernetes reserves for its transit switch in 4.14.",
                evidence=evidence,
                remedy=(
                    "Ask Red Hat support before you update to 4.14. The setting internalTransitSwitchSubnet moves "
                    "the transit switch, but 4.13 does not have that setting."
                ),
            )


def _overlap(text: str) -> str:
    with suppress(ValueError):  # Some of a node's addresses are host names.
        own = ip_network(text, strict=False)
        return next((str(taken) for taken in TRANSIT if taken.version == own.version and taken.overlaps(own)), "")
    return ""


RULE = OvnTransitSubnet()
