"""The boot images of new nodes are too old for the cluster to leave 4.22 or a later release."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..toolkit import (
    Command,
    Explained,
    Finding,
    Json,
    Reads,
    Release,
    Resource,
    Snapshot,
    Upgrade,
    Version,
    dig,
    name_of,
    release_name,
    releases,
)
from ..views import INFRASTRUCTURE, OPERATORS, VERSION, Infrastructure, cluster_version

FIELD = "spec.bootImageSkewEnforcement"
IN_SIGHT_FROM = (4, 16)
"""An older cluster is told only if its target lies past the check."""
# 9.6.20250523-0, or the older 412.86.202301311551-0, which is RHEL 8.6.
RHCOS = re.compile(r"(\d{1,2})\.(\d{1,2})\.\d{8}-|\d+\.(\d)(\d{1,2})\.\d{12}-")


class Settings(NamedTuple):
    mode: str = ""
    """Of the check: Manual, Automatic or None. Empty before 4.22."""
    recorded: str = ""
    """The boot images' version of OpenShift or of RHCOS, where an administrator has stated it."""
    has_opted_out: bool = False


def _settings(item: Json) -> Settings | None:
    stated = dig(item, "spec", "bootImageSkewEnforcement", default={})
    managers = dig(item, "spec", "managedBootImages", "machineManagers")
    modes = [dig(entry, "selection", "mode") for entry in managers or () if entry.get("resource") == "machinesets"]
    settings = Settings(
        str(stated.get("mode") or dig(item, "status", "bootImageSkewEnforcementStatus", "mode", default="")),
        str(dig(stated, "manual", "ocpVersion") or dig(stated, "manual", "rhcosVersion", default="")),
        managers == [] or any(mode != "All" for mode in modes),
    )
    return settings if name_of(item) == "cluster" else None


def _own_image(item: Json) -> bool | None:
    return bool(dig(item, "spec", "provisioningOSDownloadURL")) or None


SETTINGS = Resource(
    "machineconfigurations.operator.openshift.io",
    ("/apis/operator.openshift.io/v1/machineconfigurations",),
    optional=True,
    keep=_settings,
)
PROVISIONED_FROM_URL = Resource(
    "provisionings", ("/apis/metal3.io/v1alpha1/provisionings",), optional=True, keep=_own_image
)


class BootImageSkew(Explained):
    id = "boot_image_skew"
    source = "https://github.com/openshift/machine-config-operator/blob/release-4.22/pkg/operator/status.go"
    effect = "blocks_minor_update"
    lead_time = "days"
    impact = "The cluster refuses the next minor release, because a node that boots from such an image may not join it."
    since = (4, 12)
    resources = (VERSION, OPERATORS, INFRASTRUCTURE, SETTINGS, PROVISIONED_FROM_URL)

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return super().applies(upgrade, options) and (upgrade.start >= IN_SIGHT_FROM or not self.cannot_block(upgrade))

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return all(map(upgrade.is_later, _limits(upgrade)))

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (VERSION, OPERATORS)
        if _is_suspect(snapshot):
            yield from (INFRASTRUCTURE, SETTINGS)
            if _infrastructure(snapshot).platform == "BareMetal" and not _settings_of(snapshot).mode:
                yield PROVISIONED_FROM_URL

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not _is_suspect(snapshot) or not _is_checked(snapshot):
            return
        recorded, installed = _settings_of(snapshot).recorded, _installed(snapshot)
        if not (gate := _last_release(snapshot.upgrade, recorded or installed)):
            return
        evidence = (
            f"{FIELD} of the MachineConfiguration cluster gives the boot images as {recorded}."
            if recorded
            else f"The cluster was installed at {installed}, and takes its boot images to be that old."
        )
        oldest = release_name(_limits(snapshot.upgrade)[gate][0])
        yield Finding(
            object="cluster",
            summary=f"The cluster does not update its boot images, and they count as older than {oldest}.",
            evidence=[evidence],
            remedy=_remedy(snapshot, gate),
            commands=_commands(snapshot.upgrade.version),
            gate=gate,
        )


