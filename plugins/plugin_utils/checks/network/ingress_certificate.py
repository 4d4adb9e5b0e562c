"""An IngressController's default certificate is signed with SHA-1, or has its domain only in the common name."""

import re
from collections.abc import Iterator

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
    resources = (*ingress_controllers.READS, DEFAULT_CHAIN)

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return not upgrade.is_minor

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from ingress_controllers.reads(snapshot)
        if snapshot.upgrade.start <= LAST_WITH_SHA1:
            yield DEFAULT_CHAIN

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
        if DEFAULT not in refused and snapshot.upgrade.start <= LAST_WITH_SHA1:
            chain = [found for bundle in snapshot.items(DEFAULT_CHAIN) for found in bundle.certificates]
            if weak := [f"{found.subject} is signed with SHA-1." for found in chain if found.is_weak]:
                summary = "The default certificate's chain has a SHA-1 signature, which 4.16 does not accept."
                yield Finding(
                    object=DEFAULT, summary=summary, evidence=weak, changes=[], remedy=REMEDY, gate=LAST_WITH_SHA1
                )


RULE = IngressCertificate()
