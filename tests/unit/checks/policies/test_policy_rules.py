"""A site's own policies and pins: where each blocks, where it only advises, and what its fix would write."""

import re

import pytest

from lab.cases import CASES, policy, troubles
from lab.cases.objects import ADVICE, BLOCKS, PATH, item, operator, version
from lab.cases.platform import infrastructure
from lab.cases.policy import CONTENT, DNS, OKD_4_19, OKD_4_20, OLD_MANAGER, OVN, RELEASE, runtime, scc, workload
from lab.gates import condition
from plugins.plugin_utils.base.errors import ApiError

DENIED = ApiError(403, "no")
ARGO = {"annotations": {"argocd.argoproj.io/tracking-id": "a"}}


def pinned(*configs, **more):
    return {"machineconfigs": list(configs or [runtime()]), **more}


def rolling():
    return {"machineconfigpools": [troubles.rolling_pool()]}


@pytest.mark.parametrize(
    ("rule", "kind", "harmless", "harmful"),
    [
        ("runc_pinned", "machineconfigs", ["4.19.19", "4.20.4"], [OKD_4_19, OKD_4_20]),
        ("custom_scc", "securitycontextconstraints", ["4.16.38", "4.17"], ["4.16.37", "4.17"]),
        ("cgroup_v1", "nodes.config.openshift.io", ["4.17.9", "4.18.1"], ["4.17.0-okd-scos.2", "4.18.0-okd-scos.0"]),
    ],
)
def test_an_unread_rule_leaves_the_verdict_alone_only_where_it_cannot_block(ask, rule, kind, harmless, harmful):
    answers = [ask(rule, versions, **{kind: DENIED}) for versions in (harmless, harmful)]
    assert [(answer["state"], answer["only_advises"]) for answer in answers] == [("unknown", True), ("unknown", False)]


TO_4_21 = ["4.20.9", "4.21.3"]


def test_the_image_policy_is_copied_before_it_is_deleted(one):
    def changes(*policies):
        return one("image_policy_conflict", {"clusterimagepolicies": list(policies)}, TO_4_21, ["*"])["changes"]

    original = policy.image_policy("openshift")
    copy, removal = changes(original)
    assert (copy["action"], copy["after"]["spec"], removal["action"]) == ("create", original["spec"], "remove")
    assert copy["after"]["metadata"]["name"] == "custom-openshift"
    for name in ("custom-openshift", "openshift-custom"):
        assert [change["action"] for change in changes(original, policy.image_policy(name))] == ["remove"]
    assert changes(original, policy.image_policy("apps", "other.example.com")) == [copy, removal]
    assert changes(original, policy.image_policy("custom-openshift", "other.example.com")) == []
    assert changes(policy.image_policy("openshift", **ARGO)) == []


def test_the_releases_own_image_policy_is_no_conflict(outcome):
    own = policy.image_policy("openshift", annotations={"include.release.openshift.io/single-node-developer": "true"})
    assert outcome("image_policy_conflict", TO_4_21, clusterimagepolicies=[own]) == "clear"
    assert outcome("image_policy_conflict", ["4.21.3", "4.22"], **CASES["image_policy_conflict"][1]) == "not_applicable"


@pytest.mark.parametrize(("running", "expected"), [("4.20.8", "clear"), ("4.20.6", "unknown")])
def test_unread_image_policies_are_clear_only_if_the_operator_has_checked_them(outcome, running, expected):
    objects = {
        "clusterimagepolicies": DENIED,
        "clusteroperators": [item("machine-config", condition("Upgradeable", True))],
    }
    assert outcome("image_policy_conflict", [running, "4.21"], **objects) == expected


def sccs(*custom, **more):
    return {"securitycontextconstraints": [*custom, policy.privileged()], **more}


READ_ONLY, NOT_ROOT = scc("agent", readOnlyRootFilesystem=True), scc("agent", "MustRunAsRange")