def _infrastructure(snapshot: Snapshot) -> Infrastructure:
    return snapshot.one(INFRASTRUCTURE) or Infrastructure()


def _settings_of(snapshot: Snapshot) -> Settings:
    return snapshot.one(SETTINGS) or Settings()


def _limits(upgrade: Upgrade) -> dict[Release, tuple[Release, tuple[int, int]]]:
    return {release: limit for release in upgrade.outlook if (limit := releases.facts(release).oldest_boot_image)}


def _installed(snapshot: Snapshot) -> str:
    history = cluster_version(snapshot).history
    return next((past.version for past in reversed([past for past in history if past.is_complete] or history)), "")


def _last_release(upgrade: Upgrade, image: str) -> Release | None:
    """The one that the cluster cannot leave with boot images of this version."""
    if rhcos := RHCOS.match(image):
        rhel = tuple(int(number) for number in rhcos.groups() if number)
        return next((release for release, (_, oldest) in _limits(upgrade).items() if rhel < oldest), None)
    own = Version.find(image)
    return next((release for release, (oldest, _) in _limits(upgrade).items() if own and own.release < oldest), None)


def _is_suspect(snapshot: Snapshot) -> bool:
    reasons = (operator.condition("Upgradeable").reason for operator in snapshot.items(OPERATORS))
    return bool(_last_release(snapshot.upgrade, _installed(snapshot))) or "ClusterBootImageSkewError" in reasons


def _can_update_them(cluster: Infrastructure) -> bool:
    return cluster.platform in ("AWS", "GCP", "Azure", "VSphere") and not cluster.is_azure_stack


def _is_checked(snapshot: Snapshot) -> bool:
    """Whether the operator takes the boot images for the administrator's to update, or will once it checks them."""
    cluster, settings = _infrastructure(snapshot), _settings_of(snapshot)
    if settings.mode:
        return settings.mode == "Manual"
    if not cluster.platform or cluster.is_hosted or cluster.topology == "SingleReplica":
        return False
    if cluster.platform == "BareMetal":
        return bool(snapshot.items(PROVISIONED_FROM_URL))
    return settings.has_opted_out or not _can_update_them(cluster)


def _remedy(snapshot: Snapshot, gate: Release) -> str:
    cluster = _infrastructure(snapshot)
    remedy = "Update the image that new nodes boot from."
    if cluster.platform == "BareMetal":
        remedy = (
            "Remove spec.provisioningOSDownloadURL from the Provisioning provisioning-configuration, and have the "
            "MachineSets use the image of the release. Or update the image at that URL."
        )
    elif _can_update_them(cluster) and _settings_of(snapshot).has_opted_out:
        remedy = "Opt in to boot image updates again, in spec.managedBootImages, or update the MachineSets' images."
    if releases.facts(snapshot.upgrade.version.release).oldest_boot_image:
        return remedy
    return (
        f"{remedy} On {release_name(gate)}, record its version in {FIELD} of the MachineConfiguration. "
        "Until then, add a waiver once the image is new."
    )


def _commands(version: Version) -> list[Command]:
    """The field exists only on a release that checks."""

    def setting(purpose: str, value: Json) -> Command:
        patch = json.dumps({"spec": {"bootImageSkewEnforcement": value}}, separators=(",", ":"))
        return Command.oc(purpose, "patch machineconfiguration", "cluster", "--type=merge", "-p", patch)

    if not releases.facts(version.release).oldest_boot_image:
        return []
    own = f"{release_name(version.release)}.{version.patch or 0}"
    manual = {"mode": "OCPVersion", "ocpVersion": own, "rhcosVersion": None}
    return [
        setting(f"Once new nodes boot from the image of {own}, record that", {"mode": "Manual", "manual": manual}),
        setting("Or, if you will never add a node, turn the check off", {"mode": "None", "manual": None}),
    ]


RULE = BootImageSkew()
