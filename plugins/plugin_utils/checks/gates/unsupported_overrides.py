"""An operator that refuses updates for it has spec.unsupportedConfigOverrides."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..toolkit import SHARED_ROLE, Command, Finding, Fixable, Reads, Snapshot, Upgrade, edits, listing
from ..views import INFRASTRUCTURE, Infrastructure
from .operator_settings import OPERANDS, OVERRIDES, Operand, Settings, each_in

REFUSING = [operand for operand in OPERANDS if operand.refuses_overrides]
(ETCD,) = (operand for operand in REFUSING if operand.operator == "etcd")
# The setup of a two-node cluster with fencing writes these. Without them, Pacemaker loses both members of etcd.
PACEMAKERS = ("useExternalEtcdSupport", "useUnsupportedUnsafeEtcdContainerRemoval")
CAUTION = "The component restarts without the overrides. First find out why they were set."


class UnsupportedOverrides(Fixable):
    id = "unsupported_overrides"
    source = "https://github.com/openshift/library-go/blob/master/pkg/operator/unsupportedconfigoverridescontroller/unsupportedconfigoverrides_controller.go"
    effect = "blocks_minor_update"
    rollout = "control_plane"
    impact = (
        "The operator refuses the next minor release while unsupportedConfigOverrides is set. Patch updates still work."
    )
    role = SHARED_ROLE
    fix = "Removes the field. The component restarts without the overrides."
    resources = (*(operand.resource for operand in REFUSING), INFRASTRUCTURE)
    writes = tuple(operand.write for operand in REFUSING)

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return not upgrade.is_minor

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (operand.resource for operand in REFUSING)
        if not snapshot.failure(ETCD.resource) and _names_pacemaker(snapshot.one(ETCD.resource)):
            yield INFRASTRUCTURE

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for operand, settings in each_in(snapshot, REFUSING):
            if not settings or settings.overridden is None:
                continue
            if operand is ETCD and _names_pacemaker(settings) and _has_two_nodes(snapshot):
                yield from _beside_pacemakers(settings)
            elif (
                not settings.overrides_are_empty or settings.condition("UnsupportedConfigOverridesUpgradeable").is_false
            ):
                yield self._found(snapshot, operand, settings)

    def _found(self, snapshot: Snapshot, operand: Operand, settings: Settings) -> Finding:
        finding = _finding(operand, settings.overridden or ["{}"])
        # The write path takes an empty field and an absent one for the same.
        if settings.overrides_are_empty and not settings.rewriter:
            removal = ("--type=merge", "-p", '{"spec":{"unsupportedConfigOverrides":null}}')
            command = Command.oc("To remove the field, run", "patch", operand.title, *removal)
            return replace(finding, remedy="Even an empty field blocks the update.", commands=[command])
        description = f"Remove spec.unsupportedConfigOverrides from {operand.title}"
        change = edits.rewrite(
            description, snapshot, operand.resource, settings.editable, OVERRIDES, settings.overrides_digest
        )
        # A broad approval must not restart etcd, or a component that is not in this update's way.
        return self.offer(snapshot, finding, [change], CAUTION, operand is ETCD or self.cannot_block(snapshot.upgrade))


def _finding(operand: Operand, keys: Sequence[str]) -> Finding:
    return Finding(
        object=operand.operator,
        summary=f"The operator {operand.operator} has unsupported overrides.",
        evidence=[f"{operand.title} has spec.unsupportedConfigOverrides: {listing(keys)}."],
    )


def _names_pacemaker(etcd: Settings | None) -> bool:
    return etcd is not None and any(key in PACEMAKERS for key in etcd.overridden or ())


def _has_two_nodes(snapshot: Snapshot) -> bool:
    return (snapshot.one(INFRASTRUCTURE) or Infrastructure()).topology == "DualReplica"


def _beside_pacemakers(etcd: Settings) -> Iterator[Finding]:
    if others := [key for key in etcd.overridden or () if key not in PACEMAKERS]:
        remedy = (
            f"Remove only those overrides. Keep {listing(PACEMAKERS)}, because etcd needs them on a cluster of two "
            "nodes."
        )
        command = Command.oc("To edit the overrides, run", "edit", ETCD.title)
        yield replace(_finding(ETCD, others), remedy=remedy, commands=[command], left_to_user=True)


RULE = UnsupportedOverrides()
