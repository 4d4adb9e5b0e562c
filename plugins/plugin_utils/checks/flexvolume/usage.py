"""Who uses FlexVolumes according to the API, and whether the inspected nodes account for them."""

from collections.abc import Iterator
from typing import NamedTuple

from ...base.objects import Json, dig, key_of, name_of
from ...base.text import listing
from ...cluster.kinds.nodes import NODES
from ...cluster.kinds.pods import PODS
from ...model.findings import Finding, Note
from ...model.inspected_node import InspectedNode
from ...model.reads import Reads, Resource
from ...model.snapshot import Snapshot


class PersistentVolume(NamedTuple):
    name: str
    driver: str
    claim: str


def _flex_volume(volume: Json) -> PersistentVolume | None:
    driver, claim = dig(volume, "spec", "flexVolume", "driver"), dig(volume, "spec", "claimRef", default={})
    return PersistentVolume(name_of(volume), driver, key_of({"metadata": claim})) if driver else None


VOLUMES = Resource("persistentvolumes", ("/api/v1/persistentvolumes",), keep=_flex_volume, usable_in_part=True)
# No selector finds an inline FlexVolume, so this takes every pod.
RESOURCES = (VOLUMES, NODES, PODS)


class Use(NamedTuple):
    driver: str
    pod: str
    uid: str
    node: str
    read_only: bool


def uses(snapshot: Snapshot) -> Iterator[Use]:
    claims = {volume.claim: volume.driver for volume in snapshot.items(VOLUMES)}
    for pod in snapshot.items(PODS):
        for volume in () if pod.has_ended else pod.volumes:
            if driver := volume.flex_driver or claims.get(f"{pod.namespace}/{volume.claim}"):
                yield Use(driver, pod.key, pod.uid, pod.node, volume.is_read_only)


def reads(snapshot: Snapshot) -> Reads:
    yield from (read for read in RESOURCES if not snapshot.has(read))
    if not is_ruled_out(snapshot):
        yield from RESOURCES


def is_ruled_out(snapshot: Snapshot) -> bool:
    """For a gather that has only some pods. On OpenShift 4 a FlexVolume is too rare to suspect with no sign of it."""
    if snapshot.upgrade.version.release < (4, 0) or not (snapshot.gap(VOLUMES) or snapshot.gap(PODS)):
        return False
    is_unread = snapshot.failure(VOLUMES) or snapshot.failure(PODS)
    return not (is_unread or snapshot.items(VOLUMES) or any(uses(snapshot)))


def names_of(snapshot: Snapshot, host: str) -> set[str]:
    """All that the cluster may call this inventory host."""
    known = {name.lower() for name in (host, *snapshot.nodes[host].names)}
    return known | {node.name for node in snapshot.items(NODES) if known & set(node.addresses)}


def kubelet_of(snapshot: Snapshot, host: str) -> str:
    names = names_of(snapshot, host)
    return next((node.kubelet_version for node in snapshot.items(NODES) if node.name in names), "")


def blind_spots(snapshot: Snapshot) -> Iterator[Finding | Note]:
    """Wherever a driver may be that was not looked at."""
    for host, node in snapshot.nodes.items():
        if node.error:
            yield Finding(object=host, summary=f"The node could not be inspected: {node.error}", status="unknown")
        yield from (Note(f"{host}: {note}") for note in node.notes)
    add = "Add the nodes to the inventory group nodes or workers."
    if not snapshot.nodes:
        users = [f"pod {use.pod} ({use.driver})" for use in uses(snapshot)]
        users += [f"volume {volume.name} ({volume.driver})" for volume in snapshot.items(VOLUMES)]
        if users:
            summary = "FlexVolumes are in use, but the inventory has no nodes on which to inspect their drivers."
            yield Finding(object="cluster", summary=summary, evidence=[listing(users)], remedy=add, status="unknown")
        return
    hosts = {name: host for host in snapshot.nodes for name in names_of(snapshot, host)}
    unseen: dict[tuple[str, str], list[str]] = {}
    for use in uses(snapshot):
        node = snapshot.nodes.get(hosts.get(use.node, ""), InspectedNode())
        present = {driver.entry for driver in node.drivers}
        if use.node and not node.error and use.driver.replace("/", "~") not in present:
            unseen.setdefault((use.node, use.driver), []).append(use.pod)
    for (name, driver), pods in unseen.items():
        if name in hosts:
            summary = f"Pods use {driver}, which is not in {listing(snapshot.nodes[hosts[name]].directories)}."
            remedy = "Install the driver, or set flexvolume_plugin_dirs to the directory that holds the driver."
        else:
            summary = f"Pods use {driver} on {name}, which is not among the inspected hosts."
            remedy = f"{add} If the inventory has this node under another name, set flexvolume_node_name for that host."
        yield Finding(
            object=f"{hosts.get(name, name)}/{driver}",
            summary=summary,
            evidence=[f"These pods use the driver: {listing(pods)}."],
            changes=[],
            remedy=remedy,
            status="unknown",
        )
