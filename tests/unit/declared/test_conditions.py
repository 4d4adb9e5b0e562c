"""The expressions of a rule in YAML, and their sandbox."""

import re

import pytest

from lab.playbooks import ROOT
from plugins.plugin_utils.declared import expressions, vocabulary
from plugins.plugin_utils.declared.compared_version import ComparedVersion, ExpressionError
from plugins.plugin_utils.declared.times import ReadTime

PAGE = (ROOT / "docs" / "own-rules.md").read_text()
ITEM = {
    "metadata": {"name": "a", "labels": {"acme.io/tier": "gold"}},
    "spec": {"replicas": 2, "paused": True, "containers": [{"image": "a:1"}, {"image": "b:latest"}]},
    "data": {"config.yaml": "mode: legacy", "items": "3", "template": "{{ 6 * 7 }}", "text": "a" * 60 + "!"},
}


def variables(item=ITEM, target="4.18.3"):
    return {"item": item, "version": ComparedVersion("4.16.9"), "target": ComparedVersion(target)}


def test_each_condition_in_the_docs_tells_a_fault_from_a_near_miss():
    conditions = [text.replace("\\|", "|") for text in re.findall(r"(?m)^\| About .*? \| `(.*)` \|$", PAGE)]
    healthy = {"metadata": {}, "spec": {"containers": [{"image": "a:1"}]}, "data": {"config.yaml": "mode: new"}}
    assert len(conditions) == 6
    for condition in conditions:
        assert expressions.holds(condition, variables())
        assert not expressions.holds(condition, variables(healthy, "4.19.0" if "(" in condition else "4.17.0"))


def test_the_docs_list_the_filters_and_tests():
    listed = [re.findall(r"`(\w+)`", re.search(rf"(?m)^\| {row} \|.*", PAGE)[0]) for row in ("Filters", "Tests")]
    assert listed == [sorted(vocabulary.FILTERS), sorted(vocabulary.TESTS)]


@pytest.mark.parametrize(
    "condition",
    [
        "item.data.items == '3' and item.data.items() | length == 4",
        "item.status.deep.down is undefined",
        "item.metadata.get('namespace', '') == '' and item.metadata.name.startswith('a')",
        "item.data.items | int * 2 ** 3 == 24",
        "version == '4.16' and version > '4.9' and version is version('4.16', '>') and version.minor == 16",
        "item.metadata.name | ansible.builtin.regex_replace('a', 'b') == 'b'",
        "item.data.template == '{' ~ '{ 6 * 7 }' ~ '}' and item.data.template | string != '42'",
    ],
)
def test_what_holds(condition):
    assert expressions.holds(condition, variables())


def test_text_from_the_cluster_is_shown_and_not_run():
    assert expressions.rendered("It says {{ item.data.template }}", variables()) == "It says {{ 6 * 7 }}"


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("item.spec.absent", "uses the field absent"),
        ("not item.spec.absent", "uses the field absent"),
        ("item.spec.absent != 1", "uses the field absent"),
        ("'a' in item.spec.absent", "uses the field absent"),
        ("item.spec.absent | bool", "uses the field absent"),
        ("item.spec.absent | int > 0", "uses the field absent"),
        ("item.spec.absent is search('a')", "uses the field absent"),
        ("item.spec.absent is version('1', '<')", "uses the field absent"),
        ("item.spec.containers | selectattr('absent', 'eq', 1) | length > 0", "uses the field absent"),
        ("item.spec.replicas", "gives a value of type int"),
        ("item.data.template", "gives a value of type str"),
        ("item.data.items > 1", "not supported between"),
        ("item.data.template | from_json == 1", "failed with JSONDecodeError"),
        ("item[item.data.template] == 1", "uses a field"),
        ("item.__class__ == 1", "uses the field __class__"),
        ("item.metadata.name.__class__() == ''", "sandbox does not allow"),
        ("item.clear() is none", "sandbox does not allow"),
        ("'{0.__class__}'.format(item) == ''", "sandbox does not allow"),
        ("item.data.items * 10000000000 == ''", "multiplies a text"),
        ("9 ** (9 ** 9) > 0", "too large"),
        ("target > '4.18.5'", "depends on which patch"),
    ],
)
def test_what_fails_says_why_and_quotes_nothing_of_the_object(condition, message):
    with pytest.raises(ExpressionError, match=message) as error:
        expressions.holds(condition, variables(target="4.18"))
    assert "6 * 7" not in str(error.value)


