"""From what the user names to the one directory that is read: a must-gather, an inspection or an Insights archive."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...base.errors import DISK_FULL
from ...base.text import count
from ..files import archives, user_files
from . import gather, insights
from .gather import CLUSTER_SCOPED, NAMESPACED, Gather
from .insights import InsightsArchive

ARCHIVE = re.compile(r"\.(tar|tgz|txz|zip|7z|rar|tar\.\w+)$", re.I)
OF_THE_OPERATOR = re.compile(r"insights-.*\.(tar\.gz|tgz|tar)", re.I)
IN_INSIGHTS = re.compile(
    r"(^|/)(config/(configmaps/|pod/.*\.log$)|(config|machinesets|conditional|insights-operator|cluster-scoped-resources"
    r"|namespaces/[^/]+/[^/]+\.[^/]+)/.*\.json$)"
)
MOST_ARCHIVES = 500
CLUSTER_ID = re.compile(r'"clusterID": ?"([\w-]+)"')
VERSION_BYTES = 2**20


class Opened(NamedTuple):
    directory: Path
    remarks: list[str]


def opened(name: str, scratch: Path, megabytes: int) -> Opened:
    """An archive is unpacked into `scratch`. Raises ValueError, worded to follow the name."""
    path, inner = Path(os.path.expanduser(name)).absolute(), list[str]()

    def is_read(member: PurePosixPath) -> bool:
        inner.extend([str(member)] if ARCHIVE.search(member.name) else [])
        return gather.is_read(member) or _is_in_insights(member) or bool(OF_THE_OPERATOR.fullmatch(member.name))

    if not path.is_dir():
        path = _unpacked(path, scratch, megabytes, is_read)
    # An Insights archive has some of a must-gather's folders, and a must-gather has Insights archives.
    unpacked, packed = _insights_in(path)
    whole = Gather(path)
    if any(not insights.is_archive(root) for root in whole.roots) and (not unpacked or whole.has_cluster_version):
        whole.require_one_moment()
        return Opened(path, [])
    if unpacked or packed:
        return _newest([*unpacked, *packed], path, scratch / "newest", megabytes)
    for archive in inner or sorted(file.name for file in path.glob("*") if ARCHIVE.search(file.name)):
        raise ValueError(f"has the archive {archive} in it, and no gather. Take that out, and name it instead")
    raise ValueError(
        f"has no directory {CLUSTER_SCOPED} or {NAMESPACED}, as a must-gather or an inspection has, "
        f"and no {insights.VERSION}, as an Insights archive has"
    )


def _is_in_insights(member: PurePosixPath) -> bool:
    return "secrets" not in member.parts and bool(IN_INSIGHTS.search(str(member)))


@contextmanager
def _reading(scratch: Path) -> Iterator[None]:
    try:
        yield
    except archives.BROKEN as error:
        if getattr(error, "errno", None) in DISK_FULL:
            shutil.rmtree(scratch, ignore_errors=True)  # The report needs some room too.
            raise
        raise ValueError(user_files.unreadable(error)) from None


def _unpacked(archive: Path, scratch: Path, megabytes: int, wanted: Callable[[PurePosixPath], bool]) -> Path:
    """An Insights archive has its time only in its name, so the folder keeps that."""
    stamp = insights.STAMPED.search(archive.name)
    destination = scratch / stamp[0] if stamp else scratch
    with _reading(scratch):
        archives.unpack(archive, destination, megabytes, wanted)
    return destination


def _insights_in(directory: Path) -> tuple[list[Path], list[Path]]:
    """Those that are unpacked, and those that are not."""
    unpacked, packed = list[Path](), list[Path]()
    for parent, folders, files in os.walk(directory):
        if {"config", "insights-operator"} & set(folders) and insights.is_archive(Path(parent)):
            unpacked.append(Path(parent))
            folders.clear()
        else:
            packed += (Path(parent, name) for name in files if OF_THE_OPERATOR.fullmatch(name))
        folders[:] = set(folders) - {CLUSTER_SCOPED, NAMESPACED}
    return unpacked, packed


def _newest(found: list[Path], named: Path, scratch: Path, megabytes: int) -> Opened:
    """The operator keeps its archives until it has uploaded them. A copy may catch it writing the last."""
    if len(found) > MOST_ARCHIVES:
        raise ValueError(f"holds more than {MOST_ARCHIVES} Insights archives. Name the newest")
    times = {path: InsightsArchive(path).time if path.is_dir() else insights.time_in(path.name) for path in found}
    if len(found) > 1 and (undated := [path for path in found if not times[path]]):
        raise ValueError(f"holds several Insights archives, and {undated[0].name} tells no time. Name one of them")
    room, ids, damaged = megabytes * 1_000_000, dict[Path, str](), list[str]()
    # An archive that the user has unpacked, and perhaps edited, comes before its packed twin.
    for path in sorted(found, key=lambda path: (times[path], path.is_dir(), path), reverse=True):
        try:
            ids[path], size = _identity(path, scratch, megabytes)
            room -= size
        except ValueError as error:
            if len(found) == 1 or isinstance(error, archives.RefusedError):
                raise ValueError(f"has the archive {path.name}, which {error}") from None
            damaged += [] if ids else [f"The newer archive {path.name} {error}, so it was left out."]
        if room < 0:
            raise ValueError(f"holds Insights archives that unpack to more than {megabytes} MB. Name the newest")
    if not ids:
        raise ValueError(f"holds {count(len(found), 'Insights archive')}, and none can be read. {damaged[0]}")
    if len({*ids.values()} - {""}) > 1:
        raise ValueError("holds the Insights archives of several clusters. Name one of them")
    newest = next((path for path in ids if ids[path]), next(iter(ids)))
    chosen = [f"Of {len(found)} Insights archives, {newest.relative_to(named)} was read."] if len(found) > 1 else []
    directory = newest if newest.is_dir() else _unpacked(newest, scratch, megabytes, _is_in_insights)
    if not (roots := _insights_in(directory)[0]):
        raise ValueError(f"has the archive {newest.name}, which lacks {insights.VERSION}")
    return Opened(roots[0], [*chosen, *damaged, *InsightsArchive(roots[0]).remarks()])


def _identity(path: Path, scratch: Path, megabytes: int) -> tuple[str, int]:
    """The cluster's id, and the bytes that it took to get through the archive."""
    text, size = b"", 0
    with _reading(scratch):
        if not path.is_dir():
            for name, member in archives.members(path, megabytes):
                size += member.size + archives.ENTRY_BYTES
                if name.match(insights.VERSION) and (content := member.open()):
                    text = content.read(VERSION_BYTES)
        elif (version := path / insights.VERSION).is_file():
            with version.open("rb") as file:
                text = file.read(VERSION_BYTES)
    return "".join(CLUSTER_ID.findall(user_files.decoded(text))[:1]), size
