"""The real DaemonSet controller, under real RBAC and admission."""

import base64
import json
import shlex

import pytest

from lab import clusters, daemonsets, faults, playbooks
from lab.control_plane import RBAC
from lab.daemonsets import EXPORTER, NAMESPACE, ROLE
from lab.processes import wait_for
from lab.standins import crds, legacy_paths, project_admission
from plugins.plugin_utils.checks.permissions.daemon_set_controller import standard
from plugins.plugin_utils.checks.permissions.permissions import expand

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
ONLY = {"remediation_only": "daemonset_pods"}
KEY = f"{NAMESPACE}/exporter"
PROJECT = f"/api/v1/namespaces/{NAMESPACE}"
LABELLED = {"nodeSelector": {"daemon": "yes"}}


@pytest.fixture
def controller(plane, api):
    """Starts it, and afterwards leaves the lab as it was."""
    role, managers = api.get(ROLE), []
    daemonsets.nodes(api)
    api.namespace(NAMESPACE)
    yield lambda **options: managers.append(daemonsets.start_controller(plane, **options)) or managers[-1]
    for manager in managers:
        manager.stop()
    api.delete(ROLE)
    metadata = {key: role["metadata"][key] for key in ("name", "labels", "annotations")}
    api.create(f"{RBAC}/clusterroles", {"metadata": metadata, "rules": role["rules"]})
    api.patch(PROJECT, {"metadata": {"annotations": None}})
    daemon_sets = EXPORTER.rpartition("/")[0]
    for collection in (
        daemon_sets,
        daemon_sets.replace("daemonsets", "controllerrevisions"),
        f"{PROJECT}/events",
        "/api/v1/nodes",
    ):
        api.request("DELETE", collection)


@pytest.fixture
def project_selectors(plane, api):
    webhook = project_admission.start(plane)
    yield
    api.delete(webhook.path)
    api.delete(f"{crds.SCHEDULERS}/cluster")


@pytest.mark.parametrize(("plane", "version"), [("4.21", None), ("3.6", "v3.9.0")], indirect=["plane"])
def test_the_controller_makes_the_pods_once_its_role_is_whole(plane, api, play, controller, version):
    if version:
        legacy_paths.set_release(plane, version)
    controller()
    broken = daemonsets.forbid_pod_creation(plane)
    for name in ("exporter", "shipper"):
        daemonsets.create(api, name, **LABELLED)
        assert "cannot create" in daemonsets.refusal(api, name)
    daemonsets.create(api, "gpu", nodeSelector={"gpu": "yes"})
    original = api.get(EXPORTER)

    run = play("assess", remediation_skip="scc_priority")
    assert [(f["rule"], f["object"]) for f in run.cluster["findings"]] == [
        ("daemonset_pods", KEY),
        ("daemonset_pods", f"{NAMESPACE}/shipper"),
    ]
    assert (run.output.count("lacks standard rules"), plane.writes(), daemonsets.served_nodes(api)) == (1, [], [])

    run = play("remediate", "-vvv", **ONLY)
    assert (run.code, set(run.statuses("daemonset_pods").values()), run.cluster["unrestored"]) == (0, {"fixed"}, [])
    assert daemonsets.served_nodes(api) == daemonsets.served_nodes(api, "shipper") == ["app-1", "infra-1"]
    assert api.get(ROLE)["rules"] == [*broken, {"apiGroups": [""], "resources": ["pods"], "verbs": ["create"]}]
    assert [entry["object"] for entry in run.cluster["lasting"]] == ["system:controller:daemon-set-controller"]
    after = api.get(EXPORTER)
    assert (after["spec"], after["metadata"].get("annotations")) == (
        original["spec"],
        original["metadata"].get("annotations"),
    )
    assert faults.SECRET_VALUE not in run.output + json.dumps(run.report)
    assert (play("remediate", **ONLY).code, plane.writes()) == (0, [])
    assert (play("restore", **ONLY).code, api.get(ROLE)["rules"]) == (0, broken)


