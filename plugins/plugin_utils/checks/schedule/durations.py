"""How long the parts of an update take: as they did on this cluster, or else as Red Hat estimates."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from statistics import median

from ...base.objects import age
from ...base.versions import Version
from ...cluster.kinds.cluster_version import PastUpdate
from ...cluster.kinds.nodes import Node

# Red Hat's figures, in minutes, from "Understanding OpenShift Container Platform update duration".
OPERATORS, SLOW_OPERATORS = 60, 120
NODE, BARE_METAL_NODE = 5, 15

RECENT = 5
# A longer update was stuck or held back, and a shorter one had next to nothing to do.
ORDINARY_UPDATE = range(15, 6 * 60 + 1)
# Nodes that come back closer together shared an outage, and those farther apart were rebooted for reasons of their own.
ORDINARY_NODE = range(2, 61)
SETTLING = 60
"""The minutes after its creation in which a node becomes ready for the first time."""


@dataclass(frozen=True)
class EarlierUpdate:
    version: str
    minutes: int
    """Until the control plane was done, which is all that the ClusterVersion records."""


def earlier_updates(history: tuple[PastUpdate, ...], is_minor: bool) -> list[EarlierUpdate]:
    """The latest that ran their course, and of those the ones of the same kind if there are any.

    The oldest entry is the installation. One that follows an unfinished entry did only a part of the work.
    """
    by_kind: dict[bool, list[EarlierUpdate]] = {True: [], False: []}
    for update, before in pairwise(history):
        minutes = _minutes(update.started, update.completed)
        new, old = Version.find(update.version), Version.find(before.version)
        if update.is_complete and before.is_complete and new and old and new != old and minutes in ORDINARY_UPDATE:
            by_kind[new.release != old.release].append(EarlierUpdate(update.version, minutes))
    return (by_kind[is_minor] or by_kind[not is_minor])[:RECENT]


def node_minutes(nodes: list[Node]) -> int | None:
    """For a pool that takes one node at a time: the usual time from one node's return to the next one's.

    A node's Ready condition dates from its last reboot. None unless those times look like one rollout.
    """
    ready = ((node.created, node.condition("Ready")) for node in nodes)
    returns = sorted(found.since for born, found in ready if found.is_true and _minutes(born, found.since) > SETTLING)
    gaps = [_minutes(one, following) for one, following in pairwise(returns)]
    ordinary = [gap for gap in gaps if gap in ORDINARY_NODE]
    return round(median(ordinary)) if len(ordinary) >= max(2, 0.75 * len(gaps)) else None


def _minutes(start: str, end: str) -> int:
    """0 where either time is missing."""
    passed = age(start, end)
    return 0 if passed == timedelta.max else round(passed.total_seconds() / 60)
