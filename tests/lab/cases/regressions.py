"""A cluster before its update and after it, for the health note. Times are minutes before NOW."""

from lab.cases.objects import STALL, item
from lab.cases.troubles import AT_REST, NEW, OLD, ago, since
from plugins.plugin_utils.checks.health.vitals import KINDS
from plugins.plugin_utils.model.health_note import Mark, Position, to_config_maps

NOTED, BEGAN, ENDED = 120, 110, 5


def history(*hops):
    """Each hop is a version, when it started and when it ended, the oldest first."""
    entries = [
        {"version": version, "state": "Partial" if end is None else "Completed", "startedTime": ago(start)}
        | ({} if end is None else {"completionTime": ago(end)})
        for version, start, end in reversed([(OLD, 900_000, 899_000), *hops])
    ]
    return [item("version", status={"history": entries, "desired": {"version": entries[0]["version"]}})]


def updated(began=BEGAN, ended=ENDED):
    return history((NEW, began, ended))


def workload(ready=2, wanted=2, key="shop/web", revision=1, generation=1, down=None, scaler="", **metadata):
    """It serves as any of the kinds that have pods."""
    annotations = {"deployment.kubernetes.io/revision": str(revision)}
    fields = [{"manager": scaler, "subresource": "scale", "fieldsV1": {"f:spec": {"f:replicas": {}}}}] * bool(scaler)
    metadata = {"annotations": annotations, "generation": generation, "managedFields": fields, **metadata}
    status = {"readyReplicas": ready, "numberReady": ready, "desiredNumberScheduled": wanted}
    conditions = [] if down is None else [since(down, "Available", False)]
    return item(key, *conditions, metadata=metadata, spec={"replicas": wanted}, status=status)


def machine(state="Running", *conditions, strategy="Always", generation=1, **template):
    spec = {"runStrategy": strategy, "template": {"spec": template}}
    status = {"printableStatus": state, "ready": state == "Running"}
    return item("shop/vm", *conditions, metadata={"generation": generation}, spec=spec, status=status)


def alert(name, severity="critical", namespace="openshift-etcd", **labels):
    labels = {"alertname": name, "severity": severity, "namespace": namespace, **labels}
    return {"labels": labels, "state": "firing", "activeAt": ago(20)}


def _after_the_update(ready):
    health = {kind: {} for kind in KINDS} | {"Deployment": {"shop/web": Mark(2, 2, "uid", 1, "1")}}
    note = to_config_maps(ago(NOTED), NEW, Position(OLD, ago(900_000), is_complete=True), health)
    return {"configmaps": note, "clusterversions": updated(), "deployments": [workload(ready)]}


CASES = {"workload_regressed": (STALL, _after_the_update(0), _after_the_update(2), AT_REST)}
