from lab import faults


def test_the_role_lacks_the_rule_again(api, oc):
    assert oc("auth can-i create pods --as=system:serviceaccount:kube-system:daemon-set-controller").stdout == "no\n"
    assert faults.records(api) == []
