"""The changes that can be made to a driver."""

from ...base.objects import Json
from ...model.findings import Change
from ...model.inspected_node import Driver
from ...model.snapshot import Snapshot
from . import usage


def needs_restart(snapshot: Snapshot, host: str) -> bool:
    """3.7 alone: 3.6 ignores the key until its upgrade restarts it, and later releases watch the directory."""
    kubelet = usage.kubelet_of(snapshot, host)
    return kubelet.startswith("v1.7.") if kubelet else snapshot.upgrade.version.release == (3, 7)


def _details(snapshot: Snapshot, host: str, driver: Driver) -> Json:
    where = {"directory": driver.directory, "name": driver.file_name}
    return {**where, "limit": snapshot.nodes[host].init_timeout, "restart": needs_restart(snapshot, host)}


def wrap(snapshot: Snapshot, host: str, driver: Driver) -> list[Change]:
    details = {**_details(snapshot, host, driver), "original": driver.identity, "launch": driver.launch}
    description = f"Wrap {driver.executable}, keeping the original as .{driver.file_name}.orig"
    before, after = ({"init reply": {"capabilities": {"selinuxRelabel": value}}} for value in (True, False))
    change = Change("wrap", "wrap_driver", description, details, before, after, node=host)
    return [change, *([restart(snapshot, host)] if details["restart"] else [])]


def unwrap(snapshot: Snapshot, host: str, driver: Driver) -> list[Change]:
    details = {**_details(snapshot, host, driver), **driver.record}
    if driver.state != "wrapped":
        description = f"Leave {driver.executable}, which was replaced after it was wrapped, and drop its undo record"
        return [Change("unwrap", "unwrap_driver", description, details, node=host)]
    before, after = ({"executable": driver.record[key]} for key in ("wrapper", "original"))
    change = Change(
        "unwrap", "unwrap_driver", f"Put the original {driver.executable} back", details, before, after, node=host
    )
    return [change, *([restart(snapshot, host)] if details["restart"] else [])]


def restart(snapshot: Snapshot, host: str) -> Change:
    node = snapshot.nodes[host]
    details = {"service": node.service, "markers": [driver.restart_marker for driver in node.drivers]}
    return Change(
        "restart", "restart_node_service", "Restart the node service, once for all its drivers", details, node=host
    )
