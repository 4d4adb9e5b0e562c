"""The cluster is still applying another release than the target."""

from collections.abc import Iterator

from ..toolkit import Command, Explained, Finding, Snapshot, Version
from ..views import VERSION, cluster_version


class UpdateInProgress(Explained):
    id = "update_in_progress"
    source = "https://github.com/openshift/oc/blob/main/pkg/cli/admin/upgrade/upgrade.go"
    effect = "blocks_update"
    may_pass = True
    impact = "oc adm upgrade refuses to start an update until the previous update is complete."
    resources = (VERSION,)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        version, upgrade = cluster_version(snapshot), snapshot.upgrade
        progressing = version.condition("Progressing")
        unfinished = [Version.find(u.version) for u in version.history[:1] if progressing.is_true or not u.is_complete]
        if (applying := upgrade.in_progress or next(iter(unfinished), None)) and not upgrade.target.covers(applying):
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


RULE = UpdateInProgress()
