import json
import re
import shutil

import pytest

from lab.cases.monitoring import GIB, ROUTE, WATCHDOG, alert, alerts, etcd
from lab.cases.objects import PATH, item, node, operator
from lab.cases.troubles import AT_REST, UPDATING, since
from lab.cases.workloads import budget
from plugins.plugin_utils.access.offline import opening
from plugins.plugin_utils.access.offline.gather_api import GatherApi
from plugins.plugin_utils.base.errors import ApiError, InputError
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.cluster import monitoring_stack
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.model.variables import Variables
from plugins.plugin_utils.model.waivers import WAIVERS
from plugins.plugin_utils.read import reader

RULES_FILE, STATUS_FILE = "monitoring/prometheus/rules.json", "etcd_info/endpoint_status.json"


@pytest.mark.parametrize(
    ("firing", "blocks"),
    [
        (alert("etcdSignerCAExpirationCritical", namespace="openshift-etcd-operator"), True),
        (alert("KubeAPIDown", namespace="default"), True),
        (alert("KubeletDown"), True),
        (alert("Migrate", "info", namespace="vms", openShiftUpdatePrecheck="true"), True),
        (alert("ShopIsDown", namespace="shop"), False),
        (alert("ShopIsDown", namespace="openshiftish"), False),
        (alert("KubeContainerWaiting", "warning", namespace="openshift-dns", pod="dns-1"), False),
        (alert("KubeNodeReadinessFlapping", "warning", node="n1"), False),
        (alert("VMCannotBeEvicted", "warning", namespace="vms", name="db"), False),
    ],
)
def test_which_alerts_block(one, firing, blocks):
    found = one("alert_firing", alerts(firing))
    assert (found["object"], found["status"], found["blocking"]) == (firing["labels"]["alertname"], "open", blocks)
    assert found["evidence"][0].startswith("Since 2026-01-02T03:04:05Z")
    assert firing["annotations"]["runbook_url"] in found["remedy"]


def test_an_alert_is_waived_by_its_name_wherever_it_fires(ask):
    firing = [alert("Expiring", namespace=f"openshift-{number}") for number in range(25)]
    waiver = {"rule": "alert_firing", "object": "Expiring", "reason": "Known", "expiry": "2999-01-01"}
    options = {WAIVERS: [{**waiver, "owner": None, "expired": False}]}
    (found,) = ask("alert_firing", PATH, options, **alerts(*firing))["findings"]
    assert (found["status"], found["evidence"][-1]) == ("waived", "The alert also fires in 15 more places.")


def test_no_alert_blocks_an_update_that_is_under_way(one):
    assert not one("alert_firing", alerts(alert("etcdMembersDown")), UPDATING)["blocking"]


def test_an_answer_without_watchdog_is_unknown_and_what_it_has_still_counts(ask):
    assert ask("alert_firing", PATH, routes=[ROUTE], alerts=[])["state"] == "unknown"
    found = ask("alert_firing", PATH, routes=[ROUTE], alerts=[alert("KubeAPIDown")])["findings"]
    assert [finding["status"] for finding in found] == ["open", "unknown"]


def test_a_secret_in_an_alerts_description_is_hidden(one):
    firing = alert("KubeAPIDown") | {"annotations": {"message": "Cannot reach https://bob:hunter2@db.example.com"}}
    assert "hunter2" not in str(one("alert_firing", alerts(firing)))


def test_only_the_alerts_that_a_finding_explains_are_folded_into_it(diagnose):
    limit = [
        alert("PodDisruptionBudgetAtLimit", "warning", namespace=namespace, poddisruptionbudget="db")
        for namespace in ("shop", "bank")
    ]
    found = diagnose(AT_REST, **budget("shop/db"), **node(), **alerts(*limit))
    (cause,), (left,) = ([f for f in found if f.rule == rule] for rule in ("pdb_blocks_drain", "alert_firing"))
    assert re.match(r"This fault also shows on PodDisruptionBudgetAtLimit.*\(rule alert_firing\)", cause.evidence[0])
    assert "namespace bank" in left.evidence[0]


