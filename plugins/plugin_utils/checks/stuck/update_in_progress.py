"""The cluster is still applying another release than the target."""

from collections.abc import Iterator
from datetime import timedelta

from ...cluster.diagnosis import pools
from ..toolkit import Command, Explained, Finding, Reads, Snapshot, Version, age
from ..views import POOLS, VERSION, ClusterVersion, cluster_version

LONGEST_INSTALLATION = timedelta(hours=2)


class UpdateInProgress(Explained):
    id = "update_in_progress"
    source = "https://github.com/openshift/oc/blob/main/pkg/cli/admin/upgrade/upgrade.go"
    effect = "blocks_update"
    may_pass = True
    impact = "oc adm upgrade refuses to start an update until the previous update is complete."
    resources = (VERSION, POOLS)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield VERSION
        if cluster_version(snapshot).is_installing:
            yield POOLS

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        version, upgrade = cluster_version(snapshot), snapshot.upgrade
        progressing = version.condition("Progressing")
        unfinished = [Version.find(u.version) for u in version.history[:1] if progressing.is_true or not u.is_complete]
        if version.is_installing:
            yield _installing(snapshot, version)
        elif (applying := upgrade.in_progress or next(iter(unfinished), None)) and not upgrade.target.covers(applying):
            yield Finding(
                object="version",
                summary=(
                    f"The update to {upgrade.target} has to wait, because the cluster is still applying {applying}."
                ),
                evidence=progressing.as_evidence()
                if progressing
                else [f"The ClusterVersion's history does not show {applying} as Completed."],
                remedy=f"Wait until {applying} is complete, then assess again.",
                commands=[Command.oc("To follow the update, run", "adm upgrade")],
            )


def _installing(snapshot: Snapshot, version: ClusterVersion) -> Finding:
    """While it is young, its operators fail as they wait for each other. Later their faults are the news."""
    first, progressing = version.history[0], version.condition("Progressing")
    has_broken_pool = not snapshot.failure(POOLS) and any(map(pools.is_degraded, snapshot.items(POOLS)))
    is_young = age(first.started, snapshot.time) < LONGEST_INSTALLATION and not has_broken_pool
    remedy = "Wait until the installation is complete, then assess again. Operators fail meanwhile, which is normal."
    return Finding(
        object="version",
        summary=f"The cluster is still being installed with {first.version}, so it cannot be updated yet.",
        evidence=progressing.as_evidence() if progressing else ["The ClusterVersion's history has nothing Completed."],
        remedy=remedy
        if is_young
        else "The installation is stuck. Cure the other findings, and it completes by itself.",
        commands=[Command.oc("To see which operators it waits for, run", "get clusteroperators")],
        explains_all=is_young,
    )


RULE = UpdateInProgress()
