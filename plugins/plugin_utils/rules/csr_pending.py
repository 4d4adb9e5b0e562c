"""A kubelet's certificate request has not been decided."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from ..analysis.rule_bases import Explained
from ..base.objects import Json, dig, name_of
from ..model.findings import Finding
from ..model.reads import Resource
from ..model.snapshot import Snapshot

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


class CsrPending(Explained):
    id = "csr_pending"
    source = "https://github.com/kubernetes/api/blob/master/certificates/v1/types.go"
    effect = "advice"
    impact = "A node whose certificate runs out does not come back from its reboot."
    resources = (REQUESTS,)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for request in snapshot.items(REQUESTS):
            approve = shlex.join(["oc", "adm", "certificate", "approve", "--", request.name])
            yield Finding(
                request.name,
                "A kubelet's certificate request is pending.",
                [f"{request.name}: from {request.user}, since {request.since}"],
                remedy=f"It grants a node's identity. If the machine is yours: {approve}",
            )


RULE = CsrPending()
