"""A diagnosis ends with what to do, however far its chain goes."""

import pytest

from lab.cases.foreseen import PLUGINS, SERVICE_CA, granted, launcher, limited_machine, stored
from lab.cases.objects import item
from lab.cases.troubles import (
    AT_REST,
    DNS,
    UPDATING,
    crashing,
    degraded,
    deployment,
    event,
    node,
    operator,
    pod,
    rolling_pool,
    since,
    updating,
    waiting,
    webhook,
)

CONSOLE = "openshift-console-operator"
BLIP = "NotificationSyncDegraded: rpc error: code = Unknown desc = malformed header"


@pytest.fixture
def blocker(diagnose):
    def only(versions=AT_REST, **objects):
        found = [f for f in diagnose(versions, **objects) if f.blocking and f.status == "open"]
        assert len(found) == 1, [(f.rule, f.summary) for f in found]
        return found[0]

    return only


def crash(output, key=f"{DNS}/dns-5d8f-a", **objects):
    namespace = key.partition("/")[0]
    pods = [pod(key, crashing(output)), *objects.pop("pods", ())]
    return {"clusteroperators": [degraded(namespaces=(namespace,))], "pods": pods, "api_nodes": [node()], **objects}


def service(key, selector=None, annotations=None, **spec):
    return item(key, metadata={"annotations": annotations or {}}, spec={"selector": selector or {}, **spec})


def test_an_unknown_error_is_called_that_and_quoted_last(blocker):
    found = blocker(**crash("fatal: the moon is full"), logs={"dns-5d8f-a": "bye\n"})
    assert found.evidence[-1].endswith("the moon is full")
    assert (found.remedy.startswith("No cure is known"), found.to_do.endswith("oc adm must-gather")) == (True, True)


def console(message, minutes=120, log="I0101 fine\n", **objects):
    members = [since(9, "OtherDegraded", False), since(minutes, message.partition(":")[0], True)]
    return {
        "clusteroperators": [degraded(message, minutes, "console", namespaces=(CONSOLE,))],
        "pods": [pod(f"{CONSOLE}/console-operator-1-a")],
        "consoles": [item("cluster", *members)],
        "logs": {"console-operator-1-a": log},
        **objects,
    }


def test_a_left_over_condition_is_removed_by_its_index_and_type(blocker):
    found = blocker(**console(BLIP))
    assert "NotificationSyncDegraded seems to be left over" in found.summary
    assert found.commands[0].arguments[2:] == [
        "consoles.operator.openshift.io/cluster",
        *("--subresource=status", "--type=json", "-p"),
        '[{"op":"test","path":"/status/conditions/1/type","value":"NotificationSyncDegraded"},'
        '{"op":"remove","path":"/status/conditions/1"}]',
    ]


STILL_LOGGED = "".join(f"E0101 10:0{n}:00 1 sync.go:1] failed: {BLIP}\n" for n in range(3))
LEFT_OVER = {
    "still logged": (console(BLIP, log=STILL_LOGGED), False),
    "no log to go by": (console(BLIP, log=""), False),
    "a workload is short": (console(BLIP, deployments=[deployment(f"{CONSOLE}/console")]), False),
    "older than the pod": (console("OldSyncDegraded: the moon is full", minutes=300), True),
    "newer than the pod": (console("OldSyncDegraded: the moon is full", minutes=60), False),
    "a known error": (console("RouteHealthDegraded: x509: certificate has expired", minutes=300), False),
    "its workload has recovered": (
        console("Deployment web is not available", deployments=[deployment(f"{CONSOLE}/web", ready=1)]),
        True,
    ),
}


@pytest.mark.parametrize("case", LEFT_OVER)
def test_a_condition_counts_as_left_over_only_with_evidence(blocker, case):
    objects, is_left_over = LEFT_OVER[case]
    assert ("left over" in blocker(**objects).summary) == is_left_over


def test_an_operator_that_gives_no_reason_is_restarted_unless_its_own_resource_has_one(blocker):
    found = blocker(**console("") | {"consoles": []})
    assert ("gives no reason" in found.summary, "oc delete pod console-operator-1-a" in found.to_do) == (True, True)
    member = since(99, "RouteHealthDegraded", True, "Failed", "console route is not admitted")
    assert "No router admits" in blocker(**console("") | {"consoles": [item("cluster", member)]}).summary


@pytest.mark.parametrize(("message", "fits"), [("Multus rejects its kubeconfig", True), ("the moon is full", False)])
def test_a_risk_that_was_accepted_is_blamed_only_where_it_fits(blocker, message, fits):
    version = updating()
    version["status"]["history"][0]["acceptedRisks"] = (
        'Precondition "ClusterVersionRecommendedUpdate" failed because of "MultusBlocked": Update from a to b is not '
        "recommended:\n\nUpdates stall because Multus rejects a file. https://issues.example/1"
    )
    found = blocker(UPDATING, clusterversions=[version], **crash(f"fatal: {message}"))
    assert "risk MultusBlocked was accepted" in found.evidence[0]
    assert ("MultusBlocked" in found.summary, "https://issues.example/1" in found.remedy) == (fits, fits)