REFUSED_ROUTE = item(
    "openshift-monitoring/thanos-querier",
    status={"ingress": [{"host": "a.example.com", "conditions": [{"type": "Admitted", "status": "False"}]}]},
)


@pytest.mark.parametrize("rule", ["alert_firing", "etcd_unhealthy"])
@pytest.mark.parametrize(
    ("objects", "state", "causes"),
    [
        ({}, "not_applicable", set()),
        ({"routes": ApiError(404, "no such kind")}, "not_applicable", set()),
        (operator(name="monitoring"), "unknown", {"monitoring"}),
        ({"routes": [REFUSED_ROUTE]}, "unknown", {"monitoring"}),
        ({"routes": ApiError(403, "no")}, "unknown", {"forbidden"}),
        ({"routes": [ROUTE], "configmaps": ApiError(403, "no")}, "unknown", {"forbidden"}),
        ({"routes": [ROUTE], "monitoring": ApiError(0, "timed out")}, "unknown", {"monitoring"}),
    ],
)
def test_no_monitoring_is_not_applicable_and_silent_monitoring_is_unknown(ask, rule, objects, state, causes):
    answer = ask(rule, PATH, **objects)
    assert (answer["state"], {read["cause"] for read in answer["missing"]}) == (state, causes)


@pytest.mark.parametrize("rule", ["alert_firing", "etcd_unhealthy"])
@pytest.mark.parametrize(
    "reply",
    [
        {},
        {"status": "error", "data": {"alerts": [WATCHDOG], "result": []}},
        {"status": "success"},
        {"status": "success", "data": {}},
        {"status": "success", "data": {"alerts": [5], "result": [5]}},
        {"status": "success", "data": {"alerts": None, "result": []}},
    ],
)
def test_a_reply_of_another_form_is_unknown(ask, rule, reply):
    assert ask(rule, PATH, **etcd(), monitoring=reply)["state"] == "unknown"


@pytest.mark.parametrize(
    ("given", "url"),
    [
        (" https://thanos.example.com/ ", "https://thanos.example.com"),
        ("https://gateway.example.com/prod/api/v1/query", "https://gateway.example.com/prod"),
        ("http://localhost:9090/api/v1/", "http://localhost:9090"),
        ("http://[::1]:9090", "http://[::1]:9090"),
    ],
)
def test_the_url_as_it_may_be_pasted(given, url):
    assert monitoring_stack.OPTION[monitoring_stack.URL].parse(given) == url


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ("http://prometheus.example.com", "only on loopback"),
        ("http://127.0.0.1.example.com", "only on loopback"),
        ("localhost:9090", "starts with https://"),
        ("https://a b", "starts with https://"),
        ("https://bob:hunter2@example.com", "a password"),
        ("https://example.com:x", "port"),
        ("https://example.com/graph?g0.expr=up", "has a query"),
    ],
)
def test_a_url_that_cannot_be_used(given, problem):
    with pytest.raises(InputError, match=problem) as raised:
        Variables({monitoring_stack.URL: given}.get).get(
            monitoring_stack.URL, monitoring_stack.OPTION[monitoring_stack.URL].parse, ""
        )
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("objects", "versions", "expected"),
    [
        (etcd(since(1, "EtcdMembersAvailable", False)), UPDATING, ("members", "open", True, "lost its quorum")),
        (etcd(since(60, "EtcdMembersProgressing", True)), PATH, ("members", "open", True, "has not started")),
        (etcd(since(1, "EtcdMembersDegraded", True)), PATH, ("members", "unknown", True, "may clear by itself")),
        (etcd(since(9, "EtcdMembersDegraded", True)), UPDATING, ("members", "open", False, "You need not act yet")),
        (etcd(has_leader=0), PATH, ("members", "open", True, "no leader")),
        (etcd(size=7 * GIB), PATH, ("database", "open", True, "88% of its quota. Delete objects")),
        (etcd(size=7 * GIB, in_use=GIB), PATH, ("database", "open", True, "quota. Defragment")),
        (etcd(size=6 * GIB), PATH, ("database", "open", False, "75%")),
        (etcd(size=7 * GIB, quota=10 * GIB), PATH, ("database", "open", False, "70%")),
        (etcd(fsync=0.011), PATH, ("latency", "open", False, "slower")),
        (etcd(fsync="NaN", peers=2), PATH, ("latency", "open", False, "slower")),
        (etcd() | {"samples": []}, PATH, ("database", "unknown", True, "no metrics of etcd")),
    ],
)
def test_what_is_wrong_with_etcd(one, objects, versions, expected):
    found = one("etcd_unhealthy", objects, versions)
    assert (found["object"], found["status"], found["blocking"]) == expected[:3]
    assert expected[3] in f"{found['summary']} {found['remedy']}"


