import pytest

from lab import faults
from lab.processes import wait_for
from lab.standins import samples_operator
from lab.standins.samples_operator import CONFIG

RELEASE = "4.2"
pytestmark = pytest.mark.in_process


def test_deleting_ahead_of_the_update_would_not_help(api):
    """The stand-in's behaviour that the two fixes rest on."""
    faults.samples_on_4_2(api)
    api.delete(CONFIG)
    recreated = wait_for(
        lambda: (found := api.find(CONFIG)) and "deletionTimestamp" not in found["metadata"] and found, "it"
    )
    assert recreated["spec"] == {"architectures": ["s390x"], "managementState": "Managed"}


def test_a_new_operator_that_is_not_running_is_not_asked_to_finalize(plane, api, play):
    faults.samples_on_4_2(api)
    faults.update_samples(api, available=False)
    run = play("remediate", "-vvv", samples_operator_timeout="2")
    assert [verb for verb, _ in plane.writes()] == ["create", "patch"]
    assert (run.code, run.statuses("samples_operator")) == (2, {"cluster": "open"})
    assert "has not reported 4.3.18" in run.cluster["errors"][0]
    assert faults.SECRET_VALUE not in run.output + str(run.report)


@pytest.mark.by_ansible
def test_the_settings_outlive_an_operator_that_is_too_slow(api, play):
    faults.samples_on_4_2(api)
    faults.update_samples(api)
    api.patch(samples_operator.DEPLOYMENT, {"metadata": {"labels": {samples_operator.FROZEN: "yes"}}})
    run = play("remediate", samples_operator_timeout="2")
    assert (run.code, run.cluster["verdict"], len(run.cluster["unrestored"])) == (2, "blocked", 1)

    api.patch(samples_operator.DEPLOYMENT, {"metadata": {"labels": {samples_operator.FROZEN: None}}})
    assert play("restore").code == 0
    assert api.get(CONFIG)["spec"] == {
        "architectures": ["s390x"],
        "managementState": "Removed",
        **faults.SAMPLES_SETTINGS,
    }


def test_a_fixed_release_is_left_alone(plane, api, play):
    faults.samples_on_4_2(api)
    run = play("remediate", remediation_target_version="4.3.26")
    assert (run.code, run.cluster["rules"]["samples_operator"], plane.writes()) == (0, "clear", [])


def test_a_plain_restore_keeps_the_lasting_fix(plane, api, play):
    faults.samples_on_4_2(api)
    assert play("remediate").statuses("samples_operator") == {"cluster": "fixed"}
    run = play("restore")
    assert (run.code, plane.writes(), [entry["rule"] for entry in run.cluster["lasting"]]) == (
        0,
        [],
        ["samples_operator"],
    )
