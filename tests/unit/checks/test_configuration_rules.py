import json
import re
import shlex

import pytest

from lab.cases import CASES
from lab.cases import configuration as objects
from lab.cases.monitoring import alerts
from lab.cases.objects import ADVICE, PATH, STALL, item, node, operator, pool, version
from lab.cases.workloads import machine
from lab.certificates import pem
from lab.gates import condition
from plugins.plugin_utils.base.errors import ApiError

UNMANAGED_CONSOLE = {"consoles": [objects.settings("Console", managementState="Unmanaged")]}
OVERRIDDEN = "UnsupportedConfigOverrides_UnsupportedConfigOverridesSet"


def refusing(name, reason, message=""):
    return operator(condition("Upgradeable", False, reason, message), name=name)


def degraded(name, reason, message=""):
    since = {"lastTransitionTime": "2020-01-01T00:00:00Z"}
    return operator(condition("Degraded", True, reason, message) | since, name=name)


@pytest.mark.parametrize(
    ("rule", "report"),
    [
        ("monitoring_config", refusing("monitoring", "InvalidConfiguration")),
        ("monitoring_config", degraded("monitoring", "UserWorkloadInvalidConfiguration")),
        ("unsupported_overrides", refusing("kube-apiserver", OVERRIDDEN)),
        ("cert_rotation_override", refusing("kube-apiserver", "CertRotationTime_CertRotationBaseOverridden")),
        ("operator_unmanaged", refusing("dns", "DNSNotUpgradeable", "while managementState is Unmanaged")),
        ("router_service_edited", refusing("ingress", "IngressControllersNotUpgradeable", objects.EDITED_SERVICE)),
        ("ingress_certificate", refusing("ingress", "IngressControllersNotUpgradeable", objects.NO_ALTERNATIVE_NAME)),
        ("trusted_ca", degraded("image-registry", "ImageRegistryCertificatesControllerError", '"a" not found')),
        ("oauth_certificate", degraded("authentication", "OAuthServerRoute_Failed", "x509: certificate has expired")),
    ],
)
def test_the_operators_own_report_is_told_under_its_cause(diagnose, rule, report):
    (found,) = (
        found for found in diagnose(PATH, **version(), **(alerts() | CASES[rule][1]), **report) if found.blocking
    )
    assert found.rule == rule
    assert re.match(r"This fault also shows on .*\(rule operator_", found.evidence[0])


@pytest.mark.parametrize(
    "report", [refusing("etcd", OVERRIDDEN), refusing("kube-apiserver", f"FeatureGates_Restricted::{OVERRIDDEN}")]
)
def test_a_refusal_with_another_cause_stays_a_finding(diagnose, report):
    found = diagnose(PATH, **version(), **CASES["unsupported_overrides"][1], **report)
    assert {one.rule for one in found if one.blocking} == {"unsupported_overrides", "operator_not_upgradeable"}


def test_an_unmanaged_operator_that_stops_reporting_is_one_finding(diagnose):
    silent = {"type": "Available", "status": "Unknown", "reason": "Unmanaged"}
    found = diagnose(PATH, **version(), **UNMANAGED_CONSOLE, clusteroperators=[item("console", silent)])
    assert [(one.rule, one.object, one.effect) for one in found if one.blocking] == [
        ("operator_unmanaged", "console", STALL)
    ]


def test_an_unmanaged_registry_is_advice(one):
    registry = {"configs": [objects.settings("Config", managementState="Unmanaged")]}
    assert one("operator_unmanaged", registry)["effect"] == ADVICE


def test_the_values_of_overrides_reach_no_snapshot_or_finding(filled, one):
    fault = objects.overrides({"oauthConfig": {"bindPassword": "hunter2"}})
    found = one("unsupported_overrides", fault)
    assert "oauthConfig.bindPassword" in found["evidence"][0]
    assert "hunter2" not in json.dumps(found) + filled("unsupported_overrides", PATH, **fault).dumps()


