"""KubeVirt refuses to evict a virtual machine that must migrate and cannot."""

import shlex
from collections.abc import Iterator

from ..analysis.drain.machines import MACHINES, Machine
from ..analysis.kinds.nodes import NODES
from ..analysis.rule_bases import Explained
from ..model.findings import Finding, unread
from ..model.reads import Reads
from ..model.snapshot import Snapshot

# virt-handler puts it on every node that it runs on.
NODE_LABEL = "kubevirt.io/schedulable"


class VmBlocksDrain(Explained):
    id = "vm_blocks_drain"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/openshift-virtualization-operator/VMCannotBeEvicted.md"
    effect = "stalls_update"
    impact = "A node is not updated until its virtual machines have left it, and its pool waits for it."
    resources = (MACHINES, NODES)

    def reads(self, snapshot: Snapshot) -> Reads:
        # `decide` weighs a gather's lack of them itself, because most clusters have no KubeVirt.
        yield MACHINES.in_full()
        if snapshot.items(MACHINES) or snapshot.gap(MACHINES):
            yield NODES

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        machines, gap = snapshot.items(MACHINES), snapshot.gap(MACHINES)
        if not machines and not gap:
            return
        nodes = snapshot.items(NODES)
        undrained = {node.name for node in nodes if node.is_never_drained}
        for machine in machines:
            if machine.deleted or machine.node in undrained:
                continue
            if machine.refuses_eviction:
                yield _cannot_migrate(machine)
            elif machine.waits_for_a_controller:
                yield _external(machine)
        if gap and (machines or any(NODE_LABEL in node.labels for node in nodes)):
            yield unread("cluster", f"Could not read {MACHINES.label}: {gap}")


def _where(machine: Machine) -> str:
    return f"{machine.key} runs on {machine.node or 'a node'} with evictionStrategy: {machine.strategy}"


def _cannot_migrate(machine: Machine) -> Finding:
    stop = shlex.join(["virtctl", "stop", machine.name, "-n", machine.namespace])
    return Finding(
        machine.key,
        "The virtual machine must migrate when its node is drained, and it cannot.",
        [_where(machine), *machine.condition("LiveMigratable").as_evidence()],
        remedy="Remove what keeps it from migrating. If it may be shut down, set its evictionStrategy to "
        f"LiveMigrateIfPossible and restart it, or stop it for the update: {stop}",
    )


def _external(machine: Machine) -> Finding:
    return Finding(
        machine.key,
        "The virtual machine's eviction is refused until another controller moves or stops it.",
        [_where(machine)],
        remedy="Check that the controller that manages this virtual machine is running.",
        effect="advice",
    )


RULE = VmBlocksDrain()
