"""Turning YAML into values: the loader, the guard against aliases and nesting, and the check for repeated keys."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import yaml

from .text import first_line

MAX_DEPTH = 100
MAX_ALIASED_VALUES = 100_000
TEXT, RESOLVER = "tag:yaml.org,2002:str", yaml.resolver.Resolver()
# Each starts with a fixed character, which makes the search many times faster.
HAZARDS = [re.compile(r"&(?<![\w&]&)[\w-]+[\s,\[{\]}]"), *(re.compile(rf"{c} +(?:[-?] +){{48}}") for c in ("-", r"\?"))]


class LimitError(ValueError):
    """Worded to follow the name of a file."""


class _NotPlainError(Exception):
    """The text has an anchor, an alias, a tag, a key that is no scalar, or deep nesting."""


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Dates stay as they were written, as in JSON."""

    def construct_document(self, node: yaml.Node) -> Any:
        """By recursion, so that a value which is too deep to be used fails here."""
        return self.construct_object(node, deep=True)


for _tag in ("timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def load(text: str, allows_aliases: bool = False) -> Any:
    """Like the other functions here, it raises LimitError, yaml.YAMLError or RecursionError."""
    with suppress(_NotPlainError, yaml.YAMLError):
        next_event = _Loader(text).get_event
        if isinstance((next_event(), next_event())[1], yaml.DocumentStartEvent):
            value = _plain(next_event(), next_event, MAX_DEPTH)
            if isinstance((next_event(), next_event())[1], yaml.StreamEndEvent):
                return value
    return value_of(compose(text, allows_aliases))


def _plain(event: Any, next_event: Callable[[], Any], depth: int) -> Any:
    """The value that starts with this event. PyYAML builds a graph of nodes first, which takes twice as long."""
    kind = type(event)
    if event.anchor or event.tag or not depth:
        raise _NotPlainError
    if kind is yaml.ScalarEvent:
        return _unquoted(event.value) if event.implicit[0] else event.value
    if kind is yaml.SequenceStartEvent:
        entries = []
        while type(entry := next_event()) is not yaml.SequenceEndEvent:
            entries.append(_plain(entry, next_event, depth - 1))
        return entries
    mapping = {}
    while type(key := next_event()) is yaml.ScalarEvent:
        name = _plain(key, next_event, depth)
        mapping[name] = _plain(next_event(), next_event, depth - 1)
    if type(key) is not yaml.MappingEndEvent:
        raise _NotPlainError
    return mapping


@lru_cache(8192)
def _unquoted(text: str) -> Any:
    """Raises yaml.YAMLError for the key of a merge."""
    tag = RESOLVER.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    return text if tag == TEXT else value_of(yaml.ScalarNode(tag, text))


def load_as_text(text: str) -> Any:
    """Every scalar stays text, so that 4.20 does not become 4.2."""
    return yaml.load(_within_limits(text, False), getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def compose(text: str, allows_aliases: bool = False) -> yaml.Node | None:
    """Its one document, with the lines and any repeated keys."""
    root: yaml.Node | None = yaml.compose(_within_limits(text, allows_aliases), _Loader)
    return root


def compose_all(text: str, allows_aliases: bool = False) -> list[yaml.Node]:
    return list(yaml.compose_all(_within_limits(text, allows_aliases), _Loader))


def value_of(node: yaml.Node | None) -> Any:
    return node and _Loader("").construct_document(node)


def _within_limits(text: str, allows_aliases: bool) -> str:
    """Aliases can make a small text stand for billions of values, and nesting can overflow the parser's stack."""
    # Going through it twice is slow, so only a text that may have an anchor or deep nesting is.
    if not any(sign.search(text) for sign in HAZARDS) and text.count("[") + text.count("{") - text.count("{}") <= 5000:
        return text
    count = aliased = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            if not allows_aliases:
                raise LimitError("has YAML aliases")
            size = sizes.get(event.anchor, 1)
            count, aliased = count + size, aliased + size
            if aliased > MAX_ALIASED_VALUES:
                raise LimitError(f"has YAML aliases that stand for more than {MAX_ALIASED_VALUES} values")
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
            sizes[event.anchor] = MAX_ALIASED_VALUES + 1  # An alias inside of what it names has no end.
            count += 1
            if len(opened) > MAX_DEPTH:
                raise LimitError(f"is nested too deeply, by more than {MAX_DEPTH} levels")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = count - before
        elif isinstance(event, yaml.ScalarEvent):
            count += 1
    return text


def mappings_in(root: yaml.Node | None) -> Iterator[yaml.MappingNode]:
    if isinstance(root, yaml.MappingNode):
        yield root
        for _, value in root.value:
            yield from mappings_in(value)
    elif isinstance(root, yaml.SequenceNode):
        for entry in root.value:
            yield from mappings_in(entry)


def repeated_key(mapping: yaml.MappingNode) -> yaml.ScalarNode | None:
    """It would replace the first in silence, as when the dash before a list's entry is forgotten."""
    seen = set()
    for key in (key for key, _ in mapping.value if isinstance(key, yaml.ScalarNode)):
        if key.value in seen:
            return key
        seen.add(key.value)
    return None


def typed_json(text: str) -> Any:
    """YAML parsers refuse some of JSON's escapes. A repeated key is a ValueError too, as YAML can give its line."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(mapping := dict(pairs)) < len(pairs):
            raise ValueError
        return mapping

    return json.loads(text, object_pairs_hook=without_repeats)


def problem(error: Exception) -> str:
    return first_line(getattr(error, "problem", None) or str(error)) + (f", {at}" if (at := place(error)) else "")


def place(error: Exception) -> str:
    """A bracket or a quote that is left open shows only later, even past the last line, so its own line counts too."""
    if not isinstance(error, yaml.MarkedYAMLError) or not (mark := error.problem_mark):
        return ""
    first = last = mark.line + 1
    if error.context_mark and re.search("flow|quoted scalar|simple key", error.context or ""):
        last = max(1, last - (mark.column == 0))
        first = min(last, error.context_mark.line + 1)
    return f"line {last}" if first == last else f"lines {first} to {last}"
