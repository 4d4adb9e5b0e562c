"""DaemonSets."""

import json
import posixpath
import re
from dataclasses import dataclass

from ...base.objects import Json, account_of, dig
from ...model.reads import Resource
from .. import placement
from ..placement import Constraints
from .common import Editable, editable_fields
from .privileges import fitting_scc

RETRY_MARK = ("metadata", "annotations", "remediation.ocp-upgrade/retry")


@dataclass(frozen=True, kw_only=True)
class DaemonSet(Editable):
    constraints: Constraints
    on_host_network: bool
    account: str
    fitting_scc: str
    has_empty_selector: bool
    desired_pods: int | None
    """None until the controller has seen it."""
    writable_host_paths: tuple[str, ...]
    named_drivers: tuple[str, ...]
    """The words in its commands that could be the directory of a FlexVolume driver."""


def _daemon_set(item: Json) -> DaemonSet:
    spec, status = dig(item, "spec", "template", "spec", default={}), item.get("status") or {}
    containers = [*(spec.get("initContainers") or ()), *(spec.get("containers") or ())]
    host_paths = {v["name"]: v["hostPath"]["path"] for v in spec.get("volumes") or () if v.get("hostPath")}
    writable = tuple(
        posixpath.normpath(posixpath.join(host_paths[mount["name"]], mount.get("subPath") or ""))
        for container in containers
        for mount in container.get("volumeMounts") or ()
        if mount["name"] in host_paths and not mount.get("readOnly")
    )
    commands = json.dumps([[container.get(key) for key in ("command", "args")] for container in containers])
    return DaemonSet(
        **editable_fields(item, RETRY_MARK),
        constraints=placement.constraints_of(spec),
        on_host_network=bool(spec.get("hostNetwork")),
        account=account_of(spec),
        fitting_scc=fitting_scc(spec),
        has_empty_selector=dig(item, "spec", "selector") == {},
        desired_pods=status.get("desiredNumberScheduled") if status.get("observedGeneration") else None,
        writable_host_paths=writable,
        named_drivers=tuple(word for word in re.findall(r"[\w.~-]+", commands) if writable and "~" in word.strip("~")),
    )


DAEMON_SETS = Resource(
    "daemonsets",
    ("/apis/apps/v1/daemonsets", "/apis/extensions/v1beta1/daemonsets"),
    keep=_daemon_set,
    usable_in_part=True,
)
