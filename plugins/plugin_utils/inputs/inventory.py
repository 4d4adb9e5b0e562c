"""Which hosts of an inventory speak for a cluster, and which are its nodes."""

from collections.abc import Mapping, Sequence

Groups = Mapping[str, Sequence[str]]
NODE_GROUPS = ("nodes", "workers", "new_workers")


def cluster_hosts(groups: Groups) -> list[str]:
    """Of a fleet, those in the group `canary` come first."""
    fleet = sorted(groups.get("clusters", ()), key=lambda host: host not in groups.get("canary", ()))
    return list(fleet or groups.get("masters") or ["localhost"])


def node_hosts(groups: Groups) -> list[str]:
    """None when there are several clusters: nothing says which of them a node belongs to."""
    if len(groups.get("clusters", ())) > 1:
        return []
    return list(dict.fromkeys(host for group in NODE_GROUPS for host in groups.get(group, ())))


def is_master(host: str, groups: Groups) -> bool:
    return host in groups.get("masters", ()) and host not in groups.get("clusters", ())
