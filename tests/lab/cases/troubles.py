"""Clusters in the middle of an update, and pods in trouble. Times are minutes before NOW."""

from datetime import UTC, datetime, timedelta

from lab.cases.objects import MACHINE, item
from plugins.plugin_utils.base.text import timestamp

OLD, NEW = "4.18.9", "4.19.7"
UPDATING, AT_REST = [OLD, NEW, NEW], [OLD, NEW]
DNS, MCO = "openshift-dns", "openshift-machine-config-operator"
DAYS = 3 * 24 * 60
# One moment for all: a test's parameters are made when it is collected, which can be long before it runs.
NOW = datetime.now(UTC)


def ago(minutes):
    return timestamp(NOW - timedelta(minutes=minutes))


def since(minutes, kind, status, reason="", message=""):
    return {
        "type": kind,
        "status": str(status),
        "reason": reason,
        "message": message,
        "lastTransitionTime": ago(minutes),
    }


def updating(waiting_on="dns", *conditions, minutes=200):
    history = [
        {"version": NEW, "state": "Partial", "startedTime": ago(minutes)},
        {"version": OLD, "state": "Completed"},
    ]
    message = f"Working towards {NEW}: 700 of 900 done (77% complete)" + f", waiting on {waiting_on}" * bool(waiting_on)
    progressing = since(minutes, "Progressing", True, "ClusterOperatorUpdating", message)
    return item("version", progressing, *conditions, status={"history": history, "desired": {"version": NEW}})


def operator(name="dns", *conditions, namespaces=(DNS,)):
    related = [{"resource": "namespaces", "name": namespace} for namespace in namespaces]
    status = {"relatedObjects": related, "versions": [{"name": "operator", "version": OLD}]}
    return item(name, *conditions, since(DAYS, "Available", True), status=status)


def degraded(message="It has too few pods.", minutes=120, name="dns", **more):
    return operator(name, since(minutes, "Degraded", True, "Short", message), **more)


def waiting(reason, message="", restarts=0, **more):
    return {"state": {"waiting": {"reason": reason, "message": message}}, "restartCount": restarts, **more}


def crashing(output="", reason="Error"):
    ended = {"terminated": {"exitCode": 1, "reason": reason, "message": output, "startedAt": ago(2)}}
    return waiting("CrashLoopBackOff", restarts=30, lastState=ended)


def pod(key=f"{DNS}/dns-5d8f-a", container=None, *conditions, minutes=120, kind="ReplicaSet", metadata=None, **spec):
    """It is ready unless `container` is the status of one that is not."""
    owner = {"kind": kind, "name": key.partition("/")[2].rpartition("-")[0], "uid": "owner"}
    metadata = {"ownerReferences": [owner] if kind else [], "creationTimestamp": ago(minutes), **(metadata or {})}
    is_ready = container is None and not conditions
    statuses = [{"name": "main", "ready": is_ready, **(container or {"state": {"running": {}}})}] * (not conditions)
    status = {"phase": "Running" if is_ready or "lastState" in (container or {}) else "Pending"}
    spec = {
        "nodeName": "" if conditions else "n1",
        "containers": [{"name": "main", "image": "lab.invalid/a:1"}],
        **spec,
    }
    ready = since(minutes, "Ready", is_ready)
    return item(key, ready, *conditions, metadata=metadata, spec=spec, status=status | {"containerStatuses": statuses})


def unschedulable(message, key=f"{DNS}/dns-5d8f-a", **more):
    return pod(key, None, since(120, "PodScheduled", False, "Unschedulable", message), **more)


def event(reason, message, about=f"{DNS}/dns-5d8f-a", kind="Pod", minutes=1):
    involved = {"kind": kind, "name": about.partition("/")[2]}
    fields = {"type": "Warning", "reason": reason, "message": message, "lastTimestamp": ago(minutes)}
    return item(f"{about}.{reason.lower()}", involvedObject=involved, **fields)


def deployment(key=f"{DNS}/dns", *conditions, ready=0, replicas=1, template=None, **spec):
    spec = {"replicas": replicas, "template": {"spec": template or {}}, **spec}
    return item(key, *conditions, spec=spec, status={"readyReplicas": ready, "updatedReplicas": ready})


def node(name="n1", *conditions, role="worker", cordoned=None, taints=(), **noted):
    """`noted` has the machine config daemon's annotations. `cordoned` says since when."""
    noted = {"currentConfig": "old", "desiredConfig": "old", "state": "Done", **noted}
    metadata = {
        "labels": {f"node-role.kubernetes.io/{role}": ""},
        "annotations": {f"{MACHINE}/{key}": value for key, value in noted.items()},
    }
    if cordoned is not None:
        taints = [
            *taints,
            {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule", "timeAdded": ago(cordoned)},
        ]
    spec = {"unschedulable": cordoned is not None, "taints": list(taints)}
    return item(name, *conditions, since(DAYS, "Ready", True), metadata=metadata, spec=spec)


def rolling_pool(name="worker", *conditions, minutes=200, updated=0):
    spec = {
        "nodeSelector": {"matchLabels": {f"node-role.kubernetes.io/{name}": ""}},
        "machineConfigSelector": {"matchLabels": {f"{MACHINE}/role": name}},
    }
    status = {"machineCount": 40, "updatedMachineCount": updated}
    return item(name, since(minutes, "Updating", True), *conditions, spec=spec, status=status)


def machine_config(name, *paths, role="worker", **spec):
    files = [{"path": path, "contents": {"source": "data:,hunter2"}} for path in paths]
    labels = {f"{MACHINE}/role": role}
    return item(name, metadata={"labels": labels}, spec={"config": {"storage": {"files": files}}, **spec})


def webhook(name="policy", hook="check.policy.example", **fields):
    rules = [{"operations": ["CREATE"], "apiGroups": [""], "resources": ["pods"]}]
    client = {"service": {"namespace": "policy", "name": "hook"}}
    return item(
        name, webhooks=[{"name": hook, "failurePolicy": "Ignore", "clientConfig": client, "rules": rules, **fields}]
    )