def test_empty_overrides_count_only_if_the_operator_says_so(ask, one):
    assert ask("unsupported_overrides", PATH, **objects.overrides({}))["state"] == "clear"
    found = one(
        "unsupported_overrides", objects.overrides({}, condition("UnsupportedConfigOverridesUpgradeable", False))
    )
    assert found["proposed"] == []
    assert "oc patch kubeapiservers.operator.openshift.io/cluster" in found["remedy"]


def printed_patch(found):
    return json.loads(shlex.split(found["remedy"][found["remedy"].index("oc patch") :])[-1])


def test_the_patch_for_a_router_is_printed_only_from_a_diff_that_is_understood(one):
    prefix = "service.beta.kubernetes.io/aws-load-balancer"
    wanted = {f"{prefix}-healthcheck-interval": "5", f"{prefix}-type": None}
    found = one("router_service_edited", objects.ingress(objects.EDITED_SERVICE))
    assert printed_patch(found) == {"metadata": {"annotations": wanted}}
    shortened = objects.EDITED_SERVICE.replace('"5",', '"5"...,')
    assert "oc patch" not in one("router_service_edited", objects.ingress(shortened))["remedy"]


def test_the_command_for_stale_finalizers_spares_the_others(one):
    fault = objects.finalizers("gone", "99-worker-generated-containerruntime", "lost")
    steps = printed_patch(one("runtime_config_finalizer", fault, ["4.16.9", "4.17.20"]))
    assert [(step["op"], step["path"][-1], step.get("value")) for step in steps] == [
        ("test", "2", "lost"),
        ("remove", "2", None),
        ("test", "0", "gone"),
        ("remove", "0", None),
    ]


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        (["4.18.9", "4.19.7"], [STALL]),
        (["4.19.6", "4.19.13"], [STALL]),
        (["4.18.9", "4.19"], [ADVICE]),
        (["4.18.9", "4.19.6"], []),
        (["4.18.9", "4.19.14"], []),
        (["4.19.7", "4.19.13"], []),
    ],
)
def test_a_missing_plugin_matters_only_on_the_way_into_the_faulty_patches(ask, versions, expected):
    found = ask("console_plugin_missing", versions, **objects.console("monitoring-plugin"))["findings"]
    assert [one["effect"] for one in found] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (None, [STALL]),
        ("TUlJQ2R6Q0NB", [STALL]),
        (pem(days=10), [ADVICE]),
        (pem(days=-10) + pem("Another"), [ADVICE]),
        (pem().replace("MII", "AAA", 1), [ADVICE]),
        (pem(days=-10) + pem(), []),
        (f"# A comment.\n{pem()}".replace("\n", "\r\n"), []),
    ],
    ids=["missing", "no PEM", "expiring", "expired", "unparsed", "renewed", "sound"],
)
def test_the_proxys_authorities(ask, text, expected):
    proxies = [item("cluster", spec={"trustedCA": {"name": "ours"}})]
    bundle = objects.bundle("openshift-config/ours", text) if text else {}
    assert [one["effect"] for one in ask("trusted_ca", PATH, proxies=proxies, **bundle)["findings"]] == expected


def test_a_login_certificate_that_is_about_to_expire_is_advice(one):
    assert one("oauth_certificate", objects.bundle(objects.OAUTH, pem(days=3)))["effect"] == ADVICE


@pytest.mark.parametrize(
    ("chain", "versions", "expected"),
    [
        (pem() + pem("Example CA", "Root", sha1=True), objects.TO_4_16, [True]),
        (pem(sha1=True), ["4.14.9", "4.15"], [False]),
        (pem() + pem("Example CA", sha1=True), objects.TO_4_16, []),
    ],
    ids=["intermediate", "later", "root"],
)
def test_the_default_chain_is_judged_before_its_operator_does(ask, chain, versions, expected):
    published = objects.bundle("openshift-config-managed/default-ingress-cert", chain)
    assert [one["blocking"] for one in ask("ingress_certificate", versions, **published)["findings"]] == expected


