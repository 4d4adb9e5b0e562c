from lab import daemonsets


def test_the_real_controller_is_refused_and_makes_no_pod(api, oc):
    assert 'cannot create resource "pods"' in daemonsets.refusal(api)
    assert "No resources found" in oc("get pods -n monitoring").stderr
