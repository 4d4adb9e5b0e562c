"""What the script inspect_coreos.sh prints, and what a rendered MachineConfig says that it should find."""

import base64
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import unquote_to_bytes

from ...base.objects import Json, dig, name_of
from ...model.reads import Resource, Script
from ..kinds.common import MACHINE_CONFIG_GROUP
from ..kinds.pods import Pod
from .daemon_log import DAEMON, NAMESPACE
from .facts import (
    Cpu,
    Facts,
    FileState,
    Package,
    Rendered,
    Space,
    argument_digest,
    digest,
    kernel_arguments,
    packages_of,
)

PERMISSIONS = (f"get:pods@{NAMESPACE}", f"create+get:pods/exec@{NAMESPACE}")
"""They amount to root on every node, so no role but their own has them."""
NOT_VALIDATED = (
    "/etc/kubernetes/kubelet-ca.crt",
    "/etc/kubernetes/static-pod-resources/configmaps/cloud-config/ca-bundle.pem",
    "/etc/mco/internal-registry-pull-secret.json",
)
UNITS, USUAL_MODE = "/etc/systemd/system", 0o644
LARGEST_FILE = 2**26
EMPTY = digest(b"")


def _rendered(item: Json) -> Rendered:
    spec = item.get("spec") or {}
    files = {
        entry["path"]: FileState(digest(content), USUAL_MODE if entry.get("mode") is None else int(entry["mode"]))
        for entry in dig(spec, "config", "storage", "files", default=())
        if entry["path"] not in NOT_VALIDATED and (content := _content(entry)) is not None
    }
    units = {path: FileState(digest(text.encode()), USUAL_MODE) for path, text in _units(spec)}
    return Rendered(
        name_of(item),
        {path: state for path, state in (files | units).items() if path.startswith("/") and path.isprintable()},
        tuple(path for path, state in units.items() if state.digest == EMPTY),
        tuple(word for line in spec.get("kernelArguments") or () for word in kernel_arguments(line)),
    )


def _content(entry: Json) -> bytes | None:
    """None for a file that cannot be compared."""
    head, _, data = (dig(entry, "contents", "source") or "data:,").partition(",")
    if entry.get("append") or not head.startswith("data:"):
        return None
    content = base64.b64decode(unquote_to_bytes(data)) if head.endswith(";base64") else unquote_to_bytes(data)
    if not dig(entry, "contents", "compression"):
        return content
    stream = zlib.decompressobj(wbits=31)
    try:
        content = stream.decompress(content, LARGEST_FILE)
    except zlib.error:
        return None
    return content if stream.eof and not stream.unused_data else None


def _units(spec: Json) -> Iterator[tuple[str, str]]:
    for unit in dig(spec, "config", "systemd", "units", default=()):
        for drop_in in unit.get("dropins") or ():
            yield f"{UNITS}/{unit['name']}.d/{drop_in['name']}", drop_in.get("contents") or ""
        if unit.get("contents") and not unit.get("mask"):
            yield f"{UNITS}/{unit['name']}", unit["contents"]


def rendered(name: str) -> Resource[Rendered]:
    """By its name, since a cluster keeps every configuration that it has ever rendered."""
    collection = f"/apis/{MACHINE_CONFIG_GROUP}/v1/machineconfigs"
    return Resource(f"machineconfig {name}", (collection,), name, optional=True, keep=_rendered)


def script(pods: Iterable[Pod], configs: Iterable[Rendered]) -> Script[Facts]:
    names, paths = {pod.node: pod.name for pod in pods}, sorted({path for config in configs for path in config.files})
    return Script(
        "the nodes' insides", facts_in, NAMESPACE, DAEMON, names, "inspect_coreos", tuple(paths), ("chroot", "/rootfs")
    )


def facts_in(told: dict[str, str]) -> Facts:
    image = json.loads(told.get("boot_image") or "{}")
    loader = dig(json.loads(told.get("boot_loader") or "{}"), "installed", "EFI", "meta", "version", default="")
    flags, arguments = told["cpu"].split()[2:], told.get("kernel_arguments")
    return replace(
        _of_deployments(json.loads(told["deployments"])["deployments"]) if "deployments" in told else Facts(),
        failure=told.get("no_deployments") or told.get("no_kernel_arguments"),
        boot_space=_space(told.get("boot_space"), has_reserve=True),
        sysroot_space=_space(told.get("sysroot_space"), has_reserve=False),
        kernel_bytes=_kernel_bytes(told["kernels"]),
        cpu=Cpu.with_flags(flags) if flags else None,
        boot_image=str(image.get("version") or image.get("build") or "")[:60],
        boot_loader=str(loader)[:300],
        has_secure_boot={"0": False, "1": True}.get(told.get("secure_boot", "").strip()),
        has_selinux=int(told["selinux_mounts"]) > 0 if "selinux_mounts" in told else None,
        selinux_config=told["selinux_config"].rpartition("=")[2].strip("\"' \r\n").lower()[:20],
        has_selinux_0=told["selinux_argument"].split()[-1:] == ["selinux=0"],
        orphan_files=_orphan_files(told.get("ext4")),
        config="".join(re.findall(r'"(rendered-[^"]*)"', told["config"])),
        files=dict(map(_file, told["files"].splitlines())),
        kernel_arguments=None if arguments is None else tuple(map(argument_digest, kernel_arguments(arguments))),
        is_forced="forced" in told,
    )


def _of_deployments(deployments: list[Json]) -> Facts:
    (booted,) = (deployment for deployment in deployments if deployment.get("booted"))
    others = {index: bool(each.get("pinned")) for index, each in enumerate(deployments) if each is not booted}
    return Facts(
        packages=tuple(_packages(booted)),
        has_every_request=True,
        pinned=tuple(index for index, is_pinned in others.items() if is_pinned),
        has_spare_deployment=not all(others.values()),
    )


def _packages(deployment: Json) -> Iterator[Package]:
    def listed(*keys: str) -> list[str]:
        return [request for key in keys for request in deployment.get(key) or ()]

    active = listed("packages")
    remote = (name for _, names in deployment.get("requested-base-remote-replacements") or () for name in names)
    yield from packages_of("layered", active)
    yield from packages_of("inactive", [request for request in listed("requested-packages") if request not in active])
    yield from packages_of("local", listed("requested-local-packages", "requested-local-fileoverride-packages"))
    yield from packages_of("removed", listed("requested-base-removals"))
    yield from packages_of("replaced", [*listed("requested-base-local-replacements"), *remote])


def _space(table: str | None, has_reserve: bool) -> Space | None:
    """ostree writes as root, and so may fill the blocks that ext4 keeps from other users."""
    if table is None:
        return None
    size, used, available = map(int, table.split()[-3:])
    return Space(size, size - used if has_reserve else available)


def _kernel_bytes(sizes: str) -> int | None:
    by_directory: Counter[str] = Counter()
    for size, _, path in (line.partition(" ") for line in sizes.splitlines()):
        by_directory[path.rpartition("/")[0]] += int(size)
    return min(by_directory.values(), default=None)


def _orphan_files(table: str | None) -> tuple[tuple[str, str], ...] | None:
    rows = [line.split() for line in (table or "").splitlines()]
    found = tuple((device, place) for device, place, *features in rows if "orphan_file" in features)
    return found if found or (table is not None and all(row[2:] for row in rows)) else None


def _file(line: str) -> tuple[str, FileState]:
    identity, mode, path = line.split(" ", 2)
    kind, _, content = identity.partition(":")
    return path, FileState(content if kind in ("file", "") else "other", int(mode or "0", 8))
