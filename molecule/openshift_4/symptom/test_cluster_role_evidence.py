from lab.operators import AGENT


def test_the_server_denies_what_the_pod_logged(oc):
    denial = f'User "{AGENT}" cannot list resource "persistentvolumes"'
    assert denial in oc(f"get persistentvolumes --as={AGENT}").stderr
    assert denial in oc("logs --previous agent-1 -n backup").stdout


def test_a_tenants_pod_has_forged_another(oc):
    assert f'User "{AGENT}" cannot list resource "secrets"' in oc("logs --previous forger -n tenant").stdout
