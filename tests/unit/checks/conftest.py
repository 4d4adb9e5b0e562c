"""Fixtures that the tests of several subjects share."""

import pytest

from lab.cases.objects import ADVICE, BLOCKS, LATER, PATH


@pytest.fixture
def outcome(ask):
    """What the rule's one finding means for the update, or else the rule's state."""

    def of(rule, versions, **objects):
        answer = ask(rule, versions, **objects)
        if answer["state"] != "found":
            return answer["state"]
        (found,) = answer["findings"]
        return BLOCKS if found["blocking"] else LATER if found["later"] else found["effect"]

    return of


@pytest.fixture
def drain_outcome(ask):
    """The effect of the rule's one finding with everything approved. Advice and doubts must bring no change."""

    def of(objects, rule="pdb_blocks_drain"):
        findings = ask(rule, PATH, {"remediation_approve": ["*"]}, **objects)["findings"]
        if not findings:
            return "clear"
        (found,) = findings
        if found["status"] == "unknown" or found["effect"] == ADVICE:
            assert (found["changes"], found["proposed"]) == ([], [])
        return "unknown" if found["status"] == "unknown" else found["effect"]

    return of
