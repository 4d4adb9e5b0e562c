"""What one assessment of a whole route can tell of each of its hops, and so the steps that a change board sees."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from ..base.versions import Version
from ..checks.route.route import Route
from ..cluster import managed
from ..cluster.rollout import drains
from ..model.course import CONTROL_PLANE_ONLY
from ..model.decisions import WeighedFinding
from ..model.records import RECORDS
from ..model.rule import Rule
from ..model.snapshot import Snapshot
from . import observation
from .preview import Foreseen, preview
from .state import Aim, Asked, Fault, State, Verdict


def by_hop(
    snapshot: Snapshot, rules: Mapping[str, Rule], findings: Sequence[WeighedFinding], route: Route
) -> dict[str, Verdict]:
    """By its target. Each has the fixes that are approved for it, and takes its other blockers for repaired."""
    verdicts = {}
    channels = pairwise((route.channel, *(hop.channel for hop in route.hops)))
    for hop, (before, channel) in zip(route.hops, channels, strict=True):
        gates = (Version.parse(hop.start).release, *[None] * (hop is route.hops[0]))
        due = [finding for finding in findings if finding.changes and finding.gate in gates]
        verdict = observation.verdict_of(Aim(hop.start, hop.end), snapshot, rules, due, ())
        later = [
            Fault(finding.rule, f"{finding.approved_as} on {hop.start}", fix=(description,), is_cure=True)
            for finding in findings
            for release, description in finding.later_fixes
            if release in gates
        ]
        new_channel = channel if before and channel != before else ""
        verdicts[hop.end] = replace(verdict, faults=(*verdict.faults, *later), channel=new_channel)
    return verdicts


def foreseen(
    snapshot: Snapshot, rules: Mapping[str, Rule], findings: Sequence[WeighedFinding], route: Route | None
) -> list[Foreseen]:
    """What `upgrade_control_plane` would do. Empty where the update is not ours to drive, or too little is known."""
    if not route or any(map(snapshot.failure, drains.READS)):
        return []
    cluster = observation.cluster_of(snapshot)
    if not cluster.pools or cluster.is_updating or managed.service_of(snapshot).how_to_start:
        return []
    records = [] if snapshot.failure(RECORDS) else snapshot.items(RECORDS)
    is_control_plane_only = bool(snapshot.options.get(CONTROL_PLANE_ONLY))
    asked = Asked(tuple(hop.end for hop in route.hops), is_control_plane_only, has_backup_command=True)
    # A pool that a cordoned node holds is a blocker, and those are taken for repaired.
    cluster = replace(cluster, pools=tuple(replace(pool, held_by=()) for pool in cluster.pools))
    state = State(asked, cluster, observation.kept_of(snapshot, records, rules, {}))
    verdicts = by_hop(snapshot, rules, findings, route)
    return [line for _, line in preview(state, lambda aim: verdict_for(aim, verdicts)) if line]


def verdict_for(aim: Aim, hops: Mapping[str, Verdict]) -> Verdict:
    is_a_hop = aim.target != aim.version and not aim.is_in_progress and aim.target in hops
    return replace(hops[aim.target], aim=aim) if is_a_hop else Verdict(aim)
