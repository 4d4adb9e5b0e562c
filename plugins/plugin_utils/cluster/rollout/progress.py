"""How far an upgrade has got. The cluster version says Completed while the workers are still being drained."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from ...base.objects import Json
from ...base.releases import facts, next_eus
from ...base.text import listing
from ...base.versions import Version, kubernetes_minor, release_name
from ...model.details import Patch, Remove
from ...model.findings import Change
from ...model.records import Record
from ...model.snapshot import Snapshot
from ..kinds.cluster_version import VERSION, PastUpdate, cluster_version
from ..kinds.nodes import NODES, kubelet_minor
from ..kinds.pools import POOLS, Pool
from . import drains

READS = (VERSION, POOLS, NODES)


def _completed(snapshot: Snapshot) -> PastUpdate:
    history = cluster_version(snapshot).history
    return next((update for update in history if update.is_complete), PastUpdate("", False))


def rolling_pools(snapshot: Snapshot) -> list[Pool]:
    moving = {pool.name for pool in drains.pool_states(snapshot) if pool.is_behind and not pool.is_paused}
    return [pool for pool in snapshot.items(POOLS) if pool.name in moving]


def _hosted_kubelets(snapshot: Snapshot) -> dict[str, int]:
    """By node, on a cluster with a hosted control plane. Its NodePools are on the management cluster, out of sight."""
    nodes = [] if snapshot.items(POOLS) else snapshot.items(NODES)
    return {node.name: minor for node in nodes if (minor := kubelet_minor(node))}


def _old_hosted_nodes(snapshot: Snapshot) -> list[str]:
    version = Version.find(_completed(snapshot).version) or snapshot.upgrade.version
    return [name for name, minor in _hosted_kubelets(snapshot).items() if minor < kubernetes_minor(version.release)]


def unfinished(snapshot: Snapshot) -> Iterator[str]:
    version = cluster_version(snapshot)
    if cluster_version(snapshot).is_updating:
        yield f"The update to {version.history[0].version} is under way."
    elif version.requested:
        yield f"The update to {version.requested} has been requested, and has yet to begin."
    yield from (pool.progress for pool in rolling_pools(snapshot))
    for pool in (pool for pool in drains.pool_states(snapshot) if pool.is_paused and pool.taken):
        yield f"The pool {pool.name} is paused, but has yet to finish with {listing(pool.taken)}."
    if old := _old_hosted_nodes(snapshot):
        yield f"These nodes have yet to be updated by their NodePool: {listing(old)}."
    elif _hosted_kubelets(snapshot) and (cordoned := [node.name for node in snapshot.items(NODES) if node.is_cordoned]):
        yield f"These nodes are still cordoned: {listing(cordoned)}."


def until_upgraded(snapshot: Snapshot, change: Change) -> Change:
    """As a temporary change, which `restore` takes back only after the upgrade."""
    version = snapshot.upgrade.version
    stood = snapshot.derived(_standing) if version.release >= (4, 0) else {"from": str(version), "under_way": False}
    return replace(change, temporary=True, details=replace(cast(Patch | Remove, change.details), until_upgraded=stood))


def _standing(snapshot: Snapshot) -> Json:
    # Nodes that are still behind can be all that is left of it.
    is_under_way = (
        cluster_version(snapshot).is_updating
        or any(pool.is_behind for pool in drains.pool_states(snapshot))
        or (not snapshot.failure(NODES) and bool(_old_hosted_nodes(snapshot)))
    )
    completed = _completed(snapshot)
    stood: Json = {"from": completed.version, "under_way": is_under_way}
    return stood | ({"image": completed.image} if completed.image else {})


def _not_happened(version: object, objects: list[str]) -> str:
    return (
        f"The upgrade has not happened: the cluster is still at {version}, as it was when "
        f"{listing(objects)} was changed for it."
    )


def why_too_early_on_3(version: Version, held: list[Record]) -> str:
    """OpenShift 3 shows no upgrade's progress, so only its version can tell."""
    early = [record.object for record in held if record.upgrade and record.upgrade.get("from") == str(version)]
    return _not_happened(version, early) if early else ""


def why_not_wait(snapshot: Snapshot, held: list[Record]) -> str:
    """Empty where the upgrade is over, or can end with no one's help."""
    version, completed = cluster_version(snapshot), _completed(snapshot)
    if (refusal := version.refusal) and not cluster_version(snapshot).is_updating:
        return f"The cluster refuses the update to {version.requested}: {' '.join(refusal.as_evidence()).rstrip('.')}."
    if cluster_version(snapshot).is_updating or version.requested:
        return ""
    stood = [(record.object, record.upgrade) for record in held if record.upgrade]
    if early := [name for name, then in stood if _is_at(completed, then) and not then.get("under_way")]:
        return _not_happened(completed.version, early)
    if paused := [pool.name for pool in snapshot.items(POOLS) if pool.is_paused and pool.is_behind]:
        return f"The pool {listing(paused)} is paused, and its nodes have yet to be drained. {_how_to_go_on(snapshot)}"
    if any(_is_a_patch_of(completed, then) for _, then in stood) and _hosted_kubelets(snapshot):
        return (
            f"The control plane is hosted, and the nodes do not show whether they have the patch {completed.version}. "
            "Check on the management cluster that every NodePool has finished."
        )
    return ""


def has_moved_since(snapshot: Snapshot, record: Record) -> bool:
    """Whether an update has been requested, begun or completed since the change was made."""
    version = cluster_version(snapshot)
    return version.is_updating or bool(version.requested) or not _is_at(_completed(snapshot), record.upgrade or {})


def _how_to_go_on(snapshot: Snapshot) -> str:
    release = snapshot.upgrade.version.release
    before = filter(None, (Version.find(past.version) for past in cluster_version(snapshot).history[1:]))
    if any(facts(found.release).is_eus and found.release < release < next_eus(found.release) for found in before):
        return (
            "If this is a Control Plane Only update, keep the pool paused until the control plane runs "
            f"{release_name(next_eus(release))}, because unpausing it now would reboot its nodes twice. "
            "Run restore once the pool's nodes are updating."
        )
    return "Unpause the pool first."


def _is_at(completed: PastUpdate, then: Json) -> bool:
    """A record of release 0.2.0 has no image."""
    return then.get("from") == completed.version and then.get("image") in (None, completed.image)


def _is_a_patch_of(completed: PastUpdate, then: Json) -> bool:
    before, now = Version.find(str(then.get("from"))), Version.find(completed.version)
    return not _is_at(completed, then) and bool(before and now and before.release == now.release)