def test_an_expression_that_runs_away_is_ended_and_soon_not_tried_again(monkeypatch):
    monkeypatch.setattr(expressions, "SECONDS", 0.05)
    for message in ["took more than"] * expressions.MAX_OVERRUNS + ["was not tried"]:
        with pytest.raises(ExpressionError, match=message):
            expressions.holds("item.data.text is match('(a+)+$')", variables())
    assert expressions.holds("item.spec.paused", variables())


def test_one_namespaces_slow_objects_do_not_keep_the_others_from_being_tried(monkeypatch):
    monkeypatch.setattr(expressions, "SECONDS", 0.05)

    def holds(namespace, text):
        return expressions.holds(
            "item.text is match('(b+)+$')", {"item": {"metadata": {"namespace": namespace}, "text": text}}
        )

    for message in ["took more than"] * expressions.MAX_OVERRUNS + ["was not tried"]:
        with pytest.raises(expressions.ExpressionError, match=message):
            holds("odd", "b" * 40 + "!")
    assert holds("shop", "b")


def at_noon(stamp):
    return variables({"at": stamp}) | {"now": ReadTime("2026-03-02T12:00:00Z")}


@pytest.mark.parametrize(
    ("stamp", "condition", "expected"),
    [
        ("2026-03-01T11:59:59Z", "item.at is older_than('1d')", True),
        ("2026-03-01T12:00:00Z", "item.at is older_than('1d')", False),
        ("2026-03-01T13:00:00+02:00", "item.at is older_than('24 hours')", True),
        ("2026-03-01T11:00:00.123456789-0200", "item.at is older_than('1 day')", False),
        ("2026-03-02 10:29:00z", "item.at is older_than('1h30m')", True),
        ("2026-03-02T10:31:00Z", "item.at is older_than('1.5h')", False),
        ("0001-01-01T00:00:00Z", "item.at is older_than('2w')", True),
        ("2027-01-01T00:00:00Z", "item.at is not older_than('1s')", True),
        ("2026-03-01T00:00:00Z", "[item] | selectattr('at', 'older_than', '1d') | length == 1", True),
        ("2026-03-02T13:00:00+02:00", "item.at < now", True),
        ("2026-03-02T11:00:00-02:00", "now > item.at", False),
    ],
)
def test_an_age_is_measured_from_the_time_of_the_read(stamp, condition, expected):
    assert expressions.holds(condition, at_noon(stamp)) is expected


@pytest.mark.parametrize("condition", ["item.at is older_than('1d')", "item.at < now"])
@pytest.mark.parametrize(
    "stamp", [None, "", "secret", 1772452800, "2026-03-01", "2026-03-01T00:00:00", "2026-02-30T00:00:00Z", {}]
)
def test_an_odd_timestamp_is_an_error_and_never_an_answer(stamp, condition):
    with pytest.raises(ExpressionError, match="needs a timestamp with a time zone") as error:
        expressions.holds(condition, at_noon(stamp))
    assert "secret" not in str(error.value)
    with pytest.raises(ExpressionError, match="uses the field absent"):
        expressions.holds(condition.replace("at ", "absent "), at_noon(stamp))


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        *((f"item.at is older_than{given}", "one duration in quotes") for given in ("", "(24)", "('24')", "('1M')")),
        *((f"item.at is older_than('{given}')", "one duration in quotes") for given in ("", "-1d", "1y", "1d ago")),
        *((text, "is older_than") for text in ("now() > item.at", "now - item.at > 5", "item.at | to_datetime > 1")),
        ("item.at | older_than('1d')", "is older_than"),
    ],
)
def test_a_slip_about_time_is_refused_with_the_file(condition, message):
    with pytest.raises(ValueError, match=message):
        expressions.compiled(condition, False)
