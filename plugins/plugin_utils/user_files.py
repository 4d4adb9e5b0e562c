"""Reading a file that the user names, however their tools saved it."""

import codecs
import gzip
import os
import zlib
from pathlib import Path

GZIP = b"\x1f\x8b"
OTHER_ARCHIVES = {b"PK\x03\x04": "zip", b"\xfd7zXZ": "xz", b"BZh9": "bzip2", b"\x28\xb5\x2f\xfd": "zstd"}
# UTF-32's mark starts with UTF-16's.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_text(name: str, megabytes: int) -> str:
    """Raises ValueError, worded to follow the variable's value."""
    try:
        content = _content(Path(os.path.expanduser(name)), megabytes)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"names {name}, which cannot be read: {getattr(error, 'strerror', None) or error}") from None
    except ValueError as error:
        raise ValueError(f"names {name}, which {error}") from None
    return content.decode(_encoding(content), errors="replace")


def _content(path: Path, megabytes: int) -> bytes:
    limit = megabytes * 1_000_000
    too_large = ValueError(f"is larger than {megabytes} MB")
    if path.stat().st_size > limit:
        raise too_large
    # A pipe would be read once for each cluster, and be empty for all but the first.
    if not path.is_file():
        raise ValueError("is not a regular file")
    content = path.read_bytes()
    if content.startswith(GZIP):
        with gzip.open(path) as unpacked:
            if len(content := unpacked.read(limit + 1)) > limit:
                raise too_large
    for magic, kind in OTHER_ARCHIVES.items():
        if content.startswith(magic):
            raise ValueError(f"is a {kind} archive. Unpack it first")
    return content


def _encoding(content: bytes) -> str:
    if marked := next((encoding for mark, encoding in MARKS.items() if content.startswith(mark)), None):
        return marked
    even, odd = (content[start:64:2].strip(b"\0") for start in (0, 1))
    return "utf-16-le" if even and not odd else "utf-16-be" if odd and not even else "utf-8-sig"
