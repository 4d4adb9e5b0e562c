"""A node is not ready, is short of disk space, has no network, or is cordoned."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from ...cluster.diagnosis import nodes
from ..toolkit import Command, Finding, Inquiry, Traced, traced_finding
from ..views import NODES, Node

MAY_PASS_WITHIN, TIME_TO_JOIN = timedelta(minutes=5), timedelta(minutes=15)


class NodeNotReady(Traced):
    id = "node_not_ready"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/cluster-monitoring-operator/KubeNodeNotReady.md"
    effect = "stalls_update"
    may_pass = True
    impact = "The node counts against its pool's maxUnavailable, which is 1 by default, so no other node is updated."
    resources = (NODES,)

    def investigate(self, inquiry: Inquiry) -> Iterator[Finding]:
        for node in inquiry.snapshot.items(NODES):
            if nodes.is_rebooting(inquiry, node) or _comes_or_goes(inquiry, node):
                continue
            if node.faults:
                found = traced_finding(inquiry, node.name, "", nodes.trace(inquiry, node))
                is_new = all(inquiry.age(fault.since) < MAY_PASS_WITHIN for fault in node.faults)
                remedy = "The problem began within the last 5 minutes, and may clear by itself. Assess again."
                yield replace(found, status="unknown", remedy=remedy, commands=[]) if is_new else found
            elif node.is_cordoned:
                purpose = "When the node's maintenance is over, uncordon the node"
                evidence = [f"The node {node.name} has spec.unschedulable set to true."]
                yield Finding(
                    object=node.name,
                    summary=f"The node {node.name} is cordoned.",
                    evidence=evidence,
                    commands=[Command.oc(purpose, "adm uncordon", node.name)],
                )


def _comes_or_goes(inquiry: Inquiry, node: Node) -> bool:
    """As nodes do all day under an autoscaler."""
    is_stuck_leaving = bool(node.cordoned_since) and inquiry.age(node.cordoned_since) > nodes.LONGEST_REBOOT
    return inquiry.age(node.created) < TIME_TO_JOIN or (
        node.is_being_scaled_down and not is_stuck_leaving and not node.faults
    )


RULE = NodeNotReady()
