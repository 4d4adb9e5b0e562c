"""The certificate authorities that the image or proxy configuration names are missing, unusable or about to expire."""

from collections.abc import Iterator
from datetime import timedelta

from ..toolkit import Explained, Finding, Json, Reads, Resource, Snapshot, age, count, dig
from ..views import CONFIG_API
from .certificates import BUNDLE_KEY, Bundle, bundle_in

NAMESPACE = "openshift-config"
SOON = timedelta(days=30)
SHOWN = 5


def _named_config_map(item: Json) -> str | None:
    return str(dig(item, "spec", "additionalTrustedCA", "name") or dig(item, "spec", "trustedCA", "name") or "") or None


def _settings(plural: str) -> Resource[str]:
    label = f"{plural}.config.openshift.io"
    return Resource(label, (f"{CONFIG_API}/{plural}",), "cluster", optional=True, keep=_named_config_map)


# By the finding's object: where the ConfigMap is named.
REFERENCES = {"images": (_settings("images"), "additionalTrustedCA"), "proxy": (_settings("proxies"), "trustedCA")}


class TrustedCa(Explained):
    id = "trusted_ca"
    source = "https://github.com/openshift/managed-notifications/blob/master/osd/additional_trusted_ca_missing.json"
    effect = "stalls_update"
    impact = (
        "Without these certificate authorities the image registry operator or the network operator is degraded, and "
        "the update waits."
    )
    resources = tuple(settings for settings, _ in REFERENCES.values())
    also_reads = (f"get:configmaps@{NAMESPACE}",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from self.resources
        yield from (bundle_in(NAMESPACE, name) for settings in self.resources for name in snapshot.items(settings))

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for subject, (settings, field) in REFERENCES.items():
            if not (name := snapshot.one(settings)):
                continue
            title, evidence = f"{NAMESPACE}/{name}", f"{settings.label}/cluster names {name} in spec.{field}."
            if (bundle := snapshot.one(bundle_in(NAMESPACE, name))) is None:
                summary = f"The ConfigMap {title}, which should hold trusted certificate authorities, does not exist."
                remedy = (
                    f"Create the ConfigMap with your certificates. If you no longer need any, clear spec.{field}.name."
                )
                yield Finding(object=subject, summary=summary, evidence=[evidence], changes=[], remedy=remedy)
            elif subject == "proxy":
                yield from _of_proxy(title, evidence, bundle, snapshot.time)


def _of_proxy(title: str, named: str, bundle: Bundle, now: str) -> Iterator[Finding]:
    if not bundle.certificates and not bundle.unparsed:
        summary = f"The ConfigMap {title} has no certificate in PEM form under the key {BUNDLE_KEY}."
        yield Finding(
            object="proxy",
            summary=summary,
            evidence=[named],
            changes=[],
            remedy=f"Put your certificate authorities under the key {BUNDLE_KEY}, as plain PEM.",
        )
        return
    renewed = {found.subject for found in bundle.certificates if age(found.expires, now) < -SOON}
    ending = [
        f"{found.subject} {'expired' if found.expires < now else 'expires'} at {found.expires}."
        for found in sorted(bundle.certificates, key=lambda found: found.expires, reverse=True)
        if found.subject not in renewed
    ]
    lines = [f"{count(bundle.unparsed, 'certificate')} in the ConfigMap could not be parsed."] * bool(
        bundle.unparsed
    ) + ending[:SHOWN]
    lines += [f"{len(ending) - SHOWN} more certificates have expired or expire soon."] * (len(ending) > SHOWN)
    if lines:
        summary = f"The ConfigMap {title} has certificate authorities that are expired, about to expire or unreadable."
        remedy = (
            "If your proxy or your mirror registry depends on one of these certificates, replace that certificate "
            "before the update."
        )
        yield Finding(
            object="proxy", summary=summary, evidence=[named, *lines], changes=[], remedy=remedy, effect="advice"
        )


RULE = TrustedCa()
