"""A field manager from before 4.11 holds a hook that the target release takes out of OVN-Kubernetes."""

from collections.abc import Iterator
from typing import NamedTuple

from ...cluster.kinds.workloads import field_names
from ..toolkit import (
    Backport,
    Command,
    Explained,
    Exposure,
    Finding,
    Json,
    Patches,
    Reads,
    Resource,
    Snapshot,
    Upgrade,
    Version,
    dig,
    exposure,
    has_backport,
    key_of,
    listing,
)
from ..views import NETWORK_PLUGIN, VERSION, cluster_version, may_run_ovn

NAMESPACE, NAME, MANAGER = "openshift-ovn-kubernetes", "ovnkube-master", "cluster-network-operator"
AFFECTED = (Patches((4, 12), 41, 48), Patches((4, 13), 16, 30))
DROPS_THE_HOOK = {(4, 12): Backport(41), (4, 13): Backport(16, "2023-10-06")}
# OKD's last 4.12 is older than the fault, and its last 4.13 is older than the cure.
OKD_WITH_FAULT = (4, 13)
LAST_WITH_THAT_MANAGER = (4, 10)


class Hooked(NamedTuple):
    containers: list[str]
    has_managers: bool
    """A must-gather may leave them out."""
    held_at: int | None
    """The place in managedFields of the old manager's entry, if that holds a hook."""


def _hooked(item: Json) -> Hooked | None:
    if key_of(item) != f"{NAMESPACE}/{NAME}":
        return None
    containers = dig(item, "spec", "template", "spec", "containers", default=())
    hooked = [str(container["name"]) for container in containers if dig(container, "lifecycle", "preStop") is not None]
    entries = dig(item, "metadata", "managedFields", default=())
    old = (index for index, e in enumerate(entries) if e.get("manager") == MANAGER)
    held_at = next((index for index in old if "preStop" in field_names(entries[index].get("fieldsV1") or {})), None)
    return Hooked(hooked, bool(entries), held_at) if hooked else None


DAEMON_SET = Resource("daemonsets", ("/apis/apps/v1/daemonsets",), keep=_hooked).only_in([NAMESPACE])


class StaleFieldManager(Explained):
    id = "stale_field_manager"
    source = "https://github.com/openshift/cluster-network-operator/pull/2112"
    effect = "stalls_update"
    impact = "An empty preStop hook is left behind, so the API server refuses the network operator's new DaemonSet."
    since, until = (4, 11), (4, 13)
    resources = (NETWORK_PLUGIN, DAEMON_SET, VERSION)

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return super().applies(upgrade, options) and bool(_exposure(upgrade))

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return _exposure(upgrade) != "certain"

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (NETWORK_PLUGIN, VERSION)
        if may_run_ovn(snapshot):
            yield DAEMON_SET

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not may_run_ovn(snapshot) or not (found := snapshot.one(DAEMON_SET)):
            return
        remedy = (
            ""
            if snapshot.upgrade.is_okd
            else "Update to 4.12.48, 4.13.30 or later. These releases remove the old field manager."
        )
        if found.held_at is not None:
            evidence = (
                f"The DaemonSet's managedFields show that the manager {MANAGER}, from before 4.11, owns a preStop hook."
            )
            entry = f"/metadata/managedFields/{found.held_at}"
            patch = f'[{{"op":"test","path":"{entry}/manager","value":"{MANAGER}"}},{{"op":"remove","path":"{entry}"}}]'
            purpose = "To remove that manager's entry by hand, as fixed releases do, run"
            command = Command.oc(purpose, "patch daemonset", NAME, "-n", NAMESPACE, "--type=json", "-p", patch)
        elif not found.has_managers and (installed := _installed_with_that_manager(snapshot)):
            evidence = (
                f"The DaemonSet's managedFields were not collected, but the cluster was installed at {installed}, "
                "which used that manager."
            )
            purpose = f"To see whether the manager {MANAGER} owns preStop, run"
            command = Command.oc(purpose, "get daemonset", NAME, "-n", NAMESPACE, "--show-managed-fields", "-o=yaml")
        else:
            return
        yield Finding(
            object=f"{NAMESPACE}/{NAME}",
            summary=(
                f"The old field manager {MANAGER} keeps the preStop hooks of the DaemonSet {NAME} from being removed."
            ),
            evidence=[f"These containers have a preStop hook: {listing(found.containers)}.", evidence],
            remedy=remedy,
            commands=[command],
            effect=None if _exposure(snapshot.upgrade) == "certain" else "advice",
            root=f"DaemonSet {NAMESPACE}/{NAME}",
        )


def _exposure(upgrade: Upgrade) -> Exposure:
    if has_backport(upgrade.version, DROPS_THE_HOOK):
        return ""
    if not upgrade.is_okd:
        return exposure(AFFECTED, upgrade)
    if upgrade.target.release == OKD_WITH_FAULT and upgrade.target.is_okd:
        return "certain" if has_backport(upgrade.target, DROPS_THE_HOOK) else ""
    return "possible" if OKD_WITH_FAULT in (*upgrade.path[1:], upgrade.target.release) else ""


def _installed_with_that_manager(snapshot: Snapshot) -> Version | None:
    first = next((Version.find(update.version) for update in cluster_version(snapshot).history[-1:]), None)
    return first if first and first.release <= LAST_WITH_THAT_MANAGER else None


RULE = StaleFieldManager()
