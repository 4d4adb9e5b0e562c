"""A MachineConfigPool is paused."""

from collections.abc import Iterator
from dataclasses import replace

from ..analysis.kinds.cluster_version import VERSION
from ..analysis.kinds.pools import PAUSED, POOLS
from ..analysis.rule_bases import Fixable
from ..model.findings import Finding
from ..model.snapshot import Snapshot

REQUIRED = "operator.machineconfiguration.openshift.io/required-for-upgrade"


class PoolPaused(Fixable):
    id = "pool_paused"
    source = "https://github.com/openshift/machine-config-operator/blob/main/pkg/operator/sync.go"
    effect = "stalls_update"
    impact = "A paused pool's nodes stay on the old release. The update waits for the control plane's."
    fix = "Unpauses it. Its nodes reboot into whatever is pending, which cannot be undone."
    rescues = True
    resources = (POOLS, VERSION)
    writes = ("get+patch:machineconfigpools.machineconfiguration.openshift.io",)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        upgrade = snapshot.upgrade
        # Kubelets may fall two releases behind, as they do from one EUS release to the next.
        furthest = upgrade.after(upgrade.after(upgrade.version.release))
        for pool in (pool for pool in snapshot.items(POOLS) if pool.is_paused):
            name = pool.name
            evidence = [pool.progress] if pool.is_behind else []
            finding = Finding(name, "The pool is paused, and the update cannot finish without it.", evidence)
            if name != "master" and REQUIRED not in pool.labels:
                if pool.machines == 0:
                    continue
                summary = "The pool is paused. That is as it should be for a canary or an EUS-to-EUS update."
                finding = replace(
                    finding, summary=summary, remedy="If it is meant, unpause it afterwards.", effect="advice"
                )
                if furthest < upgrade.target.release:
                    summary = "The pool is paused, and its kubelets would fall too far behind on the way."
                    remedy = "Let it catch up before that hop."
                    finding = Finding(
                        name, summary, evidence, [], remedy, effect="blocks_minor_update", hop=upgrade.hop(furthest)
                    )
            caution = "Its nodes reboot at once into any pending configuration, and that cannot be undone."
            yield self.offer_fields(
                snapshot, finding, f"Unpause the pool {name}", POOLS, pool, {PAUSED: False}, caution
            )


RULE = PoolPaused()
