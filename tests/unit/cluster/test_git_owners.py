"""Who owns a field: Argo CD, Flux, Helm or an ACM policy. The components are built in tests/integration."""

import json

import pytest
import yaml

from lab.cases import CASES
from lab.cases.objects import PATH, item, version
from lab.cases.workloads import budget, webhook
from plugins.plugin_utils.base.codec import decode
from plugins.plugin_utils.base.errors import ApiError, InputError
from plugins.plugin_utils.cluster.gitops import appliers
from plugins.plugin_utils.model.handovers import Handover
from plugins.plugin_utils.report import components

RULE = "pdb_blocks_drain"
TRACKING, LAST_APPLIED = "argocd.argoproj.io/tracking-id", "kubectl.kubernetes.io/last-applied-configuration"
OWN_ID = "shop:policy/PodDisruptionBudget:shop/db"
SETS, LEAVES = {"minAvailable": 1, "selector": {}}, {"selector": {}}
FLUX = {"kustomize.toolkit.fluxcd.io/name": "apps", "kustomize.toolkit.fluxcd.io/namespace": "flux"}
FLUX_HELM = {"helm.toolkit.fluxcd.io/name": "db", "helm.toolkit.fluxcd.io/namespace": "flux"}
HELM = {
    "labels": {"app.kubernetes.io/managed-by": "Helm", "app.kubernetes.io/instance": "db", "helm.sh/chart": "pg-1.2"},
    "annotations": {"meta.helm.sh/release-name": "db", "meta.helm.sh/release-namespace": "shop"},
}
OWNER = {"ownerReferences": [{"kind": "Widget", "name": "db"}]}
IGNORED = {
    "ignoreDifferences": [{"group": "policy", "kind": "PodDisruptionBudget", "jsonPointers": ["/spec/minAvailable"]}]
}
RESPECTED = IGNORED | {"syncPolicy": {"syncOptions": ["RespectIgnoreDifferences=true"]}}
REPLACING = {"syncPolicy": {"syncOptions": ["Replace=true"]}}
FORBIDDEN = ApiError(403, "forbidden")


def client_side(spec, tracking=OWN_ID, **notes):
    return {"annotations": {TRACKING: tracking, LAST_APPLIED: json.dumps({"spec": spec}), **notes}}


def managed(spec, manager="argocd-controller", operation="Apply"):
    fields = {"f:spec": {f"f:{key}": {} for key in spec}}
    return {"managedFields": [{"manager": manager, "operation": operation, "fieldsV1": fields}]}


def server_side(spec, operation="Apply"):
    return {"annotations": {TRACKING: OWN_ID}} | managed(spec, operation=operation)


def by_flux(spec, **notes):
    return {"labels": FLUX, "annotations": notes} | managed(spec, "kustomize-controller")


def application(key="openshift-gitops/shop", status=None, **spec):
    source = {"repoURL": "https://ci:swordfish@git.example.com/shop.git?token=swordfish", "path": "prod"}
    return {"applications": [item(key, spec={"source": source, **spec}, status=status)]}


def helm_release(mode):
    spec = {"driftDetection": {"mode": mode}, "values": {"password": "swordfish", "pdb": {"minAvailable": 1}}}
    return {"helmreleases": [item("flux/db", spec=spec)]}


def policy(spec, compliance="musthave", action="enforce", related="db", **own):
    head = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget"}
    template = {"complianceType": compliance, "objectDefinition": {**head, "metadata": {"name": "db"}, "spec": spec}}
    status = {"relatedObjects": [{"object": {**head, "metadata": {"name": related, "namespace": "shop"}}}]}
    labels = {"policy.open-cluster-management.io/policy": "policies.budgets"}
    whole = {"remediationAction": action, **(own or {"object-templates": [template]})}
    return {"configurationpolicies": [item("prod/pdb", metadata={"labels": labels}, spec=whole, status=status)]}


