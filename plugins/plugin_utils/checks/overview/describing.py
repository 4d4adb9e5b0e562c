"""What a cluster is, from what the rules have read. A fact that is not in the snapshot is left out, never guessed."""

from collections import Counter
from contextlib import suppress
from typing import Any, TypeVar

from ...base.errors import UnreadError
from ...base.versions import Upgrade, Version, patches_of
from ...cluster.kinds.cluster_version import VERSION, ClusterVersion
from ...cluster.kinds.infrastructure import INFRASTRUCTURE, NETWORK_PLUGIN, Infrastructure
from ...cluster.kinds.nodes import NODES, Node
from ...model.reads import Resource
from ...model.snapshot import EVERYWHERE, Snapshot
from ..permissions.csvs import INSTALLED
from ..route.known_updates import KnownUpdates
from .overview import NewestPatch, Nodes, Operators, Overview, PastRelease

T = TypeVar("T")
ROLE = "node-role.kubernetes.io/"
CONTROL_PLANE = "control-plane"
OLMS_OWN = ("openshift-operator-lifecycle-manager", "packageserver")
TOPOLOGIES: dict[str, Any] = {
    "External": "hosted",
    "SingleReplica": "single_node",
    "DualReplica": "two_node",
    "HighlyAvailableArbiter": "two_node",
}


def reads(upgrade: Upgrade) -> list[Resource[Any]]:
    """The little that a run of all the rules may have no other need of."""
    return [NODES, INFRASTRUCTURE, NETWORK_PLUGIN] if upgrade.version.release >= (4, 0) else [NODES]


def overview_of(snapshot: Snapshot) -> Overview | None:
    infrastructure = next(iter(_read(snapshot, INFRASTRUCTURE)[0]), Infrastructure())
    version = next(iter(_read(snapshot, VERSION)[0]), ClusterVersion(name="version", editable={}))
    nodes = _nodes(*_read(snapshot, NODES))
    found = Overview(
        platform=infrastructure.platform or None,
        topology=TOPOLOGIES.get(infrastructure.topology) or _topology(infrastructure, nodes),
        network=next(iter(_read(snapshot, NETWORK_PLUGIN)[0]), "") or None,
        channel=version.channel or None,
        nodes=nodes,
        operators=_operators(snapshot) if snapshot.upgrade.version.release >= (4, 0) else None,
        history=[PastRelease(past.version, past.started or None, past.is_complete) for past in version.history],
        newest_patch=_newest_patch(snapshot, version),
    )
    return None if found == Overview() else found


def _read(snapshot: Snapshot, resource: Resource[T]) -> tuple[list[T], bool]:
    """What there is of a kind, and whether that is all."""
    if not (entry := snapshot.entry(resource)) or entry.error:
        return [], False
    is_complete = entry.scopes.get(EVERYWHERE) == "" and not any(entry.odd.values())
    return [item for items in entry.items.values() for item in items], is_complete


def _roles(node: Node) -> str:
    named = {label.removeprefix(ROLE) for label in node.labels if label.startswith(ROLE)} - {""}
    return "+".join(sorted({CONTROL_PLANE if role == "master" else role for role in named}))


def _nodes(nodes: list[Node], is_complete: bool) -> Nodes | None:
    if not nodes:
        return None
    by_role = Counter(_roles(node) or "none" for node in nodes)
    in_order = sorted(by_role, key=lambda roles: (CONTROL_PLANE not in roles, -by_role[roles], roles))
    return Nodes(
        total=len(nodes),
        by_role={roles: by_role[roles] for roles in in_order},
        architectures=sorted({node.architecture for node in nodes} - {""}),
        not_ready=sum(bool(ready := node.condition("Ready")) and not ready.is_true for node in nodes),
        is_complete=is_complete,
    )


def _topology(infrastructure: Infrastructure, nodes: Nodes | None) -> Any:
    """Before 4.8 only the nodes tell."""
    roles = [roles.split("+") for roles in nodes.by_role] if nodes and nodes.is_complete else []
    if nodes and roles and all(CONTROL_PLANE in own for own in roles) and nodes.total > 2:
        return "compact"
    if infrastructure.topology:
        return "standard" if infrastructure.topology == "HighlyAvailable" else None
    return "single_node" if nodes and roles and nodes.total == 1 and CONTROL_PLANE in roles[0] else None


def _operators(snapshot: Snapshot) -> Operators | None:
    installed, is_complete = _read(snapshot, INSTALLED)
    names = sorted({csv.name for csv in installed if (csv.namespace, csv.name) != OLMS_OWN})
    return Operators(names, is_complete) if names or is_complete else None


def _newest_patch(snapshot: Snapshot, version: ClusterVersion) -> NewestPatch | None:
    """The offers of a cluster that cannot reach its update service are stale, and during an update they are few."""
    own = snapshot.upgrade.in_progress or snapshot.upgrade.version
    is_told = version.condition("RetrievedUpdates").is_true and not snapshot.upgrade.in_progress
    if is_told:
        newest = next((name for name in patches_of(own.release, version.offers) if _is_newer(name, own)), str(own))
        offer = version.conditional_updates.get(newest)
        return NewestPatch(newest, "offers", is_conditional=bool(offer and not offer.recommended.is_true))
    with suppress(UnreadError):
        listed = patches_of(own.release, KnownUpdates(snapshot).graph.releases)
        # A graph that ends before the cluster's own version is too old to tell.
        if listed and (listed[0] == str(own) or _is_newer(listed[0], own)):
            return NewestPatch(listed[0], "graph")
    return None


def _is_newer(name: str, own: Version) -> bool:
    return own.precedes(Version.parse(name))
