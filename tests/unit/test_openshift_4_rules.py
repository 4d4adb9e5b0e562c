"""A firing case and a healthy near miss for each rule, and then what is particular to it."""

import json
from contextlib import suppress

import pytest

from lab.gates import LONG_AGO, condition
from plugins.plugin_utils.analysis.rule_bases import Explained
from plugins.plugin_utils.base.codec import decode
from plugins.plugin_utils.base.errors import ApiError, UnreadError
from plugins.plugin_utils.base.objects import name_of
from plugins.plugin_utils.base.text import now
from plugins.plugin_utils.model.decisions import WeighedFinding
from plugins.plugin_utils.report.root_causes import by_root_cause
from plugins.plugin_utils.rules import RULES

PATH = ["4.16.9", "4.20"]
MARK = "cloudcredential.openshift.io/upgradeable-to"
API_GATE = "ack-4.18-kube-1.32-api-removals-in-4.19"
MACHINE = "machineconfiguration.openshift.io"


def item(name, *conditions, metadata=None, status=None, **fields):
    namespace, _, name = name.rpartition("/")
    metadata = {"name": name, **({"namespace": namespace} if namespace else {}), **(metadata or {})}
    return {"metadata": metadata, "spec": {}, "status": {"conditions": list(conditions), **(status or {})}, **fields}


def budget(name="shop/db", allowed=0, healthy=1, metadata=None, labels=None, **spec):
    status = {"disruptionsAllowed": allowed, "expectedPods": healthy, "currentHealthy": healthy, "desiredHealthy": 1}
    spec = {"selector": {"matchLabels": labels or {"app": "db"}}, "minAvailable": 1, **spec}
    pod = item(f"{name}-1", condition("Ready", True), metadata={"labels": labels or {"app": "db"}})
    pod["status"]["phase"] = "Running"
    return {"poddisruptionbudgets": [item(name, metadata=metadata, status=status, spec=spec)], "pods": [pod]}


def webhook(ready=False, resources=("pods",), group="", **fields):
    rule = {"operations": ["CREATE"], "apiGroups": [group], "resources": list(resources)}
    service = {"service": {"namespace": "policy", "name": "hook"}}
    hook = {"name": "a", "failurePolicy": "Fail", "clientConfig": service, "rules": [rule], **fields}
    return {
        "mutatingwebhookconfigurations": [item("policy", webhooks=[hook])],
        "services": [item("policy/hook", spec={"ports": [{"port": 443}]})],
        "endpointslices": [item("policy/hook-1", endpoints=[{"conditions": {"ready": ready}}])],
        "namespaces": [item("shop")],
    }


def gate(key="ack-4.16-x-in-4.17", ack=None):
    return {"configmaps": [item("admin-gates", data={key: "Read this."}), item("admin-acks", data=ack and {key: ack})]}


def credentials(mark):
    return {"cloudcredentials": [item("cluster", metadata={"annotations": mark}, spec={"credentialsMode": "Manual"})]}


def pool(name, *conditions, paused=False, metadata=None):
    status = {"machineCount": 3, "updatedMachineCount": 3}
    return {"machineconfigpools": [item(name, *conditions, metadata=metadata, spec={"paused": paused}, status=status)]}


def version(*conditions, spec=None, **status):
    return {"clusterversions": [item("version", *conditions, spec=spec or {}, status=status)]}


def pruner(*endings):
    jobs = [item(f"image-pruner-{number}", condition(kind, True)) for number, kind in enumerate(endings)]
    return {"imagepruners": [item("cluster")], "jobs": jobs, "cronjobs": [item("image-pruner")]}


def unpack(ending):
    def owned(kind, name):
        return {"ownerReferences": [{"kind": kind, "name": name}]}

    spec = {"template": {"spec": {"containers": [{"name": "extract"}]}}}
    return {
        "subscriptions": [item("ops/backup", condition("BundleUnpackFailed", True), spec={"source": "mirror"})],
        "jobs": [item("ops/4f1c", condition(ending, True), metadata=owned("ConfigMap", "4f1c"), spec=spec)],
        "configmaps": [item("ops/4f1c", metadata=owned("CatalogSource", "mirror"))],
    }


def operator(*conditions, name="dns"):
    return {"clusteroperators": [item(name, *conditions, condition("Available", True))]}


