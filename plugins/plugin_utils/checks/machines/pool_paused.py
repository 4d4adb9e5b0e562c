"""A MachineConfigPool is paused."""

from collections.abc import Iterator
from dataclasses import replace

from ...cluster.kinds.pools import PAUSED
from ...cluster.rollout.drains import is_held_back
from ...model.course import CONTROL_PLANE_ONLY_VARIABLE, RESUME_POOLS, pools_held
from ..toolkit import (
    Finding,
    Fixable,
    Reads,
    Snapshot,
    by_name,
    kubernetes_minor,
    listing,
    release_name,
    selectors,
)
from ..views import NODES, POOLS, VERSION, Node, Pool, kubelet_minor, last_release_for


class PoolPaused(Fixable):
    id = role = "pool_paused"
    source = "https://github.com/openshift/machine-config-operator/blob/main/pkg/operator/sync.go"
    effect = "stalls_update"
    impact = (
        "A paused pool's nodes stay on the old release. "
        "If the control plane's pool is paused, the update cannot finish."
    )
    fix = "Unpauses the pool. Its nodes reboot into any pending configuration, which cannot be undone."
    rescues = True
    options = {**Fixable.options, **by_name(CONTROL_PLANE_ONLY_VARIABLE)}
    resources = (POOLS, VERSION, NODES)
    writes = ("get+patch:machineconfigpools.machineconfiguration.openshift.io",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (POOLS, VERSION)
        if not all(pool.is_required for pool in _paused(snapshot)):
            yield NODES

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for pool in _paused(snapshot):
            evidence = [pool.progress] if pool.is_behind else []
            if pool.is_required:
                finding = Finding(
                    object=pool.name,
                    summary="The pool is paused, and the update cannot finish until the pool is unpaused.",
                    evidence=evidence,
                )
            else:
                finding = _left_behind(snapshot, pool, evidence)
            if pool.name in pools_held(snapshot) or is_held_back(snapshot, pool):
                how = f"When the pool's nodes may reboot, run upgrade_control_plane with {RESUME_POOLS}={pool.name}."
                yield replace(finding, remedy=how if finding.effect == "advice" else f"{finding.remedy} {how}")
                continue
            caution = "The pool's nodes reboot at once into any pending configuration, which cannot be undone."
            yield self.offer_fields(
                snapshot, finding, f"Unpause the pool {pool.name}", POOLS, pool, {PAUSED: False}, caution
            )


def _paused(snapshot: Snapshot) -> list[Pool]:
    return [pool for pool in snapshot.items(POOLS) if pool.is_paused and (pool.is_required or pool.machines != 0)]


def _has(pool: Pool, node: Node) -> bool:
    """The workers' selector also matches the nodes of other pools, so a node's configuration says more."""
    if configuration := node.machine_config.get("currentConfig"):
        return configuration.rpartition("-")[0] == f"rendered-{pool.name}"
    return pool.node_selector is not None and selectors.selects(pool.node_selector, node.labels)


def _left_behind(snapshot: Snapshot, pool: Pool, evidence: list[str]) -> Finding:
    upgrade = snapshot.upgrade
    kubelets = {
        node.name: minor for node in snapshot.items(NODES) if _has(pool, node) and (minor := kubelet_minor(node))
    }
    oldest = min(kubelets.values(), default=kubernetes_minor(upgrade.version.release))
    if not (last := last_release_for(oldest, upgrade)):
        summary = "The pool is paused. That is expected for a canary or an EUS-to-EUS update."
        remedy = "If you paused the pool on purpose, unpause it after the update."
        return Finding(object=pool.name, summary=summary, evidence=evidence, changes=[], remedy=remedy, effect="advice")
    nodes = listing((name for name, minor in kubelets.items() if minor == oldest), 4) or "the pool's nodes"
    skew = f"The kubelet is 1.{oldest} on {nodes}, which is too old for {release_name(upgrade.after(last))}."
    summary = "The pool is paused, and its kubelets would fall too far behind the control plane."
    remedy = f"Unpause the pool and let its nodes update before the cluster leaves {release_name(last)}."
    return Finding(
        object=pool.name,
        summary=summary,
        evidence=[*evidence, skew],
        changes=[],
        remedy=remedy,
        effect="blocks_minor_update",
        hop=upgrade.hop(last),
    )


RULE = PoolPaused()
