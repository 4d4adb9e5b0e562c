import json

import pytest

from lab.cases.objects import item, version
from lab.cases.troubles import ago
from plugins.plugin_utils.base import selectors
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.versions import Version
from plugins.plugin_utils.checks.permissions import daemon_set_controller
from plugins.plugin_utils.checks.permissions.permissions import as_rules
from plugins.plugin_utils.cluster.kinds.daemon_sets import fitting_scc

NAMESPACE = "openshift-dns"
SELECTOR = "openshift.io/node-selector"
COMPUTE = "node-role.kubernetes.io/compute"
LABELS = {"infra": {"region": "infra"}, "app": {"region": "primary", COMPUTE: "true"}}
SCC = "unable to validate against any security context constraint: []"
CONFLICT = "pod node label selector conflicts with its project node label selector"
APPROVED = {"remediation_approve": ["daemonset_pods:openshift-dns/agent"]}


def daemon_set(name="agent", status=None, namespace=NAMESPACE, **spec):
    template = {"spec": {"containers": [{"name": "c"}], **spec}}
    return {
        "metadata": {"name": name, "namespace": namespace, "uid": name},
        "spec": {"template": template},
        "status": status,
    }


def pod(node, phase="Running", namespace=NAMESPACE, **spec):
    metadata = {
        "name": f"on-{node}",
        "namespace": namespace,
        "ownerReferences": [{"kind": "DaemonSet", "uid": "agent"}],
    }
    return {"metadata": metadata, "spec": {"nodeName": node, **spec}, "status": {"phase": phase}}


def event(message, reason="FailedCreate", time="2026-01-01T00:00:00Z", namespace=NAMESPACE):
    about = {"involvedObject": {"kind": "DaemonSet", "uid": "agent"}, "reason": reason, "lastTimestamp": time}
    return {"metadata": {"name": "e", "namespace": namespace}, "message": message, **about}


BOTH = [pod("infra"), pod("app")]


@pytest.fixture
def decide(ask):
    def run(version="4.21.3", target=None, selector=None, lacks=(), marks=None, options=None, **objects):
        release = Version.parse(version).release
        name, account = daemon_set_controller.OLD if release < (3, 6) else daemon_set_controller.NEW
        rules = as_rules(p for p in daemon_set_controller.standard(release) if str(p) not in lacks)
        annotations = selector if isinstance(selector, dict) else {} if selector is None else {SELECTOR: selector}
        cluster = {
            "daemonsets": [daemon_set()],
            "api_nodes": [{"metadata": {"name": node, "labels": labels}} for node, labels in LABELS.items()],
            "namespaces": [{"metadata": {"name": NAMESPACE, "annotations": annotations}}],
            "serviceaccounts": [{"metadata": {"name": "default"}}],
            "clusterroles": [{"metadata": {"name": name, "annotations": marks}, "rules": rules}],
            "clusterrolebindings": [
                {"metadata": {"name": name}, "roleRef": {"name": name}, "subjects": [account._asdict()]}
            ],
        }
        return ask("daemonset_pods", [version, target or version], options, **cluster | objects)

    return run


def brief(answer):
    """Each finding's effect, its planned steps, and in brackets the proposed ones."""
    return "; ".join(
        " ".join([f["effect"], *(c["step"] for c in f["changes"]), *(f"[{c['step']}]" for c in f["proposed"])])
        for f in answer["findings"]
    )


def test_healthy_daemon_sets_and_those_that_match_no_node_are_clear(decide):
    sets = [daemon_set(), daemon_set("gpu", nodeSelector={"gpu": "yes"})]
    answer = decide(daemonsets=sets, pods=BOTH, events=ApiError(403, "never asked for"))
    assert (answer["state"], answer["notes"]) == ("clear", [])


def test_the_status_and_another_namespaces_pods_are_not_believed(decide):
    status = {"desiredNumberScheduled": 2, "currentNumberScheduled": 2, "numberReady": 2}
    answer = decide(daemonsets=[daemon_set(status=status)], pods=[pod("infra"), pod("app", namespace="tenant")])
    assert answer["findings"][0]["evidence"] == ["openshift-dns/agent has no pod on 1 of its 2 nodes: app"]


def test_before_3_6_a_pod_names_its_owner_in_an_annotation(decide):
    creator = {"kubernetes.io/created-by": json.dumps({"reference": {"kind": "DaemonSet", "uid": "agent"}})}
    pods = [{**p, "metadata": {"name": "p", "namespace": NAMESPACE, "annotations": creator}} for p in BOTH]
    assert decide("3.5", pods=pods)["state"] == "clear"