def node(ready=True, image="Red Hat Enterprise Linux CoreOS 416", cordoned=False, **metadata):
    status, spec = {"nodeInfo": {"osImage": image}}, {"unschedulable": cordoned}
    return {"api_nodes": [item("n1", condition("Ready", ready), metadata=metadata, status=status, spec=spec)]}


def counts(user, total=7):
    by_user = [{"username": user, "userAgent": "old/1", "requestCount": 7}]
    hours = [{"byNode": [{"requestCount": total, "byUser": by_user}]}]
    status = {"removedInRelease": "1.32", "last24h": hours, "currentHour": hours[0]}
    return {"apirequestcounts": [item("flowschemas.v1beta3.flowcontrol.apiserver.k8s.io", status=status)]}


def csv(limit):
    properties = f'{{"properties": [{{"type": "olm.maxOpenShiftVersion", "value": {limit}}}]}}'
    marks = {"annotations": {"operatorframework.io/properties": properties}}
    return {"clusterserviceversions": [item("ops/backup.v1", metadata=marks)]}


def risk(recommended, **status):
    risks = [{"name": "Slow", "message": "It is slow.", "url": "https://example.com/slow"}]
    update = {"release": {"version": "4.17.2"}, "risks": risks, "conditions": [condition("Recommended", recommended)]}
    return version(conditionalUpdates=[update], **status)


def api_service(available):
    service = {"service": {"namespace": "a", "name": "b"}}
    return {"apiservices": [item("v1.metrics", condition("Available", available), spec=service)]}


def csr(*conditions):
    spec = {"signerName": "kubernetes.io/kubelet-serving"}
    return {"certificatesigningrequests": [item("csr-1", *conditions, spec=spec)]}


def network(kind):
    return {"networks": [item("cluster", spec={"defaultNetwork": {"type": kind}})]}


def cgroups(mode):
    return {"api_nodes": [item("cluster", spec={"cgroupMode": mode})]}


def overrides(unmanaged):
    return version(spec={"overrides": [{"kind": "Deployment", "name": "a", "unmanaged": unmanaged}]})


def deleted(at):
    return {"namespaces": [item("old", metadata={"deletionTimestamp": at})]}


STALL, ADVICE, COLLECTOR = "stalls_update", "advice", "system:serviceaccount:kube-system:generic-garbage-collector"
# The effect, or for a gate the hop that it stops. Then the fault, and the near miss.
CASES = {
    "pdb_blocks_drain": (STALL, budget(), budget(allowed=1, healthy=2)),
    "webhook_unreachable": (STALL, webhook(), webhook(ready=True)),
    "admin_ack": ("4.16 to 4.17", gate(ack="True"), gate(ack="true")),
    "cloud_credentials": ("4.16 to 4.17", credentials({MARK: "4.16.9"}), credentials({MARK: "v4.17"})),
    "pool_paused": (STALL, pool("master", paused=True), pool("master")),
    "cluster_version_overrides": ("blocks_update", overrides(True), overrides(False)),
    "cgroup_v1": ("4.18 to 4.19", cgroups("v1"), cgroups("")),
    "image_pruner": (STALL, pruner("Complete", "Failed"), pruner("Failed", "Complete")),
    "olm_bundle_unpack": (ADVICE, unpack("Failed"), unpack("Complete")),
    "operator_degraded": (STALL, operator(condition("Degraded", True)), operator(condition("Progressing", True))),
    "operator_not_upgradeable": (
        "4.16 to 4.17",
        operator(condition("Upgradeable", False, "AsExpected")),
        operator(condition("Upgradeable", "Unknown", "NoData")),
    ),
    "pool_degraded": (STALL, pool("a", condition("NodeDegraded", True)), pool("a", condition("Degraded", False))),
    "node_not_ready": (STALL, node("Unknown"), node(cordoned=True, annotations={f"{MACHINE}/state": "Working"})),
    "removed_api": ("4.18 to 4.19", counts("system:serviceaccount:shop:app"), counts(COLLECTOR)),
    "olm_max_version": ("4.19 to 4.20", csv('"4.19"'), csv("4.20")),
    "openshift_sdn": ("4.16 to 4.17", network("OpenShiftSDN"), network("OVNKubernetes")),
    "rhel_workers": (
        "4.18 to 4.19",
        node(image="Red Hat Enterprise Linux 8.10"),
        node(labels={"node.openshift.io/os_id": "rhel"}),
    ),
    "known_risk": ("blocks_update", risk(False), risk(True)),
    "api_service_unavailable": (ADVICE, api_service(False), api_service(True)),
    "namespace_terminating": (ADVICE, deleted(LONG_AGO), deleted("2999-01-01T00:00:00Z")),
    "csr_pending": (ADVICE, csr(), csr(condition("Approved", True))),
}


