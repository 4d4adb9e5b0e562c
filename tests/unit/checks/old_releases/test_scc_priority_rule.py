import pytest

from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.checks.old_releases.migration import IMMUTABLE_POD, Failure, Result

REFUSED = Failure.of("pods", "shop", "web-1", IMMUTABLE_POD)


@pytest.fixture
def decide(ask):
    def run(privileged, other, version="3.5.5", groups=(), **observations):
        sccs = [
            {"metadata": {"name": "privileged"}, "priority": privileged, "groups": list(groups)},
            {"metadata": {"name": "other"}, "priority": other},
        ]
        seen = {step: result.to_json() for step, result in observations.items()}
        return ask("scc_priority", [version, "4.1"], observations=seen, securitycontextconstraints=sccs)

    return run


def steps(answer):
    return [change["step"] for finding in answer["findings"] for change in finding["changes"]]


@pytest.mark.parametrize(
    ("privileged", "other", "raised"), [(None, 10, 11), (None, None, 1), (10, 10, 11), (0, None, 1)]
)
def test_privileged_loses_ties_so_it_goes_strictly_above(decide, privileged, other, raised):
    answer = decide(privileged, other, migrate=Result(9, [REFUSED]))
    change = answer["findings"][0]["changes"][0]
    assert (steps(answer), change["before"], change["after"]) == (
        ["raise", "migrate_pods"],
        {"priority": privileged},
        {"priority": raised},
    )


@pytest.mark.parametrize(
    ("version", "state"), [("3.7.23", "found"), ("3.9.0", "not_applicable"), ("4.1.0", "not_applicable")]
)
def test_versions(decide, version, state):
    assert decide(None, 10, version)["state"] == state


def test_no_risk_with_privileged_first(decide):
    assert decide(11, 10)["state"] == "clear"


@pytest.mark.parametrize(
    ("other", "result"), [(2**31 - 1, Result(9, [REFUSED])), (10, Result(9, [REFUSED], "timed out"))]
)
def test_no_raise_where_it_cannot_lead_to_a_clean_migration(decide, other, result):
    answer = decide(None, other, migrate=result)
    assert (answer["state"], steps(answer)) == ("found", [])


def test_other_failures_are_grouped_and_keep_the_migration_unrecorded(decide):
    orphans = [Failure.of("secrets", "gone", name, 'namespaces "gone" not found') for name in "ab"]
    answer = decide(None, 10, migrate=Result(9, [REFUSED, *orphans]), migrate_pods=Result(1))
    assert [finding["summary"] for finding in answer["findings"][1:]] == [
        "2 objects could not be migrated: the namespace is gone."
    ]
    assert steps(answer) == []


def test_a_broad_grant_of_privileged_is_called_out(decide):
    assert (
        "WARNING: system:authenticated"
        in decide(None, 10, groups=["system:authenticated"])["findings"][0]["evidence"][-1]
    )


def test_unread_sccs_are_unknown(ask):
    assert ask("scc_priority", ["3.6", "3.7"], securitycontextconstraints=ApiError(403, "no"))["state"] == "unknown"
