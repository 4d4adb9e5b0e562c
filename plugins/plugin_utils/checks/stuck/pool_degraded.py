"""A MachineConfigPool is degraded, or is in the middle of a rollout."""

from collections.abc import Iterator

from ...cluster.diagnosis import pools
from ...cluster.rollout import drains
from ..toolkit import Finding, Inquiry, Note, Snapshot, Traced, traced_finding
from ..views import NODES, POOLS, Pool


class PoolDegraded(Traced):
    id = "pool_degraded"
    source = "https://github.com/openshift/machine-config-operator/blob/main/docs/MachineConfigDaemon.md"
    effect = "stalls_update"
    may_pass = True
    impact = "The pool's nodes get no new configuration, and the cluster refuses the next minor release."
    resources = (POOLS.in_part(), NODES)

    def investigate(self, inquiry: Inquiry) -> Iterator[Finding | Note]:
        upgrade = inquiry.snapshot.upgrade
        for pool in inquiry.snapshot.items(POOLS.in_part()):
            if pools.is_degraded(pool):
                yield traced_finding(
                    inquiry, pool.name, f"The pool {pool.name} is degraded.", pools.trace(inquiry, pool)
                )
            elif not pool.is_behind or pool.is_paused or pool.is_only_stale:
                continue
            elif upgrade.in_progress or upgrade.target == upgrade.version:
                if not _has_only_to_report(inquiry.snapshot, pool):
                    yield Note(f"{pool.progress} The other nodes still have to be drained and rebooted.")
            else:
                summary = (
                    f"The pool {pool.name} is still rolling out a configuration, and the rollout could still fail."
                )
                remedy = "Wait until the pool is updated, then assess again."
                yield Finding(
                    object=pool.name,
                    summary=summary,
                    evidence=[pool.progress],
                    changes=[],
                    remedy=remedy,
                    status="unknown",
                    waivable=True,
                )


def _has_only_to_report(snapshot: Snapshot, pool: Pool) -> bool:
    """Its status lags behind its last node by seconds, which is when a driven update writes its report."""
    states = [] if snapshot.failure(POOLS) else snapshot.derived(drains.pool_states)
    return any(state.name == pool.name and not state.is_behind for state in states)


RULE = PoolDegraded()
