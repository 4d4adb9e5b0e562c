from lab import capped


def test_the_operator_has_the_least_version_that_allows_the_next_release(api):
    assert (capped.csvs(api), capped.is_refused(api)) == ({"db.v2.0.0": "Succeeded"}, False)
    assert api.get(capped.SUBSCRIPTION)["spec"]["installPlanApproval"] == "Manual"
