"""Budgets, webhooks, jobs and other things that workloads leave in the way."""

from lab.cases.configuration import definition
from lab.cases.objects import ADVICE, STALL, item
from lab.gates import LONG_AGO, condition


def budget(name="shop/db", allowed=0, healthy=1, metadata=None, labels=None, **spec):
    status = {"disruptionsAllowed": allowed, "expectedPods": healthy, "currentHealthy": healthy, "desiredHealthy": 1}
    spec = {"selector": {"matchLabels": labels or {"app": "db"}}, "minAvailable": 1, **spec}
    pod = item(f"{name}-1", condition("Ready", True), metadata={"labels": labels or {"app": "db"}})
    pod["status"]["phase"] = "Running"
    return {"poddisruptionbudgets": [item(name, metadata=metadata, status=status, spec=spec)], "pods": [pod]}


def machine(migratable=False, strategy="LiveMigrate", phase="Running"):
    can_move = condition("LiveMigratable", migratable, "DisksNotLiveMigratable", "PVC disk is not shared")
    spec, status = {"evictionStrategy": strategy}, {"phase": phase, "nodeName": "n1"}
    return {"virtualmachineinstances": [item("vms/a", can_move, spec=spec, status=status)]}


def webhook(ready=False, resources=("pods",), group="", **fields):
    rule = {"operations": ["CREATE"], "apiGroups": [group], "resources": list(resources)}
    service = {"service": {"namespace": "policy", "name": "hook"}}
    hook = {"name": "a", "failurePolicy": "Fail", "clientConfig": service, "rules": [rule], **fields}
    of_the_service = {"labels": {"kubernetes.io/service-name": "hook"}}
    return {
        "mutatingwebhookconfigurations": [item("policy", webhooks=[hook])],
        "services": [item("policy/hook", spec={"ports": [{"port": 443}]})],
        "endpointslices": [
            item("policy/hook-1", metadata=of_the_service, endpoints=[{"conditions": {"ready": ready}}])
        ],
        "namespaces": [item("shop")],
    }


def pruner(*endings):
    jobs = [item(f"image-pruner-{number}", condition(kind, True)) for number, kind in enumerate(endings)]
    return {"imagepruners": [item("cluster")], "jobs": jobs, "cronjobs": [item("image-pruner")]}


def unpack(ending):
    def owned(kind, name):
        return {"ownerReferences": [{"kind": kind, "name": name}]}

    spec = {"template": {"spec": {"containers": [{"name": "extract"}]}}}
    return {
        "subscriptions": [item("ops/backup", condition("BundleUnpackFailed", True), spec={"source": "mirror"})],
        "jobs": [item("ops/4f1c", condition(ending, True), metadata=owned("ConfigMap", "4f1c"), spec=spec)],
        "configmaps": [item("ops/4f1c", metadata=owned("CatalogSource", "mirror"))],
    }


def api_service(available):
    service = {"service": {"namespace": "a", "name": "b"}}
    return {"apiservices": [item("v1.metrics", condition("Available", available), spec=service)]}


def csr(*conditions):
    spec = {"signerName": "kubernetes.io/kubelet-serving"}
    return {"certificatesigningrequests": [item("csr-1", *conditions, spec=spec)]}


def deleted(at):
    return {"namespaces": [item("old", metadata={"deletionTimestamp": at})]}


CASES = {
    "pdb_blocks_drain": (STALL, budget(), budget(allowed=1, healthy=2)),
    "vm_blocks_drain": (STALL, machine() | definition(), machine(migratable=True)),
    "webhook_unreachable": (STALL, webhook(), webhook(ready=True)),
    "image_pruner": (STALL, pruner("Complete", "Failed"), pruner("Failed", "Complete")),
    "olm_bundle_unpack": (ADVICE, unpack("Failed"), unpack("Complete")),
    "api_service_unavailable": (ADVICE, api_service(False), api_service(True)),
    "namespace_terminating": (ADVICE, deleted(LONG_AGO), deleted("2999-01-01T00:00:00Z")),
    "csr_pending": (ADVICE, csr(), csr(condition("Approved", True))),
}
