"""What puts a driver's file on the node, and would put it there again over a wrapper."""

import posixpath
from typing import NamedTuple

from ...base.objects import Json, dig, name_of
from ...cluster.kinds.common import MACHINE_CONFIG_GROUP
from ...cluster.kinds.daemon_sets import DAEMON_SETS
from ...model.inspected_node import Driver
from ...model.reads import Reads, Resource
from ...model.snapshot import Snapshot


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


def reads(snapshot: Snapshot) -> Reads:
    yield DAEMON_SETS.in_full()
    if snapshot.upgrade.version.release >= (4, 0):
        yield MACHINE_CONFIGS


def of(snapshot: Snapshot, driver: Driver) -> tuple[list[str], list[str]]:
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
