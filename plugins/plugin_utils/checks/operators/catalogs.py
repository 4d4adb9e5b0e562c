"""What the user's file-based catalogs have of the installed operators."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ...base.versions import release_name
from ...model import variables
from ...model.reads import Provided
from ...model.snapshot import Snapshot
from ...model.variables import Variable, by_name

CATALOGS = "remediation_catalogs"


class ChannelEntry(NamedTuple):
    name: str
    replaces: str
    skips: tuple[str, ...]
    skip_range: str


class Bundle(NamedTuple):
    version: str
    limits: list[str]
    oldest_kubernetes: str


class Package(NamedTuple):
    name: str
    minor: str
    """The release that its catalog is for."""
    default_channel: str
    channels: dict[str, list[ChannelEntry]]
    bundles: dict[str, Bundle]


def _by_minor(value: Any) -> dict[str, list[str]]:
    """A mapping, its text, or entries such as 4.16=catalog.json."""
    value = variables.literal(value)
    pairs = value.items() if isinstance(value, Mapping) else [word.split("=", 1) for word in variables.words(value)]
    found: dict[str, list[str]] = {}
    for pair in pairs:
        if len(pair) != 2 or not (paths := variables.words(pair[1] or [])):
            raise ValueError('does not give each minor release a catalog, as {"4.16": "catalog.json"} does')
        try:
            found.setdefault(release_name(variables.version(pair[0]).release), []).extend(paths)
        except ValueError as error:
            raise ValueError(f"has the key {pair[0]}, which {error}") from None
    return found


OPTION = by_name(
    Variable(
        CATALOGS,
        _by_minor,
        {},
        "File-based [operator catalogs](rules/operators.md#olm_max_version), by minor release",
        "files",
        files="catalogs",
    )
)


def packages_of(snapshot: Snapshot, names: Iterable[str]) -> Provided[list[Package]]:
    minors = set(map(release_name, snapshot.upgrade.path))
    files = {minor: paths for minor, paths in snapshot.options[CATALOGS].items() if minor in minors}
    return Provided("the operator catalogs", CATALOGS, {"files": files, "packages": sorted(set(names))}, list[Package])
