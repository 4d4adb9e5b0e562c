"""The scene in which Git owns a budget that holds the drain, so that the fix is a component to commit."""

from lab import drains
from lab.standins import argo, crds

from .stage import Stage

BUDGET = f"{drains.BUDGETS}/db"


def budget_from_git(lab: Stage) -> None:
    drains.start_controller(lab.plane)
    drains.workload(lab.api)
    drains.budget(lab.api, minAvailable=1)
    application = argo.Application(lab.plane, lab.directory / "git").register().adopt(BUDGET)

    def sync_and_evict(passes: bool) -> None:
        application.sync()
        drains.settled(lab.api)
        refusal = drains.eviction_refusal(lab.api)
        lab.show("After a sync, evicting shop/db-1", refusal or "accepted", (not refusal) == passes)

    print("A stand-in for Argo CD builds a repository with oc kustomize, and applies the budget in it. The symptom:")
    sync_and_evict(passes=False)
    print("Someone relaxes the budget by hand:")
    lab.api.patch(BUDGET, {"spec": {"minAvailable": 0}})
    sync_and_evict(passes=False)

    found = lab.play("assess", "blocked").findings("pdb_blocks_drain")["shop/db"]
    component = lab.directory / "upgrade-report" / found["component"]
    print(f"$ cat upgrade-report/{found['component']}/kustomization.yaml")
    print((component / "kustomization.yaml").read_text())
    print("The component is committed:")
    application.commit(component)
    sync_and_evict(passes=True)
    lab.play("assess", "ready", brief=True)

    print("The lab now says that the update is over.")
    crds.set_cluster_version(lab.api, "4.22.1")
    (change,) = lab.play("restore", "ready", remediation_target_version="4.22.1").cluster["gitops"]
    lab.show("The component's state", change["status"], change["status"] == "take_out")
    print("The component is taken out, and the budget protects the database again:")
    application.take_out(component)
    sync_and_evict(passes=False)
