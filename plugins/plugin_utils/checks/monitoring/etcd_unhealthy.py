"""etcd lacks a member or its quorum, has an alarm, is near its quota, or has slower disks than Red Hat advises."""

import math
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple

from ...cluster.diagnosis.trace import words_of
from ..toolkit import (
    NOT_APPLICABLE,
    Explained,
    Finding,
    Json,
    Metrics,
    Note,
    Reads,
    Resource,
    Snapshot,
    age,
    dig,
    listing,
    monitoring_stack,
)
from ..views import INFRASTRUCTURE, ApiObject, common_fields, is_hosted
from . import etcdctl
from .etcdctl import RUNBOOKS

Measures = dict[str, dict[str, float]]
"""By measure, and then by member."""

# An application's own etcd has the same metrics, in its own namespace.
OWN = '{namespace=~"openshift-etcd|"}'


def _slowest(histogram: str) -> str:
    """Over an hour, so that one busy moment does not count."""
    return f"histogram_quantile(0.99, sum by (pod, instance, le) (rate({histogram}_seconds_bucket{OWN}[1h])))"


EXPRESSIONS = {
    "size": f"etcd_mvcc_db_total_size_in_bytes{OWN}",
    "in_use": f"etcd_mvcc_db_total_size_in_use_in_bytes{OWN}",
    "quota": f"etcd_server_quota_backend_bytes{OWN}",
    # An election leaves a member without a leader for a moment.
    "has_leader": f"max_over_time(etcd_server_has_leader{OWN}[2m])",
    "fsync": _slowest("etcd_disk_wal_fsync_duration"),
    "commit": _slowest("etcd_disk_backend_commit_duration"),
    "peers": _slowest("etcd_network_peer_round_trip_time"),
}
QUERY = " or ".join(f'label_replace({promql}, "measure", "{name}", "", "")' for name, promql in EXPRESSIONS.items())
STATUS_FIELDS = {"size": "dbSize", "in_use": "dbSizeInUse", "quota": "dbSizeQuota"}


def _measures(reply: Any) -> Measures:
    """From the query, or from a gather's copy of `etcdctl endpoint status`."""
    found: Measures = {}
    for measure, member, value in _of_status(reply) if isinstance(reply, list) else _of_query(reply):
        if math.isfinite(value):
            found.setdefault(measure, {})[member] = value
    return found


def _of_query(reply: Json) -> list[tuple[str, str, float]]:
    samples = [(sample["metric"], float(sample["value"][1])) for sample in monitoring_stack.data_of(reply)["result"]]
    return [(str(of["measure"]), str(of.get("pod") or of.get("instance") or "etcd"), value) for of, value in samples]


def _of_status(endpoints: list[Json]) -> list[tuple[str, str, float]]:
    return [
        (measure, str(endpoint["Endpoint"]), float(value))
        for endpoint in endpoints
        for measure, field in STATUS_FIELDS.items()
        if (value := endpoint["Status"].get(field))
    ]


GIB = 2**30
# Where the alert on the quota begins, and where it becomes critical.
FILLING, FULL = 0.65, 0.85
ADVISED = {
    "fsync": ("writes its log to disk", 0.010),
    "commit": ("commits to its database", 0.025),
    "peers": ("reaches the other members", 0.050),
}
TROUBLES = ("EtcdMembersDegraded", "EtcdMembersProgressing")
MAY_PASS_WITHIN = timedelta(minutes=5)
OF_THE_OPERATOR = ("operator_degraded:etcd", "update_stuck:etcd")


class Operand(NamedTuple):
    state: ApiObject
    quota: int


def _operand(item: Json) -> Operand:
    return Operand(ApiObject(**common_fields(item)), int(dig(item, "spec", "backendQuotaGiB") or 8) * GIB)


ETCD = Resource("etcds", ("/apis/operator.openshift.io/v1/etcds",), "cluster", optional=True, keep=_operand)


