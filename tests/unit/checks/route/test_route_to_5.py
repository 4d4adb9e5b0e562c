"""A route from 4.20 to 5.0 with all rules, on a graph that is shaped like Red Hat's, as the reports show it."""

import json
from dataclasses import replace

import pytest

from lab.cases import graphs
from lab.cases.configuration import monitoring
from lab.cases.gates import MARK, SIGSTORE_GATE, credentials, csv, gate, mirror_rules, platform
from lab.cases.objects import item
from plugins.plugin_utils.access.live.client import Access
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.releases import newest_studied
from plugins.plugin_utils.base.versions import Upgrade, release_name
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.route import route
from plugins.plugin_utils.journal.events import Decided, Noted, Opened, Routed
from plugins.plugin_utils.journal.session import Session
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.report import fleet, full_summary, junit, markdown, page, short_summary
from plugins.plugin_utils.verdict import assessment

START, FIRST, SECOND, PREVIEW, RELEASED = "4.20.33", "4.21.28", "4.22.9", "5.0.0-ec.6", "5.0.1"
CHANNELS = {
    START: "stable-4.20,stable-4.21,stable-4.22",
    "4.21.1": "stable-4.21,stable-4.22",
    FIRST: "stable-4.21,fast-4.22,stable-4.22",
    "4.22.7": "stable-4.22,candidate-5.0",
    SECOND: "fast-4.22,stable-4.22,candidate-5.0,stable-5.0",
    PREVIEW: "candidate-5.0",
    RELEASED: "candidate-5.0,stable-5.0",
}


def graph_to(end):
    risk = graphs.risk("Crashes")
    edges = (START, "4.21.1", risk), (START, FIRST), (FIRST, "4.22.7", risk), (FIRST, SECOND), (SECOND, end)
    found = graphs.graph(*edges)
    for node in found["nodes"]:
        node["metadata"][graphs.CHANNELS] = CHANNELS[node["version"]]
    return found


def cluster_with_work():
    version = graphs.cluster_version(START, "stable-4.21", FIRST)
    version["status"]["history"].append({"version": "4.10.3", "state": "Completed"})
    # The offer is older than the graph, and lacks the newest channel.
    version["status"]["availableUpdates"][0]["channels"] = ["stable-4.21", "fast-4.22"]
    config_maps = [*gate(SIGSTORE_GATE)["configmaps"], *monitoring("k8sPrometheusAdapter: {}")["configmaps"]]
    objects = {"clusterversions": [version], "configmaps": config_maps, "machineconfigurations": [item("cluster")]}
    return objects | csv('"4.21"') | credentials({MARK: "4.21"}) | mirror_rules() | platform("Nutanix")


def report_of(upgrade, *events, options=None, fold=None):
    access = Access("oc", "", "", named=True, timeout=1)
    session = Session("prod", access, "https://lab.invalid", "id", upgrade, [], [], [], options or {})
    histories = [[Opened("prod", "", session, {}), *events]]
    return fold(histories) if fold else assessment.report(histories, ASSESS, check_mode=False)


@pytest.fixture
def assessed(snapshot_for, tmp_path):
    def report(end, target="5.0", fold=None, **changed):
        (file := tmp_path / "graph.json").write_text(json.dumps(graph_to(end)))
        upgrade, options = Upgrade.from_json([START, target]), {"remediation_update_graph": [str(file)]}
        rules = [rule.id for rule in RULES.values() if not rule.on_nodes and rule.applies(upgrade, {})]
        snapshot = snapshot_for(rules, [START, target], options, **cluster_with_work() | changed)
        decided = Decided([decision(RULES[rule], snapshot) for rule in rules])
        return report_of(upgrade, decided, Routed(route.planned(snapshot)), fold=fold)

    return report


def test_each_hop_has_its_own_work(assessed):
    (cluster,) = (report := assessed(RELEASED)).clusters
    blockers = [[work["rule"] for work in hop["work"] if work["lead_time"]] for hop in cluster.route]
    assert [(hop["to"], hop["channel"]) for hop in cluster.route] == [
        (FIRST, "stable-4.21"),
        (SECOND, "stable-4.22"),
        (RELEASED, "stable-5.0"),
    ]
    assert blockers == [["admin_ack"], ["olm_max_version"], ["boot_image_skew", "monitoring_prometheus_adapter"]]
    _, second, third = (" ".join(hop["notes"]) for hop in cluster.route)
    assert [words in second for words in ("cloud_credentials:4.22", f"Mirror {SECOND}", "v5.0-art")] == [
        True,
        True,
        False,
    ]
    assert [words in third for words in ("cloud_credentials:5.0", f"Mirror {RELEASED}", "v5.0-art")] == [True] * 3
    text = page.render(report)
    assert (text.count(f"Mirror {SECOND}"), cluster.unstudied) == (1, [])
    assert "allow days to fix the cluster (found by the rule boot_image_skew). The cluster does not update" in text


def test_advice_about_a_gate_stands_beside_its_hop(assessed):
    (cluster,) = assessed(RELEASED, **platform("VSphere")).clusters
    assert ["boot_images_azure_vsphere" in " ".join(hop["notes"]) for hop in cluster.route] == [False, True, False]


@pytest.mark.parametrize(("target", "in_doubt"), [("5.0", [PREVIEW]), (PREVIEW, [])])
def test_a_preview_is_no_end_of_a_route_unless_it_is_named(assessed, target, in_doubt):
    last = assessed(PREVIEW, target).clusters[0].route[-1]
    assert [work["object"] for work in last["work"] if work["rule"] == "target_not_offered"] == in_doubt
    assert "is less cautious" in " ".join(last["notes"])


@pytest.mark.parametrize(("target", "stops"), [("5.0", []), (PREVIEW, [FIRST, SECOND, PREVIEW])])
def test_a_plan_leads_to_a_preview_only_if_it_is_named(assessed, target, stops):
    (part,) = assessed(PREVIEW, target, fold=assessment.plan).clusters
    assert [hop.to for hop in part.route] == stops


NEWEST = release_name(newest_studied())
BEYOND = f"{newest_studied()[0]}.{newest_studied()[1] + 1}"


@pytest.mark.parametrize(
    ("versions", "stops", "unstudied"),
    [
        ([f"{NEWEST}.1", ""], [], [BEYOND]),
        ([f"{BEYOND}.1", f"{BEYOND}.2"], [], [BEYOND]),
        (["4.22.9", f"{NEWEST}.1"], [f"{NEWEST}.1", f"{BEYOND}.1"], [BEYOND]),
        (["4.22.9", "4.24"], [], ["4.24"]),
        ([f"{NEWEST}.1", f"{NEWEST}.2"], [], []),
        (["4.22.9", "4.23"], [], []),
        (["3.6.1", "3.7"], [], []),
    ],
)
def test_every_format_tells_of_a_release_that_was_not_studied(versions, stops, unstudied):
    others = [Noted(f"Note {number}.") for number in range(9)]
    report = report_of(Upgrade.from_json(versions), *others, options={"remediation_route": stops})
    (cluster,) = report.clusters
    rows = fleet.rows(
        two := replace(report, clusters=[cluster, replace(cluster, name="b", id="b")]), [], lambda _: None
    )
    texts = [
        *(layout.render(report) for layout in (page, markdown, junit)),
        *(layout.render(cluster, ASSESS) for layout in (short_summary, full_summary)),
        *(layout.of_fleet(two, rows, []) for layout in (page, markdown, short_summary)),
        json.dumps(encode(report)),
    ]
    assert cluster.unstudied == unstudied
    assert {"the collection knows OpenShift up to" in text for text in texts} == {bool(unstudied)}
