"""Random clusters. A seed gives the layout, and the scheduler breaks its own ties when it places the pods."""

import random

from .layout import HOST, ROLE, ZONE, Layout, Node, Pool, Workload, node_terms

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
DEDICATED = {"key": "dedicated", "value": "infra", "effect": "NoSchedule"}
NAMES = ("api", "cache", "db", "queue", "web")


def draw(seed):
    chance = random.Random(seed)
    nodes, pools = _machines(chance)
    layout = Layout(nodes, [], pools)
    namespaces = [f"shop-{seed}", f"shop-{seed}", f"bank-{seed}"]
    if chance.random() < 0.25:
        everywhere = {"tolerations": [{"operator": "Exists"}]}
        agent = Workload("agent", len(nodes), "DaemonSet", namespaces[0], _requests(cpu="1"), everywhere)
        layout.workloads.append(agent)
    for name in chance.sample(NAMES, chance.randint(2, 4)):
        kind = chance.choice(["Deployment", "ReplicaSet", "StatefulSet"])
        workload = Workload(name, chance.choice([1, 2, 2, 3, 3, 4, 5]), kind, chance.choice(namespaces))
        workload.container = _requests(cpu=chance.choice(["100m", "250m", "500m"]), memory="512Mi")
        for trait in chance.sample(TRAITS, chance.choice([0, 1, 1, 1, 2, 2])):
            trait(chance, workload, layout)
            workload.traits.append(trait.__name__.strip("_"))
        workload.is_ordered = workload.kind == "StatefulSet" and chance.random() < 0.5
        workload.budget = _budget(chance, workload.replicas)
        layout.workloads.append(workload)
    return layout


def _machines(chance):
    sizes = {"worker": chance.choice([2, 3, 3, 4, 4, 5])}
    pools = [Pool("worker", chance.choice([None, None, None, 1, 2, "50%"]))]
    if chance.random() < 0.3:
        sizes["infra"] = chance.choice([1, 2, 2, 3])
        pools.append(Pool("infra", is_paused=chance.random() < 0.15))
    if chance.random() < 0.1:
        sizes["master"] = 3
        pools.append(Pool("master"))
    taints = {
        "master": [{"key": f"{ROLE}master", "effect": "NoSchedule"}],
        "infra": chance.choice([[], [DEDICATED], [DEDICATED]]),
    }
    zones, cpus = chance.choice(["a", "ab", "abc"]), chance.choice([[8], [8], [4, 8, 8, 16]])
    days = chance.sample(range(1, 29), sum(sizes.values()))
    nodes = [
        Node(
            f"{pool}-{number + 1}",
            pool,
            chance.choice(cpus),
            zone=f"zone-{zones[number % len(zones)]}",
            born=days.pop(),
            labels={"disk": "ssd" if number == 0 else chance.choice(["ssd", "hdd"])},
            taints=taints.get(pool, []),
        )
        for pool, size in sizes.items()
        for number in range(size)
    ]
    return nodes, pools


def _budget(chance, replicas):
    """Few of them allow no eviction at all, since it takes no rehearsal to see that."""
    if chance.random() < 0.01:
        return {"maxUnavailable": 0}
    usual = [{"maxUnavailable": 1}] * 5 + [{"maxUnavailable": "25%"}, {"maxUnavailable": 2}, None]
    floors = [{"minAvailable": replicas - 1}, {"minAvailable": "50%"}] if replicas > 1 else []
    return chance.choice(usual + floors)


def _requests(**amounts):
    return {"resources": {"requests": amounts}}


def _workers(layout):
    return [node for node in layout.nodes if node.pool == "worker"]


def _affinity(workload, kind, required):
    workload.pod.setdefault("affinity", {})[kind] = {REQUIRED: required}


def _neighbour(chance, workload, layout):
    """An earlier workload of its namespace, or else itself."""
    earlier = [other for other in layout.workloads if other.namespace == workload.namespace]
    return chance.choice([other for other in earlier if other.kind != "DaemonSet"] or [workload])


def _much_cpu(chance, workload, layout):
    workload.container["resources"]["requests"]["cpu"] = chance.choice(["2", "2500m", "3", "3", "5"])
    workload.replicas = min(6, len(_workers(layout)) * chance.choice([1, 2, 2]))


def _much_memory(chance, workload, layout):
    amount = chance.choice(["8Gi", "12Gi", "14000Mi"])
    workload.replicas = min(6, len(_workers(layout)) * chance.choice([1, 2]))
    if chance.random() < 0.3:
        workload.pod["initContainers"] = [{"name": "load", "image": "lab.invalid/load", **_requests(memory=amount)}]
    else:
        workload.container["resources"]["requests"]["memory"] = amount


def _node_selector(chance, workload, layout):
    node = chance.choice(_workers(layout))
    workload.pod["nodeSelector"] = chance.choice([{HOST: node.name}, {ZONE: node.zone}, {"disk": "ssd"}])


def _node_affinity(chance, workload, layout):
    node = chance.choice(_workers(layout))
    terms = [(HOST, "NotIn", [node.name]), (ZONE, "In", [node.zone]), ("disk", "NotIn", ["hdd"])]
    _affinity(workload, "nodeAffinity", node_terms(*chance.choice(terms)))


def _toleration(chance, workload, layout):
    workload.pod["tolerations"] = [DEDICATED]
    if any(pool.name == "infra" for pool in layout.pools) and chance.random() < 0.7:
        workload.pod["nodeSelector"] = {f"{ROLE}infra": ""}


def _anti_affinity(chance, workload, layout):
    shunned = chance.choice([workload, _neighbour(chance, workload, layout)])
    term = {"labelSelector": shunned.selector, "topologyKey": chance.choice([HOST, HOST, ZONE])}
    _affinity(workload, "podAntiAffinity", [term])


def _pod_affinity(chance, workload, layout):
    sought = _neighbour(chance, workload, layout)
    term = {"labelSelector": sought.selector, "topologyKey": chance.choice([HOST, ZONE])}
    _affinity(workload, "podAffinity", [term])


def _spread(chance, workload, layout):
    constraint = {
        "labelSelector": workload.selector,
        "topologyKey": chance.choice([HOST, HOST, ZONE]),
        "maxSkew": chance.choice([1, 1, 1, 2]),
        "whenUnsatisfiable": "DoNotSchedule",
        "nodeTaintsPolicy": chance.choice(["Ignore", "Ignore", "Honor"]),
    }
    workload.pod["topologySpreadConstraints"] = [constraint]
    workload.replicas = min(6, len(_workers(layout)) + chance.randint(0, 3))


def _host_port(chance, workload, _layout):
    port = {"containerPort": 80, "hostPort": chance.choice([80, 80, 443])}
    workload.container["ports"] = [{**port, "protocol": chance.choice(["TCP", "TCP", "UDP"])}]


def _volumes(chance, workload, layout):
    workload.kind, workload.replicas = "StatefulSet", min(workload.replicas, 3)
    homes, is_local = chance.choices(_workers(layout), k=6), chance.random() < 0.7
    workload.disks = [(HOST, node.name) if is_local else (ZONE, node.zone) for node in homes]


TRAITS = (
    _much_cpu,
    _much_memory,
    _node_selector,
    _node_affinity,
    _toleration,
    _anti_affinity,
    _pod_affinity,
    _spread,
    _host_port,
    _volumes,
)
