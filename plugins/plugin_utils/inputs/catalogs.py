"""File-based operator catalogs, read one object at a time: a real one is hundreds of megabytes."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import yaml

from ..access.files import user_files, yaml_files
from ..analysis.olm.catalogs import CATALOGS, Bundle, ChannelEntry, Package
from ..analysis.olm.limits import limits_in
from ..base.errors import MALFORMED
from ..base.objects import Json, dig

MAX_MEGABYTES, MAX_OBJECT_MEGABYTES = 4000, 32
SUFFIXES = (".json", ".yaml", ".yml")
PIECE = 2**20
BLANK = re.compile(r"\s*")


def located(name: str) -> str:
    """Raises ValueError, worded to follow the variable's value."""
    path = Path(os.path.expanduser(name)).absolute()
    if next(_objects(path), None) is None:
        raise ValueError(f"names {name}, which has no catalog in it. Give what opm render prints")
    return str(path)


def load(files: dict[str, list[str]], packages: list[str]) -> list[Package]:
    """Raises ValueError, naming the variable."""
    try:
        return [found for minor, paths in files.items() for path in paths for found in _packages(minor, path, packages)]
    except ValueError as error:
        raise ValueError(f"{CATALOGS} {error}") from None


def _packages(minor: str, path: str, wanted: list[str]) -> list[Package]:
    found: dict[str, Package] = {}
    for item in _objects(Path(path)):
        if (name := item.get("name" if item["schema"] == "olm.package" else "package")) in wanted:
            try:
                found[name] = _with(found.get(name) or Package(name, minor, "", {}, {}), item)
            except MALFORMED:
                raise ValueError(f"names {path}, where an {item['schema']} of {name} is malformed") from None
    return list(found.values())


def _with(package: Package, item: Json) -> Package:
    match item["schema"]:
        case "olm.package":
            return package._replace(default_channel=str(item.get("defaultChannel") or ""))
        case "olm.channel":
            package.channels[str(item["name"])] = list(map(_entry, item["entries"]))
        case "olm.bundle":
            values = {entry["type"]: entry.get("value") for entry in item["properties"]}
            oldest = str(dig(values, "olm.csv.metadata", "minKubeVersion", default=""))
            version = str(values["olm.package"]["version"])
            package.bundles[str(item["name"])] = Bundle(version, limits_in(item["properties"]), oldest)
    return package


def _entry(fields: Json) -> ChannelEntry:
    skips = tuple(map(str, fields.get("skips") or ()))
    return ChannelEntry(
        str(fields["name"]), str(fields.get("replaces") or ""), skips, str(fields.get("skipRange") or "")
    )


def _objects(path: Path) -> Iterator[Json]:
    file = path
    try:
        files = sorted(f for f in path.rglob("*") if f.suffix in SUFFIXES and f.is_file()) if path.is_dir() else [path]
        if sum(file.stat().st_size for file in files) > MAX_MEGABYTES * 10**6:
            raise ValueError(f"is larger than {MAX_MEGABYTES} MB")
        for file in files:
            with user_files.opened(file) as stream:
                is_json = stream.read(4096).lstrip().startswith("{")
                stream.seek(0)
                for item in _json_stream(stream) if is_json else yaml_files.yaml_stream(stream, MAX_OBJECT_MEGABYTES):
                    if isinstance(item, dict) and "schema" in item:
                        yield item
                    elif item is not None and file is path:
                        raise ValueError("is no file-based catalog: an object in it has no `schema`")
    except user_files.UNREADABLE as error:
        raise ValueError(f"names {file}, which {user_files.unreadable(error)}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"names {file}, which is damaged or cut short: {yaml_files.problem(error)}") from None
    except ValueError as error:
        raise ValueError(f"names {file}, which {error}") from None


def _json_stream(stream: TextIO) -> Iterator[Any]:
    # As a number, a limit of 4.20 would be 4.2.
    decoder, text, position = json.JSONDecoder(parse_float=str), "", 0
    while True:
        try:
            position = BLANK.match(text, position).end()  # type: ignore[union-attr]
            item, position = decoder.raw_decode(text, position)
            yield item
        except json.JSONDecodeError as error:
            rest = text[position:]
            if len(rest) > MAX_OBJECT_MEGABYTES * 10**6:
                raise ValueError(f"is damaged, or has an object of more than {MAX_OBJECT_MEGABYTES} MB") from None
            if not (more := stream.read(max(PIECE, len(rest)))):
                if rest:
                    raise ValueError(f"is damaged or cut short: {error.msg}") from None
                return
            text, position = rest + more, 0
