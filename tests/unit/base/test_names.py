import json
import re

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.base.names import Patterns, escaped, escaped_pattern, without_templates
from plugins.plugin_utils.model.variables import words

NAMES = st.text(st.sampled_from("ab*?[]!,%2A{}#:'\" \n\\") | st.characters(), min_size=1, max_size=8)
SEEDED = settings(derandomize=True, max_examples=300, deadline=None)


@SEEDED
@given(NAMES, NAMES)
def test_an_escaped_name_matches_that_name_alone(name, other):
    entry = escaped(f"rule:{name}")
    assert re.fullmatch(r"[\w./:@%~-]+", entry, re.A)
    assert words(entry) == yaml.safe_load(f"- {entry}") == [entry] == [escaped_pattern(entry)]
    assert Patterns([entry]).names(f"rule:{name}")
    assert Patterns([entry]).covers(f"rule:{other}") == (other == name)


@SEEDED
@given(NAMES, NAMES)
def test_an_escaped_name_can_start_a_glob(name, other):
    assert Patterns([f"{escaped(name)}*"]).covers(other) == other.startswith(name)
    assert Patterns([f"{escaped(name)}*"]).covers(name + other)


def test_globs_and_plain_names_mean_what_they_did():
    given = ["rule:shop/db-[0-9]", "rule:ci-*/?", "rule:shop/a b", "rule:%ff"]
    for patterns in (Patterns(given), Patterns(map(escaped_pattern, given))):
        names = ("shop/db-1", "ci-7/x", "shop/a b", "%ff", "shop/db-x", "ci-7/xy")
        assert [patterns.covers(f"rule:{name}") for name in names] == [True] * 4 + [False] * 2


@SEEDED
@given(st.text('{}%#\\a"', max_size=8))
def test_json_without_templates_has_the_same_value(text):
    safe = without_templates(json.dumps({"a": {"b": text}}))
    assert not re.search(r"\{[{%#]", safe)
    assert json.loads(safe) == yaml.safe_load(safe) == {"a": {"b": text}}
