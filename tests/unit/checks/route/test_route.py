"""The route through the update graph, and the risks on it."""

import json
import random
import time
from dataclasses import replace
from itertools import pairwise

import pytest

from lab import schedules
from lab.cases.graphs import cluster_version, conditional, graph, image, risk
from lab.cases.monitoring import ROUTE, sample
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.versions import Hop
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.route import route
from plugins.plugin_utils.checks.route.route_search import Cost, best_ways
from plugins.plugin_utils.checks.schedule.forecast import forecast
from plugins.plugin_utils.inputs import option_files
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.verdict import hops as reported
from plugins.plugin_utils.verdict.entries import FindingEntry

START, GRAPH = "4.16.10", "remediation_update_graph"
BOTH = ["known_risk", "target_not_offered"]
EXPOSED, SAFE, SILENT = risk("Exposed", "one"), risk("Safe", "zero"), risk("Silent", "nothing")
QUERIES = {"one": [sample(1)], "zero": [sample(0)], "nothing": []}
DISCONNECTED = cluster_version(START, "stable-4.16", unreachable="RemoteFailed")


class Planned:
    def __init__(self, snapshot):
        self.route = route.planned(snapshot)
        decisions = [decision(RULES[rule], snapshot) for rule in snapshot.rules]
        self.findings = [finding for decided in decisions for finding in decided.findings]
        self.notes = " ".join(note for decided in decisions for note in decided.notes)
        self.stops = [hop.end for hop in self.route.hops]
        self.found = [(finding.rule, finding.object, finding.status) for finding in self.findings]


@pytest.fixture
def plan(snapshot_for, tmp_path):
    def planned(target, *graphs, version=DISCONNECTED, **objects):
        for number, content in enumerate(graphs):
            (tmp_path / f"{number}.json").write_text(json.dumps(content))
        options = {GRAPH: [str(tmp_path / f"{number}.json") for number in range(len(graphs))]}
        objects = {"routes": [ROUTE], "queries": QUERIES, **objects}
        return Planned(snapshot_for(BOTH, [START, target], options, clusterversions=[version], **objects))

    return planned


def two_hops(*risks):
    first = [(START, "4.17.5"), (START, "4.17.8"), (START, "4.17.9", *risks), (START, "4.16.20"), ("4.16.20", "4.17.9")]
    return graph(*first, *((middle, end) for middle in ("4.17.5", "4.17.8", "4.17.9") for end in ("4.18.2", "4.18.3")))


@pytest.mark.parametrize(
    ("risks", "middle", "avoids"),
    [
        ((), "4.17.9", {}),
        ((SAFE,), "4.17.9", {}),
        ((SAFE, EXPOSED), "4.17.8", {"4.17.9": ["Exposed"]}),
        ((SILENT,), "4.17.8", {}),
    ],
)
def test_the_fewest_hops_and_then_the_newest_clean_releases(plan, risks, middle, avoids):
    planned = plan("4.18", two_hops(*risks))
    assert (planned.stops, planned.found, planned.route.hops[0].avoids) == ([middle, "4.18.3"], [], avoids)
    assert [(hop.channel, hop.image) for hop in planned.route.hops] == [
        ("stable-4.18", image(v)) for v in planned.stops
    ]
    assert (planned.route.command, planned.route.nearest_clean) == ("", "")


def test_one_more_hop_avoids_a_risk_but_not_a_doubt(plan):
    around = plan("4.17.9", two_hops(EXPOSED))
    assert (around.stops, around.route.hops[0].avoids) == (["4.16.20", "4.17.9"], {"4.17.9": ["Exposed"]})
    assert around.found == [("target_not_offered", "4.17.9", "open")]
    assert "First update to 4.16.20" in around.findings[0].remedy
    straight = plan("4.17.9", two_hops(SILENT))
    assert (straight.stops, straight.found) == (["4.17.9"], [("known_risk", "4.17.9/Silent", "unknown")])


