"""Looking into API objects, where any field may be absent or null."""

import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

Json = dict[str, Any]
# On OpenShift 3 the name of such an object is the bearer token itself.
NAMED_BY_TOKEN = ("oauthaccesstokens", "oauthauthorizetokens")
GIT_MANAGERS = (
    ("argocd-controller", "argocd-application-controller"),
    ("kustomize-controller",),
    ("helm-controller",),
    ("helm",),
)
"""The field managers of Argo CD, of Flux's two controllers and of Helm."""
NAMESPACE_NAME = re.compile(r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?")


def dig(value: Any, *path: str, default: Any = None) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return default if value is None else value


def name_of(item: Json) -> str:
    return str(dig(item, "metadata", "name", default=""))


def namespace_of(item: Json) -> str:
    return str(dig(item, "metadata", "namespace", default=""))


def key_of(item: Json) -> str:
    """`namespace/name`, or `name` when cluster-scoped."""
    namespace = namespace_of(item)
    return f"{namespace}/{name_of(item)}" if namespace else name_of(item)


def text_map(mapping: Json | None) -> dict[str, str]:
    return {key: str(value or "") for key, value in (mapping or {}).items()}


def labels_of(item: Json) -> dict[str, str]:
    return text_map(dig(item, "metadata", "labels"))


def annotations_of(item: Json) -> dict[str, str]:
    return dict(dig(item, "metadata", "annotations", default={}))


@lru_cache(4096)
def parse_time(timestamp: str) -> datetime:
    return datetime.strptime(timestamp, "%Y-%m-%dT%H:%M:%S%z")


def age(timestamp: str, now: str) -> timedelta:
    """Without a valid timestamp it may be of any age."""
    try:
        return parse_time(now) - parse_time(timestamp)
    except ValueError:
        return timedelta.max


def account_of(pod_spec: Json) -> str:
    return str(pod_spec.get("serviceAccountName") or pod_spec.get("serviceAccount") or "default")


def is_platform(namespace: str) -> bool:
    """No tenant can ask for a project of such a name."""
    return namespace.startswith(("openshift-", "kube-")) or namespace in ("openshift", "default")


# The namespaces of OpenShift's own release. Add-ons such as openshift-gitops share their prefix.
_COMPONENTS = """
    apiserver authentication catalogd cloud-controller-manager cloud-credential cloud-network-config-controller
    cloud-platform-infra cluster-api cluster-csi-drivers cluster-machine-approver cluster-node-tuning cluster-olm
    cluster-samples cluster-storage cluster-version config config-managed console console-user-settings
    controller-manager dns etcd frr-k8s host-network image-registry infra ingress ingress-canary insights kni-infra
    kube-apiserver kube-controller-manager kube-proxy kube-scheduler kube-storage-version-migrator kubevirt-infra
    kuryr machine-api machine-config manila-csi-driver marketplace monitoring multus network network-console
    network-diagnostics network-node-identity node nutanix-infra oauth-apiserver openstack-infra operator-controller
    operator-lifecycle-manager ovirt-infra ovn-kubernetes route-controller-manager sdn service-ca
    user-workload-monitoring vsphere-infra
"""
_PAYLOAD = {f"openshift-{name}" for name in _COMPONENTS.split()}


def is_payload(namespace: str) -> bool:
    """A component's operator has a namespace of its own beside the component's."""
    return namespace.removesuffix("-operator") in _PAYLOAD
