"""All that a default must-gather holds is used, and its answer comes in two parts. The gather here is made up."""

import pytest

from lab.gathers import VERSION, assessed, default_gather, named, pod, write
from plugins.plugin_utils.access.offline.gather_api import GatherApi
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.report import fleet, full_summary, junit, markdown, page, short_summary

CONFIG = "cluster-scoped-resources/config.openshift.io"
SETS = "/apis/machine.openshift.io/v1beta1/namespaces/openshift-machine-api/machinesets"
CATALOGS = "/apis/operators.coreos.com/v1alpha1/catalogsources"
QUOTAS = "/apis/quota.openshift.io/v1/clusterresourcequotas"
OPERATOR = f"{CONFIG}/clusteroperators/machine-api.yaml"
SKIPPED = "[skipping gathering machinesets.machine.openshift.io due to error: {}]"
CUT_SHORT = "2026-03-01 12:00:00.5 +0000 UTC m=+0.1\n"
OLD = VERSION | {"status": {"history": [{"state": "Completed", "version": "4.16.9"}]}}
MEMBERS = [
    {"ID": 2**63 + n, "name": f"master-{n}", "peerURLs": [f"https://10.0.0.{n}:2380"], "clientURLs": [f"https://m{n}"]}
    for n in range(3)
]


@pytest.fixture
def assess(tmp_path):
    return lambda rules, changes={}: assessed(write(tmp_path, default_gather() | changes), rules.split())


@pytest.mark.parametrize(
    ("collection", "changes", "is_whole"),
    [
        (SETS, {}, True),
        (SETS.replace("openshift-machine-api", "shop"), {}, False),
        (SETS.replace("/namespaces/openshift-machine-api", ""), {}, False),
        ("/apis/autoscaling.openshift.io/v1/clusterautoscalers", {}, True),
        (SETS, {"timestamp": CUT_SHORT}, False),
        (SETS, {"gather.logs": SKIPPED.format("the server is currently unable to handle the request")}, False),
        (SETS, {"gather.logs": SKIPPED.format('the server doesn\'t have a resource type "machinesets"')}, True),
        (SETS, {OPERATOR: None, f"{CONFIG}/clusteroperators.yaml": {"items": [default_gather()[OPERATOR]]}}, False),
        (CATALOGS, {}, True),
        (CATALOGS, {"timestamp": CUT_SHORT}, False),
        (CATALOGS, {"version": "another/image"}, False),
        (QUOTAS, {}, True),
        (QUOTAS, {f"{CONFIG}/clusterversions/version.yaml": OLD}, False),
    ],
)
def test_a_list_that_the_gather_surely_asked_for_is_whole(tmp_path, collection, changes, is_whole):
    assert (not GatherApi(write(tmp_path, default_gather() | changes)).gap(collection)) == is_whole


@pytest.mark.parametrize(("state", "found"), [("TRANSIENT_FAILURE", ["catalogsource/shop/own"]), ("READY", [])])
def test_a_broken_catalog_is_found(assess, state, found):
    catalog = named("own", "shop", status={"connectionState": {"lastObservedState": state}})
    cluster = assess("olm_stuck", {"namespaces/shop/operators.coreos.com/catalogsources/own.yaml": catalog}).clusters[0]
    assert ([finding.object for finding in cluster.findings], cluster.coverage) == (found, None)


def etcd(assess, **files):
    usual = {"member_list": {"members": MEMBERS}, "alarm_list": {}, "endpoint_health": []}
    return assess("etcd_unhealthy", {f"etcd_info/{name}.json": it for name, it in (usual | files).items()}).clusters[0]


@pytest.mark.parametrize(("alarm", "name"), [(1, "NOSPACE"), (2, "CORRUPT"), ("NOSPACE", "NOSPACE")])
def test_an_alarm_of_etcd_blocks_and_names_its_member(assess, alarm, name):
    health = [{"endpoint": "https://m1", "health": False, "error": f"Active Alarm(s): {name} "}]
    cluster = etcd(assess, alarm_list={"alarms": [{"memberID": 2**63 + 1, "alarm": alarm}]}, endpoint_health=health)
    (finding,) = cluster.blockers
    assert (finding.object, finding.evidence[0].endswith("member master-1.")) == (f"alarm/{name}", True)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"endpoint_health": [{"endpoint": "https://m2", "health": False, "error": "deadline"}]}, "master-2 fails"),
        ({"member_list": {"members": [*MEMBERS, {"ID": 7, "peerURLs": ["https://new"]}]}}, "has not started"),
        ({"member_list": {"members": [*MEMBERS[:2], MEMBERS[2] | {"isLearner": True}]}}, "still a learner"),
        ({"member_list": {"members": MEMBERS[:2]}}, "only master-0, master-1"),
    ],
)
def test_a_missing_member_of_etcd_blocks(assess, files, said):
    (finding,) = etcd(assess, **files).blockers
    assert (finding.object, said in finding.evidence[0]) == ("members", True)


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({}, "ready"),
        ({"endpoint_health": [{"endpoint": "unixs://10.0.0.1:0", "health": False, "error": "deadline"}]}, "ready"),
        ({"member_list": None, "alarm_list": None, "endpoint_health": None}, "ready"),
        ({"alarm_list": '{"alarms": [{"memb'}, "unknown"),
        ({"alarm_list": "[1]"}, "unknown"),
    ],
)
def test_a_healthy_etcd_is_clear_and_a_damaged_file_is_not(assess, files, verdict):
    assert etcd(assess, **files).verdict == verdict


