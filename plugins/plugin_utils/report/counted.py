"""Advice of which a cluster can have very much. The terminal only counts it, and the reports list it as one block."""

from dataclasses import dataclass

from ..checks.catalogue import RULES
from ..verdict.entries import ClusterEntry, FindingEntry

OPEN_LIST = 24
"""The page folds a longer list."""


@dataclass(frozen=True)
class Counted:
    rule: str
    sentence: str
    findings: list[FindingEntry]

    @property
    def remedies(self) -> list[str]:
        return list(dict.fromkeys(finding.remedy for finding in self.findings if finding.status == "open"))

    @property
    def is_long(self) -> bool:
        return len(self.findings) > OPEN_LIST


def is_counted(finding: FindingEntry) -> bool:
    rule = RULES.get(finding.rule)
    return finding.status in ("open", "waived") and not finding.blocking and bool(rule and rule.counted(1))


def of(cluster: ClusterEntry) -> list[Counted]:
    by_rule: dict[str, list[FindingEntry]] = {}
    for finding in filter(is_counted, cluster.findings):
        by_rule.setdefault(finding.rule, []).append(finding)
    return [Counted(rule, _sentence(rule, findings), findings) for rule, findings in by_rule.items()]


def _sentence(rule: str, findings: list[FindingEntry]) -> str:
    waived = sum(finding.status == "waived" for finding in findings)
    return RULES[rule].counted(len(findings)) + (f" A waiver covers {waived} of them." if waived else "")


def lines(finding: FindingEntry) -> list[str]:
    return [f"{line} (waived)" if finding.status == "waived" else line for line in finding.evidence]
