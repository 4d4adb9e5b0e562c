"""From a failing operator or a stuck update down to the object at the end of the chain."""

import pytest

from lab.cases.objects import item, version
from lab.cases.troubles import (
    AT_REST,
    DAYS,
    DNS,
    MCO,
    UPDATING,
    ago,
    crashing,
    degraded,
    deployment,
    event,
    machine_config,
    node,
    operator,
    pod,
    rolling_pool,
    since,
    unschedulable,
    updating,
    waiting,
    webhook,
)
from lab.cases.workloads import budget
from plugins.plugin_utils.base.errors import ApiError

CREATING = waiting("ContainerCreating")
SLOW = since(60, "Failing", "Unknown", "SlowClusterOperator", "waiting on dns over 30 minutes")
BYSTANDER = pod(f"{DNS}/exporter-1-x", crashing(), minutes=DAYS)
SILENT = since(120, "Ready", "Unknown", "NodeStatusUnknown", "Kubelet stopped posting node status.")
TURN = {"state": "Working", "desiredConfig": "new"}
FAILED_DRAIN = {"state": "Degraded", "desiredConfig": "new", "reason": "failed to drain node: n1 after 1 hour."}
DEGRADED_POOL = rolling_pool("worker", since(60, "NodeDegraded", True))


def text_of(finding):
    return "\n".join([finding.summary, *finding.evidence, finding.to_do])


def blockers(findings):
    return [finding for finding in findings if finding.blocking and finding.status == "open"]


def refused(message):
    return {"deployments": [deployment(f"{DNS}/dns", since(90, "ReplicaFailure", True, "FailedCreate", message))]}


# The objects beside a degraded operator, the words of the summary, and those of the rest.
CAUSES = {
    "unschedulable": (
        {"pods": [unschedulable("0/3 nodes are available: 3 Insufficient memory.")]},
        "dns-5d8f-a cannot be scheduled",
        "3 Insufficient memory",
    ),
    "unbound claim": (
        {
            "pods": [
                unschedulable(
                    "pod has unbound immediate PersistentVolumeClaims",
                    volumes=[{"persistentVolumeClaim": {"claimName": "data"}}],
                )
            ],
            "persistentvolumeclaims": [
                item(f"{DNS}/data", spec={"storageClassName": "gone"}, status={"phase": "Pending"})
            ],
        },
        f"PersistentVolumeClaim {DNS}/data has no usable volume",
        "StorageClass gone",
    ),
    "image pull": (
        {
            "pods": [pod(container=waiting("ImagePullBackOff", "Back-off pulling image"))],
            "events": [event("Failed", "Failed to pull image: unauthorized: access is not authorized")],
        },
        "cannot pull the image",
        "openshift-config/pull-secret",
    ),
    "crash loop": (
        {"pods": [pod(container=crashing())], "logs": {"dns-5d8f-a": ("listen tcp :53: address in use\n", "")}},
        "keeps crashing in its container main",
        "Log of main: listen tcp :53: address in use",
    ),
    "memory": ({"pods": [pod(container=crashing(reason="OOMKilled"))]}, "runs out of memory", "OOMKilled"),
    "missing Secret": (
        {
            "pods": [pod(container=CREATING)],
            "events": [
                event(
                    "FailedMount", 'MountVolume.SetUp failed for volume "tls" : secret "dns-tls" not found', minutes=5
                ),
                event("FailedMount", f"Unable to mount volumes {'a ' * 50}: timed out waiting for the condition"),
            ],
        },
        f"Secret {DNS}/dns-tls does not exist",
        "FailedMount",
    ),
    "missing ConfigMap": (
        {"pods": [pod(container=waiting("CreateContainerConfigError", 'configmap "zones" not found'))]},
        f"ConfigMap {DNS}/zones does not exist",
        "CreateContainerConfigError",
    ),
    "quota": (
        refused('pods "dns-1" is forbidden: exceeded quota: small, requested: pods=1'),
        f"quota {DNS}/small refuses",
        "0 of 1 pods",
    ),
    "SCC": (
        {
            "deployments": [deployment()],
            "events": [
                event(
                    "FailedCreate",
                    "pods is forbidden: unable to validate against any security context constraint: [hostPort]",
                    f"{DNS}/dns-5d8f",
                    "ReplicaSet",
                )
            ],
        },
        "No SCC admits the pod",
        "hostPort",
    ),
    "webhook": (
        refused('admission webhook "check.policy.example" denied the request: no limits')
        | {"validatingwebhookconfigurations": [webhook()]},
        "check.policy.example of policy refuses",
        "the Service policy/hook",
    ),
    "custom SCC": (
        {
            "pods": [pod(container=crashing(), metadata={"annotations": {"openshift.io/scc": "agent"}})],
            "securitycontextconstraints": [item("agent", priority=20, readOnlyRootFilesystem=True)],
        },
        "custom SCC agent",
        "priority 20",
    ),
    "changed by a webhook": (
        {
            "pods": [pod(container=crashing(), metadata={"annotations": {"sidecar.meshy.io/status": "hunter2"}})],
            "mutatingwebhookconfigurations": [webhook(), webhook("injector", "sidecar.meshy.io")],
        },
        "webhook injector has changed the pod",
        "sidecar.meshy.io/status",
    ),
    "no sandbox": (
        {
            "pods": [
                pod(container=CREATING),
                pod("openshift-multus/multus-x", crashing("no socket"), kind="DaemonSet"),
            ],
            "events": [event("FailedCreatePodSandBox", "failed to create pod network sandbox: timed out")],
        },
        "openshift-multus/multus-x keeps crashing",
        "dns-5d8f-a on n1 cannot get a sandbox",
    ),
    "stuck termination": (
        {"pods": [pod(metadata={"deletionTimestamp": ago(90), "finalizers": ["backup.example/hold"]})]},
        "does not finish terminating",
        "backup.example/hold",
    ),
    "probe": (
        {
            "pods": [pod(container={"state": {"running": {}}})],
            "events": [event("Unhealthy", "Readiness probe failed: statuscode: 503")],
        },
        "is not ready in its container main",
        "statuscode: 503",
    ),
    "scaled down": ({"deployments": [deployment(f"{DNS}/dns-operator", replicas=0)]}, "scaled to zero", "--replicas=1"),
    "paused": ({"deployments": [deployment(paused=True)]}, "is paused", "oc rollout resume deployment dns"),
}


