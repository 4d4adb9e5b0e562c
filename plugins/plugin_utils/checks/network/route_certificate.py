"""A Route has a certificate that is signed with SHA-1, or the router says that 4.16 cannot serve it."""

from collections.abc import Iterator
from typing import NamedTuple

from ..toolkit import Explained, Finding, Json, Resource, Snapshot, conditions_in, dig, key_of
from .certificates import bundle_of


class Unservable(NamedTuple):
    key: str
    evidence: list[str]


def _unservable(item: Json) -> Unservable | None:
    """A Route can hold its private key, so only these sentences are kept."""
    evidence = [
        f"The certificate {found.subject}, in spec.tls.{field}, is signed with SHA-1."
        for field in ("certificate", "caCertificate")
        for found in bundle_of(dig(item, "spec", "tls", field, default="")).certificates
        if found.is_weak
    ]
    said = (found for router in dig(item, "status", "ingress", default=()) for found in conditions_in(router))
    if warning := next((found for found in said if found.type == "UnservableInFutureVersions" and found.is_true), None):
        evidence += warning.as_evidence()
    return Unservable(key_of(item), evidence) if evidence else None


ROUTES = Resource(
    "routes", ("/apis/route.openshift.io/v1/routes",), optional=True, keep=_unservable, usable_in_part=True
)


class RouteCertificate(Explained):
    id = "route_certificate"
    source = "https://github.com/openshift/cluster-ingress-operator/blob/release-4.15/pkg/operator/controller/route-upgradeable/controller.go"
    since = (4, 12)
    gate = (4, 15)
    effect = "blocks_minor_update"
    impact = "The router of 4.16 rejects the Route, even if you acknowledge the gate in 4.15."
    resources = (ROUTES,)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for route in snapshot.items(ROUTES):
            remedy = (
                "Ask the Route's owner to replace the certificate and its chain with certificates that are signed "
                "with SHA-256."
            )
            yield Finding(
                object=route.key,
                summary="The router cannot serve this Route on 4.16 or later.",
                evidence=route.evidence,
                changes=[],
                remedy=remedy,
            )


RULE = RouteCertificate()
