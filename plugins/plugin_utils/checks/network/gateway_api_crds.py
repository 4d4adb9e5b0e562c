"""The cluster has Gateway API CRDs, which the ingress operator manages from 4.19."""

from collections.abc import Iterator

from ..toolkit import Explained, Finding, Json, Reads, Resource, Snapshot, listing, name_of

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
    impact = (
        "The ingress operator of 4.19 replaces the five standard Gateway API CRDs, and is degraded while any other "
        "Gateway API CRD exists."
    )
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
                object=name,
                summary="4.19 does not manage this Gateway API CRD, so the CRD would degrade the ingress operator.",
                evidence=[f"4.19 accepts only {listing(sorted(MANAGED))}, even if you acknowledge the gate."],
                remedy=(
                    "Back up this CRD's objects, and migrate whatever uses them. "
                    "Then delete the CRD, which deletes those objects too."
                ),
            )
        if standard := sorted(names & MANAGED):
            yield Finding(
                object=GROUPS[0],
                summary="From 4.19 the ingress operator replaces these Gateway API CRDs with its own.",
                evidence=[f"The cluster has {listing(standard)}."],
                remedy=(
                    "Update these CRDs to the standard channel of Gateway API 1.2.1, and stop whatever installs "
                    "them. Then, on 4.18, acknowledge the gate ack-4.18-gateway-api-management-in-4.19."
                ),
                effect="advice",
            )


def _may_have_some(snapshot: Snapshot) -> bool:
    """A cluster's CRDs come to tens of megabytes, and its APIServices show their groups for far less."""
    return bool(snapshot.failure(SERVED) or snapshot.items(SERVED))


RULE = GatewayApiCrds()
