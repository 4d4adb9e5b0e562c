"""Temporary changes that come off once the control plane has been updated, while the other pools are still paused."""

from dataclasses import replace
from typing import cast

from ...base.conditions import condition_of
from ...base.objects import Json, dig
from ...base.versions import Release, Version, release_name
from ...model.details import Patch
from ...model.findings import Change
from ...model.records import Record
from ...model.snapshot import Snapshot
from ..kinds.cluster_version import cluster_version
from .progress import until_upgraded

KEY = "before_pools"


def held_until(snapshot: Snapshot, change: Change, release: Release | Version) -> Change:
    details = cast(Patch, (held := until_upgraded(snapshot, change)).details)
    stood = {
        **(details.until_upgraded or {}),
        KEY: str(release) if isinstance(release, Version) else release_name(release),
    }
    return replace(held, details=replace(details, until_upgraded=stood))


def release_of(record: Record) -> Version | None:
    """None for any other change."""
    return Version.find(str(dig(record.upgrade, KEY)))


def obstacle(snapshot: Snapshot, awaited: Version, item: Json) -> str:
    """`item` is the changed object, whose own operator has to get there too. Empty once both have."""
    last = next(iter(cluster_version(snapshot).history), None)
    if not last or not last.is_complete or not (running := Version.find(last.version)) or running.precedes(awaited):
        return f"The control plane has not finished updating to {awaited}."
    versions = {entry.get("name"): entry.get("version") for entry in dig(item, "status", "versions", default=())}
    # A community build has version numbers of its own, such as 1.12, which say nothing of OpenShift's.
    own = Version.find(str(versions.get("operator")))
    if (own and own.release >= (4, 0) and own.precedes(awaited)) or condition_of(item, "Progressing").is_true:
        return f"Its operator has not finished updating to {awaited}."
    return ""
