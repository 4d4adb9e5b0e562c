"""A fleet, with one row for each cluster."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count as numbers

from ..base.names import file_name
from ..base.objects import parse_time
from ..base.text import count, first_line, listing
from ..journal.events import FindingName
from ..verdict import unstudied
from ..verdict.entries import VERDICTS, ClusterEntry, Report
from . import groups, update_record, update_status, wording

COMMONEST = 10
REASONS = 3
NAMED_CHANGES = 5
FRESH_DAYS = 7
NOT_ASSESSED = "not assessed"
WAS_READY = "ready in old data"


@dataclass(frozen=True)
class Row:
    name: str
    file: str
    """Of its pages, with no suffix."""
    report: Report | None
    """With this cluster alone."""
    days_old: int = 0
    """Of its data."""

    @property
    def cluster(self) -> ClusterEntry | None:
        return self.report.clusters[0] if self.report else None

    @property
    def state(self) -> str:
        if not self.cluster:
            return NOT_ASSESSED
        return WAS_READY if self.is_outdated else state(self.cluster)

    @property
    def is_outdated(self) -> bool:
        return bool(self.cluster and self.days_old > FRESH_DAYS and wording.headline(self.cluster) == "ready")

    @property
    def tone(self) -> str:
        return update_record.tone(self.cluster) if self.cluster and not self.is_outdated else "unknown"

    @property
    def data(self) -> str:
        """Where it is from, and when."""
        if not self.cluster:
            return ""
        age = f", {count(self.days_old, 'day')} old" * (self.days_old > 0)
        return f"{'Gather of' if self.cluster.gathered else 'Read'} {self.cluster.as_of.partition('T')[0]}{age}"

    @property
    def versions(self) -> str:
        return versions(self.cluster) if self.cluster else ""

    @property
    def reasons(self) -> list[str]:
        if not self.cluster:
            return ["No run has included this cluster yet."]
        shown, more = (said := self.all_reasons)[:REASONS], len(said) - REASONS
        return [*shown, *([f"Its page has {more} more."] * (more > 0))]

    @property
    def all_reasons(self) -> list[str]:
        outdated = [f"The data is {self.days_old} days old. Assess the cluster again, on new data."] * self.is_outdated
        return [*outdated, *(reasons(self.cluster) if self.cluster else ())]


def rows(report: Report, hosts: Sequence[str], last_result: Callable[[str], Report | None]) -> list[Row]:
    """Of one run. The hosts that it left out keep their last result."""
    in_run = {cluster.host for cluster in report.clusters}
    earlier = {host: last_result(host) for host in hosts if host not in in_run}
    results = [*(replace(report, clusters=[cluster]) for cluster in report.clusters), *filter(None, earlier.values())]
    return rows_of(results, [host for host, result in earlier.items() if not result], report.time)


def rows_of(results: Sequence[Report], missing: Sequence[str], time: str) -> list[Row]:
    """Each result has one cluster. Those that need work come first."""
    named = [*((result.clusters[0].name, result) for result in results), *((host, None) for host in missing)]
    found, taken = [], set[str]()
    for name, result in sorted(named, key=lambda entry: entry[0]):
        # Two clusters can have one name, and some file systems ignore letter case.
        files = (file_name(name) + (f"-{number}" if number > 1 else "") for number in numbers(1))
        taken.add((file := next(file for file in files if file.lower() not in taken)).lower())
        found.append(Row(name, file, result, _days_between(result.clusters[0].as_of, time) if result else 0))
    return sorted(found, key=lambda row: VERDICTS.index(row.tone))


def _days_between(earlier: str, later: str) -> int:
    try:
        return max(0, (parse_time(later) - parse_time(earlier)).days)
    except ValueError:
        return 0  # A gather need not say when it was collected.


def versions(cluster: ClusterEntry) -> str:
    if not cluster.server:
        return ""
    marks = ", ".join(filter(None, (cluster.provider, "hosted" * cluster.hosted)))
    return f"{cluster.version}" + f" to {cluster.target_version}" * (not cluster.is_there) + f" ({marks})" * bool(marks)


def state(cluster: ClusterEntry) -> str:
    if (headline := wording.headline(cluster)) not in ("ready", "blocked"):
        return headline
    if cluster.is_there:
        return "already there" if headline == "ready" else "already there, but blocked"
    if headline == "blocked":
        return headline
    return (
        "needs other hops first"
        if len(cluster.route) > 1
        else wording.READY_IN_PART
        if cluster.skipped_rules
        else "can go now"
    )


def reasons(cluster: ClusterEntry) -> Iterator[str]:
    """The weightiest first."""
    yield from (first_line(error, 300) for error in cluster.errors)
    for fault, (first, *others) in groups.alike_in_fleet(groups.in_the_way(cluster)).items():
        names = listing((finding.object for finding in (first, *others)), 2)
        said = f"{fault.removesuffix('.')} ({names})." if others else wording.about(first.object, first.summary)
        yield "For the next update: " * cluster.is_updated + said
    if update := cluster.running_update:
        yield update_status.brief(update)
    if cluster.verdict == "unknown":
        yield from (summary for _, summary in wording.two_parts(cluster))
        yield from (e.summary for e in cluster.unread if not (cluster.coverage and e.cause == "not_gathered"))
    if len(cluster.route) > 1:
        yield f"The route goes through {listing(hop['to'] for hop in cluster.route[:-1])}."
    if cluster.unrestored:
        yield f"It has {count(len(cluster.unrestored), 'temporary change')} to put back."


def tally(states: Sequence[str]) -> str:
    return ", ".join(f"{number} {words}" for words, number in Counter(states).items()) or "no cluster"


def commonest(clusters: Sequence[ClusterEntry]) -> list[tuple[str, list[str]]]:
    """Each fault with the clusters that it blocks."""
    blocked: dict[str, list[str]] = {}
    for cluster in clusters:
        for fault in dict.fromkeys(map(wording.fault, cluster.blockers)):
            blocked.setdefault(fault, []).append(cluster.name)
    return sorted(blocked.items(), key=lambda entry: -len(entry[1]))[:COMMONEST]


def changes(rows: Sequence[Row]) -> list[list[str]]:
    """For each cluster on which something has changed: its name, since when, what is new and what is cured."""

    def named(names: Sequence[FindingName]) -> str:
        return listing((f"{name.object} ({name.rule})" for name in names), NAMED_CHANGES) if names else "Nothing"

    compared = ((row.name, row.cluster.since_baseline) for row in rows if row.cluster)
    return [
        [name, since.time.partition("T")[0], named(since.new), named(since.gone)]
        for name, since in compared
        if since and since.time and (since.new or since.gone)
    ]


def remarks(report: Report, clusters: Sequence[ClusterEntry]) -> Iterator[str]:
    """What the user asked for and did not get, which a row has no room for."""
    yield from report.notes
    if too_new := [cluster for cluster in clusters if cluster.unstudied]:
        names = list(dict.fromkeys(name for cluster in too_new for name in cluster.unstudied))
        yield f"{unstudied.note(names)} That concerns {listing((cluster.name for cluster in too_new), 4)}."
    yield from twins(clusters).values()
    if partial := [cluster.name for cluster in clusters if cluster.server and cluster.skipped_rules]:
        yield f"Only some of the rules ran on {listing(partial, 4)}."
    unused = Counter(approval for cluster in clusters for approval in cluster.unused_approvals)
    given = Counter(entry for cluster in clusters for entry in set(cluster.approved) if _was_tried(cluster, entry))
    users = Counter(approval.entry for approval in unused.elements())
    # A fleet shares its approvals, and one that any cluster has used is no slip.
    idle = {a.entry: a for a in sorted(unused, key=lambda a: bool(a.nearest)) if users[a.entry] >= given[a.entry]}
    yield from map(wording.unused_approval, idle.values())
    used = {(w.rule, w.object) for cluster in clusters for w in cluster.waivers if w.status == "used"}
    waivers = (w for cluster in clusters for w in cluster.waivers if (w.rule, w.object) not in used)
    yield from dict.fromkeys(map(wording.idle_waiver, waivers))


def _was_tried(cluster: ClusterEntry, approval: str) -> bool:
    """A cluster on which its rule was left out, or could not read, says nothing about it."""
    return cluster.rules.get(approval.partition(":")[0]) not in ("skipped", "unknown")


def twins(clusters: Sequence[ClusterEntry]) -> dict[str, str]:
    """By the cluster's id, a remark on the hosts that reach one and the same cluster."""
    names: dict[str, list[str]] = {}
    for cluster in clusters:
        names.setdefault(cluster.id or "", []).append(cluster.name)
    return {
        key: f"The hosts {listing(same)} reach the same cluster ({key}). Check their kubeconfigs and contexts."
        for key, same in names.items()
        if key and len(same) > 1
    }
