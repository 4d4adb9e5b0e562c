from lab import faults
from lab.operators import AGENT


def test_the_added_role_is_gone_and_the_denial_is_back(api, oc):
    assert "ocp-upgrade:" not in oc("get clusterroles,clusterrolebindings --output=name").stdout
    assert "cannot list" in oc(f"get persistentvolumes --as={AGENT}").stderr
    assert faults.records(api) == []