@pytest.mark.parametrize("kind", ["pods", "api_nodes", "events", "clusterroles", "schedulers"])
def test_what_was_not_read_is_unknown(decide, kind):
    assert decide(**{kind: ApiError(403, "no")})["state"] == "unknown"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"lacks": ["create pods"]}, "stalls_update grant review retry"),
        ({"lacks": ["create pods"], "pods": BOTH}, "stalls_update grant review"),
        ({"lacks": ["get controllerrevisions.apps"]}, "stalls_update grant review retry"),
        ({"lacks": ["get controllerrevisions.apps"], "pods": BOTH}, ""),
        ({"lacks": ["get controllerrevisions.apps"], "events": [event(SCC)]}, "stalls_update"),
        ({"clusterrolebindings": []}, "stalls_update grant review retry"),
        (
            {"lacks": ["create pods"], "marks": {"rbac.authorization.kubernetes.io/autoupdate": "true"}},
            "stalls_update grant review retry",
        ),
        (
            {"lacks": ["create pods"], "marks": {"rbac.authorization.kubernetes.io/autoupdate": "false"}},
            "stalls_update [grant] [review]",
        ),
        (
            {"events": [event('User "system:serviceaccount:kube-system:daemon-set-controller" cannot create')]},
            "stalls_update retry",
        ),
        ({"version": "3.1.1", "clusterroles": []}, "advice"),
        ({"version": "3.2.1", "clusterroles": []}, "stalls_update grant review retry"),
    ],
)
def test_the_controllers_role(decide, arguments, expected):
    assert brief(decide(**arguments)) == expected


@pytest.mark.parametrize("autoupdate", ["true", "false"])
def test_only_a_protected_role_is_said_to_be_protected(decide, autoupdate):
    answer = decide(lacks=["create pods"], marks={"rbac.authorization.kubernetes.io/autoupdate": autoupdate})
    assert ("protected from reconciliation" in json.dumps(answer)) == (autoupdate == "false")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"selector": "region=none"}, "stalls_update [selector]"),
        ({"selector": "region=none", "options": APPROVED}, "stalls_update selector retry"),
        (
            {"selector": "region=none", "options": {"remediation_approve": ["daemonset_pods:other/*"]}},
            "stalls_update [selector]",
        ),
        ({"selector": "region=primary", "pods": [pod("app")]}, "advice [selector]"),
        ({"selector": "region=primary", "pods": [pod("app")], "version": "3.7"}, "stalls_update [selector]"),
        ({"selector": "region=primary", "pods": [pod("app"), pod("infra", "Failed")]}, "stalls_update [selector]"),
        ({"selector": "region", "pods": BOTH}, ""),
        (
            {
                "selector": "",
                "pods": BOTH,
                "schedulers": [{"metadata": {"name": "cluster"}, "spec": {"defaultNodeSelector": "a=b"}}],
            },
            "",
        ),
        ({"selector": {"scheduler.alpha.kubernetes.io/node-selector": "a=b"}, "options": APPROVED}, "stalls_update"),
        ({"version": "3.11", "options": {"osm_default_node_selector": "a=b"}}, "stalls_update [selector]"),
        ({"version": "3.11", "pods": [pod("app", nodeSelector={COMPUTE: "true"})]}, "advice [selector]"),
        ({"version": "3.9", "events": [event(CONFLICT)]}, "stalls_update [selector]"),
        ({"version": "3.9", "events": [event(CONFLICT)], "selector": ""}, "stalls_update retry"),
        ({"version": "3.7", "target": "3.9", "pods": BOTH}, "advice [selector]"),
        ({"version": "3.6", "target": "3.11", "pods": BOTH, "options": APPROVED}, "advice selector"),
        ({"version": "3.7", "target": "3.9", "pods": BOTH, "selector": ""}, ""),
        ({"version": "3.7", "target": "3.9", "pods": BOTH, "options": {"osm_default_node_selector": "region"}}, ""),
        ({"version": "3.6", "target": "3.7", "pods": BOTH}, ""),
    ],
)
def test_node_selectors(decide, arguments, expected):
    assert brief(decide(**arguments)) == expected


def test_3_11s_silent_default_is_assumed_only_where_nothing_else_explains_a_count_of_0(decide):
    sets = [daemon_set(nodeSelector={"region": "infra"}, status={"observedGeneration": 1, "desiredNumberScheduled": 0})]
    assert brief(decide("3.11", daemonsets=sets)) == "stalls_update [selector]"
    assert brief(decide("3.11", daemonsets=sets, events=[event(SCC)])) == "stalls_update"


@pytest.mark.parametrize(
    ("arguments", "command"),
    [
        (
            {"events": [event(SCC)], "daemonsets": [daemon_set(hostNetwork=True)]},
            "oc adm policy add-scc-to-user hostnetwork -z default -n openshift-dns",
        ),
        ({"serviceaccounts": []}, "oc create serviceaccount default -n openshift-dns"),
        (
            {
                "events": [
                    event("Exceeded quota: q, requested: cpu=250m,memory=1Gi, used: cpu=2,memory=1500Mi, limited: x")
                ]
            },
            """--type=merge -p '{"spec":{"hard":{"cpu":"2500m","memory":"4Gi"}}}'""",
        ),
        (
            {"events": [event('violates PodSecurity "restricted:latest"')]},
            "pod-security.kubernetes.io/enforce=baseline",
        ),
        ({"events": [event("exceeded quota: q; rm -rf /")]}, "oc edit resourcequota q -n openshift-dns"),
        (
            {"events": [event("hunter2", time="2026-02-01T00:00:00Z"), event(SCC)]},
            "reason in the FailedCreate event: oc describe",
        ),
        ({"events": [event("hunter2", "FailedPlacement")]}, "host port that the DaemonSet's events name: oc describe"),
        ({"events": [event(SCC, namespace="tenant")]}, "controller manager's log"),
        (
            {"pods": [pod("app"), pod("infra", "Pending", nodeSelector={"a": "b"})]},
            "oc delete pod on-infra -n openshift-dns",
        ),
    ],
)
def test_other_causes_are_explained_with_their_command(decide, arguments, command):
    (finding,) = decide(**arguments)["findings"]
    assert command in finding["remedy"]
    assert (finding["changes"], "hunter2" in str(finding)) == ([], False)


