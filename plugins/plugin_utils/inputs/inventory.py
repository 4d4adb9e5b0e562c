"""Which hosts of an inventory speak for a cluster, and which are its nodes."""

from collections.abc import Mapping, Sequence
from typing import Any

Groups = Mapping[str, Sequence[str]]
NODE_GROUPS = ("nodes", "workers", "new_workers")


def cluster_hosts(groups: Groups) -> list[str]:
    """Of a fleet, those in the group `canary` come first."""
    fleet = sorted(groups.get("clusters", ()), key=lambda host: host not in groups.get("canary", ()))
    return list(fleet or groups.get("masters") or ["localhost"])


def installer_hosts(groups: Groups, variables: Mapping[str, Any]) -> list[str]:
    """The cluster hosts but for those on OpenShift 4, as a play's host pattern. `variables` are by host."""

    def updates_itself(host: str) -> bool:
        return host in variables and "updates_itself" in variables[host].get("remediation_cluster", ())

    return [host for host in cluster_hosts(groups) if not updates_itself(host)] or ["!all"]


def node_hosts(groups: Groups) -> list[str]:
    """None when there are several clusters: nothing says which of them a node belongs to."""
    if len(groups.get("clusters", ())) > 1:
        return []
    return list(dict.fromkeys(host for group in NODE_GROUPS for host in groups.get(group, ())))


def is_master(host: str, groups: Groups) -> bool:
    return host in groups.get("masters", ()) and host not in groups.get("clusters", ())
