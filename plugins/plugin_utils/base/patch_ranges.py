"""The releases that have a fault which a later patch has fixed."""

from typing import Literal, NamedTuple

from .versions import Release, Upgrade, Version

Exposure = Literal["certain", "possible", ""]


class Patches(NamedTuple):
    release: Release
    first: int = 0
    fixed_in: int | None = None
    """None if every later patch of the release has the fault too."""

    def exposure(self, upgrade: Upgrade) -> Exposure:
        """It is only possible where the patch is still to be chosen: that of a hop, or of a target that names none."""
        if self.release == upgrade.target.release and upgrade.target.patch is not None:
            return "certain" if upgrade.target != upgrade.version and self._has(upgrade.target) else ""
        if self.release not in (*upgrade.path[1:], upgrade.target.release):
            return ""
        return "certain" if not self.first and self.fixed_in is None else "possible"

    def _has(self, version: Version) -> bool:
        patch = version.patch or 0
        return self.first <= patch and (self.fixed_in is None or patch < self.fixed_in)


def exposure(ranges: tuple[Patches, ...], upgrade: Upgrade) -> Exposure:
    found = {patches.exposure(upgrade) for patches in ranges}
    return "certain" if "certain" in found else "possible" if "possible" in found else ""
