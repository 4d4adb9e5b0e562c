"""Operators that are unmanaged or overridden, and how their own reports are told."""

import json
import re

import pytest

from lab.cases import CASES, configuration, platform
from lab.cases import configuration as objects
from lab.cases.monitoring import alerts
from lab.cases.objects import ADVICE, PATH, STALL, item, operator, version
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
    registry = {
        "configs.imageregistry.operator.openshift.io": [objects.settings("Config", managementState="Unmanaged")]
    }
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


PACEMAKERS = {"useExternalEtcdSupport": True, "useUnsupportedUnsafeEtcdContainerRemoval": True}


def etcd(topology, **overrides):
    settings = configuration.settings("Etcd", unsupportedConfigOverrides=overrides)
    return {"etcds": [settings], "infrastructures": [platform.infrastructure("BareMetal", topology)]}


@pytest.mark.parametrize("target", ["4.20.33", "4.21"])
def test_two_nodes_keep_the_overrides_that_etcd_needs(ask, one, target):
    versions, approve = ["4.20.10", target], ["unsupported_overrides:etcd"]
    assert ask("unsupported_overrides", versions, **etcd("DualReplica", **PACEMAKERS))["state"] == "clear"
    found = one("unsupported_overrides", etcd("DualReplica", **PACEMAKERS, quota=1), versions, approve)
    assert (found["changes"], found["proposed"], found["evidence"][0].endswith(": quota.")) == ([], [], True)
    assert one("unsupported_overrides", etcd("HighlyAvailable", **PACEMAKERS), versions, approve)["changes"]
    unread = etcd("DualReplica", **PACEMAKERS) | {"infrastructures": ApiError(403, "no")}
    found = one("unsupported_overrides", unread, versions, approve)
    assert (found["status"], found["changes"]) == ("unknown", [])


@pytest.mark.parametrize(
    ("objects", "target", "is_made"),
    [
        (CASES["unsupported_overrides"][1], "4.21", True),
        (CASES["unsupported_overrides"][1], "4.20.33", False),
        (etcd("HighlyAvailable", quota=1), "4.21", False),
    ],
)
def test_a_glob_removes_only_overrides_that_block_and_never_those_of_etcd(one, objects, target, is_made):
    found = one("unsupported_overrides", objects, ["4.20.10", target], ["unsupported_overrides:*"])
    assert (bool(found["changes"]), bool(found["proposed"])) == (is_made, not is_made)
