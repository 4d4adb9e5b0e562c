"""The releases that have a fault which a later patch has fixed, and those that have a backported commit."""

from typing import Literal, NamedTuple

from .versions import Release, Upgrade, Version, release_name

Exposure = Literal["certain", "possible", ""]


class Patches(NamedTuple):
    """The patch numbers are OpenShift's. OKD has none, so only a whole release can stand for its builds."""

    release: Release
    first: int = 0
    fixed_in: int | None = None
    """None if every later patch of the release has the fault too."""

    def exposure(self, upgrade: Upgrade) -> Exposure:
        """It is only possible where the patch is still to be chosen: that of a hop, or of a target that names none."""
        is_whole = not self.first and self.fixed_in is None
        is_behind_us = self.fixed_in is not None and not upgrade.version.precedes(Version.parse(self.fix))
        if is_behind_us or (upgrade.is_okd and not is_whole):
            return ""
        if self.release == upgrade.target.release and upgrade.target.patch is not None:
            return "certain" if upgrade.target != upgrade.version and self.has(upgrade.target) else ""
        if self.release not in (*upgrade.path[1:], upgrade.target.release):
            return ""
        return "certain" if is_whole else "possible"

    @property
    def fix(self) -> str:
        """The first version without the fault, for a range that has one."""
        return f"{release_name(self.release)}.{self.fixed_in}"

    def has(self, version: Version) -> bool:
        patch = version.patch or 0
        return (
            version.release == self.release and self.first <= patch and (self.fixed_in is None or patch < self.fixed_in)
        )


def exposure(ranges: tuple[Patches, ...], upgrade: Upgrade) -> Exposure:
    found = {patches.exposure(upgrade) for patches in ranges}
    return "certain" if "certain" in found else "possible" if "possible" in found else ""


def in_words(ranges: tuple[Patches, ...], upgrade: Upgrade) -> list[str]:
    """Of those that the update may lead to."""
    lines = [
        f"{release_name(patches.release)}.{patches.first} and later patches have this fault."
        + (f" It is fixed in {patches.fix}." if patches.fixed_in else "")
        for patches in ranges
        if patches.exposure(upgrade)
    ]
    is_open = exposure(ranges, upgrade) == "possible"
    return lines + ["Whether this update meets it depends on the patch that you choose."] * is_open


class Backport(NamedTuple):
    patch: int
    """The first of OpenShift's patches to have it."""
    merged: str = ""
    """The day, if a build of OKD came after it. OKD's are all patch 0, and until 4.15 are named by their day."""


def has_backport(version: Version, backports: dict[Release, Backport]) -> bool:
    """A release that is not listed has it if it is later than all that are."""
    if not (backport := backports.get(version.release)):
        return version.release > max(backports)
    if version.built_on:
        return bool(backport.merged) and version.built_on > backport.merged
    return (version.patch or 0) >= backport.patch