DRIFTED = {"resources": [{"namespace": "shop", "name": "db", "status": "OutOfSync"}]}
ACM = {"namespaces": [item(appliers.ACM_AGENTS)]}
LIVE, COMPONENT = "", "commit the component"
OWNERS = {
    "Argo CD sets it": (client_side(SETS), {}, COMPONENT),
    "Argo CD does not set it": (client_side(LEAVES), {}, LIVE),
    "only the server's default is Argo CD's": (client_side(LEAVES) | managed(SETS, operation="Update"), {}, LIVE),
    "Argo CD applies it server-side": (server_side(SETS), {}, COMPONENT),
    "Argo CD applies the rest server-side": (server_side(LEAVES), application(), LIVE),
    "someone may have taken it over": (server_side(LEAVES), application(status=DRIFTED), "out of sync"),
    "nothing tells": ({"annotations": {TRACKING: OWN_ID}}, {}, "does not show which"),
    "the last applied text is broken": (client_side(LEAVES, **{LAST_APPLIED: "[" * 99999}), {}, "does not show which"),
    "only the oldest label": ({"labels": {"app.kubernetes.io/instance": "shop"}}, {}, "application shop is taken"),
    "the id is a copy": (client_side(SETS, "shop:apps/Deployment:shop/web"), {}, LIVE),
    "an operator has copied the labels": ({"labels": FLUX} | OWNER, {}, "Widget"),
    "the application replaces": (client_side(LEAVES), application(**REPLACING), "Replace=true"),
    "the object is replaced": (
        client_side(LEAVES, **{"argocd.argoproj.io/sync-options": "Prune=false,Replace=true"}),
        {},
        "Replace=true",
    ),
    "an unseen application may replace": (server_side(LEAVES, "Update"), {}, "may sync with Replace=true"),
    "a seen one does not": (server_side(LEAVES, "Update"), application(), LIVE),
    "a sync does not respect what is ignored": (client_side(SETS), application(**IGNORED), COMPONENT),
    "a sync respects it": (client_side(SETS), application(**RESPECTED), LIVE),
    "another tenant's application says so": (client_side(SETS), application("evil/shop", **RESPECTED), COMPONENT),
    "the applications cannot be read": (client_side(SETS), {"applications": FORBIDDEN}, COMPONENT),
    "Argo CD renders a chart": (
        client_side(SETS),
        application(source={"chart": "pg", "helm": {"values": "pdb: {minAvailable: 1}\npassword: swordfish"}}),
        "the value pdb.minAvailable of the chart pg: set spec.minAvailable to 0.",
    ),
    "Flux sets it": (by_flux(SETS), {}, COMPONENT),
    "Flux does not set it": (by_flux(LEAVES), {}, LIVE),
    "Flux leaves the object alone": (by_flux(SETS, **{"kustomize.toolkit.fluxcd.io/reconcile": "disabled"}), {}, LIVE),
    "Flux corrects a release's drift": ({"labels": FLUX_HELM}, helm_release("enabled"), "the value pdb.minAvailable"),
    "Flux only warns of it": ({"labels": FLUX_HELM}, helm_release("warn"), LIVE),
    "the HelmRelease cannot be read": ({"labels": FLUX_HELM}, {"helmreleases": FORBIDDEN}, "in its template of the"),
    "Helm is run by hand": (HELM, {}, LIVE),
    "a policy sets it": ({}, policy(SETS), "prod/pdb of the hub's Policy policies/budgets sets spec.minAvailable"),
    "a policy and Helm": (HELM, policy(SETS), "entry 1 in its object-templates: set spec.minAvailable to 0"),
    "a policy does not set it": ({}, policy(LEAVES), LIVE),
    "a policy allows no other field": ({}, policy(LEAVES, "MustOnlyHave"), "mustonlyhave"),
    "a policy only informs": (managed(SETS, "config-policy-controller"), policy(SETS, action="inform"), LIVE),
    "a policy is for another object": ({}, policy(SETS, related="web"), LIVE),
    "a policy's templates are text": ({}, policy(SETS, **{"object-templates-raw": "swordfish"}), "templates-raw"),
    "a policy is out of sight": (managed(SETS, "config-policy-controller"), {}, "out of sight"),
    "policies are refused, with ACM": ({}, {"configurationpolicies": FORBIDDEN} | ACM, "apply the one in deploy/"),
    "policies are refused, without ACM": ({}, {"configurationpolicies": FORBIDDEN}, LIVE),
    "a tenant's application is malformed": (client_side(LEAVES), application("evil/x", source=[1], syncPolicy=2), LIVE),
}


@pytest.mark.parametrize("name", OWNERS)
def test_a_fix_is_made_directly_only_where_it_would_last(one, name):
    metadata, objects, words = OWNERS[name]
    found = one(RULE, budget(metadata=metadata) | objects, approve=["*"])
    assert (bool(found["changes"]), found["status"]) == (words == LIVE, "open")
    assert words in found["remedy"]
    assert "swordfish" not in json.dumps(found)
    if found["handover"]:
        assert found["remedy"].startswith("To fix this permanently, add a replica")
        assert found["remedy"].endswith(("Take it out again afterwards.", "take it back after the update."))


def test_no_approval_is_gained_from_what_the_object_says_of_git(one):
    found = one(RULE, budget(metadata=client_side(LEAVES)) | application("shop/shop", **RESPECTED))
    assert (found["changes"], len(found["proposed"])) == ([], 1)


