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


def fitting_scc(spec: Json) -> str:
    containers = [*(spec.get("initContainers") or ()), *(spec.get("containers") or ())]
    contexts = [dig(part, "securityContext", default={}) for part in (spec, *containers)]
    users = {context["runAsUser"] for context in contexts if context.get("runAsUser") is not None}
    has_host_port = any(port.get("hostPort") for container in containers for port in container.get("ports") or ())
    on_network = spec.get("hostNetwork") or has_host_port
    in_namespaces = spec.get("hostPID") or spec.get("hostIPC")
    mounts_host = any(volume.get("hostPath") for volume in spec.get("volumes") or ())
    if any(c.get("privileged") or c.get("seLinuxOptions") or dig(c, "capabilities", "add") for c in contexts):
        return "privileged"
    if on_network or in_namespaces:
        # hostnetwork and hostaccess both insist on the project's own range of users.
        return "privileged" if users else "hostaccess" if in_namespaces or mounts_host else "hostnetwork"
    if mounts_host:
        return "hostmount-anyuid"
    return "anyuid" if 0 in users else "nonroot" if users else ""
