"""The ClusterVersion has overrides that take objects out of its operator's hands."""

from collections.abc import Iterator

from ...cluster.kinds.cluster_version import OVERRIDES
from ..toolkit import Finding, Fixable, Snapshot, edits, key_of
from ..views import VERSION, cluster_version

# From this release the operator only warns of them in a patch update.
PATCHES_PASS = (4, 22)


class ClusterVersionOverrides(Fixable):
    id = role = "cluster_version_overrides"
    source = "https://github.com/openshift/cluster-version-operator/blob/main/pkg/payload/precondition/clusterversion/upgradeable.go"
    effect = "blocks_update"
    impact = (
        "The cluster refuses to update while any of its components is unmanaged. "
        "Up to 4.21, it refuses even a patch release."
    )
    fix = "Removes the unmanaged entries. The objects that they protected are overwritten, which cannot be undone."
    resources = (VERSION,)
    writes = ("patch:clusterversions.config.openshift.io=version",)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        version = cluster_version(snapshot)
        if unmanaged := [entry for entry in version.overrides if entry.get("unmanaged")]:
            finding = Finding(
                object="version",
                summary="The ClusterVersion has overrides that leave parts of the cluster unmanaged.",
                evidence=[f"{entry.get('kind')} {key_of({'metadata': entry})} is unmanaged." for entry in unmanaged],
                effect="blocks_minor_update" if snapshot.upgrade.start >= PATCHES_PASS else None,
            )
            values: dict[edits.Path, object] = {
                OVERRIDES: [e for e in version.overrides if e not in unmanaged] or edits.ABSENT
            }
            caution = "Any hot fix in these objects is overwritten, which cannot be undone. Save the objects first."
            yield self.offer_fields(
                snapshot, finding, "Remove the unmanaged overrides", VERSION, version, values, caution
            )


RULE = ClusterVersionOverrides()
