"""Which drains a fault holds up. It blocks only if one of them is in the step that is being judged."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...base.text import listing
from ...cluster.kinds.nodes import NODES
from ...cluster.kinds.pods import Pod
from ...cluster.rollout import drains
from ...model.findings import Finding
from ...model.snapshot import Snapshot

READS = drains.READS


def _being_drained(snapshot: Snapshot) -> set[str]:
    return {node.name for node in snapshot.items(NODES) if node.is_being_drained}


def by_node(pods: Sequence[Pod]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for pod in pods:
        names.setdefault(pod.node, []).append(f"the pod {pod.name}")
    return names


def placed(snapshot: Snapshot, finding: Finding, held: Mapping[str, list[str]], also: Sequence[str] = ()) -> Finding:
    """`held` has, by node, what the fault keeps from leaving. It may come to hold the nodes in `also` too."""
    finding = replace(finding, pools=drains.pools_of(snapshot, [*held, *also]))
    if not drains.can_hold_up(snapshot, finding.pools):
        return _for_later(snapshot, finding)
    if finding.status != "open" or finding.effect == "advice":
        return finding
    nodes = sorted(snapshot.derived(_being_drained).intersection(held))
    lines = [f"The node {node} is being drained now, and waits for {listing(held[node], 3)}." for node in nodes[:3]]
    return replace(finding, held_nodes=tuple(nodes), evidence=[*lines, *finding.evidence])


def _for_later(snapshot: Snapshot, finding: Finding) -> Finding:
    """Nothing is changed for a drain that does not come."""
    states = (pool for pool in snapshot.derived(drains.pool_states) if pool.name in finding.pools)
    reasons = listing(f"{pool.name} {_why_not_drained(snapshot, pool)}" for pool in states)
    return replace(
        finding,
        summary=f"{finding.summary} It does not hold up this step of the update, because the pool {reasons}.",
        remedy=f"Assess again before the pool {listing(finding.pools)} is next updated. {finding.remedy}".strip(),
        effect="advice",
        status="open",
        waivable=None,
        is_unread=False,
        changes=[],
        proposed=[],
        approvals=[],
        cautions=[],
        left_to_user=True,
    )


def _why_not_drained(snapshot: Snapshot, pool: drains.PoolState) -> str:
    if pool.is_paused:
        return "is paused"
    is_under_way = any(other.is_draining for other in snapshot.derived(drains.pool_states))
    return (
        "is already updated"
        if is_under_way or pool.has_finished_hop
        else "is held back until the control plane is done"
    )
