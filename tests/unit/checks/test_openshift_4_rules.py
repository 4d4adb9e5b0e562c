"""What holds for every OpenShift 4 rule."""

from contextlib import suppress

import pytest

from lab.cases import CASES
from lab.cases.objects import ADVICE, PATH
from plugins.plugin_utils.base.errors import ApiError, UnreadError
from plugins.plugin_utils.base.objects import name_of
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.drain.rehearsal import verdicts
from plugins.plugin_utils.cluster.rule_bases import Explained


def path_of(rule):
    return next(iter(CASES[rule][3:]), PATH)


@pytest.mark.parametrize("rule", [rule.id for rule in RULES.values() if isinstance(rule, Explained)])
def test_it_fires_and_lets_a_near_miss_pass(ask, one, rule):
    effect, fault, near_miss = CASES[rule][:3]
    finding = one(rule, fault, path_of(rule))
    assert (finding["status"], finding["hop"] or finding["effect"], finding["changes"]) == ("open", effect, [])
    assert finding["blocking"] == (effect != ADVICE)
    assert bool(finding["proposed"]) == bool(RULES[rule].role)
    assert finding["proposed"] or (finding["evidence"] and finding["remedy"])
    subject = finding["approved_as"] or finding["object"]
    assert one(rule, fault, path_of(rule), approve=[f"{rule}:{subject}"])["changes"] == finding["proposed"]
    assert ask(rule, path_of(rule), **near_miss)["state"] == "clear"


@pytest.mark.parametrize("rule", CASES)
def test_what_cannot_be_read_is_unknown(ask, rule):
    assert ask(rule, path_of(rule), **dict.fromkeys(CASES[rule][1], ApiError(403, "no")))["state"] == "unknown"


def damaged(value):
    """The value with one part, at any depth, replaced by something of another shape."""
    for key, part in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        for other in (None, 5, "x", [5], {"a": 5}, *damaged(part)):
            yield {**value, key: other} if isinstance(value, dict) else [*value[:key], other, *value[key + 1 :]]


@pytest.mark.parametrize("rule", CASES)
def test_a_damaged_object_is_caught_where_it_is_read_and_never_in_the_rule(filled, rule, monkeypatch):
    # Each play of a rehearsal meets the same objects.
    monkeypatch.setattr(verdicts, "MOST_PLAYS", 16)
    fault = CASES[rule][1]
    for plural, (first, *others) in fault.items():
        for broken in (found for found in damaged(first) if name_of(found) == name_of(first)):
            snapshot = filled(rule, path_of(rule), **fault | {plural: [broken, *others]})
            assert snapshot.defects == {}
            with suppress(UnreadError):
                list(RULES[rule].decide(snapshot))


@pytest.mark.parametrize("rule", [rule for rule, case in CASES.items() if " to " in case[0]])
def test_no_minor_gate_blocks_a_patch_update(ask, rule):
    assert not any(finding["blocking"] for finding in ask(rule, ["4.16.9", "4.16.30"], **CASES[rule][1])["findings"])
