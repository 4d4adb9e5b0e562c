"""The rehearsal's predictions against real drains, under the real scheduler and controllers."""

import collections
import json
import os
import random

import pytest

from lab import faults, kept_proxies
from lab.rollout import layout
from lab.rollout.cluster import BUDGETS, Cluster, node_of
from lab.rollout.drawing import draw
from lab.rollout.update import update
from lab.standins import crds
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
# A budget that allows no eviction from the start is the second rule's to report.
PREDICTORS = ("drain_stalls", "pdb_blocks_drain")
SEEDS = os.environ.get("LAB_CLUSTERS") or ("1-200" if os.environ.get("LAB_SOAK") else "1-5")
VERDICTS = {
    (True, "blocker"): "stalls with a blocker",
    (True, "advice"): "stalls with advice",
    (True, "nothing"): "misses",
    (False, "blocker"): "false blockers",
    (False, "advice"): "clean with advice",
    (False, "nothing"): "clean",
}
KEPT = (
    *(f"/api/v1/{kind}" for kind in ("nodes", "pods", "namespaces", "persistentvolumes", "persistentvolumeclaims")),
    *(f"/apis/apps/v1/{kind}" for kind in ("deployments", "replicasets", "statefulsets", "daemonsets")),
    BUDGETS,
    crds.POOLS,
)


def seeds():
    """From a list such as 3,17,40-60."""
    spans = [part.split("-") for part in SEEDS.split(",")]
    return [seed for span in spans for seed in range(int(span[0]), int(span[-1]) + 1)]


@pytest.fixture(scope="module")
def running(planes):
    cluster = Cluster(planes(RELEASE))
    yield cluster
    cluster.stop()


@pytest.fixture
def cluster(running, plane):
    yield running
    running.clear()


@pytest.fixture
def predict(plane):
    way = kept_proxies.connect(plane)
    options = {name: option.default for rule in PREDICTORS for name, option in RULES[rule].options.items()}

    def findings():
        snapshot = Snapshot(Upgrade.from_json(["4.21.3", "4.22"]), list(PREDICTORS), options)
        snapshot = Snapshot.loads(reader.fill(snapshot, way).dumps())
        found = [finding for rule in PREDICTORS for finding in decision(RULES[rule], snapshot).findings]
        assert [finding for finding in found if finding.status != "open"] == []
        return found

    yield findings
    way.close()


def test_no_blocker_is_false_and_no_stall_is_missed(cluster, predict, tmp_path):
    """Each cluster is kept as a file, whose `objects` the unit tests' fixture `ask` takes."""
    tally, wrong = collections.Counter(), []
    for seed in seeds():
        cluster.build(draw(seed))
        objects = {path.rpartition("/")[2]: cluster.api.items(path) for path in KEPT}
        objects["api_nodes"] = objects.pop("nodes")
        found = predict()
        outcome = update(cluster, random.Random(seed))
        assert outcome.refused or len(outcome.updated) == sum(
            len(cluster.layout.nodes_of(pool)) for pool in cluster.layout.pools if not pool.is_paused
        )

        said = "blocker" if any(finding.blocking for finding in found) else "advice" if found else "nothing"
        verdict = VERDICTS[bool(outcome.refused), said]
        is_hidden = all(budget["status"]["disruptionsAllowed"] for budget in objects["poddisruptionbudgets"])
        tally.update({verdict: 1, "real stalls": bool(outcome.refused), "hidden": bool(outcome.refused) and is_hidden})
        kept = tmp_path / f"cluster-{seed}.json"
        kept.write_text(json.dumps({"objects": objects, "outcome": outcome._asdict()}))
        print(f"Seed {seed}: {verdict}.", *outcome.refused[:1], *list(outcome.unschedulable.values())[:1], flush=True)
        if verdict in ("misses", "false blockers"):
            wrong.append((str(kept), outcome, [finding.summary for finding in found]))

    print(
        f"{len(seeds())} clusters, kept in {tmp_path}. {tally['real stalls']} real stalls, {tally['hidden']} of them",
        "where every budget allowed an eviction at the start.",
        ", ".join(f"{tally[verdict]} {verdict}" for verdict in VERDICTS.values()),
    )
    assert wrong == []
    # A handful of clusters says nothing about a share.
    if len(seeds()) >= 100:
        assert 0.25 <= tally["real stalls"] / len(seeds()) <= 0.45
        assert tally["stalls with a blocker"] >= 0.9 * tally["real stalls"]


@pytest.mark.parametrize("example", [layout.too_big_to_move, layout.pinned_to_one_node])
def test_a_drain_hangs_on_a_budget_that_looks_fine_and_goes_through_after_the_fix(cluster, api, play, example):
    cluster.build(example())
    (original,) = api.items(BUDGETS)
    assert original["status"]["disruptionsAllowed"] == 1
    code, output = cluster.oc_drain("worker-1", seconds=4)
    assert (code, "would violate the pod's disruption budget" in output) == (1, True)
    assert [node_of(pod) for pod in cluster.settle()].count(None) == 1
    assert api.items(BUDGETS)[0]["status"]["disruptionsAllowed"] == 0
    cluster.uncordon("worker-1")

    only = {"remediation_only": ",".join(PREDICTORS)}
    run = play("assess", **only)
    (finding,) = run.cluster["findings"]
    assert (run.cluster["verdict"], finding["rule"], finding["object"]) == ("blocked", "drain_stalls", "shop/api")
    assert "worker-1" in finding["summary"]

    run = play("remediate", remediation_approve="drain_stalls:shop/api", **only)
    assert (run.code, run.statuses("drain_stalls")) == (0, {"shop/api": "fixed"})
    for node in ("worker-1", "worker-2"):
        assert cluster.oc_drain(node, seconds=60)[0] == 0
        pods = cluster.uncordon(node)
    assert all(map(node_of, pods))

    crds.set_cluster_version(api, "4.22.1")
    assert (play("restore").code, faults.records(api)) == (0, [])
    assert api.items(BUDGETS)[0]["spec"] == original["spec"]
