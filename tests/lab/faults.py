"""Planting each fault, and looking at its symptom without the collection's help."""

from .api import refusal
from .control_plane import RBAC
from .processes import wait_for
from .standins import crds, samples_operator

RECORDS = "/api/v1/namespaces/kube-system/configmaps?labelSelector=remediation.ocp-upgrade%2Fundo"
HEALTH_NOTE = "/api/v1/namespaces/kube-system/configmaps?labelSelector=remediation.ocp-upgrade%2Fhealth"
UPDATE_LOG = "/api/v1/namespaces/kube-system/configmaps?labelSelector=remediation.ocp-upgrade%2Flog"
PRIVILEGED = f"{crds.SCCS}/privileged"
PODS = "/api/v1/namespaces/shop/pods"
SECRET_VALUE = "planted-environment-value"
SAMPLES_SETTINGS = {"samplesRegistry": "mirror.lab.invalid", "skippedTemplates": ["{{ 7*6 }}", "mysql-ephemeral"]}
ACM_ROLE = "open-cluster-management:assisted-service-1a2b3:assisted-service"
ACM_RULES = [{"apiGroups": [""], "resources": ["secrets", "serviceaccounts"], "verbs": ["get", "list", "watch"]}]
NETWORK_DRIVERS = {
    "lab.invalid/nfs": ("shell.sh", "nfs4"),
    "lab.invalid/s3": ("python.py", "fuse.s3fs"),
    "lab.invalid/cifs": ("compiled.c", "cifs"),
    "lab.invalid/gluster": ("symlinked.sh", "fuse.glusterfs"),
}
BLOCK_DRIVER = "lab.invalid/lvm"


def records(api):
    return api.items(RECORDS)


def forget_records(api):
    for record in (*records(api), *api.items(HEALTH_NOTE), *api.items(UPDATE_LOG)):
        api.delete(f"/api/v1/namespaces/kube-system/configmaps/{record['metadata']['name']}")


def scc(api, name, priority, drop=(), groups=("system:cluster-admins",), **fields):
    everything = {"allowPrivilegedContainer": name == "privileged", "requiredDropCapabilities": list(drop), **fields}
    return crds.replace(api, crds.SCCS, name, priority=priority, groups=list(groups), **everything)


def pod(api, name, namespace="shop", **spec):
    container = {"name": "app", "image": "lab.invalid/app", "env": [{"name": "PASSWORD", "value": SECRET_VALUE}]}
    api.namespace(namespace)
    return api.create(
        f"/api/v1/namespaces/{namespace}/pods",
        {"metadata": {"name": name}, "spec": {"containers": [container], **spec}},
    )


def remove_pods(api):
    for item in api.items("/api/v1/pods"):
        api.delete("/api/v1/namespaces/{namespace}/pods/{name}".format(**item["metadata"]))


def stock_sccs(api):
    """Pods that the SCCs, as shipped, leave as they are."""
    remove_pods(api)
    for item in api.items(crds.SCCS):
        api.delete(f"{crds.SCCS}/{item['metadata']['name']}")
    scc(api, "privileged", None, groups=["system:cluster-admins", "system:nodes"], users=["system:admin"])
    scc(api, "anyuid", 10, ["MKNOD"])
    scc(api, "restricted", None, ["KILL", "MKNOD"], groups=["system:authenticated"])

    def admitted():
        remove_pods(api)
        return "annotations" in pod(api, "db-1")["metadata"]

    wait_for(admitted, "SCC admission")
    pod(api, "web-1")


def mutating_scc(api):
    """An SCC added after db-1 and web-1 were admitted. It wants to drop a capability that they still have."""
    stock_sccs(api)
    scc(api, "hardened", 20, ["KILL", "MKNOD", "NET_RAW"], groups=["system:authenticated"])
    pod(api, "queue-1")


def refusal_of_unchanged_pod(api, name="web-1"):
    return refusal(lambda: api.put(f"{PODS}/{name}", api.get(f"{PODS}/{name}"))).partition("\n")[0]


def samples_on_4_2(api, architecture="s390x"):
    api.delete(samples_operator.DEPLOYMENT)
    if api.find(samples_operator.CONFIG):
        api.patch(samples_operator.CONFIG, {"metadata": {"finalizers": None}})
    crds.set_cluster_version(api, "4.2.29")
    crds.replace(api, crds.CLUSTER_OPERATORS, "openshift-samples", status=samples_operator.operator_status("4.2.29"))
    spec = {"architectures": [architecture], "managementState": "Managed", **SAMPLES_SETTINGS}
    metadata = {"finalizers": [samples_operator.FINALIZER], "labels": {"lab.invalid/team": "platform"}}
    crds.replace(api, crds.SAMPLES_CONFIGS, "cluster", metadata, spec=spec)
    samples_operator.deploy(api, "4.2.29", architecture)


def update_samples(api, release="4.3.18", architecture="s390x", available=True):
    crds.set_cluster_version(api, "4.2.29", updating_to=release)
    samples_operator.deploy(api, release, architecture, available)


def cluster_role(api, name, rules, **metadata):
    api.delete(f"{RBAC}/clusterroles/{name}")
    return api.create(f"{RBAC}/clusterroles", {"metadata": {"name": name, **metadata}, "rules": rules})


def bind(api, role, *subjects, name=None):
    api.delete(f"{RBAC}/clusterrolebindings/{name or role}")
    reference = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role}
    api.create(
        f"{RBAC}/clusterrolebindings", {"metadata": {"name": name or role}, "roleRef": reference, "subjects": subjects}
    )


def account(api, namespace, name):
    api.namespace(namespace)
    accounts = f"/api/v1/namespaces/{namespace}/serviceaccounts"
    if not api.find(f"{accounts}/{name}"):
        api.create(accounts, {"metadata": {"name": name}})
    return {"kind": "ServiceAccount", "namespace": namespace, "name": name}


def acm_hub(api, namespace="ocm", **role_metadata):
    cluster_role(api, ACM_ROLE, ACM_RULES, **role_metadata)
    bind(api, ACM_ROLE, account(api, namespace, "assisted-service"))


def acm_look_alike(api, namespace="tenant"):
    """All that a tenant can copy, and a harmless cluster-level binding that an administrator might have given."""
    bind(api, "system:auth-delegator", account(api, namespace, "assisted-service"), name="tenant-auth-delegator")
    labels = {"control-plane": "infrastructure-operator"}
    spec = {"serviceAccountName": "assisted-service", "containers": [{"name": "manager", "image": "lab.invalid/app"}]}
    deployments = f"/apis/apps/v1/namespaces/{namespace}/deployments"
    api.delete(f"{deployments}/infrastructure-operator")
    template = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": spec}}
    api.create(deployments, {"metadata": {"name": "infrastructure-operator"}, "spec": template})


def denial(plane, namespace, resource="clusterrolebindings", name="assisted-service"):
    """What the server tells the service account when it lists the resource. Empty if it may."""
    done = plane.oc("get", resource, f"--as=system:serviceaccount:{namespace}:{name}", "--output=name")
    return done.stderr.strip() if done.returncode else ""


def drivers(node):
    for driver, (fixture, file_system) in NETWORK_DRIVERS.items():
        node.install(driver, fixture)
        node.mount(driver, file_system)
    node.install(BLOCK_DRIVER, "block.sh")
    node.mount(BLOCK_DRIVER, "ext4", "rw,seclabel,relatime")


def capabilities(node, driver):
    return {key.lower(): value for key, value in node.init(driver).items()}.get("capabilities", {})
