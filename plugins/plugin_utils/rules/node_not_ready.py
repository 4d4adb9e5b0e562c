"""A node is not ready, or is cordoned."""

from collections.abc import Iterator
from datetime import timedelta

from ..analysis.kinds.nodes import NODES
from ..analysis.rule_bases import Explained
from ..base.objects import age
from ..model.findings import Finding
from ..model.snapshot import Snapshot

LONGEST_REBOOT = timedelta(hours=1)


class NodeNotReady(Explained):
    id = "node_not_ready"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/cluster-monitoring-operator/KubeNodeNotReady.md"
    effect = "stalls_update"
    impact = "It counts against its pool's maxUnavailable, which is 1 unless set, so no other node is updated."
    resources = (NODES,)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for node in snapshot.items(NODES):
            name, ready = node.name, node.condition("Ready")
            if ready and not ready.is_true:
                if not node.is_updating or age(ready.since, snapshot.time) > LONGEST_REBOOT:
                    evidence = [f"{name}: {line}" for line in ready.as_evidence()]
                    yield Finding(
                        name, "The node is not ready.", evidence, [], "Repair it, or remove it from the cluster."
                    )
            elif node.is_cordoned and not node.is_updating:
                remedy = "Once its maintenance is over: oc adm uncordon NAME"
                yield Finding(name, "The node is cordoned.", [f"{name}: spec.unschedulable is true"], [], remedy)


RULE = NodeNotReady()
