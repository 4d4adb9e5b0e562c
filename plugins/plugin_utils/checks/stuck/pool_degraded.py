"""A MachineConfigPool is degraded, or is in the middle of a rollout."""

from collections.abc import Iterator

from ...cluster.diagnosis import pools
from ..toolkit import Finding, Inquiry, Note, Traced, traced_finding
from ..views import NODES, POOLS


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


RULE = PoolDegraded()
