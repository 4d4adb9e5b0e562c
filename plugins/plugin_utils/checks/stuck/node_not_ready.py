"""A node is not ready, is short of disk space, has no network, or is cordoned."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from ...cluster.diagnosis import nodes
from ...cluster.kinds.pools import of_pool, slots
from ..toolkit import Command, Finding, Inquiry, Traced, traced_finding
from ..views import NODES, POOLS, Node

MAY_PASS_WITHIN, TIME_TO_JOIN = timedelta(minutes=5), timedelta(minutes=15)


class NodeNotReady(Traced):
    id = "node_not_ready"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/cluster-monitoring-operator/KubeNodeNotReady.md"
    effect = "stalls_update"
    may_pass = True
    impact = (
        "The node counts against its pool's maxUnavailable, which is 1 by default. If it is not ready, the operators "
        "that run a pod on every node also wait for it."
    )
    resources = (NODES.in_part(),)

    def investigate(self, inquiry: Inquiry) -> Iterator[Finding]:
        every = inquiry.snapshot.items(NODES.in_part())
        away = [node for node in every if node.faults or node.is_cordoned]
        away = [node for node in away if not (nodes.is_rebooting(inquiry, node) or _comes_or_goes(inquiry, node))]
        spared = _with_room_to_spare(inquiry) if away else {}
        for node in away:
            found = _unavailable(inquiry, node) if node.faults else _cordoned(node)
            if (room := spared.get(node.name)) and not _stalls_by_itself(inquiry, node):
                found = replace(found, evidence=[*found.evidence, room], effect="advice", status="open")
            yield found


def _unavailable(inquiry: Inquiry, node: Node) -> Finding:
    found = traced_finding(inquiry, node.name, "", nodes.trace(inquiry, node))
    is_new = all(inquiry.age(fault.since) < MAY_PASS_WITHIN for fault in node.faults)
    remedy = "The problem began within the last 5 minutes, and may clear by itself. Assess again."
    return replace(found, status="unknown", remedy=remedy, commands=[]) if is_new else found


def _cordoned(node: Node) -> Finding:
    return Finding(
        object=node.name,
        summary=f"The node {node.name} is cordoned.",
        evidence=[f"The node {node.name} has spec.unschedulable set to true."],
        commands=[Command.oc("When the node's maintenance is over, uncordon the node", "adm uncordon", node.name)],
    )


def _with_room_to_spare(inquiry: Inquiry) -> dict[str, str]:
    """By node, why its pool goes on without it."""
    found: dict[str, str] = {}
    pools = inquiry.look(POOLS)
    for pool in (pool for pool in pools if not pool.is_required):
        own = of_pool(inquiry.snapshot.items(NODES.in_part()), pool, pools)
        away = (node for node in own if node.faults or node.is_cordoned)
        lasting = [node for node in away if node.is_degraded or not nodes.is_rebooting(inquiry, node)]
        left = {node.name for node in own if node.machine_config.get("currentConfig") != pool.configuration}
        is_all_that_is_left = bool(left) and left <= {node.name for node in lasting}
        if len(lasting) < (allowed := slots(pool, len(own))) and not is_all_that_is_left:
            line = (
                f"The pool {pool.name} allows {allowed} unavailable nodes and has {len(lasting)}, so it goes on with "
                "the others. It counts as updated only once this node is available too."
            )
            found |= dict.fromkeys((node.name for node in own), line)
    return found


def _stalls_by_itself(inquiry: Inquiry, node: Node) -> bool:
    """Operators wait for their DaemonSets' pods on every node. What broke one in its turn may break the next."""
    upgrade = inquiry.snapshot.upgrade
    has_operators_ahead = bool(upgrade.in_progress) or upgrade.target != upgrade.version
    is_down = bool(node.faults) and node.faults[0].type == "Ready"
    return is_down and (has_operators_ahead or node.is_updating)


def _comes_or_goes(inquiry: Inquiry, node: Node) -> bool:
    """As nodes do all day under an autoscaler."""
    is_stuck_leaving = bool(node.cordoned_since) and inquiry.age(node.cordoned_since) > nodes.LONGEST_REBOOT
    return inquiry.age(node.created) < TIME_TO_JOIN or (
        node.is_being_scaled_down and not is_stuck_leaving and not node.faults
    )


RULE = NodeNotReady()
