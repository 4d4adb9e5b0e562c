"""The scene in which a drain hangs although its budget looks fine, under the real scheduler."""

from lab.rollout import layout
from lab.rollout.cluster import BUDGETS, Cluster, node_of, why_unschedulable

from .stage import Stage

FOR_THE_CONTROL_PLANE = {"key": f"{layout.ROLE}master", "effect": "NoSchedule"}


def hidden_deadlock(lab: Stage) -> None:
    cluster = Cluster(lab.plane)
    try:
        _play(lab, cluster)
    finally:
        cluster.stop()


def _play(lab: Stage, cluster: Cluster) -> None:
    shape = layout.too_big_to_move()
    shape.nodes += [layout.Node(f"master-{n}", "master", born=n, taints=[FOR_THE_CONTROL_PLANE]) for n in (1, 2, 3)]
    shape.pools.append(layout.Pool("master"))
    cluster.build(shape)

    print("Four pods of 3 CPUs run on two workers of 8 CPUs, under a budget with maxUnavailable: 1. The symptom:")
    allowed = lab.api.items(BUDGETS)[0]["status"]["disruptionsAllowed"]
    lab.show("The budget looks fine. Evictions that it allows", allowed, allowed == 1)
    code, output = cluster.oc_drain("worker-1", seconds=2)
    refusal = next((line.rpartition(": ")[2] for line in output.splitlines() if "disruption budget" in line), "")
    lab.show(f"oc adm drain worker-1 exits {code}", refusal, code == 1 and bool(refusal))
    reason = "".join(map(why_unschedulable, cluster.settle())).partition(". ")[0]
    lab.show("The scheduler says of the first pod's replacement", reason, "Insufficient cpu" in reason)
    cluster.uncordon("worker-1")

    print("The node is uncordoned, and all is healthy again. The prediction needs no drain:")
    (approval,) = lab.play("assess", "blocked").findings("drain_stalls")["shop/api"]["approvals"]
    lab.play("remediate", "ready", remediation_approve=approval["entry"])
    print("Afterwards:")
    for node in ("worker-1", "worker-2"):
        code, _ = cluster.oc_drain(node, seconds=60)
        lab.show(f"oc adm drain {node} exits", code, code == 0)
        pods = cluster.uncordon(node)
    running = sum(bool(node_of(pod)) for pod in pods)
    lab.show("Pods that run once both nodes are back", running, running == 4)
