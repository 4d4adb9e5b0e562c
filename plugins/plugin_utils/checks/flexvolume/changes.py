"""The changes that can be made to a driver."""

from ...model.details import RestartNodeService, UnwrapDriver, WrapDriver
from ...model.findings import Change
from ...model.inspected_node import Driver
from ...model.snapshot import Snapshot
from . import usage


def needs_restart(snapshot: Snapshot, host: str) -> bool:
    """3.7 alone: 3.6 ignores the key until its upgrade restarts it, and later releases watch the directory."""
    kubelet = usage.kubelet_of(snapshot, host)
    return kubelet.startswith("v1.7.") if kubelet else snapshot.upgrade.version.release == (3, 7)


def _on_driver(snapshot: Snapshot, host: str, driver: Driver) -> tuple[str, str, int, bool]:
    return driver.directory, driver.file_name, snapshot.nodes[host].init_timeout, needs_restart(snapshot, host)


def wrap(snapshot: Snapshot, host: str, driver: Driver) -> list[Change]:
    details = WrapDriver(*_on_driver(snapshot, host, driver), driver.identity, driver.launch)
    description = f"Wrap {driver.executable}, keeping the original as .{driver.file_name}.orig"
    before, after = ({"init reply": {"capabilities": {"selinuxRelabel": value}}} for value in (True, False))
    change = Change("wrap", description, details, before, after, node=host)
    return [change, *([restart(snapshot, host)] if details.restart else [])]


def unwrap(snapshot: Snapshot, host: str, driver: Driver) -> list[Change]:
    original, wrapper, since = (driver.record[key] for key in ("original", "wrapper", "since"))
    details = UnwrapDriver(*_on_driver(snapshot, host, driver), original, wrapper, since)
    if driver.state != "wrapped":
        description = f"Leave {driver.executable}, which was replaced after it was wrapped, and drop its undo record"
        return [Change("unwrap", description, details, node=host)]
    before, after = {"executable": wrapper}, {"executable": original}
    change = Change("unwrap", f"Put the original {driver.executable} back", details, before, after, node=host)
    return [change, *([restart(snapshot, host)] if details.restart else [])]


def restart(snapshot: Snapshot, host: str) -> Change:
    node = snapshot.nodes[host]
    details = RestartNodeService(node.service, [driver.restart_marker for driver in node.drivers])
    return Change("restart", "Restart the node service, once for all its drivers", details, node=host)
