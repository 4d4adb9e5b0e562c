"""Clusters for the rehearsal as plain objects, with every pod already placed."""

import math

from lab.cases.objects import ADVICE, STALL, item
from lab.gates import condition
from lab.rollout.layout import HOST, Node, Pool


def requests(**amounts):
    return {"resources": {"requests": amounts}}


def pod(name, node, app="api", cpu="100m", owner="ReplicaSet", container=None, ready=True, **spec):
    """With no node, the scheduler has refused it."""
    reference = {"apiVersion": "apps/v1", "kind": owner, "name": app, "uid": f"uid-of-{app}", "controller": True}
    metadata = {"labels": {"app": app}, "ownerReferences": [reference] if owner else []}
    containers = [{"name": "app", "image": "lab.invalid/app", **requests(cpu=cpu), **(container or {})}]
    spec = {"containers": containers, "terminationGracePeriodSeconds": 0, **spec}
    if not node:
        refused = condition("PodScheduled", False, "Unschedulable", "0/2 nodes are available: 1 Insufficient cpu.")
        return item(name, refused, metadata=metadata, spec=spec, status={"phase": "Pending"})
    spec["nodeName"] = node
    return item(name, condition("Ready", ready), metadata=metadata, spec=spec, status={"phase": "Running"})


def pods(nodes, app="api", namespace="shop", **keywords):
    """One for each digit, on the worker of that number. A 0 is a pod that waits for a node."""
    homes = (f"worker-{digit}" if digit != "0" else "" for digit in nodes)
    return [pod(f"{namespace}/{app}-{number}", home, app, **keywords) for number, home in enumerate(homes)]


def budget_for(its_pods, name="", **spec):
    """With the status that the disruption controller would give it."""
    metadata, expected = its_pods[0]["metadata"], len(its_pods)
    spec = spec or {"maxUnavailable": 1}
    number = spec.get("minAvailable", spec.get("maxUnavailable"))
    number = math.ceil(int(number[:-1]) * expected / 100) if isinstance(number, str) else number
    needed = number if "minAvailable" in spec else expected - number
    healthy = sum(condition("Ready", True) in its["status"]["conditions"] for its in its_pods)
    counts = {"expectedPods": expected, "currentHealthy": healthy, "desiredHealthy": needed}
    app = metadata["labels"]["app"]
    return item(
        f"{metadata['namespace']}/{name or app}",
        spec={"selector": {"matchLabels": {"app": app}}, **spec},
        status={**counts, "disruptionsAllowed": max(0, healthy - needed)},
    )


def workers(number, **keywords):
    return [Node(f"worker-{day}", born=day, **keywords) for day in range(1, number + 1)]


def cluster(nodes, guarded, others=(), pools=(), **budget):
    """The pods in `guarded` are under one budget."""
    return {
        "api_nodes": [node.body() for node in nodes],
        "machineconfigpools": [
            item(pool.name, **pool.fields(sum(node.pool == pool.name for node in nodes))) for pool in pools or [Pool()]
        ],
        "namespaces": [item("shop")],
        "pods": [*guarded, *others],
        "poddisruptionbudgets": [budget_for(guarded, **budget)],
    }


def pinned(**keywords):
    return pods("11", nodeSelector={HOST: "worker-1"}, **keywords)


CASES = {
    "drain_stalls": (STALL, cluster(workers(2), pods("1122", cpu="3")), cluster(workers(3), pods("1122", cpu="3"))),
    "drain_disrupts": (ADVICE, cluster(workers(2), pods("12"), pods("1", "cart")), cluster(workers(2), pods("12"))),
}