@pytest.mark.parametrize("plane", ["3.6"], indirect=True)
def test_a_protected_role_of_3_5_is_mended_through_oapi_with_approval(plane, api, play, controller):
    legacy_paths.set_release(plane, "v3.5.5.31")
    tokens = controller()
    account = faults.account(api, "openshift-infra", "daemonset-controller")
    secret = wait_for(lambda: api.items("/api/v1/namespaces/openshift-infra/secrets"), "a token")[0]
    tokens.stop()
    protected = {"openshift.io/reconcile-protect": "true"}
    faults.cluster_role(api, "system:daemonset-controller", api.get(ROLE)["rules"], annotations=protected)
    faults.bind(api, "system:daemonset-controller", account)
    user = "system:serviceaccount:openshift-infra:daemonset-controller"
    daemonsets.forbid_pod_creation(plane, f"{RBAC}/clusterroles/system:daemonset-controller", user)
    controller(token=base64.b64decode(secret["data"]["token"]).decode())
    daemonsets.create(api, **LABELLED)
    assert f'User "{user}" cannot create pods' in daemonsets.refusal(api)

    finding = play("remediate", **ONLY).findings("daemonset_pods")[KEY]
    assert (finding["status"], plane.writes(), daemonsets.served_nodes(api)) == ("open", [], [])
    run = play("remediate", remediation_approve=finding["approvals"][0]["entry"], **ONLY)
    assert (run.statuses("daemonset_pods"), daemonsets.served_nodes(api)) == ({KEY: "fixed"}, ["app-1", "infra-1"])
    assert '"/oapi/v1/clusterroles"' in faults.records(api)[0]["data"]["record.json"]


def test_a_role_that_is_gone_is_made_again(plane, api, play, controller):
    controller()
    api.delete(ROLE)
    wait_for(lambda: faults.denial(plane, "kube-system", "pods", "daemon-set-controller"), "the role to go")
    daemonsets.create(api, **LABELLED)
    assert play("remediate", **ONLY).statuses("daemonset_pods") == {KEY: "fixed"}
    assert daemonsets.served_nodes(api) == ["app-1", "infra-1"]


@pytest.mark.usefixtures("project_selectors")
@pytest.mark.parametrize(("plane", "own"), [("4.21", False), ("3.6", True)], indirect=["plane"])
def test_a_selector_is_cleared_only_with_approval_and_comes_back_as_it_was(plane, api, play, controller, own):
    if own:
        api.patch(PROJECT, {"metadata": {"annotations": {project_admission.ANNOTATION: "region=primary"}}})
    else:
        crds.replace(api, crds.SCHEDULERS, "cluster", spec={"defaultNodeSelector": "region=primary"})
    before = api.get(PROJECT)["metadata"].get("annotations")
    controller()
    daemonsets.create(api, nodeSelector={"region": "infra"})
    assert "conflicts with its project node label selector" in daemonsets.refusal(api)

    run = play("remediate", **ONLY)
    # Only OpenShift 3, which is the lab with its own selector, waits for a tenant's DaemonSet.
    assert (run.cluster["verdict"], plane.writes()) == ("blocked" if own else "ready", [])
    assert [change["status"] for change in run.findings("daemonset_pods")[KEY]["changes"]] == ["proposed"]
    run = play("remediate", remediation_approve=f"daemonset_pods:{NAMESPACE}/*", **ONLY)
    assert (run.statuses("daemonset_pods"), daemonsets.served_nodes(api)) == ({KEY: "fixed"}, ["infra-1"])
    assert api.get(PROJECT)["metadata"]["annotations"] == {project_admission.ANNOTATION: ""}
    assert (play("restore", **ONLY).code, api.get(PROJECT)["metadata"].get("annotations")) == (0, before)


