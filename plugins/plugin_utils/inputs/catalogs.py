"""File-based operator catalogs, read one object at a time: a real one is hundreds of megabytes."""

import difflib
import json
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, TextIO

import yaml

from ..access.files import user_files, yaml_files
from ..base import yaml_parser
from ..base.errors import MALFORMED
from ..base.objects import Json, dig
from ..checks.operators.catalogs import CATALOGS, Bundle, ChannelEntry, Package
from ..checks.operators.limits import limits_in

MAX_MEGABYTES, MAX_OBJECT_MEGABYTES = 4000, 32
SUFFIXES = (".json", ".yaml", ".yml")
NAMED_BY = {"olm.package": "name", "olm.channel": "package", "olm.bundle": "package"}
"""The schemas that are read, each with the field that has the package's name."""
PIECE = 2**20
BLANK = re.compile(r"\s*")


def located(name: str) -> str:
    """Raises ValueError, worded to follow the variable's value."""
    path = Path(os.path.expanduser(name)).absolute()
    if next(_objects(path, unpacked=True), None) is None:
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
        if (name := item.get(NAMED_BY.get(item["schema"], "package"))) in wanted:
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


def _is_catalog_object(item: Any) -> bool:
    """A catalog may have schemas of its own. One that is only misspelt would lose its channel or bundle."""
    if not isinstance(item, dict):
        return False
    if "schema" not in item:
        for key in (key for key in item if str(key).lower() == "schema"):
            raise ValueError(f"has an object with the key `{key}`. Write it as `schema`")
        return False
    if (schema := str(item["schema"])) in NAMED_BY:
        if not item.get(NAMED_BY[schema]):
            raise ValueError(f"has an {schema} that lacks `{NAMED_BY[schema]}`")
    elif meant := _schema_like(schema[:100]):
        raise ValueError(f"has an object with the schema {schema[:100]!r}. Did you mean {meant[0]}?")
    return isinstance(item["schema"], str)


@lru_cache
def _schema_like(schema: str) -> list[str]:
    return difflib.get_close_matches(schema.strip().lower(), NAMED_BY, n=1, cutoff=0.9)


def _objects(path: Path, unpacked: bool = False) -> Iterator[Json]:
    """With `unpacked`, the size limit holds for what compressed files unpack to, which takes a pass over them."""
    file, room = path, MAX_MEGABYTES * 10**6
    try:
        files = sorted(f for f in path.rglob("*") if f.suffix in SUFFIXES and f.is_file()) if path.is_dir() else [path]
        if sum(file.stat().st_size for file in files) > room:
            raise ValueError(f"is larger than {MAX_MEGABYTES} MB")
        for file in files if unpacked else ():
            if (room := room - user_files.unpacked_size(file, room)) < 0:
                raise ValueError(f"makes the catalog unpack to more than {MAX_MEGABYTES} MB")
        for file in files:
            with user_files.opened(file) as stream:
                is_json = stream.read(4096).lstrip().startswith("{")
                stream.seek(0)
                for item in _json_stream(stream) if is_json else yaml_files.yaml_stream(stream, MAX_OBJECT_MEGABYTES):
                    if _is_catalog_object(item):
                        yield item
                    elif item is not None and file is path:
                        raise ValueError("is no file-based catalog: an object in it has no `schema`")
    except user_files.UNREADABLE as error:
        raise ValueError(f"names {file}, which {user_files.unreadable(error)}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"names {file}, which is damaged or cut short: {yaml_parser.problem(error)}") from None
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
