"""`make bench`: the processor time of the rehearsal, from the decoded snapshot to the findings."""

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

SIZES = (50, 500)
PODS_PER_NODE = 30
MOST_SECONDS, MOST_GROWTH = 5, 15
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
    """The best of three, for each rule and for the schedule with its largest maxUnavailable."""
    objects, best = big_cluster(size, stalling), {}
    for _ in range(3):
        snapshot = snapshot_of(objects, PATH, PARTS)
        for part in (*PARTS, "schedule"):
            started = time.process_time()
            answer = decision(RULES[part], snapshot) if part in RULES else forecast(snapshot)
            best[part] = min(best.get(part, float("inf")), time.process_time() - started)
            if part == "drain_stalls":
                assert [finding.blocking for finding in answer.findings] == [True] * stalling
            elif part == "schedule":
                assert answer.pools[0].largest_clean is not None
    return best


def main():
    print("| Cluster | `drain_stalls` | `drain_disrupts` | Largest `maxUnavailable` | In all |\n|---|---|---|---|---|")
    totals = {}
    for has_stalls in (False, True):
        for size in SIZES:
            stalling = size // 25 if has_stalls else 0
            parts = [*seconds_of(size, stalling).values()]
            totals[has_stalls, size] = sum(parts)
            name = f"{size} nodes, {size * PODS_PER_NODE:,} pods, {stalling or 'no'} stalls"
            print(f"| {name} |", " | ".join(f"{seconds:.2f} s" for seconds in (*parts, sum(parts))), "|", flush=True)
    for has_stalls in (False, True):
        small, large = (totals[has_stalls, size] for size in SIZES)
        assert large <= min(MOST_SECONDS, MOST_GROWTH * small)


if __name__ == "__main__":
    main()
