"""A node matches several custom MachineConfigPools, so none of them updates it."""

from collections.abc import Iterator

from ..toolkit import Explained, Finding, Reads, Snapshot, listing, selects
from ..views import NODES, POOLS, Pool


class NodeInTwoPools(Explained):
    id = "node_in_two_pools"
    source = "https://github.com/openshift/machine-config-operator/blob/release-4.20/pkg/helpers/helpers.go"
    effect = "advice"
    impact = "The update finishes without the node, which stays on the old release. No pool reports the problem."
    resources = (POOLS, NODES)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield POOLS
        if len(_custom(snapshot)) > 1:
            yield NODES

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        custom = _custom(snapshot)
        for node in snapshot.items(NODES) if len(custom) > 1 else ():
            names = [pool.name for pool in custom if selects(pool.node_selector or (), node.labels)]
            if len(names) > 1 and node.labels.get("kubernetes.io/os") != "windows":
                yield Finding(
                    object=node.name,
                    summary="The node is in several custom pools, so it will not be updated.",
                    evidence=[f"The labels of {node.name} match the pools {listing(names)}."],
                    remedy="Change the node's labels or the pools' selectors until only one of these pools matches. "
                    "The node then reboots into that pool's configuration.",
                )


def _custom(snapshot: Snapshot) -> list[Pool]:
    """To the machine config operator, an empty selector matches nothing."""
    return [pool for pool in snapshot.items(POOLS) if pool.name not in ("master", "worker") and pool.node_selector]


RULE = NodeInTwoPools()