@pytest.mark.parametrize("state", ["degraded at rest", "degraded in an update", "only late"])
@pytest.mark.parametrize("cause", CAUSES)
def test_the_chain_ends_at_the_cause_in_one_finding(diagnose, cause, state):
    objects, in_summary, elsewhere = CAUSES[cause]
    late = operator("dns", since(120, "Progressing", True))
    objects = objects | {"clusteroperators": [late if state == "only late" else degraded()], "api_nodes": [node()]}
    objects |= {"namespaces": [item(DNS)], "clusterversions": [updating()] * (state != "degraded at rest")}
    (found,) = diagnose(AT_REST if state == "degraded at rest" else UPDATING, **objects)
    assert (found.blocking, found.object) == (True, "dns")
    assert in_summary in found.summary
    assert elsewhere in text_of(found)
    assert "hunter2" not in text_of(found)


def test_the_pod_that_the_operator_names_comes_before_an_older_wreck(diagnose):
    failed = pod(f"{DNS}/job-1", {"state": {"terminated": {"exitCode": 1}}}, kind="Job")
    failed["status"]["phase"] = "Failed"
    pods = [BYSTANDER, failed, pod(container=CREATING)]
    (found,) = diagnose(AT_REST, clusteroperators=[degraded(f"Deployment {DNS}/dns is short")], pods=pods)
    assert "dns-5d8f-a is still being created" in found.summary
    assert "job-1" not in text_of(found)


