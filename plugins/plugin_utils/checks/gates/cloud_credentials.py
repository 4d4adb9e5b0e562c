"""Cloud credentials are managed by hand, and nobody has said that they are ready for the next release."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..toolkit import (
    Effect,
    Finding,
    Fixable,
    Json,
    Note,
    Reads,
    Release,
    Resource,
    Snapshot,
    Version,
    approvals,
    final_target,
    managed,
    release_name,
)
from ..views import INFRASTRUCTURE, OPERATORS, VERSION, Editable, Infrastructure, editable_fields

MARK = "cloudcredential.openshift.io/upgradeable-to"
ANNOTATION, MODE = ("metadata", "annotations", MARK), ("spec", "credentialsMode")
SEMANTIC_VERSION = re.compile(r"v?(\d{1,2})\.(\d{1,3})(\.\d+([-+][0-9A-Za-z.+-]+)?)?")
# By platform, the first release whose operator looks for the annotation.
CHECKED_FROM = dict.fromkeys(("AWS", "GCP", "OpenStack", "oVirt", "VSphere", "KubeVirt"), (4, 8)) | {"Azure": (4, 10)}
NO_CLOUD = ("None", "BareMetal", "Libvirt")


def _credentials(item: Json) -> Editable:
    return Editable(**editable_fields(item, ANNOTATION, MODE))


CREDENTIALS = Resource(
    "cloudcredentials",
    ("/apis/operator.openshift.io/v1/cloudcredentials",),
    "cluster",
    optional=True,
    keep=_credentials,
)


class CloudCredentials(Fixable):
    id = role = "cloud_credentials"
    source = "https://github.com/openshift/cloud-credential-operator/blob/master/pkg/operator/utils/utils.go"
    effect = "blocks_minor_update"
    lead_time = "days"
    impact = "A new release can need new cloud permissions, and in Manual mode nothing grants them for you."
    fix = (
        "Sets the `upgradeable-to` annotation to the next release, and never further. "
        "Each release needs its own approval."
    )
    since = (4, 8)
    resources = (CREDENTIALS, VERSION, OPERATORS, INFRASTRUCTURE)
    writes = ("patch:cloudcredentials.operator.openshift.io=cluster",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (CREDENTIALS, VERSION)
        if (item := snapshot.one(CREDENTIALS)) and item.value(MODE) == "Manual":
            yield from (OPERATORS, INFRASTRUCTURE)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        item, upgrade = snapshot.one(CREDENTIALS), snapshot.upgrade
        if not item:
            return
        mark = str(item.value(ANNOTATION) or "")
        match = SEMANTIC_VERSION.fullmatch(mark)
        ready_for = (int(match[1]), int(match[2])) if match else (0, 0)
        following = upgrade.after(upgrade.start)
        finding = partial(Finding, object="cluster", evidence=[f"The annotation {MARK} is {mark or 'unset'}."])
        if ready_for > max(following, upgrade.target.release):
            summary = (
                "The annotation names a release beyond the target, which turns off the credentials check up to that "
                "release."
            )
            yield finding(
                summary=summary,
                remedy="Set the annotation to the release for which you have prepared the credentials.",
                effect="advice",
            )
        elif item.value(MODE) != "Manual" or not (effect := _effect(snapshot)):
            return
        elif ready_for <= upgrade.start:
            release = _as_annotation(following, final_target(snapshot))
            remedy = (
                f"First grant the cloud permissions that the CredentialsRequests of {release} ask for, with ccoctl or "
                "by hand."
            )
            if effect == "advice":
                summary = (
                    "The cloud credentials are managed by hand, and OpenShift does not check them on this platform."
                )
                yield finding(summary=summary, remedy=remedy, effect=effect)
                return
            found = finding(
                summary="The cloud credentials are not marked as ready for the next release.", remedy=remedy
            )
            caution = (
                f"You confirm that the cloud permissions for {release} are in place. Nothing checks that they are."
            )
            values: dict[tuple[str, ...], str] = {ANNOTATION: release}
            found = replace(found, approved_as=_named_release(snapshot, following))
            offer = partial(self.offer_fields, snapshot, found, f"Set {MARK} to {release}", CREDENTIALS, item, values)
            yield offer(caution, by_name=True) if upgrade.is_minor else found
        if item.value(MODE) == "Manual" and upgrade.is_minor and not managed.service_of(snapshot).provider:
            for later in (release for release in upgrade.path[1:] if release >= ready_for):
                entry = approvals.entry(self.id, release_name(upgrade.after(later)))
                yield Note(
                    f"The cloud credentials must be prepared again for the update from {upgrade.hop(later)}. "
                    f"To confirm in advance that they are ready, approve {entry}.",
                    gate=later,
                )


def _named_release(snapshot: Snapshot, release: Release) -> str:
    """As the user has approved it, with a patch or without."""
    name, target = release_name(release), snapshot.upgrade.target
    is_exact = target.release == release and snapshot.approved.names(f"{CloudCredentials.id}:{target}")
    return str(target) if is_exact else name


def _as_annotation(release: Release, target: Version) -> str:
    """The operator takes only a semantic version, which 4.19.z is not."""
    return (
        str(target) if target.release == release and SEMANTIC_VERSION.fullmatch(str(target)) else release_name(release)
    )


def _effect(snapshot: Snapshot) -> Effect | None:
    """Of a missing annotation in Manual mode. None where the cluster has no cloud credentials to prepare."""
    # A role or a gather of release 0.2.0 lacks the Infrastructure. The operator's own word then has to do.
    infrastructure = (None if snapshot.failure(INFRASTRUCTURE) else snapshot.one(INFRASTRUCTURE)) or Infrastructure()
    operators = [] if snapshot.failure(OPERATORS) else snapshot.items(OPERATORS)
    operator = next((operator for operator in operators if operator.name == "cloud-credential"), None)
    if operator and operator.condition("Upgradeable").reason == "MissingUpgradeableAnnotation":
        return "blocks_minor_update"
    if infrastructure.platform in NO_CLOUD or (not operator and (operators or infrastructure.is_hosted)):
        return None
    if infrastructure.platform:
        first = CHECKED_FROM.get(infrastructure.platform)
        return "blocks_minor_update" if first and first <= snapshot.upgrade.start else "advice"
    return "advice" if operator and operator.condition("Upgradeable").is_true else "blocks_minor_update"


RULE = CloudCredentials()
