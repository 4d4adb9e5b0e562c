"""OpenShift versions, which are not semver: v3.6.173.0.96, v1.1.1-21-gbc1a879, 4.1.0-rc.3."""

from __future__ import annotations

import re
from dataclasses import dataclass

Release = tuple[int, int]
LAST_OF_4 = (4, 22)
SPELLING = re.compile(
    r"v?(\d{1,2})\.(\d{1,3})(?:\.(?:(\d{1,4})(?:\.\d{1,4}){0,3}|[xz]))?(?:[-+][\w.+-]{0,80})?", re.A | re.I
)


@dataclass(frozen=True)
class Version:
    text: str
    release: Release
    patch: int | None

    @classmethod
    def parse(cls, text: str) -> Version:
        match = SPELLING.fullmatch(text.strip())
        if not match:
            raise ValueError("is not a version such as 3.7, 4.3.18 or v3.6.173.0.96")
        major, minor = int(match[1]), int(match[2])
        if major == 1 and minor <= 5:
            major = 3  # Origin 1.N is OpenShift 3.N.
        if major < 3 or (major == 3 and minor > 11):
            raise ValueError("is not an OpenShift version (a Kubernetes version will not do)")
        return cls(text.strip().lstrip("vV"), (major, minor), None if match[3] is None else int(match[3]))

    def next_minor(self) -> Version:
        # 3.8 is only passed through, and 3.11 has no successor that it can upgrade to.
        major, minor = self.release
        minor = {(3, 7): 9, (3, 11): 11}.get(self.release, minor + 1)
        return Version.parse(f"{major}.{minor}")

    def precedes(self, other: Version) -> bool:
        if self.release != other.release or self.patch is None or other.patch is None:
            return self.release < other.release
        return self.patch < other.patch

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Upgrade:
    """Where the cluster is and where it goes."""

    version: Version
    target: Version
    in_progress: Version | None = None

    @property
    def start(self) -> Release:
        """The release whose gates are still to be passed. An update that is under way has passed its own."""
        return (self.in_progress or self.version).release

    @property
    def is_minor(self) -> bool:
        return self.target.release > self.start

    def meets_gate(self, release: Release) -> bool:
        """Whether the gate out of this release is the cluster's present one, or is on the way to the target."""
        return release == self.start or self.start < release < self.target.release

    def after(self, release: Release) -> Release:
        is_last = release[0] < self.target.release[0] and release >= LAST_OF_4
        return (release[0] + 1, 0) if is_last else (release[0], release[1] + 1)

    def hop(self, release: Release) -> str:
        return "{}.{} to {}.{}".format(*release, *self.after(release))

    def to_json(self) -> list[str]:
        return [str(version) for version in (self.version, self.target, self.in_progress) if version]

    @classmethod
    def from_json(cls, texts: list[str]) -> Upgrade:
        return cls(*map(Version.parse, texts))
