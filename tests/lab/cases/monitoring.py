"""Alerts, and what is known of etcd."""

from lab.gates import condition

from .objects import STALL, item

ROUTE = item("openshift-monitoring/thanos-querier", status={"ingress": [{"host": "thanos.apps.example.com"}]})
GIB = 2**30


def alert(name, /, severity="critical", state="firing", **labels):
    notes = {"description": f"{name} is bad.", "runbook_url": f"https://runbooks.example.com/{name}"}
    labels = {"alertname": name, "severity": severity, **labels}
    return {"labels": labels, "annotations": notes, "state": state, "activeAt": "2026-01-02T03:04:05.123456789Z"}


WATCHDOG = alert("Watchdog", "none", namespace="openshift-monitoring")


def alerts(*firing):
    return {"routes": [ROUTE], "alerts": [*firing, WATCHDOG]}


def sample(value, **labels):
    return {"metric": labels, "value": [1767323045, str(value)]}


def etcd(*conditions, **measures):
    measures = {"size": GIB, "quota": 8 * GIB, "has_leader": 1, "fsync": 0.004, **measures}
    samples = [sample(value, measure=measure, pod="etcd-m1") for measure, value in measures.items()]
    return {"etcds": [item("cluster", *conditions)], "routes": [ROUTE], "samples": samples}


CASES = {
    "alert_firing": (
        "blocks_update",
        alerts(alert("KubeAPIDown", namespace="openshift-kube-apiserver")),
        alerts(alert("KubeAPIDown", state="pending"), alert("AlertmanagerReceiversNotConfigured", "warning")),
    ),
    "etcd_unhealthy": (
        STALL,
        etcd(condition("EtcdMembersAvailable", True), condition("EtcdMembersDegraded", True)),
        etcd(condition("EtcdMembersAvailable", True), condition("EtcdMembersDegraded", False), size=5 * GIB),
    ),
}