@pytest.mark.parametrize(
    ("running", "objects", "expected"),
    [
        ("4.10.28", sccs(READ_ONLY), BLOCKS),
        ("4.10.29", sccs(READ_ONLY), "clear"),
        ("4.11.0-0.okd-2022-07-29-154152", sccs(READ_ONLY), BLOCKS),
        ("4.11.0-0.okd-2022-10-15-073651", sccs(READ_ONLY), "clear"),
        ("4.9.21", sccs(NOT_ROOT), "clear"),
        ("4.13.60", sccs(NOT_ROOT), BLOCKS),
        ("4.15.0-0.okd-2024-03-10-010116", sccs(NOT_ROOT), BLOCKS),
        ("4.16.37", sccs(NOT_ROOT), BLOCKS),
        ("4.16.38", sccs(NOT_ROOT), "clear"),
        ("4.18.1", sccs(NOT_ROOT), "clear"),
        ("4.16.9", sccs(scc("agent")), "clear"),
        ("4.16.9", sccs(NOT_ROOT | {"allowPrivilegedContainer": False}), "clear"),
        ("4.16.9", sccs(NOT_ROOT | {"volumes": ["secret", "projected"]}), "clear"),
        ("4.16.9", sccs(NOT_ROOT, scc("storage", priority=5)), "clear"),
        ("4.16.9", sccs(NOT_ROOT, infrastructures=[infrastructure("AWS", "External")]), "clear"),
        ("4.18.1", sccs(scc("agent", priority=11)), ADVICE),
        ("4.18.1", sccs(scc("agent", priority=10)), "clear"),
        ("4.18.1", sccs(scc("agent", priority=1, groups=["system:authenticated"])), ADVICE),
    ],
)
def test_an_scc_blocks_only_if_the_releases_pod_would_get_it_and_fail(outcome, running, objects, expected):
    assert outcome("custom_scc", [running, "4.20"], **objects) == expected


def test_the_priority_is_cleared_only_where_that_cures_it(one):
    (change,) = one("custom_scc", sccs(policy.agent()), approve=["*"])["changes"]
    assert (change["before"], change["after"], change["temporary"]) == ({"priority": 20}, {"priority": None}, True)
    first_anyway = one("custom_scc", sccs(NOT_ROOT | {"priority": 20}), approve=["*"])
    assert (first_anyway["changes"], "oc edit scc agent" in first_anyway["remedy"]) == ([], True)
    synced = one("custom_scc", sccs(policy.agent(metadata=ARGO)), approve=["*"])
    assert (synced["changes"], synced["handover"]["patches"][0]["patch"]["priority"] is None) == ([], True)


def under_scc(key, container=None):
    return troubles.pod(key, container, metadata={"annotations": {"openshift.io/scc": "agent"}})


@pytest.mark.parametrize(
    ("namespace", "users", "expected"),
    [(DNS, [], ADVICE), (DNS, [f"system:serviceaccount:{DNS}:default"], "clear"), ("openshift-gitops", [], "clear")],
)
def test_a_platform_pod_under_a_custom_scc_is_advice(outcome, namespace, users, expected):
    objects = sccs(scc("agent", users=users), namespaces=[item(namespace)], pods=[under_scc(f"{namespace}/a-1")])
    assert outcome("custom_scc", ["4.18.9", "4.19"], **objects) == expected


def running_from(repository):
    return version(history=[{"version": "4.16.9", "state": "Completed", "image": f"{repository}@sha256:1"}])


MIRROR = "mirror.example.com:5000/ocp/release"


