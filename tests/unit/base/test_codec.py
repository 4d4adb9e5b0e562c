import json
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.base.codec import decode, encode
from plugins.plugin_utils.base.errors import MALFORMED


@dataclass(frozen=True)
class Started:
    name: str = ""


@dataclass(frozen=True)
class Stopped:
    name: str = ""


class Pair(NamedTuple):
    first: Started
    count: int


@dataclass(frozen=True)
class Whole:
    pair: Pair
    events: list[Started | Stopped]
    release: tuple[int, Stopped]
    names: tuple[str, ...] = ()
    by_name: dict[str, list[Started]] = field(default_factory=dict)
    last: Stopped | None = None
    either: Started | Stopped | None = None
    amount: int | str | None = 0
    state: Literal["open", "unknown"] = "open"


@dataclass(frozen=True)
class Tree:
    raw: Any = None
    below: "Tree | None" = None


@settings(derandomize=True, deadline=None)
@given(st.builds(Whole, **dict.fromkeys(Whole.__annotations__, ...)), st.booleans())
def test_a_value_survives_json(value, omit_defaults):
    assert decode(Whole, json.loads(json.dumps(encode(value, omit_defaults=omit_defaults)))) == value


def test_every_field_is_written_unless_defaults_are_omitted():
    tree = Tree({"a": [None]}, Tree())
    assert encode([tree]) == [{"raw": {"a": [None]}, "below": {"raw": None, "below": None}}]
    assert encode(tree, omit_defaults=True) == {"raw": {"a": [None]}, "below": {}}
    assert decode(Tree, encode(tree)) == tree


def test_a_union_is_told_apart_by_its_tag():
    data = encode(Stopped("a"), Started | Stopped)
    assert data == {"class": "Stopped", "name": "a"}
    assert decode(Started | Stopped, data) == Stopped("a")


@pytest.mark.parametrize(
    ("hint", "data"),
    [(Whole, {}), (Started, {"nmae": ""}), (Started, []), (Pair, [{}]), (Started | Stopped, {"class": "Tree"})],
)
def test_data_of_another_shape_is_refused(hint, data):
    with pytest.raises(MALFORMED):
        decode(hint, data)