def test_a_refusal_from_before_the_newest_pod_is_not_the_cause(diagnose):
    old = event("FailedCreate", "exceeded quota: small", f"{DNS}/dns-5d8f", "ReplicaSet", minutes=50)
    objects = {"deployments": [deployment()], "events": [old], "pods": [pod(container=crashing(), minutes=40)]}
    (found,) = diagnose(AT_REST, clusteroperators=[degraded()], **objects)
    assert ("keeps crashing" in found.summary, "quota" in text_of(found)) == (True, False)


def test_a_failed_call_leads_to_the_pod_behind_the_service(diagnose):
    message = 'Get "https://gate.policy.svc:443/check": connection refused'
    pods = [pod("policy/other-1-a", crashing(), minutes=DAYS), pod("policy/gate-1-a", waiting("ErrImagePull"))]
    (found,) = diagnose(AT_REST, clusteroperators=[degraded(message)], pods=pods)
    assert "policy/gate-1-a cannot pull" in found.summary


def test_a_guard_leads_to_the_static_pod_on_its_node(diagnose):
    static = {"annotations": {"kubernetes.io/config.mirror": "1"}}
    guard = pod("openshift-etcd/etcd-guard-n1", {"state": {"running": {}}}, kind="")
    pods = [guard, pod("openshift-etcd/etcd-n1", crashing(), kind="Node", metadata=static)]
    (found,) = diagnose(
        AT_REST, clusteroperators=[degraded("etcd-guard-n1 is down", name="etcd", namespaces=())], pods=pods
    )
    assert "openshift-etcd/etcd-n1 keeps crashing" in found.summary


@pytest.mark.parametrize(("message", "named"), [("unknown version", ["50-a", "50-b"]), ("50-b is invalid", ["50-b"])])
def test_a_pool_that_cannot_be_rendered_names_its_own_machine_configs(diagnose, message, named):
    pool = rolling_pool("worker", since(60, "RenderDegraded", True, message=f"MachineConfig: {message}"))
    configs = [machine_config(name) for name in ("00-worker", "50-a", "50-b")] + [machine_config("50-c", role="master")]
    (found,) = diagnose(AT_REST, machineconfigpools=[pool], machineconfigs=configs)
    assert [name for name in ("00-worker", "50-a", "50-b", "50-c") if name in text_of(found)] == named


def test_with_no_failing_pod_the_operators_own_log_is_read(diagnose):
    log = 'I0101 fine\nE0101 10:00 sync.go:1] failed calling webhook "check.policy.example": EOF\nI0101 fine\n'
    (found,) = diagnose(
        AT_REST,
        clusteroperators=[degraded("It could not sync.")],
        pods=[pod(f"{DNS}/dns-operator-1-a")],
        logs={"dns-operator-1-a": log},
        mutatingwebhookconfigurations=[webhook()],
    )
    assert "check.policy.example of policy cannot be called" in found.summary
    assert "fine" not in text_of(found)


def test_a_field_manager_that_holds_the_refused_field_is_named(diagnose):
    def entry(manager, operation, field):
        return {"manager": manager, "operation": operation, "fieldsV1": {"f:spec": {"f:template": {f"f:{field}": {}}}}}

    held = deployment(ready=1)
    managers = [entry("new", "Apply", "preStop"), entry("old", "Update", "preStop"), entry("edit", "Update", "image")]
    held["metadata"]["managedFields"] = managers
    message = 'Deployment.apps "dns" is invalid: spec.template.spec.containers[0].lifecycle.preStop: Required value'
    (found,) = diagnose(AT_REST, clusteroperators=[degraded(message)], deployments=[held])
    assert "The field manager old keeps the field preStop" in found.summary


@pytest.mark.parametrize("markers", [[], [item("kube-system/bootstrap")]])
def test_two_operators_with_one_cause_are_one_finding(diagnose, markers):
    operators = [degraded("APIServicesAvailable: PreconditionNotReady", name=name) for name in ("one", "two")]
    found = diagnose(AT_REST, clusteroperators=operators, configmaps=markers)
    assert ["kube-system/bootstrap" in finding.summary for finding in found] == ([False, False] if markers else [True])