@pytest.mark.parametrize(
    ("versions", "running", "allowed", "added"),
    [
        (PATH, RELEASE, ["quay.io"], []),
        (PATH, RELEASE, ["*.io"], []),
        (PATH, RELEASE, ["*.quay.io", "quay.io/openshift"], [RELEASE, CONTENT]),
        (PATH, RELEASE, [RELEASE], [CONTENT]),
        (PATH, MIRROR, ["mirror.example.com:5000"], [CONTENT]),
        (PATH, MIRROR, [CONTENT], [MIRROR]),
        (["4.20.9", "4.21"], MIRROR, [MIRROR, CONTENT], [RELEASE]),
        (["4.22.9", "5.0"], RELEASE, [RELEASE, CONTENT], ["quay.io/openshift-release-dev/ocp-v5.0-art-dev"]),
        ([OKD_4_19, "4.20"], "quay.io/okd/scos-release", ["quay.io/okd"], []),
        (
            ["4.15.0-0.okd-2024-03-10-010116", "4.16"],
            "quay.io/openshift/okd",
            ["quay.io/openshift"],
            ["quay.io/okd/scos-release", "quay.io/okd/scos-content"],
        ),
    ],
)
def test_only_the_missing_repositories_are_allowed(ask, versions, running, allowed, added):
    allowed = ["registry.redhat.io", *allowed]
    objects = running_from(running) | {"images": [policy.registries(allowedRegistries=allowed)]}
    lists = [c["after"] for found in ask("registry_policy", versions, **objects)["findings"] for c in found["proposed"]]
    assert lists == [{"spec.registrySources.allowedRegistries": [*allowed, *added]}] * bool(added)


def test_only_the_entries_that_block_the_release_are_taken_out(one, outcome):
    def blocking(*entries):
        return {"images": [policy.registries(blockedRegistries=["docker.io", *entries])]}

    (change,) = one("registry_policy", blocking(CONTENT))["proposed"]
    assert change["after"] == {"spec.registrySources.blockedRegistries": ["docker.io"]}
    outcomes = [
        outcome("registry_policy", PATH, **blocking(*more)) for more in ([], ["quay.io"], ["registry.redhat.io"])
    ]
    assert outcomes == ["clear", ADVICE, ADVICE]


def test_a_mirror_that_is_not_allowed_is_advice(one):
    mirrors = [{"source": "quay.io/openshift-release-dev/ocp-release", "mirrors": [MIRROR]}]
    objects = {
        "images": [policy.registries(allowedRegistries=["quay.io", "registry.redhat.io"])],
        "imagedigestmirrorsets": [item("release", spec={"imageDigestMirrors": mirrors})],
    }
    found = one("registry_policy", objects)
    assert (found["object"], found["effect"]) == (MIRROR, ADVICE)


def limited(hard, used=None, running=None, more=None, **fields):
    return {
        "resourcequotas": [policy.quota(hard, used, **fields)],
        "deployments": [running or workload()],
        **(more or {}),
    }


def defaults(**entry):
    return {"limitranges": [item(f"{DNS}/defaults", spec={"limits": [{"type": "Container", **entry}]})]}


def daemon_set(surge):
    strategy = {"rollingUpdate": {"maxSurge": surge}}
    return {"deployments": [], "daemonsets": [workload(kind="DaemonSet", updateStrategy=strategy)]}


