"""KubeVirt refuses to evict a virtual machine that must migrate and cannot."""

from collections.abc import Iterator
from dataclasses import replace

from ...base.command_lines import naming
from ...model.edits import ABSENT
from ..drain import held_drains
from ..toolkit import SHARED_ROLE, Command, Finding, Fixable, Json, Path, Reads, Release, Resource, Snapshot, unread
from ..views import MACHINES, NODES, Editable, Machine, editable_fields

# virt-handler puts it on every node that it runs on.
NODE_LABEL = "kubevirt.io/schedulable"
STRATEGY: Path = ("spec", "template", "spec", "evictionStrategy")
YIELDING = ("LiveMigrateIfPossible", "None")


def _definition(item: Json) -> Editable:
    return Editable(**editable_fields(item, STRATEGY))


DEFINITIONS = Resource("virtualmachines", ("/apis/kubevirt.io/v1/virtualmachines",), optional=True, keep=_definition)


class VmBlocksDrain(Fixable):
    id = "vm_blocks_drain"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/openshift-virtualization-operator/VMCannotBeEvicted.md"
    effect = "stalls_update"
    holds_drains = True
    impact = "A node is not updated until its virtual machines have left, and the pool waits for that node."
    role = SHARED_ROLE
    fix = (
        "Lets a drain shut the virtual machine down. "
        "The change takes effect once the owner has restarted the virtual machine."
    )
    rescues = True
    resources = (MACHINES, DEFINITIONS, *held_drains.READS)
    writes = ("get+patch:virtualmachines.kubevirt.io",)

    def reads(self, snapshot: Snapshot) -> Reads:
        # `decide` weighs a gather's lack of them itself, because most clusters have no KubeVirt.
        yield MACHINES.in_full()
        if snapshot.items(MACHINES) or snapshot.gap(MACHINES):
            yield from held_drains.READS
        if namespaces := {machine.namespace for machine in snapshot.items(MACHINES) if machine.refuses_eviction}:
            yield DEFINITIONS.only_in(namespaces)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        machines, gap = snapshot.items(MACHINES), snapshot.gap(MACHINES)
        if not machines and not gap:
            return
        nodes = snapshot.items(NODES)
        undrained = {node.name for node in nodes if node.is_never_drained}
        for machine in machines:
            if machine.deleted or machine.node in undrained:
                continue
            if machine.refuses_eviction or machine.waits_for_a_controller:
                finding = self._with_fix(snapshot, machine) if machine.refuses_eviction else _external(machine)
                yield held_drains.placed(snapshot, finding, {machine.node: [f"the virtual machine {machine.name}"]})
        if gap and (machines or any(NODE_LABEL in node.labels for node in nodes)):
            yield unread("cluster", f"Could not read {MACHINES.label}: {gap}")

    def _with_fix(self, snapshot: Snapshot, machine: Machine) -> Finding:
        finding, nearby = _cannot_migrate(machine), DEFINITIONS.only_in([machine.namespace])
        # The fault is certain without the VirtualMachine, which only the fix needs.
        definitions = [] if snapshot.failure(nearby) else snapshot.items(nearby)
        if not (definition := next((found for found in definitions if found.name == machine.name), None)):
            return finding
        strategy, description = _yielding(snapshot.upgrade.version.release)
        if (present := definition.value(STRATEGY)) in YIELDING or (strategy is ABSENT and not present):
            restart = Command("Ask the owner to run", naming("virtctl restart", machine.name, "-n", machine.namespace))
            has = f"evictionStrategy: {present}" if present else "no evictionStrategy"
            remedy = f"The VirtualMachine now has {has}, which takes effect after a restart."
            return replace(finding, remedy=remedy, commands=[restart], left_to_user=True)
        caution = (
            "The change takes effect when the virtual machine is restarted. "
            "From then on, each drain shuts the virtual machine down."
        )
        finding, values = replace(finding, is_partial_fix=True), {STRATEGY: strategy}
        return self.offer_fields(snapshot, finding, description, nearby, definition, values, caution, by_name=True)


def _yielding(release: Release) -> tuple[object, str]:
    """KubeVirt's webhook refuses a strategy that it does not know yet. Up to 4.10 it knows only LiveMigrate."""
    if release < (4, 11):
        return ABSENT, "Remove evictionStrategy from the VirtualMachine"
    strategy = "LiveMigrateIfPossible" if release >= (4, 14) else "None"
    return strategy, f"Set evictionStrategy: {strategy} in the VirtualMachine"


def _where(machine: Machine) -> str:
    return (
        f"The virtual machine {machine.key} runs on {machine.node or 'a node'} with evictionStrategy: "
        f"{machine.strategy}."
    )


def _cannot_migrate(machine: Machine) -> Finding:
    stop = Command("Or stop it for the update", naming("virtctl stop", machine.name, "-n", machine.namespace))
    return Finding(
        object=machine.key,
        summary="The virtual machine must migrate when its node is drained, but it cannot migrate.",
        evidence=[_where(machine), *machine.condition("LiveMigratable").as_evidence()],
        remedy=(
            "Remove what keeps the virtual machine from migrating. If the virtual machine may be shut down, set its "
            "evictionStrategy to LiveMigrateIfPossible and restart it."
        ),
        commands=[stop],
    )


def _external(machine: Machine) -> Finding:
    return Finding(
        object=machine.key,
        summary="The virtual machine's eviction is refused until another controller moves or stops it.",
        evidence=[_where(machine)],
        remedy="Check that the controller that manages this virtual machine is running.",
        effect="advice",
    )


RULE = VmBlocksDrain()
