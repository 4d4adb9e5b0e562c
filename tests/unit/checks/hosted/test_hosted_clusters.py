"""HostedClusters and NodePools, as their management cluster sees them, and ARO's policy."""

import json

import pytest

from lab.cases.hosted import (
    FAILING,
    GUARD,
    NOT_DRAINED,
    OPEN,
    PLANE,
    REPLACING,
    SHUT,
    hosted_cluster,
    image_of,
    machine,
    node_pool,
    updating,
)
from lab.cases.objects import PATH, item
from lab.cases.troubles import since
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.report import hosted_clusters

BLOCKED = since(30, "Progressing", False, "Blocked", "failed to look up the release image")
PAUSED = since(30, "ReconciliationActive", False, "ReconciliationPaused", "Reconciliation paused until: true")
TOO_NEW = since(30, "ValidReleaseImage", False, "InvalidImage", 'the latest version supported is: "4.18"')
FORCED = {"annotations": {"hypershift.openshift.io/force-upgrade-to": image_of("4.18.9")}}


@pytest.fixture
def said(ask):
    def summaries(rule, objects):
        findings = ask(rule, PATH, **objects)["findings"]
        assert [finding for finding in findings if finding["blocking"]] == []
        return " ".join(f"{finding['summary']} {finding['remedy']}" for finding in findings)

    return summaries


def assert_has(text, words):
    assert (words in text, bool(text)) == (True, bool(words)), text


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        (hosted_cluster(), ""),
        (hosted_cluster(SHUT), "would refuse a minor update"),
        (hosted_cluster(SHUT | {"status": "Unknown"}), "would refuse a minor update"),
        (hosted_cluster(SHUT, BLOCKED, asks="4.19.3"), "refuses the requested update"),
        (hosted_cluster(SHUT, to="4.18.10"), ""),
        (hosted_cluster(SHUT, version="", to="4.18.9"), ""),
        (hosted_cluster(SHUT, **FORCED), "Remove the annotation"),
        (hosted_cluster(OPEN, **FORCED), ""),
        (hosted_cluster(PAUSED, BLOCKED), "would refuse any update of the HostedCluster, because it is paused"),
        (hosted_cluster(PAUSED, BLOCKED, asks="4.18.10"), "refuses the requested update"),
        (hosted_cluster(TOO_NEW, BLOCKED, asks="4.19.3"), "update the multicluster engine first"),
        (hosted_cluster(OPEN, BLOCKED, asks="4.18.10"), "refuses the requested update"),
        (hosted_cluster(SHUT, deletionTimestamp="2026-01-01T00:00:00Z"), ""),
    ],
)
def test_whether_an_update_is_refused(said, objects, words):
    assert_has(said("hosted_update_refused", objects), words)


def test_the_notes_tell_who_would_accept_an_update_and_how_far(ask):
    clusters = [*hosted_cluster(OPEN)["hostedclusters"], *hosted_cluster(version="4.17.5", name="b")["hostedclusters"]]
    data = {"supported-versions": json.dumps({"versions": ["4.18", "4.17", "4.9"]})}
    supported = [item("hypershift/supported-versions", data=data)]
    minor, patch = ask("hosted_update_refused", PATH, hostedclusters=clusters, configmaps=supported)["notes"]
    assert "a patch or minor update of 1 hosted cluster: clusters/b (4.17.5)" in minor
    assert "only a patch update of 1 hosted cluster: clusters/a (4.18.9). It supports releases up to 4.18" in patch
    (unsure,) = ask("hosted_update_refused", PATH, hostedclusters=clusters)["notes"]
    assert "It is not known which releases" in unsure


def crashing():
    waiting = {"name": "etcd", "restartCount": 9, "state": {"waiting": {"reason": "CrashLoopBackOff"}}}
    status = {"phase": "Running", "containerStatuses": [waiting]}
    return {"pods": [item(f"{PLANE}/etcd-0", since(90, "Ready", False), status=status)]}


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        (hosted_cluster(FAILING), ""),
        (hosted_cluster(FAILING, to="4.19.3", minutes=20), ""),
        (hosted_cluster(FAILING, version="", to="4.19.3", minutes=900), ""),
        (hosted_cluster(since(5, "Degraded", True), to="4.19.3", minutes=100), ""),
        (hosted_cluster(to="4.19.3", minutes=200), "Assess the hosted cluster itself"),
        (hosted_cluster(PAUSED, to="4.19.3", minutes=200), "is paused"),
        (hosted_cluster(FAILING, to="4.19.3", minutes=100) | node_pool(replicas=0), "have no nodes"),
        (hosted_cluster(FAILING, to="4.19.3", minutes=100) | node_pool() | crashing(), "etcd-0"),
    ],
)
def test_why_a_control_planes_update_is_stuck(said, objects, words):
    assert_has(said("hosted_update_stuck", objects), words)


