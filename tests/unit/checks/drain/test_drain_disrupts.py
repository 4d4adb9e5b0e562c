"""Who loses service or data by drains that go through, and how the reports say it."""

import pytest

from lab.cases.objects import PATH, item
from lab.cases.rehearsal import cluster, pods, workers
from lab.rollout.layout import HOST, Pool
from lab.schedules import report_of, snapshot_of
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.report import full_summary, markdown, page

RULE = "drain_disrupts"


def beside(others, **keywords):
    return cluster(workers(2), pods("12"), others, **keywords)


def scratch(**source):
    return pods("12", "cart", volumes=[{"name": "uploads", "emptyDir": source}])


@pytest.mark.parametrize(
    ("others", "said"),
    [
        (pods("1", "cart"), "shop/cart has one replica"),
        (pods("11", "cart"), "has all 2 pods on worker-1"),
        (pods("1", "cart", nodeSelector={HOST: "worker-1"}), "can run only on worker-1"),
        (pods("12", "cart", cpu="5"), "fitted on no other node"),
        (pods("1", "cart", nodeSelector={"disk": "gone"}), "no node meets its constraints"),
        (pods("1", "debug", owner=""), "The pod shop/debug-0 has no controller"),
        (pods("1", "backup", owner="Job"), "The Job shop/backup is running"),
        (scratch(), "emptyDir volumes: uploads"),
    ],
)
def test_each_kind_of_loss(one, others, said):
    finding = one(RULE, beside(others))
    (line,) = finding["evidence"]
    assert (finding["object"], finding["blocking"]) == ("shop", False)
    assert said in line


@pytest.mark.parametrize(
    "objects",
    [
        beside(pods("12", "cart")),
        beside(scratch(medium="Memory")),
        beside(pods("1", "agent", owner="DaemonSet")) | {"daemonsets": [item("shop/agent")]},
        beside(pods("1", "vm", owner="VirtualMachineInstance")),
        beside(pods("1", "operator", namespace="openshift-dns-operator")),
        beside([pod | {"status": {"phase": "Succeeded"}} for pod in pods("1", "backup", owner="Job")]),
        beside(pods("0", "cart")),
        beside(pods("1", "cart"), pools=[Pool(is_paused=True)]),
        cluster(workers(2), pods("11")),
    ],
)
def test_a_near_miss_is_clear(ask, objects):
    assert ask(RULE, PATH, **objects)["state"] == "clear"


def test_the_terminal_has_a_count_and_the_reports_have_each_workload():
    names = [f"team-{number}" for number in range(30)]
    objects = beside([pod for name in names for app in ("a", "<b>") for pod in pods("1", app, name)])
    decided = decision(RULES[RULE], snapshot_of(objects | {"nodes": objects["api_nodes"]}, PATH, [RULE]))
    assert [finding.object for finding in decided.findings] == sorted(names)
    report = report_of(None, decided)
    terminal = full_summary.render(report.clusters[0], ASSESS)
    assert (report.clusters[0].verdict, "team-" in terminal) == ("ready", False)
    assert "Workloads in 30 namespaces lose service or data" in terminal
    for text in (page.render(report), markdown.render(report)):
        assert (text.count("has one replica"), "<b>" in text) == (60, False)
