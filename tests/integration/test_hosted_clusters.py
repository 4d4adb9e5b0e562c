"""A management cluster and a hosted one, on a real API server. Written statuses stand in for HyperShift."""

import pytest

from lab.cases import hosted
from lab.standins import crds

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
HYPERSHIFT = "/apis/hypershift.openshift.io/v1beta1"
INFRASTRUCTURES = "/apis/config.openshift.io/v1/infrastructures"
RULES = "hosted_update_refused,hosted_update_stuck,node_pool_skew,node_pool_stuck"


def test_a_hosted_clusters_refusal_is_on_the_screen_and_leaves_the_verdict_alone(plane, api, play, temporary):
    assert play("assess", remediation_only=RULES).cluster["findings"] == []
    api.namespace("clusters")
    objects = hosted.hosted_cluster(hosted.SHUT) | hosted.node_pool(version="4.15.40")
    for plural, kind in (("hostedclusters", "HostedCluster"), ("nodepools", "NodePool")):
        path, (body,) = f"{HYPERSHIFT}/{plural}", objects[plural]
        crds.install(plane, path, specs={plural: crds.ANYTHING}, kinds={path: kind}, namespaced=True)
        collection = f"{HYPERSHIFT}/namespaces/clusters/{plural}"
        temporary(collection, {"apiVersion": "hypershift.openshift.io/v1beta1", "kind": kind, **body})
        api.patch(f"{collection}/{body['metadata']['name']}/status", {"status": body["status"]})

    run = play("assess", remediation_only=RULES)
    assert (run.code, run.cluster["verdict"], run.cluster["hosted"]) == (0, "ready", False)
    assert [(f["rule"], f["object"]) for f in run.cluster["findings"]] == [
        ("hosted_update_refused", "clusters/a"),
        ("node_pool_skew", "clusters/a-workers"),
    ]
    assert "clusters/a: HyperShift would refuse a minor update" in run.output


def test_a_run_of_any_rule_tells_that_the_cluster_is_hosted(plane, play, temporary):
    crds.install(plane, INFRASTRUCTURES, kinds={INFRASTRUCTURES: "Infrastructure"})
    head = {"apiVersion": "config.openshift.io/v1", "kind": "Infrastructure", "metadata": {"name": "cluster"}}
    temporary(INFRASTRUCTURES, {**head, "status": {"controlPlaneTopology": "External"}})
    run = play("assess", remediation_only="rhel_workers")
    assert (run.code, [entry["cause"] for entry in run.cluster["not_checked"]]) == (0, ["hosted"])
    assert "with a hosted control plane: READY" in run.output
