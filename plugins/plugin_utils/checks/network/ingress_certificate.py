"""An IngressController's default certificate is signed with SHA-1, or has its domain only in the common name."""

import re
from collections.abc import Iterator

from ...cluster.diagnosis.culprits import ROUTERS
from ..toolkit import Explained, Finding, Reads, Snapshot, Upgrade, as_one_line
from . import ingress_controllers
from .certificates import bundle_in

# The ingress operator publishes the default IngressController's chain here, so no Secret has to be read.
DEFAULT_CHAIN = bundle_in("openshift-config-managed", "default-ingress-cert")
DEFAULT = "openshift-ingress-operator/default"
LAST_WITH_SHA1 = (4, 15)
COMPLAINT = re.compile(r"certificate in secret \S+ has (?:legacy|weak)[^,(\n]*(?:\((?:CN|SAN)\)[^,(\n]*)*")
REMEDY = (
    "Have the certificate and its chain issued again, with SHA-256 and with the wildcard domain as a subject "
    "alternative name. Put the new certificates in the Secret that spec.defaultCertificate names."
)


class IngressCertificate(Explained):
    id = "ingress_certificate"
    source = "https://github.com/openshift/cluster-ingress-operator/pull/1014"
    since = (4, 12)
    effect = "blocks_minor_update"
    impact = "The ingress operator refuses the update. The router of 4.16 does not start with a SHA-1 certificate."
    resources = (*ingress_controllers.READS, DEFAULT_CHAIN, ROUTERS)

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return not upgrade.is_minor

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from ingress_controllers.reads(snapshot)
        if snapshot.upgrade.start <= LAST_WITH_SHA1:
            yield DEFAULT_CHAIN
            yield from [ROUTERS] * bool(_weak_links(snapshot))

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        refused = set()
        for controller in ingress_controllers.refusing(snapshot):
            if complaint := COMPLAINT.search(controller.condition("Upgradeable").message):
                refused.add(controller.key)
                summary = "The ingress operator refuses this IngressController's default certificate."
                yield Finding(
                    object=controller.key,
                    summary=summary,
                    evidence=[f"The {as_one_line(complaint[0])}."],
                    changes=[],
                    remedy=REMEDY,
                )
        # The operator looks for SHA-1 only on the later patches of 4.15.
        if DEFAULT not in refused and snapshot.upgrade.start <= LAST_WITH_SHA1 and (weak := _weak_links(snapshot)):
            summary = "The default certificate's chain has a SHA-1 signature, which 4.16 does not accept."
            yield Finding(
                object=DEFAULT,
                summary=summary,
                evidence=[*_secret(snapshot), *weak],
                changes=[],
                remedy=REMEDY,
                gate=LAST_WITH_SHA1,
            )


def _weak_links(snapshot: Snapshot) -> list[str]:
    chain = [found for bundle in snapshot.items(DEFAULT_CHAIN) for found in bundle.certificates]
    return [f"{found.subject} is signed with SHA-1." for found in chain if found.is_weak]


def _secret(snapshot: Snapshot) -> list[str]:
    """The fault is certain without it."""
    routers = [] if snapshot.failure(ROUTERS) else snapshot.items(ROUTERS)
    own = (router.certificate for router in routers if router.name == "default" and router.certificate)
    return [f"The chain is in the Secret openshift-ingress/{name}." for name in own]


RULE = IngressCertificate()
