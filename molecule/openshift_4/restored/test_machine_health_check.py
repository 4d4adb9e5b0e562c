from lab.gates import HEALTH_CHECK


def test_the_check_is_active_again(api):
    assert not api.get(HEALTH_CHECK)["metadata"].get("annotations")
