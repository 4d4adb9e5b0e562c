"""What is measured of each etcd member."""

import math
from typing import Any

from ...base.objects import Json
from ...cluster import monitoring_stack
from ...model.reads import Metrics
from ...model.snapshot import Snapshot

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


def measures(snapshot: Snapshot) -> Metrics[Measures]:
    return monitoring_stack.query(snapshot, "the metrics of etcd", QUERY, _measures, "etcd_info/endpoint_status.json")