def test_what_cannot_be_read_ends_the_chain_and_keeps_the_finding(ask):
    answer = ask("operator_degraded", AT_REST, clusteroperators=[degraded()], pods=ApiError(403, "no"))
    (found,) = answer["findings"]
    assert (found["status"], found["evidence"][-1]) == (
        "open",
        "The cause may be in data that could not be read: pods.",
    )


@pytest.mark.parametrize("rule", ["operator_degraded", "update_stuck", "update_refused", "pool_degraded"])
def test_a_healthy_cluster_has_no_pod_read(ask, rule):
    unread = dict.fromkeys(("pods", "events", "deployments"), AssertionError("It was read."))
    assert ask(rule, AT_REST, clusteroperators=[operator()], api_nodes=[node()], **unread)["state"] == "clear"


# What is there in an update, and whether it is stuck.
PATIENCE = {
    "a young pod": (
        [updating()],
        [operator("dns", since(3, "Progressing", True))],
        [pod(container=CREATING, minutes=3)],
        0,
    ),
    "within its time": ([updating()], [operator("dns", since(25, "Progressing", True))], [], 0),
    "past its time": ([updating()], [operator("dns", since(35, "Progressing", True))], [], 1),
    "called slow": ([updating("dns", SLOW)], [operator()], [], 1),
    "slow and moving": ([updating("dns", SLOW)], [operator()], [pod(f"{DNS}/dns-x", kind="DaemonSet", minutes=2)], 0),
    "not its turn": ([updating("etcd")], [operator(), operator("etcd", since(5, "Progressing", True))], [], 0),
    "name gone at a retry": ([updating("")], [operator("dns", since(35, "Progressing", True))], [], 1),
    "its own pod crashes": ([updating()], [operator()], [pod(container=crashing(), minutes=50)], 1),
    "an older wreck": ([updating()], [operator("dns", since(3, "Progressing", True))], [BYSTANDER], 0),
    "degraded a while": ([updating()], [degraded(minutes=30)], [], 0),
    "degraded too long": ([updating()], [degraded(minutes=45)], [], 1),
    "briefly unavailable": (
        [
            updating(
                "dns", since(2, "Failing", True, "ClusterOperatorNotAvailable", "Cluster operator dns is not available")
            )
        ],
        [operator("dns", since(2, "Available", False))],
        [],
        0,
    ),
    "nothing for hours": ([updating("", minutes=300)], [], [], 1),
    "its operator is down": (
        [updating("", minutes=60)],
        [],
        [pod("openshift-cluster-version/cluster-version-operator-1-a", crashing(), minutes=55)],
        1,
    ),
}


@pytest.mark.parametrize("case", PATIENCE)
def test_slow_is_told_from_stuck(diagnose, case):
    versions, operators, pods, stuck = PATIENCE[case]
    found = diagnose(UPDATING, clusterversions=versions, clusteroperators=operators, pods=pods)
    assert (len(blockers(found)), [finding for finding in found if finding.status == "unknown"]) == (stuck, [])


def test_a_rebooting_control_plane_node_excuses_the_operators_that_miss_it(diagnose):
    def blocked(minutes):
        rebooting = node("n1", {**SILENT, "lastTransitionTime": ago(minutes)}, role="master", cordoned=minutes, **TURN)
        failing = since(minutes, "Failing", True, "ClusterOperatorDegraded", "Cluster operator etcd is degraded")
        objects = {
            "clusterversions": [updating("machine-config", failing)],
            "clusteroperators": [degraded('node "n1" not ready', minutes, "etcd")],
            "machineconfigpools": [rolling_pool("master", minutes=minutes)],
            "machineconfigs": [machine_config(name, "/etc/a", role="master") for name in ("00-master", "50-nic")],
        }
        return blockers(diagnose(UPDATING, api_nodes=[rebooting], **objects))

    assert blocked(45) == []
    (found,) = blocked(75)
    assert found.rule == "node_not_ready"
    assert found.summary == "The node n1 has not come back from its reboot into the new operating system."
    assert ("50-nic" in text_of(found), "00-master" in text_of(found)) == (True, False)
    assert "Cluster operator etcd is degraded" in text_of(found)


