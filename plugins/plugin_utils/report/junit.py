"""report.xml: a suite for each cluster, and a case for each rule. It passes just when every cluster is ready."""

from collections.abc import Iterator
from xml.etree import ElementTree

from ..base.text import printable
from ..verdict.entries import ClusterEntry, FindingEntry, Report
from . import finding_parts, overview_wording, wording

RESULTS = {"blocks": "failure", "unknown": "error", "n/a": "skipped", "skipped": "skipped"}
COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> str:
    root = ElementTree.Element("testsuites", name="ocp_upgrade.remediation")
    for cluster in report.clusters:
        suite = ElementTree.SubElement(root, "testsuite", name=printable(cluster.name), timestamp=report.time[:-1])
        remarks = [*wording.two_parts(cluster), *wording.standing(cluster), *wording.remarks(cluster)]
        remarks += [("Unrestored", wording.unrestored(entry)) for entry in cluster.unrestored]
        remarks += overview_wording.lines(cluster)
        is_in_doubt = cluster.errors or cluster.verdict == "unknown"
        errors = [("Error", error) for error in cluster.errors]
        _case(suite, "run", "error" if is_in_doubt else "", f"The verdict is {cluster.verdict}.", errors + remarks)
        for rule in cluster.rules:
            own, outcome = [f for f in cluster.findings if f.rule == rule], wording.outcome(cluster, rule)
            lines = [line for finding in own for line in _lines(finding, cluster) if line[1]]
            is_listed = own or any(rule == each.rule for entry in cluster.not_checked for each in entry.rules)
            is_excused = outcome == "unknown" and is_listed and not any(finding.is_in_doubt for finding in own)
            result = "skipped" if is_excused else RESULTS.get(outcome, "")
            _case(suite, rule, result, own[0].summary if len(own) == 1 else outcome, lines)
    if report.errors or report.notes:
        suite = ElementTree.SubElement(root, "testsuite", name="fleet", timestamp=report.time[:-1])
        lines = [*(("Error", error) for error in report.errors), *(("Note", note) for note in report.notes)]
        _case(suite, "merge", "error" if report.errors else "", "Not every report could be used.", lines)
    for parent in (root, *root):
        parent.attrib.update({name: str(len(list(parent.iter(tag)))) for name, tag in COUNTS.items()})
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _lines(finding: FindingEntry, cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    yield finding.status, finding.object
    for _, lines in finding_parts.of(finding, cluster, finding_parts.FACTS_FIRST, ("changes", "command", "links")):
        for line in lines:
            yield line.label or lines[0].label, line.text
            yield from (("Caution", line.caution), ("Command", line.command or ""))
    yield "Source", finding.source


def _case(suite: ElementTree.Element, name: str, result: str, message: str, lines: list[tuple[str, str]]) -> None:
    case = ElementTree.SubElement(suite, "testcase", classname=suite.attrib["name"], name=name)
    if result or lines:
        body = ElementTree.SubElement(case, result or "system-out", {"message": printable(message)} if result else {})
        body.text = "\n".join(printable(f"{label}: {text}") for label, text in lines)
