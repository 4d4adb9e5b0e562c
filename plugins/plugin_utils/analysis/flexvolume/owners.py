"""What puts a driver's file on the node, and would put it there again over a wrapper."""

import json
import posixpath
import re
from collections.abc import Iterator

from ...base.objects import Json, dig, key_of, name_of
from ...model.snapshot import Resource, Snapshot
from ..daemonsets.reading import COLLECTIONS
from .drivers import Driver


def _host_writer(daemon_set: Json) -> Json | None:
    spec = dig(daemon_set, "spec", "template", "spec", default={})
    containers = [*(spec.get("initContainers") or ()), *(spec.get("containers") or ())]
    host_paths = {v["name"]: v["hostPath"]["path"] for v in spec.get("volumes") or () if v.get("hostPath")}
    paths = [
        posixpath.normpath(posixpath.join(host_paths[mount["name"]], mount.get("subPath") or ""))
        for container in containers
        for mount in container.get("volumeMounts") or ()
        if mount["name"] in host_paths and not mount.get("readOnly")
    ]
    commands = json.dumps([[container.get(key) for key in ("command", "args")] for container in containers])
    named = [word for word in re.findall(r"[\w.~-]+", commands) if "~" in word.strip("~")]
    return {"key": key_of(daemon_set), "paths": paths, "named": named} if paths else None


def _written_files(machine_config: Json) -> Json | None:
    storage = dig(machine_config, "spec", "config", "storage", default={})
    paths = [posixpath.normpath(entry["path"]) for key in ("files", "links") for entry in storage.get(key) or ()]
    return (
        None if name_of(machine_config).startswith("rendered-") else {"name": name_of(machine_config), "paths": paths}
    )


PLUGIN_PATH = re.compile(r"kubelet-plugins|volume-?plugins|flex|~", re.I)
DAEMON_SETS = Resource("daemonsets that write to hosts", COLLECTIONS, keep=_host_writer)
MACHINE_CONFIGS = Resource(
    "machineconfigs", ("/apis/machineconfiguration.openshift.io/v1/machineconfigs",), optional=True, keep=_written_files
)


def reads(snapshot: Snapshot) -> Iterator[Resource]:
    yield DAEMON_SETS
    if snapshot.upgrade.version.release >= (4, 0):
        yield MACHINE_CONFIGS


def may_install_any(snapshot: Snapshot) -> bool:
    writers = [*snapshot.items(DAEMON_SETS), *snapshot.items(MACHINE_CONFIGS)]
    paths = (path for writer in writers for path in writer["paths"])
    return any(writer.get("named") for writer in writers) or any(map(PLUGIN_PATH.search, paths))


def of(snapshot: Snapshot, driver: Driver) -> tuple[list[str], list[str]]:
    """Those that do own the driver, and those that may: they can write to the plugin directory and name no driver."""
    owners, possible = [], []
    plugins = posixpath.dirname(driver.directory)
    for daemon_set in snapshot.items(DAEMON_SETS):
        paths, named = daemon_set["paths"], daemon_set["named"]
        above = [path for path in paths if f"{plugins}/".startswith(f"{path.rstrip('/')}/")]
        if {driver.directory, driver.executable} & set(paths) or (above and driver.entry in named):
            owners.append(f"DaemonSet {daemon_set['key']}")
        # Agents that mount all of / or /etc are on every cluster, and install no drivers.
        elif not named and any(path == plugins or "kubelet-plugins" in path for path in above):
            possible.append(f"DaemonSet {daemon_set['key']}")
    if snapshot.upgrade.version.release >= (4, 0):
        configs = snapshot.items(MACHINE_CONFIGS)
        owners += [f"MachineConfig {config['name']}" for config in configs if driver.executable in config["paths"]]
    return owners, possible
