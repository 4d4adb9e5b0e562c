"""ROSA and OpenShift Dedicated, where Red Hat runs the platform and its webhooks refuse some of a customer's writes."""

import re
from collections.abc import Iterator

from ..base.objects import Json, is_payload, name_of
from ..base.paths import Collection
from ..model.details import OnObject
from ..model.findings import Change
from ..model.reads import Resource
from ..model.snapshot import Snapshot

SRE_NAMESPACES = re.compile(
    r"default|dedicated-admin|openshift|(kube|redhat)-.+"
    r"|openshift-(addon|aws-vpce|backplane|cloud-ingress|custom-domains|deployment-validation|managed|must-gather"
    r"|observability|ocm-agent|osd|rbac-permissions|route-monitor|security|splunk-forwarder|sre|validation|velero)(-.+)?"
)
CAUTIONS = {
    "machineconfiguration.openshift.io": "On ROSA and OSD only the group cluster-admins may change a pool.",
    "admissionregistration.k8s.io": "On ROSA and OSD, Red Hat's own webhook may refuse this change.",
}


def _is_red_hats(configuration: Json) -> bool | None:
    return name_of(configuration) == "sre-regular-user-validation" or None


# Listed, because the read-only role may not get one by name.
GUARD = Resource(
    "validatingwebhookconfigurations",
    tuple(f"/apis/admissionregistration.k8s.io/{v}/validatingwebhookconfigurations" for v in ("v1", "v1beta1")),
    keep=_is_red_hats,
)


def is_managed(snapshot: Snapshot) -> bool:
    """False where that cannot be read. Red Hat's webhook then has the last word."""
    return not snapshot.failure(GUARD) and any(snapshot.items(GUARD))


def _written(snapshot: Snapshot, changes: list[Change]) -> Iterator[Collection]:
    if is_managed(snapshot):
        yield from (Collection.at(c.details.collections[0]) for c in changes if isinstance(c.details, OnObject))


def left_to_provider(snapshot: Snapshot, changes: list[Change]) -> str:
    """What to do in place of changes that are Red Hat's to make. Empty if they are the customer's."""
    for kind in _written(snapshot, changes):
        if kind.plural == "clusterversions" or is_payload(kind.namespace) or SRE_NAMESPACES.fullmatch(kind.namespace):
            what = f"the namespace {kind.namespace}" if kind.namespace else "the ClusterVersion"
            return (
                f"Red Hat manages {what} on ROSA and OSD, so no change is offered. "
                "Use OpenShift Cluster Manager, or open a support case."
            )
    return ""


def caution(snapshot: Snapshot, changes: list[Change]) -> str:
    return next((CAUTIONS[kind.group] for kind in _written(snapshot, changes) if kind.group in CAUTIONS), "")
