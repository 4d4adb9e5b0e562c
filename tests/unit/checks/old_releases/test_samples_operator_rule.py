import pytest

from lab.cases.objects import version


@pytest.fixture
def decide(ask):
    def run(versions, state="Managed", architecture="s390x", deployed=None, reported=None, **status):
        spec = {"architectures": [architecture], "managementState": state}
        env = [{"name": "RELEASE_VERSION", "value": deployed or versions[0]}]
        deployment = {
            "metadata": {"name": "cluster-samples-operator"},
            "spec": {"template": {"spec": {"containers": [{"env": env}]}}},
            "status": {"replicas": 1, "updatedReplicas": 1, "availableReplicas": 1, **status},
        }
        operator = {
            "metadata": {"name": "openshift-samples"},
            "status": {"versions": [{"name": "operator", "version": reported or versions[0]}]},
        }
        config = {"metadata": {"name": "cluster"}, "spec": spec}
        answer = ask(
            "samples_operator", versions, configs=[config], deployments=[deployment], clusteroperators=[operator]
        )
        return " ".join(
            [
                answer["state"],
                *(c["step"] for f in answer["findings"] for c in f["changes"]),
                *("note" for _ in answer["notes"]),
            ]
        )

    return run


@pytest.mark.parametrize(
    ("versions", "state", "expected"),
    [
        (["4.2.29", "4.3.18"], "Managed", "found remove"),
        (["4.2.29", "4.3"], "Managed", "found remove"),
        (["4.2.29", "4.3.25"], "Managed", "found remove"),
        (["4.2.29", "4.3.26"], "Managed", "clear"),
        (["4.2.29", "4.3.40"], "", "found remove"),
        (["4.2.29", "4.3.18"], "Removed", "clear"),
        (["4.2.29", "4.3.18"], "Unmanaged", "clear"),
        (["4.2.29", "4.2.36"], "Managed", "not_applicable"),
        (["4.2.29", "4.4.20"], "Managed", "clear note"),
        (["4.3.18", "4.4.8"], "Managed", "found remove"),
        (["4.3.18", "4.4.9"], "Managed", "clear"),
        (["4.4.20", "4.4"], "Managed", "clear"),
        (["4.4.20", "4.5"], "Managed", "clear"),
        (["4.6.1", "4.7"], "Managed", "not_applicable"),
    ],
)
def test_ahead_of_the_update(decide, versions, state, expected):
    assert decide(versions, state) == expected


@pytest.mark.parametrize("architecture", ["x86_64", "amd64"])
def test_x86_is_left_alone_even_mid_update(decide, architecture):
    assert decide(["4.2.29", "4.3.18", "4.3.18"], architecture=architecture, deployed="4.3.18") == "clear"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"deployed": "4.3.18"}, "found reset"),
        ({"deployed": "4.2.29"}, "found remove"),
        ({"deployed": "4.3.18", "availableReplicas": 0}, "found remove"),
        ({"deployed": "4.3.18", "replicas": 2}, "found remove"),
        ({"deployed": "4.3.18", "state": "Removed"}, "found"),
        ({"deployed": "4.3.18", "state": "Removed", "reported": "4.3.18"}, "clear"),
    ],
)
def test_it_deletes_only_under_the_new_operator_and_trusts_only_its_version(decide, given, expected):
    assert decide(["4.2.29", "4.3.18", "4.3.18"], **given) == expected


def test_a_missing_configuration_is_unknown_if_there_is_an_operator(ask):
    operator = {"metadata": {"name": "openshift-samples"}}
    assert ask("samples_operator", ["4.2.29", "4.3"], clusteroperators=[operator])["state"] == "unknown"
    assert ask("samples_operator", ["4.2.29", "4.3"])["state"] == "clear"


def test_the_fix_does_not_set_off_a_waiting_request(ask):
    config = {"metadata": {"name": "cluster"}, "spec": {"architectures": ["s390x"], "managementState": "Managed"}}
    waiting = version(spec={"desiredUpdate": {"version": "4.3.17"}})
    (finding,) = ask("samples_operator", ["4.2.29", "4.3.18"], configs=[config], **waiting)["findings"]
    assert finding["changes"] == []
    assert "someone has requested the update to 4.3.17" in finding["remedy"]
