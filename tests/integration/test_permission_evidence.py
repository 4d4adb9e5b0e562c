"""Denials that the real servers gave are found, proposed, approved, granted and gone."""

import gzip
import json
import re
import shlex

import pytest
import yaml

from lab import clusters, faults, operators, playbooks
from lab.control_plane import RBAC
from lab.operators import AGENT, TENANT
from lab.processes import reserved_port, wait_for
from lab.standins import crds, kubelet_logs, legacy_paths

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
ONLY = {"remediation_only": "cluster_role"}
VOLUMES, SECRETS = "/api/v1/persistentvolumes", "/api/v1/secrets"
SETTINGS = "/api/v1/namespaces/shop/configmaps/settings"
WATCH_VOLUMES = "cluster_role:backup/agent:list+watch:persistentvolumes"


@pytest.fixture
def agent(plane, api):
    kubelet_logs.start(plane)
    api.namespace("shop")
    yield faults.account(api, "backup", "agent")
    api.delete(f"/api/v1/nodes/{kubelet_logs.NODE}")
    for kind in ("rolebindings", "roles"):
        for item in api.items(f"{RBAC}/namespaces/shop/{kind}"):
            api.delete(f"{RBAC}/namespaces/shop/{kind}/{item['metadata']['name']}")


def entries(run, subject="backup/agent"):
    return [approval["entry"] for approval in run.findings("cluster_role")[subject]["approvals"]]


def policy(api):
    kinds = ("clusterroles", "clusterrolebindings", "roles", "rolebindings")
    return [(item["metadata"]["name"], item.get("rules")) for kind in kinds for item in api.items(f"{RBAC}/{kind}")]


@pytest.mark.parametrize(
    ("plane", "version"),
    [("4.21", None), ("3.6", "v3.9.0"), ("3.6", "v3.5.5")],
    indirect=["plane"],
)
def test_real_denials_are_parsed_granted_and_gone(plane, api, play, agent, version):
    client = {}
    if version:
        legacy_paths.set_release(plane, version)
        client = {"remediation_oc": plane.directory / "oc-3.6"}
    requests = [
        VOLUMES,
        SETTINGS,
        "/apis/apps/v1/namespaces/shop/deployments/web/scale",
        "/api/v1/namespaces/shop",
        "/logs",
    ]
    denials = [operators.refusal(plane, AGENT, path) for path in requests]
    stale = operators.refusal(plane, AGENT, "/api/v1/nodes")
    assert all([*denials, stale])
    faults.cluster_role(api, "node-readers", [{"apiGroups": [""], "resources": ["nodes"], "verbs": ["list"]}])
    faults.bind(api, "node-readers", {"kind": "Group", "name": "system:serviceaccounts:backup"})
    previous = [operators.INFORMER + denials[0], operators.INFORMER + stale]
    operators.crash_looping(plane, agent, "agent-1", previous, map(operators.as_zap, denials[1:]))
    before = policy(api)

    run = play("remediate", "-vvv", **ONLY, **client)
    verdict = "blocked" if version else "ready"  # On OpenShift 4 a tenant's application is only advice.
    assert (run.cluster["verdict"], plane.writes_but_reviews(), policy(api)) == (verdict, [], before)
    assert faults.SECRET_VALUE not in run.output + json.dumps(run.report)
    assert sorted(entries(run)) == [
        "cluster_role:backup/agent:get:/logs",
        "cluster_role:backup/agent:get:configmaps=settings@shop",
        "cluster_role:backup/agent:get:deployments.apps/scale=web@shop",
        "cluster_role:backup/agent:get:namespaces=shop",
        WATCH_VOLUMES,
    ]

    approved = {"remediation_approve": ",".join(entries(run)), **ONLY, **client}
    run = play("remediate", **approved)
    assert (run.code, run.statuses("cluster_role")) == (0, {"backup/agent": "fixed"})
    assert [operators.refusal(plane, AGENT, path) for path in requests] == [""] * len(requests)
    for path in (f"{SETTINGS}-2", SETTINGS.replace("shop", "backup"), f"{VOLUMES}/one", "/api/v1/namespaces/backup"):
        assert operators.refusal(plane, AGENT, path)
    assert (play("remediate", **approved).code, plane.writes()) == (0, [])
    assert (play("restore", **ONLY, **client).code, policy(api), faults.records(api)) == (0, before, [])


