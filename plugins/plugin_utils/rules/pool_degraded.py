"""A MachineConfigPool is degraded."""

from collections.abc import Iterator

from ..analysis.kinds import NODES, POOLS
from ..analysis.rule_bases import Explained
from ..analysis.update import progress
from ..base.conditions import condition, is_true
from ..base.objects import Json, dig, name_of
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
            kinds = [kind for kind in ("NodeDegraded", "RenderDegraded", "Degraded") if is_true(pool, kind)]
            if kinds or pool["status"].get("degradedMachineCount"):
                yield _degraded(snapshot, pool, kinds)
            elif pool in progress.rolling_pools(snapshot):
                yield Note(f"{progress.told(pool)} The rest are still to be drained and rebooted.")


def _degraded(snapshot: Snapshot, pool: Json, kinds: list[str]) -> Finding:
    selector = dig(pool, "spec", "nodeSelector")
    nodes = [node for node in snapshot.items(NODES) if selector and selects(selector, node["labels"])]
    reasons = [f"{node['name']}: {node['reason']}" for node in nodes if node["state"] in ("Degraded", "Unreconcilable")]
    # A pool repeats its nodes' reasons whole, quoted, with the content of any file that differs.
    messages = [first_line(str(condition(pool, kind).get("message") or "").partition("\\n")[0], 300) for kind in kinds]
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
    return Finding(name_of(pool), "The pool is degraded.", evidence or kinds, [], remedy, symptom_of=causes)


RULE = PoolDegraded()
