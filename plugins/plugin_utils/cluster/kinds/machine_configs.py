"""MachineConfigs, without the content of their files."""

import posixpath
import re
from dataclasses import dataclass

from ...base.objects import Json, dig
from ...model.reads import Resource
from .common import MACHINE_CONFIG_GROUP, ApiObject, common_fields

RENDERED = "rendered-"
STOCK = re.compile(
    r"0[01]-(master|worker|arbiter)(-container-runtime|-kubelet)?|9[78]-.+-generated-kubelet"
    r"|99-.+-(generated-)?registries|99-(master|worker|arbiter)-ssh"
)
SETTINGS = ("kernelArguments", "extensions", "osImageURL", "kernelType", "fips")


@dataclass(frozen=True, kw_only=True)
class MachineConfig(ApiObject):
    paths: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    """The names of the other fields that it sets."""

    @property
    def is_custom(self) -> bool:
        return not (self.name.startswith(RENDERED) or STOCK.fullmatch(self.name))


def _machine_config(item: Json) -> MachineConfig:
    common, spec = common_fields(item), item.get("spec") or {}
    if common["name"].startswith(RENDERED):
        return MachineConfig(**common)
    storage = dig(spec, "config", "storage", default={})
    return MachineConfig(
        **common,
        paths=tuple(posixpath.normpath(e["path"]) for key in ("files", "links") for e in storage.get(key) or ()),
        units=tuple(str(unit["name"]) for unit in dig(spec, "config", "systemd", "units", default=())),
        settings=tuple(key for key in SETTINGS if spec.get(key) and spec[key] != "default"),
    )


MACHINE_CONFIGS = Resource(
    "machineconfigs", (f"/apis/{MACHINE_CONFIG_GROUP}/v1/machineconfigs",), optional=True, keep=_machine_config
)