LIMIT, FULL = {"limits.memory": "8Gi"}, ({"pods": "4"}, {"pods": "4"})
CRITICAL = {"matchExpressions": [{"scopeName": "PriorityClass", "operator": "In", "values": ["batch"]}]}


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        (limited(LIMIT, running=workload(limits={"memory": "1Gi"})), ADVICE),
        (limited(LIMIT, more=defaults(default={"memory": "1Gi"})), ADVICE),
        (limited(LIMIT, more=defaults(defaultRequest={"memory": "1Gi"})), BLOCKS),
        (limited(LIMIT, running=workload(replicas=0)), ADVICE),
        (limited(LIMIT, more={"deployments": [], "pods": [troubles.pod()]}), BLOCKS),
        (limited(LIMIT, more={"deployments": [], "pods": [troubles.pod(kind="Job")]}), ADVICE),
        (limited(LIMIT, scopes=["NotTerminating"]), BLOCKS),
        (limited(LIMIT, scopeSelector=CRITICAL), ADVICE),
        (limited(*FULL), BLOCKS),
        (limited({"count/pods": "4"}, {"count/pods": "3"}), ADVICE),
        (limited(*FULL, running=workload(replicas=4)), ADVICE),
        (limited(*FULL, running=workload(strategy={"type": "Recreate"})), ADVICE),
        (limited(*FULL, more=daemon_set("10%")), BLOCKS),
        (limited(*FULL, more=daemon_set(0)), ADVICE),
        (limited({"pods": "4"}, {"pods": "5"}, more=daemon_set(0)), BLOCKS),
        (limited({"cpu": "1"}, {"cpu": "950m"}), ADVICE),
        (limited({"cpu": "1"}, {"cpu": "951m"}), BLOCKS),
        (limited({"requests.memory": "1Gi"}, {"requests.memory": "1000M"}), ADVICE),
        (limited({"requests.memory": "1Gi"}, {"requests.memory": "1000Mi"}), BLOCKS),
        (limited({"requests.storage": "0", "services.loadbalancers": "0"}), "clear"),
        (limited({"pods": "0"}, key="openshift-host-network/host-network-namespace-quotas"), "clear"),
        (limited(LIMIT, key="openshift-gitops/cap", running=workload("openshift-gitops/a")), "clear"),
        (limited(LIMIT, more={"limitranges": DENIED}), "unknown"),
    ],
)
def test_a_quota_blocks_only_if_it_would_refuse_a_new_pod(outcome, objects, expected):
    assert outcome("platform_quota", PATH, **objects) == expected


def test_a_glob_deletes_only_a_quota_that_is_in_the_way(one):
    def changes(objects, approve="*"):
        return [(c["action"], c["temporary"]) for c in one("platform_quota", objects, approve=[approve])["changes"]]

    roomy = limited({"pods": "100"})
    assert changes(limited(LIMIT)) == changes(roomy, f"platform_quota:{DNS}/cap") == [("remove", True)]
    assert changes(roomy) == changes(limited(LIMIT, metadata=ARGO)) == []


def under_cluster_quota(selector, labels, annotations=None):
    metadata = {"labels": {"kubernetes.io/metadata.name": DNS, **labels}, "annotations": annotations or {}}
    return {
        "clusterresourcequotas": [policy.cluster_quota(LIMIT, **selector)],
        "namespaces": [item(DNS, metadata=metadata), item("shop", metadata={"labels": {"team": "a"}})],
        "deployments": [workload()],
    }


@pytest.mark.parametrize(
    ("selector", "labels", "annotations", "expected"),
    [
        ({"labels": {"matchLabels": {"team": "a"}}}, {"team": "a"}, {}, BLOCKS),
        ({"labels": {"matchLabels": {"team": "a"}}}, {}, {}, "clear"),
        ({"labels": {}}, {}, {}, BLOCKS),
        ({"labels": {}}, {"openshift.io/run-level": "0"}, {}, "clear"),
        ({"labels": None, "annotations": {"owner": "ops"}}, {}, {"owner": "ops"}, BLOCKS),
        ({"labels": None, "annotations": {"owner": "ops"}}, {}, {"owner": "dev"}, "clear"),
    ],
)
def test_a_cluster_quota_counts_where_its_selector_reaches(outcome, selector, labels, annotations, expected):
    objects = under_cluster_quota(selector, labels, annotations)
    assert outcome("platform_quota", PATH, **objects) == expected