def test_a_forged_line_gains_nothing(plane, api, play, agent, tmp_path, temporary):
    temporary(crds.CSVS.replace("alpha1/", "alpha1/namespaces/backup/"), operators.csv("backup.v1", "agent"))
    operators.denied_agent(plane)
    operators.forger(plane, TENANT, AGENT)
    run = play("assess", **ONLY)
    assert (entries(run), entries(run, "tenant/app")) == ([WATCH_VOLUMES], ["cluster_role:tenant/app:list:secrets"])
    assert "exposes Secrets" in run.findings("cluster_role")["tenant/app"]["approvals"][0]["caution"]
    (printed,) = re.findall(r"^ +(ansible-playbook .*remediation_approve.*)$", run.output, re.M)

    run = play("remediate", remediation_approve="*,cluster_role:*,cluster_role:tenant/app,cluster_role:tenant/app:*:*")
    assert (run.cluster["verdict"], plane.writes_but_reviews()) == ("blocked", [])

    # After the review, the operator's own log asks for more: of the same resource, and of another.
    later = [operators.refusal(plane, AGENT, SECRETS), operators.refusal(plane, AGENT, VOLUMES, "DELETE")]
    kubelet_logs.file_of(plane, "backup", "agent-1", previous=False).write_text("\n".join(later))
    assert playbooks.paste(printed, tmp_path).code == 2
    (cluster,) = json.loads((tmp_path / "upgrade-report" / "report.json").read_text())["clusters"]
    assert (cluster["errors"], [finding["status"] for finding in cluster["findings"]]) == ([], ["open", "open"])
    assert operators.refusal(plane, AGENT, VOLUMES) == ""
    assert operators.refusal(plane, AGENT, VOLUMES, "DELETE")
    assert operators.refusal(plane, AGENT, SECRETS)
    assert operators.refusal(plane, TENANT, SECRETS)


@pytest.mark.parametrize("plane", ["4.21", "3.6"], indirect=True)
def test_escalations_from_a_file_and_the_manifest_that_cures_them(plane, api, play, agent, tmp_path, temporary):
    if plane.minor == 9:
        legacy_paths.set_release(plane, "v3.9.0")
    for kind in ("clusterroles", "roles"):
        faults.cluster_role(
            api, kind, [{"apiGroups": ["rbac.authorization.k8s.io"], "resources": [kind], "verbs": ["create"]}]
        )
    faults.bind(api, "clusterroles", agent)
    reference = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "roles"}
    temporary(
        f"{RBAC}/namespaces/shop/rolebindings", {"metadata": {"name": "a"}, "roleRef": reference, "subjects": [agent]}
    )

    def attempts():
        wanted = {f"{RBAC}/clusterroles": "nodes", f"{RBAC}/namespaces/shop/roles": "services"}
        rule = {"apiGroups": [""], "resourceNames": ["y"], "verbs": ["get", "patch"]}
        bodies = {
            p: {"metadata": {"name": "operand"}, "rules": [{**rule, "resources": [r]}]} for p, r in wanted.items()
        }
        return [operators.refusal(plane, AGENT, path, "POST", body) for path, body in bodies.items()]

    wait_for(lambda: all("to grant" in message for message in attempts()), "the bindings to take effect")
    with gzip.open(tmp_path / "operator.log.gz", "wt", encoding="utf-16", newline="\r\n") as log:
        log.write("\n".join(map(operators.as_zap, attempts())))
    run = play("assess", cluster_role_log_files="operator.log.gz", **ONLY)
    assert sorted(entries(run)) == [
        "cluster_role:backup/agent:get+patch:nodes=y",
        "cluster_role:backup/agent:get+patch:services=y@shop",
    ]

    manifest = tmp_path / "upgrade-report" / run.findings("cluster_role")["backup/agent"]["manifest"]["path"]
    assert plane.oc("apply", "--validate=false", "-f", manifest).returncode == 0
    wait_for(lambda: attempts() == ["", ""], "the manifest to take effect", timeout=10)
    assert (play("assess", cluster_role_log_files="operator.log.gz", **ONLY).code, plane.writes()) == (0, [])


def test_the_review_drops_what_another_authorizer_now_allows(plane, tmp_path):
    paths = (VOLUMES, "/api/v1/nodes")
    (tmp_path / "old.log").write_text("\n".join(operators.refusal(plane, AGENT, path) for path in paths))
    allowed = {"user": AGENT, "resource": "nodes", "readonly": True}
    abac = {"apiVersion": "abac.authorization.kubernetes.io/v1beta1", "kind": "Policy", "spec": allowed}
    (tmp_path / "abac").write_text(json.dumps(abac))
    flags = ["--authorization-mode=ABAC", f"--authorization-policy-file={tmp_path / 'abac'}"]
    other = clusters.start(RELEASE, tmp_path / "lab", flags=flags)
    try:
        faults.account(other.api, "backup", "agent")
        run = playbooks.run(
            "assess", tmp_path, remediation_kubeconfig=other.kubeconfig, cluster_role_log_files="old.log"
        )
        assert entries(run) == ["cluster_role:backup/agent:list:persistentvolumes"]
        assert (len(other.writes()), other.writes_but_reviews()) == (2, [])
    finally:
        other.stop()


