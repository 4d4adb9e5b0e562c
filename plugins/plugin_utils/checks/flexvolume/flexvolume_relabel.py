"""A FlexVolume driver mounts a file system that takes no SELinux labels, which the kubelet applies from 3.6."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...model.details import RestartNodeService, UnwrapDriver, WrapDriver
from ..toolkit import (
    NOT_APPLICABLE,
    Change,
    Driver,
    Finding,
    Json,
    Note,
    Reads,
    Resource,
    Rule,
    Snapshot,
    Upgrade,
    approvals,
    by_name,
    dig,
    listing,
    name_of,
)
from ..views import DAEMON_SETS, MACHINE_CONFIG_GROUP
from . import usage
from .drivers import DECLARED_DRIVERS
from .relabel_evidence import EVENTS, Evidence, evidence_by_driver


class MachineConfig(NamedTuple):
    name: str
    paths: list[str]


def _machine_config(item: Json) -> MachineConfig | None:
    storage = dig(item, "spec", "config", "storage", default={})
    paths = [posixpath.normpath(entry["path"]) for key in ("files", "links") for entry in storage.get(key) or ()]
    return None if name_of(item).startswith("rendered-") else MachineConfig(name_of(item), paths)


MACHINE_CONFIGS = Resource(
    "machineconfigs", (f"/apis/{MACHINE_CONFIG_GROUP}/v1/machineconfigs",), optional=True, keep=_machine_config
)


AT_THE_SOURCE = 'Add "selinuxRelabel": false to the capabilities in the init reply'


class FlexvolumeRelabel(Rule):
    id = "flexvolume_relabel"
    role = "flexvolume_relabel"
    on_nodes = True
    source = "https://bugzilla.redhat.com/show_bug.cgi?id=1484899"
    effect = "stalls_update"
    impact = (
        "Pods that the upgrade drains cannot start again, because their volumes do not support SELinux relabelling."
    )
    fix = "Wraps the driver so that it replies `selinuxRelabel: false`."
    rescues = True
    options = {**by_name(DECLARED_DRIVERS), **approvals.OPTION}
    resources = (*usage.RESOURCES, DAEMON_SETS, MACHINE_CONFIGS, EVENTS)

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return upgrade.target.release >= (3, 6)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from usage.reads(snapshot)
        if any(_drivers(snapshot)):
            yield EVENTS
            yield from _owner_reads(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        if usage.is_ruled_out(snapshot) and not snapshot.options[DECLARED_DRIVERS.name]:
            yield NOT_APPLICABLE
            return
        yield from usage.blind_spots(snapshot)
        installed = list(_drivers(snapshot))
        declared = {*snapshot.options[DECLARED_DRIVERS.name]}.union(
            *(node.declared for node in snapshot.nodes.values())
        )
        for name in sorted(declared - {driver.name for _, driver in installed}):
            remedy = (
                "Check the driver's spelling in flexvolume_drivers, the nodes in the inventory, and "
                "flexvolume_plugin_dirs."
            )
            yield Finding(
                object=name,
                summary="This driver is listed in flexvolume_drivers, but none of the inspected nodes has it.",
                evidence=[],
                changes=[],
                remedy=remedy,
                status="unknown",
            )
        by_driver = evidence_by_driver(snapshot) if installed else {}
        undecided = set()
        for host, driver in installed:
            evidence = replace(
                by_driver.get(driver.name, Evidence()), declared=driver.name in snapshot.nodes[host].declared
            )
            if finding := _judge(snapshot, host, driver, evidence):
                yield finding
            elif not evidence.lines() and _may_relabel(driver) and not driver.problem:
                undecided.add(driver.name)
        if undecided:
            yield Note(
                f"Nothing shows which file system {listing(sorted(undecided))} mounts. "
                "If a driver mounts NFS, CIFS, FUSE, Gluster or CephFS, declare the driver in flexvolume_drivers."
            )

    def undo_on_node(self, snapshot: Snapshot, host: str) -> Iterator[Finding]:
        node = snapshot.nodes[host]
        if node.error:
            yield Finding(object=host, summary=f"The node could not be inspected: {node.error}")
        for driver in node.drivers:
            key = f"{host}/{driver.name}"
            if driver.state == "tampered":
                yield Finding(object=key, summary=f"{driver.executable} was left as it is: {driver.obstacle}.")
            elif driver.state != "untouched":
                yield Finding(
                    object=key,
                    summary="An earlier run wrapped this driver.",
                    changes=_unwrap(snapshot, host, driver),
                )
            elif driver.restart_pending:
                yield Finding(
                    object=key,
                    summary="The driver's wrapper was removed, but the node service has not been restarted yet.",
                    changes=[_restart(snapshot, host)],
                )


def _drivers(snapshot: Snapshot) -> Iterator[tuple[str, Driver]]:
    return ((host, driver) for host, node in snapshot.nodes.items() for driver in node.drivers if not driver.hidden)


def _may_relabel(driver: Driver) -> bool:
    return driver.reply.relabels if driver.reply else driver.state != "wrapped"


def _judge(snapshot: Snapshot, host: str, driver: Driver, evidence: Evidence) -> Finding | None:
    key = f"{host}/{driver.name}"
    suspect = evidence.shows_the_fault or bool(evidence.unbacked_events and not evidence.labelled)
    finding = Finding(
        object=key,
        summary=f"{driver.name} asks for SELinux relabelling, which its volumes do not support.",
        evidence=evidence.lines(),
    )
    if suspect and snapshot.upgrade.target.release == (3, 6):
        remedy = (
            "3.6 has no switch to turn relabelling off. "
            "Keep the pods on other nodes until these nodes run 3.7, and run remediate with 3.7 as the target."
        )
        return replace(finding, remedy=remedy)
    if driver.state == "wrapped" and evidence.labelled:
        remedy = (
            "Give each kind of volume a driver of its own. To remove the wrapper, run restore with remediation_only."
        )
        return replace(
            finding, summary=f"{driver.name} is wrapped, but mounts volumes that need relabelling.", remedy=remedy
        )
    if not _may_relabel(driver):
        summary = f"{driver.name} has changed, and the node service has not been restarted to load the change."
        return (
            Finding(object=key, summary=summary, evidence=[], changes=[_restart(snapshot, host)])
            if driver.restart_pending
            else None
        )
    if not suspect:
        return None
    if remedy := _remedy(snapshot, host, driver, evidence):
        return replace(finding, remedy=remedy)
    finding = replace(finding, changes=_wrap(snapshot, host, driver))
    if driver.reply:
        return finding
    return replace(
        finding,
        summary=f"{driver.name} mounts volumes that cannot be relabelled, and is not known to have relabelling off.",
        evidence=[
            *finding.evidence,
            "The driver's init was not run, because init can have side effects. Set flexvolume_run_init to allow it.",
        ],
        changes=finding.changes if snapshot.nodes[host].is_preview else [],
        # Naming a driver says what it mounts. Only a pod that fails shows what it replies.
        status="open" if evidence.failing_pods else "unknown",
    )


def _remedy(snapshot: Snapshot, host: str, driver: Driver, evidence: Evidence) -> str:
    """What the administrator must do, for a driver that is not to be wrapped."""
    if evidence.labelled:
        return (
            "The driver must keep relabelling, or pods lose access to the volumes that need it. "
            "Give each kind of volume a driver of its own."
        )
    if not evidence.shows_the_fault:
        return (
            "An event alone is not proof. If the driver's volumes really cannot be relabelled, declare the driver in "
            "flexvolume_drivers."
        )
    certain, possible = _owners_of(snapshot, driver)
    if certain:
        return f"{listing(certain)} installs this driver, and would overwrite a wrapper. {AT_THE_SOURCE} there."
    key = f"{host}/{driver.name}"
    if possible and not approvals.covers(snapshot, FlexvolumeRelabel.id, key):
        return (
            f"{listing(possible)} writes to the plugin directory, and may install this driver. If it does: "
            f"{AT_THE_SOURCE} there. If not, add {approvals.entry(FlexvolumeRelabel.id, key)} to remediation_approve."
        )
    if driver.reply and driver.reply.problem:
        return f"Repair the driver first: {driver.reply.problem}."
    if driver.obstacle or driver.state == "wrapped":
        obstacle = driver.obstacle or "its wrapper has no effect on its reply"
        return f"The driver cannot be wrapped: {obstacle}. {AT_THE_SOURCE} by hand."
    if not driver.reply and snapshot.nodes[host].init_refused:
        return "The collection must run the driver's init to verify a wrapper. Set flexvolume_run_init to allow that."
    return ""


def _needs_restart(snapshot: Snapshot, host: str) -> bool:
    """3.7 alone: 3.6 ignores the key until its upgrade restarts it, and later releases watch the directory."""
    kubelet = usage.kubelet_of(snapshot, host)
    return kubelet.startswith("v1.7.") if kubelet else snapshot.upgrade.version.release == (3, 7)


def _on_driver(snapshot: Snapshot, host: str, driver: Driver) -> tuple[str, str, int, bool]:
    return driver.directory, driver.file_name, snapshot.nodes[host].init_timeout, _needs_restart(snapshot, host)


def _wrap(snapshot: Snapshot, host: str, driver: Driver) -> list[Change]:
    details = WrapDriver(*_on_driver(snapshot, host, driver), driver.identity, driver.launch)
    description = f"Wrap {driver.executable}, keeping the original as .{driver.file_name}.orig"
    before, after = ({"init reply": {"capabilities": {"selinuxRelabel": value}}} for value in (True, False))
    change = Change("wrap", description, details, before, after, node=host)
    return [change, *([_restart(snapshot, host)] if details.restart else [])]


def _unwrap(snapshot: Snapshot, host: str, driver: Driver) -> list[Change]:
    original, wrapper, since = (driver.record[key] for key in ("original", "wrapper", "since"))
    details = UnwrapDriver(*_on_driver(snapshot, host, driver), original, wrapper, since)
    if driver.state != "wrapped":
        description = f"Leave {driver.executable}, which was replaced after it was wrapped, and drop its undo record"
        return [Change("unwrap", description, details, node=host)]
    before, after = {"executable": wrapper}, {"executable": original}
    change = Change("unwrap", f"Put the original {driver.executable} back", details, before, after, node=host)
    return [change, *([_restart(snapshot, host)] if details.restart else [])]


def _restart(snapshot: Snapshot, host: str) -> Change:
    node = snapshot.nodes[host]
    details = RestartNodeService(node.service, [driver.restart_marker for driver in node.drivers])
    return Change("restart", "Restart the node service, once for all its drivers", details, node=host)


def _owner_reads(snapshot: Snapshot) -> Reads:
    yield DAEMON_SETS.in_full()
    if snapshot.upgrade.version.release >= (4, 0):
        yield MACHINE_CONFIGS


def _owners_of(snapshot: Snapshot, driver: Driver) -> tuple[list[str], list[str]]:
    """Those that do own the driver, and those that may: they can write to the plugin directory and name no driver."""
    owners, possible = [], []
    plugins = posixpath.dirname(driver.directory)
    for daemon_set in snapshot.items(DAEMON_SETS.in_full()):
        paths, named = daemon_set.writable_host_paths, daemon_set.named_drivers
        above = [path for path in paths if f"{plugins}/".startswith(f"{path.rstrip('/')}/")]
        if {driver.directory, driver.executable} & set(paths) or (above and driver.entry in named):
            owners.append(f"DaemonSet {daemon_set.key}")
        # Agents that mount all of / or /etc are on every cluster, and install no drivers.
        elif not named and any(path == plugins or "kubelet-plugins" in path for path in above):
            possible.append(f"DaemonSet {daemon_set.key}")
    if snapshot.upgrade.version.release >= (4, 0):
        configs = snapshot.items(MACHINE_CONFIGS)
        owners += [f"MachineConfig {config.name}" for config in configs if driver.executable in config.paths]
    return owners, possible


RULE = FlexvolumeRelabel()
