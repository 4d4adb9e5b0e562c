"""Which findings a report shows together, and in what order."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from ..checks.catalogue import RULES
from ..verdict.entries import ClusterEntry, FindingEntry
from . import wording

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
# The worst first: an open finding's effect, or else its status.
EFFECTS = {
    "blocks_update": "Blocks every update",
    "blocks_minor_update": "Blocks a minor update",
    "stalls_update": "Stalls the update",
    "unknown": "Unknown",
    "advice": "Advice",
    "later": "Later: beyond this target",
    "waived": "Waived",
    "fixed": "Fixed",
}
OPEN_LIST = 24
"""The page folds a longer list."""
TOLD_APART = 12
"""Up to so many findings, the short summary keeps those with different causes apart."""


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """In the order in which each key first comes."""
    found: dict[K, list[T]] = {}
    for item in items:
        found.setdefault(key(item), []).append(item)
    return found


# One fault on many objects is shown once. Findings are alike if they agree in what a summary says only of the first.


def alike_in_full(findings: list[FindingEntry]) -> list[list[FindingEntry]]:
    """Also a blind spot that two rules share."""
    return list(grouped(findings, lambda f: (f.status, f.summary, f.remedy, wording.effect(f))).values())


def alike_in_short(findings: list[FindingEntry]) -> list[list[FindingEntry]]:
    def said(finding: FindingEntry) -> Hashable:
        is_told_apart = finding.evidence and not finding.changes and len(findings) <= TOLD_APART
        cause = finding.evidence[-1 if finding.decisive is None else finding.decisive] if is_told_apart else ""
        fixes = frozenset(change.status for change in finding.pending_changes)
        return finding.rule, finding.status, finding.summary, finding.hop or "", cause, fixes

    return list(grouped(findings, said).values())


def alike_in_fleet(findings: list[FindingEntry]) -> dict[str, list[FindingEntry]]:
    return grouped(findings, lambda finding: wording.fault(finding) if finding.blocking else finding.summary)


def in_order_of_work(cluster: ClusterEntry, findings: list[FindingEntry]) -> list[FindingEntry]:
    """That of the route's hops. The others keep their order, and come after."""
    work = [(item["rule"], item["object"]) for hop in cluster.route for item in hop["work"]]
    position = {key: index for index, key in enumerate(work)}
    return sorted(findings, key=lambda found: position.get((found.rule, found.object), len(work)))


def in_the_way(cluster: ClusterEntry) -> list[FindingEntry]:
    return [*in_order_of_work(cluster, cluster.blockers), *cluster.doubts]


def shown_singly(cluster: ClusterEntry) -> list[FindingEntry]:
    """Failed reads are listed apart, by their cause, and so is advice that is only counted."""
    return in_order_of_work(cluster, [f for f in cluster.findings if not (f.not_checked or _is_counted(f))])


def effect_of(finding: FindingEntry) -> str:
    """A key of `EFFECTS`."""
    if finding.status != "open":
        return finding.status
    return "later" if finding.later else finding.effect


def by_effect(cluster: ClusterEntry) -> dict[str, list[FindingEntry]]:
    """Under their headings."""
    found = grouped(shown_singly(cluster), effect_of)
    return {title: found[key] for key, title in EFFECTS.items() if key in found}


def of_the_next_update(cluster: ClusterEntry) -> list[FindingEntry]:
    """After an update, what would be in the way of another."""
    shown = (finding for findings in by_effect(cluster).values() for finding in findings)
    return [finding for finding in shown if finding.blocking or finding.is_in_doubt] if cluster.is_updated else []


@dataclass(frozen=True)
class Counted:
    """Advice of which a cluster can have very much. The terminal only counts it, and a page lists it as one block."""

    rule: str
    findings: list[FindingEntry]

    @property
    def sentence(self) -> str:
        waived = sum(finding.status == "waived" for finding in self.findings)
        return RULES[self.rule].counted(len(self.findings)) + (f" A waiver covers {waived} of them." if waived else "")

    @property
    def remedies(self) -> list[str]:
        return list(dict.fromkeys(finding.remedy for finding in self.findings if finding.status == "open"))

    @property
    def is_long(self) -> bool:
        return len(self.findings) > OPEN_LIST

    @staticmethod
    def lines(finding: FindingEntry) -> list[str]:
        return [f"{line} (waived)" if finding.status == "waived" else line for line in finding.evidence]


def counted(cluster: ClusterEntry) -> list[Counted]:
    by_rule = grouped(filter(_is_counted, cluster.findings), lambda finding: finding.rule)
    return [Counted(rule, findings) for rule, findings in by_rule.items()]


def _is_counted(finding: FindingEntry) -> bool:
    rule = RULES.get(finding.rule)
    return finding.status in ("open", "waived") and not finding.blocking and bool(rule and rule.counted(1))
