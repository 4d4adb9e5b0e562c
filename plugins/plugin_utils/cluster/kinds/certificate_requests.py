"""The kubelets' certificate requests that have not been decided."""

from typing import NamedTuple

from ...base.objects import Json, dig, name_of
from ...model.reads import Resource

ROOT = "/apis/certificates.k8s.io"
SIGNERS = ("kubernetes.io/kube-apiserver-client-kubelet", "kubernetes.io/kubelet-serving")
BOOTSTRAPPER = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"


class Request(NamedTuple):
    name: str
    user: str
    since: str


def _pending(item: Json) -> Request | None:
    signer, user = dig(item, "spec", "signerName"), str(dig(item, "spec", "username"))
    # Before OpenShift 4.5 a request names no signer.
    is_a_kubelets = signer in SIGNERS if signer else user == BOOTSTRAPPER or user.startswith("system:node:")
    if not is_a_kubelets or dig(item, "status", "conditions"):
        return None
    return Request(name_of(item), user, item["metadata"]["creationTimestamp"])


REQUESTS = Resource(
    "certificatesigningrequests",
    (f"{ROOT}/v1/certificatesigningrequests", f"{ROOT}/v1beta1/certificatesigningrequests"),
    keep=_pending,
)
