"""The first page of one cluster's report: what a change board asks, in little enough room for one sheet."""

from __future__ import annotations

from collections.abc import Iterator

from ..base.text import count, first_line, listing
from ..verdict.entries import ClusterEntry, FindingEntry
from . import groups, route, schedule_wording, update_record, wording

ROWS = 6
BLOCKERS = 3
STATES = {"applied": "Done", "planned": "Planned", "proposed": "Needs approval", "failed": "Failed"}


def identity(cluster: ClusterEntry) -> str:
    return ", ".join(filter(None, (cluster.name, cluster.server, cluster.id and f"id {cluster.id}")))


def facts(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    yield "Cluster", identity(cluster)
    yield "Route", _route(cluster)
    yield "Verdict", wording.verdict(cluster)
    yield from wording.two_parts(cluster)
    blockers = groups.in_order_of_work(cluster, cluster.blockers)
    yield from (("Blocked by", first_line(wording.about(f.object, f.summary), 170)) for f in blockers[:BLOCKERS])
    if len(blockers) > BLOCKERS:
        yield "Blocked by", f"And {len(blockers) - BLOCKERS} more, under Findings."
    yield from (("Error", first_line(error, 300)) for error in cluster.errors[:2])
    schedule, no_estimate = cluster.schedule, "There is no estimate."
    reboots = schedule.reboots if schedule else None
    yield "Reboots", no_estimate if reboots is None else f"The update takes {count(reboots, 'node reboot')}."
    if schedule and schedule.held_pools:
        yield "Pauses", f"The pool {listing(schedule.held_pools)} is paused until you resume it, after the last hop."
    yield "Duration", schedule_wording.total(schedule, cluster.verdict == "blocked") if schedule else no_estimate
    yield "Affected", " ".join(_affected(cluster))
    yield from _way_back(cluster)
    yield "Not checked", " ".join(wording.gaps(cluster)) or "Every rule that applies to this update was checked."
    if compared := wording.comparison(cluster):
        yield "Since last run", compared


def steps(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    """A run that has really taken them has a timeline."""
    return ((f"Step {number}", step.text) for number, step in enumerate(cluster.steps, 1) if not cluster.timeline)


def _route(cluster: ClusterEntry) -> str:
    if not cluster.route:
        return f"{wording.upgrade(cluster)}." if cluster.server else "The cluster was not reached."
    doubt = "" if all(hop["confirmed"] for hop in cluster.route) else " That this route exists is not confirmed."
    return f"OpenShift {route.in_short(cluster)}.{doubt}"


def _way_back(cluster: ClusterEntry) -> Iterator[tuple[str, str]]:
    if not cluster.server or cluster.is_there:
        return
    yield "Backup", _backup(cluster)
    last_resort = "" if cluster.provider else " Restoring the backup is a last resort, and loses every later change."
    yield "Rollback", f"An update cannot be undone once it has begun.{last_resort}"


def _backup(cluster: ClusterEntry) -> str:
    if cluster.provider:
        return f"Red Hat runs the control plane of {cluster.provider}. Back up the applications and their data first."
    if cluster.update_record and cluster.update_record.backups and cluster.running_update:
        return update_record.backup_taken(cluster.update_record.backups[-1])
    if cluster.running_update:
        return "This report does not know whether etcd was backed up before the update began."
    where = " on the management cluster" * cluster.hosted
    when = "each hop, because a backup restores only its own release" if len(cluster.route) > 1 else "the update"
    return f"Back up etcd{where} just before {when}. An etcd backup does not hold the data of persistent volumes."


def _affected(cluster: ClusterEntry) -> Iterator[str]:
    blocks = groups.counted(cluster)
    is_single = any(known and known.topology == "single_node" for known in (cluster.overview, cluster.schedule))
    yield from [schedule_wording.SINGLE_NODE] * is_single
    yield from (block.sentence for block in blocks)
    concerned = [*(f for block in blocks for f in block.findings), *_changing(cluster), *cluster.blockers]
    if owners := sorted({owner for finding in concerned for owner in finding.owners}):
        yield f"Teams: {listing(owners, 6)}."
    if namespaces := sorted({name for finding in concerned for name in finding.namespaces}):
        yield f"Namespaces: {listing(namespaces, 6)}."
    if not blocks and not is_single:
        is_known = cluster.rules.get("drain_disrupts") == "clear"
        yield (
            "No workload was found to lose service in the drains."
            if is_known
            else "The effect on workloads is not known."
        )


def _changing(cluster: ClusterEntry) -> list[FindingEntry]:
    """A fix that is only proposed belongs to the request if the update needs it."""
    return [f for f in cluster.findings if any(f.blocking or change.status != "proposed" for change in f.changes)]


def changes(cluster: ClusterEntry) -> tuple[list[list[str]], int]:
    """The rows, and the number of changes that there is no room for. Those of one rule share a row if they must."""
    made = [(f, c) for f in groups.in_order_of_work(cluster, _changing(cluster)) for c in f.changes if c.step != "undo"]
    alike: dict[tuple[str, str, str], list[str]] = {}
    for number, (finding, change) in enumerate(made):
        kind = finding.rule if len(made) > ROWS else str(number)
        alike.setdefault((kind, change.status, change.back_out), []).append(
            wording.about(finding.object, change.description)
        )
    rows = [
        [
            first_line(texts[0], 200) + f" (and {len(texts) - 1} more like it)" * (len(texts) > 1),
            STATES[status],
            back_out,
        ]
        for (_, status, back_out), texts in alike.items()
    ]
    return rows[:ROWS], sum(map(len, list(alike.values())[ROWS:]))
