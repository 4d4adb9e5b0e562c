"""The certificate that the OAuth route serves has expired, or is about to."""

from collections.abc import Iterator
from datetime import timedelta

from ..toolkit import Explained, Finding, Snapshot, age
from .certificates import bundle_in

# The authentication operator publishes the route's chain here, so no Secret has to be read.
SERVED = bundle_in("openshift-config-managed", "oauth-serving-cert")
SOON = timedelta(days=7)
REMEDY = (
    "Renew the certificate in the Secret that spec.defaultCertificate of the default IngressController names. If "
    "spec.componentRoutes of ingresses.config.openshift.io/cluster names another Secret for oauth-openshift, use "
    "that Secret."
)


class OauthCertificate(Explained):
    id = "oauth_certificate"
    source = "https://github.com/openshift/managed-notifications/blob/master/osd/auth_operator_cert_expired.json"
    since = (4, 9)
    effect = "stalls_update"
    impact = "Nobody can log in, and the update waits for the authentication operator, which is unavailable."
    resources = (SERVED,)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        chain = snapshot.one(SERVED)
        # The server's own comes first. If one did not parse, the first of the others may be an authority's.
        if not chain or not chain.certificates or chain.unparsed:
            return
        own = chain.certificates[0]
        if (overdue := age(own.expires, snapshot.time)) > -SOON:
            has_expired = overdue > timedelta()
            summary = f"The certificate of the OAuth route {'expired' if has_expired else 'expires'} at {own.expires}."
            evidence = [f"The certificate's subject is {own.subject}, as published in {SERVED.label}."]
            subject = "openshift-authentication/oauth-openshift"
            yield Finding(
                object=subject,
                summary=summary,
                evidence=evidence,
                changes=[],
                remedy=REMEDY,
                effect=None if has_expired else "advice",
            )


RULE = OauthCertificate()
