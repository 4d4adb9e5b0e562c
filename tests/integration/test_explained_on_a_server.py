"""What objects alone cannot show: that a CRD's group gets an APIService, and what a whole run makes of a risk."""

from lab import playbooks
from lab.cases.explained import pod
from lab.processes import wait_for
from lab.standins import crds

GROUP, RISK = "gateway.networking.k8s.io", "RuncShareProcessNamespace"


def test_a_foreign_gateway_crd_and_an_exposed_risk_are_one_finding_each(untouched_plane, tmp_path):
    plane = untouched_plane("4.21")
    api = plane.api
    served = {"name": "v1alpha2", "served": True, "storage": True, "schema": {"openAPIV3Schema": crds.ANYTHING}}
    spec = {"group": GROUP, "scope": "Namespaced", "names": {"plural": "tlsroutes", "kind": "TLSRoute"}}
    metadata = {"name": f"tlsroutes.{GROUP}", "annotations": {"api-approved.kubernetes.io": "unapproved"}}
    definition = {"metadata": metadata, "spec": {**spec, "versions": [served]}}
    api.create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition)
    wait_for(lambda: api.find(f"/apis/apiregistration.k8s.io/v1/apiservices/v1alpha2.{GROUP}"), "the APIService")
    api.namespace("shop")
    sharing = pod(shareProcessNamespace=True)
    api.create("/api/v1/namespaces/shop/pods", {"metadata": sharing["metadata"], "spec": sharing["spec"]})
    crds.set_cluster_version(api, "4.17.9")
    data = tmp_path / "graph" / "blocked-edges"
    data.mkdir(parents=True)
    (data / f"4.18.29-{RISK}.yaml").write_text(
        f"to: 4.18.29\nfrom: .*\nname: {RISK}\nurl: https://x\nmessage: Bad.\nmatchingRules: [{{type: Always}}]\n"
    )

    run = playbooks.run(
        "assess",
        tmp_path,
        remediation_kubeconfig=plane.kubeconfig,
        remediation_target_version="4.18.29",
        remediation_graph_data=str(data.parent),
        remediation_only="gateway_api_crds,known_risk,shared_process_namespace",
    )

    crd, risk = run.cluster["findings"]
    assert (crd["object"], crd["later"], crd["blocking"]) == (f"tlsroutes.{GROUP}", True, False)
    assert (risk["rule"], risk["blocking"], run.cluster["verdict"]) == ("shared_process_namespace", True, "blocked")
    named = (f"on 4.18.29/{RISK}", "(rule known_risk)", "shop/web")
    assert [words for words in named if words not in str(risk["evidence"])] == []
