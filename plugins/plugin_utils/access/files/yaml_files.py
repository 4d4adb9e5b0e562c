"""Reading the YAML and JSON files that a user names."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from typing import Any, TextIO

import yaml

from ...base import yaml_parser
from .user_files import read_text


def load_yaml(name: str, megabytes: int, is_typed: bool = False) -> Any:
    return parse_yaml(name, read_text(name, megabytes), is_typed)


def parse_yaml(name: str, text: str, is_typed: bool = False) -> Any:
    """Or JSON. What a person has typed may repeat no key. Raises ValueError, worded to follow the variable's value."""
    # YAML parsers refuse some of JSON's escapes.
    with suppress(ValueError, RecursionError):
        return yaml_parser.typed_json(text) if is_typed else json.loads(text)
    with parsing(name):
        if not is_typed:
            return yaml_parser.load(text)
        root = yaml_parser.compose(text)
        if repeat := _first_repeat(yaml_parser.mappings_in(root)):
            raise yaml.YAMLError(repeat)
        return yaml_parser.value_of(root)


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """Turns what the parser raises into a ValueError, worded to follow the variable's value."""
    try:
        yield
    except RecursionError:
        raise ValueError(f"names {name}, which is nested too deeply") from None
    except yaml.YAMLError as error:
        raise ValueError(f"names {name}, which is not valid YAML: {yaml_parser.problem(error)}") from None
    except yaml_parser.LimitError as error:
        raise ValueError(f"names {name}, which {error}") from None


def repeat_in_variable(name: str, variable: str, megabytes: int) -> str:
    """For a list of mappings in one of Ansible's YAML files: where an entry has a key twice, if one does."""
    try:
        mappings = yaml_parser.mappings_in(yaml_parser.compose(read_text(name, megabytes), allows_aliases=True))
        values = (value for mapping in mappings for key, value in mapping.value if key.value == variable)
        return _first_repeat(chain.from_iterable(map(yaml_parser.mappings_in, values)))
    except (ValueError, yaml.YAMLError, RecursionError):
        return ""  # Ansible has read it in some other way.


def _first_repeat(mappings: Iterable[yaml.MappingNode]) -> str:
    if key := next(filter(None, map(yaml_parser.repeated_key, mappings)), None):
        line = key.start_mark.line + 1
        return f"an entry has the key {key.value} twice (is the dash before a new entry missing?), line {line}"
    return ""


def yaml_stream(stream: TextIO, megabytes: int) -> Iterator[Any]:
    """Its documents, each within the limit. A scalar stays text."""
    lines: list[str] = []
    size, limit = 0, megabytes * 10**6
    for line in chain(iter(partial(stream.readline, limit), ""), ["---"]):
        if line.startswith("---"):
            yield yaml_parser.load_as_text("".join(lines)) or None
            lines, size = [], 0
        lines.append(line)
        if (size := size + len(line)) >= limit:
            raise ValueError(f"has a document of more than {megabytes} MB")
