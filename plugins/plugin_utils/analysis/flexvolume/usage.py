"""Who uses FlexVolumes according to the API, and whether the inspected nodes account for them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...base.objects import NAMESPACE_NAME, Json, dig, key_of, name_of
from ...base.text import listing
from ...model.findings import Finding, Note
from ...model.snapshot import FLEX_VOLUME, Resource, Snapshot
from . import owners


def _volumes_of_pod(pod: Json) -> Json | None:
    volumes = []
    for volume in dig(pod, "spec", "volumes", default=[]):
        if source := volume.get("flexVolume") or volume.get("persistentVolumeClaim"):
            volumes.append({key: source.get(key) for key in ("driver", "claimName", "readOnly")})
    if not volumes or dig(pod, "status", "phase") in ("Succeeded", "Failed"):
        return None
    return {"key": key_of(pod), "uid": pod["metadata"]["uid"], "node": dig(pod, "spec", "nodeName"), "volumes": volumes}


def _flex_volume(volume: Json) -> Json | None:
    driver, claim = dig(volume, "spec", "flexVolume", "driver"), dig(volume, "spec", "claimRef", default={})
    return {"name": name_of(volume), "driver": driver, "claim": key_of({"metadata": claim})} if driver else None


def _names_of_node(node: Json) -> Json:
    addresses = [entry["address"] for entry in dig(node, "status", "addresses", default=[])]
    kubelet, image = (dig(node, "status", "nodeInfo", key) for key in ("kubeletVersion", "osImage"))
    return {"name": name_of(node), "addresses": addresses, "kubelet": kubelet, "is_core_os": "CoreOS" in str(image)}


PODS = Resource("pods", ("/api/v1/pods",), keep=_volumes_of_pod, large=True, sign=FLEX_VOLUME, piecemeal=True)
VOLUMES = Resource("persistentvolumes", ("/api/v1/persistentvolumes",), keep=_flex_volume)
NODES = Resource("nodes", ("/api/v1/nodes",), keep=_names_of_node)

RESOURCES = (VOLUMES, NODES, PODS, owners.DAEMON_SETS, owners.MACHINE_CONFIGS)


class Use(NamedTuple):
    driver: str
    pod: str
    uid: str
    node: str
    read_only: bool


def reads(snapshot: Snapshot) -> Iterator[Resource]:
    yield from (VOLUMES, NODES)
    # On OpenShift 4 a driver gets onto a CoreOS node through the API, and that leaves a sign there.
    is_managed = snapshot.upgrade.version.release >= (4, 0) and not snapshot.nodes
    if is_managed:
        yield from owners.reads(snapshot)
    claims = [volume["claim"].partition("/")[0] for volume in snapshot.items(VOLUMES)]
    is_suspected = bool(claims) or not is_managed or _may_have_drivers(snapshot)
    yield replace(PODS, within=tuple(filter(NAMESPACE_NAME.fullmatch, claims)), is_suspected=is_suspected)


def _may_have_drivers(snapshot: Snapshot) -> bool:
    if any(map(snapshot.failure, (NODES, owners.DAEMON_SETS, owners.MACHINE_CONFIGS))):
        return True
    return owners.may_install_any(snapshot) or not all(node["is_core_os"] for node in snapshot.items(NODES))


def uses(snapshot: Snapshot) -> Iterator[Use]:
    claims = {volume["claim"]: volume["driver"] for volume in snapshot.items(VOLUMES)}
    for pod in snapshot.items(PODS):
        for volume in pod["volumes"]:
            if driver := volume["driver"] or claims.get(f"{pod['key'].partition('/')[0]}/{volume['claimName']}"):
                yield Use(driver, pod["key"], pod["uid"], pod["node"] or "", bool(volume["readOnly"]))


def names_of(snapshot: Snapshot, host: str) -> set[str]:
    """All that the cluster may call this inventory host."""
    known = {name.lower() for name in (host, *snapshot.nodes[host].get("names", ()))}
    return known | {node["name"] for node in snapshot.items(NODES) if known & set(node["addresses"])}


def kubelet_of(snapshot: Snapshot, host: str) -> str:
    names = names_of(snapshot, host)
    return next((node["kubelet"] or "" for node in snapshot.items(NODES) if node["name"] in names), "")


def gaps(snapshot: Snapshot) -> Iterator[Finding | Note]:
    """Wherever a driver may be that was not looked at."""
    for host, node in snapshot.nodes.items():
        if "error" in node:
            yield Finding(host, f"The node could not be inspected: {node['error']}", status="unknown")
        yield from (Note(f"{host}: {note}") for note in node.get("notes", ()))
    add = "Add the nodes to the inventory group nodes or workers."
    if not snapshot.nodes:
        users = [f"pod {use.pod} ({use.driver})" for use in uses(snapshot)]
        users += [f"volume {volume['name']} ({volume['driver']})" for volume in snapshot.items(VOLUMES)]
        if users:
            summary = "FlexVolumes are in use, and there are no node hosts to look at their drivers on."
            yield Finding("cluster", summary, [listing(users)], remedy=add, status="unknown")
        return
    hosts = {name: host for host in snapshot.nodes for name in names_of(snapshot, host)}
    unseen: dict[tuple[str, str], list[str]] = {}
    for use in uses(snapshot):
        node = snapshot.nodes.get(hosts.get(use.node, ""), {})
        present = {driver["directory"].rpartition("/")[2] for driver in node.get("drivers", ())}
        if use.node and "error" not in node and use.driver.replace("/", "~") not in present:
            unseen.setdefault((use.node, use.driver), []).append(use.pod)
    for (name, driver), pods in unseen.items():
        if name in hosts:
            summary = f"Pods use {driver}, which is not in {listing(snapshot.nodes[hosts[name]]['directories'])}."
            remedy = "Install the driver, or set flexvolume_plugin_dirs to where it is."
        else:
            summary = f"Pods use {driver} on {name}, which is none of the inspected hosts."
            remedy = f"{add} If it is there under another name, set its flexvolume_node_name."
        yield Finding(f"{hosts.get(name, name)}/{driver}", summary, [f"Pods: {listing(pods)}"], [], remedy, "unknown")
