"""The `flexvolume_*` variables, which can differ from node to node."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from typing import Any

from ..checks.flexvolume.drivers import driver_names
from ..model import variables as parse
from ..model.variables import Variables

NODE_PREFIX = "flexvolume"


def absolute_path(value: Any) -> str:
    if not parse.text(value).startswith("/"):
        raise ValueError("needs absolute paths")
    return posixpath.normpath(parse.text(value))


def _consent(value: Any) -> bool | list[str]:
    try:
        return parse.boolean(value)
    except ValueError:
        return driver_names(value)


def _service(value: Any) -> str:
    if not re.fullmatch(r"\w[\w.@-]*", parse.text(value)):
        raise ValueError("is not the name of a service")
    return parse.text(value)


@dataclass(frozen=True)
class NodeSettings:
    plugin_dirs: list[str]
    declared: list[str]
    run_init: bool | list[str] | None
    init_timeout: int
    service: str
    node_name: str
    mount_table: str
    config_dir: str

    @classmethod
    def read(cls, variables: Variables) -> NodeSettings:
        return cls(
            plugin_dirs=variables.get("flexvolume_plugin_dirs", lambda v: [*map(absolute_path, parse.words(v))], []),
            declared=variables.get("flexvolume_drivers", driver_names, []),
            run_init=variables.get("flexvolume_run_init", _consent, None),
            init_timeout=variables.get("flexvolume_init_timeout", parse.seconds, 30),
            service=variables.get("flexvolume_node_service", _service, ""),
            node_name=variables.get("flexvolume_node_name", parse.text, ""),
            mount_table=variables.get("flexvolume_mount_table", absolute_path, "/proc/mounts"),
            config_dir=variables.get("flexvolume_config_dir", absolute_path, "/etc/origin"),
        )

    def may_run_init(self, driver: str, by_default: bool) -> bool:
        if isinstance(self.run_init, list):
            return driver in self.run_init
        return by_default if self.run_init is None else self.run_init
