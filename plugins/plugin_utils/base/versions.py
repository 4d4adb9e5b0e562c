"""OpenShift versions, which are not semver: v3.6.173.0.96, v1.1.1-21-gbc1a879, 4.1.0-rc.3."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from . import releases
from .releases import Release as Release

ASSUMED = "assumed "
SPELLING = re.compile(
    r"v?(\d{1,2})\.(\d{1,3})(?:\.(?:(\d{1,4})(?:\.\d{1,4}){0,3}|[xz]))?(?:[-+][\w.+-]{0,80})?", re.A | re.I
)
# As in the tag of a release's image, and in the update graph. It is no part of the release's name.
ARCHITECTURE = re.compile(r"(?:[-+](?:x86_64|amd64|aarch64|arm64|ppc64le|s390x|multi))+$", re.I)
# Every OKD release is patch 0. Its builds were first named by date, and now by number, after those marked ec.
OKD_BUILDS = (r"okd(?:-scos)?-(\d{4})-(\d\d)-(\d\d)-(\d{6})$", r"okd-scos\.ec\.(\d+)$", r"okd-scos\.(\d+)$")
PREVIEWS = ("ec", "fc", "rc")
PREVIEW = re.compile(rf"-({'|'.join(PREVIEWS)})\.(\d+)$")


def release_name(release: Release) -> str:
    return "{}.{}".format(*release)


def kubernetes_minor(release: Release) -> int:
    """The N of the Kubernetes 1.N in a release."""
    return releases.facts(release).kubernetes


@dataclass(frozen=True)
class Version:
    text: str
    release: Release
    patch: int | None
    is_assumed: bool = field(default=False, compare=False)
    """For a target: neither the user nor the cluster named it."""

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
        name = ARCHITECTURE.sub("", text.strip().lstrip("vV"))
        return cls(name, (major, minor), None if match[3] is None else int(match[3]))

    @classmethod
    def find(cls, text: str) -> Version | None:
        """For text that need not be a version."""
        try:
            return cls.parse(text)
        except ValueError:
            return None

    def next_minor(self, named: Collection[Release] = ()) -> Version:
        """Where the way forks, it takes the usual branch, unless only the other is `named`."""
        # 3.8 is only passed through, and 3.11 has no successor that it can upgrade to.
        choice = {(3, 7): [(3, 9)], (3, 11): [(3, 11)]}.get(self.release) or releases.successors(self.release)
        following = next((release for release in choice if release in named), choice[0])
        return replace(Version.parse(release_name(following)), is_assumed=True)

    @property
    def is_okd(self) -> bool:
        """As in 4.15.0-0.okd-2024-03-10-010116 and 4.20.0-okd-scos.17."""
        return "okd" in self.text.lower()

    @property
    def build(self) -> tuple[int, ...]:
        """Orders the OKD builds of one release. Empty for any other version."""
        matches = enumerate(re.search(pattern, self.text, re.I) for pattern in OKD_BUILDS)
        return next(((era, *map(int, match.groups())) for era, match in matches if match), ())

    @property
    def built_on(self) -> str:
        """The day, for an OKD build that is named by it."""
        return "{:04}-{:02}-{:02}".format(*self.build[1:4]) if self.build[:1] == (0,) else ""

    @property
    def is_plain(self) -> bool:
        """Three numbers and nothing else, so no preview and no nightly build."""
        return self.text == f"{release_name(self.release)}.{self.patch}"

    @property
    def is_preview(self) -> bool:
        return bool(PREVIEW.search(self.text))

    @property
    def order(self) -> tuple[Release, int, tuple[int, ...], tuple[int, int]]:
        """Sorts the oldest first. A preview comes before its release, and a version with no patch counts as patch 0."""
        preview = PREVIEW.search(self.text)
        stage = (PREVIEWS.index(preview[1]), int(preview[2])) if preview else (len(PREVIEWS), 0)
        return self.release, self.patch or 0, self.build, stage

    def covers(self, other: Version | None) -> bool:
        """Whether it is the same release. A version with no patch stands for each of its patches."""
        return other is not None and (self == other or (self.patch is None and self.release == other.release))

    def precedes(self, other: Version) -> bool:
        if self.release != other.release or self.patch is None or other.patch is None:
            return self.release < other.release
        # An OKD release may be typed without its build.
        return self.order < other.order if self.build or not other.build else self.patch < other.patch

    def __str__(self) -> str:
        return self.text


def newness(name: str) -> tuple[object, ...]:
    """The key that sorts names of versions."""
    return Version.parse(name).order


def patches_of(release: Release, names: Iterable[str]) -> list[str]:
    """Those of the names that are versions of this release, the newest first."""
    own = dict.fromkeys(name for name in names if (found := Version.find(name)) and found.release == release)
    return sorted(own, key=newness, reverse=True)


@dataclass(frozen=True)
class Hop:
    """One update. Either end is only a minor release where its patch is open, or does not matter."""

    start: Version
    end: Version

    @classmethod
    def between(cls, start: str, end: str) -> Hop:
        return cls(Version.parse(start), Version.parse(end))

    def covers(self, other: Hop) -> bool:
        return self.start.covers(other.start) and self.end.covers(other.end)

    def __str__(self) -> str:
        return f"{self.start} to {self.end}"

    def to_json(self) -> str:
        return str(self)

    @classmethod
    def from_json(cls, text: str) -> Hop:
        start, end = text.split(" to ")
        return cls.between(start, end)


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

    @property
    def is_past_target(self) -> bool:
        """A cluster that is being rolled back to its target is not."""
        return self.target.precedes(self.version) and not self.target.covers(self.in_progress)

    def is_later(self, gate: Release) -> bool:
        """Whether the hop out of this release lies beyond the target."""
        return gate >= max(self.start, self.target.release)

    @property
    def is_okd(self) -> bool:
        """A user may type the target without OKD's suffix."""
        return self.version.is_okd or self.target.is_okd

    @property
    def path(self) -> list[Release]:
        """The releases whose gates it meets, in order."""
        passed = [self.start]
        while (following := self.after(passed[-1])) < self.target.release:
            passed.append(following)
        return passed

    @property
    def outlook(self) -> list[Release]:
        """The path, and then the releases whose gates later updates will meet, on the way to the newest studied."""
        passed, newest = self.path, releases.newest_studied()
        while (last := passed[-1]) >= (4, 0) and (last < self.target.release or self.after(last) < newest):
            passed.append(self.after(last))
        return passed

    @property
    def next_stop(self) -> Version:
        """Where the next update goes: to the target, or to any patch of the first release on the way."""
        return self.target if len(self.path) == 1 else Version.parse(release_name(self.path[1]))

    def after(self, release: Release) -> Release:
        """Where the way forks, it takes the branch of the target."""
        major, choice = self.target.release[0], releases.successors(release)
        if release < self.target.release and (own := [following for following in choice if following[0] == major]):
            return own[0]
        is_last = release in ((3, 11), releases.newest_studied()) or not releases.is_studied(release)
        return (release[0] + 1, 0) if is_last and release[0] < major else choice[0]

    def hop(self, release: Release) -> Hop:
        """The one that the gate out of this release stops."""
        return Hop.between(release_name(release), release_name(self.after(release)))

    def hops_from(self, start: Version) -> list[Hop]:
        """The fewest that reach the target, where nothing is known of the update graph."""
        between = (Version.parse(release_name(release)) for release in self.path if release > start.release)
        return [Hop(*ends) for ends in pairwise((start, *between, self.target))]

    def to_json(self) -> list[str]:
        """An assumed target is left empty, if it is the usual one."""
        target = str(self.target)
        if self.target.is_assumed:
            target = "" if self.target == self.version.next_minor() else ASSUMED + target
        return [str(self.version), target, *([str(self.in_progress)] if self.in_progress else [])]

    @classmethod
    def from_json(cls, texts: list[str]) -> Upgrade:
        def parsed(text: str) -> Version:
            return replace(Version.parse(text.removeprefix(ASSUMED)), is_assumed=text.startswith(ASSUMED))

        version = Version.parse(texts[0])
        return cls(version, *(parsed(text) if text else version.next_minor() for text in texts[1:]))