@pytest.mark.parametrize(
    ("spec", "scc"),
    [
        ({}, ""),
        ({"securityContext": {"runAsUser": 0}}, "anyuid"),
        ({"containers": [{"securityContext": {"runAsUser": 1000}}]}, "nonroot"),
        ({"volumes": [{"hostPath": {"path": "/"}}]}, "hostmount-anyuid"),
        ({"containers": [{"ports": [{"hostPort": 80}]}]}, "hostnetwork"),
        ({"hostPID": True}, "hostaccess"),
        ({"hostNetwork": True, "securityContext": {"runAsUser": 0}}, "privileged"),
        ({"initContainers": [{"securityContext": {"privileged": True}}]}, "privileged"),
    ],
)
def test_the_weakest_scc_is_named(spec, scc):
    assert fitting_scc(spec) == scc


@pytest.mark.parametrize(
    ("text", "matches"),
    [
        ("", True),
        (" a = b , c==d", True),
        ("a!=b", False),
        ("a in (x, b),!e,c", True),
        ("c notin (d)", False),
        ("e=", False),
    ],
)
def test_selectors_as_annotations_spell_them(text, matches):
    assert selectors.selects(selectors.parse(text), {"a": "b", "c": "d"}) is matches


@pytest.mark.parametrize(
    ("namespace", "arguments", "expected"),
    [
        ("shop", {}, "advice"),
        ("default", {}, "advice"),
        ("openshift-logging", {}, "advice"),
        (NAMESPACE, {}, "stalls_update"),
        ("shop", {"version": "3.11"}, "stalls_update"),
        ("shop", {"lacks": ["create pods"]}, "stalls_update grant review retry"),
    ],
)
def test_openshift_4_waits_only_for_its_own_daemon_sets(decide, namespace, arguments, expected):
    answer = decide(
        daemonsets=[daemon_set(namespace=namespace)],
        namespaces=[{"metadata": {"name": namespace}}],
        events=[event("exceeded quota: q", namespace=namespace)],
        **arguments,
    )
    assert brief(answer) == expected
    assert ("network or storage driver" in answer["findings"][0]["evidence"][-1]) == (expected == "advice")


@pytest.mark.parametrize(
    ("node", "its_pod", "state"),
    [
        ("old", None, "found"),
        ("new", None, "unknown"),
        ("updating", None, "unknown"),
        ("updating", "Failed", "unknown"),
        ("old", "Failed", "found"),
        ("old", "Pending", "unknown"),
    ],
)
def test_a_pod_that_is_only_late_is_no_blocker(decide, node, its_pod, state):
    metadata = {
        "old": {},
        "new": {"creationTimestamp": ago(0)},
        "updating": {"annotations": {"machineconfiguration.openshift.io/state": "Working"}},
    }
    late = pod("app", its_pod)
    late["metadata"]["creationTimestamp"] = ago(0)
    late["status"]["conditions"] = [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}]
    nodes = [{"metadata": {"name": "app", **metadata[node]}}]
    assert decide(api_nodes=nodes, pods=[late] if its_pod else [])["state"] == state


def test_its_fix_is_weighed_against_the_provider_and_a_waiting_request(decide):
    fault = {"selector": "region=none", "options": APPROVED}
    rosa = {"validatingwebhookconfigurations": [item("sre-regular-user-validation", webhooks=[])]}
    for cluster, why in ((rosa, "Red Hat manages"), (version(spec={"desiredUpdate": {"version": "4.22.1"}}), "4.22.1")):
        (finding,) = decide(**fault, **cluster)["findings"]
        assert (finding["changes"], finding["proposed"]) == ([], [])
        assert why in finding["remedy"]


@pytest.mark.parametrize(
    ("marks", "offered"),
    [
        ({"argocd.argoproj.io/tracking-id": "a:/Namespace:argo/openshift-dns"}, ""),
        ({"include.release.openshift.io/self-managed-high-availability": "true"}, ""),
        ({"olm.operatorgroup.uid/1": "", "argocd.argoproj.io/managed-by": "openshift-gitops"}, " selector retry"),
    ],
)
def test_a_namespaces_selector_is_left_to_whoever_would_put_it_back(decide, marks, offered):
    answer = decide(selector={SELECTOR: "region=none", **marks}, options=APPROVED)
    (found,) = answer["findings"]
    assert (brief(answer), found["approvals"]) == (f"stalls_update{offered}", [])
    assert bool(found["handover"]) == ("argocd.argoproj.io/tracking-id" in marks)
