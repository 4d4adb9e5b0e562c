"""Known risks for which a rule tests the cluster itself."""

import pytest

from lab.cases.explained import cron_jobs
from lab.cases.objects import version
from lab.gates import condition
from plugins.plugin_utils.base.errors import ApiError

REFUSED = ApiError(403, "no")


TIME_ZONES, OTHER_RISK = "KubeStateMetricsTimezonePanic", "SomethingElse"


def refusing(reason, message="", kind="Upgradeable", status="False"):
    return {**condition(kind, status, reason), "message": message}


def of_rules(findings, *rules):
    return [finding for finding in findings if finding.rule in rules]


@pytest.fixture
def warned(diagnose):
    """The update service lists two risks of 4.22.1, and the cluster holds these against it."""

    def findings(*matching, **objects):
        risks = [{"name": name, "message": "Bad.", "url": f"https://x/{name}"} for name in (TIME_ZONES, OTHER_RISK)]
        reason = "MultipleReasons" if len(matching) > 1 else matching[0]
        verdict = refusing(reason, "\n\n".join(f"Bad. https://x/{name}" for name in matching), "Recommended")
        update = {"release": {"version": "4.22.1"}, "risks": risks, "conditions": [verdict]}
        found = diagnose(["4.21.3", "4.22.1"], **version(conditionalUpdates=[update]), **objects)
        return of_rules(found, "known_risk", "cronjob_time_zone")

    return findings


def test_a_risk_and_all_that_is_exposed_to_it_are_one_finding(warned):
    (found,) = warned(TIME_ZONES, **cron_jobs("backup", "report", timeZone="Europe/Oslo"))
    text = f"{found.object} {found.evidence}"
    assert (found.rule, found.effect) == ("cronjob_time_zone", "blocks_update")
    named = ("shop/backup", "shop/report", "on 4.22.1", "(rule known_risk)")
    assert [name for name in named if name not in text] == []


def test_a_warning_with_another_risk_too_stays_a_finding(warned):
    test, warning = warned(TIME_ZONES, OTHER_RISK, **cron_jobs("report", timeZone="Europe/Oslo"))
    assert (test.blocking, warning.blocking, "cronjob_time_zone shows" in warning.evidence[-1]) == (True, True, True)


def test_a_warning_says_that_the_cluster_is_not_exposed_and_still_blocks(warned):
    (warning,) = warned(TIME_ZONES, **cron_jobs("report"))
    assert (warning.rule, warning.blocking, "found nothing" in warning.evidence[-1]) == ("known_risk", True, True)


def test_a_test_that_could_not_be_made_reassures_nobody(warned):
    (warning,) = of_rules(warned(TIME_ZONES, cronjobs=REFUSED), "known_risk")
    assert "cronjob_time_zone" not in str(warning.evidence)
