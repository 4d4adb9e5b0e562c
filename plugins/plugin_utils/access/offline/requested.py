"""The lists that a gather was sure to ask for. Where it has no file of such a list, the cluster had no object."""

import re
from collections.abc import Iterable

from ...base.objects import Json, dig
from ...base.versions import Release, Version

BY_DEFAULT_SINCE: dict[str, Release] = {
    "certificatesigningrequests.certificates.k8s.io": (4, 1),
    "persistentvolumes": (4, 1),
    "imagecontentsourcepolicies.operator.openshift.io": (4, 4),
    "csidrivers.storage.k8s.io": (4, 6),
    "catalogsources.operators.coreos.com": (4, 6),
    "clusterserviceversions.operators.coreos.com": (4, 6),
    "installplans.operators.coreos.com": (4, 6),
    "subscriptions.operators.coreos.com": (4, 6),
    "clusterresourcequotas.quota.openshift.io": (4, 17),
}
"""From `collection-scripts/gather` and `gather_olm` in the release branches of openshift/must-gather."""
IF_NO_VERSION = (4, 6)
# Its operator gives a namespace, which oc ignores for a cluster-scoped kind.
IN_NO_NAMESPACE = ("clusterautoscalers.autoscaling.openshift.io",)
SKIPPED = re.compile(r"skipping gathering ([\w.-]+) due to error: (?!the server doesn't have a resource type)")


def by_default(cluster_versions: Iterable[Json]) -> set[str]:
    """The kinds of a default must-gather. During an update, its image may still be the old release's."""
    history = (entry for item in cluster_versions for entry in dig(item, "status", "history", default=()))
    completed = (Version.find(str(entry.get("version"))) for entry in history if entry.get("state") == "Completed")
    release = next((version.release for version in completed if version), IF_NO_VERSION)
    return {kind for kind, since in BY_DEFAULT_SINCE.items() if since <= release}


def related_to(operator: Json) -> set[tuple[str, str]]:
    """Each kind with its namespace, which is empty for all of them. An entry with no name means a whole list."""
    found = set()
    for entry in dig(operator, "status", "relatedObjects", default=()):
        if not entry.get("name"):
            kind = f"{entry.get('resource')}.{entry.get('group') or ''}".rstrip(".")
            found.add((kind, "" if kind in IN_NO_NAMESPACE else str(entry.get("namespace") or "")))
    return found


def skipped_in(log: str) -> set[str]:
    """The kinds that the must-gather's own log says it could not list."""
    return set(SKIPPED.findall(log))
