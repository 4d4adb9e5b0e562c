"""Faults that show only once an update is under way, unless a rule looks for them."""

from .objects import STALL, item
from .troubles import DAYS, ago, node, pod, since

PLUGINS, SERVICE_CA = "consoleplugins.console.openshift.io", "openshift-service-ca/service-ca"


def stored(*versions, name=PLUGINS):
    spec = {"versions": [{"name": "v1", "storage": True}, {"name": "v1alpha1", "storage": False}]}
    return {"customresourcedefinitions": [item(name, spec=spec, status={"storedVersions": list(versions)})]}


def launcher(name="virt-launcher-erp-a", **spec):
    owner = {"kind": "VirtualMachineInstance", "name": "erp", "uid": "erp"}
    containers = [{"name": "main", "resources": {"requests": {"cpu": "400m", "memory": "16Gi"}}}]
    return pod(f"vms/{name}", metadata={"ownerReferences": [owner]}, containers=containers, **spec)


def limited_machine(hard="20Gi", used="16Gi", resource="requests.memory", strategy="LiveMigrate", **spec):
    status = {"phase": "Running", "nodeName": "n1"}
    machine = item("vms/erp", since(DAYS, "LiveMigratable", True), metadata={"uid": "erp"}, status=status)
    quota = item("vms/compute", spec={"hard": {resource: hard}, **spec}, status={"used": {resource: used}})
    return {
        "virtualmachineinstances": [machine | {"spec": {"evictionStrategy": strategy}}],
        "resourcequotas": [quota],
        "pods": [launcher()],
        "api_nodes": [node(), node("n2")],
    }


def granted(
    scc="privileged", group="system:authenticated", minutes=60, admitted="restricted", container=None, **context
):
    """The pod is two hours old, and `minutes` is the age of the grant."""
    rule = {"verbs": ["use"], "apiGroups": ["security.openshift.io"], "resources": ["securitycontextconstraints"]}
    binding = {"roleRef": {"kind": "ClusterRole", "name": "use"}, "subjects": [{"kind": "Group", "name": group}]}
    template = {"spec": {"containers": [{"name": "main", "securityContext": {"runAsNonRoot": True, **context}}]}}
    return {
        "clusterrolebindings": [item("for-all", metadata={"creationTimestamp": ago(minutes)}, **binding)],
        "clusterroles": [item("use", rules=[rule | {"resourceNames": [scc]}])],
        "securitycontextconstraints": [item(scc, runAsUser={"type": "RunAsAny"})],
        "deployments": [item(SERVICE_CA, spec={"template": template})],
        "pods": [pod(f"{SERVICE_CA}-1-a", container, metadata={"annotations": {"openshift.io/scc": admitted}})],
    }


CASES = {
    "stored_version": (STALL, stored("v1alpha1", "v1"), stored("v1"), ["4.20.9", "4.21.3"]),
    "vm_migration_quota": (STALL, limited_machine(), limited_machine("32Gi")),
    "scc_granted_to_all": (STALL, granted(), granted(group="system:serviceaccounts:shop")),
}
