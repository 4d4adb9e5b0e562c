from lab.gates import HEALTH_CHECK


def test_the_check_is_active(api):
    assert "cluster.x-k8s.io/paused" not in api.get(HEALTH_CHECK)["metadata"].get("annotations", {})
