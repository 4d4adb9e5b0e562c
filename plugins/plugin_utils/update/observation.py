"""From what was read, and what the rules made of it, to the planner's state."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, cast, get_args

from ..base.errors import RemediationError
from ..base.objects import age
from ..base.versions import Version
from ..checks.route import next_hop
from ..checks.schedule.forecast import forecast, minutes_of_pool_alone
from ..cluster.kinds.cluster_operators import OPERATORS
from ..cluster.kinds.cluster_version import cluster_version
from ..cluster.kinds.pools import POOLS
from ..cluster.rollout import before_pools, budget_pools, drains, progress
from ..model.course import OWN_CHANGES, is_a_new_channel, is_a_pause, pools_held
from ..model.decisions import WeighedFinding
from ..model.details import Receipt, RequestUpdate
from ..model.reads import Resource
from ..model.records import RECORDS, Record
from ..model.rule import Rule
from ..model.snapshot import APPROVE, Snapshot
from .state import Aim, Cluster, Fault, Kept, Kind, NoteKind, Request, Verdict

READS: tuple[Resource[Any], ...] = (*drains.READS, OPERATORS, RECORDS)
BACKED_UP = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler")
"""The operators that Red Hat's backup script waits for."""


def cluster_of(snapshot: Snapshot) -> Cluster:
    version = cluster_version(snapshot)
    history = [str(Version.find(past.version) or past.version or past.image) for past in version.history]
    completed = [name for name, past in zip(history, version.history, strict=True) if past.is_complete]
    refusal = " ".join(version.refusal.as_evidence()) if version.refusal else ""
    request = Request(version.requested, version.has_accepted, version.kind_of_refusal, refusal)
    operators = [] if snapshot.failure(OPERATORS) else snapshot.items(OPERATORS)
    return Cluster(
        next(filter(Version.find, completed), str(snapshot.upgrade.version)),
        tuple(history),
        history[0] if version.is_updating else "",
        request if version.requested else None,
        version.requested_image,
        version.loading,
        version.condition("ReleaseAccepted").is_true,
        next_hop.why_oc_would_refuse(version),
        tuple(op.name for op in operators if op.name in BACKED_UP and op.condition("Progressing").is_true),
        tuple(drains.pool_states(snapshot)),
    )


def kept_of(
    snapshot: Snapshot, records: Sequence[Record], rules: Mapping[str, Rule], obstacles: Mapping[str, str]
) -> tuple[Kept, ...]:
    """The snapshot has `needs.reads` of the records. `obstacles` are those of `before_pools`, by record."""
    newest_first = sorted(records, key=lambda record: -record.sequence)
    found = (_kept(snapshot, record, rules.get(record.rule), obstacles) for record in newest_first)
    return tuple(filter(None, found))


def _kept(snapshot: Snapshot, record: Record, rule: Rule | None, obstacles: Mapping[str, str]) -> Kept | None:
    seconds = int(min(age(record.stored_at, snapshot.time), timedelta(days=3650)).total_seconds())
    kept = Kept(record.name, "fix", record.object, record.description, record.rule, seconds)
    if isinstance(details := record.details, RequestUpdate):
        return replace(kept, kind="request", subject=details.image)
    if record.rule == OWN_CHANGES and isinstance(details, Receipt):
        kind, _, subject = record.object.partition("/")
        is_known = kind in get_args(NoteKind)
        return replace(kept, kind=cast(Kind, kind), subject=subject, facts=details.facts) if is_known else None
    if not record.temporary:
        return replace(kept, kind="lasting") if rule and rule.rollout else None
    if not record.upgrade:
        return replace(kept, kind="momentary")
    kept = replace(kept, has_moved=progress.has_moved_since(snapshot, record))
    if is_a_pause(record) or is_a_new_channel(record):
        return replace(kept, kind="pause" if is_a_pause(record) else "channel")
    if before_pools.release_of(record):
        return replace(kept, kind="before_pools", obstacle=obstacles.get(record.name, ""))
    return replace(
        kept,
        is_for_drains=bool(budget_pools.budget_of(details)),
        pools=budget_pools.pools_under(snapshot, details),
        is_approved=snapshot.approved.covers(f"{record.rule}:{record.object}"),
        rollout=rule.rollout if rule else "",
    )


