"""Whether a running update is progressing, slow or stalled, and how long it has left."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from ...base.objects import age
from ...cluster.diagnosis.operators import MACHINE_CONFIG, PATIENCE
from ...cluster.kinds.cluster_version import cluster_version
from ...cluster.kinds.nodes import NODES, Node
from ...cluster.kinds.pools import POOLS, Pool, of_pool
from ...cluster.rollout import drains
from ...cluster.rollout.standing import Pace, Standing, operators_of, standing
from ...model.decisions import WeighedFinding
from ...model.snapshot import Snapshot
from .forecast import minutes_left

LONGEST_GATHER = timedelta(hours=1)
"""An object can be so much newer than its gather. A later time comes from a wrong clock."""


def paced(snapshot: Snapshot, findings: Sequence[WeighedFinding] = ()) -> Standing | None:
    """The standing. With the rules' findings, it never calls an update progressing that they have found stuck."""
    update = standing(snapshot)
    if not update or update.kind == "installation" or any(map(snapshot.failure, drains.READS)):
        return update
    ages = (age(moment, snapshot.time) for moment in _moves(snapshot, update))
    waits = [wait for wait in ages if -LONGEST_GATHER < wait < timedelta.max]
    quiet = max(min(waits), timedelta()) if waits else None
    blockers = [finding for finding in findings if finding.blocking and finding.status == "open"]
    pace = _pace(snapshot, update, quiet or timedelta(), blockers)
    return replace(
        update,
        pace=pace,
        quiet_seconds=None if quiet is None else int(quiet.total_seconds()),
        minutes_left=None if pace == "stalled" else minutes_left(snapshot, update) or None,
    )


def _pace(snapshot: Snapshot, update: Standing, quiet: timedelta, blockers: list[WeighedFinding]) -> Pace:
    is_failing = cluster_version(snapshot).condition("Failing").is_true
    # A fault in a namespace, such as a budget's, can lie ahead of an update that is still moving.
    is_diagnosed = any(finding.decisive and "/" not in finding.object for finding in blockers)
    moving = [node for pool in snapshot.items(POOLS) if not pool.is_paused for node in _members(snapshot, pool)]
    if any(node.is_degraded for node in moving) or any(finding.held_nodes for finding in blockers):
        return "stalled"
    if quiet > PATIENCE:
        return "stalled" if is_failing or is_diagnosed else "slow"
    # Operators fail for a moment in every update. The message without the failure is how the cluster calls one slow.
    return "slow" if is_diagnosed or (update.failure and not is_failing) else "progressing"


def _moves(snapshot: Snapshot, update: Standing) -> Iterator[str]:
    """The times at which the update is known to have moved on."""
    operators, is_early = operators_of(snapshot), update.phase == "control_plane"
    if is_early and not operators:
        return
    yield update.started or ""
    behind = {operator.name for operator in operators if operator.version != update.version}
    # Once nodes reboot, the other operators start and stop progressing with each node, and that is no progress.
    for operator in operators if is_early else ():
        if behind != {MACHINE_CONFIG} or operator.name == MACHINE_CONFIG:
            yield operator.condition("Progressing").since
    for pool in (pool for pool in snapshot.items(POOLS) if pool.is_required or not is_early):
        yield pool.condition("Updating").since
        for node in _members(snapshot, pool):
            if node.is_updating:
                yield node.cordoned_since
            elif node.machine_config.get("currentConfig") == pool.configuration and not node.faults:
                yield node.condition("Ready").since


def _members(snapshot: Snapshot, pool: Pool) -> list[Node]:
    return of_pool(snapshot.items(NODES), pool, snapshot.items(POOLS))
