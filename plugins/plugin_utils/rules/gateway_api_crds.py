"""The cluster has Gateway API CRDs, which the ingress operator manages from 4.19."""

from collections.abc import Iterator

from ..analysis.rule_bases import Explained
from ..base.objects import Json, name_of
from ..base.text import listing
from ..model.findings import Finding
from ..model.reads import Reads, Resource
from ..model.snapshot import Snapshot

GROUPS = ("gateway.networking.k8s.io", "gateway.networking.x-k8s.io")
MANAGED = {
    f"{plural}.{GROUPS[0]}" for plural in ("gatewayclasses", "gateways", "grpcroutes", "httproutes", "referencegrants")
}


def _of_gateway_api(item: Json) -> str | None:
    """The name of a CRD ends in its group, and so does that of an APIService."""
    return name_of(item) if name_of(item).partition(".")[2] in GROUPS else None


SERVED = Resource("apiservices", ("/apis/apiregistration.k8s.io/v1/apiservices",), keep=_of_gateway_api)
DEFINITIONS = Resource(
    "customresourcedefinitions",
    ("/apis/apiextensions.k8s.io/v1/customresourcedefinitions",),
    keep=_of_gateway_api,
    usable_in_part=True,
)


class GatewayApiCrds(Explained):
    id = "gateway_api_crds"
    source = (
        "https://github.com/openshift/openshift-docs/blob/main/modules/nw-ingress-gateway-api-manage-succession.adoc"
    )
    effect = "stalls_update"
    lead_time = "days"
    impact = "The ingress operator of 4.19 replaces the five standard CRDs, and is degraded while there is any other."
    since = (4, 12)
    gate = (4, 18)
    resources = (SERVED, DEFINITIONS)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield SERVED
        if _may_have_some(snapshot):
            yield DEFINITIONS

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        names = set(snapshot.items(DEFINITIONS)) if _may_have_some(snapshot) else set()
        for name in sorted(names - MANAGED):
            yield Finding(
                name,
                "This Gateway API CRD is not one that 4.19 manages, so it would degrade the ingress operator.",
                [f"4.19 accepts only {listing(sorted(MANAGED))}. Acknowledging its gate does not change that."],
                remedy="Back up this CRD's objects and move their users off them. Then delete the CRD, "
                "which deletes those objects too.",
            )
        if standard := sorted(names & MANAGED):
            yield Finding(
                GROUPS[0],
                "From 4.19 the ingress operator replaces these Gateway API CRDs with its own.",
                [f"The cluster has {listing(standard)}."],
                remedy="Bring them to the standard channel of Gateway API 1.2.1, and stop whatever installs them. "
                "On 4.18, then acknowledge the gate ack-4.18-gateway-api-management-in-4.19.",
                effect="advice",
            )


def _may_have_some(snapshot: Snapshot) -> bool:
    """A cluster's CRDs come to tens of megabytes, and its APIServices show their groups for far less."""
    return bool(snapshot.failure(SERVED) or snapshot.items(SERVED))


RULE = GatewayApiCrds()
