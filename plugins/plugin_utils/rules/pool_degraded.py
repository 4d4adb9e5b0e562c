"""A MachineConfigPool is degraded."""

from collections.abc import Iterator

from ..analysis.kinds.nodes import NODES
from ..analysis.kinds.pools import POOLS, Pool
from ..analysis.rule_bases import Explained
from ..base.selectors import selects
from ..base.text import first_line
from ..model.findings import Finding, Note
from ..model.snapshot import Snapshot

DRAIN = "failed to drain"
DRIFT = ("unexpected on-disk state", "content mismatch")


class PoolDegraded(Explained):
    id = "pool_degraded"
    source = "https://github.com/openshift/machine-config-operator/blob/main/docs/MachineConfigDaemon.md"
    effect = "stalls_update"
    impact = "Its nodes take no new configuration, and the cluster refuses the next minor release."
    resources = (POOLS, NODES)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        for pool in snapshot.items(POOLS):
            kinds = [kind for kind in ("NodeDegraded", "RenderDegraded", "Degraded") if pool.condition(kind).is_true]
            if kinds or pool.degraded_machines:
                yield _degraded(snapshot, pool, kinds)
            elif pool.is_behind and not pool.is_paused:
                yield Note(f"{pool.progress} The rest are still to be drained and rebooted.")


def _degraded(snapshot: Snapshot, pool: Pool, kinds: list[str]) -> Finding:
    selector = pool.node_selector
    nodes = [node for node in snapshot.items(NODES) if selector is not None and selects(selector, node.labels)]
    degraded = [node for node in nodes if node.machine_config.get("state") in ("Degraded", "Unreconcilable")]
    reasons = [f"{node.name}: {node.machine_config.get('reason', '')}" for node in degraded]
    # A pool repeats its nodes' reasons whole, quoted, with the content of any file that differs.
    messages = [first_line(pool.condition(kind).message.partition("\\n")[0], 300) for kind in kinds]
    evidence = reasons if reasons and "RenderDegraded" not in kinds else [*reasons, *filter(None, messages)]
    causes: tuple[str, ...] = ()
    if "RenderDegraded" in kinds:
        remedy = "Correct or remove the MachineConfig that the message names."
    elif any(sign in line for line in evidence for sign in DRIFT):
        remedy = (
            "Put the node's file back. Or create /run/machine-config-daemon-force there, which rewrites and reboots it."
        )
    elif evidence and all(DRAIN in line for line in evidence):
        remedy = "The machine-config-controller's log names the pod that cannot be evicted."
        causes = ("pdb_blocks_drain", "webhook_unreachable")
    else:
        remedy = "Read the log of the node's machine-config-daemon, in openshift-machine-config-operator."
    return Finding(pool.name, "The pool is degraded.", evidence or kinds, [], remedy, symptom_of=causes)


RULE = PoolDegraded()
