"""A kubelet's certificate request has not been decided."""

from collections.abc import Iterator
from typing import NamedTuple

from ..analysis.rule_bases import Explained
from ..base.objects import Json, dig, name_of
from ..model.findings import Finding
from ..model.reads import Resource
from ..model.snapshot import Snapshot

ROOT = "/apis/certificates.k8s.io"
SIGNERS = ("kubernetes.io/kube-apiserver-client-kubelet", "kubernetes.io/kubelet-serving")


class Request(NamedTuple):
    name: str
    user: str
    since: str


def _pending(item: Json) -> Request | None:
    if dig(item, "spec", "signerName") not in SIGNERS or dig(item, "status", "conditions"):
        return None
    return Request(name_of(item), str(dig(item, "spec", "username")), item["metadata"]["creationTimestamp"])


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
            yield Finding(
                request.name,
                "A kubelet's certificate request is pending.",
                [f"{request.name}: from {request.user}, since {request.since}"],
                remedy="It grants a node's identity. If the machine is yours: oc adm certificate approve NAME",
            )


RULE = CsrPending()