def test_a_cluster_quota_keeps_its_other_namespaces(one):
    team = {"matchLabels": {"team": "a"}}
    objects = under_cluster_quota({"labels": team}, {"team": "a"})
    exemption = {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": [DNS]}
    (change,) = one("platform_quota", objects)["proposed"]
    assert change["after"] == {"spec.selector.labels": team | {"matchExpressions": [exemption]}}
    objects["namespaces"] = [item(DNS, metadata={"labels": {"team": "a"}})]
    assert "oc edit clusterresourcequota teams" in one("platform_quota", objects)["remedy"]


OKD_4_13, OKD_WITHOUT_HOOK = "4.13.0-0.okd-2023-09-30-084937", "4.13.0-0.okd-2023-10-28-065448"


@pytest.mark.parametrize(
    "objects",
    [
        policy.injector(ready=False),
        policy.injector(failurePolicy="Ignore"),
        policy.injector(objectSelector={"matchLabels": {"inject": "yes"}}),
        policy.injector(resources=["configmaps"]),
        policy.injector(clientConfig={"service": {"namespace": "openshift-multus", "name": "hook"}}),
        policy.injector() | {"namespaces": [item("shop"), item("openshift-gitops")]},
    ],
)
def test_a_webhook_that_is_dead_or_keeps_away_from_the_platforms_pods_is_not_this_rules(outcome, objects):
    assert outcome("webhook_covers_platform", PATH, **objects) == "clear"


def stuck(message="It has too few pods.", namespace=DNS, **objects):
    return {"clusteroperators": [troubles.degraded(message, namespaces=[namespace])], **objects}


def refused_by_quota():
    failure = troubles.since(
        90, "ReplicaFailure", True, "FailedCreate", "failed quota: cap: must specify limits.memory"
    )
    return [troubles.deployment(f"{DNS}/dns", failure, template=workload()["spec"]["template"]["spec"])]


def lost_node():
    silent = troubles.since(120, "Ready", "Unknown", "NodeStatusUnknown", "Kubelet stopped posting node status.")
    return pinned(api_nodes=[troubles.node("n1", silent, state="Working", desiredConfig="new")], **rolling())


INVALID = (
    'DaemonSet.apps "ovnkube-master" is invalid: spec.template.spec.containers[0].lifecycle.preStop: Required value'
)
REJECTED = troubles.waiting(
    "ErrImagePull", "Source image rejected: Running image docker://quay.io/a is rejected by policy."
)
CONFLICT = condition("Upgradeable", False, "ConflictingClusterImagePolicy")
STUCK = {
    "runc_pinned": ([OKD_4_19, OKD_4_20, OKD_4_20], lost_node(), "node_not_ready n1"),
    "image_policy_conflict": (
        TO_4_21,
        operator(CONFLICT, name="machine-config") | CASES["image_policy_conflict"][1],
        "operator_not_upgradeable machine-config",
    ),
    "custom_scc": (
        PATH,
        stuck(**sccs(policy.agent()), pods=[under_scc(f"{DNS}/dns-5d8f-a", troubles.crashing())]),
        "operator_degraded dns",
    ),
    "registry_policy": (
        troubles.UPDATING,
        stuck(pods=[troubles.pod(container=REJECTED)], **CASES["registry_policy"][1]),
        "operator_degraded dns",
    ),
    "platform_quota": (
        troubles.UPDATING,
        stuck(resourcequotas=[policy.quota(LIMIT)], deployments=refused_by_quota()),
        "operator_degraded dns",
    ),
    "stale_field_manager": (
        [OKD_4_13, OKD_WITHOUT_HOOK, OKD_WITHOUT_HOOK],
        stuck(INVALID, OVN, daemonsets=[policy.ovn_master(OLD_MANAGER)]),
        "operator_degraded dns",
    ),
}


@pytest.mark.parametrize("rule", STUCK)
def test_a_symptom_is_told_by_the_rule_that_knows_its_cure(diagnose, rule):
    versions, objects, symptom = STUCK[rule]
    (found,) = (finding for finding in diagnose(versions, **objects) if finding.blocking and finding.status == "open")
    shown = re.compile(r"This fault also shows on {1}: .* \(rule {0}\)".format(*symptom.split()))
    assert (found.rule, any(map(shown.match, found.evidence))) == (rule, True)
    assert bool(found.proposed) == (rule not in ("runc_pinned", "stale_field_manager"))


@pytest.mark.parametrize("namespace", ["openshift-frr-k8s", "openshift-kuryr"])
def test_a_quota_is_found_where_only_some_clusters_run_the_platform(one, namespace):
    quota = policy.quota({"limits.memory": "8Gi"}, key=f"{namespace}/cap")
    objects = {"resourcequotas": [quota], "deployments": [policy.workload(f"{namespace}/main")]}
    assert one("platform_quota", objects)["blocking"]