def unsigned(annotations=None, **objects):
    asking = {"service.beta.openshift.io/serving-cert-secret-name": "tls", **(annotations or {})}
    return {
        "clusteroperators": [degraded()],
        "pods": [pod(container=waiting("ContainerCreating")), *objects.pop("pods", ())],
        "events": [event("FailedMount", 'MountVolume.SetUp failed for volume "tls" : secret "tls" not found')],
        "services": [service(f"{DNS}/dns", annotations=asking)],
    }


def test_a_missing_serving_certificate_leads_to_service_ca(blocker):
    found = blocker(**unsigned())
    assert ("service-ca should have made it" in found.summary, "Do not create" in found.remedy) == (True, True)
    given_up = unsigned({"service.beta.openshift.io/serving-cert-generation-error": "denied"})
    assert "serving-cert-generation-error-num-" in blocker(**given_up).to_do
    assert (
        f"{SERVICE_CA}-1-a keeps crashing" in blocker(**unsigned(pods=[pod(f"{SERVICE_CA}-1-a", crashing())])).summary
    )


def server(replicas):
    found = deployment("policy/server", replicas=replicas)
    found["spec"]["template"]["metadata"] = {"labels": {"app": "hook"}}
    return found


BEHIND = {
    "scaled to zero": ({"deployments": [server(0)]}, "oc scale deployment server -n policy --replicas=1"),
    "cannot pull": (
        {
            "pods": [
                pod(
                    "policy/server-1-a",
                    waiting("ErrImagePull", "manifest unknown"),
                    metadata={"labels": {"app": "hook"}},
                )
            ]
        },
        "Push or mirror the image again",
    ),
    "uninstalled": ({"pods": [pod("policy/other-1-a", crashing())]}, "uninstalled on purpose"),
}
HOOK_SERVICE = {"services": [service("policy/hook", {"app": "hook"}, ports=[{"port": 443}])], "api_nodes": [node()]}


@pytest.mark.parametrize("case", BEHIND)
def test_a_dead_webhook_is_repaired_before_it_is_bypassed(blocker, case):
    objects, cure = BEHIND[case]
    hooks = {"validatingwebhookconfigurations": [webhook(failurePolicy="Fail")], "namespaces": [item(DNS)]}
    found = blocker(**hooks, **HOOK_SERVICE, **objects)
    assert found.decisive in found.evidence
    assert (found.rule, found.remedy.startswith("Repair"), cure in found.to_do) == ("webhook_unreachable", True, True)


@pytest.mark.parametrize("case", BEHIND)
def test_an_aggregated_api_is_followed_to_its_workload(one, case):
    objects, cure = BEHIND[case]
    down = since(99, "Available", False, "MissingEndpoints")
    api = item("v1.shop.example", down, spec={"service": {"namespace": "policy", "name": "hook"}})
    remedy = one("api_service_unavailable", {"apiservices": [api], **HOOK_SERVICE, **objects})["remedy"]
    assert (cure in remedy, "oc delete apiservice" in remedy) == (True, case == "uninstalled")


OVN = "openshift-ovn-kubernetes/ovnkube-node-1-a"
SHOP = {"namespaces": [item("shop")]}
MAIL = [
    service("shop/web", ports=[{"port": 110}], clusterIP="172.30.0.9"),
    service("shop/mail", ports=[{"port": 110}], clusterIP="None", internalTrafficPolicy="Local"),
]
AGENT = pod("shop/agent-x", kind="DaemonSet", containers=[{"name": "main", "ports": [{"hostPort": 9100}]}])
ROUTER = item("openshift-ingress-operator/default", spec={"defaultCertificate": {"name": "wildcard"}})
CULPRITS = {
    "Service shop/mail": crash("iptables -p TCP -d <nil> --dport 110: host not found", OVN, services=MAIL),
    "NetworkPolicy shop/open": crash("panic: &NetworkPolicy{ObjectMeta:{open  shop  a405 1", OVN, **SHOP),
    "route shop/web": crash("unable to load '/var/lib/haproxy/router/certs/shop:web.pem'", OVN, **SHOP),
    "DaemonSet shop/agent": crash("listen tcp :9100: bind: address already in use", pods=[AGENT]),
    "Secret openshift-ingress/wildcard": crash(
        "unable to load chain certificate '/certs/default.pem': ca md too weak",
        "openshift-ingress/router-default-1-a",
        ingresscontrollers=[ROUTER],
    ),
    f"pod {OVN}": crash("fatal: cannot sync service gone/web", OVN, **SHOP),
}


