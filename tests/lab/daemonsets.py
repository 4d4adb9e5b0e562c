"""DaemonSets, and the real controller under real RBAC."""

from . import faults
from .control_plane import RBAC
from .processes import wait_for

ROLE = f"{RBAC}/clusterroles/system:controller:daemon-set-controller"
NAMESPACE = "monitoring"
EXPORTER = f"/apis/apps/v1/namespaces/{NAMESPACE}/daemonsets/exporter"
NODES = {"infra-1": {"region": "infra", "daemon": "yes"}, "app-1": {"region": "primary", "daemon": "yes"}, "app-2": {}}


def start_controller(plane, token=None):
    """With a token it acts as that account throughout, as OpenShift 3.5 has it."""
    if token:
        manager = plane.start_controller_manager("daemonset", token=token)
    else:
        flags = ["--use-service-account-credentials", "--service-account-private-key-file=signing.key"]
        manager = plane.start_controller_manager("daemonset,serviceaccount-token", *flags)
    manager.wait_for(lambda: "Starting daemon sets controller" in manager.output(), "the DaemonSet controller")
    return manager


def node(api, name, labels, taints=()):
    api.delete(f"/api/v1/nodes/{name}")
    room = {"pods": "20", "cpu": "4", "memory": "8Gi"}
    body = {"metadata": {"name": name, "labels": labels}, "status": {"capacity": room, "allocatable": room}}
    api.create("/api/v1/nodes", body)
    # Admission taints a new node as not ready, and no node controller runs to take that off.
    api.patch(f"/api/v1/nodes/{name}", {"spec": {"taints": list(taints)}})


def nodes(api):
    for name, labels in NODES.items():
        node(api, name, labels)


def create(api, name="exporter", namespace=NAMESPACE, **spec):
    faults.account(api, namespace, "default")
    labels = {"name": name}
    container = {"name": "c", "image": "lab.invalid/app", "env": [{"name": "PASSWORD", "value": faults.SECRET_VALUE}]}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container], **spec}}
    body = {"metadata": {"name": name}, "spec": {"selector": {"matchLabels": labels}, "template": template}}
    return api.create(f"/apis/apps/v1/namespaces/{namespace}/daemonsets", body)


def served_nodes(api, name="exporter", namespace=NAMESPACE):
    def node_of(spec):
        if "nodeName" in spec:
            return spec["nodeName"]
        terms = spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"]
        return terms[0]["matchFields"][0]["values"][0]

    pods = api.items(f"/api/v1/namespaces/{namespace}/pods?labelSelector=name%3D{name}")
    return sorted(node_of(pod["spec"]) for pod in pods)


def refusal(api, name="exporter", namespace=NAMESPACE):
    """Waits for the controller to say why it made no pod."""
    uid = api.get(f"/apis/apps/v1/namespaces/{namespace}/daemonsets/{name}")["metadata"]["uid"]
    events = f"/api/v1/namespaces/{namespace}/events?fieldSelector=reason%3DFailedCreate,involvedObject.uid%3D{uid}"
    return wait_for(lambda: api.items(events), "a FailedCreate event")[-1]["message"]


def forbid_pod_creation(plane, role=ROLE, user="system:serviceaccount:kube-system:daemon-set-controller"):
    rules = plane.api.get(role)["rules"]
    for rule in rules:
        if rule["resources"] == ["pods"] and "create" in rule["verbs"]:
            rule["verbs"].remove("create")
    plane.api.patch(role, {"rules": rules})
    wait_for(lambda: plane.oc("auth", "can-i", "create", "pods", f"--as={user}").returncode, "the role to take effect")
    return rules


def starved_exporter(plane):
    nodes(plane.api)
    start_controller(plane)
    forbid_pod_creation(plane)
    create(plane.api, nodeSelector={"daemon": "yes"})
    return refusal(plane.api)