def test_a_hosted_clusters_etcd_is_not_its_own(ask):
    hosted = [item("cluster", status={"controlPlaneTopology": "External"})]
    assert ask("etcd_unhealthy", PATH, **etcd(size=8 * GIB), infrastructures=hosted)["state"] == "not_applicable"


def test_a_member_on_a_node_that_is_down_and_its_alert_are_the_nodes_finding(diagnose):
    down = since(60, "EtcdMembersDegraded", True, message="2 of 3 members are available, n1 is unhealthy")
    found = diagnose(AT_REST, **etcd(down) | alerts(alert("etcdMembersDown")), **node(ready=False))
    assert [(finding.rule, finding.object) for finding in found] == [("node_not_ready", "n1")]


@pytest.fixture
def offline(tmp_path):
    def decide(rule, files, packed=False):
        monitoring = item("monitoring") | {"kind": "ClusterOperator"}
        files = {"cluster-scoped-resources/config.openshift.io/clusteroperators/monitoring.yaml": monitoring, **files}
        files["cluster-scoped-resources/config.openshift.io/infrastructures/cluster.yaml"] = item("cluster")
        files["cluster-scoped-resources/operator.openshift.io/etcds/cluster.yaml"] = item("cluster")
        for name, content in files.items():
            (file := tmp_path / "gather" / "image" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content if isinstance(content, str) else json.dumps(content))
        source = (
            shutil.make_archive(tmp_path / "packed", "gztar", tmp_path / "gather") if packed else tmp_path / "gather"
        )
        api = GatherApi(opening.opened(str(source), tmp_path / "unpacked", 100).directory)
        return decision(
            RULES[rule], reader.fill(Snapshot(Upgrade.from_json(PATH), [rule], {monitoring_stack.URL: ""}), api)
        )

    return decide


@pytest.mark.parametrize(
    ("name", "packed"), [(RULES_FILE, False), (RULES_FILE, True), ("monitoring/alerts.json", True)]
)
def test_a_must_gathers_alerts(offline, name, packed):
    rules = [{"type": "recording"}, {"alerts": [WATCHDOG]}, {"alerts": [alert("KubeAPIDown")]}]
    answer = offline("alert_firing", {name: {"status": "success", "data": {"groups": [{"rules": rules}]}}}, packed)
    assert [(finding.object, finding.blocking) for finding in answer.findings] == [("KubeAPIDown", True)]


@pytest.mark.parametrize(("rule", "name"), [("alert_firing", RULES_FILE), ("etcd_unhealthy", STATUS_FILE)])
@pytest.mark.parametrize(
    ("content", "cause"), [("", "not_gathered"), ('{"status":"succ', "unusable"), ("oops", "unusable")]
)
def test_a_gather_whose_request_failed_is_unknown(offline, rule, name, content, cause):
    answer = offline(rule, {name: content})
    assert (answer.state, answer.missing[0].cause) == ("unknown", cause)


def test_a_must_gathers_database_size(offline):
    status = [{"Endpoint": "https://10.0.0.1:2379", "Status": {"dbSize": 7 * GIB, "dbSizeInUse": GIB}}]
    answer = offline("etcd_unhealthy", {STATUS_FILE: status}, packed=True)
    assert answer.findings[0].evidence == [
        "https://10.0.0.1:2379 has a database of 7.0 GiB and a quota of 8.0 GiB. 1.0 GiB of the database is in use."
    ]
    assert "disks was not checked" in answer.notes[0]