@pytest.mark.parametrize("root", CULPRITS)
def test_a_value_in_a_crash_leads_to_the_object_that_has_it(blocker, root):
    assert blocker(**CULPRITS[root]).root == root


def test_a_short_image_name_is_cured_with_its_registry_and_not_a_login(blocker):
    short = pod(
        container=waiting("ErrImagePull", "image: unauthorized"), containers=[{"name": "main", "image": "a/b:1"}]
    )
    found = blocker(clusteroperators=[degraded()], pods=[short])
    assert f"oc set image deployment/dns main=docker.io/a/b:1 -n {DNS}" in found.to_do


def test_a_refusal_by_the_api_server_is_not_taken_for_a_registrys(blocker):
    found = blocker(**crash("image-registry: failed to list configmaps: Unauthorized"))
    assert "pull-secret" not in found.to_do


@pytest.mark.parametrize(("minutes", "is_stuck"), [(2, False), (20, True)])
def test_a_pod_that_has_just_moved_gets_time_to_start(diagnose, minutes, is_stuck):
    moved = pod(container=crashing("dial tcp 172.30.0.1:443: i/o timeout"), minutes=minutes)
    found = diagnose(UPDATING, clusterversions=[updating()], clusteroperators=[degraded(minutes=50)], pods=[moved])
    assert [finding.blocking for finding in found] == [is_stuck]


def test_a_pod_that_would_run_as_root_leads_to_the_grant(blocker):
    rootless = waiting("CreateContainerConfigError", "container has runAsNonRoot and image will run as root")
    late = operator("service-ca", since(120, "Progressing", True), namespaces=())
    objects = granted(minutes=300, admitted="privileged", container=rootless)
    found = blocker(UPDATING, clusterversions=[updating("service-ca")], clusteroperators=[late], **objects)
    assert (found.root, "oc edit clusterrolebinding for-all" in found.to_do) == ("ClusterRoleBinding for-all", True)


@pytest.mark.parametrize(
    ("objects", "blocks"),
    [
        (granted("anyuid", "system:serviceaccounts"), True),
        (granted("anyuid", seccompProfile={"type": "RuntimeDefault"}), False),
        (granted(runAsUser=65534), False),
        (granted(minutes=300), False),
    ],
)
def test_a_wide_grant_blocks_only_where_a_pod_is_at_stake(one, objects, blocks):
    assert one("scc_granted_to_all", objects)["blocking"] == blocks


def test_a_drain_leads_through_the_migration_to_its_quota(blocker):
    draining = node(state="Degraded", desiredConfig="new", reason="failed to drain node: n1 after 1 hour.", cordoned=99)
    objects = limited_machine() | {"api_nodes": [draining, node("n2")]}
    found = blocker(machineconfigpools=[rolling_pool("worker", since(60, "NodeDegraded", True))], **objects)
    assert (found.rule, "failed to drain" in "".join(found.evidence)) == ("vm_migration_quota", True)


@pytest.mark.parametrize(
    ("objects", "raised"),
    [
        (limited_machine(), '{"requests.memory":"32Gi"}'),
        (limited_machine("500m", "400m", "cpu"), '{"cpu":"800m"}'),
        (limited_machine("1", "1", "pods"), '{"pods":"2"}'),
        (limited_machine(strategy="None"), ""),
        (limited_machine(scopes=["Terminating"]), ""),
        (limited_machine("32Gi", "32Gi") | {"pods": [launcher(), launcher("target", nodeName="n2")]}, ""),
    ],
)
def test_a_quota_is_raised_by_what_one_migration_lacks(ask, objects, raised):
    findings = ask("vm_migration_quota", AT_REST, **objects)["findings"]
    assert [raised in finding["remedy"] for finding in findings] == [True] * bool(raised)


@pytest.mark.parametrize(
    ("versions", "state"),
    [
        (["4.18.0-okd-scos.9", "4.19.0-okd-scos.0"], "found"),
        (["4.18.9", "4.19.7"], "clear"),
        (["4.20.9", "4.20.12"], "clear"),
        (["4.19.7", "4.21.3"], "clear"),
    ],
)
def test_a_stored_version_counts_for_the_update_that_drops_it(ask, versions, state):
    assert ask("stored_version", versions, **stored("v1alpha1", "v1"))["state"] == state


@pytest.mark.parametrize("name", [PLUGINS, "others.config.openshift.io"])
def test_a_refused_crd_leads_to_its_stored_version(blocker, name):
    message = f'Could not update customresourcedefinition "{name}" (5 of 900): the object is invalid, possibly'
    version = updating("", since(60, "Failing", True, "UpdatePayloadResourceInvalid", message))
    found = blocker(UPDATING, clusterversions=[version], **stored("v1alpha1", "v1", name=name))
    assert (found.rule, '{"status":{"storedVersions":["v1"]}}' in found.to_do) == ("stored_version", True)