@pytest.mark.parametrize(("role", "causes"), [("master", 1), ("worker", 2)])
def test_a_missing_control_plane_machine_is_the_node_that_is_down(diagnose, role, causes):
    short = since(90, "Available", False, "UnavailableReplicas", "Missing 1 available replica(s)")
    down = node("n1", since(90, "Ready", False), role=role)
    found = blockers(diagnose(AT_REST, api_nodes=[down], clusteroperators=[item("control-plane-machine-set", short)]))
    assert len(found) == causes
    assert any("The node n1 is not ready." in finding.summary for finding in found)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        (since(60, "DiskPressure", True), "is short of disk space"),
        (since(60, "NetworkUnavailable", "Unknown"), "has no network"),
        (since(60, "DiskPressure", False), ""),
        (since(60, "MemoryPressure", True), ""),
        (since(60, "PIDPressure", True), ""),
    ],
)
def test_a_ready_node_counts_as_unavailable_as_its_pool_counts_it(diagnose, condition, words):
    found = diagnose(AT_REST, api_nodes=[node("n1", condition)])
    assert [finding.summary for finding in found] == [f"The node n1 {words}."] * bool(words)


def test_nodes_that_come_and_go_block_nothing(diagnose):
    joining = node("new", since(8, "Ready", False))
    joining["metadata"]["creationTimestamp"] = ago(8)
    leaving = node("old", cordoned=3, taints=[{"key": "ToBeDeletedByClusterAutoscaler", "effect": "NoSchedule"}])
    uncordoning = node("done", cordoned=9, desiredDrain="uncordon-new", lastAppliedDrain="drain-new")
    found = diagnose(AT_REST, api_nodes=[joining, leaving, uncordoning, node("blip", since(1, "Ready", False))])
    assert [(finding.object, finding.status) for finding in found] == [("blip", "unknown")]


def test_a_node_with_no_network_leads_to_its_network_pod(diagnose):
    down = node("n1", since(60, "Ready", False, "KubeletNotReady", "reason:NetworkPluginNotReady"))
    pods = [pod(f"openshift-sdn/sdn-{name}", crashing(), kind="DaemonSet", nodeName=name) for name in ("n0", "n1")]
    (found,) = diagnose(AT_REST, api_nodes=[down], pods=pods)
    assert "openshift-sdn/sdn-n1 keeps crashing" in found.summary


def test_a_drain_is_joined_to_the_budget_on_its_own_node(diagnose):
    ours, other = budget("shop/db"), budget("bank/db")
    ours["pods"][0]["spec"]["nodeName"], other["pods"][0]["spec"]["nodeName"] = "n1", "n2"
    objects = {kind: [*other[kind], *ours[kind]] for kind in ours}
    found = diagnose(
        AT_REST, machineconfigpools=[DEGRADED_POOL], api_nodes=[node(**FAILED_DRAIN), node("n2")], **objects
    )
    assert {f.object: "failed to drain" in text_of(f) for f in blockers(found)} == {"shop/db": True, "bank/db": False}


def test_a_drain_that_no_budget_holds_leads_to_the_pod_that_will_not_end(diagnose):
    pods = [pod("shop/web-1-a", metadata={"deletionTimestamp": ago(70), "finalizers": ["shop.example/x"]})]
    elsewhere = budget("bank/db")
    objects = {"machineconfigpools": [DEGRADED_POOL], "api_nodes": [node(**FAILED_DRAIN)]}
    found = diagnose(AT_REST, **objects, **elsewhere | {"pods": [*pods, *elsewhere["pods"]]})
    (pool,) = (finding for finding in found if finding.rule == "pool_degraded")
    assert "shop/web-1-a does not finish terminating" in pool.summary


