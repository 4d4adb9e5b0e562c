"""An operator of the release has managementState: Unmanaged."""

from collections.abc import Iterator

from ..toolkit import SHARED_ROLE, Finding, Fixable, Snapshot
from .operator_settings import OPERANDS, STATE, each_in

SWITCHABLE = [operand for operand in OPERANDS if operand.if_unmanaged]
CONSEQUENCES = {
    "stalls_update": "so the update would wait for it forever",
    "blocks_minor_update": "so it refuses the next minor release",
    "advice": "so its component is not updated",
}
CAUTION = "The operator then overwrites every manual edit to its component. Save those edits first."


class OperatorUnmanaged(Fixable):
    id = "operator_unmanaged"
    source = "https://github.com/openshift/openshift-docs/blob/main/modules/unmanaged-operators.adoc"
    effect = "stalls_update"
    impact = "An unmanaged operator does not update its component."
    role = SHARED_ROLE
    fix = "Sets managementState to Managed. The operator overwrites manual edits, which cannot be undone."
    rescues = True
    resources = tuple(operand.resource for operand in SWITCHABLE)
    writes = tuple(operand.write for operand in SWITCHABLE)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for operand, settings in each_in(snapshot, SWITCHABLE):
            if settings and settings.value(STATE) == "Unmanaged":
                summary = f"The operator {operand.operator} is unmanaged, {CONSEQUENCES[str(operand.if_unmanaged)]}."
                evidence = [f"{operand.title} has spec.managementState: Unmanaged."]
                finding = Finding(
                    object=operand.operator, summary=summary, evidence=evidence, effect=operand.if_unmanaged
                )
                description, values = f"Set {operand.title} to Managed", {STATE: "Managed"}
                yield self.offer_fields(snapshot, finding, description, operand.resource, settings, values, CAUTION)


RULE = OperatorUnmanaged()
