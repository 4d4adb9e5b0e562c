"""One fault shows in several places. It is told once, by the rule that has its cause."""

from ..model.decisions import WeighedFinding


def by_root_cause(findings: list[WeighedFinding]) -> list[WeighedFinding]:
    """A symptom becomes a line of its cause's evidence. It stays where no cause was found, or only a lesser one."""

    open_by_rule: dict[str, list[WeighedFinding]] = {}
    for finding in (finding for finding in findings if finding.status == "open"):
        open_by_rule.setdefault(finding.rule, []).append(finding)

    def cause_of(symptom: WeighedFinding) -> WeighedFinding | None:
        rules = sorted(symptom.symptom_of)
        causes = (other for rule in rules for other in open_by_rule.get(rule, ()) if other is not symptom)
        return next((other for other in causes if other.blocking or not symptom.blocking), None)

    symptoms: dict[int, list[str]] = {}
    roots = []
    for finding in findings:
        root, seen = finding, {id(finding)}
        while (cause := cause_of(root)) and id(cause) not in seen:
            root = cause
            seen.add(id(cause))
        if root is finding or cause:
            roots.append(finding)
        else:
            line = f"It also shows in {finding.rule} {finding.object}: {finding.summary}"
            symptoms.setdefault(id(root), []).append(line)
    return [root.with_evidence(*symptoms.get(id(root), ())) for root in roots]
