"""Reading a file that the user names, however their tools saved it."""

import codecs
import gzip
import json
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from ...base.text import first_line

MAX_DEPTH = 100
HAZARD = re.compile(r"(?<![\w&])&[\w-]+[\s,\[{\]}]|(?:[-?] +){50}")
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
        raise ValueError(f"names {name}, which {unreadable(error)}") from None
    except ValueError as error:
        raise ValueError(f"names {name}, which {error}") from None
    return decoded(content)


def unreadable(error: Exception) -> str:
    return f"cannot be read: {getattr(error, 'strerror', None) or error}"


def decoded(content: bytes) -> str:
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
    if declared := next((encoding for mark, encoding in MARKS.items() if content.startswith(mark)), None):
        return declared
    even, odd = (content[start:64:2].strip(b"\0") for start in (0, 1))
    return "utf-16-le" if even and not odd else "utf-16-be" if odd and not even else "utf-8-sig"


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Dates stay as they were written, as in JSON."""


for _tag in ("timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def load_yaml(name: str, megabytes: int) -> Any:
    return parse_yaml(name, read_text(name, megabytes))


def parse_yaml(name: str, text: str) -> Any:
    """Or JSON. Raises ValueError, worded to follow the variable's value."""
    # YAML parsers refuse some of JSON's escapes.
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    try:
        # Going through it twice is slow, so only a text that may have an anchor or deep nesting is.
        if HAZARD.search(text) or text.count("[") + text.count("{") - text.count("{}") > 5000:
            _require_plain(name, text)
        return yaml.load(text, _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"names {name}, which is not valid YAML: {problem(error)}") from None


def _require_plain(name: str, text: str) -> None:
    """Aliases can make a small file stand for billions of entries, and nesting can overflow the parser's stack."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent) or depth > MAX_DEPTH:
            raise ValueError(f"names {name}, which has YAML aliases, or is nested more than {MAX_DEPTH} deep")


def problem(error: Exception) -> str:
    mark = getattr(error, "problem_mark", None)
    return first_line(getattr(error, "problem", None) or str(error)) + (f", line {mark.line + 1}" if mark else "")
