"""The one view of a node's inside, whichever source has told of it."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ...base.errors import Missing
from ...base.versions import Release
from ..kinds.nodes import Node

PackageKind = Literal["layered", "inactive", "local", "removed", "replaced"]
"""A request is inactive once the base image has the package itself."""
VERSIONED_PACKAGE = re.compile(r"(.+)-[^-]+-[^-]+\.(?:noarch|x86_64|aarch64|ppc64le|s390x|i686)")
CPU_FLAGS = {
    2: ("cx16", "lahf_lm", "popcnt", "pni", "sse4_1", "sse4_2", "ssse3"),
    3: ("avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe", "xsave"),
}
"""What each level of x86-64 adds, by the names in /proc/cpuinfo."""


class Package(NamedTuple):
    kind: PackageKind
    request: str
    """As rpm-ostree takes it. That of an RPM file has the version and the architecture."""

    @property
    def name(self) -> str:
        return match[1] if (match := VERSIONED_PACKAGE.fullmatch(self.request)) else self.request


class Space(NamedTuple):
    size: int
    free: int


class Cpu(NamedTuple):
    level: int
    """Of x86-64, up to the highest in CPU_FLAGS."""
    lacks: tuple[str, ...] = ()
    """Of the next level."""

    @classmethod
    def with_flags(cls, flags: Collection[str]) -> Cpu:
        for level, needed in CPU_FLAGS.items():
            if lacks := tuple(flag for flag in needed if flag not in flags):
                return cls(level - 1, lacks)
        return cls(max(CPU_FLAGS))


class FileState(NamedTuple):
    digest: str
    """Empty for a file that is not there, and `other` for a link or a directory."""
    mode: int


@dataclass(frozen=True, kw_only=True)
class Facts:
    """None stands for what is not known."""

    packages: tuple[Package, ...] | None = None
    """All that the booted deployment requests beyond its image, also for extensions and other kernels."""
    has_every_request: bool | None = None
    """Whether `packages` has the inactive ones too."""
    pinned: tuple[int, ...] | None = None
    """The indexes of the pinned deployments, but for the booted one."""
    has_spare_deployment: bool | None = None
    """One that is neither booted nor pinned, which the daemon removes."""
    boot_space: Space | None = None
    sysroot_space: Space | None = None
    kernel_bytes: int | None = None
    """What one kernel and its initramfs take in /boot."""
    cpu: Cpu | None = None
    cpu_model: str | None = None
    boot_image: str | None = None
    """The version that the node was installed from."""
    boot_loader: str | None = None
    """Its packages, as bootupd has recorded them. Empty if bootupd has no record."""
    has_secure_boot: bool | None = None
    has_selinux: bool | None = None
    """Enforcing or permissive, in the running kernel."""
    selinux_config: str | None = None
    has_selinux_0: bool | None = None
    """The kernel argument."""
    orphan_files: tuple[tuple[str, str], ...] | None = None
    """The device and the mount point of each of its own ext4 file systems that has the feature orphan_file."""
    config: str | None = None
    """The rendered MachineConfig that it has last applied."""
    files: dict[str, FileState] | None = None
    kernel_arguments: tuple[str, ...] | None = None
    """Their digests, since one can hold a password."""
    is_forced: bool | None = None
    """The daemon has been told to skip its validation."""
    reports_drift: bool | None = None
    last_error: str | None = None
    """The daemon's, in an update."""
    finalize_error: str | None = None
    """Why the last new deployment could not be written to /boot."""
    failure: str | None = None
    """Why the script could not ask rpm-ostree."""

    @property
    def born_in(self) -> Release | None:
        """For RHCOS up to 4.18, whose versions are like 412.86.202301311551-0."""
        match = re.match(r"4(\d\d?)\.[89]\d\.\d{12}", self.boot_image or "")
        return (4, int(match[1])) if match else None


NOTHING = Facts()


@dataclass(frozen=True)
class Rendered:
    """What the daemon validates before it updates a node."""

    name: str
    files: dict[str, FileState]
    may_be_absent: tuple[str, ...]
    """The drop-ins that are empty."""
    kernel_arguments: tuple[str, ...]


@dataclass
class Inside:
    node: Node
    facts: Facts = NOTHING
    origins: dict[str, str] = field(default_factory=dict)
    """By field of the facts: the source, in words that follow `according to`."""
    expected: Rendered | None = None
    missing: Missing | None = None
    """Why a source that should have told more did not."""

    def learn(self, facts: Facts, origin: str) -> None:
        """The better sources are asked first, so what is known stays."""
        told = {name: value for name, value in vars(facts).items() if value is not None and name not in self.origins}
        if told:
            self.facts = replace(self.facts, **told)
            self.origins |= dict.fromkeys(told, origin)

    def says(self, fact: str, statement: str) -> str:
        """A line of evidence."""
        return f"According to {self.origins[fact]}, {statement}."


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def kernel_arguments(line: str) -> list[str]:
    return re.findall(r'(?:[^\s"]|"[^"]*"?)+', line)


def argument_digest(argument: str) -> str:
    """`cgroup_no_v1="all"` boots as `cgroup_no_v1=all`."""
    return digest(argument.replace('"', "").encode(errors="replace"))


def packages_of(kind: PackageKind, requests: Collection[str]) -> list[Package]:
    """Without whatever could pass for an option of a printed command."""
    return [Package(kind, text) for text in requests if re.fullmatch(r"[\w/(][ -~]{0,199}", text, re.A)]
