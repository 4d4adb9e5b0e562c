"""Cloud credentials are managed by hand, and nobody has said that they are ready for the next release."""

import re
from collections.abc import Iterator
from functools import partial

from ..analysis.kinds.cluster_version import VERSION
from ..analysis.kinds.common import Editable, editable_fields
from ..analysis.rule_bases import Fixable
from ..base.objects import Json
from ..model.findings import Finding, Note
from ..model.reads import Resource
from ..model.snapshot import Snapshot

MARK = "cloudcredential.openshift.io/upgradeable-to"
ANNOTATION, MODE = ("metadata", "annotations", MARK), ("spec", "credentialsMode")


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
    id = "cloud_credentials"
    source = "https://github.com/openshift/cloud-credential-operator/blob/master/pkg/operator/utils/utils.go"
    effect = "blocks_minor_update"
    impact = "A new release can need new cloud permissions, and in Manual mode nothing grants them for you."
    fix = "Sets the `upgradeable-to` annotation to the next release on the path, and never further."
    since = (4, 7)
    resources = (CREDENTIALS, VERSION)
    writes = ("patch:cloudcredentials.operator.openshift.io=cluster",)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        item, upgrade = snapshot.one(CREDENTIALS), snapshot.upgrade
        if not item:
            return
        mark = str(item.value(ANNOTATION) or "")
        match = re.fullmatch(r"v?(\d{1,2})\.(\d{1,3})(\.\d+([-+].*)?)?", mark)
        ready_for = (int(match[1]), int(match[2])) if match else (0, 0)
        following = upgrade.after(upgrade.start)
        finding = partial(Finding, "cluster", evidence=[f"{MARK}: {mark or 'unset'}"])
        if ready_for > max(following, upgrade.target.release):
            summary = "The annotation names a release beyond the target, which silences the check for all up to it."
            yield finding(summary, remedy="Set it to the release that you have prepared.", effect="advice")
        elif item.value(MODE) != "Manual":
            return
        elif ready_for <= upgrade.start:
            release = str(upgrade.target) if upgrade.target.release == following else "{}.{}".format(*following)
            remedy = (
                f"First give the cluster the permissions of {release}'s CredentialsRequests, with ccoctl or by hand."
            )
            found = finding("The cloud credentials are not marked as ready for the next release.", remedy=remedy)
            caution = f"It attests that the cloud permissions of {release} are in place. Nothing checks that."
            offer = partial(self.offer_fields, snapshot, found, f"Set {MARK} to {release}", CREDENTIALS, item)
            yield offer({ANNOTATION: release}, caution) if upgrade.is_minor else found
        elif ready_for < upgrade.target.release:
            yield Note(f"The cloud credentials must be prepared again for the update from {upgrade.hop(ready_for)}.")


RULE = CloudCredentials()
