"""The filters and tests that Ansible adds to Jinja's, as far as they only compute.

Ansible's own need its templating engine, which can reach files and run lookups, and they differ between its releases.
"""

import base64
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from ..base import yaml_parser
from ..model.variables import is_true
from .compared_version import version_test


def _pattern(pattern: str, ignorecase: bool = False, multiline: bool = False) -> re.Pattern[str]:
    return re.compile(pattern, re.I * ignorecase | re.M * multiline)


def _matches(how: str, value: Any, pattern: str, **flags: bool) -> bool:
    return bool(getattr(_pattern(pattern, **flags), how)(str(value)))


def _regex_search(value: Any, pattern: str, *groups: str, **flags: bool) -> str | list[str] | None:
    match = _pattern(pattern, **flags).search(str(value))
    return match and ([match.expand(group) for group in groups] or match[0])


def _regex_replace(value: Any, pattern: str, replacement: str = "", **flags: bool) -> str:
    return _pattern(pattern, **flags).sub(replacement, str(value))


def _flattened(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        yield from _flattened(value) if isinstance(value, list) else [value] * (value is not None)


def _distinct(values: Iterable[Any]) -> list[Any]:
    values = list(values)
    return [value for index, value in enumerate(values) if value not in values[:index]]


FILTERS: dict[str, Callable[..., Any]] = {
    "b64decode": lambda text: base64.b64decode(text).decode(errors="replace"),
    "b64encode": lambda text: base64.b64encode(text.encode()).decode(),
    "bool": is_true,
    "dict2items": lambda mapping: [{"key": key, "value": value} for key, value in mapping.items()],
    "difference": lambda values, others: _distinct(value for value in values if value not in others),
    "flatten": lambda values: list(_flattened(values)),
    "from_json": json.loads,
    "from_yaml": lambda text: yaml_parser.load(text, allows_aliases=True),
    "intersect": lambda values, others: _distinct(value for value in values if value in others),
    "items2dict": lambda pairs, key_name="key", value_name="value": {p[key_name]: p[value_name] for p in pairs},
    "regex_escape": re.escape,
    "regex_findall": lambda value, pattern, **flags: _pattern(pattern, **flags).findall(str(value)),
    "regex_replace": _regex_replace,
    "regex_search": _regex_search,
    "split": str.split,
    "ternary": lambda value, if_true, if_false: if_true if value else if_false,
    "to_json": json.dumps,
    "union": lambda values, others: _distinct([*values, *others]),
}
TESTS: dict[str, Callable[..., bool]] = {
    "all": all,
    "any": any,
    "contains": lambda values, value: value in values,
    "falsy": lambda value: not value,
    "match": partial(_matches, "match"),
    "regex": partial(_matches, "search"),
    "search": partial(_matches, "search"),
    "subset": lambda values, others: set(values) <= set(others),
    "superset": lambda values, others: set(values) >= set(others),
    "truthy": bool,
    "version": version_test,
}
