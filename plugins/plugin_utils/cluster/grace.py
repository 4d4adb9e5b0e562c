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
# A database that a drain has moved pulls its image, attaches its volume and catches up before it is ready.
MOVE_TIME = timedelta(minutes=30)


def _updating(snapshot: Snapshot) -> set[str]:
    return {node.name for node in snapshot.items(NODES) if node.is_updating}


def is_recent(snapshot: Snapshot, since: str) -> bool:
    """For a state that a node's update would explain."""
    return age(since, snapshot.time) < (NODE_UPDATE_TIME if _updating(snapshot) else RESTART_TIME)


def _is_starting(pod: Pod) -> bool:
    """Nothing has gone wrong with it so far."""
    reasons = {c.state.reason for c in pod.containers if c.state and c.state.name == "waiting"}
    is_unharmed = not (pod.deleted or pod.has_ended or any(container.restarts for container in pod.containers))
    return is_unharmed and reasons <= {"", "ContainerCreating", "PodInitializing"}


def may_recover(snapshot: Snapshot, pods: Sequence[Pod]) -> bool:
    """Whether each of these unhealthy pods is only restarting, has just moved, or waits for a node's update."""
    updating = _updating(snapshot)

    def is_passing(pod: Pod) -> bool:
        ready = pod.condition("Ready")
        since = pod.deleted if ready.is_true else ready.since or pod.created
        if not pod.node or pod.node in updating:
            return is_recent(snapshot, since)
        if updating and _is_starting(pod) and age(pod.created, snapshot.time) < MOVE_TIME:
            return True
        # Every crash starts the condition's time anew.
        is_looping = any(c.state and c.state.reason == "CrashLoopBackOff" for c in pod.containers)
        return age(pod.created if is_looping else since, snapshot.time) < RESTART_TIME

    return bool(pods) and all(map(is_passing, pods))