def test_csvs_show_the_gap_before_the_crash(plane, api, play, agent, tmp_path, temporary):
    nodes = {"apiGroups": [""], "resources": ["nodes"], "verbs": ["get", "list"]}
    leases = {"apiGroups": ["coordination.k8s.io"], "resources": ["leases"], "verbs": ["get", "create"]}
    faults.cluster_role(api, "agent", [{**nodes, "verbs": ["*"]}], labels={"olm.owner": "backup.v1"})
    faults.bind(api, "agent", agent)
    installed = operators.csv("backup.v1", "agent", [nodes], annotations={"olm.targetNamespaces": "shop"})
    temporary(crds.CSVS.replace("alpha1/", "alpha1/namespaces/backup/"), installed)
    copy = operators.csv("backup.v1", "agent", [nodes], labels={"olm.copiedFrom": "backup"})
    temporary(crds.CSVS.replace("alpha1/", "alpha1/namespaces/shop/"), copy)
    assert (play("assess", **ONLY).code, plane.writes()) == (0, [])

    jobs = {"apiGroups": ["batch"], "resources": ["jobs"], "verbs": ["*"]}
    (tmp_path / "v2.yaml").write_text(
        yaml.safe_dump(operators.csv("backup.v2", "agent", [nodes, jobs], [leases], namespace="placeholder"))
    )
    run = play("assess", cluster_role_csv_files="v2.yaml", **ONLY)
    assert entries(run) == [
        f"cluster_role:backup/agent:get+create:leases.coordination.k8s.io@{n}" for n in ("backup", "shop")
    ]

    run = play("remediate", cluster_role_csv_files="v2.yaml", remediation_approve=entries(run)[1], **ONLY)
    finding = run.findings("cluster_role")["backup/agent"]
    assert (run.cluster["errors"], finding["status"]) == ([], "open")
    assert "Not proposed, as a wildcard: jobs.batch: *" in finding["evidence"]
    answers = [
        plane.oc("auth", "can-i", "create", "leases", "-n", n, f"--as={AGENT}").stdout for n in ("backup", "shop")
    ]
    assert answers == ["no\n", "yes\n"]


def test_a_dangling_binding_is_reported_as_that_from_an_event(plane, api, play, agent, temporary):
    faults.bind(api, "deleted-role", agent)
    wait_for(lambda: "not found" in operators.refusal(plane, AGENT, VOLUMES), "the binding to take effect")
    event = {"involvedObject": {"kind": "Pod", "name": "x", "namespace": "backup"}, "metadata": {"name": "denied"}}
    temporary("/api/v1/namespaces/backup/events", {**event, "message": operators.refusal(plane, AGENT, VOLUMES)})
    finding = play("assess", **ONLY).findings("cluster_role")["backup/agent"]
    assert "dangling binding: deleted-role refers to the missing role deleted-role" in finding["summary"]
    assert (finding["changes"], finding["approvals"]) == ([], [])
    assert plane.oc(*shlex.split(finding["remedy"].partition(": oc ")[2])).returncode == 0
    assert entries(play("assess", **ONLY)) == ["cluster_role:backup/agent:list:persistentvolumes"]


def test_a_long_log_is_read_at_its_end_and_an_unreadable_one_is_unknown(plane, api, play, agent):
    noise = ["x" * 5000] * 1000
    early, last = (operators.refusal(plane, AGENT, path) for path in (SECRETS, VOLUMES))
    operators.crash_looping(plane, agent, "agent-1", [early, *["."] * 2000, *noise, last])
    kubelet_logs.add_node(api, "down", reserved_port())
    try:
        operators.crash_looping(plane, agent, "far-away", node="down")
        run = play("assess", **ONLY)
    finally:
        api.delete("/api/v1/nodes/down")
    assert run.statuses("cluster_role") == {"backup/agent": "open", "backup/far-away": "unknown"}
    assert entries(run) == ["cluster_role:backup/agent:list:persistentvolumes"]


def test_the_filter_in_a_playbook(plane, play, tmp_path):
    (tmp_path / "log").write_text("{{ 7*6 }} " + operators.refusal(plane, "{{ 7*6 }}", VOLUMES))
    found = "{{ lookup('file', 'log') | ocp_upgrade.remediation.rbac_denials | map(attribute='user') | list }}"
    (tmp_path / "own.yml").write_text(
        json.dumps([{"hosts": "localhost", "gather_facts": False, "tasks": [{"debug": {"msg": found}}]}])
    )
    assert '"{{ 7*6 }}"' in play("own.yml").output