def test_a_risk_on_a_later_hop_blocks_and_the_nearest_clean_release_is_named(plan):
    ends = [("4.17.5", "4.18.1"), ("4.17.5", "4.18.3", EXPOSED), ("4.17.5", "4.18.4"), ("4.17.5", "4.18.9")]
    planned = plan("4.18.3", graph((START, "4.17.5"), *ends))
    (found,) = planned.findings
    assert (found.object, found.blocking, found.hop) == ("4.18.3/Exposed", True, Hop.between("4.17.5", "4.18.3"))
    assert (planned.route.nearest_clean, planned.route.hops[1].risks) == ("4.18.4", ["Exposed"])
    assert "Go to 4.18.4" in found.remedy


@pytest.mark.parametrize(
    ("target", "content", "status", "said"),
    [
        ("4.18.7", two_hops(), "open", "Go to 4.18.3"),
        ("4.18", graph((START, "4.17.5"), ("4.17.6", "4.18.1")), "open", "no way from 4.16.10"),
        ("4.18", graph((START, "4.17.5")), "unknown", "nothing on 4.18"),
        ("4.17", graph(("4.16.11", "4.17.5")), "unknown", "nothing on 4.16.10"),
        ("4.17", graph(), "unknown", "channel=stable-4.17"),
    ],
)
def test_a_graph_with_no_way_to_the_target(plan, target, content, status, said):
    (found,) = plan(target, content).findings
    assert (found.rule, found.status) == ("target_not_offered", status)
    assert said in found.summary + found.remedy


def test_files_of_several_channels_are_joined_and_keep_every_risk(plan):
    older, newer = graph((START, "4.17.5"), (START, "4.17.8")), graph((START, "4.17.8", EXPOSED), ("4.17.5", "4.18.1"))
    for files in ((older, newer), (newer, older)):
        assert plan("4.18", *files).stops == ["4.17.5", "4.18.1"]
        assert plan("4.17", *files).stops == ["4.17.5"]


@pytest.mark.parametrize(
    ("channel", "stops", "named"),
    [
        ("stable-4.16", ["4.17.8", "4.18.2"], "stable-4.18"),
        ("eus-4.16", ["4.17.8", "4.18.2"], "eus-4.18"),
        ("", ["4.17.8", "4.18.2"], "stable-4.18"),
        ("fast-4.16", ["4.17.8", "4.18.3"], "fast-4.18"),
    ],
)
def test_the_route_stays_in_the_clusters_kind_of_channel(plan, channel, stops, named):
    content = graph((START, "4.17.8"), ("4.17.8", "4.18.2"), ("4.17.8", "4.18.3"), only_fast=["4.18.3"])
    planned = plan("4.18", content, version=cluster_version(START, channel, unreachable="RemoteFailed"))
    assert (planned.stops, {hop.channel for hop in planned.route.hops}) == (stops, {named})


def test_the_clusters_own_offers_outrank_an_older_graph(plan):
    version = cluster_version(START, "stable-4.18", "4.17.5", conditional("4.17.8", "False", SAFE))
    planned = plan("4.18", two_hops(), version=version)
    assert (planned.stops, planned.found) == (["4.17.5", "4.18.3"], [])


def test_a_cluster_with_no_offers_is_told_that_they_overrule_the_graph(plan):
    (found,) = plan("4.18", two_hops(), version=cluster_version(START, "stable-4.18")).findings
    assert found.summary == f"The cluster is offered no update from {START}, which overrules the update graph."
    assert ("4.17.9" in found.evidence[-1], "old gather" in found.remedy) == (True, True)


def test_a_route_in_another_channel_names_the_command(plan):
    (found,) = plan("4.18", two_hops(), version=cluster_version(START, "stable-4.16", "4.16.20")).findings
    assert found.to_do.endswith("oc adm upgrade channel stable-4.18")


