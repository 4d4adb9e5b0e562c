"""Red Hat warns many clusters of a risk that few are exposed to. Some rules can tell for this one."""

from collections.abc import Collection
from dataclasses import replace

from ..model.decisions import Decision, WeighedFinding

SAID = {
    "clear": "The rule {rule} found nothing in this cluster that is exposed to {risk}.",
    "found": "The rule {rule} shows what is exposed to {risk}.",
}


def with_their_tests(decisions: Collection[Decision]) -> list[WeighedFinding]:
    """All findings. A warning becomes a symptom once each of its risks has been found. No test lifts a warning."""
    tests = {risk: test for test in decisions for risk in test.tested_risks if test.state in SAID}

    def sharpened(warning: WeighedFinding) -> WeighedFinding:
        own = {risk: tests[risk] for risk in warning.risks if risk in tests}
        if len(own) == len(warning.risks) and all(test.state == "found" for test in own.values()):
            warning = replace(warning, symptom_of=(*warning.symptom_of, *(test.rule for test in own.values())))
        lines = (SAID[test.state].format(rule=test.rule, risk=risk) for risk, test in own.items())
        return warning.with_evidence(*lines)

    return [sharpened(found) if found.risks else found for decision in decisions for found in decision.findings]
