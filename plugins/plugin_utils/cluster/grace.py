"""Telling a budget that is at zero for a moment from one that will stay there."""

from collections.abc import Sequence
from datetime import timedelta

from ..base.objects import age
from ..model.snapshot import Snapshot
from .kinds.nodes import NODES
from .kinds.pods import Pod

RESTART_TIME = timedelta(minutes=5)
# As long as the machine config operator waits for a drain before it calls the node degraded.
NODE_UPDATE_TIME = timedelta(hours=1)


def _updating(snapshot: Snapshot) -> set[str]:
    return {node.name for node in snapshot.items(NODES) if node.is_updating}


def is_recent(snapshot: Snapshot, since: str) -> bool:
    """For a state that a node's update would explain."""
    return age(since, snapshot.time) < (NODE_UPDATE_TIME if _updating(snapshot) else RESTART_TIME)


def may_recover(snapshot: Snapshot, pods: Sequence[Pod]) -> bool:
    """Whether each of these unhealthy pods is only restarting, or waits for a node that is being updated."""
    updating = _updating(snapshot)

    def is_passing(pod: Pod) -> bool:
        ready = pod.condition("Ready")
        since = pod.deleted if ready.is_true else ready.since or pod.created
        if not pod.node or pod.node in updating:
            return is_recent(snapshot, since)
        # Every crash starts the condition's time anew.
        is_looping = any(c.state and c.state.reason == "CrashLoopBackOff" for c in pod.containers)
        return age(pod.created if is_looping else since, snapshot.time) < RESTART_TIME

    return bool(pods) and all(map(is_passing, pods))
