import pytest

from lab import faults
from lab.control_plane import RBAC
from lab.standins import crds, legacy_paths

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
ADDED = "ocp-upgrade:serviceaccount:hub:assisted-service"
NODES = {"apiGroups": [""], "resources": ["nodes"], "verbs": ["list"]}
VOLUMES = {"apiGroups": [""], "resources": ["persistentvolumes"], "verbs": ["list", "get"]}


def names(api, kind):
    return {item["metadata"]["name"] for item in api.items(f"{RBAC}/{kind}")}


def test_a_role_that_helm_rewrites_gets_a_labelled_one_beside_it(plane, api, play):
    faults.acm_hub(api, "hub", labels={"app.kubernetes.io/managed-by": "Helm"})
    before = (
        api.get(f"{RBAC}/clusterroles/{faults.ACM_ROLE}"),
        names(api, "clusterroles"),
        names(api, "clusterrolebindings"),
    )
    assert "cannot list" in faults.denial(plane, "hub")

    run = play("remediate")
    assert (run.code, run.statuses("cluster_role"), faults.denial(plane, "hub")) == (
        0,
        {"hub/assisted-service": "fixed"},
        "",
    )
    for kind in ("clusterroles", "clusterrolebindings"):
        assert api.get(f"{RBAC}/{kind}/{ADDED}")["metadata"]["labels"] == {
            "app.kubernetes.io/managed-by": "ocp-upgrade-remediation"
        }
    assert (play("remediate").code, plane.writes()) == (0, [])

    assert play("restore", remediation_only="cluster_role").code == 0
    assert (
        api.get(f"{RBAC}/clusterroles/{faults.ACM_ROLE}"),
        names(api, "clusterroles"),
        names(api, "clusterrolebindings"),
    ) == before


def test_a_role_that_a_namespace_also_binds_is_not_widened(plane, api, play, temporary):
    faults.acm_hub(api, "hub")
    reference = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": faults.ACM_ROLE}
    binding = {
        "metadata": {"name": "borrowed"},
        "roleRef": reference,
        "subjects": [faults.account(api, "tenant", "app")],
    }
    temporary(f"{RBAC}/namespaces/tenant/rolebindings", binding)
    run = play("remediate")
    assert "the binding tenant/borrowed gives it to others" in str(
        run.findings("cluster_role")["hub/assisted-service"]["evidence"]
    )
    assert (api.get(f"{RBAC}/clusterroles/{faults.ACM_ROLE}")["rules"], faults.denial(plane, "hub")) == (
        faults.ACM_RULES,
        "",
    )


@pytest.mark.by_ansible
def test_a_roles_own_rules_are_written_back_as_text(api, play):
    faults.acm_hub(api, "hub")
    rules = [{**NODES, "resourceNames": ["{{ 7*6 }}", "{% fail %}"]}]
    api.patch(f"{RBAC}/clusterroles/{faults.ACM_ROLE}", {"rules": rules})
    assert play("remediate", "--diff").code == 0
    assert api.get(f"{RBAC}/clusterroles/{faults.ACM_ROLE}")["rules"][:1] == rules


def test_a_look_alike_and_an_older_hub_gain_nothing(plane, api, play, temporary):
    faults.acm_look_alike(api)
    faults.acm_hub(api, "hub")
    hub = {
        "apiVersion": "operator.open-cluster-management.io/v1",
        "kind": "MultiClusterHub",
        "metadata": {"name": "hub"},
    }
    temporary(crds.HUBS.replace("/v1/", "/v1/namespaces/hub/"), {**hub, "status": {"currentVersion": "2.4.2"}})
    run = play("remediate")
    assert (run.code, run.cluster["findings"], plane.writes()) == (0, [], [])


@pytest.mark.parametrize(
    ("plane", "version"), [("4.21", None), ("3.6", "v3.6.1"), ("3.6", "v3.9.0")], indirect=["plane"]
)
@pytest.mark.parametrize("own_role", [True, False])
def test_declared_grants_add_up_and_come_off_in_order(plane, api, play, version, own_role):
    if version:
        legacy_paths.set_release(plane, version)
    subject = faults.account(api, "tools", "agent")
    if own_role:
        faults.cluster_role(api, "agent", faults.ACM_RULES)
        faults.bind(api, "agent", subject)
    before = (api.items(f"{RBAC}/clusterroles"), names(api, "clusterrolebindings"))

    for rules, resource in (
        ([NODES], "nodes"),
        ([NODES, VOLUMES, {"nonResourceURLs": ["/logs/*"], "verbs": ["get"]}], "pv"),
    ):
        assert "cannot list" in faults.denial(plane, "tools", resource, "agent")
        run = play(
            "remediate", remediation_only="cluster_role", cluster_role_grants=[{"subject": subject, "rules": rules}]
        )
        assert (run.statuses("cluster_role"), faults.denial(plane, "tools", resource, "agent")) == (
            {"tools/agent": "fixed"},
            "",
        )
    assert len(names(api, "clusterroles")) == len(before[0]) + (not own_role)

    assert play("restore", remediation_only="cluster_role").code == 0
    assert [role["rules"] for role in api.items(f"{RBAC}/clusterroles")] == [role["rules"] for role in before[0]]
    assert (names(api, "clusterrolebindings"), faults.records(api)) == (before[1], [])


def test_users_and_groups_can_be_declared_and_their_names_stay_text(plane, api, play, temporary):
    user = "x/$(id) `id` 'é'"
    temporary(
        crds.GROUPS,
        {"apiVersion": "user.openshift.io/v1", "kind": "Group", "metadata": {"name": "ops"}, "users": [user]},
    )
    faults.cluster_role(api, "ops", [NODES])
    faults.bind(api, "ops", {"kind": "Group", "name": "ops"})
    grants = [
        {"subject": {"kind": "user", "name": user}, "rules": [NODES, VOLUMES]},
        {"subject": {"kind": "Group", "name": "auditors"}, "rules": [NODES]},
    ]
    run = play("remediate", cluster_role_grants=grants)
    assert run.statuses("cluster_role") == {user: "fixed", "auditors": "fixed"}
    missing, spelling = run.findings("cluster_role")[user]["evidence"]
    assert missing == "Missing permission on persistentvolumes: list, get"
    assert spelling.endswith("write x/%24%28id%29%20%60id%60%20%27%C3%A9%27")
    assert plane.oc("auth", "can-i", "list", "pv", f"--as={user}").stdout == "yes\n"


def test_a_user_who_may_not_grant_leaves_no_record(plane, api, play, tmp_path):
    faults.acm_hub(api, "hub")
    reading = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}
    faults.cluster_role(api, "guests", [reading, {"apiGroups": [""], "resources": ["configmaps"], "verbs": ["*"]}])
    faults.bind(api, "guests", {"kind": "User", "name": "guest"})
    run = play("remediate", remediation_kubeconfig=plane.write_kubeconfig(tmp_path / "guest", user="guest"))
    assert (run.code, run.statuses("cluster_role"), faults.records(api)) == (2, {"hub/assisted-service": "open"}, [])
    assert "cannot patch" in run.cluster["errors"][0]
