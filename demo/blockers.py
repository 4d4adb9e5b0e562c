"""The scene on a current cluster: a budget, a dead webhook and an admin gate."""

from pathlib import Path

from lab import drains, gates
from lab.processes import wait_for
from lab.standins import crds

from .stage import Stage


def current_blockers(lab: Stage) -> None:
    drains.start_controller(lab.plane)
    drains.workload(lab.api)
    drains.budget(lab.api, minAvailable=1)
    gates.gate(lab.api)
    gates.pool(lab.api)

    def drain(passes: bool) -> None:
        refusal = drains.eviction_refusal(lab.api)
        lab.show("Evicting shop/db-1", refusal or "accepted", (not refusal) == passes)
        refusal = drains.pod_refusal(lab.api)
        lab.show("Creating a pod", refusal[:110] or "accepted", (not refusal) == passes)

    drains.dead_webhook(lab.api)
    wait_for(lambda: drains.pod_refusal(lab.api), "the server to load the webhook")
    print("\nNow the cluster has a budget that allows nothing, a dead webhook and a gate. The symptoms:")
    drain(passes=False)
    findings = lab.play("assess", "blocked").cluster["findings"]
    entries = ",".join(approval["entry"] for finding in findings for approval in finding["approvals"])
    report = lab.play("assess", "blocked", brief=True, remediation_approve=entries).report or {}
    plan = report["plan"]["path"]
    lab.play("remediate", "ready", remediation_plan=Path(plan).relative_to(lab.directory))
    print("Afterwards:")
    drain(passes=True)
    print("The lab now says that the upgrade is over.")
    crds.set_cluster_version(lab.api, "4.22.1")
    lab.play("restore", "blocked", remediation_target_version="4.22.1")
    drains.settled(lab.api)
    drain(passes=False)