class EtcdUnhealthy(Explained):
    id = "etcd_unhealthy"
    source = f"{RUNBOOKS}/etcdMembersDown.md"
    effect = "stalls_update"
    may_pass = True
    impact = (
        "An update restarts each etcd member and writes heavily to etcd. Without a quorum or free space, the API stops."
    )
    options = monitoring_stack.OPTION
    resources = (ETCD, INFRASTRUCTURE, *monitoring_stack.RESOURCES)
    also_reads = monitoring_stack.PERMISSIONS

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from self.resources
        if not is_hosted(snapshot):
            yield _metrics(snapshot)
            yield from etcdctl.reads(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        if is_hosted(snapshot):
            yield NOT_APPLICABLE
            return
        operand = snapshot.one(ETCD)
        yield from (members := list(_members(snapshot, operand.state) if operand else ()))
        if not members:
            yield from (members := list(etcdctl.members(snapshot, OF_THE_OPERATOR)))
        yield from etcdctl.alarms(snapshot)
        measures = monitoring_stack.answer(snapshot, _metrics(snapshot))
        if measures:
            yield from () if members else _leaderless(measures)
            yield from _database(measures, operand.quota if operand else 8 * GIB)
            yield from _latency(measures)
        if not operand and not measures:
            yield NOT_APPLICABLE
        elif measures is not None and "size" not in measures:
            summary = "The cluster's monitoring has no metrics of etcd, so the size of its database is not known."
            remedy = (
                "In the web console, open Observe > Targets and find out why the targets in openshift-etcd are down."
            )
            yield Finding(object="database", summary=summary, remedy=remedy, status="unknown", waivable=True)


def _members(snapshot: Snapshot, state: ApiObject) -> Iterator[Finding]:
    available = state.condition("EtcdMembersAvailable")
    troubles = [available] if available.is_false else []
    troubles += [found for found in state.conditions if found.type in TROUBLES and found.is_true]
    if not troubles:
        return
    evidence = [line for condition in troubles for line in condition.as_evidence()]
    causes = (*(f"node_not_ready:{word}" for word in sorted(words_of(evidence))), *OF_THE_OPERATOR)
    if available.is_false:
        remedy = f"Bring the control plane's nodes back before anything else: {RUNBOOKS}/etcdInsufficientMembers.md"
        yield Finding(object="members", summary="etcd has lost its quorum.", evidence=evidence, remedy=remedy)
        return
    summary = "A member of etcd is unhealthy or has not started, so no other member can be restarted."
    remedy = f"Repair or replace the etcd member: {RUNBOOKS}/etcdMembersDown.md"
    finding = Finding(object="members", summary=summary, evidence=evidence, remedy=remedy, symptom_of=causes)
    if snapshot.upgrade.in_progress:
        yield replace(
            finding,
            effect="advice",
            remedy="You need not act yet, because an update restarts each etcd member in turn.",
        )
    elif all(age(condition.since, snapshot.time) < MAY_PASS_WITHIN for condition in troubles):
        yield replace(
            finding,
            status="unknown",
            remedy="The problem began recently and may clear by itself. Assess again in a few minutes.",
        )
    else:
        yield finding


def _leaderless(measures: Measures) -> Iterator[Finding]:
    if members := [member for member, has_leader in measures.get("has_leader", {}).items() if not has_leader]:
        evidence = [f"etcd_server_has_leader has been 0 for two minutes on {listing(members)}."]
        remedy = f"Check the network between the control plane's nodes: {RUNBOOKS}/etcdNoLeader.md"
        yield Finding(object="members", summary="A member of etcd has no leader.", evidence=evidence, remedy=remedy)


def _database(measures: Measures, usual_quota: int) -> Iterator[Finding]:
    sizes = measures.get("size", {})
    quotas = {member: measures.get("quota", {}).get(member) or usual_quota for member in sizes}
    if not (shares := {member: share for member in sizes if (share := sizes[member] / quotas[member]) > FILLING}):
        return
    in_use = {member: measures.get("in_use", {}).get(member, sizes[member]) for member in shares}
    evidence = [
        f"{member} has a database of {sizes[member] / GIB:.1f} GiB and a quota of {quotas[member] / GIB:.1f} GiB. "
        f"{in_use[member] / GIB:.1f} GiB of the database is in use."
        for member in sorted(shares)
    ]
    is_fragmented = all(in_use[member] / quotas[member] <= FILLING for member in shares)
    cure = (
        "Defragment each etcd member" if is_fragmented else "Delete objects that are not needed, then defragment etcd"
    )
    yield Finding(
        object="database",
        summary=f"The database of etcd is at {max(shares.values()):.0%} of its quota.",
        evidence=evidence,
        remedy=f"{cure}: {RUNBOOKS}/etcdDatabaseQuotaLowSpace.md",
        effect=None if max(shares.values()) > FULL else "advice",
    )


def _latency(measures: Measures) -> Iterator[Finding | Note]:
    evidence = [
        f"{member} {action} in {seconds * 1000:.0f} ms, and less than {advised * 1000:.0f} ms is advised."
        for measure, (action, advised) in ADVISED.items()
        for member, seconds in sorted(measures.get(measure, {}).items())
        if seconds > advised
    ]
    if evidence:
        summary = "etcd is slower than Red Hat advises, at the 99th percentile of the last hour."
        remedy = f"Give the control plane faster disks, or a faster network: {RUNBOOKS}/etcdHighFsyncDurations.md"
        yield Finding(object="latency", summary=summary, evidence=evidence, remedy=remedy, effect="advice")
    elif "fsync" not in measures:
        yield Note("The speed of etcd's disks was not checked. That needs the metrics of a live cluster.")


def _metrics(snapshot: Snapshot) -> Metrics[Measures]:
    return monitoring_stack.query(snapshot, "the metrics of etcd", QUERY, _measures, "etcd_info/endpoint_status.json")


RULE = EtcdUnhealthy()
