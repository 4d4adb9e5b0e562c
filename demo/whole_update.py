"""The scene in which one command takes a cluster through a whole update."""

import re
from typing import Any

from lab import faults
from lab.updating.cluster import ODD, UpdatingCluster

from .stage import Stage

APPROVED = "pdb_blocks_drain:shop/db,machine_health_check:openshift-machine-api/workers"
ROLES_TASK = re.compile(r"^TASK \[ocp_upgrade\.remediation\.(\w+) ", re.M)


def one_command(lab: Stage) -> None:
    cluster = UpdatingCluster(lab.plane, is_monitored=True).build()
    print("The cluster has a budget that allows no eviction, and an active MachineHealthCheck.")
    print("Stand-ins play the cluster-version and machine config operators. The drains are real.")
    before = cluster.originals()
    settings: dict[str, Any] = {
        "remediation_target_version": ODD,
        "remediation_approve": APPROVED,
        "remediation_backup_taken": "true",
    }
    run = lab.play("upgrade_control_plane", "blocked", "--diff", **settings)
    roles = sorted(set(ROLES_TASK.findall(run.output)))
    lab.show("The roles that made changes", ", ".join(roles), "pdb_blocks_drain" in roles)
    lab.show(
        "The cluster's history begins with", " ".join(cluster.history[0]), cluster.history[0] == (ODD, "Completed")
    )
    rebooted = sorted(cluster.machines.reboots)
    lab.show("Nodes that were drained", ", ".join(rebooted), rebooted == ["master-1", "worker-1", "worker-2"])
    budgets, annotations = cluster.originals()
    lab.show("The budget has minAvailable", budgets["db"]["minAvailable"], budgets == before[0])
    lab.show("The MachineHealthCheck has the annotations", annotations, annotations == before[1])
    lab.show(
        "Undo records that are left, of the channel's change",
        len(records := faults.records(lab.api)),
        len(records) == 1,
    )
    cluster.stop()