@pytest.mark.parametrize("separator", ["\n", "\\n"])
def test_drift_names_the_machine_config_and_never_the_files_content(diagnose, separator):
    reason = f'unexpected on-disk state: content mismatch for file "/etc/chrony.conf"{separator}- error hunter2'
    configs = [machine_config("50-time", "/etc/chrony.conf"), machine_config("50-other", "/etc/motd")]
    pool = rolling_pool("worker", since(60, "NodeDegraded", True, message=f"Node n1 is reporting: {reason}"))
    for drifted in (node(state="Degraded", reason=reason), node()):
        (found,) = diagnose(AT_REST, machineconfigpools=[pool], api_nodes=[drifted], machineconfigs=configs)
        assert "have drifted" in found.summary
        assert [word in text_of(found) for word in ("50-time", "50-other", "hunter2")] == [True, False, False]


def test_a_node_that_never_starts_its_turn_leads_to_its_daemon(diagnose):
    def found(minutes, updated):
        daemon = pod(f"{MCO}/machine-config-daemon-x", waiting("ImagePullBackOff"), kind="DaemonSet")
        pools = [rolling_pool(minutes=minutes, updated=updated)]
        return blockers(
            diagnose(AT_REST, machineconfigpools=pools, api_nodes=[node(desiredConfig="new")], pods=[daemon])
        )

    assert "machine-config-daemon-x cannot pull" in found(200, 0)[0].summary
    assert found(200, 20) == found(30, 0) == []


def test_a_pool_whose_controller_has_yet_to_see_an_edit_is_not_stuck(ask):
    idle = {"type": "Updating", "status": "False", "lastTransitionTime": ago(5000)}
    status = {"machineCount": 3, "updatedMachineCount": 3, "observedGeneration": 1, "conditions": [idle]}
    unpaused = {"metadata": {"name": "master", "generation": 2}, "spec": {}, "status": status}
    assert ask("update_stuck", AT_REST, machineconfigpools=[unpaused])["findings"] == []


def test_a_rolling_pool_is_unknown_unless_an_update_rolls_it(ask):
    pools = {"machineconfigpools": [rolling_pool(minutes=5, updated=1)]}
    waiver = {"rule": "pool_degraded", "object": "worker", "reason": "Ours.", "expiry": "2999-01-01", "owner": None}
    assert ask("pool_degraded", AT_REST, **pools)["state"] == "unknown"
    assert ask("pool_degraded", UPDATING, **pools)["state"] == "clear"
    waived = ask("pool_degraded", AT_REST, {"remediation_waivers": [waiver | {"expired": False}]}, **pools)
    assert waived["findings"][0]["status"] == "waived"


def test_a_budgets_unhealthy_pod_is_traced_without_its_log(diagnose):
    objects = budget(healthy=1, minAvailable=1)
    objects["poddisruptionbudgets"][0]["status"]["expectedPods"] = 2
    objects["pods"].append(pod("shop/db-2", crashing("hunter2"), metadata={"labels": {"app": "db"}}))
    (found,) = diagnose(AT_REST, logs={"db-2": AssertionError("It was read.")}, **objects)
    assert "shop/db-2 keeps crashing" in found.summary
    assert "hunter2" not in text_of(found)


@pytest.mark.parametrize(
    "condition",
    [
        since(1, "ReleaseAccepted", False, "RetrievePayload", "It cannot be verified: verifier-key"),
        since(1, "Invalid", True, "InvalidClusterVersion", "spec.desiredUpdate.version: Invalid value"),
        since(1, "Failing", True, "UpdatePayloadFailed", "Could not update configmap"),
    ],
)
def test_what_makes_oc_or_the_cluster_refuse_blocks_every_update(diagnose, condition):
    (found,) = diagnose(["4.18.9", "4.18.20"], **version(condition))
    assert (found.effect, found.blocking, condition["message"] in text_of(found)) == ("blocks_update", True, True)


def test_a_failing_cluster_version_makes_its_operator_a_refusal(diagnose):
    failing = since(1, "Failing", True, "ClusterOperatorDegraded", "Cluster operator dns is degraded")
    (found,) = diagnose(AT_REST, clusteroperators=[degraded(minutes=4)], **version(failing))
    assert (found.object, found.effect, found.status) == ("dns", "blocks_update", "open")


