"""What a node's inside leaves outside it: in its own objects, in the metrics, and in a must-gather's files."""

import math
import re
from collections import defaultdict
from typing import Any

from ...base.conditions import condition_of
from ...base.excerpts import as_one_line
from ...base.objects import Json, name_of
from ...model.reads import Gathered, Metrics, Resource
from ...model.snapshot import Snapshot
from .. import monitoring_stack
from ..kinds.common import MACHINE_CONFIG_GROUP
from ..kinds.nodes import Node
from . import daemon_log
from .facts import Cpu, Facts, Space

FEATURE = "feature.node.kubernetes.io/"
MOUNTS = '{mountpoint=~"/boot|/sysroot"}'
# OpenShift names the node exporter's instances after their nodes.
EXPRESSIONS = {
    "fs_size": f"max by (instance, mountpoint) (node_filesystem_size_bytes{MOUNTS})",
    "fs_free": f"max by (instance, mountpoint) (node_filesystem_avail_bytes{MOUNTS})",
    "cpu_model": "max by (instance, model_name) (node_cpu_info)",
    "packages": "max by (node) (mcd_local_unsupported_packages)",
    "drift": "max by (node) (mcd_config_drift)",
}
QUERY = " or ".join(f'label_replace({promql}, "fact", "{name}", "", "")' for name, promql in EXPRESSIONS.items())
SAVED_METRICS = "monitoring/node_metrics.json"
FIRST_WITH_CONFIG_NODES = (4, 19)


def of_annotations(node: Node) -> Facts:
    noted = node.machine_config.get
    return Facts(
        last_error=noted("reason") or None if node.is_degraded else None,
        finalize_error=noted("ostree-finalize-staged-failure"),
    )


def of_labels(node: Node) -> Facts:
    """Node Feature Discovery hides the flags of x86-64-v2, and can be told to hide any other."""
    flags = {key.rpartition(".")[2] for key in node.labels if key.startswith(f"{FEATURE}cpu-cpuid.")}
    cpu = None
    if "X86_64_V3" in flags or flags >= {"AVX2", "FMA3"}:
        cpu = Cpu(3)
    elif flags >= {"CMPXCHG8", "FXSR"} and flags & {"AESNI", "AVX", "X86_64_V2"} and not flags & {"AVX2", "FMA3"}:
        # Nobody would choose to show the first two flags, so this is the whole list.
        cpu = Cpu(2, ("avx2", "fma"))
    return Facts(cpu=cpu, has_selinux=node.labels.get(f"{FEATURE}kernel-selinux.enabled") == "true" or None)


def _config_node(item: Json) -> tuple[str, Facts]:
    degraded = condition_of(item, "NodeDegraded")
    return name_of(item), Facts(last_error=as_one_line(degraded.message) if degraded.is_true else None)


CONFIG_NODES = Resource(
    "machineconfignodes", (f"/apis/{MACHINE_CONFIG_GROUP}/v1/machineconfignodes",), optional=True, keep=_config_node
)


def _measured(reply: Json) -> dict[str, Facts]:
    by_node: dict[str, dict[str, Any]] = defaultdict(dict)
    for sample in monitoring_stack.data_of(reply)["result"]:
        labels, value = sample["metric"], float(sample["value"][1])
        if (fact := labels.get("fact")) and math.isfinite(value):
            own = by_node[str(labels.get("node") or labels.get("instance"))]
            own[fact + labels.get("mountpoint", "")] = str(labels.get("model_name", "")) or value
    return {node: _of_samples(own) for node, own in by_node.items()}


def _of_samples(own: dict[str, Any]) -> Facts:
    def space(mount: str) -> Space | None:
        size, free = own.get(f"fs_size{mount}"), own.get(f"fs_free{mount}")
        return Space(int(size), int(free)) if size and free is not None else None

    # The daemon counts the packages that its log names, so a node with none needs no look at its log.
    has_none = own.get("packages") == 0
    return Facts(
        boot_space=space("/boot"),
        sysroot_space=space("/sysroot"),
        cpu_model=model[:100] if isinstance(model := own.get("cpu_model"), str) else None,
        packages=() if has_none else None,
        has_every_request=has_none or None,
        reports_drift=own["drift"] > 0 if "drift" in own else None,
    )


def metrics(snapshot: Snapshot) -> Metrics[dict[str, Facts]]:
    return monitoring_stack.query(snapshot, "the metrics of the nodes", QUERY, _measured, SAVED_METRICS)


def _cpu_info(text: str) -> Facts:
    flags = re.search(r"(?m)^flags\s*:(.+)\n", text)
    return Facts(cpu=Cpu.with_flags(flags[1].split()) if flags else None)


def _command_line(text: str) -> Facts:
    is_off = re.findall(r"(?<!\S)selinux=(\S*)", text)[-1:] == ["0"]
    return Facts(has_selinux_0=is_off, has_selinux=False if is_off else None)


def _kernel_log(text: str) -> Facts:
    """Its start is overwritten on a node that has run for long."""
    secure_boot = re.search(r"(?m)^\[[ \d.]+\] (?:secureboot: )?Secure boot (enabled|disabled)", text)
    selinux = re.search(r"SELinux: +(Disabled) at|Successfully loaded SELinux policy", text)
    return Facts(
        has_secure_boot=secure_boot[1] == "enabled" if secure_boot else None,
        has_selinux=not selinux[1] if selinux else None,
    )


def _finalizations(text: str) -> dict[str, Facts]:
    """By host name: how its last one ended. One file has the journals of all control plane nodes."""
    ends = re.findall(r"(?m)^\w+ +\d+ [\d:.]+ (\S+) ostree\[\d+\]: (?:error: (.+)|Bootloader updated)", text)
    return {host: Facts(finalize_error=as_one_line(error)) for host, error in ends}


def cpu_info(nodes: tuple[str, ...]) -> Gathered[Facts]:
    return Gathered("the nodes' CPUs", _cpu_info, nodes, "nodes/{node}/sysinfo.tgz", "proc/cpuinfo")


def command_lines(nodes: tuple[str, ...]) -> Gathered[Facts]:
    return Gathered("the nodes' kernel arguments", _command_line, nodes, "nodes/{node}/proc_cmdline")


def kernel_logs(nodes: tuple[str, ...]) -> Gathered[Facts]:
    return Gathered("the nodes' kernel logs", _kernel_log, nodes, "nodes/{node}/dmesg")


def earlier_logs(nodes: tuple[str, ...]) -> Gathered[Facts]:
    pattern = f"machine_config_termination_logs/{{node}}/**/{daemon_log.DAEMON}/*.log"
    return Gathered("the daemons' earlier logs", daemon_log.boot_image_in, nodes, pattern)


FINALIZATIONS = Gathered(
    "the journal of ostree", _finalizations, ("masters",), "host_service_logs/{node}/ostree-finalize-staged_service.log"
)