@pytest.mark.parametrize("plane", ["4.21", "3.6"], indirect=True)
def test_the_eligible_nodes_are_those_that_the_real_controller_picks(plane, api, play, controller):
    taints = {
        "gpu": ("dedicated", "NoSchedule"),
        "soft": ("dedicated", "PreferNoSchedule"),
        "pressed": ("node.kubernetes.io/memory-pressure", "NoSchedule"),
        "away": ("node.kubernetes.io/unreachable", "NoExecute"),
    }
    for cores, (name, (key, effect)) in enumerate(taints.items()):
        daemonsets.node(api, name, {"cores": str(cores * 8)}, [{"key": key, "value": "gpu", "effect": effect}])

    def affinity(*terms):
        required = {"nodeSelectorTerms": [{"matchExpressions": term} for term in terms]}
        return {"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}}}

    specs = [
        {},
        {"nodeName": "app-2"},
        {"tolerations": [{"operator": "Exists"}]},
        {"tolerations": [{"key": "dedicated", "value": "gpu"}], "nodeSelector": {"cores": "0"}},
        {"tolerations": [{"key": "dedicated", "value": "other"}]},
        affinity(
            [{"key": "region", "operator": "NotIn", "values": ["infra"]}, {"key": "cores", "operator": "DoesNotExist"}]
        ),
        affinity([{"key": "cores", "operator": "Gt", "values": ["9"]}], [{"key": "region", "operator": "Exists"}]),
    ]
    for index, spec in enumerate(specs):
        daemonsets.create(api, f"set-{index}", **spec)
    findings = play("assess", **ONLY).findings("daemonset_pods")
    expected = {key.split("/")[1]: int(finding["evidence"][0].split()[5]) for key, finding in findings.items()}
    assert list(expected.values()) == [6, 1, 7, 1, 6, 2, 4]

    controller()
    wait_for(lambda: {name: len(daemonsets.served_nodes(api, name)) for name in expected} == expected, "the pods")
    assert (
        play("assess", remediation_target_version="3.7" if plane.minor == 9 else None, **ONLY).cluster["findings"] == []
    )


def test_the_printed_commands_cure_what_real_admission_refuses(tmp_path):
    plane = clusters.start(RELEASE, tmp_path / "lab", admit_accounts=True)
    try:
        api = plane.api
        daemonsets.nodes(api)
        quotas = {"full": {"pods": "1"}, "unsized": {"limits.memory": "8Gi", "requests.cpu": "4"}}
        for namespace, hard in quotas.items():
            api.namespace(namespace)
            api.create(
                f"/api/v1/namespaces/{namespace}/resourcequotas", {"metadata": {"name": "q"}, "spec": {"hard": hard}}
            )
            status = {"hard": hard, "used": dict.fromkeys(hard, "1")}
            api.patch(f"/api/v1/namespaces/{namespace}/resourcequotas/q/status", {"status": status})
        api.create(
            "/api/v1/namespaces",
            {"metadata": {"name": "strict", "labels": {"pod-security.kubernetes.io/enforce": "baseline"}}},
        )
        specs = {"full": {}, "unsized": {}, "strict": {"hostPID": True}, "nobody": {"serviceAccountName": "gone"}}
        manager = daemonsets.start_controller(plane)
        for namespace, spec in specs.items():
            daemonsets.create(api, namespace=namespace, **spec)
            daemonsets.refusal(api, namespace=namespace)

        plane.mark()
        run = playbooks.run("remediate", tmp_path, remediation_kubeconfig=plane.kubeconfig)
        print(run.output)
        assert (run.cluster["verdict"], run.cluster["errors"], plane.writes()) == ("ready", [], [])
        for namespace in specs:
            remedy = run.findings("daemonset_pods")[f"{namespace}/exporter"]["remedy"]
            assert plane.oc(*shlex.split(remedy.partition(": oc ")[2])).returncode == 0
        # The quota controller would copy the new limit into the status, and the other one has backed off.
        hard = api.get("/api/v1/namespaces/full/resourcequotas/q")["spec"]["hard"]
        api.patch("/api/v1/namespaces/full/resourcequotas/q/status", {"status": {"hard": hard}})
        manager.stop()
        daemonsets.start_controller(plane)
        wait_for(lambda: all(len(daemonsets.served_nodes(api, namespace=n)) == 3 for n in specs), "the pods")
        assert hard == {"pods": "4"}
    finally:
        plane.stop()


@pytest.mark.parametrize("plane", ["3.6"], indirect=True)
@pytest.mark.usefixtures("controller")
def test_a_build_with_no_controller_is_told_to_upgrade(plane, api, play):
    legacy_paths.set_release(plane, "v1.1.1-21-gbc1a879")
    daemonsets.create(api, **LABELLED)
    run = play("remediate", **ONLY)
    assert (run.code, run.cluster["verdict"], plane.writes()) == (0, "ready", [])
    assert "The upgrade itself is the cure" in run.findings("daemonset_pods")[KEY]["remedy"]


@pytest.mark.parametrize("plane", ["3.6"], indirect=True)
def test_the_controllers_revisions_survive_the_storage_migration(api, play, controller):
    faults.stock_sccs(api)
    controller()
    daemonsets.create(api, containers=[{"name": "c", "image": "x", "args": ["a && b > é"]}])
    wait_for(lambda: daemonsets.served_nodes(api), "the pods")
    assert play("remediate", remediation_only="scc_priority").statuses("scc_priority") == {"privileged": "fixed"}


@pytest.mark.usefixtures("controller")
@pytest.mark.by_ansible
def test_pods_that_do_not_come_are_not_called_fixed(plane, api, play):
    daemonsets.forbid_pod_creation(plane)
    daemonsets.create(api, **LABELLED)
    run = play("remediate", daemonset_pods_timeout=1, **ONLY)
    assert (run.code, run.statuses("daemonset_pods"), run.cluster["unrestored"]) == (2, {KEY: "open"}, [])
    assert "is not fixed" in run.cluster["errors"][0]


@pytest.mark.parametrize("plane", ["3.6", "4.2", "4.9", "4.21"], indirect=True)
def test_the_standard_rules_are_all_in_the_servers_own_role(plane, api):
    assert set(standard((3, 9) if plane.minor == 9 else (4, plane.minor - 13))) <= set(expand(api.get(ROLE)["rules"]))
