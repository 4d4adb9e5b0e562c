"""A SriovNetworkNodePolicy selects a Mellanox card by an interface name that changes in 4.13."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..toolkit import (
    SHARED_ROLE,
    Finding,
    Fixable,
    Json,
    Path,
    Reads,
    Resource,
    Snapshot,
    dig,
    listing,
    name_of,
    text_map,
)
from ..views import NODES, Editable, editable_fields

API = "/apis/sriovnetwork.openshift.io/v1"
NAMES: Path = ("spec", "nicSelector", "pfNames")
MELLANOX = "15b3"
# As the kernel and udev name an Ethernet port on RHEL 8. A name that someone chose stays as it is.
OLD_NAME = re.compile(r"en(?:P\d+)?(?:o\d+|(?:p\d+)?s\d+(?:f(\d+))?)")
CAUTION = "Check the new interface names on a node that runs RHEL 9. The SR-IOV operator may drain the policy's nodes."


@dataclass(frozen=True, kw_only=True)
class Policy(Editable):
    entries: tuple[str, ...]
    """Each is an interface's name, and may go on with a range of virtual functions, as in ens7f0#0-3."""
    vendor: str
    node_selector: dict[str, str]


class Port(NamedTuple):
    node: str
    name: str
    function: str


def _policy(item: Json) -> Policy | None:
    entries = tuple(map(str, dig(item, *NAMES, default=())))
    vendor, nodes = str(dig(item, "spec", "nicSelector", "vendor", default="")), dig(item, "spec", "nodeSelector")
    if not entries or vendor not in ("", MELLANOX):
        return None
    return Policy(**editable_fields(item, NAMES), entries=entries, vendor=vendor, node_selector=text_map(nodes))


def _mellanox_ports(item: Json) -> list[Port]:
    cards = (found for found in dig(item, "status", "interfaces", default=()) if found.get("vendor") == MELLANOX)
    return [Port(name_of(item), str(c.get("name")), str(c.get("pciAddress", "0")).rpartition(".")[2]) for c in cards]


POLICIES = Resource(
    "sriovnetworknodepolicies", (f"{API}/sriovnetworknodepolicies",), optional=True, keep=_policy, usable_in_part=True
)
STATES = Resource("sriovnetworknodestates", (f"{API}/sriovnetworknodestates",), optional=True, keep=_mellanox_ports)


class MellanoxRename(Fixable):
    id = "mellanox_rename"
    source = "https://github.com/openshift/openshift-docs/pull/60041"
    since = (4, 10)
    gate = (4, 12)
    product = "openshift"
    effect = "stalls_update"
    impact = (
        "On RHEL 9 the policy matches no interface, so no virtual functions are created and the pods that need them "
        "cannot start."
    )
    role = SHARED_ROLE
    fix = "Adds the new interface names beside the old names."
    resources = (POLICIES, STATES, NODES)
    writes = ("get+patch:sriovnetworknodepolicies.sriovnetwork.openshift.io",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield POLICIES
        if snapshot.items(POLICIES):
            yield from (STATES, NODES)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for policy in snapshot.items(POLICIES):
            if renamed := dict(_renamed(snapshot, policy)):
                summary = "This policy selects Mellanox interfaces by names that change in 4.13."
                finding = Finding(
                    object=policy.key,
                    summary=summary,
                    evidence=[f"{old} is expected to become {new}." for old, new in renamed.items()],
                )
                description = f"Add {listing(renamed.values())} to spec.nicSelector.pfNames"
                values = {NAMES: [*policy.entries, *renamed.values()]}
                yield self.offer_fields(snapshot, finding, description, POLICIES, policy, values, CAUTION, by_name=True)


def _renamed(snapshot: Snapshot, policy: Policy) -> Iterator[tuple[str, str]]:
    nodes = {node.name for node in snapshot.items(NODES) if policy.node_selector.items() <= node.labels.items()}
    functions = {port.name: port.function for ports in snapshot.items(STATES) for port in ports if port.node in nodes}
    for entry in policy.entries:
        name, sign, span = entry.partition("#")
        is_listed = any(re.fullmatch(rf"{re.escape(name)}np\d+{re.escape(sign + span)}", one) for one in policy.entries)
        if (old := OLD_NAME.fullmatch(name)) and (name in functions or policy.vendor) and not is_listed:
            yield entry, f"{name}np{old[1] or functions.get(name, 0)}{sign}{span}"


RULE = MellanoxRename()
