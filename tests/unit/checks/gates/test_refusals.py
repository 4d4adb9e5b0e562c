"""Upgradeable=False: the cure of each known refusal, and the one condition that 5.0 has for them all."""

import pytest

from lab.cases.gates import credentials, gate, platform
from lab.cases.objects import item, operator, version
from lab.cases.troubles import ago
from lab.gates import condition
from plugins.plugin_utils.cluster.diagnosis import known_errors

RULE, ON_5 = "operator_not_upgradeable", ["5.0.3", "5.1"]
GATE, UNNAMED = "ack-5.0-x-in-5.1", "RiskNameNotCompatibleWithReasonProperty"
UNMARKED = "Upgradeable annotation needs updating before upgrade."
DELETING = 'Cluster minor or major version upgrades are not allowed while resource deletions are in progress; resources=Namespace "old"'  # noqa: E501


def refusal(reason, message, minutes=600):
    return condition("Upgradeable", False, reason) | {"message": message, "lastTransitionTime": ago(minutes)}


def several(*messages):
    head = "Cluster should not be upgraded between minor or major versions for multiple reasons:"
    return version(refusal("MultipleReasons", "\n* ".join((head, *messages))))


@pytest.mark.parametrize("error", known_errors.table("blocked_updates.yml"), ids=lambda error: error.example[:40])
def test_each_known_refusal_gets_its_cure_alone(one, error):
    found = one(RULE, operator(refusal("Any", error.example)))
    assert found["remedy"].startswith(error.cure.partition("$")[0])
    assert (found["summary"].count(". "), len(found["commands"]), found["blocking"]) == (1, len(error.steps), True)


def test_the_command_names_the_router_with_the_old_haproxy_and_another_fault_does_not_hide_it(one):
    message = (
        'Some ingresscontrollers are not upgradeable: ingresscontroller "a" is not upgradeable: load balancer service '
        'has been modified ingresscontroller "b" is not upgradeable: haproxy "2.8" is being removed in the next release'
    )
    found = one(RULE, operator(refusal("IngressControllersNotUpgradeable", message), name="ingress"), ON_5)
    assert (found["commands"][0]["arguments"][:4], found["symptom_of"]) == (
        ["oc", "patch", "ingresscontroller", "b"],
        [],
    )


def test_a_silent_refusal_of_a_degraded_operator_is_a_symptom(diagnose):
    degraded = condition("Degraded", True, "SyncingFailed") | {"lastTransitionTime": ago(600)}
    found = diagnose(ON_5, **operator(refusal("AsExpected", ""), degraded, name="cloud-controller-manager"))
    assert [one.rule for one in found if one.blocking] == ["operator_degraded"]


@pytest.mark.parametrize("reason", ["ResourceDeletesInProgress", "ResourceDeletionInProgress"])
@pytest.mark.parametrize(("minutes", "status"), [(2, "unknown"), (60, "open")])
def test_a_deletion_gets_a_while_to_end(one, reason, minutes, status):
    found = one(RULE, version(refusal(reason, DELETING, minutes)), ON_5)
    assert (found["status"], 'deleted Namespace "old"' in found["summary"]) == (status, True)


def test_on_5_0_a_gate_and_an_operator_are_two_findings_and_not_three(diagnose):
    unmarked = operator(refusal("MissingUpgradeableAnnotation", UNMARKED), name="cloud-credential")
    objects = gate(GATE) | credentials({}) | platform("AWS") | unmarked | several("Read this.", UNMARKED)
    assert [one.rule for one in diagnose(ON_5, **objects) if one.blocking] == ["admin_ack", "cloud_credentials"]


@pytest.mark.parametrize(
    "objects",
    [
        version(refusal("ClusterVersionUpdating", "An update is already in progress and the details are in the")),
        version(refusal(UNNAMED, "Read this.")),
        several("An update is already in progress", "Disabling ownership via cluster version overrides", "Read this."),
    ],
)
def test_what_other_rules_read_at_its_source_is_not_repeated(ask, objects):
    assert ask(RULE, ON_5, **gate(GATE) | objects)["state"] == "clear"


@pytest.mark.parametrize("said", ["", "Two faults:\n* one\n* two", "Read"])
def test_only_what_is_left_of_the_message_is_reported(ask, said):
    objects = gate(GATE) | operator(refusal("Own", said)) | several(DELETING, "Read this.", said, "Read more.")
    dns, own = ask(RULE, ON_5, **objects)["findings"]
    assert (dns["object"], own["object"]) == ("dns", "version")
    assert [line.partition("Z: ")[2] for line in own["evidence"]] == [DELETING, "Read more."]


def test_a_refusal_that_nothing_explains_stays(one):
    assert one(RULE, version(refusal(UNNAMED, "")) | {"configmaps": [item("admin-gates")]}, ON_5)["blocking"]