def test_a_graph_of_another_architecture_is_pointed_out(plan):
    content = two_hops()
    assert "another image" not in plan("4.18", content).notes
    content["nodes"][0]["payload"] = image("other")
    assert "another image for 4.16.10" in plan("4.18", content).notes


@pytest.mark.parametrize(
    ("channel", "offers", "stops", "confirmed"),
    [
        ("stable-4.17", ["4.17.5", "4.17.8", conditional("4.17.9", "False", EXPOSED)], ["4.17.8", "4.18"], 1),
        ("stable-4.17", ["4.16.20"], ["4.16.20", "4.17", "4.18"], 1),
        ("stable-4.16", ["4.16.20"], ["4.17", "4.18"], 0),
    ],
)
def test_with_no_graph_the_offers_give_the_first_hop(plan, channel, offers, stops, confirmed):
    planned = plan("4.18", version=cluster_version(START, channel, *offers))
    assert (planned.stops, sum(hop.is_known for hop in planned.route.hops)) == (stops, confirmed)
    assert (
        "'https://api.openshift.com/api/upgrades_info/v1/graph?channel=stable-4.18&arch=amd64'" in planned.route.command
    )


ALWAYS, UNHEARD_OF = {"type": "Always"}, {"type": "Future"}


@pytest.mark.parametrize(
    ("rules", "result", "status"),
    [
        (["it"], [sample(1)], "open"),
        (["it"], [sample(0)], None),
        (["it"], [], "unknown"),
        (["it"], [sample(0), sample(0, other="series")], "unknown"),
        (["it"], [sample(2)], "unknown"),
        (["it"], [sample("NaN")], "unknown"),
        (["it"], {"status": "success", "data": {"resultType": "scalar", "result": [1, "0"]}}, "unknown"),
        (["it"], {"status": "error"}, "unknown"),
        (["it"], {"status": "success", "data": {"resultType": "vector", "result": [7]}}, "unknown"),
        (["it"], ApiError(400, "parse error"), "unknown"),
        (["it", "zero"], [], None),
        (["it", ALWAYS], [], "open"),
        (["it", ALWAYS], [sample(0)], None),
        ([ALWAYS, "it"], [sample(0)], "open"),
        ([UNHEARD_OF, "it"], [sample(0)], None),
        ([UNHEARD_OF], [], "unknown"),
    ],
)
def test_a_risk_is_decided_as_the_cluster_version_operator_decides_it(plan, rules, result, status):
    own, queries = risk("It", *rules), {**QUERIES, "it": result}
    by_graph = plan("4.17.5", graph((START, "4.17.5", own)), queries=queries)
    offered = cluster_version(START, "stable-4.17", conditional("4.17.5", "Unknown", own))
    by_offer = plan("4.17.5", version=offered, queries=queries)
    for planned in (by_graph, by_offer):
        assert [finding.status for finding in planned.findings] == [status] * bool(status)
    assert ("--allow-not-recommended" in by_offer.notes) == (status is None)


@pytest.mark.parametrize(
    ("objects", "said"),
    [
        ({"routes": []}, "monitoring"),
        ({"monitoring": ApiError(0, "connection refused")}, "connection refused"),
        (
            {"infrastructures": [{"metadata": {"name": "cluster"}, "status": {"controlPlaneTopology": "External"}}]},
            "hosted",
        ),
    ],
)
def test_a_risk_that_cannot_be_asked_about_is_unknown(plan, objects, said):
    (found,) = plan("4.17.5", graph((START, "4.17.5", SAFE)), **objects).findings
    assert (found.status, found.waivable, said in found.evidence[-1]) == ("unknown", True, True)