@pytest.mark.parametrize(
    ("plane", "nodes", "words"),
    [
        ({}, "4.18.9", ""),
        ({}, "", ""),
        ({}, "4.15.1", "the next minor update would leave it unsupported"),
        ({}, "4.14.1", "only 3 are supported"),
        ({"to": "4.19.3"}, "4.15.1", "only 3 are supported"),
        ({}, "4.18.10", "newer than its control plane"),
        ({"to": "4.18.10"}, "4.18.10", ""),
        ({"version": "5.0.1"}, "4.21.3", ""),
        ({"version": "5.0.1"}, "4.20.3", "3 minor releases behind"),
    ],
)
def test_the_skew_of_a_node_pool(said, plane, nodes, words):
    assert_has(said("node_pool_skew", hosted_cluster(**plane) | node_pool(version=nodes)), words)


IN_PLACE = {"management": {"upgradeType": "InPlace"}}


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        (node_pool(since(900, "AllMachinesReady", False, "AsExpected"), replicas=0), ""),
        (node_pool(PAUSED), "it is paused"),
        (node_pool(TOO_NEW), "that the control plane has completed"),
        (node_pool(since(2, "ValidGeneratedPayload", False)), ""),
        (node_pool(since(2, "UpdatingVersion", False, "InplaceUpgradeFailed"), **IN_PLACE), "has failed on a node"),
        (REPLACING | machine(NOT_DRAINED, deleted=90), "The drain waits forever"),
        (REPLACING | machine(since(90, "Deleting", True, "DrainingNode"), deleted=90), "worker-1 has been draining"),
        (node_pool(updating(120), nodeDrainTimeout="8h0m0s") | machine(NOT_DRAINED, deleted=90), "After 8h0m0s"),
        (REPLACING | machine(deleted=90), "m-1 has been deleting"),
        (REPLACING | machine(created=90, node=""), "m-1 has not become a node"),
        (node_pool(updating(900), since(900, "AllMachinesReady", False)) | machine(created=5, node=""), ""),
        (REPLACING | machine(), "much longer"),
        (node_pool(updating(100), **IN_PLACE) | machine(), ""),
        (node_pool(updating(130), **IN_PLACE) | machine(), "much longer"),
        (node_pool(updating(900), version="") | machine(created=900, node=""), ""),
    ],
)
def test_why_a_node_pool_is_stuck(said, objects, words):
    assert_has(said("node_pool_stuck", hosted_cluster() | objects), words)


def test_a_cluster_without_the_kinds_is_asked_for_one_of_them(canned):
    api = canned(hostedclusters=ApiError(404, "no such kind"))
    reader.fill(Snapshot(Upgrade.from_json(PATH), list(hosted_clusters.RULES)), api)
    assert [asked.resource for asked in api.asked] == ["hostedclusters"]


@pytest.mark.parametrize("rule", hosted_clusters.RULES)
def test_an_earlier_role_leaves_a_rule_unknown_that_cannot_block(ask, rule):
    answer = ask(rule, PATH, hostedclusters=ApiError(403, "no"))
    assert (answer["state"], answer["only_advises"], RULES[rule].role) == ("unknown", True, "")


def test_aros_policy_stops_only_the_hop_to_5(ask):
    def outcome(versions, **objects):
        answer = ask("aro_major_update", versions, **objects)
        return answer["state"], [(finding["blocking"], finding["hop"]) for finding in answer["findings"]]

    assert outcome(["4.20.9", "5.0.0"], **GUARD) == ("found", [(True, "4.22 to 5.0")])
    assert outcome(["4.22.9", ""], **GUARD) == ("found", [(False, None)])
    assert outcome(["4.21.9", "4.22.9"], **GUARD) == ("not_applicable", [])
    refused = {"validatingadmissionpolicies": ApiError(403, "no")}
    assert outcome(["4.22.9", "5.0.0"], clusteroperators=[item("dns")], **refused)[0] == "clear"
    assert outcome(["4.22.9", "5.0.0"], clusteroperators=[item("aro")], **refused)[0] == "unknown"