@pytest.fixture
def one(ask):
    def finding(rule, objects, versions=PATH, approve=()):
        (found,) = ask(rule, versions, {"remediation_approve": list(approve)}, **objects)["findings"]
        return found

    return finding


@pytest.mark.parametrize("rule", [rule.id for rule in RULES.values() if isinstance(rule, Explained)])
def test_it_fires_and_lets_a_near_miss_pass(ask, one, rule):
    effect, fault, near_miss = CASES[rule]
    finding = one(rule, fault)
    assert (finding["status"], finding["hop"] or finding["effect"], finding["changes"]) == ("open", effect, [])
    assert finding["blocking"] == (effect != ADVICE)
    assert bool(finding["proposed"]) == bool(RULES[rule].role)
    assert finding["proposed"] or (finding["evidence"] and finding["remedy"])
    assert one(rule, fault, approve=[f"{rule}:{finding['object']}"])["changes"] == finding["proposed"]
    assert ask(rule, PATH, **near_miss)["state"] == "clear"


@pytest.mark.parametrize("rule", CASES)
def test_what_cannot_be_read_is_unknown(ask, rule):
    assert ask(rule, PATH, **dict.fromkeys(CASES[rule][1], ApiError(403, "no")))["state"] == "unknown"


def damaged(value):
    """The value with one part, at any depth, replaced by something of another shape."""
    for key, part in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        for other in (None, 5, "x", [5], {"a": 5}, *damaged(part)):
            yield {**value, key: other} if isinstance(value, dict) else [*value[:key], other, *value[key + 1 :]]


@pytest.mark.parametrize("rule", CASES)
def test_a_damaged_object_is_caught_where_it_is_read_and_never_in_the_rule(filled, rule):
    fault = CASES[rule][1]
    for plural, (first, *others) in fault.items():
        for broken in (found for found in damaged(first) if name_of(found) == name_of(first)):
            snapshot = filled(rule, PATH, **fault | {plural: [broken, *others]})
            assert snapshot.defects == {}
            with suppress(UnreadError):
                list(RULES[rule].decide(snapshot))


@pytest.mark.parametrize("rule", [rule for rule, case in CASES.items() if " to " in case[0]])
def test_no_minor_gate_blocks_a_patch_update(ask, rule):
    assert not any(finding["blocking"] for finding in ask(rule, ["4.16.9", "4.16.30"], **CASES[rule][1])["findings"])


def test_a_gate_beyond_the_target_is_not_mentioned(ask):
    for rule in ("cgroup_v1", "rhel_workers", "removed_api", "olm_max_version"):
        assert ask(rule, ["4.16.9", "4.18"], **CASES[rule][1])["findings"] == []


def test_overrides_let_a_patch_update_pass_from_4_22(one):
    found = [one("cluster_version_overrides", overrides(True), [f"{at}.1", f"{at}.9"]) for at in ("4.21", "4.22")]
    assert [finding["blocking"] for finding in found] == [True, False]


def test_no_glob_acknowledges_a_gate(one):
    for glob in ("*", "admin_ack:*", "admin_ack:ack-4.16-?-in-4.17"):
        assert one("admin_ack", gate(), approve=[glob])["changes"] == []


@pytest.mark.parametrize(
    ("usage", "is_acknowledged"),
    [
        (counts(COLLECTOR), True),
        (counts("jo"), False),
        (counts(COLLECTOR, total=8), False),
        ({"apirequestcounts": ApiError(403, "no")}, False),
        ({"apirequestcounts": ApiError(404, "no")}, False),
    ],
)
def test_an_api_gate_needs_counts_that_show_no_caller(one, usage, is_acknowledged):
    finding = one("admin_ack", gate(API_GATE) | usage, ["4.18.3", "4.19"], [f"admin_ack:{API_GATE}"])
    assert (bool(finding["changes"]), finding["proposed"]) == (is_acknowledged, [])


