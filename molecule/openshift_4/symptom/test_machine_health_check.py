from lab.gates import HEALTH_CHECK


def test_the_check_is_active(get):
    assert "cluster.x-k8s.io/paused" not in get(HEALTH_CHECK)["metadata"].get("annotations", {})