def test_work_is_listed_under_its_hop_with_the_longest_lead_time_first(plan):
    planned = plan("4.18.3", graph((START, "4.17.5"), ("4.17.5", "4.18.3", EXPOSED)))
    (found,) = planned.findings
    others = [
        replace(found, rule="quick", hop=None, lead_time="minutes"),
        replace(found, rule="slow", hop=Hop.between("4.16", "4.17"), lead_time="weeks"),
        replace(found, rule="second", hop=Hop.between("4.17", "4.18"), lead_time="hours"),
        replace(found, rule="advice", blocking=False),
    ]
    hops = reported.entries(planned.route, [FindingEntry.of(each, "open", []) for each in (*others, found)])
    assert [[item["rule"] for item in hop["work"]] for hop in hops] == [["slow", "quick"], ["known_risk", "second"]]
    assert [hop["changes_channel"] for hop in hops] == [True, False]


@pytest.mark.parametrize(
    "content",
    [
        "<html>Sign in</html>",
        "",
        "[]",
        '{"kind": "missing_params", "value": "channel"}',
        '{"nodes": [{"version": "soon"}], "edges": []}',
        '{"nodes": [{"version": "4.16.1"}], "edges": [[0, 1]]}',
        '{"nodes": [{"version": "4.16.1"}], "edges": [[0, -1]]}',
        '{"nodes": [{"version": 4.16}], "edges": []}',
        '{"nodes": [], "edges": [], "conditionalEdges": [{"edges": [], "risks": []}]}',
        '{"nodes": [], "edges": [], "conditionalEdges": [{"edges": [], "risks": [{"matchingRules": [3]}]}]}',
        "[" * 100_000,
    ],
    ids=lambda content: content[:40],
)
def test_a_file_that_is_no_graph_is_refused_by_name(tmp_path, content):
    (tmp_path / "graph.json").write_text(content)
    with pytest.raises(ValueError, match=r"graph\.json, which (is not JSON|lacks the valid)"):
        option_files.value_of(RULES["known_risk"].options[GRAPH], str(tmp_path / "graph.json"))


@pytest.mark.parametrize("seed", range(20))
def test_no_way_is_cheaper_than_the_one_found(seed):
    chance, names = random.Random(seed), [f"4.16.{patch}" for patch in range(7)]
    costs = [Cost(hops=1), Cost(hops=1, in_doubt=1), Cost(exposed=1, hops=1)]
    edges = {a: {b: chance.choice(costs) for b in names if b != a and chance.random() < 0.35} for a in names}

    def every_way(stops, cost):
        yield stops[-1], cost
        for there in edges[stops[-1]].keys() - set(stops):
            yield from every_way((*stops, there), cost.plus(edges[stops[-1]][there]))

    ways = best_ways(names[0], edges.get, names)
    assert {end: way.cost for end, way in ways.items()} == dict(sorted(every_way(names[:1], Cost()), reverse=True))
    assert all(there in edges[here] for way in ways.values() for here, there in pairwise(way.stops))


def test_a_graph_of_real_size_is_quick(plan):
    names = [f"4.{minor}.{patch}" for minor in (16, 17, 18) for patch in range(10, 70)]
    edges = [
        (a, b, *([SAFE] * (len(b + a) % 2 or j % 3 == 0)))
        for i, a in enumerate(names)
        for j, b in enumerate(names[i + 1 : i + 61])
    ]
    started = time.process_time()
    assert plan("4.18.10", graph(*edges)).stops == ["4.17.10", "4.18.10"]
    assert time.process_time() - started < 10


def test_the_schedule_counts_a_patch_update_that_the_route_needs_first(snapshot_for, tmp_path):
    (path := tmp_path / "graph.json").write_text(json.dumps(graph((START, "4.16.20"), ("4.16.20", "4.17.9"))))
    listed = {**schedules.objects(worker=6), "clusterversions": [DISCONNECTED]}
    snapshot = snapshot_for([*BOTH, "node_in_two_pools"], [START, "4.17.9"], {GRAPH: [str(path)]}, **listed)
    schedule = forecast(snapshot, route.planned(snapshot))
    assert list(map(str, schedule.hops)) == ["4.16.10 to 4.16.20", "4.16.20 to 4.17.9"]
    assert (schedule.minutes, schedule.reboots) == (2 * 90, 2 * 9)
