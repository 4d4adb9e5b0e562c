"""How far an upgrade has got. The cluster version says Completed while the workers' pools are still draining."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from ...base.text import listing
from ...model.details import Patch
from ...model.findings import Change
from ...model.records import Record
from ...model.snapshot import Snapshot
from ..kinds.cluster_version import VERSION, cluster_version
from ..kinds.pools import POOLS, Pool

READS = (VERSION, POOLS)


def _completed(snapshot: Snapshot) -> str:
    return next((update.version for update in cluster_version(snapshot).history if update.is_complete), "")


def _is_updating(snapshot: Snapshot) -> bool:
    return any(not update.is_complete for update in cluster_version(snapshot).history[:1])


def rolling_pools(snapshot: Snapshot) -> list[Pool]:
    return [pool for pool in snapshot.items(POOLS) if pool.is_behind and not pool.is_paused]


def unfinished(snapshot: Snapshot) -> Iterator[str]:
    if _is_updating(snapshot):
        yield f"The update to {cluster_version(snapshot).history[0].version} is under way."
    yield from (pool.progress for pool in rolling_pools(snapshot))


def until_upgraded(snapshot: Snapshot, change: Change) -> Change:
    """As a temporary change, which `restore` takes back only after the upgrade."""
    # Pools that are still behind can be all that is left of it.
    is_under_way = _is_updating(snapshot) or any(pool.is_behind for pool in snapshot.items(POOLS))
    stood = {"from": _completed(snapshot), "under_way": is_under_way}
    return replace(change, temporary=True, details=replace(cast(Patch, change.details), until_upgraded=stood))


def why_not_wait(snapshot: Snapshot, held: list[Record]) -> str:
    """Empty where the upgrade is over, or can end with no one's help."""
    if _is_updating(snapshot):
        return ""
    version = _completed(snapshot)
    if early := [record for record in held if record.upgrade == {"from": version, "under_way": False}]:
        return (
            f"The upgrade has not happened: the cluster is still at {version}, as it was when "
            f"{listing(record.object for record in early)} was changed for it."
        )
    if paused := [pool.name for pool in snapshot.items(POOLS) if pool.is_paused and pool.is_behind]:
        return f"The pool {listing(paused)} is paused, and its nodes have yet to be drained. Unpause it first."
    return ""