def test_credentials_are_marked_for_the_next_hop_and_a_far_mark_is_pointed_out(one):
    assert one("cloud_credentials", credentials({}))["proposed"][0]["after"] == {f"metadata.annotations.{MARK}": "4.17"}
    assert one("cloud_credentials", credentials({MARK: "4.99"}))["effect"] == ADVICE


def test_paused_workers_block_only_where_their_kubelets_would_fall_too_far_behind(one):
    assert one("pool_paused", pool("worker", paused=True), ["4.16.9", "4.18"])["effect"] == ADVICE
    assert one("pool_paused", pool("worker", paused=True))["hop"] == "4.18 to 4.19"


def test_budgets_that_sit_at_zero_by_design_are_no_blockers(ask, one):
    assert ask("pdb_blocks_drain", PATH, **budget("openshift-etcd/etcd-guard-pdb"))["state"] == "clear"
    assert one("pdb_blocks_drain", budget("shop/etcd-guard-pdb"))["blocking"]
    machine = budget("vms/kubevirt-disruption-budget-a", labels={"kubevirt.io/created-by": "uid"})
    can_move = [item("vms/a", condition("LiveMigratable", True))]
    assert ask("pdb_blocks_drain", PATH, **machine, virtualmachineinstances=can_move)["state"] == "clear"
    for held in (machine, budget("openshift-storage/osd"), budget("openshift-ingress/router")):
        finding = one("pdb_blocks_drain", held, approve=["*"])
        assert (finding["blocking"], finding["changes"], "never relaxed" in finding["remedy"]) == (True, [], True)


@pytest.mark.parametrize(
    ("metadata", "who"),
    [
        ({"ownerReferences": [{"kind": "Postgres", "name": "db"}]}, "The operator of Postgres db"),
        ({"labels": {"app.kubernetes.io/instance": "shop"}}, "Argo CD"),
        ({"managedFields": [{"manager": "config-policy-controller"}]}, "ACM"),
        ({"labels": {"app.kubernetes.io/instance": "shop", "app.kubernetes.io/managed-by": "Helm"}}, None),
    ],
)
def test_what_would_be_rewritten_is_left_with_a_patch_for_its_source(one, metadata, who):
    finding = one("pdb_blocks_drain", budget(metadata=metadata, maxUnavailable=0), approve=["*"])
    assert bool(finding["changes"]) == (who is None)
    if who:
        assert finding["remedy"].startswith(who)
        assert json.loads(finding["remedy"].rpartition(" ")[2]) == {"spec": {"minAvailable": 0, "maxUnavailable": None}}


def test_a_dead_hook_stalls_only_if_it_fails_closed_on_what_an_upgrade_writes(ask, one):
    assert ask("webhook_unreachable", PATH, **webhook(failurePolicy="Ignore"))["state"] == "clear"
    for elsewhere in (
        webhook(resources=["widgets"], group="a.io"),
        webhook(namespaceSelector={"matchLabels": {"a": "b"}}),
    ):
        assert one("webhook_unreachable", elsewhere)["effect"] == ADVICE


def test_an_operators_blip_is_unknown(one):
    blip = operator({**condition("Degraded", True), "lastTransitionTime": now()})
    assert one("operator_degraded", blip)["status"] == "unknown"


def test_a_risk_counts_for_the_exact_target_or_where_no_patch_is_free_of_it(ask, one):
    with_a_way_round = risk(False, availableUpdates=[{"version": "4.17.1"}])
    assert ask("known_risk", PATH, **with_a_way_round)["state"] == "clear"
    assert one("known_risk", with_a_way_round, ["4.16.9", "4.17.2"])["remedy"].startswith("Go to 4.17.1")
    assert one("known_risk", risk("Unknown"))["status"] == "unknown"


def test_one_root_cause_is_shown_once(one):
    drain = condition("NodeDegraded", True, message="failed to drain node: n1 after 1 hour")
    chain = [
        one("operator_not_upgradeable", operator(condition("Upgradeable", False, "DegradedPool"))),
        one("pool_degraded", pool("worker", drain)),
        one("pdb_blocks_drain", budget()),
    ]
    chain = decode(list[WeighedFinding], chain)
    (root,) = by_root_cause(chain)
    assert (root.rule, sum("It also shows in" in line for line in root.evidence)) == ("pdb_blocks_drain", 2)
    assert [finding.rule for finding in by_root_cause(chain[:2])] == ["pool_degraded"]
