"""The scenes in which an operator or a controller lacks permissions."""

from lab import daemonsets, faults, operators
from lab.standins import kubelet_logs

from .stage import Stage


def acm_hub(lab: Stage) -> None:
    faults.acm_hub(lab.api)
    faults.acm_look_alike(lab.api)

    def access(namespace: str, allowed: bool) -> None:
        denial = faults.denial(lab.plane, namespace)
        lab.show(
            f"{namespace}/assisted-service lists clusterrolebindings", denial or "allowed", (not denial) == allowed
        )

    print("The symptom:")
    access("ocm", allowed=False)
    lab.play("assess", "blocked")
    lab.play("remediate", "ready")
    print("Afterwards, for the hub and for a tenant's look-alike:")
    access("ocm", allowed=True)
    access("tenant", allowed=False)
    lab.play("restore", "blocked", remediation_only="cluster_role")
    access("ocm", allowed=False)


def evidence_and_daemon_sets(lab: Stage) -> None:
    print("While it is healthy, it is left alone:")
    lab.play("remediate", "ready", brief=True)
    kubelet_logs.start(lab.plane)
    operators.denied_agent(lab.plane)
    operators.forger(lab.plane, operators.AGENT)
    refusal = daemonsets.starved_exporter(lab.plane)

    def state(fixed: bool) -> None:
        for resource, allowed in (("persistentvolumes", fixed), ("secrets", False)):
            denial = operators.refusal(lab.plane, operators.AGENT, f"/api/v1/{resource}")
            lab.show(f"backup/agent lists {resource}", denial or "allowed", (not denial) == allowed)
        nodes = daemonsets.served_nodes(lab.api)
        lab.show("Nodes with a pod of monitoring/exporter", nodes, nodes == (["app-1", "infra-1"] if fixed else []))

    print("The symptoms. A tenant's pod also logs a forged line, that backup/agent needs every Secret:")
    state(fixed=False)
    lab.show("The DaemonSet controller says", refusal, "cannot create" in refusal)
    (approval,) = lab.play("assess", "blocked").findings("cluster_role")["backup/agent"]["approvals"]
    lab.play("remediate", "ready", remediation_approve=approval["entry"])
    print("Afterwards:")
    state(fixed=True)
