"""The files of a tar or zip archive, within limits, and with nothing that could lead outside a directory."""

import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

MAX_MEMBERS = 500_000
MAX_HEADER_KILOBYTES = 64
ENTRY_BYTES = 40_000
"""What an entry counts for where several archives share one limit, so that empty entries use it up too."""
LONG_HEADERS = (tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK, tarfile.XHDTYPE, tarfile.XGLTYPE, b"X")
BROKEN = (OSError, EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class RefusedError(ValueError):
    """The archive is past a limit or is hostile, and not merely damaged."""


class Member(NamedTuple):
    name: str
    size: int
    changed: float
    is_file: bool
    open: Callable[[], IO[bytes] | None]
    header_size: int = 0
    """Beyond the usual, as for a long name."""


class _BoundedEntry(tarfile.TarInfo):
    """tarfile reads a long name into memory whole, whatever size its header claims."""

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        if self.type in LONG_HEADERS and not 0 <= self.size <= MAX_HEADER_KILOBYTES * 1000:
            raise ValueError(f"is damaged: an entry's name and attributes take more than {MAX_HEADER_KILOBYTES} kB")
        return super()._proc_member(archive)  # type: ignore[misc,no-any-return]


def members(archive: Path, megabytes: int) -> Iterator[tuple[PurePosixPath, Member]]:
    """Regular files alone. Raises ValueError, worded to follow the archive's name."""
    room = megabytes * 1_000_000
    if archive.stat().st_size > room:
        raise RefusedError(f"is larger than {megabytes} MB")
    for number, member in enumerate(_listed(archive)):
        # A header gives the size before the content is read, so a bomb is refused unopened.
        if (room := room - member.size - member.header_size) < 0:
            raise RefusedError(f"unpacks to more than {megabytes} MB")
        if number >= MAX_MEMBERS:
            raise RefusedError(f"has more than {MAX_MEMBERS} entries")
        path = PurePosixPath(member.name.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts:
            raise RefusedError(f"has an entry that leads outside it: {member.name[:200]}")
        if member.is_file and not path.name.startswith("._"):  # macOS adds one of those for each file.
            yield path, member


def _listed(archive: Path) -> Iterator[Member]:
    if tar := _as_tar(archive):
        with tar:
            for entry in tar:
                content, header = partial(tar.extractfile, entry), entry.offset_data - entry.offset - tarfile.BLOCKSIZE
                yield Member(entry.name, entry.size, entry.mtime, entry.isreg(), content, header)
            # tarfile takes a file that is cut off between two entries for a whole one.
            if tar.fileobj and not tar.fileobj.read(1):
                raise ValueError("is cut short")
    elif zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                is_file = not info.is_dir() and not stat.S_ISLNK(info.external_attr >> 16)
                changed = datetime(*info.date_time).timestamp()
                yield Member(info.filename, info.file_size, changed, is_file, partial(zipped.open, info))
    else:
        raise ValueError("is neither a directory nor a whole tar or zip archive")


def _as_tar(archive: Path) -> tarfile.TarFile | None:
    try:
        return tarfile.open(archive, tarinfo=_BoundedEntry)
    except tarfile.TarError:
        return None


def unpack(archive: Path, destination: Path, megabytes: int, wanted: Callable[[PurePosixPath], bool]) -> None:
    """No link is ever made, so no later entry can be written through one."""
    for path, member in members(archive, megabytes):
        if wanted(path) and (content := member.open()):
            (destination / path).parent.mkdir(parents=True, exist_ok=True)
            with content, (destination / path).open("wb") as file:
                shutil.copyfileobj(content, file)
