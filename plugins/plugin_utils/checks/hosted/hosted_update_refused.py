"""HyperShift refuses the update of a hosted cluster, or would refuse one."""

from collections.abc import Iterator
from dataclasses import replace

from ..toolkit import (
    Condition,
    Explained,
    Finding,
    Note,
    Reads,
    Snapshot,
    Version,
    count,
    kubernetes_minor,
    listing,
)
from .hypershift import FIRST, FORCE, HOSTED_CLUSTERS, SOURCE, SUPPORTED, HostedCluster, described

UPGRADEABLE = "ClusterVersionUpgradeable"
STOPS = {
    "ReconciliationActive": ("it is paused", "Remove spec.pausedUntil from the HostedCluster, or wait until it ends."),
    "ValidReleaseImage": (
        "its release image is not valid",
        "Set spec.release.image to an image that the pull secret can read, and that is not of an earlier minor "
        "release. For a release that is newer than HyperShift supports, update the multicluster engine first.",
    ),
    "ValidConfiguration": ("its configuration is not valid", "Correct the field that the message names."),
    "SupportedHostedCluster": (
        "this HyperShift operator does not support its configuration",
        "Give the operator what the message asks for, or correct the HostedCluster.",
    ),
}
"""By the condition that, while it is False, stops every update: the cause, and its cure."""
IN_THE_CLUSTER = "Assess the hosted cluster itself, with its own kubeconfig, for the cause and its fix."
WAITS = "The request stays in spec.release, and the update starts by itself once the cause is gone."
NAMED = 5


class HostedUpdateRefused(Explained):
    id = "hosted_update_refused"
    source = f"{SOURCE}/hypershift-operator/controllers/hostedcluster/hostedcluster_controller.go"
    effect = "advice"
    impact = "The hosted cluster stays on its release. The management cluster's own update is not affected."
    since = FIRST
    resources = (HOSTED_CLUSTERS, SUPPORTED)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield HOSTED_CLUSTERS
        if snapshot.items(HOSTED_CLUSTERS):
            yield SUPPORTED

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        willing = []
        for cluster in snapshot.items(HOSTED_CLUSTERS):
            if finding := _refusal(cluster):
                yield replace(finding, commands=[described(cluster)])
            elif cluster.version and not cluster.update and not cluster.condition("Progressing").is_true:
                willing.append((cluster.key, cluster.version))
        if willing:
            yield from _outlook(willing, snapshot.one(SUPPORTED) or [])


def _refusal(cluster: HostedCluster) -> Finding | None:
    progressing, upgradeable = cluster.condition("Progressing"), cluster.condition(UPGRADEABLE)
    # HyperShift says Blocked for each of STOPS, even where no update was asked for.
    is_blocked = progressing.is_false and progressing.reason == "Blocked"
    is_stopped = any(cluster.condition(name).is_false for name in STOPS)
    is_waiting = is_blocked and (cluster.asks_for_another_image or not is_stopped)

    def found(what: str, why: str, condition: Condition, remedy: str, *more: str) -> Finding:
        refuses = "refuses the requested update" if is_waiting else f"would refuse {what}"
        release = [f"The hosted cluster runs {cluster.version}."] if cluster.version else []
        evidence = [*release, *more, *[WAITS] * is_waiting, *condition.as_evidence()]
        summary = f"HyperShift {refuses} of the HostedCluster, because {why}."
        return Finding(object=cluster.key, summary=summary, evidence=evidence, remedy=remedy)

    for name, (why, remedy) in STOPS.items():
        if (condition := cluster.condition(name)).is_false:
            return found("any update", why, condition, remedy)
    is_shut = bool(upgradeable) and not upgradeable.is_true
    # During an install or an update, the cluster is not upgradeable for that very reason.
    if is_shut and (is_blocked or (cluster.version and not cluster.update)):
        if cluster.forced_image:
            why = "it is not upgradeable, and the annotation that forces an update names only one image"
            remedy = f"Remove the annotation {FORCE}, which lets patch updates through again. {IN_THE_CLUSTER}"
            return found("any other update", why, upgradeable, remedy)
        if not cluster.has_own_control_plane_release:
            return found("a minor update", "it is not upgradeable", upgradeable, IN_THE_CLUSTER)
    if is_blocked:
        remedy = "Change the field of the HostedCluster that the message names. HyperShift then tries again by itself."
        return found("any update", "of what its message says", progressing, remedy)
    return None


def _outlook(willing: list[tuple[str, Version]], supported: list[str]) -> Iterator[Note]:
    newest = max(filter(None, map(Version.find, supported)), key=lambda version: version.release, default=None)
    # Counted by Kubernetes, because two releases of OpenShift can be the same to HyperShift.
    limit = kubernetes_minor(newest.release) if newest else None
    by_limit: dict[bool, list[str]] = {}
    for key, version in willing:
        is_at_limit = limit is not None and kubernetes_minor(version.release) >= limit
        by_limit.setdefault(is_at_limit, []).append(f"{key} ({version})")
    for is_at_limit, names in sorted(by_limit.items()):
        which = f"{count(len(names), 'hosted cluster')}: {listing(names, NAMED)}"
        if is_at_limit:
            yield Note(
                f"HyperShift would accept only a patch update of {which}. It supports releases up to {newest}, so "
                "update the multicluster engine before a minor update."
            )
        else:
            unseen = "" if newest else " It is not known which releases the operator supports."
            yield Note(
                f"HyperShift would accept a patch or minor update of {which}.{unseen} It does not check the update "
                "graph, so assess each hosted cluster with its target first."
            )


RULE = HostedUpdateRefused()
