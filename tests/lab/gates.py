"""The state of a current cluster that holds an update back, written as OpenShift's operators would write it."""

from . import faults
from .standins import crds, kubelet_logs

GATES = "/api/v1/namespaces/openshift-config-managed/configmaps/admin-gates"
ACKS = "/api/v1/namespaces/openshift-config/configmaps/admin-acks"
GATE = "ack-4.21-boot-image-opt-out-in-4.22"
GATE_OF_4_18 = "ack-4.18-gateway-api-management-in-4.19"
MASTERS = f"{crds.POOLS}/master"
PRUNER = f"{crds.PRUNERS}/cluster"
VERSION = f"{crds.CLUSTER_VERSIONS}/version"
CREDENTIALS = f"{crds.CLOUD_CREDENTIALS}/cluster"
NODE_CONFIG = f"{crds.NODE_CONFIGS}/cluster"
REGISTRY = "openshift-image-registry"
PRUNER_JOBS = f"/apis/batch/v1/namespaces/{REGISTRY}/jobs"
CRON_JOB = f"/apis/batch/v1/namespaces/{REGISTRY}/cronjobs/image-pruner"
UNPACK_JOB = "/apis/batch/v1/namespaces/openshift-marketplace/jobs/4f1c"
BUNDLE = "/api/v1/namespaces/openshift-marketplace/configmaps/4f1c"
SUBSCRIPTION = "/apis/operators.coreos.com/v1alpha1/namespaces/openshift-marketplace/subscriptions/backup"
HEALTH_CHECK = "/apis/machine.openshift.io/v1beta1/namespaces/openshift-machine-api/machinehealthchecks/workers"
OVERRIDE = {"kind": "Deployment", "group": "apps", "namespace": "openshift-dns-operator", "name": "dns-operator"}
LONG_AGO = "2026-01-01T00:00:00Z"


def afresh(api, path, **body):
    collection, _, name = path.rpartition("/")
    if "/namespaces/" in collection:
        api.namespace(collection.split("/")[-2])
    api.delete(path)
    return api.create(collection, {**body, "metadata": {"name": name, **body.get("metadata", {})}})


def condition(kind, status, reason="AsExpected", message=""):
    return {"type": kind, "status": str(status), "reason": reason, "message": message, "lastTransitionTime": LONG_AGO}


def gate(api, key=GATE):
    afresh(api, GATES, data={key: "Boot images will be updated by default. Opt out first, if you manage your own."})
    afresh(api, ACKS)


def pool(api, name="worker", updated=3, paused=False):
    status = {"machineCount": 3, "updatedMachineCount": updated, "configuration": {"name": "rendered-1"}}
    crds.replace(api, crds.POOLS, name, spec={"paused": paused, "configuration": {"name": "rendered-1"}}, status=status)


def health_check(plane, condition):
    spec = {"unhealthyConditions": [{"type": condition, "status": "Unknown", "timeout": "300s"}]}
    api, everywhere = plane.api, "/apis/machine.openshift.io/v1beta1/machinehealthchecks"
    if api.find(everywhere) is None:
        crds.install(plane, everywhere, kinds={everywhere: "MachineHealthCheck"}, namespaced=True)
    api.namespace("openshift-machine-api")
    api.delete(HEALTH_CHECK)
    head = {"apiVersion": "machine.openshift.io/v1beta1", "kind": "MachineHealthCheck", "metadata": {"name": "workers"}}
    api.create(HEALTH_CHECK.removesuffix("/workers"), {**head, "spec": spec})


def manual_credentials(api):
    crds.replace(api, crds.CLOUD_CREDENTIALS, "cluster", spec={"credentialsMode": "Manual"})


def overrides(api):
    entries = [{**OVERRIDE, "unmanaged": True}, {**OVERRIDE, "name": "other", "unmanaged": False}]
    api.patch(VERSION, {"spec": {"overrides": entries}})


def cgroup_v1(api):
    crds.set_cluster_version(api, "4.18.9")
    crds.replace(api, crds.NODE_CONFIGS, "cluster", spec={"cgroupMode": "v1"})


def _job_spec(container):
    containers = [{"name": container, "image": "lab.invalid/app"}]
    return {"template": {"spec": {"restartPolicy": "Never", "containers": containers}}}


def end_job(api, path, succeeded):
    kinds = ("SuccessCriteriaMet", "Complete") if succeeded else ("FailureTarget", "Failed")
    reason = "CompletionsReached" if succeeded else "DeadlineExceeded"
    times = {"startTime": LONG_AGO, **({"completionTime": LONG_AGO} if succeeded else {})}
    api.patch(f"{path}/status", {"status": {**times, "conditions": [condition(k, True, reason) for k in kinds]}})


def failed_pruner(api, **spec):
    _delete_jobs(api, PRUNER_JOBS)
    crds.replace(api, crds.PRUNERS, "cluster", spec={"ignoreInvalidImageReferences": False, **spec})
    afresh(api, CRON_JOB, spec={"schedule": "0 0 * * *", "jobTemplate": {"spec": _job_spec("app")}})
    afresh(api, f"{PRUNER_JOBS}/image-pruner-1", spec=_job_spec("app"))
    end_job(api, f"{PRUNER_JOBS}/image-pruner-1", succeeded=False)


def invalid_references(plane):
    """As the reason in the failed pruner's log."""
    kubelet_logs.start(plane)
    path = f"/api/v1/namespaces/{REGISTRY}/pods/pruner"
    plane.api.delete(path)
    faults.pod(plane.api, "pruner", REGISTRY, nodeName=kubelet_logs.NODE)
    plane.api.patch(path, {"metadata": {"labels": {"job-name": "image-pruner-1"}}})
    kubelet_logs.file_of(plane, REGISTRY, "pruner", False).write_text("The following objects have invalid references:")


def failed_unpack(api):
    def owned_by(kind, name):
        return {"ownerReferences": [{"apiVersion": "v1", "kind": kind, "name": name, "uid": "0"}]}

    _delete_jobs(api, UNPACK_JOB.rpartition("/")[0])
    afresh(api, BUNDLE, metadata=owned_by("CatalogSource", "mirror"))
    afresh(api, UNPACK_JOB, metadata=owned_by("ConfigMap", "4f1c"), spec=_job_spec("extract"))
    end_job(api, UNPACK_JOB, succeeded=False)
    head = {"apiVersion": "operators.coreos.com/v1alpha1", "kind": "Subscription"}
    status = {"conditions": [condition("BundleUnpackFailed", True)]}
    afresh(api, SUBSCRIPTION, **head, spec={"source": "mirror"}, status=status)


def _delete_jobs(api, collection):
    # With no garbage collector, a Job that is deleted by default keeps its finalizer for ever.
    api.request("DELETE", f"{collection}?propagationPolicy=Background")


def clear(api):
    for collection in (PRUNER_JOBS, UNPACK_JOB.rpartition("/")[0]):
        _delete_jobs(api, collection)
    for path in (GATES, ACKS, CRON_JOB, BUNDLE, SUBSCRIPTION, f"/api/v1/nodes/{kubelet_logs.NODE}"):
        api.delete(path)
    kinds = (crds.POOLS, crds.CLOUD_CREDENTIALS, crds.NODE_CONFIGS, crds.PRUNERS, crds.NETWORKS, crds.REQUEST_COUNTS)
    for collection in (*kinds, crds.CLUSTER_OPERATORS):
        api.request("DELETE", collection)
