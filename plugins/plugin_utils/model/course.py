"""What the rules know of an update that `upgrade_control_plane` drives on OpenShift 4."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..base.codec import decode, encode
from ..base.objects import Json
from ..base.versions import Version
from . import variables
from .details import Patch
from .records import RECORDS, Record
from .snapshot import Snapshot
from .variables import Variable

ROUTE = "remediation_route"
CONTROL_PLANE_ONLY = "remediation_control_plane_only"
RESUME_POOLS = "remediation_resume_pools"
BACKUP_COMMAND, BACKUP_TAKEN = "remediation_backup_command", "remediation_backup_taken"
TIMEOUT, WINDOW_END = "remediation_upgrade_timeout", "remediation_window_end"
OWN_CHANGES = "upgrade_control_plane"
"""In place of a rule's id, in the undo records of the changes that the playbook makes itself."""
COURSE = "_course"


@dataclass(frozen=True)
class Course:
    """The rules judge one hop at a time. This is what they need to know of the whole."""

    end: str = ""
    about_to_drain: list[str] = field(default_factory=list)
    """Pools that are still paused, and are judged as if they were not."""
    fixing: list[str] = field(default_factory=list)
    """The objects whose fixes are due. A role that runs for one step of the update leaves the others alone."""

    @classmethod
    def of(cls, options: Json) -> Course:
        return decode(cls, options.get(COURSE) or {})

    def as_option(self) -> Json:
        return {COURSE: encode(self)}


def final_target(snapshot: Snapshot) -> Version:
    return Version.find(Course.of(snapshot.options).end) or snapshot.upgrade.target


def is_a_pause(record: Record) -> bool:
    return _holds(record, "machineconfigpools")


def is_a_new_channel(record: Record) -> bool:
    """It is temporary until its hop has begun."""
    return _holds(record, "clusterversions")


def _holds(record: Record, plural: str) -> bool:
    is_own = record.rule == OWN_CHANGES and record.upgrade is not None
    return is_own and isinstance(record.details, Patch) and record.details.collections[0].endswith(plural)


def pools_held(snapshot: Snapshot) -> set[str]:
    """Those that the playbook has paused."""
    return set() if snapshot.failure(RECORDS) else {r.object for r in snapshot.items(RECORDS) if is_a_pause(r)}


def exact_releases(value: Any) -> list[str]:
    """Parses a route."""
    releases: list[Version] = []
    for word in map(str, value) if isinstance(value, list) else variables.words(str(value)):
        if not (release := Version.find(word)) or release.patch is None or release.release < (4, 0):
            raise ValueError(f"has {word[:40]}, which is not an exact release of OpenShift 4, such as 4.20.8")
        if releases and not releases[-1].precedes(release):
            raise ValueError(f"has {release} after {releases[-1]}. Name each release once, the oldest first")
        releases.append(release)
    return list(map(str, releases))


def stops_ahead(route: list[str], present: Version) -> list[Version]:
    return [stop for stop in map(Version.parse, route) if present.precedes(stop)]


ROUTE_VARIABLE: Variable[list[str]] = Variable(
    ROUTE,
    exact_releases,
    [],
    "The exact release of each hop, oldest first",
    "update",
    if_unset="The plan's route, or else the target alone",
    roles=("upgrade",),
)
CONTROL_PLANE_ONLY_VARIABLE = Variable(
    CONTROL_PLANE_ONLY,
    variables.boolean,
    False,
    "Update only the control plane. Every other pool is paused, and no fix unpauses it",
    "update",
    roles=("upgrade",),
)
