"""One report of a fleet, from the reports of several runs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ..base.codec import decode_stored
from ..base.errors import MALFORMED
from ..base.objects import Json
from ..base.text import listing
from .entries import VERDICTS, ClusterEntry, Report


@dataclass(frozen=True)
class Result:
    source: str
    """The file or the artifact."""
    report: Report
    """With one cluster."""

    @property
    def cluster(self) -> ClusterEntry:
        return self.report.clusters[0]


def results_in(source: str, stored: Json) -> list[Result]:
    """Of any release's report.json. Raises ValueError, worded to follow the name of the source."""
    try:
        # Release 0.2.0 wrote neither field.
        clusters = [{"not_checked": [], "update": None, **cluster} for cluster in stored["clusters"]]
        report = decode_stored(Report, {"plan": None, **stored, "clusters": clusters})
    except (*MALFORMED, RecursionError):
        raise ValueError("is damaged: a field is missing, or has the wrong kind of value") from None
    if not report.clusters:
        raise ValueError("has no cluster in it")
    for cluster in report.clusters:
        if cluster.verdict == "ready" and (cluster.blockers or cluster.errors):
            raise ValueError(f"has been edited: it calls {cluster.name} ready, beside a blocker or an error")
        cluster.time = cluster.time or report.time
    return [Result(source, replace(report, clusters=[cluster], notes=[], errors=[])) for cluster in report.clusters]


def newest(results: Iterable[Result]) -> tuple[list[Result], list[str]]:
    """One result for each cluster, and a remark on each cluster that had several."""
    by_name: dict[str, list[Result]] = {}
    for result in results:
        by_name.setdefault(result.cluster.name, []).append(result)
    kept, remarks = [], []
    for name, named in sorted(by_name.items()):
        for same in _by_identity(named):
            first, *others = sorted(same, key=_recency, reverse=True)
            kept.append(first)
            if others:
                left = listing((f"{other.source} ({other.cluster.verdict})" for other in others), len(others))
                remarks.append(f"{name} is in {len(same)} reports. The newest is used, {first.source}, and not {left}.")
    return kept, remarks


def _by_identity(named: list[Result]) -> Iterator[list[Result]]:
    """Two clusters can have one name. A run that did not reach its cluster knows no id."""
    ids = sorted({(result.cluster.id or "").lower() for result in named})
    if len([each for each in ids if each]) < 2:
        yield named
    else:
        yield from ([result for result in named if (result.cluster.id or "").lower() == each] for each in ids)


def _recency(result: Result) -> tuple[str, str, int]:
    """Of two that are equally new, the worse verdict counts."""
    cluster = result.cluster
    return cluster.as_of, cluster.time or "", -VERDICTS.index(cluster.verdict)
