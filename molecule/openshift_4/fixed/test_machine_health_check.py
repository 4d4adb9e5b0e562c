from lab.gates import HEALTH_CHECK


def test_the_check_is_paused(api):
    assert api.get(HEALTH_CHECK)["metadata"]["annotations"] == {"cluster.x-k8s.io/paused": ""}
