"""The ClusterVersion."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ...base.conditions import Condition, condition_of, conditions_in, of_type
from ...base.objects import Json, dig
from ...base.text import first_line
from ...model.reads import Resource
from ...model.snapshot import Snapshot
from .common import CONFIG_API, Editable, editable_fields

OVERRIDES = ("spec", "overrides")


class PastUpdate(NamedTuple):
    version: str
    is_complete: bool
    image: str = ""
    started: str = ""


class ConditionalUpdate(NamedTuple):
    recommended: Condition
    risks: dict[str, str]
    """By name, the message and the URL."""


@dataclass(frozen=True, kw_only=True)
class ClusterVersion(Editable):
    history: tuple[PastUpdate, ...] = ()
    """The newest first."""
    overrides: tuple[Json, ...] = ()
    requested: str = ""
    """An update that was asked for and has not been accepted."""
    architecture: str = ""
    available_updates: tuple[str, ...] = ()
    conditional_updates: dict[str, ConditionalUpdate] = field(default_factory=dict)


def _cluster_version(item: Json) -> ClusterVersion:
    status = item.get("status") or {}
    wanted, desired = dig(item, "spec", "desiredUpdate", default={}), status.get("desired") or {}
    part = "version" if wanted.get("version") else "image"
    loaded = re.search(r'architecture="(\w+)"', condition_of(item, "ReleaseAccepted").message)
    return ClusterVersion(
        **editable_fields(item, OVERRIDES),
        history=tuple(map(_past_update, status.get("history") or ())),
        overrides=tuple(map(dict, dig(item, *OVERRIDES, default=()))),
        requested=str(wanted[part]) if wanted.get(part) and wanted[part] != desired.get(part) else "",
        architecture=str(desired.get("architecture") or (loaded[1] if loaded else "")).lower(),
        available_updates=tuple(str(update.get("version")) for update in status.get("availableUpdates") or ()),
        conditional_updates={
            str(dig(update, "release", "version")): _conditional(update)
            for update in status.get("conditionalUpdates") or ()
        },
    )


def _past_update(entry: Json) -> PastUpdate:
    version, image, started = (str(entry.get(key) or "") for key in ("version", "image", "startedTime"))
    return PastUpdate(version, entry.get("state") == "Completed", image, started)


def _conditional(update: Json) -> ConditionalUpdate:
    listed = update.get("risks") or ()
    risks = {str(risk.get("name")): f"{first_line(str(risk.get('message')))} {risk.get('url')}" for risk in listed}
    return ConditionalUpdate(of_type(conditions_in(update), "Recommended"), risks)


VERSION = Resource(
    "the cluster version", (f"{CONFIG_API}/clusterversions",), "version", optional=True, keep=_cluster_version
)


def cluster_version(snapshot: Snapshot) -> ClusterVersion:
    """An empty one where the cluster has none."""
    return snapshot.one(VERSION) or ClusterVersion(name="version", editable={})