FLEX = {"flexVolume": {"driver": "lab.invalid/nfs"}}


@pytest.mark.parametrize(
    ("changes", "state"),
    [
        ({}, "not_applicable"),
        ({"cluster-scoped-resources/core/persistentvolumes/a.yaml": named("a", spec=FLEX)}, "unknown"),
        ({"namespaces/default/core/pods.yaml": {"items": [pod("a", "default", volumes=[FLEX])]}}, "unknown"),
    ],
)
def test_flexvolumes_are_in_doubt_only_on_a_sign_of_one(assess, changes, state):
    rules = assess("flexvolume_broken flexvolume_relabel", changes).clusters[0].rules
    assert [rules["flexvolume_broken"], rules["flexvolume_relabel"]] == [state, state]


def test_an_applications_webhook_does_not_hide_a_dead_one_of_the_platform(assess):
    def configuration(namespace):
        rules = [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}]
        service = {"service": {"namespace": namespace, "name": "gone"}}
        hook = {"name": "a.lab.invalid", "failurePolicy": "Fail", "clientConfig": service, "rules": rules}
        return named(namespace, webhooks=[hook])

    group = "cluster-scoped-resources/admissionregistration.k8s.io"
    files = {
        f"{group}/validatingwebhookconfigurations.yaml": {"items": list(map(configuration, ("a", "openshift-dns")))},
        f"{group}/mutatingwebhookconfigurations.yaml": {"items": []},
    }
    cluster = assess("webhook_unreachable", files).clusters[0]
    assert [finding.object for finding in cluster.blockers] == ["openshift-dns"]
    assert "service a/gone" in cluster.coverage.applications.resources


def test_a_denial_in_a_crashing_pods_log_is_told_though_the_roles_are_missing(assess):
    crashing = pod("dns-1", "openshift-dns", serviceAccountName="dns")
    waiting = {"name": "app", "restartCount": 9, "state": {"waiting": {"reason": "CrashLoopBackOff"}}}
    crashing["status"]["containerStatuses"] = [waiting]
    denial = (
        'nodes is forbidden: User "system:serviceaccount:openshift-dns:dns" cannot list resource "nodes" '
        'in API group "" at the cluster scope\n'
    )
    files = {"core/pods.yaml": {"items": [crashing]}, "pods/dns-1/app/app/logs/current.log": denial}
    cluster = assess("cluster_role", {f"namespaces/openshift-dns/{name}": it for name, it in files.items()}).clusters[0]
    assert ([finding.object for finding in cluster.doubts], cluster.verdict) == (["openshift-dns/dns"], "unknown")


RULES = "pdb_blocks_drain scc_granted_to_all machineset_labels"


def strict_budget(namespace):
    status = {"expectedPods": 1, "currentHealthy": 1, "desiredHealthy": 1, "disruptionsAllowed": 0}
    budget = named("db", namespace, spec={"minAvailable": 1, "selector": {}}, status=status)
    files = {"policy/poddisruptionbudgets": [budget], "core/pods": [pod("db-1", namespace)]}
    return {f"namespaces/{namespace}/{name}.yaml": {"items": items} for name, items in files.items()}


def test_a_rule_that_saw_the_platform_is_not_clear_for_the_whole(assess):
    cluster = assess(RULES).clusters[0]
    parts = cluster.coverage
    assert (cluster.verdict, cluster.rules["pdb_blocks_drain"]) == ("unknown", "unknown")
    assert parts.checked == ["pdb_blocks_drain", "machineset_labels"]
    assert (parts.platform.state, parts.platform.unchecked) == ("incomplete", ["scc_granted_to_all"])
    assert parts.applications.unchecked == ["pdb_blocks_drain"]


@pytest.mark.parametrize(
    ("namespace", "states"),
    [("openshift-dns", ["blocked", "incomplete"]), ("default", ["incomplete", "blocked"])],
)
def test_a_blocker_counts_for_its_own_part(assess, namespace, states):
    cluster = assess(RULES, strict_budget(namespace)).clusters[0]
    assert (cluster.verdict, [cluster.coverage.platform.state, cluster.coverage.applications.state]) == (
        "blocked",
        states,
    )


def test_both_parts_are_in_every_format_and_first_in_the_terminal(assess):
    report = assess(RULES)
    (cluster,) = report.clusters
    for text in (short_summary.render(cluster, ASSESS), full_summary.render(cluster, ASSESS)):
        assert [line.split()[0] for line in text.split("\n")[1:4] if line[2] != " "][:2] == ["Platform:", "Workloads:"]
    in_fleet = " ".join(fleet.reasons(cluster))
    for text in (markdown.render(report), page.render(report), junit.render(report), in_fleet):
        assert "No blocker was found in the platform" in text
        assert "cannot show whether your applications" in text
