"""Parsing YAML and JSON that a user names, within limits."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain
from typing import Any, TextIO

import yaml

from ...base.text import first_line
from .user_files import read_text

MAX_DEPTH = 100
TEXT = "tag:yaml.org,2002:str"
# Each starts with a fixed character, which makes the search many times faster.
HAZARDS = [re.compile(r"&(?<![\w&]&)[\w-]+[\s,\[{\]}]"), *(re.compile(rf"{c} +(?:[-?] +){{48}}") for c in ("-", r"\?"))]


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Dates stay as they were written, as in JSON."""


class _FastLoader(_Loader):
    """For what programs write, in bulk. PyYAML allows for aliases at every node, which takes most of its time."""

    resolve = staticmethod(lru_cache(8192)(yaml.resolver.Resolver().resolve))

    def construct_document(self, node: yaml.Node) -> Any:
        plain = self.construct_document
        if node.tag == TEXT and isinstance(node, yaml.ScalarNode):
            return node.value
        if isinstance(node, yaml.SequenceNode):
            return list(map(plain, node.value))
        if isinstance(node, yaml.MappingNode) and all(
            key.tag == TEXT and isinstance(key, yaml.ScalarNode) for key, _ in node.value
        ):
            return {key.value: plain(value) for key, value in node.value}
        return self.construct_object(node, deep=True)


class _StrictLoader(_Loader):
    """A key that comes twice would replace the first, as when the dash before a list's entry is forgotten."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        if repeat := _repeat_in(node):
            raise repeat
        return super().construct_mapping(node, deep)


def _repeat_in(node: yaml.MappingNode) -> yaml.YAMLError | None:
    seen = set()
    for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
        if key.value in seen:
            fault = f"an entry has the key {key.value} twice (is the dash before a new entry missing?)"
            return yaml.MarkedYAMLError(problem=fault, problem_mark=key.start_mark)
        seen.add(key.value)
    return None


def repeat_in_variable(name: str, variable: str, megabytes: int) -> str:
    """For a list of mappings in one of Ansible's YAML files: where an entry has a key twice, if one does."""
    try:
        pending, seen = [(yaml.compose(read_text(name, megabytes), yaml.SafeLoader), False)], set()
    except (ValueError, yaml.YAMLError, RecursionError):
        return ""  # Ansible has read it in some other way.
    while pending:
        node, is_inside = pending.pop()
        if (id(node), is_inside) in seen:
            continue
        seen.add((id(node), is_inside))
        if isinstance(node, yaml.SequenceNode):
            pending += [(entry, is_inside) for entry in node.value]
        elif isinstance(node, yaml.MappingNode):
            pending += [(value, key.value == variable) for key, value in node.value]
            if is_inside and (repeat := _repeat_in(node)):
                return problem(repeat)
    return ""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError  # Read as YAML, it gets a message with the line.
    return mapping


for _tag in ("timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def yaml_stream(stream: TextIO, megabytes: int) -> Iterator[Any]:
    """Its documents, each within the limit. A scalar stays text, so that 4.20 does not become 4.2."""
    lines: list[str] = []
    size, limit = 0, megabytes * 10**6
    for line in chain(iter(partial(stream.readline, limit), ""), ["---"]):
        if line.startswith("---"):
            _require_plain(text := "".join(lines))
            yield yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or None
            lines, size = [], 0
        lines.append(line)
        if (size := size + len(line)) >= limit:
            raise ValueError(f"has a document of more than {megabytes} MB")


def load_yaml(name: str, megabytes: int, is_typed: bool = False) -> Any:
    return parse_yaml(name, read_text(name, megabytes), is_typed)


def parse_yaml(name: str, text: str, is_typed: bool = False) -> Any:
    """Or JSON. What a person has typed may repeat no key. Raises ValueError, worded to follow the variable's value."""
    # YAML parsers refuse some of JSON's escapes.
    with suppress(ValueError, RecursionError):
        return json.loads(text, object_pairs_hook=_without_repeats if is_typed else None)
    try:
        _require_plain(text)
        return yaml.load(text, _StrictLoader if is_typed else _FastLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"names {name}, which is not valid YAML: {problem(error)}") from None
    except _NotPlainError as error:
        raise ValueError(f"names {name}, which {error}") from None


class _NotPlainError(ValueError):
    pass


def _require_plain(text: str) -> None:
    """Aliases can make a small file stand for billions of entries, and nesting can overflow the parser's stack."""
    # Going through it twice is slow, so only a text that may have an anchor or deep nesting is.
    if not any(sign.search(text) for sign in HAZARDS) and text.count("[") + text.count("{") - text.count("{}") <= 5000:
        return
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent) or depth > MAX_DEPTH:
            raise _NotPlainError(f"has YAML aliases, or is nested more than {MAX_DEPTH} deep")


def problem(error: Exception) -> str:
    mark = getattr(error, "problem_mark", None)
    return first_line(getattr(error, "problem", None) or str(error)) + (f", line {mark.line + 1}" if mark else "")