def test_a_failed_precondition_is_a_symptom_of_its_gate(diagnose):
    refusal = since(9, "ReleaseAccepted", False, "PreconditionChecks", 'failed because of "ClusterVersionOverridesSet"')
    overrides = {"overrides": [{"kind": "Deployment", "name": "a", "unmanaged": True}]}
    (found,) = diagnose(AT_REST, **version(refusal, spec=overrides))
    assert (found.rule, "starts by itself" in text_of(found)) == ("cluster_version_overrides", True)


INFRA = {"nodeSelector": {"node-role.kubernetes.io/infra": ""}}
RESERVED = node("n1", role="infra", taints=[{"key": "reserved", "effect": "NoSchedule"}])
ZONES = {"volumes": [{"configMap": {"name": "zones"}}]}
CLAIMED = {"volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]}
GONE = 'MountVolume.SetUp failed for volume "tls" : secret "tls" not found'
# The objects, and the words of the blocker, if there is one.
RESTARTS = {
    "label gone": ({"pods": [pod(**INFRA)]}, "node selector node-role.kubernetes.io/infra="),
    "another node has it": ({"pods": [pod(**INFRA)], "api_nodes": [node(), node("n2", role="infra")]}, ""),
    "template changed since": ({"pods": [pod(**INFRA)], "deployments": [deployment(ready=1)]}, ""),
    "new taint": ({"pods": [pod(**INFRA)], "api_nodes": [RESERVED]}, "does not tolerate: reserved"),
    "tolerated": ({"pods": [pod(tolerations=[{"operator": "Exists"}], **INFRA)], "api_nodes": [RESERVED]}, ""),
    "ConfigMap gone": ({"pods": [pod(**ZONES)]}, f"ConfigMap {DNS}/zones does not exist"),
    "ConfigMap there": ({"pods": [pod(**ZONES)], "configmaps": [item(f"{DNS}/zones")]}, ""),
    "ConfigMap optional": ({"pods": [pod(volumes=[{"configMap": {"name": "zones", "optional": True}}])]}, ""),
    "claim deleted": (
        {
            "pods": [pod(**CLAIMED)],
            "persistentvolumeclaims": [item(f"{DNS}/data", metadata={"deletionTimestamp": ago(9)})],
        },
        "has been deleted",
    ),
    "Secret gone": ({"pods": [pod()], "events": [event("FailedMount", GONE)]}, f"Secret {DNS}/tls does not exist"),
    "Secret was late": ({"pods": [pod(minutes=3)], "events": [event("FailedMount", GONE, minutes=4)]}, ""),
    "an operator is down": ({"pods": [pod(f"{DNS}/dns-operator-1-a", crashing())]}, "keeps crashing"),
    "nobody waits for it": ({"pods": [BYSTANDER]}, ""),
    "an add-on's": ({"pods": [pod("openshift-gitops/a-1-a", **INFRA)], "namespaces": [item("openshift-gitops")]}, ""),
}


@pytest.mark.parametrize("case", RESTARTS)
def test_each_platform_pod_is_asked_whether_it_could_start_again(diagnose, case):
    objects, words = RESTARTS[case]
    found = blockers(diagnose(AT_REST, **{"api_nodes": [node()], "namespaces": [item(DNS)]} | objects))
    assert [(f.rule, words in f.summary) for f in found] == [("platform_pod_restart", True)] * bool(words)


@pytest.mark.parametrize(
    ("volumes", "kind", "state"),
    [
        (ZONES, "configmaps", "unknown"),
        (CLAIMED, "persistentvolumeclaims", "unknown"),
        ({}, "events", "unknown"),
        ({}, "persistentvolumeclaims", "clear"),
    ],
)
def test_a_pod_is_not_cleared_while_what_it_needs_cannot_be_read(ask, volumes, kind, state):
    objects = {"pods": [pod(**volumes)], "api_nodes": [node()], "namespaces": [item(DNS)]}
    answer = ask("platform_pod_restart", AT_REST, **objects, **{kind: ApiError(403, "forbidden")})
    assert answer["state"] == state
    assert [each["cause"] for each in answer["missing"]] == ["forbidden"] * (state == "unknown")