def verdict_of(
    aim: Aim,
    snapshot: Snapshot,
    rules: Mapping[str, Rule],
    findings: Sequence[WeighedFinding],
    in_the_way: Collection[tuple[str, str]],
    known_before: Collection[str] | None = None,
) -> Verdict:
    """`in_the_way` has the rule and object of each finding that a report lists as a blocker or a doubt."""
    held = pools_held(snapshot)

    def blocks(found: WeighedFinding) -> bool:
        """A waiver accepts a fault, and the drain that it holds is held all the same."""
        return (found.rule, found.object) in in_the_way or bool(found.held_nodes and found.status == "waived")

    def is_new(found: WeighedFinding) -> bool:
        is_known = known_before is None or f"{found.rule}:{found.object}" in known_before
        return rules[found.rule].compares or (not is_known and (found.blocking or found.object not in held))

    faults = (
        replace(_fault(snapshot, rules[f.rule], f), blocks=blocks(f), is_new=is_new(f))
        for f in sorted(findings, key=lambda found: not found.held_nodes)
    )
    names = (f"{found.rule}:{found.object}" for found in sorted(findings, key=lambda found: not found.blocking))
    return Verdict(aim, tuple(f for f in faults if f.blocks or f.fix or f.is_new), tuple(dict.fromkeys(names)))


def _fault(snapshot: Snapshot, rule: Rule, found: WeighedFinding) -> Fault:
    changes = [] if found.later or rule.on_nodes else found.changes
    budgets = [change.details for change in (*found.changes, *found.proposed) if budget_pools.budget_of(change.details)]
    entries = ",".join(approval.entry for approval in found.approvals)
    approve = f"The fix is not approved. To make it, run remediate in another terminal, with {APPROVE}={entries}"
    return Fault(
        found.rule,
        found.object,
        _text(found),
        approve if entries else found.remedy,
        stalls=found.effect == "stalls_update",
        pools=found.pools or next((budget_pools.pools_under(snapshot, details) for details in budgets), ()),
        is_for_drains=bool(found.pools or budgets),
        may_pass=not (found.approvals or found.handover) and (found.status == "unknown" or rule.may_pass),
        judges_offers=rule.judges_offers,
        awaits_approval=bool(found.approvals or found.handover),
        is_unread=found.is_unread,
        fix=tuple(change.description for change in changes),
        is_temporary=any(change.temporary for change in changes),
        lasting=tuple(change.description for change in changes if not change.temporary),
        is_cure=found.blocking,
        rescues=rule.rescues,
        rollout=rule.rollout,
    )


def _text(found: WeighedFinding) -> str:
    """The first evidence of a fault that holds a running drain names the node and the pod."""
    where = found.evidence[:1] if found.held_nodes else []
    waived = ["You have waived this finding, so it is not fixed."] * (found.status == "waived")
    return found.summary if found.is_unread else " ".join([f"{found.object}: {found.summary}", *where, *waived])


def minutes_for(aim: Aim, snapshot: Snapshot) -> int:
    """By the schedule that the change request shows."""
    if aim.pool:
        return sum(minutes_of_pool_alone(snapshot, pool) for pool in snapshot.items(POOLS) if pool.name == aim.pool)
    schedule = forecast(snapshot)
    return schedule.hop_minutes or 0 if schedule else 0


def with_the_offer(verdict: Verdict, snapshot: Snapshot, planned_channel: str) -> Verdict:
    """For a hop. The snapshot has `known_updates.reads`."""
    version = cluster_version(snapshot)
    verdict = replace(
        verdict,
        channel=next_hop.channel_for(snapshot, planned_channel),
        awaits_offer=next_hop.gets_offers(version) and verdict.aim.target not in version.offers,
    )
    try:
        return replace(verdict, image=next_hop.image_of(snapshot))
    except RemediationError as error:
        return replace(verdict, objection=str(error))
