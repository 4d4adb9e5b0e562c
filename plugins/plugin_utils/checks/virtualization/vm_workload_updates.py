"""OpenShift Virtualization would move or restart virtual machines during a Control Plane Only update."""

from collections.abc import Iterator

from ..toolkit import (
    CONTROL_PLANE_ONLY,
    SHARED_ROLE,
    Finding,
    Fixable,
    Json,
    Path,
    Reads,
    Release,
    Resource,
    Snapshot,
    Upgrade,
    before_pools,
    dig,
    edits,
    final_target,
    listing,
    release_name,
    releases,
)
from ..views import POOLS, VERSION, Editable, cluster_version, editable_fields

METHODS: Path = ("spec", "workloadUpdateStrategy", "workloadUpdateMethods")


def _updating_workloads(item: Json) -> Editable | None:
    return Editable(**editable_fields(item, METHODS)) if list(dig(item, *METHODS, default=())) else None


INSTALLATIONS = Resource(
    "hyperconvergeds",
    ("/apis/hco.kubevirt.io/v1beta1/hyperconvergeds",),
    optional=True,
    keep=_updating_workloads,
    usable_in_part=True,
)


class VmWorkloadUpdates(Fixable):
    id = "vm_workload_updates"
    source = "https://github.com/openshift/openshift-docs/blob/main/modules/virt-preventing-workload-updates-during-control-plane-only-update.adoc"
    since = (4, 10)
    effect = "advice"
    impact = "Each update of OpenShift Virtualization on the way would migrate or restart every virtual machine."
    role = SHARED_ROLE
    fix = "Empties workloadUpdateMethods until `restore`, which puts the methods back before the pools are unpaused."
    resources = (INSTALLATIONS, VERSION, POOLS)
    writes = ("get+patch:hyperconvergeds.hco.kubevirt.io",)

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        """Such an update starts from an EUS release."""
        return super().applies(upgrade, options) and upgrade.is_minor and releases.facts(upgrade.start).is_eus

    def reads(self, snapshot: Snapshot) -> Reads:
        yield INSTALLATIONS
        if snapshot.items(INSTALLATIONS):
            yield from (VERSION, POOLS)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for found in snapshot.items(INSTALLATIONS):
            pools = snapshot.items(POOLS)
            will_pause = snapshot.options.get(CONTROL_PLANE_ONLY)
            paused = [p.name for p in pools if (p.is_paused or will_pause) and not p.is_required and p.machines != 0]
            if not paused or not (end := _end_of_update(snapshot)):
                return
            summary = "Automatic workload updates are on. Red Hat's Control Plane Only procedure turns them off first."
            evidence = [
                f"The pool {listing(paused)} is paused for the update to {release_name(end)}.",
                f"The HyperConverged object has {'.'.join(METHODS)} set to {listing(map(str, found.value(METHODS)))}.",
            ]
            finding, values = Finding(object=found.key, summary=summary, evidence=evidence), {METHODS: list[str]()}
            change = edits.set_fields(
                "fix", "Turn off workload updates", snapshot, INSTALLATIONS, found.editable, values
            )
            yield self.offer(snapshot, finding, [before_pools.held_until(snapshot, change, end)])


def _end_of_update(snapshot: Snapshot) -> Release | None:
    """The next EUS release, if the target or the channel leads there. Otherwise the paused pool is a canary's."""
    end = releases.next_eus(snapshot.upgrade.start)
    return (
        end
        if final_target(snapshot).release >= end or cluster_version(snapshot).channel == f"eus-{release_name(end)}"
        else None
    )


RULE = VmWorkloadUpdates()
