"""A JSON patch annotation on the HyperConverged object changes a part of OpenShift Virtualization."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...model.details import digest_of_value
from ..toolkit import SHARED_ROLE, Change, Finding, Fixable, Json, Resource, Snapshot, annotations_of, edits, listing
from ..views import Editable, editable_fields

CAUTION = "The patches stop taking effect at once, and virtual machines may depend on them."


@dataclass(frozen=True, kw_only=True)
class Patched(Editable):
    digests: dict[str, str]
    """By annotation. A patch can set any value, so its text is not kept."""


def _patched(item: Json) -> Patched | None:
    digests = {key: digest_of_value(text) for key, text in annotations_of(item).items() if key.endswith("/jsonpatch")}
    return Patched(**editable_fields(item), digests=digests) if digests else None


PATCHED = Resource(
    "hyperconvergeds",
    ("/apis/hco.kubevirt.io/v1beta1/hyperconvergeds",),
    optional=True,
    keep=_patched,
    usable_in_part=True,
)


class VirtualizationJsonpatch(Fixable):
    id = "virtualization_jsonpatch"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/openshift-virtualization-operator/UnsupportedHCOModification.md"
    since = (4, 10)
    effect = "advice"
    impact = "An update can change the structure of the patched objects, and the patch then fails or does harm."
    role = SHARED_ROLE
    fix = "Removes the annotations."
    resources = (PATCHED,)
    writes = ("get+patch:hyperconvergeds.hco.kubevirt.io",)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for found in snapshot.items(PATCHED):
            summary = "This HyperConverged object patches parts of OpenShift Virtualization by annotation."
            finding = Finding(
                object=found.key,
                summary=summary,
                evidence=[f"The HyperConverged object has the annotation {listing(found.digests)}."],
            )
            yield self.offer(snapshot, finding, [_removal(snapshot, found, key) for key in found.digests], CAUTION)


def _removal(snapshot: Snapshot, found: Patched, annotation: str) -> Change:
    path, digest = ("metadata", "annotations", annotation), found.digests[annotation]
    return edits.rewrite(f"Remove the annotation {annotation}", snapshot, PATCHED, found.editable, path, digest)


RULE = VirtualizationJsonpatch()
