"""How far an upgrade has got. The cluster version says Completed while the workers' pools are still draining."""

from collections.abc import Iterator
from dataclasses import replace

from ...base.conditions import condition
from ...base.objects import Json, dig, name_of
from ...base.text import listing
from ...model.findings import Change
from ...model.records import UNTIL_UPGRADED, Record
from ...model.snapshot import Snapshot
from ..kinds import POOLS, VERSION

READS = (VERSION, POOLS)


def _history(snapshot: Snapshot) -> list[Json]:
    return list(dig(snapshot.one(VERSION), "status", "history", default=[]))


def _completed(snapshot: Snapshot) -> str:
    return next((str(entry.get("version")) for entry in _history(snapshot) if entry.get("state") == "Completed"), "")


def _is_updating(snapshot: Snapshot) -> bool:
    return any(entry.get("state") != "Completed" for entry in _history(snapshot)[:1])


def requested(snapshot: Snapshot) -> str:
    """An update that was asked for and has not been accepted."""
    version = snapshot.one(VERSION)
    wanted, desired = dig(version, "spec", "desiredUpdate", default={}), dig(version, "status", "desired", default={})
    part = "version" if wanted.get("version") else "image"
    return str(wanted[part]) if wanted.get(part) and wanted[part] != desired.get(part) else ""


def is_behind(pool: Json) -> bool:
    status = pool["status"]
    is_stale = status.get("observedGeneration", float("inf")) < dig(pool, "metadata", "generation", default=0)
    return bool(status.get("machineCount")) and (
        is_stale
        or status.get("updatedMachineCount") != status["machineCount"]
        or status["configuration"] != pool["spec"]["configuration"]
        or condition(pool, "Updated").get("status") == "False"
    )


def rolling_pools(snapshot: Snapshot) -> list[Json]:
    return [pool for pool in snapshot.items(POOLS) if is_behind(pool) and not pool["spec"].get("paused")]


def told(pool: Json) -> str:
    updated, nodes = pool["status"].get("updatedMachineCount", 0), pool["status"]["machineCount"]
    return f"The pool {name_of(pool)} has updated {updated} of {nodes} nodes."


def unfinished(snapshot: Snapshot) -> Iterator[str]:
    if _is_updating(snapshot):
        yield f"The update to {_history(snapshot)[0].get('version')} is under way."
    yield from map(told, rolling_pools(snapshot))


def until_upgraded(snapshot: Snapshot, change: Change) -> Change:
    """As a temporary change, which `restore` takes back only after the upgrade."""
    # Pools that are still behind can be all that is left of it.
    is_under_way = _is_updating(snapshot) or any(map(is_behind, snapshot.items(POOLS)))
    stood = {"from": _completed(snapshot), "under_way": is_under_way}
    return replace(change, temporary=True, details={**change.details, UNTIL_UPGRADED: stood})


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
    if paused := [name_of(pool) for pool in snapshot.items(POOLS) if pool["spec"].get("paused") and is_behind(pool)]:
        return f"The pool {listing(paused)} is paused, and its nodes have yet to be drained. Unpause it first."
    return ""
