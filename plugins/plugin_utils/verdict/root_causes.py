"""One fault shows in several places. It is reported once, by the rule that has its cause."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from ..base.excerpts import ERROR
from ..model.decisions import Decision, WeighedFinding


def by_root_cause(findings: list[WeighedFinding]) -> list[WeighedFinding]:
    """A symptom becomes evidence of its cause. It stays where no cause was found, or only a lesser one."""

    open_by_entry: dict[str, list[WeighedFinding]] = {}
    for finding in (finding for finding in findings if finding.status == "open"):
        for entry in (finding.rule, f"{finding.rule}:{finding.object}"):
            open_by_entry.setdefault(entry, []).append(finding)

    def first_fit(symptom: WeighedFinding, causes: Iterable[WeighedFinding]) -> WeighedFinding | None:
        return next((c for c in causes if c is not symptom and (c.blocking or not symptom.blocking)), None)

    of_all = [finding for finding in findings if finding.explains_all and finding.status == "open"]

    def named_cause(symptom: WeighedFinding) -> WeighedFinding | None:
        named = (other for entry in symptom.symptom_of for other in open_by_entry.get(entry, ()))
        return first_fit(symptom, of_all if of_all and symptom.blocking and symptom.status == "open" else named)

    # Of those that end at one object, the one with the fullest chain tells it.
    teller: dict[str, list[WeighedFinding]] = {}
    for finding in sorted(findings, key=lambda finding: (not finding.blocking, -len(finding.evidence))):
        if finding.root and finding.status == "open" and not named_cause(finding):
            teller.setdefault(finding.root, [finding])

    def cause_of(symptom: WeighedFinding) -> WeighedFinding | None:
        # A change that would be made is never out of sight.
        if symptom.status == "waived" or symptom.changes:
            return None
        return named_cause(symptom) or first_fit(symptom, teller.get(symptom.root, ()))

    symptoms: dict[int, list[tuple[int, WeighedFinding]]] = {}
    roots = []
    for finding in findings:
        root, seen = finding, {id(finding)}
        while (cause := cause_of(root)) and id(cause) not in seen:
            root = cause
            seen.add(id(cause))
        if root is finding or cause:
            roots.append(finding)
        else:
            symptoms.setdefault(id(root), []).append((len(seen), finding))
    return [_with_symptoms(root, symptoms.get(id(root), [])) for root in roots]


def _with_symptoms(root: WeighedFinding, symptoms: list[tuple[int, WeighedFinding]]) -> WeighedFinding:
    """The chain reads from the farthest symptom down to the cause, with each line where it first belongs."""
    if not symptoms:
        return root
    lines, own = [], set(root.evidence)
    for _, symptom in sorted(symptoms, key=lambda entry: -entry[0]):
        shown = symptom.summary.partition(". ")[0].removesuffix(".")
        lines.append(f"This fault also shows on {symptom.object}: {shown} (rule {symptom.rule}).")
        lines += [line for line in symptom.evidence if line not in own]
    is_refused = any(symptom.blocking and symptom.effect == "blocks_update" for _, symptom in symptoms)
    effect = "blocks_update" if is_refused and root.effect == "stalls_update" else root.effect
    # The symptoms are the platform's, or another team's.
    root = replace(root, platform_evidence=[*lines, *root.platform_evidence])
    nearest = min(symptoms, key=lambda entry: entry[0])[1]
    root = replace(root, explains_stalls=bool(root.decisive or nearest.decisive))
    if ERROR.search(nearest.decisive) and not (root.decisive or root.changes or root.proposed or root.explains_all):
        # A rule that foresees a fault does not quote the error in which the fault has come true.
        root = replace(root, decisive=nearest.decisive)
    return replace(root, evidence=[*dict.fromkeys(lines), *root.evidence], effect=effect)


SAID = {
    "clear": "The rule {rule} found nothing in this cluster that is exposed to {risk}.",
    "found": "The rule {rule} shows what is exposed to {risk}.",
}


def with_their_tests(decisions: Collection[Decision]) -> list[WeighedFinding]:
    """All findings. Red Hat warns many clusters of a risk that few are exposed to, and some rules test for one.

    A warning becomes a symptom once each of its risks has been found. No test lifts a warning.
    """
    tests = {risk: test for test in decisions for risk in test.tested_risks if test.state in SAID}

    def sharpened(warning: WeighedFinding) -> WeighedFinding:
        own = {risk: tests[risk] for risk in warning.risks if risk in tests}
        if len(own) == len(warning.risks) and all(test.state == "found" for test in own.values()):
            warning = replace(warning, symptom_of=(*warning.symptom_of, *(test.rule for test in own.values())))
        lines = (SAID[test.state].format(rule=test.rule, risk=risk) for risk, test in own.items())
        return warning.with_evidence(*lines)

    return [sharpened(found) if found.risks else found for decision in decisions for found in decision.findings]
