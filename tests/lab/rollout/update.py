"""The machine config operator's turn-taking, with real evictions."""

from typing import NamedTuple

from ..api import ApiError
from .cluster import node_of, path_of, why_unschedulable

WAITING = {"key": "UpdateInProgress", "effect": "PreferNoSchedule"}


class Outcome(NamedTuple):
    updated: list
    refused: list
    """The pods that will never be let go, each with its node. The update has stalled if there are any."""
    unschedulable: dict
    """What the scheduler says of each pod that is left waiting."""


def update(cluster, chance):
    """Drains every node and brings it back, or stops where nothing can move any more.

    A reboot is slow, so a node comes back only when no eviction is possible. `chance` orders the evictions, which a
    drain sends all at once, and picks which of several drained nodes is back first.
    """
    layout = cluster.layout
    pools = [pool for pool in layout.pools if not pool.is_paused]
    queues = {pool.name: sorted(layout.nodes_of(pool), key=lambda n: (not n.zone, n.zone, n.born)) for pool in pools}
    for node in (node for queue in queues.values() for node in queue):
        cluster.api.patch(f"/api/v1/nodes/{node.name}", {"spec": {"taints": [*node.taints, WAITING]}})
    draining, updated, pods = {}, [], cluster.settle()
    while True:
        for pool in pools:
            free = _slots(pool, len(layout.nodes_of(pool))) - list(draining.values()).count(pool.name)
            for node in queues[pool.name][:free]:
                queues[pool.name].remove(node)
                draining[node.name] = pool.name
                spec = {"unschedulable": True, "taints": node.taints}
                cluster.api.patch(f"/api/v1/nodes/{node.name}", {"spec": spec})
                cluster.await_nodes()
        left = [pod for pod in pods if node_of(pod) in draining and not _is_daemon(pod)]
        if sum(_is_evicted(cluster.api, pod) for pod in chance.sample(left, len(left))):
            pods = cluster.settle()
        elif drained := sorted(draining.keys() - set(map(node_of, left))):
            updated.append(chance.choice(drained))
            del draining[updated[-1]]
            pods = cluster.uncordon(updated[-1])
        else:
            waiting = {_key(pod): why_unschedulable(pod) for pod in pods if not node_of(pod)}
            return Outcome(updated, [f"{_key(pod)} on {node_of(pod)}" for pod in left], waiting)


def _slots(pool, size):
    limit = pool.max_unavailable or 1
    return max(1, size * int(limit[:-1]) // 100) if isinstance(limit, str) else limit


def _key(pod):
    return "{namespace}/{name}".format(**pod["metadata"])


def _is_daemon(pod):
    return pod["metadata"]["ownerReferences"][0]["kind"] == "DaemonSet"


def _is_evicted(api, pod):
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod["metadata"]["name"]}}
    try:
        api.create(f"{path_of(pod)}/eviction", eviction)
    except ApiError as error:
        if "would violate the pod's disruption budget" not in str(error):
            raise
        return False
    return True
