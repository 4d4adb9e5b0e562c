"""A kubelet's certificate request has not been decided."""

from collections.abc import Iterator

from ...cluster.kinds.nodes import REQUESTS
from ..toolkit import Command, Explained, Finding, Snapshot


class CsrPending(Explained):
    id = "csr_pending"
    source = "https://github.com/kubernetes/api/blob/master/certificates/v1/types.go"
    effect = "advice"
    impact = "A node whose certificate expires does not rejoin the cluster after its reboot."
    resources = (REQUESTS.in_part(),)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for request in snapshot.items(REQUESTS.in_part()):
            approve = Command(
                "If the machine is yours, run", ["oc", "adm", "certificate", "approve", "--", request.name]
            )
            yield Finding(
                object=request.name,
                summary="A kubelet's certificate request is pending.",
                evidence=[f"The request {request.name} from {request.user} has been pending since {request.since}."],
                remedy="Approving the request gives a machine the identity of a node.",
                commands=[approve],
            )


RULE = CsrPending()
