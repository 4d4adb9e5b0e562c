"""The processor time of the rehearsal, from the decoded snapshot to the findings."""

import random
import time

from lab.cases.objects import PATH, item
from lab.cases.rehearsal import budget_for, pod
from lab.rollout.drawing import REQUIRED
from lab.rollout.layout import HOST, ZONE, Node, Pool
from lab.schedules import snapshot_of
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.schedule.forecast import forecast
from plugins.plugin_utils.model.decisions import decision

from .measuring import ratio

PODS_PER_NODE = 30
PARTS = ("drain_stalls", "drain_disrupts")


def _constraints(number, app):
    term = {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": HOST}
    spread = {**term, "topologyKey": ZONE, "maxSkew": 2, "whenUnsatisfiable": "DoNotSchedule"}
    choices = [{"affinity": {"podAntiAffinity": {REQUIRED: [term]}}}, {"topologySpreadConstraints": [spread]}]
    return choices[number % 10] if number % 10 < len(choices) else {}


def big_cluster(size, stalling=0):
    """Nodes in three zones, about 70% full. Half of the workloads have a budget, and a fifth a constraint."""
    chance = random.Random(size)
    nodes = [Node(f"worker-{n}", cpus=16, zone=f"zone-{n % 3}", born=1 + n % 28) for n in range(size)]
    agents = [pod(f"agents/agent-{node.name}", node.name, "agent", owner="DaemonSet") for node in nodes]
    pods, budgets, number = [], [], 0
    while (placed := len(pods)) < size * (PODS_PER_NODE - 1):
        app, cpu = f"app{number}", chance.choice(["100m", "250m", "500m", "700m"])
        is_pinned = number < stalling
        spec = {"nodeSelector": {HOST: nodes[number].name}} if is_pinned else _constraints(number, app)
        replicas = 2 if is_pinned else chance.choice([1, 2, 3, 3, 6, 12])
        homes = [nodes[number if is_pinned else (placed + n) % size].name for n in range(replicas)]
        own = [pod(f"team-{number // 5}/{app}-{n}", home, app, cpu, **spec) for n, home in enumerate(homes)]
        pods += own
        budgets += [budget_for(own)] if is_pinned or (replicas > 1 and number % 5 < 3) else []
        number += 1
    return {
        "nodes": [node.body() for node in nodes],
        "machineconfigpools": [item("worker", **Pool().fields(size))],
        "pods": agents + pods,
        "poddisruptionbudgets": budgets,
    }


def seconds_of(size, stalling):
    """The better of two, for both rules and the schedule with its largest maxUnavailable."""
    objects, seconds = big_cluster(size, stalling), []
    for _ in range(2):
        snapshot = snapshot_of(objects, PATH, PARTS)
        started = time.process_time()
        (stalls, _), schedule = [decision(RULES[part], snapshot) for part in PARTS], forecast(snapshot)
        seconds.append(time.process_time() - started)
        assert [finding.blocking for finding in stalls.findings] == [True] * stalling
        assert schedule.pools[0].largest_clean is not None
    return min(seconds)


def rows():
    yield ratio("The rehearsal of 500 nodes, against 50", seconds_of(500, 0), seconds_of(50, 0), 12)
    yield ratio(
        "The rehearsal of 500 nodes with 250 stalling budgets, against 25",
        seconds_of(500, 250),
        seconds_of(500, 25),
        1.5,
    )
