"""HyperShift's kinds, as a management cluster has them.

A hosted cluster's update is not the management cluster's, so whatever is found in one is advice.
"""

import json
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from ..toolkit import Command, Condition, Explained, Json, Reads, Release, Resource, Snapshot, Version, dig, text_map
from ..views import ApiObject, common_fields

API = "/apis/hypershift.openshift.io/v1beta1"
SOURCE = "https://github.com/openshift/hypershift/blob/main"
FORCE = "hypershift.openshift.io/force-upgrade-to"
FIRST = (4, 12)
"""The oldest management cluster of the API's version."""


class Rollout(NamedTuple):
    version: str
    is_complete: bool
    started: str


@dataclass(frozen=True, kw_only=True)
class HostedCluster(ApiObject):
    image: str
    """Of the release that its spec asks for."""
    accepted_image: str
    forced_image: str
    has_own_control_plane_release: bool
    """HyperShift takes that for a forced update."""
    history: tuple[Rollout, ...]
    """The newest entry, and the newest complete one before it."""

    @property
    def version(self) -> Version | None:
        """The last that was complete. None while the cluster is being installed."""
        return next((Version.find(rollout.version) for rollout in self.history if rollout.is_complete), None)

    @property
    def update(self) -> Rollout | None:
        return self.history[0] if self.version and not self.history[0].is_complete else None

    @property
    def asks_for_another_image(self) -> bool:
        """False where that cannot be told, because the status has the digest of a tag in the spec."""
        is_comparable = "@" in self.image or "@" not in self.accepted_image
        return is_comparable and self.accepted_image not in ("", self.image)

    @property
    def control_plane_namespace(self) -> str:
        return f"{self.namespace}-{self.name.replace('.', '-')}"


def _hosted_cluster(item: Json) -> HostedCluster | None:
    history = [
        Rollout(str(entry.get("version") or ""), entry.get("state") == "Completed", str(entry.get("startedTime") or ""))
        for entry in dig(item, "status", "version", "history", default=())
    ]
    own_release = dig(item, "spec", "controlPlaneRelease", "image")
    found = HostedCluster(
        **common_fields(item),
        image=str(own_release or dig(item, "spec", "release", "image", default="")),
        accepted_image=str(dig(item, "status", "version", "desired", "image", default="")),
        forced_image=text_map(dig(item, "metadata", "annotations")).get(FORCE, ""),
        has_own_control_plane_release=bool(own_release),
        history=(*history[:1], *[rollout for rollout in history[1:] if rollout.is_complete][:1]),
    )
    return None if found.deleted else found


@dataclass(frozen=True, kw_only=True)
class NodePool(ApiObject):
    cluster: str
    """The key of its HostedCluster."""
    version: str
    """What all its nodes have reached."""
    replicas: int
    is_in_place: bool
    drain_timeout: str

    @property
    def updating(self) -> Condition:
        """The empty one, if no new release or configuration is being rolled out."""
        found = map(self.condition, ("UpdatingVersion", "UpdatingConfig"))
        return next((one for one in found if one.is_true and self.version), Condition())


def _node_pool(item: Json) -> NodePool | None:
    common = common_fields(item)
    found = NodePool(
        **common,
        cluster=f"{common['namespace']}/{dig(item, 'spec', 'clusterName', default='')}",
        version=str(dig(item, "status", "version", default="")),
        replicas=int(dig(item, "status", "replicas", default=0)),
        is_in_place=dig(item, "spec", "management", "upgradeType") == "InPlace",
        drain_timeout=str(dig(item, "spec", "nodeDrainTimeout", default="")),
    )
    return None if found.deleted else found


def _supported(item: Json) -> list[str]:
    """The minor releases that the operator takes. Empty where a gather has left the data out."""
    listed = json.loads(dig(item, "data", "supported-versions", default="{}")).get("versions") or ()
    return [str(name) for name in listed]


HOSTED_CLUSTERS = Resource(
    "hostedclusters", (f"{API}/hostedclusters",), optional=True, keep=_hosted_cluster, usable_in_part=True
)
NODE_POOLS = Resource("nodepools", (f"{API}/nodepools",), optional=True, keep=_node_pool, usable_in_part=True)
SUPPORTED = Resource(
    "the releases that HyperShift supports",
    ("/api/v1/namespaces/hypershift/configmaps",),
    "supported-versions",
    optional=True,
    keep=_supported,
)


class OfNodePools(Explained):
    effect = "advice"
    since: ClassVar[Release] = FIRST
    resources: ClassVar[tuple[Resource[Any], ...]] = (HOSTED_CLUSTERS, NODE_POOLS)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield HOSTED_CLUSTERS
        if snapshot.items(HOSTED_CLUSTERS):
            yield NODE_POOLS


def with_their_clusters(snapshot: Snapshot) -> list[tuple[NodePool, HostedCluster]]:
    clusters = {cluster.key: cluster for cluster in snapshot.items(HOSTED_CLUSTERS)}
    pools = snapshot.items(NODE_POOLS) if clusters else ()
    return [(pool, clusters[pool.cluster]) for pool in pools if pool.cluster in clusters]


def described(found: HostedCluster | NodePool) -> Command:
    kind = "hostedcluster" if isinstance(found, HostedCluster) else "nodepool"
    return Command.oc("For its conditions, run", f"describe {kind}", found.name, "-n", found.namespace)