def test_helms_release_and_chart_are_named_beside_the_fix(one):
    said = one(RULE, budget(metadata=HELM))["evidence"][-1]
    assert "the Helm release shop/db" in said
    assert said.endswith("the chart pg-1.2, or else in its template of the PodDisruptionBudget shop/db.")
    assert "Helm" not in one(RULE, budget(metadata=HELM | managed(LEAVES, "helm", "Update")))["evidence"][-1]


@pytest.mark.parametrize(("policy_in_git", "is_offered"), [({}, True), ({"failurePolicy": "Fail"}, False)])
def test_each_webhook_is_judged_by_its_own_entry(one, policy_in_git, is_offered):
    objects = webhook()
    ((configuration,),) = (objects[kind] for kind in objects if kind.endswith("webhookconfigurations"))
    hooks = [
        {"name": "other", "failurePolicy": "Fail"},
        {"name": configuration["webhooks"][0]["name"], **policy_in_git},
    ]
    configuration["metadata"]["annotations"] = {TRACKING: "a", LAST_APPLIED: json.dumps({"webhooks": hooks})}
    assert bool(one("webhook_unreachable", objects)["proposed"]) == is_offered


def test_gits_objects_are_read_only_for_a_fix_and_only_those_of_its_tools(snapshot_for):
    def read(objects):
        snapshot = snapshot_for([RULE, "drain_stalls"], PATH, **objects)
        return [resource for resource in appliers.READS if snapshot.has(resource)]

    assert read(budget(allowed=1, healthy=2, metadata=client_side(SETS))) == []
    assert read(budget()) == [appliers.POLICIES]
    assert read(budget(metadata=client_side(SETS))) == [appliers.APPLICATIONS, appliers.POLICIES]


def test_a_component_is_withheld_where_the_fix_would_be(ask, one):
    objects = budget(metadata=client_side(SETS))
    waiting = one(RULE, objects | version(spec={"desiredUpdate": {"version": "4.17.2"}}))
    assert (waiting["handover"], "someone has requested" in waiting["remedy"]) == (None, True)
    overrides = json.loads(json.dumps(CASES["cluster_version_overrides"][1]))
    overrides["clusterversions"][0]["metadata"]["annotations"] = {TRACKING: "a"}
    assert one("cluster_version_overrides", overrides)["handover"]
    (during,) = ask("cluster_version_overrides", [*PATH, "4.17.2"], **overrides)["findings"]
    assert (during["handover"], "component" in during["remedy"]) == (None, False)


def component_of(found):
    handover = decode(Handover, found["handover"])
    return handover, components.files(handover)["kustomization.yaml"]


def test_the_header_names_fluxs_repository(one):
    spec = {"path": "./apps/prod", "sourceRef": {"kind": "GitRepository", "name": "main"}}
    repository = item("flux/main", spec={"url": "ssh://git@git.example.com/acme", "ref": {"branch": "prod"}})
    flux = {"kustomizations": [item("flux/apps", spec=spec)], "gitrepositories": [repository]}
    found = one(RULE, budget(metadata=by_flux(SETS)) | flux)
    assert component_of(found)[1].splitlines()[1:5] == [
        "# Applied by: the Flux Kustomization flux/apps",
        "# Repository: ssh://git.example.com/acme",
        "# Path: ./apps/prod",
        "# Revision: prod",
    ]
    assert "git.example.com" not in found["remedy"]  # A team's page shows that, whichever Kustomization a label names.


def test_a_clusters_text_stays_text_in_a_component(one):
    name = "..*|{{ 7*7 }}\nresources: [a]\u2028#"
    objects = budget(f"shop/{name}", metadata={"annotations": {TRACKING: f"{name}:policy/PodDisruptionBudget:shop/x"}})
    objects["poddisruptionbudgets"][0]["metadata"] |= managed(SETS) | {"labels": {"helm.sh/chart": name}}
    handover, text = component_of(one(RULE, objects))
    parsed = yaml.safe_load(text)
    assert (list(parsed), "{{" in text) == (["apiVersion", "kind", "patches"], False)
    assert handover.path.removeprefix("gitops/").replace("-", "").isalnum()
    (patch,) = parsed["patches"]
    assert patch["target"]["name"].startswith(r"\.\.\*\|\{\{ 7\*7")
    assert yaml.safe_load(patch["patch"])["metadata"]["name"] == name


def test_a_note_of_another_format_is_refused_and_a_damaged_one_is_told_of(tmp_path):
    (note := tmp_path / "seen" / "gitops-a.json").parent.mkdir()
    note.write_text('{"format": 2}')
    with pytest.raises(InputError, match="has format 2"):
        components.recall(tmp_path, "a")
    note.write_text('{"format": 1, "changes": [{}]}')
    with pytest.raises(ValueError, match="is damaged"):
        components.recall(tmp_path, "a")
