import pytest

from lab.cases.objects import version
from plugins.plugin_utils.checks.permissions import acm
from plugins.plugin_utils.checks.permissions.grant_changes import added_name, review_key
from plugins.plugin_utils.checks.permissions.permissions import Permission, allows
from plugins.plugin_utils.checks.permissions.roles import Subject

HUB_ROLE = "open-cluster-management:assisted-service-1a2b3:assisted-service"
ACCOUNT = {"kind": "ServiceAccount", "namespace": "ocm", "name": "assisted-service"}
PODS = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}


def role(name, rules=(), **metadata):
    return {"metadata": {"name": name, **metadata}, "rules": list(rules)}


def binding(name, *subjects):
    return {"metadata": {"name": name}, "roleRef": {"kind": "ClusterRole", "name": name}, "subjects": list(subjects)}


@pytest.fixture
def decide(ask):
    def run(hub_role=None, roles=(), bindings=(), namespace=None, **more):
        objects = {
            "clusterroles": [hub_role or role(HUB_ROLE), *roles],
            "clusterrolebindings": [binding(HUB_ROLE, ACCOUNT), *bindings],
            "namespaces": [{"metadata": {"name": "ocm", **(namespace or {})}}],
        }
        return ask("cluster_role", ["4.9.11", "4.10"], **objects | more)

    return run


def actions(answer):
    return [change["action"] for finding in answer["findings"] for change in finding["changes"]]


@pytest.mark.parametrize(
    ("rule", "wanted", "allowed"),
    [
        (
            {"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]},
            Permission("get", "apps", "deployments/scale"),
            True,
        ),
        ({"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}, Permission("get", url="/logs"), False),
        (PODS, Permission("*", "", "pods"), False),
        (PODS, Permission("get", "", "pods/log"), False),
        (PODS, Permission("get", "apps", "pods"), False),
        (PODS, Permission("get", "", "pods", "one"), True),
        ({**PODS, "resources": ["*/log"]}, Permission("get", "", "pods/log"), True),
        ({**PODS, "resourceNames": ["one"]}, Permission("get", "", "pods"), False),
        ({**PODS, "resourceNames": ["*"]}, Permission("get", "", "pods", "one"), False),
        ({**PODS, "apiGroups": None}, Permission("get", "", "pods"), True),
        ({"nonResourceURLs": ["/logs/*"], "verbs": ["get"]}, Permission("get", url="/logs/a"), True),
        ({"nonResourceURLs": ["/logs"], "verbs": ["get"]}, Permission("get", url="/logs/a"), False),
    ],
)
def test_what_a_rule_allows(rule, wanted, allowed):
    assert allows(rule, wanted) is allowed


def test_permissions_add_up_over_bindings_groups_and_spellings(decide):
    subjects = [
        {"kind": "User", "name": "system:serviceaccount:ocm:assisted-service"},
        {"kind": "Group", "name": "system:serviceaccounts:ocm"},
        {"kind": "Group", "name": "system:serviceaccounts"},
        {"kind": "Group", "name": "system:authenticated"},
        ACCOUNT,
        {"kind": "Group", "name": "system:serviceaccounts:elsewhere"},
    ]
    roles = [role(f"r{index}", [rule]) for index, rule in enumerate(acm.RULES)]
    (finding,) = decide(roles=roles, bindings=[binding(f"r{index}", s) for index, s in enumerate(subjects)])["findings"]
    assert finding["changes"][0]["after"] == {"rules": [acm.RULES[5]]}


@pytest.mark.parametrize(
    "metadata",
    [
        {"labels": {"olm.owner": "csv"}},
        {"labels": {"installer.name": "multiclusterhub"}},
        {"annotations": {"meta.helm.sh/release-name": "x"}},
        {"annotations": {"argocd.argoproj.io/tracking-id": "x"}},
        {"ownerReferences": [{"kind": "Thing", "name": "x"}]},
    ],
)
def test_a_role_that_is_rewritten_is_not_patched(decide, metadata):
    assert actions(decide(role(HUB_ROLE, **metadata))) == ["create", "create", "review"]


@pytest.mark.parametrize(
    ("selector", "first"),
    [
        ({"matchLabels": {"to": "view"}}, "create"),
        ({"matchLabels": {"to": "edit"}}, "patch"),
        ({"matchExpressions": [{"key": "to", "operator": "Exists"}]}, "create"),
        ({"matchExpressions": [{"key": "to", "operator": "NotIn", "values": ["view"]}]}, "patch"),
    ],
)
def test_a_role_that_is_aggregated_into_another_is_not_patched(decide, selector, first):
    view = {**role("view"), "aggregationRule": {"clusterRoleSelectors": [selector]}}
    assert actions(decide(role(HUB_ROLE, labels={"to": "view"}), [view]))[0] == first


def test_a_shared_role_is_not_patched(decide):
    assert actions(decide(bindings=[binding(HUB_ROLE, {"kind": "User", "name": "someone"})]))[0] == "create"


def test_a_strangers_role_of_our_name_is_never_bound(decide):
    answer = decide(role(HUB_ROLE, labels={"olm.owner": "x"}), [role(added_name(Subject.of(ACCOUNT)))])
    assert (answer["state"], actions(answer)) == ("found", [])


def test_an_interrupted_grant_gets_just_its_binding(decide):
    ours = role(
        added_name(Subject.of(ACCOUNT)), acm.RULES, labels={"app.kubernetes.io/managed-by": "ocp-upgrade-remediation"}
    )
    changes = decide(role(HUB_ROLE, labels={"olm.owner": "x"}), [ours])["findings"][0]["changes"]
    assert [change["description"].split()[1] for change in changes[:-1]] == ["ClusterRoleBinding"]


def test_whoever_took_over_a_former_hubs_namespace_gains_nothing(decide):
    answer = decide(namespace={"creationTimestamp": "2023-05-01T00:00:00Z"})
    assert (answer["state"], actions(answer)) == ("found", [])
    assert decide(namespaces=[])["state"] == "clear"


@pytest.mark.parametrize(
    ("current", "desired", "state"),
    [("2.4.2", "2.4.2", "clear"), ("2.4.2", "2.5.0", "found"), ("2.10.1", None, "found")],
)
def test_hub_versions(decide, current, desired, state):
    hub = {
        "metadata": {"name": "hub", "namespace": "ocm"},
        "status": {"currentVersion": current, "desiredVersion": desired},
    }
    assert decide(multiclusterhubs=[hub])["state"] == state


def test_a_review_that_is_denied_keeps_the_finding_open(decide):
    review = {"denied": ["list namespaces"], "asked": [Permission("list", "", "namespaces")]}
    seen = {review_key(Subject("ServiceAccount", "assisted-service", "ocm")): review}
    assert decide(role(HUB_ROLE, acm.RULES), observations=seen)["findings"][0]["evidence"] == ["list namespaces"]


def test_subjects_never_share_an_added_role():
    assert len({added_name(Subject("User", name)) for name in ("a/b", "a%b", "a-b")}) == 3


def test_no_grant_sets_off_a_waiting_request(decide):
    assert actions(decide())
    assert actions(decide(**version(spec={"desiredUpdate": {"version": "4.10.1"}}))) == []