def test_a_routes_key_is_not_kept_and_its_gate_is_told_under_it(filled, diagnose):
    warned = {"ingress": [{"conditions": [condition("UnservableInFutureVersions", True)]}]}
    routes = [item("shop/web", spec={"tls": {"key": "hunter2"}}, status=warned)]
    assert "hunter2" not in filled("route_certificate", objects.TO_4_16, routes=routes).dumps()
    gate = {"ack-4.15-route-config-not-supported-in-4.16": "A route is not supported."}
    gates = [objects.config_map("openshift-config-managed/admin-gates", **gate)]
    found = diagnose(objects.TO_4_16, **version(), routes=routes, configmaps=gates)
    assert [one.rule for one in found if one.blocking] == ["route_certificate"]


@pytest.mark.parametrize(
    ("cluster", "added"),
    [
        (objects.sriov("eno12409"), ["eno12409np1"]),
        (objects.sriov("enp59s0f0#0-3", vendor="15b3"), ["enp59s0f0np0#0-3"]),
        (objects.sriov("ens7f1#0-3", "ens7f1np1#0-3"), []),
        (objects.sriov("fast0"), []),
        (objects.sriov("ens7f1", vendor="8086"), []),
        (objects.sriov("ens7f1") | node(), []),
    ],
)
def test_only_a_mellanox_port_on_the_policys_nodes_gets_a_new_name(ask, cluster, added):
    found = ask("mellanox_rename", objects.TO_4_13, **cluster)["findings"]
    assert [name for one in found for name in one["proposed"][0]["after"]["spec.nicSelector.pfNames"][1:]] == added


@pytest.mark.parametrize(
    ("versions", "channel", "expected"),
    [
        (["4.18.9", "4.20"], "stable-4.18", ["4.20"]),
        (["4.18.9", "4.19"], "eus-4.20", ["4.20"]),
        (["4.18.9", "4.19"], "stable-4.19", []),
        (["4.18.9", "4.18.20"], "eus-4.20", []),
        (["4.17.9", "4.19"], "stable-4.19", []),
    ],
)
def test_workload_updates_matter_only_to_a_control_plane_only_update(ask, versions, channel, expected):
    cluster = objects.virtualization("Evict") | pool("worker", paused=True) | version(spec={"channel": channel})
    found = ask("vm_workload_updates", versions, **cluster)["findings"]
    assert [one["proposed"][0]["details"]["until_upgraded"]["before_pools"] for one in found] == expected


def test_a_machine_stays_a_blocker_until_it_is_restarted(one):
    found = one("vm_blocks_drain", machine() | objects.definition(evictionStrategy="LiveMigrateIfPossible"))
    assert (found["blocking"], found["proposed"]) == (True, [])
    assert found["remedy"].endswith("virtctl restart a -n vms")


def test_a_machine_is_a_blocker_even_if_its_definition_cannot_be_read(one):
    found = one("vm_blocks_drain", machine() | {"virtualmachines": ApiError(403, "no")})
    assert (found["status"], found["proposed"]) == ("open", [])


@pytest.mark.parametrize(("release", "strategy"), [("4.13", "None"), ("4.14", "LiveMigrateIfPossible")])
def test_a_machine_is_approved_by_name_and_gets_a_strategy_that_its_release_has(one, release, strategy):
    found = one("vm_blocks_drain", machine() | objects.definition(), [f"{release}.9", "4.15"], approve=["*"])
    assert (found["changes"], list(found["proposed"][0]["after"].values())) == ([], [strategy])


def test_no_ingress_controller_is_read_while_their_operator_is_upgradeable(ask):
    content = operator(condition("Upgradeable", True), name="ingress")
    assert ask("router_service_edited", PATH, ingresscontrollers=ApiError(403, "no"), **content)["state"] == "clear"
