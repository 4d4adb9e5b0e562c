"""Reading a file that the user names, however their tools saved it."""

import gzip
import io
import json
import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

GZIP = b"\x1f\x8b"
OTHER_ARCHIVES = {b"PK\x03\x04": "zip", b"\xfd7zXZ": "xz", b"BZh9": "bzip2", b"\x28\xb5\x2f\xfd": "zstd"}
UNREADABLE = (OSError, EOFError, zlib.error)


def read_text(name: str, megabytes: int) -> str:
    """Raises ValueError, worded to follow the variable's value."""
    try:
        content = _content(Path(os.path.expanduser(name)), megabytes)
    except UNREADABLE as error:
        raise ValueError(f"names {name}, which {unreadable(error)}") from None
    except ValueError as error:
        raise ValueError(f"names {name}, which {error}") from None
    return decoded(content)


@contextmanager
def opened(path: Path) -> Iterator[TextIO]:
    """For a file that is too large to hold. Raises ValueError, worded to follow its name, or one of UNREADABLE."""
    _require_regular(path)
    with path.open("rb") as file:
        start = file.read(64)
    _refuse_archive(start)
    with gzip.open(path) if start.startswith(GZIP) else path.open("rb") as content:
        encoding = _encoding(content.read(4))
        content.seek(0)
        yield io.TextIOWrapper(content, encoding, errors="replace")


def unpacked_size(path: Path, limit: int) -> int:
    """It stops counting once it is past the limit. A gzip file's own note of its size wraps around at 4 GB."""
    _require_regular(path)
    with path.open("rb") as file:
        if file.read(len(GZIP)) != GZIP:
            return path.stat().st_size
    with gzip.open(path) as content:
        while content.tell() <= limit and content.read(2**20):
            pass
        return content.tell()


def unreadable(error: Exception) -> str:
    return f"cannot be read: {getattr(error, 'strerror', None) or error}"


def decoded(content: bytes) -> str:
    return content.decode(_encoding(content), errors="replace")


def _content(path: Path, megabytes: int) -> bytes:
    limit = megabytes * 1_000_000
    too_large = ValueError(f"is larger than {megabytes} MB")
    if path.stat().st_size > limit:
        raise too_large
    _require_regular(path)
    content = path.read_bytes()
    if content.startswith(GZIP):
        with gzip.open(path) as unpacked:
            if len(content := unpacked.read(limit + 1)) > limit:
                raise too_large
    _refuse_archive(content)
    return content


def _require_regular(path: Path) -> None:
    """A pipe would be read once for each cluster, and be empty for all but the first."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise ValueError("is not a regular file")


def _refuse_archive(content: bytes) -> None:
    for magic, kind in OTHER_ARCHIVES.items():
        if content.startswith(magic):
            raise ValueError(f"is a {kind} archive. Unpack it first")


def _encoding(content: bytes) -> str:
    """As `json.loads` reads bytes. The zeros that start a log which was truncated in place are not UTF-32."""
    return json.detect_encoding(content) if any(content[:4]) else "utf-8"
