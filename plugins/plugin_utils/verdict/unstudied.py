"""The releases of a run that are newer than the collection's knowledge."""

from collections.abc import Iterable

from ..base import releases
from ..base.text import listing
from ..base.versions import Upgrade, Version, release_name


def among(upgrade: Upgrade, route: Iterable[str] = ()) -> list[str]:
    versions = (upgrade.version, upgrade.target, *map(Version.parse, route))
    met = sorted({*upgrade.path, *(version.release for version in versions)})
    return [release_name(release) for release in met if not releases.is_studied(release)]


def note(names: list[str]) -> str:
    return (
        f"This version of the collection knows OpenShift up to {release_name(releases.newest_studied())}. "
        f"It cannot foresee the gates and faults that are new in {listing(names)}, so read the release notes, and look "
        "for a newer version of the collection."
    )
