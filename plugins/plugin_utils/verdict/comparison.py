"""What is new on a cluster, what is gone, and when each finding was first seen."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from ..base.objects import Json
from ..journal.events import Compared, FindingName, Recalled, Seen
from ..model.course import OWN_CHANGES
from ..update.state import Verdict
from .entries import ClusterEntry, FindingEntry


def key_of(cluster_id: str | None, name: str) -> str:
    return (cluster_id or name).lower()


def mark(cluster: ClusterEntry, recalled: Recalled) -> None:
    baseline = recalled.baseline or recalled.last
    for finding in (finding for finding in cluster.findings if not finding.not_checked):
        times = (seen.findings.get(finding.rule, {}).get(finding.object) for seen in (recalled.last, baseline))
        finding.first_seen = min(filter(None, (*times, cluster.time)), default=None)
    # An update compares its end with its own start.
    if cluster.since_baseline and not recalled.baseline:
        return
    present, settled = _present(cluster), _settled_rules(cluster)
    before, now = _names(baseline.findings), _names(present)
    unsettled = [name for name in before if name.rule not in settled]
    cluster.since_baseline = between(before, now, baseline.time, unsettled) if baseline.time else Compared([], [])


def between(
    before: Sequence[FindingName],
    now: Sequence[FindingName],
    time: str,
    may_remain: Iterable[FindingName] = (),
) -> Compared:
    """`time` is that of `before`. What `may_remain` is not said to be gone, although it is not among `now`."""
    known, remaining = set(before), {*now, *may_remain}
    new = [name for name in now if name not in known]
    return Compared(new, [name for name in before if name not in remaining], time)


def over_an_update(noted: Iterable[str], time: str, verdict: Verdict, findings: Iterable[FindingEntry]) -> Compared:
    """Against what the update noted at its start. Only a fault that the planner holds against the update is new."""

    def names(entries: Iterable[str]) -> list[FindingName]:
        return [FindingName(*entry.split(":", 1)) for entry in entries if ":" in entry]

    faults = {FindingName(fault.rule, fault.object) for fault in verdict.faults if fault.is_new}
    before = [name for name in names(noted) if name.rule != OWN_CHANGES and name not in faults]
    now = [finding.name for finding in findings if finding.name in faults]
    return between(before, now, time, may_remain=names(verdict.findings))


def to_remember(cluster: ClusterEntry, last: Seen) -> Seen:
    """A rule that was skipped, or could not read, has not seen its earlier findings go."""
    settled, present = _settled_rules(cluster), _present(cluster)
    kept = {rule: names for rule, names in last.findings.items() if rule not in settled}
    return Seen(cluster.time, {rule: kept.get(rule, {}) | present.get(rule, {}) for rule in kept | present})


def in_report(report: Json) -> dict[str, Seen]:
    """By cluster, from the report.json of any release."""
    seen = {}
    for cluster in (cluster for cluster in report["clusters"] if cluster.get("server")):
        time = str(cluster.get("time") or report["time"])
        findings: dict[str, dict[str, str]] = {}
        for found in cluster["findings"]:
            is_unread = found.get("not_checked", (found["status"], found["object"]) == ("unknown", "cluster"))
            if found["status"] != "fixed" and not is_unread:
                findings.setdefault(str(found["rule"]), {})[str(found["object"])] = str(found.get("first_seen") or time)
        seen[key_of(cluster.get("id"), cluster["name"])] = Seen(time, findings)
    return seen


def _present(cluster: ClusterEntry) -> dict[str, dict[str, str]]:
    present: dict[str, dict[str, str]] = {}
    for finding in (finding for finding in cluster.findings if finding.status != "fixed" and finding.first_seen):
        present.setdefault(finding.rule, {})[finding.object] = finding.first_seen or ""
    return present


def _settled_rules(cluster: ClusterEntry) -> set[str]:
    """Those that saw all there is. One that found only the symptom of another rule's finding still has its fault."""
    reporting = {finding.rule for finding in cluster.findings}
    in_doubt = {finding.rule for finding in cluster.findings if finding.status == "unknown"}
    in_doubt |= {hindered.rule for entry in cluster.not_checked for hindered in entry.rules}
    ran = {rule for rule, state in cluster.rules.items() if state in ("clear", "not_applicable")}
    return (ran | {rule for rule in reporting if cluster.rules.get(rule) == "found"}) - in_doubt


def _names(findings: Mapping[str, Iterable[str]]) -> list[FindingName]:
    return [FindingName(rule, name) for rule in sorted(findings) for name in findings[rule]]
