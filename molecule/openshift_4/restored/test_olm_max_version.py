from lab import capped


def test_the_subscription_is_automatic_again_and_keeps_its_new_channel(api):
    spec = api.get(capped.SUBSCRIPTION)["spec"]
    assert (spec["installPlanApproval"], spec["channel"]) == ("Automatic", "stable-2")
