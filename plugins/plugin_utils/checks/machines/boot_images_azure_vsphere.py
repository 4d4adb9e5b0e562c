"""From 4.22 the cluster replaces the boot images in its MachineSets on Azure and vSphere, unless it is told not to."""

from collections.abc import Iterator
from dataclasses import replace

from ..toolkit import SHARED_ROLE, Finding, Fixable, Json, Reads, Resource, Snapshot, edits, name_of
from ..views import INFRASTRUCTURE, Editable, Infrastructure, editable_fields

BOOT_IMAGES: edits.Path = ("spec", "managedBootImages")
MANAGERS = (*BOOT_IMAGES, "machineManagers")
MACHINE_SETS = {"apiGroup": "machine.openshift.io", "resource": "machinesets"}
RELEASE_WITH_GATE = (4, 21)
CAUTION = "You then have to update boot images yourself. From 4.22, images older than 4.13 block updates."


def _configuration(item: Json) -> Editable | None:
    return Editable(**editable_fields(item, BOOT_IMAGES)) if name_of(item) == "cluster" else None


CONFIGURATION = Resource(
    "machineconfigurations.operator.openshift.io",
    ("/apis/operator.openshift.io/v1/machineconfigurations",),
    fields="metadata.name=cluster",
    optional=True,
    usable_in_part=True,
    keep=_configuration,
)


class BootImagesAzureVsphere(Fixable):
    id = "boot_images_azure_vsphere"
    source = "https://github.com/openshift/machine-config-operator/blob/release-4.21/pkg/operator/admin_ack.go"
    # What refuses the update is a gate, which admin_ack reports. An acknowledgement lifts it too.
    effect = "advice"
    impact = "Custom boot images would be replaced. The update is refused until you opt out or acknowledge the gate."
    fix = "Opt out of boot image updates."
    role = SHARED_ROLE
    since, gate = (4, 16), RELEASE_WITH_GATE
    resources = (INFRASTRUCTURE, CONFIGURATION)
    writes = ("get+patch:machineconfigurations.operator.openshift.io=cluster",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield INFRASTRUCTURE
        if _meets_the_gate(snapshot):
            yield CONFIGURATION

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not _meets_the_gate(snapshot) or not (configuration := snapshot.one(CONFIGURATION)):
            return
        managers = configuration.value(MANAGERS)
        if any(MACHINE_SETS.items() <= manager.items() for manager in managers or ()):
            return
        finding = _undecided(has_empty_list=managers == [])
        if snapshot.upgrade.version.release < RELEASE_WITH_GATE:
            remedy = f"{finding.remedy} The fix is offered once the cluster runs 4.21."
            yield replace(finding, remedy=remedy, left_to_user=True)
            return
        opted_out = [*(managers or ()), {**MACHINE_SETS, "selection": {"mode": "None"}}]
        # A new mapping is one field, so that undoing the fix leaves no empty shell.
        is_new = configuration.value(BOOT_IMAGES) is None
        fields: dict[edits.Path, object] = (
            {BOOT_IMAGES: {"machineManagers": opted_out}} if is_new else {MANAGERS: opted_out}
        )
        yield self.offer_fields(
            snapshot, finding, "Opt out of boot image updates", CONFIGURATION, configuration, fields, CAUTION
        )


def _meets_the_gate(snapshot: Snapshot) -> bool:
    cluster = snapshot.one(INFRASTRUCTURE) or Infrastructure()
    return cluster.platform in ("Azure", "VSphere") and not (cluster.is_azure_stack or cluster.is_hosted)


def _undecided(has_empty_list: bool) -> Finding:
    summary = (
        "The cluster has not opted in to or out of boot image updates, so the update would start to replace its boot "
        "images."
    )
    remedy = "If your MachineSets use custom boot images, opt out with this fix. Otherwise acknowledge the gate."
    if has_empty_list:
        summary = "The cluster has opted out of boot image updates with an empty list, which does not lift the gate."
        remedy = "Opt out again with this fix, or acknowledge the gate. Either way, the boot images stay as they are."
    evidence = (
        "The MachineConfiguration cluster has no entry for machinesets in spec.managedBootImages.machineManagers."
    )
    return Finding(object="cluster", summary=summary, evidence=[evidence], remedy=remedy)


RULE = BootImagesAzureVsphere()
