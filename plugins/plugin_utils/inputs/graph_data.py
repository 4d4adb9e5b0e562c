"""A copy of openshift/cincinnati-graph-data: its risks, its channels, and where each minor release is reached from."""

import os
import re
from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ..access.files import archives, user_files, yaml_files
from ..base.objects import dig
from ..base.text import timestamp
from ..base.versions import ARCHITECTURE, Version
from ..checks.route.graph_data import GRAPH_DATA, Graph, GraphRisk
from ..cluster.kinds.cluster_version import risk_of

RISKS, CHANNELS, SUGGESTIONS = FOLDERS = ("blocked-edges", "channels", "build-suggestions")
MAX_MEGABYTES = 200
MAX_FILE_MEGABYTES = 1


class _File(NamedTuple):
    folder: str
    name: str
    changed: float
    content: bytes


def located(name: str) -> str:
    """Raises ValueError, worded to follow the variable's value."""
    path = Path(os.path.expanduser(name)).absolute()
    if not any(file.folder == RISKS for file in _files(path)):
        raise ValueError(f"has no files in a folder {RISKS}, as cincinnati-graph-data has")
    return str(path)


def load(path: str) -> Graph:
    """Raises ValueError, naming the variable."""
    try:
        files = list(_files(Path(path)))
        risks = [_risk(file.name, _fields(file)) for file in files if file.folder == RISKS]
        releases = {release for file in files if file.folder == CHANNELS for release in _releases(file)}
        oldest = {file.name.removesuffix(".yaml"): _oldest_source(file) for file in files if file.folder == SUGGESTIONS}
        changed = datetime.fromtimestamp(max(file.changed for file in files), timezone.utc)
    except ValueError as error:
        raise ValueError(f"{GRAPH_DATA} {error}") from None
    return Graph(risks, sorted(releases), oldest, timestamp(changed))


def _files(path: Path) -> Iterator[_File]:
    def is_read(file: PurePosixPath | Path, size: int) -> bool:
        if (matches := file.parent.name in FOLDERS and file.suffix == ".yaml") and size > MAX_FILE_MEGABYTES * 10**6:
            raise ValueError(f"has {file.name}, which is larger than {MAX_FILE_MEGABYTES} MB")
        return matches

    try:
        if path.is_dir():
            # Its folder of risks, the data's own directory, or the one that it was unpacked into.
            places = ["", *(f"{top}{folder}/" for top in ("", "*/") for folder in FOLDERS)]
            for file in sorted(found for place in places for found in path.glob(f"{place}*.yaml")):
                if is_read(file, file.stat().st_size):
                    yield _File(file.parent.name, file.name, file.stat().st_mtime, file.read_bytes())
            return
        for name, member in archives.members(path, MAX_MEGABYTES):
            if is_read(name, member.size) and (content := member.open()):
                yield _File(name.parent.name, name.name, member.changed, content.read())
    except archives.BROKEN as error:
        raise ValueError(user_files.unreadable(error)) from None


def _fields(file: _File) -> Any:
    return yaml_files.parse_yaml(file.name, user_files.decoded(file.content))


def _releases(channel: _File) -> list[str]:
    if not isinstance(versions := dig(_fields(channel), "versions"), list):
        raise ValueError(f"has the channel {channel.name}, which lacks a list of `versions`")
    return [ARCHITECTURE.sub("", str(version)) for version in versions]


def _oldest_source(suggestion: _File) -> str:
    if not (oldest := Version.find(str(dig(_fields(suggestion), "default", "minor_min")))):
        raise ValueError(f"has {SUGGESTIONS}/{suggestion.name}, which lacks a valid `minor_min`")
    return str(oldest)


def _risk(file: str, fields: Any) -> GraphRisk:
    try:
        re.compile(fields["from"])
        target, _, architecture = fields["to"].partition("+")
        return GraphRisk(target, architecture, fields["from"], risk_of(fields), str(fields.get("fixedIn") or ""))
    except (LookupError, TypeError, AttributeError, re.error):
        raise ValueError(f"has {file}, which lacks a valid `to`, `from` or rule") from None
